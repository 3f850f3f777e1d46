"""Accounts and sign-ins. Tokens are stored as hashes, so a copy of the database lets nobody in."""

import secrets
import time
from dataclasses import dataclass

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from readroom.bus import SignedOut, announce
from readroom.db.tables import PasswordReset, SignIn, SpentToken, User
from readroom.errors import ReadroomError
from readroom.text import hashed

DAY_S = 24 * 60 * 60
SIGN_IN_DAYS = 14


@dataclass(frozen=True)
class NewUser:
    name: str
    email: str | None
    password_hash: str | None  # None for someone who only ever signs on
    is_email_verified: bool = False


def create_user(session: Session, new: NewUser, is_admin: bool, can_teach: bool = True) -> User:
    if new.email and find_user(session, new.email):
        raise ReadroomError("That email address already has an account. Sign in instead.")
    user = User(**vars(new), is_admin=is_admin, can_teach=can_teach or is_admin)
    user.email = new.email and new.email.lower()
    session.add(user)
    session.flush()
    return user


def has_users(session: Session) -> bool:
    return session.scalar(select(User.id).limit(1)) is not None


def find_user(session: Session, email: str) -> User | None:
    return session.scalar(select(User).filter_by(email=email.lower()))


def get_user(session: Session, user_id: int) -> User | None:
    return session.get(User, user_id)


def list_users(session: Session) -> list[User]:
    return list(session.scalars(select(User).order_by(User.name)))


def set_password(session: Session, user_id: int, password_hash: str) -> User:
    """Whoever knew the old one, or holds a link to reset it, is shut out."""
    user = session.get_one(User, user_id)
    user.password_hash = password_hash
    sign_out_everywhere(session, user_id)
    return user


def sign_in(session: Session, user_id: int) -> str:
    token = secrets.token_urlsafe(24)
    expires_at = time.time() + SIGN_IN_DAYS * DAY_S
    session.add(SignIn(token_hash=hashed(token), user_id=user_id, expires_at=expires_at))
    return token


def find_sign_in(session: Session, token: str) -> SignIn | None:
    found = session.get(SignIn, hashed(token))
    return found if found and found.expires_at > time.time() and found.user.is_active else None


def sign_out(session: Session, token_hash: str) -> None:
    session.execute(delete(SignIn).filter_by(token_hash=token_hash))
    announce(session, SignedOut(token_hash))


def sign_out_everywhere(session: Session, user_id: int) -> None:
    session.execute(delete(PasswordReset).filter_by(user_id=user_id))
    for token_hash in session.scalars(select(SignIn.token_hash).filter_by(user_id=user_id)).all():
        sign_out(session, token_hash)


def spend(session: Session, token: str) -> bool:
    """Whether this is its first use. It is remembered for longer than any such token lives."""
    if is_spent(session, token):
        return False
    session.add(SpentToken(token_hash=hashed(token), at=time.time()))
    return True


def spent_since(session: Session, since: float) -> dict[str, float]:
    """When each was spent, by its hash."""
    spent = select(SpentToken.token_hash, SpentToken.at).where(SpentToken.at > since)
    return dict(session.execute(spent).all())


def is_signed_in(session: Session, token_hash: str) -> bool:
    return session.get(SignIn, token_hash) is not None


def is_spent(session: Session, token: str) -> bool:
    return session.get(SpentToken, hashed(token)) is not None
