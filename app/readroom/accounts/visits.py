"""A learner's sign-in. It lives in their cookie alone, so the database holds nothing under it."""

import secrets
import time
from dataclasses import astuple, dataclass, field

from flask import session
from sqlalchemy.orm import Session

from readroom.accounts import operations
from readroom.accounts.access import sign_out_here
from readroom.bus import SignedOut, announce
from readroom.site import site

VISIT_S = 18 * 3600  # longer than any lecture


@dataclass(frozen=True)
class Visit:
    subject: str  # who they are to whoever vouched for them
    name: str
    email: str | None = None  # only a verified one
    course_code: str | None = None  # the course that a platform launched them into
    roster_key: str | None = None  # from their personal link
    id: str = field(default_factory=lambda: secrets.token_urlsafe(12))
    began_at: float = field(default_factory=time.time)


def begin_visit(visit: Visit) -> None:
    end_visit()
    sign_out_here()
    session["visit"] = astuple(visit)


def current_visit() -> Visit | None:
    if "visit" not in session:
        return None
    visit = Visit(*session["visit"])
    is_over = time.time() - visit.began_at > VISIT_S or site.db.read(operations.is_spent, visit.id)
    return None if is_over else visit


def end_visit() -> None:
    if visit := current_visit():
        site.db.write(_end, visit.id)
    session.pop("visit", None)


def _end(db_session: Session, visit_id: str) -> None:
    operations.spend(db_session, visit_id)  # so that a copy of the cookie is of no use either
    announce(db_session, SignedOut(visit_id))
