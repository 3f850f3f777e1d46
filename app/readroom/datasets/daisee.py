"""DAiSEE as its makers give it out.

DataSet/{Train,Validation,Test}/<person>/<clip>/<clip>.avi (or .mp4)
Labels/{Train,Validation,Test}Labels.csv

AllLabels.csv is left alone: it is not the union of the three.
"""

from pathlib import Path

from readroom.datasets.listing import SPLITS, Entry, Listing, Skip, Why, levels_in
from readroom.errors import ReadroomError
from readroom.table_files import Columns, read_table_file
from readroom.vision.footage import VIDEOS
from readroom.vision.reading import States

ORIGIN = "DAiSEE, which is given out for research: check its terms before deploying these weights"
COLUMNS = Columns(required=("ClipID", *States._fields))


def list_daisee(root: Path) -> Listing:
    data, labels = _within(root, "DataSet"), _within(root, "Labels")
    # By stem, as text: a label's extension is not always its video's.
    videos = {
        file.stem: file
        for split in SPLITS
        for file in sorted(_within(data, split.title()).glob("*/*/[!.]*"), reverse=True)
        if file.suffix.lower() in VIDEOS
    }
    entries, skipped, unlabelled = [], [], dict(videos)
    for split in SPLITS:
        for row in read_table_file(_within(labels, f"{split.title()}Labels.csv"), COLUMNS):
            if (levels := levels_in(row, States._fields)) is None:
                continue
            stem = row["ClipID"].partition(".")[0]
            unlabelled.pop(stem, None)
            if video := videos.get(stem):
                entries.append(Entry(video.name, video, video.parts[-3], split, levels))
            else:
                skipped.append(Skip(row["ClipID"], Why.NO_FILE))
    skipped += sorted(Skip(video.name, Why.NO_LABEL) for video in unlabelled.values())
    return Listing(ORIGIN, States._fields, entries, skipped)


def _within(folder: Path, name: str) -> Path:
    """Whatever its letter case, which copies between systems change."""
    for child in folder.iterdir():
        if child.name.casefold() == name.casefold():
            return child
    raise ReadroomError(
        f"{folder} has no {name}. Give the DAiSEE folder that holds DataSet and Labels."
    )
