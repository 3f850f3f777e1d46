"""A simulated term of past lectures, played through the real room, with a simulated transcript."""

import random
from collections.abc import Iterator
from datetime import datetime, time, timedelta
from functools import partial

import gevent
from sqlalchemy.orm import Session

from readroom.courses.staff import instructors
from readroom.db.database import Database
from readroom.db.tables import Course, Lecture
from readroom.lectures.markers import set_marker
from readroom.lectures.operations import new_lecture
from readroom.lectures.summaries import sum_up
from readroom.live.room import Room
from readroom.reports.transcript_file import Cue
from readroom.reports.transcripts import store_transcript
from readroom.scoring.check_ins import Asked
from readroom.scoring.markers import Mark, Marker, stretch_at
from readroom.simulate.classmates import Mood, SimulatedClass

LENGTH_S, LEARNERS = 45 * 60, 16
CHECK_INS_AT_S = (500, 1150, 1900, 2500)
BREAK_AT_S, BREAK_S = 22 * 60, 4 * 60
CUE_S = 15
# Each lecture's title and topics. The third topic is the hard one.
SYLLABUS = (
    ("Describing data", "Tables", "Mean and median", "Variance"),
    ("Pictures of data", "Histograms", "Box plots", "Log scales"),
    ("Chance", "Events", "Counting", "Conditional probability"),
    ("Bayes' rule", "Base rates", "Medical tests", "Conditional probability"),
    ("Random variables", "Dice", "Expectation", "Variance"),
    ("The normal curve", "Heights", "Standard scores", "The central limit theorem"),
    ("Estimates", "Polls", "Standard errors", "Confidence intervals"),
    ("Tests", "A fair coin", "Two kinds of error", "P-values"),
    ("Correlation", "Scatter plots", "Outliers", "Confounding"),
    ("Regression", "Fitting a line", "Residuals", "Least squares"),
)
EASY_LINES = (
    "Let us look at {} with last week's survey.",
    "Here is a small example of {} that you can do by hand.",
    "Notice what happens to the picture when one value changes.",
    "You will meet {} again in the exercises.",
    "Before I go on, guess the answer and write it down.",
    "That is why {} matters in practice.",
)
HARD_LINES = (
    "Now the general formula for {}, which I will derive in full.",
    "Substitute the second expression into the first, and expand the square.",
    "The cross terms cancel, by the lemma on the earlier slide.",
    "I will skip two steps here, as the rest of {} is only algebra.",
)


def play_term(db: Database, course: Course, model_version: str) -> None:
    """The newest lecture first, so that there is soon one to open."""
    for number in reversed(range(len(SYLLABUS))):
        play_lecture(db, course, number, model_version)


def play_lecture(db: Database, course: Course, number: int, model_version: str) -> Lecture:
    draw = random.Random(number)
    has_break = number % 4 in (1, 2)  # in step with neither the weekday nor the time of day
    hard_from = draw.randrange(30 * 60 + 30, 33 * 60)
    dips = [(hard_from, hard_from + draw.randrange(150, 330))]
    dips += [(start := draw.randrange(400, 1000), start + 80)] * (number % 3 == 0)
    lecture = db.write(_add_lecture, course, number, has_break, model_version)

    room = Room(db, lecture)
    mood = partial(_mood, dips, tires=not has_break, level=draw.gauss(0, 0.012))
    classmates = SimulatedClass(LEARNERS, number, course.cameras, course.id, mood)
    for at in range(LENGTH_S):
        for entry in classmates.second(at, room.prompt().check_in):
            room.log.append(entry)
        if at in CHECK_INS_AT_S:
            room.log.append(Asked(at))
        room.tick(at)
        if at % 20 == 0:
            gevent.sleep(0.0001)  # the demo's live lecture goes on meanwhile
    room.close()
    room.recorder.write_now()
    db.write(sum_up, lecture.id)
    db.write(store_transcript, lecture, list(_cues(room, dips, draw)))
    return lecture


def _add_lecture(
    session: Session, course: Course, number: int, has_break: bool, model_version: str
) -> Lecture:
    title, *topics = SYLLABUS[number]
    today = datetime.now().date()
    monday = today - timedelta(today.weekday(), weeks=len(SYLLABUS) // 2 - number // 2)
    started = datetime.combine(monday + timedelta(3 * (number % 2)), time(10))
    lecture = new_lecture(session, course, title, model_version)
    lecture.started_at, lecture.ended_at = started.timestamp(), started.timestamp() + LENGTH_S
    lecture.check_in_minutes = 0
    session.add(lecture)
    session.flush()
    session.refresh(lecture)
    markers = [
        Marker(at, Mark.TOPIC, name) for at, name in zip((0, 720, 1740), topics, strict=True)
    ]
    markers += [Marker(0, Mark.EXPLAINING), Marker(1020, Mark.DEMO), Marker(1260, Mark.EXPLAINING)]
    markers += [Marker(2400, Mark.EXERCISE)]
    if has_break:
        markers += [Marker(BREAK_AT_S, Mark.BREAK), Marker(BREAK_AT_S + BREAK_S, Mark.RESUME)]
    for marker in markers:
        set_marker(session, lecture.id, marker)
    return lecture


def _mood(dips: list[tuple[int, int]], at: float, tires: bool, level: float) -> Mood:
    depth = max(min(max(min(at - start, end - at) / 10, 0), 1) for start, end in dips)
    return Mood(0.45 * depth, level + (0.2 if tires else 0.03) * at / LENGTH_S, 0.15 * depth)


def _cues(room: Room, dips: list[tuple[int, int]], draw: random.Random) -> Iterator[Cue]:
    speaker = instructors(room.lecture.course)[0].name
    for place, at in enumerate(range(0, LENGTH_S, CUE_S)):
        if not (part := stretch_at(room.fold.stretches, at)).is_break:
            is_hard = any(start - 20 <= at < end - 20 for start, end in dips)
            lines = HARD_LINES if is_hard else EASY_LINES
            text = lines[place % len(lines)].format((part.topic or "").lower())
            yield Cue(at, at + CUE_S - draw.random(), speaker, text)
