"""A lecture's log: the only way in to its state. Anyone may append; its one owner drains."""

from readroom.scoring.classroom import Entry


class LectureLog:
    def __init__(self) -> None:
        self._entries: list[Entry] = []

    def append(self, entry: Entry) -> None:
        self._entries.append(entry)

    def drain(self) -> list[Entry]:
        entries, self._entries = self._entries, []
        return entries
