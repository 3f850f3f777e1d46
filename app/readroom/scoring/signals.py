"""What learners say unasked: "I'm lost", "slower", "faster" and "got it"."""

from collections.abc import Container
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

FADE_S = 120


class Signal(StrEnum):
    LOST = "lost"
    SLOWER = "slower"
    FASTER = "faster"
    GOT_IT = "got_it"


OPPOSITES = {
    Signal.LOST: Signal.GOT_IT,
    Signal.GOT_IT: Signal.LOST,
    Signal.SLOWER: Signal.FASTER,
    Signal.FASTER: Signal.SLOWER,
}


class SignalCounts(NamedTuple):
    lost: int = 0
    slower: int = 0
    faster: int = 0
    got_it: int = 0


NO_SIGNALS = SignalCounts()


@dataclass(frozen=True, slots=True)
class Signalled:
    at: float
    seat: str
    signal: Signal
    is_on: bool = True


class Signals:
    def __init__(self) -> None:
        self._said_at: dict[Signal, dict[str, float]] = {signal: {} for signal in Signal}

    def apply(self, entry: Signalled) -> None:
        if entry.is_on:
            self._said_at[entry.signal][entry.seat] = entry.at
            self._said_at[OPPOSITES[entry.signal]].pop(entry.seat, None)
        else:
            self._said_at[entry.signal].pop(entry.seat, None)

    def fade(self, at: float) -> None:
        for signal, said_at in self._said_at.items():
            if said_at:
                self._said_at[signal] = {s: t for s, t in said_at.items() if at - t < FADE_S}

    def counts(self, present: Container[str]) -> SignalCounts:
        """A signal waits out a reconnect, but counts only while its learner is there."""
        return SignalCounts(*(len(self.times(signal, present)) for signal in Signal))

    def times(self, signal: Signal, present: Container[str]) -> list[float]:
        return [at for seat, at in self._said_at[signal].items() if seat in present]

    def seconds_left(self, seat: str, at: float) -> dict[Signal, float]:
        held = ((signal, said[seat]) for signal, said in self._said_at.items() if seat in said)
        return {signal: round(said_at + FADE_S - at, 1) for signal, said_at in held}
