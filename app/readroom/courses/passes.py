"""Personal links, by which a roster's learners come in without any account."""

from flask import current_app, url_for
from itsdangerous import BadData, Signer

from readroom.db.tables import Course, RosterEntry
from readroom.mail import Letter
from readroom.site import site


def pass_link(course: Course, entry: RosterEntry) -> str:
    token = _signer(course).sign(entry.key).decode()
    return site.link_base() + url_for("live.personal", code=course.code, token=token)


def pass_key(course: Course, token: str) -> str | None:
    try:
        return _signer(course).unsign(token).decode()
    except BadData:
        return None


def pass_letter(course: Course, entry: RosterEntry) -> Letter:
    text = (
        f"This is your own link to the live lectures of {course.title}. It works all term, "
        f"so keep it, and do not pass it on.\n\n{pass_link(course, entry)}\n\n"
        "It only lets you in. You choose each time what to share, and can stay anonymous."
    )
    return Letter(entry.email or "", f"Your link to {course.title}", text)


def _signer(course: Course) -> Signer:
    return Signer(current_app.secret_key or "", salt=f"pass {course.code}")
