"""Limits on guessing. They count failures only, so that a campus behind one address gets in."""

import ipaddress
from dataclasses import dataclass

from gevent.lock import Semaphore
from limits import RateLimitItem, parse
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter
from werkzeug.exceptions import TooManyRequests

from readroom.text import hashed

_attempts = FixedWindowRateLimiter(MemoryStorage())
_turns = [Semaphore() for _ in range(4)]


@dataclass(frozen=True)
class Limit:
    rate: RateLimitItem
    message: str

    def check(self, *who: str) -> None:
        if not _attempts.test(self.rate, self._key(who)):
            raise TooManyRequests(self.message, retry_after=self.rate.get_expiry())

    def count(self, *who: str) -> bool:
        """Whether this one was still within the limit."""
        return _attempts.hit(self.rate, self._key(who))

    def _key(self, who: tuple[str, ...]) -> str:
        return hashed(repr((self.message, who)))


WRONG = "Too many wrong passwords"
PASSWORDS_FOR_ONE = Limit(parse("10 per 5 minutes"), f"{WRONG}. Try again in five minutes.")
PASSWORDS_FROM_ONE = Limit(
    parse("100 per 5 minutes"), f"{WRONG} from your network. Wait five minutes."
)
PASSWORDS_FROM_ANYWHERE = Limit(
    parse("100 per hour"), f"{WRONG} for this account. Wait an hour, or use a link to reset it."
)
CODES = Limit(parse("300 per minute"), "Too many wrong codes from your network. Wait a minute.")
LETTERS_TO_ONE = Limit(parse("3 per hour"), "letters to one")
LETTERS_FROM_ONE = Limit(parse("1000 per hour"), "letters from one")


def network(address: str | None) -> str:
    """An IPv6 host has a whole /64 to guess from."""
    try:
        parsed = ipaddress.ip_address(address or "")
    except ValueError:
        return address or ""
    if isinstance(parsed, ipaddress.IPv6Address) and not parsed.ipv4_mapped:
        return str(ipaddress.ip_network((parsed, 64), strict=False))
    return str(parsed)


def may_mail(address: str | None, email: str) -> bool:
    return LETTERS_FROM_ONE.count(network(address)) and LETTERS_TO_ONE.count(email.lower())


def one_at_a_time(email: str) -> Semaphore:
    """So that guesses sent all at once cannot pass a limit before the first is counted."""
    return _turns[hash(email) % len(_turns)]
