from tests.support.server import PASSWORD, Person


def test_the_printed_link_makes_the_admin_once_and_the_key_outlasts_a_restart(new_server):
    server = new_server()
    guest, link = Person(server.url), server.setup_path()
    assert "There is no account yet" in guest.get("/").text
    assert guest.get("/welcome/guessed").status_code == 404
    assert (
        "Say where your learners are"
        in guest.post(link, name="Pat", email="a@b.c", password=PASSWORD).text
    )
    assert (
        "between 12 and"
        in guest.post(link, name="Pat", email="a@b.c", password="short", region="other").text
    )

    admin = server.set_up_admin()
    assert guest.get(link).status_code == 404
    server.stop()
    server.start()
    assert "Camera analysis is on" in admin.get("/admin").text
    assert "/welcome/" not in server.output()


def test_in_the_eu_no_page_offers_a_camera_and_the_server_refuses_frames(new_server):
    lecture = new_server().set_up_admin(region="eu").new_course().start()
    page = lecture.instructor.get(f"/j/{lecture.course.code}").text
    assert "AI Act" in page
    assert 'value="name"' not in page
    assert "AI Act" in lecture.instructor.get(lecture.path).text

    learner = lecture.learner()
    assert "AI Act" in learner.join(choice="total")["message"]
    learner.join(choice="none")
    assert learner.frame()["code"] == "no_camera"
    lecture.close()


def test_the_region_variable_answers_the_question_and_outranks_the_stored_answer(new_server):
    server = new_server(READROOM_REGION="US")
    assert "Where are your learners" not in Person(server.url).get(server.setup_path()).text
    lecture = server.set_up_admin().new_course().start()
    ticket = lecture.learner("total").joined["ticket"]
    server.stop()
    server.variables["READROOM_REGION"] = "FR"
    server.start()
    assert lecture.learner().join(ticket=ticket)["code"] == "no_camera"
    lecture.close()
