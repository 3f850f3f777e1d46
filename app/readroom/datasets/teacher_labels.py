"""The teachers' labels of held-out FairFace photos, so that a model can be checked without them."""

import csv
import math
from collections.abc import Sequence
from pathlib import Path

from readroom.datasets.corpus import Photo
from readroom.datasets.mesh import Floats
from readroom.vision.reading import Cues

COLUMNS = ("yaw", "pitch", "eyes_closed", "mouth_open", "smile", "frown", "puzzlement")

TeacherLabels = dict[str, dict[str, float]]  # by file name and column; NaN where unknown


def write_teacher_labels(photos: Sequence[Photo], cues: Floats, path: Path) -> None:
    with path.open("w", newline="") as file:
        table = csv.writer(file, lineterminator="\n")
        table.writerow(("file", *COLUMNS))
        for photo, row in zip(photos, map(Cues._make, cues.tolist()), strict=True):
            if photo.held_out and not photo.pose and not math.isnan(row.yaw):
                table.writerow((photo.path.name, *(f"{getattr(row, c):.3g}" for c in COLUMNS)))


def read_teacher_labels(path: Path) -> TeacherLabels:
    with path.open(newline="") as file:
        return {row["file"]: {c: float(row[c]) for c in COLUMNS} for row in csv.DictReader(file)}
