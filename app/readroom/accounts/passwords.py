"""Password hashing, on a native thread: it is slow by design, and would stall every socket."""

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from gevent import get_hub

_hasher = PasswordHasher()


def hash_password(password: str) -> str:
    return get_hub().threadpool.apply(_hasher.hash, (password,))


def is_password(password: str, password_hash: str | None) -> bool:
    """Takes as long without a hash, so that timing does not tell which addresses have accounts."""
    if password_hash is None:
        hash_password(password)
        return False
    return get_hub().threadpool.apply(_verify, (password_hash, password))


def _verify(password_hash: str, password: str) -> bool:
    try:
        return _hasher.verify(password_hash, password)
    except VerificationError:
        return False
