"""A table of people's attentiveness ratings, as one row of states and one rating for each clip."""

from collections import defaultdict
from dataclasses import dataclass
from statistics import fmean
from typing import IO

from readroom.errors import ReadroomError
from readroom.scoring.index import mean_states
from readroom.table_files import Columns, Row, read_table
from readroom.vision.reading import TOP_LEVEL, States

LOWEST_RATING, HIGHEST_RATING = 1, 10
COLUMNS = Columns(
    required=(*States._fields, "rating"),
    optional=("clip", "rater"),
    other_names={"ClipID": "clip", "rater id": "rater"},
)


@dataclass(frozen=True)
class Ratings:
    states: list[States]
    ratings: list[float]
    unrated: int  # rows with a blank rating
    conflicting: int  # clips whose rows differ in their states


def read_ratings(file: IO[bytes], name: str) -> Ratings:
    """A clip's rating is the mean over its raters, each of whom counts once."""
    rows = read_table(file, name, COLUMNS)
    rated = [row for row in rows if row["rating"]]
    if not rated:
        raise ReadroomError(f"{name} has no rating filled in.")
    states: dict[str, list[States]] = defaultdict(list)
    by_rater: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    # A copy that was pasted without the hidden columns has the states of the others.
    given = {row["clip"]: row for row in rows if row["clip"] and _has_states(row)}
    for row in rated:
        clip, rater = row["clip"] or row.place, row["rater"].casefold() or row.place
        source = row if _has_states(row) else given.get(clip, row)
        states[clip].append(States(*(source.number(s, 0, TOP_LEVEL) for s in States._fields)))
        by_rater[clip][rater].append(row.number("rating", LOWEST_RATING, HIGHEST_RATING))
    return Ratings(
        states=[mean_states(states[clip]) for clip in by_rater],
        ratings=[fmean(map(fmean, raters.values())) for raters in by_rater.values()],
        unrated=len(rows) - len(rated),
        conflicting=sum(len(set(own)) > 1 for own in states.values()),
    )


def _has_states(row: Row) -> bool:
    return any(row[state] for state in States._fields)
