"""What a data set says of its clips before any is opened: whose, which split and which levels."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from readroom.errors import ReadroomError
from readroom.table_files import Row
from readroom.vision.reading import TOP_LEVEL

SPLITS = ("train", "validation", "test")
MOST_NAMED = 5


class Why(StrEnum):
    NO_LABEL = "no label"
    PARTLY_LABELLED = "a state is blank (fill it in, or leave its column out)"
    NO_FILE = "labelled, but the file is missing"
    REPEATED = "listed again"
    CONFLICT = "listed with different labels"
    UNREADABLE = "cannot be decoded"
    NO_FACE = "no face found"


class Skip(NamedTuple):
    clip: str
    why: Why


@dataclass(frozen=True)
class Entry:
    name: str
    file: Path
    person: str
    split: str
    levels: tuple[int, ...]  # of the listing's `states`


@dataclass(frozen=True)
class Listing:
    origin: str  # for the model's manifest
    states: tuple[str, ...]
    entries: list[Entry]
    skipped: list[Skip]


def levels_in(row: Row, states: Iterable[str]) -> tuple[int, ...] | None:
    """None for a row with a blank label."""
    levels = []
    for state in states:
        if not row[state]:
            return None
        if not (level := row.number(state, 0, TOP_LEVEL)).is_integer():
            raise row.error(state, f"a whole level from 0 to {TOP_LEVEL}")
        levels.append(int(level))
    return tuple(levels)


def checked(listing: Listing) -> Listing:
    """Refuse splits that share a person, and keep each file once."""
    splits_of, by_file = defaultdict(set), defaultdict(list)
    for entry in listing.entries:
        splits_of[entry.person].add(entry.split)
        by_file[entry.file].append(entry)
    shared = [
        f"{person} ({' and '.join(split for split in SPLITS if split in splits)})"
        for person, splits in splits_of.items()
        if len(splits) > 1
    ]
    if shared:
        more = f" and {len(shared) - MOST_NAMED} more" if len(shared) > MOST_NAMED else ""
        raise ReadroomError(
            f"The splits share people, so a test would not be on strangers: "
            f"{', '.join(shared[:MOST_NAMED])}{more}. Keep each person in one split."
        )
    entries, skipped = [], list(listing.skipped)
    for first, *others in by_file.values():
        if all((other.person, other.levels) == (first.person, first.levels) for other in others):
            entries.append(first)
            skipped += [Skip(other.name, Why.REPEATED) for other in others]
        else:
            skipped.append(Skip(first.name, Why.CONFLICT))
    return Listing(listing.origin, listing.states, entries, skipped)
