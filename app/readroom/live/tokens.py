"""What a learner's browser keeps for them, signed so that the server need keep nothing."""

import secrets
from dataclasses import dataclass

from itsdangerous import BadData, URLSafeSerializer

from readroom.db.tables import Lecture
from readroom.scoring.classroom import Choice
from readroom.vision.reading import Resting


def new_key() -> str:
    return secrets.token_urlsafe(12)


@dataclass(frozen=True)
class Ticket:
    """A learner's seat in one lecture. It holds no name, and nothing that outlasts the lecture."""

    seat: str
    choice: Choice
    resting: Resting | None


class Tokens:
    """A token that is missing, altered or meant for another lecture reads as None."""

    def __init__(self, secret_key: str) -> None:
        self._serializer = URLSafeSerializer(secret_key)

    def write_ticket(self, ticket: Ticket, lecture: Lecture) -> str:
        resting = ticket.resting and [round(cue, 3) for cue in ticket.resting]
        return self._serializer.dumps([ticket.seat, ticket.choice, resting], _ticket_salt(lecture))

    def read_ticket(self, token: str | None, lecture: Lecture) -> Ticket | None:
        try:
            seat, choice, resting = self._serializer.loads(token or "", _ticket_salt(lecture))
        except BadData:
            return None
        return Ticket(seat, Choice(choice), resting and Resting(*resting))


def _ticket_salt(lecture: Lecture) -> str:
    return f"ticket {lecture.id} {lecture.started_at:.3f}"  # an id alone can come round again
