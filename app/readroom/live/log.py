"""A lecture's log: the only way in to its state. Every process folds the same entries in order."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from gevent.event import Event

from readroom.scoring.classroom import Joined, Left, Seen
from readroom.scoring.fold import Entry


@dataclass(frozen=True, slots=True)
class Tick:
    """The owner's word that a second is over, and which processes it still hears."""

    at: int
    owner: str = ""
    hosts: Sequence[str] = ("",)
    is_unsaved: bool = False  # whether its writes are failing


class LectureLog:
    def __init__(self) -> None:
        # With several processes, an entry goes round by way of Redis.
        self.append: Callable[[Entry | Tick], None] = self.receive
        self.is_urgent = Event()  # set while it holds something that should not wait
        self.has_tick = False
        self._entries: list[Entry | Tick] = []

    def receive(self, entry: Entry | Tick) -> None:
        self._entries.append(entry)
        if not isinstance(entry, Seen | Joined | Left):
            self.has_tick |= isinstance(entry, Tick)
            self.is_urgent.set()

    def drain(self) -> list[Entry | Tick]:
        self.is_urgent.clear()
        entries, self._entries, self.has_tick = self._entries, [], False
        return entries
