"""Who a named learner is: a signed token for a guest, and a derived key for someone signed in."""

import hmac
from collections.abc import Sequence

from itsdangerous import BadData, URLSafeSerializer

from readroom.accounts.visits import Visit
from readroom.db.tables import Course, RosterEntry
from readroom.scoring.classroom import Identity


class Identities:
    def __init__(self, secret_key: str) -> None:
        self._secret_key, self._serializer = secret_key, URLSafeSerializer(secret_key)

    def write(self, identity: Identity, course: Course) -> str:
        return self._serializer.dumps([identity.key, identity.name], f"identity {course.code}")

    def read(self, token: str | None, course: Course) -> Identity | None:
        """None for a token that is missing, altered or another course's."""
        try:
            return Identity(*self._serializer.loads(token or "", f"identity {course.code}"))
        except BadData:
            return None

    def of_guest(self, tokens: Sequence[str], name: str, course: Course) -> dict[str, Identity]:
        """A browser's tokens of that name. Others may be other people's, as in a library."""
        known = {token: one for token in tokens if (one := self.read(token, course))}
        return {t: one for t, one in known.items() if one.name.casefold() == name.casefold()}

    def of_visit(self, visit: Visit, entry: RosterEntry | None, course: Course) -> list[Identity]:
        """The one to use first. By the roster, they are one learner however they came in."""
        known = [Identity(entry.key, entry.name)] if entry else []
        if not visit.roster_key:  # a personal link says nothing outside its own course
            known.append(Identity(self._key(f"{course.code} {visit.subject}"), visit.name))
        return known

    def _key(self, text: str) -> str:
        return hmac.new(self._secret_key.encode(), text.encode(), "sha256").hexdigest()[:24]
