import json
import re
import shutil

import pytest

from readroom.cli import app
from readroom.vision.models import read_model
from tests.support.daisee import CLIPS, SKIPPED
from tests.support.models import constant_model
from tests.support.sockets import pass_check


@pytest.fixture
def readroom(capsys):
    """The command, in this process, which has imported torch already. Returns its output."""

    def run(*arguments):
        capsys.readouterr()
        app(list(map(str, arguments)), standalone_mode=False)
        output = capsys.readouterr().out
        return json.loads(output) if "--json" in arguments else output

    return run


def engagement(learner):
    return learner.frame()["figures"][2]


def test_from_the_daisee_folder_to_a_live_frame(
    daisee, tmp_path, new_server, readroom, monkeypatch
):
    server = new_server()
    admin = server.set_up_admin()
    monkeypatch.setenv("READROOM_DATA_DIR", str(server.data_dir))
    before = admin.new_course().start()

    data = tmp_path / "data"
    prepared = readroom("data", "prepare", "daisee", daisee, "--out", data, "--json")
    assert (prepared["clips"], prepared["skipped"]) == (CLIPS, len(SKIPPED))
    assert {skip["clip"]: skip["why"] for skip in prepared["skipped_clips"]} == SKIPPED

    trained = readroom("train", "hybrid-cnn", "--data", data, "--steps", 40, "--batch", 8, "--json")
    assert (trained["engagement_accuracy"], trained["engagement_baseline_accuracy"]) == (1, 0.5)
    folder = server.data_dir / "models" / trained["name"]
    assert (folder / "curves.png").read_bytes().startswith(b"\x89PNG")
    assert "DAiSEE" in (folder / "README.md").read_text()

    assert "Added mine@" in readroom("model", "add", folder, "--name", "mine")
    measured = readroom("model", "evaluate", "mine", "--data", data, "--json")
    assert measured["states"]["boredom"]["model"]["confusion"][3] == [0, 0, 0, 2]
    assert measured["are_unseen"]
    assert "no resting pose" in readroom("model", "use", "mine")
    version = readroom("model", "list", "--json")["in_use"]
    assert version == read_model(folder.with_name("mine")).manifest.version

    after = admin.new_course().start()
    old, new = (lecture.learner("name", name="Ada") for lecture in (before, after))
    tickets = pass_check(old, new)
    assert engagement(old) > 70
    assert engagement(new) < 20
    assert version in admin.get(after.path).text
    assert "knows no resting pose" in re.sub(r"\s+", " ", admin.get(after.path).text)
    card = re.search(r'href="(/model-card[^"]*)"', admin.get(after.path).text)[1]
    assert "come from the model <bdi>mine" in admin.get(card).text
    assert "compared only with this" in admin.get(f"/j/{before.course.code}").text
    assert "compared only with this" not in admin.get(f"/j/{after.course.code}").text

    # Neither other weights of that name nor a restart reach a running lecture.
    constant_model("mine", (0, 2, 0, 0)).write(tmp_path / "other")
    readroom("model", "add", tmp_path / "other")
    readroom("model", "use", "mine")
    server.stop()
    server.start()
    again = after.learner("name", name="Ada", ticket=tickets[1])
    assert engagement(again) < 20
    latest = admin.new_course().start()
    pass_check(learner := latest.learner("name", name="Ada"))
    assert engagement(learner) == 67
    assert version in readroom("model", "use", version)

    # With its models gone, as on a wiped disk, the server still starts and says what happened.
    server.stop()
    shutil.rmtree(server.data_dir / "models")
    server.start()
    assert "shipped one stands in" in admin.get("/admin/models").text
    assert "readroom@" in admin.get(admin.new_course().start().path).text
    assert not server.has_crashed()


def test_compare_trains_measures_and_writes_one_page(prepared, tmp_path, readroom):
    options = ("--steps", 2, "--batch", 4, "--engagement-only", "--model", "readroom", "--json")
    figures = readroom("compare", "hybrid-cnn", "--data", prepared, "--out", tmp_path, *options)
    assert read_model(tmp_path / "hybrid-cnn").manifest.states == ("engagement",)
    assert "boredom_accuracy" in figures["readroom"].keys() - figures["hybrid-cnn"].keys()
    summary = readroom("model", "summary", "hybrid-cnn", "--engagement-only", "--json")
    assert summary.items() <= figures["hybrid-cnn"].items()
    page = (tmp_path / "index.html").read_text()
    measured, published = page.split("Published, not measured here")
    assert "Majority baseline" in measured
    assert "<td>63.9</td>" in published
    assert not re.search(r'(src|href)="(?!data:)', page)
