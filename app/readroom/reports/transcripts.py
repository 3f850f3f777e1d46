"""A lecture's transcript: storing it without others' names, and lining it up with the lecture."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from sqlalchemy import delete
from sqlalchemy.orm import Session

from readroom.courses.staff import instructors
from readroom.db.tables import Lecture, Transcript
from readroom.lectures.taught import Taught
from readroom.reports.transcript_file import Cue
from readroom.scoring.buckets import BUCKET_S
from readroom.text import name_words

QUOTE_BEFORE_S, QUOTE_AFTER_S = 20, 10  # what loses a class comes a little before it shows
LONGEST_QUOTE = 320
DARKEST, SHADE_POINTS = 4, 6


class Line(NamedTuple):
    """A cue in lecture time, with the class score while it was said."""

    place: int
    cue: Cue
    score: float | None
    lost: int
    shade: int  # how badly it went, from 0 to `DARKEST`


def store_transcript(session: Session, lecture: Lecture, cues: Sequence[Cue]) -> None:
    """A speaker is kept as an instructor's id, so that their name goes when their account does."""
    teaching = instructors(lecture.course)
    ids = {
        name: next((user.id for user in teaching if _is_same_name(name or "", user.name)), None)
        for name in {cue.speaker for cue in cues}
    }
    kept = [(start, end, ids[speaker], text) for start, end, speaker, text in cues]
    session.merge(Transcript(lecture_id=lecture.id, cues=kept))


def remove_transcript(session: Session, lecture_id: int) -> None:
    session.execute(delete(Transcript).filter_by(lecture_id=lecture_id))


def read_cues(session: Session, lecture: Lecture) -> list[Cue]:
    """In lecture time."""
    stored, offset = session.get(Transcript, lecture.id), lecture.offset_s
    rows = stored.cues if stored else []
    names = {place.user_id: place.user.name for place in lecture.course.staff}
    return [
        Cue(start + offset, end + offset, names.get(speaker), text)
        for start, end, speaker, text in rows
    ]


def quote(cues: Sequence[Cue], at: int) -> str:
    """What was being said. If that is long, the words nearest to `at` are kept."""
    near = [c for c in cues if c.start <= at + QUOTE_AFTER_S and c.end >= at - QUOTE_BEFORE_S]
    text = " ".join(cue.text for cue in near)
    if len(text) <= LONGEST_QUOTE:
        return text
    said = sum(len(c.text) * np.clip((at - c.start) / (c.end - c.start or 1), 0, 1) for c in near)
    first = int(np.clip(said - LONGEST_QUOTE * 2 / 3, 0, len(text) - LONGEST_QUOTE))
    part, is_last = text[first : first + LONGEST_QUOTE], first + LONGEST_QUOTE == len(text)
    part = f"…{part.partition(' ')[2] or part}" if first else part
    return part if is_last else f"{part.rpartition(' ')[0] or part}…"


def shaded(cues: Sequence[Cue], taught: Taught) -> list[Line]:
    """By the score, or without cameras by the share of learners who were lost."""
    timeline, mean = taught.timeline, taught.mean_score
    scores = _during(cues, [(p.start, p.score) for p in timeline if p.score is not None])
    lost = _during(cues, [(p.start, p.lost) for p in timeline])
    if mean is None:
        points = _during(cues, [(p.start, 100 * p.lost / (p.present or 1)) for p in timeline])
    else:
        points = [None if score is None else mean - score for score in scores]
    shades = (min(max(int((own or 0) // SHADE_POINTS), 0), DARKEST) for own in points)
    return [
        Line(place, cue, score, round(count or 0), shade)
        for place, (cue, score, count, shade) in enumerate(
            zip(cues, scores, lost, shades, strict=True)
        )
    ]


def _during(cues: Sequence[Cue], buckets: list[tuple[int, float]]) -> list[float | None]:
    """The mean of the buckets that each cue overlaps."""
    starts, values = np.array(buckets, float).reshape(-1, 2).T
    totals = np.concatenate([[0], values.cumsum()])
    firsts = np.searchsorted(starts, [cue.start - BUCKET_S for cue in cues], "right")
    ends = np.searchsorted(starts, [max(cue.end, cue.start + 0.001) for cue in cues])
    sums, counts = (totals[ends] - totals[firsts]).tolist(), (ends - firsts).tolist()
    return [total / count if count > 0 else None for total, count in zip(sums, counts, strict=True)]


def _is_same_name(speaker: str, instructor: str) -> bool:
    """A first name alone could be anyone's."""
    return name_words(speaker) == name_words(instructor) != set()
