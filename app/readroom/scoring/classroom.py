"""Who is present, and what the camera makes of them each second."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from readroom.scoring.display import Display
from readroom.scoring.index import Coefficients, mean_states
from readroom.scoring.signals import NO_SIGNALS, SignalCounts
from readroom.vision.reading import States

ANONYMITY_FLOOR = 3  # with fewer readable, a total would give a class-total learner away
FRESH_INTERVALS = 2.5  # a reading outlasts one lost frame, and no more
WRITING_S = 90  # looking down for longer is more likely a phone


class Choice(StrEnum):
    BY_NAME = "name"
    CLASS_TOTAL = "total"
    NO_CAMERA = "none"


class Identity(NamedTuple):
    """A learner who shares by name. The key is theirs for the whole course."""

    key: str
    name: str
    simulated: bool = False


@dataclass(frozen=True, slots=True)
class Joined:
    """Also logged for a change of choice. A seat is one learner's random key for one lecture."""

    at: float
    seat: str
    choice: Choice
    identity: Identity | None = None
    wording: str | None = None  # the id of what they were shown, if they have just chosen
    host: str = ""  # the process that holds their socket


class Seen(NamedTuple):
    at: float
    seat: str
    states: States | None  # None is unknown: no face, or paused
    looks_down: bool = False
    interval: float = 1.0  # until this learner's next frame is due


@dataclass(frozen=True, slots=True)
class Left:
    at: float
    seat: str
    host: str = ""


class Figures(NamedTuple):
    measured: States  # what is stored and alerted on
    shown: States  # smoothed for display
    score: float  # of `measured`
    is_writing: bool = False


@dataclass(frozen=True)
class ClassSecond:
    at: int  # seconds since the lecture began
    present: int
    counted: dict[str, Figures]  # by seat: those of the present whom `figures` rests on
    figures: Figures | None
    named: dict[Identity, Figures | None]
    more_needed: int  # readable class-total learners, before any of them counts
    signals: SignalCounts = NO_SIGNALS
    turnover: float = 0  # as in `Levels`

    @property
    def read(self) -> int:
        return len(self.counted)


@dataclass(slots=True)
class _Seat:
    joined: Joined
    display: Display
    looked_up_at: float
    figures: Figures | None = None
    fresh_until: float = -math.inf


class Classroom:
    """The seats that are present. The same entries in the same order give the same seconds."""

    def __init__(self, coefficients: Coefficients) -> None:
        self._coefficients = coefficients
        self._seats: dict[str, _Seat] = {}

    def __contains__(self, seat: object) -> bool:
        return seat in self._seats

    def __len__(self) -> int:
        return len(self._seats)

    def keep_only(self, hosts: Collection[str]) -> None:
        """A process that dies says no goodbye for its learners."""
        self._seats = {key: seat for key, seat in self._seats.items() if seat.joined.host in hosts}

    def seats_of(self, key: str) -> list[str]:
        named = ((seat, own.joined.identity) for seat, own in self._seats.items())
        return [seat for seat, identity in named if identity and identity.key == key]

    def apply(self, entry: Joined | Seen | Left) -> None:
        if isinstance(entry, Joined):
            if held := self._seats.get(entry.seat):
                is_overtaken = held.joined.host != entry.host and held.joined.at > entry.at
                if is_overtaken or held.joined == entry:
                    return
            # A new seat each time, so that no reading crosses from one choice into another.
            self._seats[entry.seat] = _Seat(entry, Display(self._coefficients), entry.at)
        elif isinstance(entry, Left):
            # Not if they have already come back by way of another process.
            if (held := self._seats.get(entry.seat)) and held.joined.host == entry.host:
                del self._seats[entry.seat]
        elif (seat := self._seats.get(entry.seat)) and seat.joined.choice != Choice.NO_CAMERA:
            seat.fresh_until = entry.at + FRESH_INTERVALS * entry.interval
            if not entry.looks_down:
                seat.looked_up_at = entry.at
            seat.figures = entry.states and Figures(
                entry.states,
                seat.display.update(entry.states, entry.looks_down, entry.at),
                self._coefficients.score(entry.states),
                entry.looks_down and entry.at - seat.looked_up_at <= WRITING_S,
            )

    def second(self, at: int, is_read: bool = True) -> ClassSecond:
        named: dict[Identity, Figures | None] = {}
        counted: dict[str, Figures] = {}
        unnamed: dict[str, Figures | None] = {}
        for key, seat in self._seats.items():
            figures = seat.figures if is_read and at <= seat.fresh_until else None
            if seat.joined.identity:
                named[seat.joined.identity] = figures
                if figures:
                    counted[key] = figures
            elif is_read and seat.joined.choice == Choice.CLASS_TOTAL:
                unnamed[key] = figures

        readable = {key: figures for key, figures in unnamed.items() if figures}
        more_needed = max(0, ANONYMITY_FLOOR - len(readable)) if unnamed else 0
        counted |= {} if more_needed else readable
        mean = self._mean(counted.values()) if counted else None
        return ClassSecond(at, len(self._seats), counted, mean, named, more_needed)

    def _mean(self, many: Collection[Figures]) -> Figures:
        measured, shown = mean_states([f.measured for f in many]), [f.shown for f in many]
        return Figures(measured, mean_states(shown), self._coefficients.score(measured))
