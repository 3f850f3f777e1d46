"""The app as the demo and the live benchmark serve it: a running lecture, and no passwords."""

import os
import secrets

import gevent
from flask import Blueprint, Flask, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy.orm import Session

from readroom.accounts import operations as accounts
from readroom.accounts.access import current_sign_in, public, sign_in_as
from readroom.accounts.passwords import hash_password
from readroom.courses.operations import create_course, find_by_code
from readroom.db.tables import Course, Lecture, User
from readroom.lectures.markers import set_marker
from readroom.lectures.operations import start_lecture
from readroom.lectures.record import read_markers
from readroom.live.room import Room
from readroom.live.rooms import Rooms
from readroom.scoring.check_ins import Asked
from readroom.scoring.markers import Mark, Marker
from readroom.serving import served_app
from readroom.simulate.classmates import SimulatedClass
from readroom.simulate.term import play_term
from readroom.site import Site, site

CODE = "DEMX2345"
CLASSMATES_VARIABLE = "READROOM_DEMO_CLASSMATES"
CODE_WITHOUT_CAMERAS = "DEMX6789"
LECTURES_VARIABLE = "READROOM_DEMO_LECTURES"
FIRST_ID = 1  # of the course and of its lecture, in an empty database
CHECK_INS_AT_S = (30, 120)  # in the first dip, and after it

blueprint = Blueprint("demo", __name__, url_prefix="/demo")


def code_of(lecture: int) -> str:
    """For the benchmark, which can run several. The first is the demo's own."""
    return f"BEN{lecture:05}" if lecture else CODE


def demo_app() -> Flask:
    size = int(os.environ[CLASSMATES_VARIABLE])
    app = served_app()
    # Anyone who reaches the demo is signed in, so a web page must not reach it under another name.
    app.config.update(TRUSTED_HOSTS=["127.0.0.1", "localhost"], SESSION_COOKIE_NAME="readroom-demo")
    app.register_blueprint(blueprint)
    app.before_request_funcs[None].insert(0, _let_in)
    app.jinja_env.globals["demo"] = True
    _seat_classmates(app.extensions["rooms"], size)
    own: Site = app.extensions["site"]
    course = own.db.write(_set_up, own.model_version, hash_password(secrets.token_hex()), size > 0)
    if course and course.simulated:
        term = gevent.spawn(play_term, own.db, course, own.model_version)
        app.extensions["closing"].callback(term.kill)
    return app


@blueprint.post("/as/<any(instructor, admin):role>")
@public
def look_as(role: str) -> ResponseReturnValue:
    _become(role)
    return redirect(url_for("admin.lectures.index") if role == "admin" else _lecture_page())


@blueprint.post("/join")
@public
def join() -> ResponseReturnValue:
    """The button that leads here says "by name", so pressing it is the learner's choice."""
    course = site.db.read(find_by_code, CODE) or abort(404)
    return render_template("live/learner.html", course=course, join_as="You")


@blueprint.post("/without-cameras")
@public
def without_cameras() -> ResponseReturnValue:
    """Started on demand, so that its first minute is there to be watched."""
    _become("instructor")
    course = site.db.read(find_by_code, CODE_WITHOUT_CAMERAS) or abort(404)
    lecture = site.db.write(
        _start, course, "Free will", "The consequence argument", site.model_version
    )
    return redirect(url_for("reports.lecture", lecture_id=lecture.id))


def _let_in() -> ResponseReturnValue | None:
    if request.blueprint in (None, "accounts", "live", "privacy", "demo") or current_sign_in():
        return None
    _become("admin" if "admin" in request.blueprints else "instructor")
    return redirect(_lecture_page()) if request.path == "/" else None


def _become(role: str) -> None:
    sign_in_as(site.db.read(accounts.find_user, f"{role}@demo.invalid") or abort(404))


def _lecture_page() -> str:
    return url_for("reports.lecture", lecture_id=FIRST_ID)


def _set_up(
    session: Session, model_version: str, password_hash: str, simulated: bool
) -> Course | None:
    if accounts.has_users(session):  # gunicorn has started the worker again
        return None

    def user(role: str) -> User:
        new = accounts.NewUser(f"Demo {role}", f"{role}@demo.invalid", password_hash)
        return accounts.create_user(session, new, is_admin=role == "admin")

    instructor, _ = user("instructor"), user("admin")
    session.flush()
    course = create_course(session, instructor.id, "Statistics 101", simulated)
    course.code = CODE
    other = create_course(session, instructor.id, "Philosophy of mind", simulated)
    other.code, other.cameras, other.check_in_minutes = CODE_WITHOUT_CAMERAS, False, 5
    _start(session, course, "Sampling and bias", "Who gets asked", model_version)
    for number in range(1, int(os.environ[LECTURES_VARIABLE])):
        (further := create_course(session, instructor.id, f"Course {number}")).code = code_of(
            number
        )
        start_lecture(session, further, "", model_version)
    return course


def _start(session: Session, course: Course, title: str, topic: str, model_version: str) -> Lecture:
    lecture = start_lecture(session, course, title, model_version)
    if course.simulated and not read_markers(session, lecture.id):
        set_marker(session, lecture.id, Marker(0, Mark.TOPIC, topic))
        set_marker(session, lecture.id, Marker(0, Mark.EXPLAINING))
    return lecture


def _seat_classmates(rooms: Rooms, size: int) -> None:
    classes: dict[int, SimulatedClass] = {}

    def log_second(room: Room, *_: object) -> None:
        lecture = room.lecture
        if lecture.course.simulated:
            if lecture.id not in classes:
                classes[lecture.id] = SimulatedClass(
                    size, lecture.id, lecture.cameras, lecture.course_id
                )
            for entry in classes[lecture.id].second(room.clock(), room.prompt().check_in):
                room.log.append(entry)
            if room.latest.at in CHECK_INS_AT_S:
                room.log.append(Asked(room.clock()))

    rooms.on_open.append(log_second)
    rooms.on_second.append(log_second)
