import pytest

from readroom.courses.links import JoinLink
from tests.support.server import Person


@pytest.mark.parametrize(
    ("base", "warning"),
    [
        ("http://localhost:8000", "only on this computer"),
        ("https://[::1]:8000", "only on this computer"),
        ("http://class.example.edu", "not HTTPS"),
        ("https://192.168.1.4", "inside your network"),
        ("https://laptop.local", "inside your network"),
    ],
)
def test_a_link_that_remote_learners_cannot_use_has_a_warning(base, warning):
    assert warning in JoinLink(base, "ABCD2345").warning


def test_a_public_https_link_has_none():
    assert JoinLink("https://class.example.edu", "ABCD2345").warning is None


def test_the_code_works_however_it_is_typed(server):
    course, guest = server.admin.new_course(), Person(server.url)
    assert (
        guest.get("/j", params={"code": f" {course.code[:4].lower()}-{course.code[4:]} "}).url
        == course.link
    )
    assert "No course has that code" in guest.get("/j?code=\0nope").text
    assert guest.get("/j/NOPE").status_code == 404


def test_a_lecture_takes_its_courses_threshold(server):
    course = server.admin.new_course()
    assert "between 5 and 80" in course.change(threshold=500).text
    course.change(threshold=62)
    lecture = course.start()
    lecture.end()
    assert lecture.record()["threshold"] == 62


def test_starting_twice_is_one_lecture(lecture):
    assert lecture.course.start().id == lecture.id


def test_titles_stay_text(server):
    course = server.admin.new_course("<script>alert(1)</script> \0 🎓")
    lecture = course.start("</title><img src=x>")
    for path in ("/", "/admin/lectures?q=alert", course.path, lecture.path, f"/j/{course.code}"):
        page = server.admin.get(path).text
        assert "&lt;script&gt;alert(1)&lt;/script&gt; 🎓" in page
        assert "<script>alert" not in page
        assert "<img src=x" not in page
    lecture.end()
