import json
import logging
import os
import zipfile

import pytest
from sqlalchemy.orm import Session

from readroom.db.database import database_url, make_engine, migrate
from readroom.db.health import revision_of
from readroom.logs import JsonLines
from readroom.settings import Settings
from tests.support.history import past_lecture
from tests.support.server import Person, run_readroom


@pytest.mark.parametrize(("source", "target"), [("sqlite", "postgresql"), ("postgresql", "sqlite")])
def test_a_backup_from_a_live_lecture_restores_whole_on_the_other_database(
    new_server, postgres, tmp_path, source, target
):
    def on(kind):
        return {"READROOM_DATABASE_URL": postgres() if kind == "postgresql" else ""}

    server, archive = new_server(**on(source)), tmp_path / "backup.zip"
    admin = server.set_up_admin()
    past = past_lecture(server, course := admin.new_course())
    exported, lecture = admin.get(f"{past.path}/export.json").json(), course.start()
    learner, dashboard = lecture.learner("name", name="Ada"), lecture.dashboard()
    points = dashboard.until(lambda now: now["points"], meanwhile=[learner])["points"]
    (server.data_dir / "models" / "own").mkdir(parents=True)
    (server.data_dir / "models" / "own" / "notes.txt").write_text("mine")
    assert (
        json.loads(run_readroom("backup", archive, "--json", **server.variables).stdout)["lectures"]
        == 2
    )
    assert archive.stat().st_mode & 0o077 == 0
    assert "Another readroom" in run_readroom("restore", archive, **server.variables).stderr
    server.stop()
    assert "--replace" in run_readroom("restore", archive, **server.variables).stderr

    server.data_dir = tmp_path / "restored"
    server.variables = on(target) | {"READROOM_DATA_DIR": str(server.data_dir)}
    assert run_readroom("restore", archive, **server.variables).stderr == ""
    server.start()
    assert admin.get(f"{past.path}/export.json").json() == exported  # still signed in, too
    assert points[0] in lecture.dashboard().heard_first()["points"]
    assert (
        lecture.learner().join(**{k: learner.joined[k] for k in ("ticket", "identity")})["identity"]
        == learner.joined["identity"]
    )
    assert (server.data_dir / "models" / "own" / "notes.txt").read_text() == "mine"
    lecture.close()
    assert admin.new_course().start().id == 3


def test_a_damaged_database_is_named_as_such_and_a_backup_replaces_it(new_server, tmp_path):
    server, archive = new_server(), tmp_path / "backup.zip"
    course = server.set_up_admin().new_course("Kept course")
    server.stop()
    run_readroom("backup", archive, **server.variables)
    os.truncate(server.data_dir / "readroom.db", 50_000)
    for command in (["export", "course", 1, "--json"], ["restore", archive]):
        (error,) = run_readroom(*command, **server.variables).stderr.splitlines()
        assert "--replace" in error
    assert "Restore a backup" in run_readroom("doctor", **server.variables).stdout
    assert run_readroom("restore", archive, "--replace", **server.variables).returncode == 0
    server.start()
    assert "Kept course" in server.admin.get(course.path).text


def test_no_command_but_serve_migrates_and_a_backup_needs_the_servers_key(tmp_path):
    engine = make_engine(database_url(Settings(data_dir=tmp_path)))
    migrate(engine, "0001")
    own, archive = {"READROOM_DATA_DIR": str(tmp_path)}, tmp_path / "backup.zip"
    assert "earlier readroom" in run_readroom("recover", "a@example.edu", **own).stderr
    assert "no secret key" in run_readroom("backup", archive, **own).stderr
    assert run_readroom("backup", archive, **own, READROOM_SECRET_KEY=32 * "k").returncode == 0
    with Session(engine) as session:
        assert revision_of(session) == "0001"


def test_what_is_no_backup_is_refused(tmp_path):
    with zipfile.ZipFile(other := tmp_path / "other.zip", "w") as packed:
        packed.writestr("notes.txt", "")
    assert "not a whole readroom backup" in run_readroom("restore", other).stderr
    assert (
        "has no database"
        in run_readroom("backup", tmp_path / "new.zip", READROOM_DATA_DIR=str(tmp_path)).stderr
    )


def test_the_doctor_tells_fine_from_unwise_from_broken(server):
    variables = {
        "READROOM_OIDC_ISSUER": server.url,
        "READROOM_OIDC_CLIENT_ID": "a",
        "READROOM_OIDC_CLIENT_SECRET": "b",
    }
    result = run_readroom("doctor", "--json", **server.variables, **variables)
    found = {one["check"]: one["status"] for one in json.loads(result.stdout)}
    assert [found[check] for check in ("database", "model", "address", "sign-on")] == [
        "ok",
        "ok",
        "warning",
        "failed",
    ]
    assert result.returncode == 1


def test_metrics_take_their_token(new_server):
    server = new_server(READROOM_METRICS_TOKEN="sixteen letters.")
    server.set_up_admin().new_course().start().learner("total").frame()

    def scrape(token):
        return Person(server.url).get("/metrics", headers={"Authorization": f"Bearer {token}"})

    assert scrape("sixteen guesses.").status_code == 403
    lines = scrape("sixteen letters.").text.splitlines()
    assert {"readroom_learners 1.0", "readroom_frame_seconds_count 1.0"} <= set(lines)


def test_a_logged_failure_has_its_place_and_no_token_or_name(caplog):
    try:
        raise ValueError("Ada")
    except ValueError:
        logging.getLogger("readroom").exception("Exception on %s [GET]", "/reset/a-key?q=Ada")
    line = json.loads(JsonLines().format(caplog.records[0]))
    assert (line["message"], line["error"]) == ("Exception on /reset/… [GET]", "ValueError")
    assert ("Ada" in str(line), "test_backup.py" in line["traceback"][0]) == (False, True)
