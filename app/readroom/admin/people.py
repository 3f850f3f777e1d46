"""What an admin changes about a person."""

from enum import StrEnum

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from readroom.accounts import links
from readroom.accounts.operations import find_user, sign_out_everywhere
from readroom.db.tables import Course, OutsideIdentity, Staff, User
from readroom.errors import ReadroomError


class SiteRole(StrEnum):
    ADMIN = "admin"
    INSTRUCTOR = "instructor"  # may create courses
    ASSISTANT = "assistant"  # only joins those of others

    @classmethod
    def of(cls, user: User) -> "SiteRole":
        return cls.ADMIN if user.is_admin else cls.INSTRUCTOR if user.can_teach else cls.ASSISTANT

    @property
    def rights(self) -> tuple[bool, bool]:
        return self == SiteRole.ADMIN, self != SiteRole.ASSISTANT


def change_person(session: Session, user_id: int, role: SiteRole, is_active: bool) -> None:
    user = session.get_one(User, user_id)
    if not is_active or (user.is_admin and role != SiteRole.ADMIN):
        links.withdraw_made_by(session, user_id)
    (user.is_admin, user.can_teach), user.is_active = role.rights, is_active
    if not session.scalar(select(User.id).filter_by(is_admin=True, is_active=True).limit(1)):
        raise ReadroomError("That would leave readroom without an admin.")
    if not is_active:
        sign_out_everywhere(session, user_id)


def courses_of(session: Session, user_id: int) -> list[Course]:
    query = select(Course).join(Staff).where(Staff.user_id == user_id).order_by(Course.title)
    return list(session.scalars(query))


def recover(session: Session, email: str) -> tuple[str, int | None]:
    """Make that address an active admin. Returns the path of its one-time link, and its account."""
    if not (user := find_user(session, email)):
        offer = links.Offer(is_admin=True, email=email.lower(), is_email_verified=True)
        return f"/welcome/{links.invite(session, offer)}", None
    change_person(session, user.id, SiteRole.ADMIN, is_active=True)
    # Whoever held the account until now need not be whoever owns the address.
    sign_out_everywhere(session, user.id)
    links.withdraw_made_by(session, user.id)
    session.execute(delete(OutsideIdentity).filter_by(user_id=user.id))
    user.password_hash, user.is_email_verified = None, True
    return f"/reset/{links.offer_reset(session, user.id)}", user.id
