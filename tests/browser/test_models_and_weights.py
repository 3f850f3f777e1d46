import os

from playwright.sync_api import expect

from readroom.vision.models import Model
from tests.support.models import constant_model
from tests.support.pages import assert_usable, button, heading, signed_in
from tests.support.ratings import HEADER, as_csv, rating_rows


def test_an_admin_chooses_a_model_and_adopts_weights(new_server, open_browser, tmp_path):
    server = new_server()
    admin = server.set_up_admin()
    course = admin.new_course("<b>Statistics</b>")
    earlier = admin.new_course("Earlier").start()
    page = signed_in(open_browser(), admin)
    notice = page.get_by_role("alert")

    def upload(model):
        model.write(tmp_path / "upload")
        for file in ("model.onnx", "manifest.json"):
            page.get_by_label(file).set_input_files(tmp_path / "upload" / file)
        button(page, "Add").click()

    page.goto(f"{server.url}/admin")
    page.get_by_role("link", name="Models").click()
    for name in ("hybrid-cnn", "shufflenet-se"):
        expect(page.get_by_role("article", name=name)).to_contain_text("Knows no resting pose")
        expect(page.get_by_role("article", name=name)).to_contain_text("starter labels")
    button(page, "Use hybrid-cnn").click()
    expect(page.get_by_role("article", name="hybrid-cnn")).to_contain_text("in use")

    good = constant_model("mine", (0, 2, 0, 0), data="<script>x</script>")
    upload(Model(good.manifest, os.urandom(200_000)))  # more than an ordinary form may hold
    expect(notice).to_have_text(
        "model.onnx does not match its manifest's checksum. Nothing has changed."
    )
    upload(good)
    expect(page.get_by_role("article", name="mine")).to_contain_text("<script>x</script>")
    (server.data_dir / "models/mine/model.onnx").write_bytes(b"damaged since")
    button(page, "Use mine").click()
    expect(notice).to_contain_text("checksum")
    expect(page.get_by_role("article", name="hybrid-cnn")).to_contain_text("in use")
    assert_usable(page)

    page.goto(f"{server.url}/admin/index")
    for rows, answer in (
        (rating_rows(clips=4), "cannot determine"),
        (rating_rows(), "From 120 rated"),
    ):
        (file := tmp_path / "ratings.csv").write_text(as_csv([HEADER, *rows]))
        page.get_by_label("Ratings").set_input_files(file)
        page.get_by_role("button", name="Fit", exact=True).click()
        expect(page.get_by_role("main")).to_contain_text(answer)
    fitted = page.locator("input[name=engagement]").get_attribute("value")
    assert_usable(page)
    button(page, "Adopt").click()
    expect(heading(page, "Review the thresholds")).to_be_visible()
    assert "Review the courses" in admin.get("/admin").text
    assert_usable(page)
    page.get_by_label("<b>Statistics</b>").fill("44")
    button(page, "Save").click()
    expect(notice).to_contain_text("Saved")
    assert "Review the courses" not in admin.get("/admin").text

    new, old = (admin.get(lecture.path).text for lecture in (course.start(), earlier))
    assert all(text in new for text in (f"{fitted} × engagement", "hybrid-cnn@", "threshold is 44"))
    assert all(text in old for text in ("1.539 × engagement", "readroom@", "threshold is 50"))
    assert admin.post("/admin/index/adopt", "/admin/index", boredom="nan").status_code == 400
    inverted = {"boredom": 1, "engagement": -1, "confusion": 0, "frustration": 0}
    assert "not adopted" in admin.post("/admin/index/adopt", "/admin/index", **inverted).text
    assert "threshold is 50." not in admin.get(admin.new_course().start().path).text
    assert not server.has_crashed()


def test_only_an_admin_may_send_a_large_form(server):
    large = {"ratings": ("ratings.csv", bytes(100_000))}
    instructor = server.new_instructor()
    assert instructor.http.post(f"{server.url}/admin/index", files=large).status_code == 413
