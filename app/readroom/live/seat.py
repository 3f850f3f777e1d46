"""One connected learner in a running lecture: their choice, their camera and their answers."""

import time
from dataclasses import replace

from readroom.errors import Refused
from readroom.lectures.messages import Message
from readroom.live.metrics import FRAME_SECONDS
from readroom.live.pace import Allowance
from readroom.live.requests import AnswerRequest, SignalRequest
from readroom.live.room import Room
from readroom.live.tokens import Ticket, Tokens
from readroom.live.workers import Workers
from readroom.scoring.check_ins import Answered
from readroom.scoring.classroom import Choice, Identity, Joined, Left, Seen
from readroom.scoring.display import Display
from readroom.scoring.index import for_page
from readroom.scoring.signals import Signalled
from readroom.vision.frames import check_frame
from readroom.vision.reading import Reading, Unknown
from readroom.vision.resting import CHECK_INTERVAL_S, RestingPose
from readroom.vision.track import Track

FRAME_COST = 0.7  # of the interval that was asked for, which leaves room for a fast clock


class Seat:
    def __init__(
        self,
        room: Room,
        ticket: Ticket,
        identity: Identity | None,
        tokens: Tokens,
        workers: Workers,
        wording: str | None,
    ) -> None:
        self.room, self.ticket, self.identity = room, ticket, identity
        self._tokens, self._workers = tokens, workers
        self._track = Track(RestingPose(ticket.resting))
        self._display = Display(room.coefficients)
        self._asked_interval = CHECK_INTERVAL_S
        self.joined = Joined(room.clock(), ticket.seat, ticket.choice, identity, wording, room.host)
        room.log.append(self.joined)

    @property
    def keys(self) -> list[str]:
        return [self.ticket.seat, self.identity.key] if self.identity else [self.ticket.seat]

    def token(self) -> str:
        return self._tokens.write_ticket(self.ticket, self.room.lecture)

    def pause(self) -> None:
        self._restart(self._track.resting)

    def retake(self) -> Message:
        self.ticket = replace(self.ticket, resting=None)
        self._restart(RestingPose())
        return {"status": "done", "ticket": self.token()}

    def signal(self, request: SignalRequest) -> None:
        entry = Signalled(self.room.clock(), self.ticket.seat, request.signal, request.on)
        self.room.log.append(entry)

    def answer(self, request: AnswerRequest) -> None:
        if request.check_in != self.room.prompt().check_in:
            raise Refused("closed", "That check-in has closed.")
        entry = Answered(self.room.clock(), self.ticket.seat, request.check_in, request.answer)
        self.room.log.append(entry)

    def leave(self) -> None:
        self._track = Track()
        self.room.log.append(Left(self.room.clock(), self.ticket.seat, self.room.host))

    def read(self, jpeg: object, allowance: Allowance) -> Message:
        """Score one frame, log it, and return the learner's own answer."""
        if self.ticket.choice == Choice.NO_CAMERA:
            raise Refused("no_camera", "You joined without a camera, so no frame is read.")
        if self.room.stretch.is_break:
            raise Refused("break", "The class is on a break, so no frame is read.")
        if not allowance.spend(time.monotonic(), FRAME_COST * self._asked_interval):
            message = f"Frames are coming too fast; send one every {self._asked_interval:.1f} s."
            raise Refused("too_fast", message)
        track = self._track
        with FRAME_SECONDS.time():
            outcome = self._workers.read(check_frame(jpeg), track, self.room.lecture.model)
        if isinstance(outcome, Refused):
            raise outcome
        if track is not self._track:  # they paused, left or chose again while it was being read
            raise Refused("overtaken", "This frame is no longer wanted.")

        pace = self._asked_interval = self._workers.pace.scattered()
        if isinstance(outcome, Unknown):
            self.room.log.append(Seen(self.room.clock(), self.ticket.seat, None))
            answer: Message = {"status": "unknown", "why": outcome}
        elif self.ticket.resting is None:
            self._asked_interval = CHECK_INTERVAL_S * pace
            answer = self._checking(track.resting)
        else:
            answer = self._scored(outcome, track.resting, pace)
        return answer | {"interval": self._asked_interval}

    def _checking(self, resting: RestingPose) -> Message:
        if resting.checked is None:
            return {"status": "checking", "progress": resting.check_progress}
        self.ticket = replace(self.ticket, resting=resting.checked)
        return {"status": "checked", "ticket": self.token()}

    def _scored(self, reading: Reading, resting: RestingPose, interval: float) -> Message:
        at, looks_down = self.room.clock(), resting.looks_down(reading.cues)
        self.room.log.append(Seen(at, self.ticket.seat, reading.states, looks_down, interval))
        shown = self._display.update(reading.states, looks_down, at)
        answer: Message = {"status": "read", "figures": for_page(shown, self.room.coefficients)}
        if resting.suggests_retake:
            answer["retake"] = True
        if self.ticket.choice == Choice.CLASS_TOTAL:
            answer["more_needed"] = self.room.latest.more_needed
        return answer

    def _restart(self, resting: RestingPose) -> None:
        # A new track, because a worker thread may be holding the old one.
        self._track = Track(resting)
        self._asked_interval = CHECK_INTERVAL_S
        self.room.log.append(Seen(self.room.clock(), self.ticket.seat, None))
