"""`readroom bench reports`: the pages and exports of a large history, over HTTP."""

import time
from contextlib import closing
from http.cookiejar import CookieJar
from statistics import median
from urllib.request import HTTPCookieProcessor, OpenerDirector, ProxyHandler, build_opener

import numpy as np
import psutil
from sqlalchemy import insert, text
from sqlalchemy.orm import Session

from readroom.courses.operations import create_course
from readroom.db.database import Database
from readroom.db.tables import Course, Lecture
from readroom.reports.transcript_file import Cue
from readroom.reports.transcripts import store_transcript
from readroom.settings import Settings
from readroom.simulate.demo_app import FIRST_ID
from readroom.simulate.demo_server import demo_server
from readroom.simulate.history import Planted, learner_rows, store_lecture

HOUR_S, DAY_S = 3600, 86_400
LONG_HOURS, NAMED, TERM_LECTURES, ALL_LECTURES = 3, 300, 60, 10_000
REPEATS = 7

Figures = dict[str, float]


def bench_reports() -> Figures:
    random = np.random.default_rng(0)
    with demo_server(0, classmates=0) as server:
        with closing(Database(Settings(data_dir=server.data_dir, database_url=None))) as db:
            before = db.read(_stored_bytes)
            long_id = db.write(_add_long_lecture, random)
            figures = {
                "bytes_per_learner_hour": (db.read(_stored_bytes) - before) // (LONG_HOURS * NAMED)
            }
            course_id = db.write(_add_term, random)
            db.write(_add_campus, long_id)
        (worker,) = psutil.Process(server.process.pid).children()
        instructor, admin = (
            build_opener(ProxyHandler({}), HTTPCookieProcessor(CookieJar())) for _ in "ia"
        )
        pages = {
            "baseline_page": (admin, "/j"),
            "report": (instructor, f"/lectures/{long_id}"),
            "transcript": (instructor, f"/lectures/{long_id}/transcript"),
            "course": (instructor, f"/courses/{course_id}"),
            "admin_list": (admin, "/admin/lectures"),
            "admin_search": (admin, "/admin/lectures?q=course+7"),
        }
        timed: Figures = {}
        for name, (person, path) in pages.items():
            times = [_fetch(person, server.url + path, worker)[0] for _ in range(REPEATS)]
            timed |= {
                f"{name}_ms": round(1000 * median(times)),
                f"{name}_first_ms": round(1000 * times[0]),
            }
        for name, path in (
            ("lecture", f"/lectures/{long_id}"),
            ("course", f"/courses/{course_id}"),
        ):
            for kind in ("csv", "json", "xlsx"):
                seconds, size, grown = _fetch(
                    instructor, f"{server.url}{path}/export.{kind}", worker
                )
                own = {"s": seconds, "mb": size / 1e6, "server_grew_mb": grown / 1e6}
                timed |= {f"{name}_{kind}_{unit}": round(value, 1) for unit, value in own.items()}
    return timed | figures


def _fetch(person: OpenerDirector, url: str, worker: psutil.Process) -> tuple[float, int, int]:
    """Seconds, bytes, and the most that the server's memory grew meanwhile."""
    least = most = worker.memory_info().rss
    size, began = 0, time.perf_counter()
    with person.open(url) as answer:
        while piece := answer.read(256 * 1024):
            size, most = size + len(piece), max(most, worker.memory_info().rss)
    return time.perf_counter() - began, size, most - least


def _stored_bytes(session: Session) -> int:
    pages, size = (session.scalar(text(f"PRAGMA page_{name}")) for name in ("count", "size"))
    return int(pages * size)


def _course(session: Session, title: str) -> Course:
    return create_course(session, FIRST_ID, title, simulated=True)


def _dips(seconds: int, random: np.random.Generator) -> list[Planted]:
    starts = [start + int(random.integers(600)) for start in range(200, seconds - 900, 1200)]
    return [Planted("dip", start, start + 150, 20) for start in starts]


def _add_long_lecture(session: Session, random: np.random.Generator) -> int:
    seconds = LONG_HOURS * HOUR_S
    rows = learner_rows(NAMED, seconds, _dips(seconds, random), random)
    lecture = store_lecture(session, _course(session, "Large"), time.time() - DAY_S, rows, NAMED)
    line = "This is about as many words as somebody says in four seconds."
    store_transcript(session, lecture, [Cue(at, at + 4, None, line) for at in range(0, seconds, 4)])
    return lecture.id


def _add_term(session: Session, random: np.random.Generator) -> int:
    course = _course(session, "Long")
    for number in range(TERM_LECTURES):
        seconds = int(random.choice([1, 1.5, 2]) * HOUR_S)
        rows = learner_rows(30, seconds, _dips(seconds, random), random)
        started_at = time.time() - 3 * DAY_S * (number + 1) + int(random.integers(8)) * HOUR_S
        store_lecture(session, course, started_at, rows, named=30)
    return course.id


def _add_campus(session: Session, like_id: int) -> None:
    """Only the lectures' own rows, which are all that the admin's list reads."""
    like = session.get_one(Lecture, like_id)
    row = {c.name: getattr(like, c.name) for c in Lecture.__table__.columns if c.name != "id"}
    courses = [_course(session, f"Course {number}").id for number in range(ALL_LECTURES // 25)]
    rows = [
        row
        | {"course_id": courses[n % len(courses)], "started_at": like.started_at - n * 2 * HOUR_S}
        for n in range(ALL_LECTURES)
    ]
    session.execute(insert(Lecture), rows)
