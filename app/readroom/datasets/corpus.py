"""The face corpus on disk: which photos it holds, and what people said about them."""

import csv
import re
import zlib
from dataclasses import dataclass
from pathlib import Path

from readroom.errors import ReadroomError

# Never trained on, so that figures measured on them describe strangers.
HELD_OUT_PEOPLE = frozenset({"Person05", "Person10", "Person15"})
HELD_OUT_FAIRFACE_ONE_IN = 8

FAIRFACE_CENTRE_PX = 140.0
POSE_IN_NAME = re.compile(r"([+-]\d+)([+-]\d+)$")


@dataclass(frozen=True)
class Photo:
    path: Path
    centre: tuple[float, float]  # of the face that the labels describe
    held_out: bool
    group: str  # FairFace: race and gender. Pointing'04: person and series
    pose: tuple[float, float] | None = None  # yaw and pitch, where people labelled them


def fairface(corpus: Path) -> list[Photo]:
    return [
        Photo(
            path=corpus / "fairface" / row["file"],
            centre=(FAIRFACE_CENTRE_PX, FAIRFACE_CENTRE_PX),
            held_out=zlib.crc32(row["file"].encode()) % HELD_OUT_FAIRFACE_ONE_IN == 0,
            group=f"{row['race']}/{row['gender']}",
        )
        for row in _rows(corpus / "fairface" / "fairface_label_val.csv", "file", "race", "gender")
    ]


def pointing04(corpus: Path) -> list[Photo]:
    folder = corpus / "pointing04"
    photos = []
    for path in sorted(folder.glob("*/*.jpg")):
        if not (pose := POSE_IN_NAME.search(path.stem)):
            raise ReadroomError(f"{path} does not end in its tilt and pan, as in +15-30.jpg.")
        x, y, _width, _height = map(float, path.with_suffix(".txt").read_text().split()[-4:])
        photos.append(
            Photo(
                path=path,
                centre=(x, y),
                held_out=path.parent.name in HELD_OUT_PEOPLE,
                group=path.stem[: len("person011")],
                pose=(float(pose[2]), float(pose[1])),
            )
        )
    if not photos:
        raise ReadroomError(
            f"{folder} has no photos; docs/training.md describes the corpus folder."
        )
    return photos


def training_photos(corpus: Path) -> list[Photo]:
    return fairface(corpus) + pointing04(corpus)


@dataclass(frozen=True)
class Portrait:
    """One photo of the London set, which is for measuring only."""

    path: Path
    view: str  # front, 3quarter or profile
    smiling: bool
    ethnicity: str
    gender: str


def london(corpus: Path) -> list[Portrait]:
    table = corpus / "london" / "london_faces_info.csv"
    rows = _rows(table, "face_id", "face_eth", "face_gender")
    people = {row["face_id"].lstrip("0"): row for row in rows}
    portraits = []
    for path in sorted(table.parent.glob("*/*.jpg")):
        if not (person := people.get(path.stem.partition("_")[0].lstrip("0"))):
            raise ReadroomError(f"{table} has no row for {path.name}.")
        expression, *_, view = path.parent.name.split("_")
        traits = person["face_eth"].lower(), person["face_gender"].lower()
        portraits.append(Portrait(path, view, expression == "smiling", *traits))
    return portraits


def _rows(table: Path, *columns: str) -> list[dict[str, str]]:
    """A table as its authors published it. Anything else is refused rather than guessed at."""
    if not table.is_file():
        raise ReadroomError(f"{table} is missing; docs/training.md describes the corpus folder.")
    with table.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        lines = (line for line in file if line.strip(", \r\n"))
        rows = [{c: (row.get(c) or "").strip() for c in columns} for row in csv.DictReader(lines)]
    if not rows or not all(all(row.values()) for row in rows):
        wanted = ", ".join(columns)
        raise ReadroomError(f"{table} should be comma-separated, with {wanted} in every row.")
    return rows
