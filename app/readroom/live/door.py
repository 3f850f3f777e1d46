"""Who may come into a course's lecture, and as whom."""

from dataclasses import dataclass
from wsgiref.types import WSGIEnvironment

from flask import Flask, request
from sqlalchemy.exc import SQLAlchemyError
from sqlalchemy.orm import Session
from werkzeug.exceptions import NotFound, TooManyRequests

from readroom.accounts import limits
from readroom.accounts.visits import Visit, current_visit
from readroom.courses import roster
from readroom.courses.operations import find_course
from readroom.courses.views import course_by_code
from readroom.db.tables import Course, Lecture
from readroom.errors import Refused
from readroom.live.rooms import Rooms
from readroom.privacy.identities import Identities
from readroom.scoring.classroom import Identity
from readroom.site import Site
from readroom.text import hashed

DATABASE_AWAY = "The server's database is away. Trying again…"
NOT_LISTED = "This course is only for those on its roster. Reload the page to sign in."


@dataclass(frozen=True)
class Caller:
    course_id: int
    visit: Visit | None
    known_as: Identity | None  # the name that they would share under, if they are signed in


class Door:
    def __init__(self, app: Flask, site: Site, rooms: Rooms) -> None:
        self.identities = Identities(str(app.secret_key))
        self._app, self._db, self._rooms = app, site.db, rooms

    def answer(self, environ: WSGIEnvironment, code: object) -> Caller:
        try:
            with self._app.request_context(environ):
                course = self._course(code[:40] if isinstance(code, str) else "")
                visit = current_visit()
            if not course.is_open and not self._db.read(roster.admits, course, visit):
                raise Refused("not_listed", NOT_LISTED)
            return Caller(course.id, visit, self.known_as(course, visit))
        except TooManyRequests as error:
            raise Refused("try_again", error.description) from None
        except NotFound as error:
            raise Refused("bad_request", error.description) from None
        except SQLAlchemyError:
            raise Refused("try_again", DATABASE_AWAY) from None

    def _course(self, code: str) -> Course:
        """A running lecture's is at hand, so a guest can come back while the database is away."""
        limits.CODES.check(limits.network(request.remote_addr))
        running = (room.lecture.course for room in self._rooms)
        return next((course for course in running if course.code == code), None) or course_by_code(
            code
        )

    def known_as(self, course: Course, visit: Visit | None) -> Identity | None:
        if not visit:
            return None
        entry = self._db.read(roster.entry_of, course, visit)
        return next(iter(self.identities.of_visit(visit, entry, course)), None)

    def no_longer_admitted(self, course_id: int, callers: set[Caller]) -> set[Caller]:
        def ask(session: Session) -> set[Caller]:
            course = find_course(session, course_id)
            return {
                one for one in callers if not (course and roster.admits(session, course, one.visit))
            }

        return self._db.read(ask)


def is_removed(lecture: Lecture, *keys: str) -> bool:
    return any(hashed(key) in lecture.removed for key in keys) if lecture.removed else False
