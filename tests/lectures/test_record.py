"""A room and its record, on both databases, with the clock passed in."""

import numpy as np
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import delete, func, select, text

from readroom.db.tables import Attendance, Course, LearnerBucket, Table
from readroom.errors import ReadroomError
from readroom.lectures import record, summaries
from readroom.lectures.markers import remove_marker, set_marker
from readroom.lectures.operations import end_lecture, find_lecture
from readroom.lectures.taught import read_taught
from readroom.live.dashboard import this_second
from readroom.live.room import Room
from readroom.scoring.check_ins import Asked
from readroom.scoring.classroom import Choice, Identity, Joined, Left, Seen
from readroom.scoring.markers import Mark, Marker
from readroom.simulate.classmates import SimulatedClass
from tests.support.states import ATTENTIVE, AWAY


def run(room, seconds, classmates):
    for at in seconds:
        for entry in classmates.second(at, room.prompt().check_in):
            room.log.append(entry)
        room.tick(at)
    room.close()
    room.recorder.write_now()


def camera_alerts(db, lecture):
    return [alert for alert in db.read(record.read_alerts, lecture.id) if alert.source == "camera"]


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
    (alert,) = camera_alerts(db, stored_lecture)
    assert 18 < alert.since < alert.raised_at < alert.recovered_at < 60
    timeline = db.read(record.read_timeline, stored_lecture.id)
    assert [point.start for point in timeline] == list(range(0, 60, 5))
    assert timeline == [point[:-1] for point in room.history()["points"]]


def test_a_new_owner_carries_on_and_stores_nothing_twice(db, stored_lecture):
    first = Room(db, stored_lecture)
    run(first, range(37), SimulatedClass(24, seed=1))  # stops inside a bucket, during the alert
    second = Room(db, stored_lecture)
    assert second.history() == first.history()
    run(second, range(38, 70), SimulatedClass(24, seed=1))
    assert [p.start for p in db.read(record.read_timeline, stored_lecture.id)] == list(
        range(0, 70, 5)
    )
    (alert,) = camera_alerts(db, stored_lecture)
    assert alert.recovered_at is not None


def test_buckets_wait_while_the_database_fails_and_are_then_written_once(db, stored_lecture):
    def rename(old, new):
        db.write(
            lambda session: session.execute(text(f"ALTER TABLE {old} RENAME TO {new}")).close()
        )

    room, classmates = Room(db, stored_lecture), SimulatedClass(5)
    rename("learner_buckets", "away")
    run(room, range(15), classmates)
    assert this_second(room)["unsaved"]
    rename("away", "learner_buckets")
    held = list(room.recorder.buckets)
    run(room, range(15, 20), classmates)
    db.write(record.store, stored_lecture, held, [])
    assert not this_second(room)["unsaved"]
    assert [p.start for p in db.read(record.read_timeline, stored_lecture.id)] == [0, 5, 10, 15]


def test_the_end_packs_each_named_learner_into_one_array(db, stored_lecture):
    class Ada:
        def second(self, at, _check_in):
            if at in (0, 7):  # she reconnects
                yield Joined(at, "seat", Choice.BY_NAME, Identity("key", "Ada"))
            yield (
                Left(at, "seat") if at >= 15 else Seen(at, "seat", [ATTENTIVE, None, AWAY][at // 5])
            )

    run(Room(db, stored_lecture), range(30), Ada())
    db.write(summaries.sum_up, stored_lecture.id)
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


def test_a_break_added_afterwards_leaves_every_figure_and_removing_it_restores_them(
    db, stored_lecture
):
    def figures():
        lecture = db.read(find_lecture, stored_lecture.id)
        first = db.read(record.read_attendances, lecture.id)[0]
        alerts = db.read(read_taught, lecture).alerts
        return lecture.mean_score, first.mean_score, first.present_s, len(alerts)

    run(Room(db, stored_lecture), range(60), SimulatedClass(24, seed=1))
    db.write(end_lecture, stored_lecture.id, 60)
    db.write(summaries.sum_up, stored_lecture.id)
    whole = figures()
    for marker in (Marker(15, Mark.BREAK), Marker(50, Mark.RESUME)):
        db.write(set_marker, stored_lecture.id, marker)
    class_score, own_score, present_s, alerts = figures()
    assert min(class_score - whole[0], own_score - whole[1]) > 8
    assert (present_s, alerts) == (25, 0)
    db.write(remove_marker, stored_lecture.id, min(db.read(record.read_markers, stored_lecture.id)))
    assert figures() == whole


def test_a_check_in_is_stored_pooled_and_a_new_owner_adds_to_its_sums(db, stored_lecture):
    for start in (0, 100):
        room = Room(db, db.read(find_lecture, stored_lecture.id))
        classmates = SimulatedClass(24, seed=1)
        for at in range(start, start + 80):
            for entry in classmates.second(at, room.prompt().check_in):
                room.log.append(entry)
            if at == start + 15:
                room.log.append(Asked(at))
            room.tick(at)
        room.recorder.write_now()
    first, second = db.read(record.read_check_ins, stored_lecture.id)
    assert (first.at, second.at, first.present, sum(first.counts)) == (15, 115, 24, first.answers)
    sums = db.read(find_lecture, stored_lecture.id).agreement
    assert 20 <= sums["learners"] <= 22 < sums["answers"] <= 44
