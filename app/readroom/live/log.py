"""A lecture's log: the only way in to its state. Anyone may append; its one owner drains."""

from gevent.event import Event

from readroom.scoring.classroom import Joined, Left, Seen
from readroom.scoring.fold import Entry


class LectureLog:
    def __init__(self) -> None:
        self.is_urgent = Event()  # set while it holds something that should not wait for a second
        self._entries: list[Entry] = []

    def append(self, entry: Entry) -> None:
        self._entries.append(entry)
        if not isinstance(entry, Seen | Joined | Left):
            self.is_urgent.set()

    def drain(self) -> list[Entry]:
        self.is_urgent.clear()
        entries, self._entries = self._entries, []
        return entries
