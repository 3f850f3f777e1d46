"""What learners say unasked: "I'm lost", "slower", "faster" and "got it"."""

from collections.abc import Container, Iterator
from dataclasses import dataclass, replace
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
    """Each seat's last word on each signal. An older word, heard again, changes nothing."""

    def __init__(self) -> None:
        self._last: dict[Signal, dict[str, Signalled]] = {signal: {} for signal in Signal}

    def __iter__(self) -> Iterator[Signalled]:
        return (entry for by_seat in self._last.values() for entry in by_seat.values())

    def apply(self, entry: Signalled) -> None:
        by_seat = self._last[entry.signal]
        if entry.at >= by_seat.get(entry.seat, entry).at:
            by_seat[entry.seat] = entry
        if entry.is_on:
            self.apply(replace(entry, signal=OPPOSITES[entry.signal], is_on=False))

    def fade(self, at: float) -> None:
        for signal, by_seat in self._last.items():
            if by_seat:
                self._last[signal] = {s: e for s, e in by_seat.items() if at - e.at < FADE_S}

    def counts(self, present: Container[str]) -> SignalCounts:
        """A signal waits out a reconnect, but counts only while its learner is there."""
        return SignalCounts(*(len(self.times(signal, present)) for signal in Signal))

    def standing(self, signal: Signal) -> set[str]:
        return {seat for seat, entry in self._last[signal].items() if entry.is_on}

    def times(self, signal: Signal, present: Container[str]) -> list[float]:
        return [e.at for e in self._last[signal].values() if e.is_on and e.seat in present]

    def seconds_left(self, seat: str, at: float) -> dict[Signal, float]:
        own = (by_seat[seat] for by_seat in self._last.values() if seat in by_seat)
        return {entry.signal: round(entry.at + FADE_S - at, 1) for entry in own if entry.is_on}
