"""The rules of accounts. Tokens are stored as hashes, so a copy of the database lets nobody in."""

import hashlib
import secrets
import time
from dataclasses import dataclass

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from readroom.bus import SignedOut, announce
from readroom.db.tables import Invitation, SignIn, User
from readroom.errors import ReadroomError
from readroom.region import Region
from readroom.site import store_region

DAY_S = 24 * 60 * 60
INVITATION_DAYS = 7
SIGN_IN_DAYS = 14
SPENT_LINK = "This link has been used, has expired or was replaced by a newer one."


@dataclass(frozen=True)
class NewUser:
    name: str
    email: str
    password_hash: str


def invite_first_admin(session: Session) -> str | None:
    """While nobody has an account: a link's token, which replaces any earlier one."""
    if has_users(session):
        return None
    session.execute(delete(Invitation))
    return invite(session, is_admin=True)


def invite(session: Session, is_admin: bool) -> str:
    token = secrets.token_urlsafe(24)
    expires_at = time.time() + INVITATION_DAYS * DAY_S
    session.add(Invitation(token_hash=_hashed(token), is_admin=is_admin, expires_at=expires_at))
    return token


def find_invitation(session: Session, token: str) -> Invitation | None:
    invitation = session.get(Invitation, _hashed(token))
    return invitation if invitation and invitation.expires_at > time.time() else None


def accept_invitation(session: Session, token: str, new: NewUser, region: Region | None) -> User:
    if not (invitation := find_invitation(session, token)):
        raise ReadroomError(SPENT_LINK)
    session.delete(invitation)
    if region and invitation.is_admin:
        store_region(session, region)
    return create_user(session, new, invitation.is_admin)


def create_user(session: Session, new: NewUser, is_admin: bool) -> User:
    if find_user(session, new.email):
        raise ReadroomError("That email address already has an account. Sign in instead.")
    user = User(
        name=new.name, email=new.email.lower(), password_hash=new.password_hash, is_admin=is_admin
    )
    session.add(user)
    return user


def has_users(session: Session) -> bool:
    return session.scalar(select(User.id).limit(1)) is not None


def find_user(session: Session, email: str) -> User | None:
    return session.scalar(select(User).filter_by(email=email.lower()))


def list_users(session: Session) -> list[User]:
    return list(session.scalars(select(User).order_by(User.name)))


def sign_in(session: Session, user_id: int) -> str:
    session.execute(delete(SignIn).where(SignIn.expires_at < time.time()))
    token = secrets.token_urlsafe(24)
    expires_at = time.time() + SIGN_IN_DAYS * DAY_S
    session.add(SignIn(token_hash=_hashed(token), user_id=user_id, expires_at=expires_at))
    return token


def find_sign_in(session: Session, token: str) -> SignIn | None:
    found = session.get(SignIn, _hashed(token))
    return found if found and found.expires_at > time.time() else None


def sign_out(session: Session, token_hash: str) -> None:
    session.execute(delete(SignIn).filter_by(token_hash=token_hash))
    announce(session, SignedOut(token_hash))


def _hashed(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
