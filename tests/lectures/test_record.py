"""A room and its record, on both databases, with the clock passed in."""

import numpy as np
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import delete, func, select, text

from readroom.db.tables import Attendance, Course, LearnerBucket, Table
from readroom.errors import ReadroomError
from readroom.lectures import record
from readroom.lectures.operations import find_lecture
from readroom.live.room import Room
from readroom.scoring.classroom import Choice, Identity, Joined, Left, Seen
from readroom.simulate.classmates import SimulatedClass
from tests.support.states import ATTENTIVE, AWAY


def run(room, seconds, classmates):
    for at in seconds:
        for entry in classmates.second(at):
            room.log.append(entry)
        room.tick(at)
    room.close_bucket()
    room.recorder.write_now()


def count(db, table):
    return db.read(lambda session: session.scalar(select(func.count()).select_from(table)))


def test_the_migrations_make_exactly_the_tables(db):
    assert (
        db.read(
            lambda s: compare_metadata(MigrationContext.configure(s.connection()), Table.metadata)
        )
        == []
    )


def test_a_database_from_a_newer_release_is_refused(db):
    db.write(
        lambda session: session.execute(
            text("UPDATE alembic_version SET version_num = '9999'")
        ).close()
    )
    with pytest.raises(ReadroomError, match="newer readroom"):
        db.migrate()


def test_the_demos_class_dips_alerts_and_recovers_in_its_first_minute(db, stored_lecture):
    room = Room(db, stored_lecture)
    run(room, range(60), SimulatedClass(24, seed=1))
    (alert,) = db.read(record.read_alerts, stored_lecture.id)
    assert 18 < alert.since < alert.raised_at < alert.recovered_at < 60
    timeline = db.read(record.read_timeline, stored_lecture.id)
    assert [point.start for point in timeline] == list(range(0, 60, 5))
    assert timeline == room.history()["points"]


def test_a_new_owner_carries_on_and_stores_nothing_twice(db, stored_lecture):
    first = Room(db, stored_lecture)
    run(first, range(37), SimulatedClass(24, seed=1))  # stops inside a bucket, during the alert
    second = Room(db, stored_lecture)
    assert second.history() == first.history()
    run(second, range(38, 70), SimulatedClass(24, seed=1))
    assert [p.start for p in db.read(record.read_timeline, stored_lecture.id)] == list(
        range(0, 70, 5)
    )
    (alert,) = db.read(record.read_alerts, stored_lecture.id)
    assert alert.recovered_at is not None


def test_buckets_wait_while_the_database_fails_and_are_then_written_once(db, stored_lecture):
    def rename(old, new):
        db.write(
            lambda session: session.execute(text(f"ALTER TABLE {old} RENAME TO {new}")).close()
        )

    room, classmates = Room(db, stored_lecture), SimulatedClass(5)
    rename("learner_buckets", "away")
    run(room, range(15), classmates)
    assert room.now()["unsaved"]
    rename("away", "learner_buckets")
    held = list(room.recorder.buckets)
    run(room, range(15, 20), classmates)
    db.write(record.store, stored_lecture, held, [])
    assert not room.now()["unsaved"]
    assert [p.start for p in db.read(record.read_timeline, stored_lecture.id)] == [0, 5, 10, 15]


def test_the_end_packs_each_named_learner_into_one_array(db, stored_lecture):
    class Ada:
        def second(self, at):
            if at in (0, 7):  # she reconnects
                yield Joined(at, "seat", Choice.BY_NAME, Identity("key", "Ada"))
            yield (
                Left(at, "seat") if at >= 15 else Seen(at, "seat", [ATTENTIVE, None, AWAY][at // 5])
            )

    run(Room(db, stored_lecture), range(30), Ada())
    db.write(record.sum_up, stored_lecture.id)
    (attendance,) = db.read(record.read_attendances, stored_lecture.id)
    assert (attendance.learner.name, attendance.present_s, attendance.read_s) == ("Ada", 15, 10)
    packed = np.frombuffer(db.read(lambda s: s.scalar(select(Attendance.timeline))), "<f4").reshape(
        -1, 6
    )
    np.testing.assert_allclose(packed[:, :2], [[0, 86.9], [5, np.nan], [10, 10.3]], rtol=1e-6)
    assert count(db, LearnerBucket) == 0
    summed = db.read(find_lecture, stored_lecture.id)
    assert (summed.mean_score, summed.most_present) == (pytest.approx(48.6, abs=0.1), 1)


def test_deleting_a_course_leaves_no_row_of_it(db, stored_lecture):
    run(Room(db, stored_lecture), range(40), SimulatedClass(8))
    db.write(lambda session: session.execute(delete(Course)).close())
    assert {table.name for table in Table.metadata.sorted_tables if count(db, table)} == {"users"}
