"""One-time links: invitations and password resets."""

import secrets
import time
from dataclasses import dataclass, replace

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from readroom import audit
from readroom.accounts.operations import DAY_S, NewUser, create_user, has_users, set_password
from readroom.bus import CourseChanged, announce
from readroom.db.tables import Invitation, PasswordReset, Staff, User
from readroom.errors import ReadroomError
from readroom.region import Region
from readroom.site import store_region
from readroom.text import hashed

INVITATION_DAYS, RESET_HOURS = 7, 1
SPENT_LINK = "This link has been used, has expired or was replaced by a newer one."


@dataclass(frozen=True)
class Offer:
    """What an invitation gives."""

    is_admin: bool = False
    can_teach: bool = True
    email: str | None = None
    is_email_verified: bool = False  # an admin named it, or the link went to it and nowhere else
    course_id: int | None = None
    course_role: str | None = None
    maker_id: int | None = None


def invite_first_admin(session: Session) -> str | None:
    """While nobody has an account: a link's token, which replaces any earlier one."""
    if has_users(session):
        return None
    session.execute(delete(Invitation))
    return invite(session, Offer(is_admin=True))


def invite(session: Session, offer: Offer) -> str:
    if offer.email:
        session.execute(delete(Invitation).filter_by(email=offer.email, course_id=offer.course_id))
    token, expires_at = secrets.token_urlsafe(24), time.time() + INVITATION_DAYS * DAY_S
    session.add(Invitation(**vars(offer), token_hash=hashed(token), expires_at=expires_at))
    return token


def find_invitation(session: Session, token: str) -> Invitation | None:
    invitation = session.get(Invitation, hashed(token))
    return invitation if invitation and invitation.expires_at > time.time() else None


def open_invitations(session: Session, course_id: int | None) -> list[Invitation]:
    query = select(Invitation).filter_by(course_id=course_id).order_by(Invitation.expires_at)
    return list(session.scalars(query.where(Invitation.expires_at > time.time())))


def withdraw(session: Session, token_hash: str, course_id: int | None) -> None:
    session.execute(delete(Invitation).filter_by(token_hash=token_hash, course_id=course_id))


def withdraw_made_by(session: Session, user_id: int, course_id: int | None = None) -> None:
    """Or someone who has lost their rights could let themselves back in."""
    made = delete(Invitation).filter_by(maker_id=user_id)
    session.execute(made.filter_by(course_id=course_id) if course_id else made)
    if not course_id:
        session.execute(delete(PasswordReset).filter_by(maker_id=user_id))


def accept_invitation(session: Session, token: str, new: NewUser, region: Region | None) -> User:
    if not (invitation := find_invitation(session, token)):
        raise ReadroomError(SPENT_LINK)
    if region and invitation.is_admin:
        store_region(session, region)
    # The first admin runs the server, so their word on their address is as good as any admin's.
    is_verified = invitation.is_email_verified or not has_users(session)
    new = replace(new, email=invitation.email or new.email, is_email_verified=is_verified)
    return fulfil(session, invitation, create_user(session, new, False, can_teach=False))


def accept_as(session: Session, token: str, user_id: int) -> None:
    """For someone who has the account of the invited address already."""
    if not (invitation := find_invitation(session, token)):
        raise ReadroomError(SPENT_LINK)
    user = fulfil(session, invitation, session.get_one(User, user_id))
    user.is_email_verified |= invitation.is_email_verified


def fulfil(session: Session, invitation: Invitation, user: User) -> User:
    user.is_admin |= invitation.is_admin
    user.can_teach |= invitation.can_teach
    if invitation.course_id:
        place = Staff(course_id=invitation.course_id, user_id=user.id, role=invitation.course_role)
        session.merge(place)
        announce(session, CourseChanged(invitation.course_id))
    detail = "accepted an invitation" + " as admin" * invitation.is_admin
    event = audit.Event(audit.Action.ROLES, detail, invitation.course_id)
    audit.record(session, event, user.id)
    session.delete(invitation)
    return user


def offer_reset(session: Session, user_id: int, maker_id: int | None = None) -> str:
    session.execute(delete(PasswordReset).filter_by(user_id=user_id))
    token, expires_at = secrets.token_urlsafe(24), time.time() + RESET_HOURS * 3600
    session.add(
        PasswordReset(
            token_hash=hashed(token), user_id=user_id, expires_at=expires_at, maker_id=maker_id
        )
    )
    return token


def find_reset(session: Session, token: str) -> PasswordReset | None:
    reset = session.get(PasswordReset, hashed(token))
    return reset if reset and reset.expires_at > time.time() and reset.user.is_active else None


def reset_password(session: Session, token: str, password_hash: str) -> User:
    if not (reset := find_reset(session, token)):
        raise ReadroomError(SPENT_LINK)
    return set_password(session, reset.user_id, password_hash)
