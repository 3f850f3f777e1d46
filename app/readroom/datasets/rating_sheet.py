"""A blank sheet on which people rate a sample of clips, for `readroom index fit`."""

import random
from collections import defaultdict
from itertools import chain, islice, zip_longest
from pathlib import Path

from readroom.datasets.clips import Catalogue
from readroom.errors import ReadroomError
from readroom.table_files import write_table
from readroom.vision.reading import States


def write_rating_sheet(catalogue: Catalogue, most: int, path: Path) -> int:
    """Returns how many clips it lists. Each mix of levels takes its turn, since a plain sample
    would hold too few of the rare levels to weigh them."""
    if missing := [state for state in States._fields if state not in catalogue.states]:
        raise ReadroomError(
            f"The index needs all four states; these clips lack {', '.join(missing)}."
        )
    if path.exists():
        raise ReadroomError(f"{path} exists, and may hold ratings. Give another --out.")
    if path.suffix.lower() != ".csv":
        raise ReadroomError(f"The sheet is CSV, so {path} should end in .csv.")
    dice, by_levels = random.Random(0), defaultdict(list)
    for clip in dice.sample(catalogue.clips, len(catalogue.clips)):
        by_levels[clip.levels].append(clip)
    turns = chain.from_iterable(zip_longest(*by_levels.values()))
    sample = list(islice(filter(None, turns), most))
    dice.shuffle(sample)
    rows = [(clip.name, clip.file, "", "", *clip.levels) for clip in sample]
    write_table(path, [("clip", "file", "rater", "rating", *States._fields), *rows])
    return len(sample)
