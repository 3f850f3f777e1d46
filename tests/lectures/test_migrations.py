"""What each release stored opens, whole, in this one."""

import time

import pytest
from alembic import command
from alembic.config import Config
from alembic.script import ScriptDirectory
from sqlalchemy import text

from readroom import paths
from readroom.db.database import Database, database_url, make_engine
from readroom.lectures import record
from readroom.lectures.operations import find_lecture
from readroom.lectures.taught import read_taught
from readroom.lectures.wording import describe_alert
from readroom.upkeep.housekeeping import tidy

REVISIONS = [script.revision for script in ScriptDirectory(str(paths.MIGRATIONS)).walk_revisions()]
WEIGHTS = '{"boredom": -0.598, "engagement": 1.539, "confusion": 0.334, "frustration": -0.085}'
FIRST_RELEASE = f"""
INSERT INTO users (id, email, name, password_hash, is_admin)
    VALUES (1, 'p@x.edu', 'Pat', 'h', true);
INSERT INTO courses (id, instructor_id, title, code, threshold, simulated)
    VALUES (1, 1, 'Statistics', 'ABCD2345', 55, false);
INSERT INTO lectures (id, course_id, title, started_at, ended_at, model, coefficients, threshold,
    mean_score, most_present) VALUES (1, 1, 'Bias', 1000, 1060, 'm@1', '{WEIGHTS}', 55, 86.9, 4);
INSERT INTO buckets (lecture_id, start, read, present, score, boredom, engagement, confusion,
    frustration) VALUES (1, 5, 3, 4, 86.9, 0, 3, 0, 0);
INSERT INTO alerts (lecture_id, raised_at, since, score, read, present, recovered_at)
    VALUES (1, 30, 20, 41, 3, 4, 50);
INSERT INTO learners (key, course_id, name, simulated) VALUES ('key', 1, 'Ada', false);
INSERT INTO attendances (lecture_id, learner_key, present_s, read_s, mean_score, timeline)
    VALUES (1, 'key', 5, 5, 86.9, :timeline)
"""
TIMELINE = bytes.fromhex("0000a040cdccad4200000000000040400000000000000000")


@pytest.mark.parametrize("revision", REVISIONS)
def test_data_from_each_revision_opens_whole(settings, revision):
    engine = make_engine(database_url(settings))
    config = Config(attributes={"engine": engine})
    config.set_main_option("script_location", str(paths.MIGRATIONS))
    command.upgrade(config, "0001")
    with engine.begin() as connection:
        for statement in FIRST_RELEASE.split(";"):
            connection.execute(text(statement), {"timeline": TIMELINE})
    command.upgrade(config, revision)

    db = Database(settings)
    db.migrate()
    db.write(tidy, 30, time.time())  # the lecture is from 1970, but its names get their full term
    lecture = db.read(find_lecture, 1)
    taught, (attendance,) = db.read(read_taught, lecture), db.read(record.read_attendances, 1)
    db.close()
    assert (lecture.course.title, lecture.cameras, lecture.course.cameras) == ("Statistics", 1, 1)
    assert [(place.user.name, place.role) for place in lecture.course.staff] == [
        ("Pat", "instructor")
    ]
    assert (round(taught.mean_score, 1), attendance.learner.name) == (86.9, "Ada")
    assert [(describe_alert(a, lecture.threshold), a.recovered_at) for a in taught.alerts] == [
        ("The class is disengaged: below 55 since 0:20, with 3 learners read.", 50)
    ]
