"""`readroom bench owner`: the work that more processes do not share out."""

import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy.orm import Session

from readroom.accounts.operations import has_users
from readroom.courses.operations import create_course
from readroom.db.database import Database
from readroom.db.tables import Lecture, User
from readroom.errors import ReadroomError
from readroom.lectures.operations import start_lecture
from readroom.live.cluster import FLUSH_S, Item, decode, encode
from readroom.live.room import Room
from readroom.live.tokens import new_key
from readroom.scoring.classroom import Choice, Identity, Joined, Seen
from readroom.settings import Settings
from readroom.vision.reading import States

LEARNERS, SECONDS = 1000, 60


def bench_owner(database_url: str | None) -> dict[str, float]:
    """CPU time for each second of a learner who shares by name."""
    with TemporaryDirectory() as folder:
        settings = Settings(data_dir=Path(folder), database_url=database_url, redis_url=None)
        with closing(Database(settings)) as db:
            db.migrate()
            room = Room(db, db.write(_begin))
            fold_s, sent_bytes = _fold(room)
            began = time.process_time()
            room.recorder.write_now()
            write_s = time.process_time() - began
    readings = LEARNERS * SECONDS
    return {
        "fold_us": round(1e6 * fold_s / readings, 1),
        "write_us": round(1e6 * write_s / readings, 1),
        "redis_bytes": round(sent_bytes / readings),
    }


def _begin(session: Session) -> Lecture:
    if has_users(session):
        raise ReadroomError("That database is in use. Give an empty one.")
    session.add(user := User(name="Simulated", is_admin=False))
    session.flush()
    return start_lecture(session, create_course(session, user.id, "Simulated", True), "", "none")


def _fold(room: Room) -> tuple[float, int]:
    seats, seconds, sent_bytes = [new_key() for _ in range(LEARNERS)], 0.0, 0
    for seat in seats:
        room.log.receive(Joined(0, seat, Choice.BY_NAME, Identity(new_key(), "Simulated")))
    each = round(LEARNERS * FLUSH_S)
    for at in range(SECONDS):
        items: list[Item] = [
            (1, Seen(at + n / LEARNERS, seat, States(*((at + n) / k % 3 for k in (7, 11, 13, 17)))))
            for n, seat in enumerate(seats)
        ]
        messages = [encode(items[start : start + each]) for start in range(0, LEARNERS, each)]
        began = time.process_time()
        for message in messages:
            for _, entry in decode(message):
                room.log.receive(entry)  # type: ignore[arg-type]
        room.tick(at)
        seconds += time.process_time() - began
        sent_bytes += sum(map(len, messages))
    return seconds, sent_bytes
