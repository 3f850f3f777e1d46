"""A plain table of clips or pictures, with their labels and whose they are."""

import hashlib
import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from unicodedata import normalize

from readroom.datasets.listing import SPLITS, Entry, Listing, Skip, Why, levels_in
from readroom.errors import ReadroomError
from readroom.table_files import Columns, Row, read_table_file
from readroom.text import counted, one_line
from readroom.vision.reading import States

COLUMNS = Columns(
    required=("file", "person", "engagement"),
    optional=("split", *States._fields),
    other_names={
        **dict.fromkeys(("clip", "video", "image", "path", "filename"), "file"),
        **dict.fromkeys(("subject", "participant", "person id"), "person"),
        **dict.fromkeys(("set", "subset", "partition"), "split"),
    },
)
SPLIT_NAMES = {split: split for split in SPLITS} | {
    "training": "train",
    "val": "validation",
    "valid": "validation",
    "dev": "validation",
    "testing": "test",
}
HELD_OUT_SHARE = 0.15  # of the people, for validation and again for the test


def list_table(table: Path) -> Listing:
    rows = read_table_file(table, COLUMNS)
    states = tuple(state for state in States._fields if any(row[state] for row in rows))
    if "engagement" not in states:
        raise ReadroomError(f"{table} has no engagement label in any row.")
    entries, skipped, labelled = [], [], []
    for row in rows:
        for column in ("file", "person"):
            if not row[column]:
                raise row.error(column, "filled in")
        # A Mac stores the accents of a file's name apart from their letters.
        spellings = (normalize(form, row["file"].replace("\\", "/")) for form in ("NFC", "NFD"))
        file = next(filter(os.path.isfile, (table.parent / name for name in spellings)), None)
        if (levels := levels_in(row, states)) is None:
            is_partly = any(row[state] for state in states)
            skipped.append(Skip(row["file"], Why.PARTLY_LABELLED if is_partly else Why.NO_LABEL))
        elif file is None:
            skipped.append(Skip(row["file"], Why.NO_FILE))
        else:
            labelled.append((row, file.resolve(), levels))
    if not labelled:
        raise ReadroomError(
            f"No labelled file of {table} was found, such as {rows[0]['file']!r}. "
            "Paths count from the table's folder."
        )
    splits = _splits([row for row, *_ in labelled], skipped)
    for (row, file, levels), split in zip(labelled, splits, strict=True):
        entries.append(Entry(row["file"], file, _person(row), split, levels))
    return Listing(f"The clips and labels of {table.name}", states, entries, skipped)


def _person(row: Row) -> str:
    """So that "Ana" and "ana" cannot end up on both sides of a split."""
    return one_line(row["person"]).casefold()


def _splits(rows: Sequence[Row], skipped: Sequence[Skip]) -> list[str]:
    if any(row["split"] for row in rows):
        for row in rows:
            if row["split"].casefold() not in SPLIT_NAMES:
                raise row.error("split", " or ".join(SPLITS))
        return [SPLIT_NAMES[row["split"].casefold()] for row in rows]
    # Shuffled by a hash, so that the rows' order does not matter.
    people = sorted({*map(_person, rows)}, key=lambda name: hashlib.sha256(name.encode()).digest())
    if len(people) < len(SPLITS):
        reasons = Counter(skip.why for skip in skipped).items()
        raise ReadroomError(
            f"Training, validating and testing on different people takes at least {len(SPLITS)}; "
            f"the table has {len(people)}."
            + "".join(f" {counted(count, 'row')} skipped: {why}." for why, count in reasons)
        )
    count = max(1, round(HELD_OUT_SHARE * len(people)))
    held_out = dict(zip(people, ["test"] * count + ["validation"] * count, strict=False))
    return [held_out.get(_person(row), "train") for row in rows]
