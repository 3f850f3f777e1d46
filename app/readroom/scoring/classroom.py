"""Folding a lecture's log into what the class looked like each second."""

import math
from dataclasses import dataclass
from enum import StrEnum

from readroom.scoring.display import Display
from readroom.scoring.index import Coefficients, mean_states
from readroom.vision.reading import States

ANONYMITY_FLOOR = 3  # with fewer readable, a total would give a class-total learner away
FRESH_INTERVALS = 2.5  # a reading outlasts one lost frame, and no more


class Choice(StrEnum):
    BY_NAME = "name"
    CLASS_TOTAL = "total"
    NO_CAMERA = "none"


@dataclass(frozen=True, slots=True)
class Identity:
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


@dataclass(frozen=True, slots=True)
class Seen:
    at: float
    seat: str
    states: States | None  # None is unknown: no face, or paused
    looks_down: bool = False
    interval: float = 1.0  # until this learner's next frame is due


@dataclass(frozen=True, slots=True)
class Left:
    at: float
    seat: str


Entry = Joined | Seen | Left


@dataclass(frozen=True, slots=True)
class Figures:
    measured: States  # what is stored and alerted on
    shown: States  # smoothed for display


@dataclass(frozen=True)
class ClassSecond:
    at: int  # seconds since the lecture began
    present: int
    read: int  # of those present, how many `figures` rests on
    figures: Figures | None
    named: dict[Identity, Figures | None]
    more_needed: int  # readable class-total learners, before any of them counts


@dataclass(slots=True)
class _Seat:
    joined: Joined
    display: Display
    figures: Figures | None = None
    fresh_until: float = -math.inf


class Classroom:
    """The same entries in the same order give the same seconds, whoever logged them."""

    def __init__(self, coefficients: Coefficients) -> None:
        self._coefficients = coefficients
        self._seats: dict[str, _Seat] = {}

    def apply(self, entry: Entry) -> None:
        if isinstance(entry, Joined):
            # A new seat each time, so that no reading crosses from one choice into another.
            self._seats[entry.seat] = _Seat(entry, Display(self._coefficients))
        elif isinstance(entry, Left):
            self._seats.pop(entry.seat, None)
        elif (seat := self._seats.get(entry.seat)) and seat.joined.choice != Choice.NO_CAMERA:
            seat.fresh_until = entry.at + FRESH_INTERVALS * entry.interval
            seat.figures = entry.states and Figures(
                entry.states, seat.display.update(entry.states, entry.looks_down, entry.at)
            )

    def second(self, at: int) -> ClassSecond:
        named: dict[Identity, Figures | None] = {}
        unnamed: list[Figures | None] = []
        for seat in self._seats.values():
            figures = seat.figures if at <= seat.fresh_until else None
            if seat.joined.identity:
                named[seat.joined.identity] = figures
            elif seat.joined.choice == Choice.CLASS_TOTAL:
                unnamed.append(figures)

        readable = [figures for figures in unnamed if figures]
        more_needed = max(0, ANONYMITY_FLOOR - len(readable)) if unnamed else 0
        counted = [figures for figures in named.values() if figures]
        counted += [] if more_needed else readable
        return ClassSecond(
            at=at,
            present=len(self._seats),
            read=len(counted),
            figures=_mean(counted) if counted else None,
            named=named,
            more_needed=more_needed,
        )


def _mean(many: list[Figures]) -> Figures:
    return Figures(mean_states([f.measured for f in many]), mean_states([f.shown for f in many]))
