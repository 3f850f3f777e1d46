"""Whose account an outside identity is. An address that nobody has verified decides nothing."""

import time
from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from readroom import audit
from readroom.accounts import links
from readroom.accounts.operations import NewUser, create_user, find_user
from readroom.courses.operations import create_course
from readroom.courses.staff import Role, instructors, place_in
from readroom.db.tables import Course, Invitation, OutsideIdentity, Platform, PlatformCourse, User
from readroom.errors import ReadroomError


@dataclass(frozen=True)
class Outsider:
    issuer: str
    subject: str
    name: str
    verified_email: str | None = None


def linked_user(session: Session, who: Outsider) -> User | None:
    link = session.get(OutsideIdentity, (who.issuer, who.subject))
    return link.user if link else None


def connect(session: Session, who: Outsider, user_id: int) -> User:
    if (linked := linked_user(session, who)) and linked.id != user_id:
        raise ReadroomError("That sign-on already belongs to another account.")
    user = session.get_one(User, user_id)
    user.is_email_verified |= bool(user.email) and user.email == who.verified_email
    session.merge(OutsideIdentity(issuer=who.issuer, subject=who.subject, user_id=user_id))
    return user


def signed_on_user(session: Session, who: Outsider) -> User | None:
    """None for someone who is neither staff nor invited to be, and so is a learner."""
    if user := linked_user(session, who):
        return user
    if not who.verified_email:
        return None
    if user := find_user(session, who.verified_email):
        # Anyone could have typed it when they made that account, and would keep their password.
        is_theirs = user.is_email_verified and not _has_identity(session, user, who.issuer)
        return connect(session, who, user.id) if is_theirs else None
    invited = select(Invitation).filter_by(email=who.verified_email)
    if not (
        invitations := session.scalars(invited.where(Invitation.expires_at > time.time())).all()
    ):
        return None
    new = NewUser(who.name, who.verified_email, None, is_email_verified=True)
    user = create_user(session, new, is_admin=False, can_teach=False)
    for invitation in invitations:
        links.fulfil(session, invitation, user)
    return connect(session, who, user.id)


def list_platforms(session: Session, /, **only: str) -> list[Platform]:
    return list(session.scalars(select(Platform).filter_by(**only).order_by(Platform.name)))


def platform_course(session: Session, platform_id: int, context: str) -> Course | None:
    link = session.get(PlatformCourse, (platform_id, context))
    return session.get(Course, link.course_id) if link else None


def launch(
    session: Session, platform_id: int, context: str, title: str, who: Outsider, role: Role | None
) -> tuple[Course, User | None]:
    """Each launch brings the platform's word on their role. A learner leaves no row."""
    course, user = platform_course(session, platform_id, context), linked_user(session, who)
    if course is None and role != Role.INSTRUCTOR:
        raise ReadroomError(
            "Your instructor has not opened this link yet. Try again once they have."
        )
    if role and not user:
        new = create_user(session, NewUser(who.name, None, None), is_admin=False, can_teach=False)
        user = connect(session, who, new.id)
    if role and user and not user.is_active:
        raise ReadroomError("Your readroom account has been deactivated.")
    is_new = course is None
    if course is None:
        assert user
        course = create_course(session, user.id, title)
        course.is_open = False
        session.add(PlatformCourse(platform_id=platform_id, context=context, course_id=course.id))
    # Its last instructor stays, or one look as a student would orphan the course.
    is_last = user and not is_new and [one.id for one in instructors(course)] == [user.id]
    if user and not is_last and (place_in(session, course.id, user.id, role) or is_new):
        detail = f"made {role}" if role else "taken off the course"
        event = audit.Event(audit.Action.ROLES, detail, course.id, person_id=user.id)
        audit.record(session, event, via="platform")
    return course, user if role else None


def _has_identity(session: Session, user: User, issuer: str) -> bool:
    """Then the address has passed to someone else."""
    return bool(
        session.scalar(select(OutsideIdentity).filter_by(user_id=user.id, issuer=issuer).limit(1))
    )
