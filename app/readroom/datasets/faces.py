"""Assembling the corpus and its labels into the splits that the trainer reads."""

from collections.abc import Mapping, Sequence
from importlib.resources import files
from itertools import chain
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from cv2.typing import MatLike
from rich.progress import track

from readroom.datasets.clutter import draw_clutter
from readroom.datasets.corpus import Photo
from readroom.datasets.labels import cue_labels
from readroom.datasets.mesh import Floats, Measurements
from readroom.datasets.prepared import PICTURE_PX, Faces
from readroom.datasets.teacher_labels import write_teacher_labels
from readroom.terminal import stderr
from readroom.vision.haar import Proposer
from readroom.vision.reading import Box, Cues, Region

SPLITS = ("train", "held_out")
WINDOW_PX = 280  # of a photo, around its face
NO_FACE = (-1e4, -1e4, 100)
DECOY_APART_SIDES = 0.6
# Pictures without people that scikit-image ships. No clip is used, so that clips can measure.
SCENES = (
    "brick.png", "chelsea.png", "chessboard_GRAY.png", "clock_motion.png", "coffee.png",
    "grass.png", "gravel.png", "moon.png", "motorcycle_left.png", "page.png", "rocket.jpg",
    "text.png",
)  # fmt: skip
SCENE_WEIGHT, CLUTTER_WEIGHT = 50, 4  # each counts as this many photos' backgrounds
FACES_TO_A_CLUTTER = 8


def write_splits(
    photos: Sequence[Photo], mesh: Measurements, signs: Mapping[str, Floats], out: Path
) -> dict[str, int]:
    """Write a file for each of `SPLITS`; return how many faces each holds."""
    cues = cue_labels(photos, mesh, signs)
    counts = {}
    for split in SPLITS:
        rows = [
            row
            for row, photo in enumerate(photos)
            if photo.held_out == (split == "held_out") and np.isfinite(mesh.yaw[row])
        ]
        examples = [_example(photos[row], mesh, row, cues[row]) for row in rows]
        scenes = (
            cv2.imread(str(files("skimage") / "data" / name), cv2.IMREAD_GRAYSCALE)
            for name in SCENES
        )
        examples += [_faceless(scene, SCENE_WEIGHT, examples[0]) for scene in scenes]
        clutter = (draw_clutter(seed=row) for row in rows[::FACES_TO_A_CLUTTER])
        examples += [_faceless(drawn, CLUTTER_WEIGHT, examples[0]) for drawn in clutter]
        columns = {name: np.array([e[name] for e in examples]) for name in examples[0]}
        pictures = columns.pop("pictures")
        labels = {name: column.astype(np.float32) for name, column in columns.items()}
        decoys = _decoys(pictures, labels["box"], labels["background_weight"])
        Faces(pictures=pictures, decoys=decoys, **labels).save(out / f"{split}.npz")
        counts[split] = len(rows)
    write_teacher_labels(photos, cues, out / "teacher_labels.csv")
    return counts


def _example(photo: Photo, mesh: Measurements, row: int, cues: Floats) -> dict[str, Any]:
    grey: Any = cv2.imread(str(photo.path), cv2.IMREAD_GRAYSCALE)
    corner = np.clip(
        np.subtract(photo.centre, WINDOW_PX / 2), 0, np.subtract(grey.shape[::-1], WINDOW_PX)
    )
    left, top = corner.astype(int)

    def moved(places: Floats) -> Floats:
        places = places.copy()
        places[..., :2] -= (left, top)
        return places * np.float32(PICTURE_PX / WINDOW_PX)

    return {
        "pictures": _to_picture(grey[top : top + WINDOW_PX, left : left + WINDOW_PX]),
        "box": moved(mesh.box[row]),
        "cues": cues,
        "roll": mesh.roll[row],
        "eyes": moved(mesh.eyes[row]),
        "mouth": moved(mesh.mouth[row]),
        "face_weight": _face_weight(Cues(*cues.tolist())),
        "background_weight": not mesh.crowded[row],
    }


def _face_weight(cues: Cues) -> float:
    """Rare and telling faces are drawn more often."""
    return (
        1
        + 3 * (cues.eyes_closed > 0.4)
        + 2 * (cues.mouth_open > 0.5)
        + 1.5 * (cues.frown > 1.5 or cues.puzzlement > 1.5)
        - 0.5 * (abs(cues.pitch) > 45)
    )


def _faceless(grey: Any, weight: int, like: Mapping[str, Any]) -> dict[str, Any]:
    return {field: np.full(np.shape(value), np.nan) for field, value in like.items()} | {
        "pictures": _to_picture(grey),
        "box": NO_FACE,
        "face_weight": 0,
        "background_weight": weight,
    }


def _to_picture(grey: MatLike) -> MatLike:
    return cv2.resize(grey, (PICTURE_PX, PICTURE_PX), interpolation=cv2.INTER_AREA)


def _decoys(pictures: np.ndarray, boxes: Floats, background_weight: Floats) -> Floats:
    proposer = Proposer()
    decoys = [
        (row, *proposal)
        for row in track(np.flatnonzero(background_weight), "False proposals", console=stderr)
        for proposal in chain.from_iterable(proposer.rounds(pictures[row], Region()))
        if proposal.distance(Box(*boxes[row])) > DECOY_APART_SIDES
        or proposal.side < 0.4 * boxes[row, 2]
    ]
    return np.array(decoys, np.float32)
