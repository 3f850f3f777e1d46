"""Giving a connection its seat in a lecture, so that one learner never holds two."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from readroom.errors import Refused
from readroom.lectures.messages import Message
from readroom.live.door import Caller, is_removed
from readroom.live.pace import Allowance
from readroom.live.requests import JoinRequest
from readroom.live.room import Room
from readroom.live.seat import Seat
from readroom.live.tokens import Ticket, Tokens, new_key
from readroom.live.workers import Workers
from readroom.privacy.identities import Identities
from readroom.region import WHY_NO_CAMERA
from readroom.scoring.classroom import Choice, Identity, Joined
from readroom.site import Site
from readroom.text import one_line

LONGEST_NAME = 60
FRAME_BURST, QR_CODE_BURST = 4, 3


@dataclass(slots=True)
class Connection:
    sid: str
    caller: Caller
    seat: Seat | None = None
    identity: Identity | None = None  # outlasts a change of choice, so one socket is one learner
    ticket: Ticket | None = None  # likewise, so that leaving and joining gives no second vote
    frames: Allowance = field(default_factory=lambda: Allowance(FRAME_BURST))
    qr_codes: Allowance = field(default_factory=lambda: Allowance(QR_CODE_BURST))

    def seated(self) -> Seat:
        if self.seat is None:
            raise Refused("not_joined", "Join a running lecture first.")
        return self.seat


class Seating:
    def __init__(
        self,
        site: Site,
        workers: Workers,
        tokens: Tokens,
        identities: Identities,
        tell_replaced: Callable[[str], None],
    ) -> None:
        self._site, self._workers, self._tokens = site, workers, tokens
        self._identities, self._tell_replaced = identities, tell_replaced
        self._holders: dict[str, Connection] = {}  # by seat and by identity key

    def join(self, connection: Connection, request: JoinRequest, room: Room) -> Message:
        ticket = self._ticket(connection, request, room)
        identity = (
            self._identity(connection, request, room) if ticket.choice == Choice.BY_NAME else None
        )
        known = (who.key for who in (identity, connection.caller.known_as) if who)
        if is_removed(room.lecture, ticket.seat, *known):
            raise Refused("removed", "Your instructor has removed you from this lecture.")

        self.unseat(connection)
        # A reload, a reconnect or a second tab is the same learner: the newest connection wins.
        for key in [ticket.seat, identity.key] if identity else [ticket.seat]:
            if other := self._holders.get(key):
                self.unseat(other)
                self._tell_replaced(other.sid)
            self._holders[key] = connection
        seat = Seat(room, ticket, identity, self._tokens, self._workers, request.wording)
        connection.seat = seat
        # Someone who is signed in needs no token, and must not leave one on a shared computer.
        is_guest = identity and not connection.caller.known_as
        return {
            "status": "joined",
            "choice": ticket.choice,
            "checked": ticket.resting is not None,
            "ticket": seat.token(),
            "identity": self._identities.write(identity, room.lecture.course)
            if identity and is_guest
            else None,
            **room.for_learner(ticket.seat),
        }

    def yield_to(self, elsewhere: Joined) -> None:
        """The newest connection wins, also when another process holds it."""
        for key in (elsewhere.seat, elsewhere.identity and elsewhere.identity.key):
            holder = self._holders.get(key or "")
            if holder and holder.seat and holder.seat.joined.at < elsewhere.at:
                self.unseat(holder)
                self._tell_replaced(holder.sid)

    def call_roll(self) -> None:
        """For a process that was not there to hear it. To the others it changes nothing."""
        for key, holder in self._holders.items():
            if holder.seat and key == holder.seat.ticket.seat:
                holder.seat.room.log.append(holder.seat.joined)

    def unseat(self, connection: Connection) -> None:
        seat, connection.seat = connection.seat, None
        if seat:
            seat.leave()
            connection.ticket = replace(seat.ticket, resting=None)
            for key in seat.keys:
                del self._holders[key]

    def _ticket(self, connection: Connection, request: JoinRequest, room: Room) -> Ticket:
        held = (
            connection.seat.ticket
            if connection.seat
            else self._tokens.read_ticket(request.ticket, room.lecture) or connection.ticket
        )
        if room.lecture.is_locked and not held:
            raise Refused(
                "locked", "Your instructor has locked this lecture. Ask them to unlock it."
            )
        choice = request.choice or (held.choice if held else None)
        if choice is None:
            raise Refused("choose", "Choose what to share in this lecture.")
        if choice != Choice.NO_CAMERA and not room.allows_cameras:
            why = "This lecture runs without cameras."
            raise Refused("no_camera", why if self._site.allows_cameras() else WHY_NO_CAMERA)
        return replace(held, choice=choice) if held else Ticket(new_key(), choice, None)

    def _identity(self, connection: Connection, request: JoinRequest, room: Room) -> Identity:
        connection.identity = connection.caller.known_as or self._guest(connection, request, room)
        return connection.identity

    def _guest(self, connection: Connection, request: JoinRequest, room: Room) -> Identity:
        known = connection.identity or self._identities.read(request.identity, room.lecture.course)
        name = one_line((request.name or "")[: 10 * LONGEST_NAME]) or (known.name if known else "")
        if not 0 < len(name) <= LONGEST_NAME:
            raise Refused(
                "name", f"To share by name, give a name of up to {LONGEST_NAME} characters."
            )
        # Another name is another person, as on a family's computer, and must not inherit a history.
        return (
            known
            if known and known.name.casefold() == name.casefold()
            else Identity(new_key(), name)
        )
