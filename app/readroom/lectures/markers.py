"""Setting and editing a lecture's markers."""

import time

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from readroom.bus import MarkersChanged, announce
from readroom.db.tables import Lecture, StoredMarker
from readroom.errors import Refused
from readroom.lectures.summaries import sum_up
from readroom.scoring.markers import Mark, Marker
from readroom.text import clock, one_line

LONGEST_LABEL = 80
MOST_MARKERS = 500


def set_marker(
    session: Session, lecture_id: int, marker: Marker, marker_id: int | None = None
) -> None:
    """A new marker, or with `marker_id` a change to that one."""
    lecture = session.get_one(Lecture, lecture_id)
    length = (lecture.ended_at or time.time()) - lecture.started_at
    if marker.at > length:
        raise Refused("bad_request", f"The lecture runs only to {clock(length)}.")
    if len(label := one_line(marker.label[: 10 * LONGEST_LABEL])) > LONGEST_LABEL:
        raise Refused("bad_request", f"A topic's name may have {LONGEST_LABEL} characters at most.")
    rows = session.scalars(select(StoredMarker).filter_by(lecture_id=lecture_id))
    others = {row.id: row for row in rows}
    stored = (
        StoredMarker(lecture_id=lecture_id) if marker_id is None else others.pop(marker_id, None)
    )
    if stored is None:
        raise Refused("bad_request", "That marker has been removed.")
    if len(others) >= MOST_MARKERS:
        raise Refused("bad_request", f"A lecture may have {MOST_MARKERS} markers at most.")
    number = 1 + sum(other.kind == Mark.TOPIC for other in others.values())
    stored.at, stored.kind = marker.at, marker.kind
    stored.label = (label or f"Topic {number}") if marker.kind == Mark.TOPIC else ""
    session.add(stored)
    _changed(session, lecture)


def remove_marker(session: Session, lecture_id: int, marker_id: int) -> None:
    session.execute(delete(StoredMarker).filter_by(id=marker_id, lecture_id=lecture_id))
    _changed(session, session.get_one(Lecture, lecture_id))


def _changed(session: Session, lecture: Lecture) -> None:
    if lecture.most_present is not None:
        sum_up(session, lecture.id)
    announce(session, MarkersChanged(lecture.id))
