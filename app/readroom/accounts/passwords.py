"""Password hashing, on a native thread: it is slow by design, and would stall every socket."""

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from readroom.threads import off_the_loop

_hasher = PasswordHasher()


def hash_password(password: str) -> str:
    return off_the_loop(_hasher.hash, password)


def is_password(password: str, password_hash: str | None) -> bool:
    """Takes as long without a hash, so that timing does not tell which addresses have accounts."""
    if password_hash is None:
        hash_password(password)
        return False
    return off_the_loop(_verify, password_hash, password)


def _verify(password_hash: str, password: str) -> bool:
    try:
        return _hasher.verify(password_hash, password)
    except VerificationError:
        return False
