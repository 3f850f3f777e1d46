"""The first teacher: face meshes from MediaPipe, and the measurements taken on them."""

import json
import subprocess
import venv
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile

import numpy as np
from numpy.typing import NDArray
from rich.progress import track

from readroom.datasets.corpus import Photo
from readroom.errors import ReadroomError
from readroom.terminal import stderr

Floats = NDArray[np.float32]

# Later releases download their model at run time and send usage metrics.
MEDIAPIPE = "mediapipe==0.10.21"

AGREE_DEGREES = 15
HARD_YAW_DEGREES = 35

FOREHEAD, CHIN, CHEEKS = 10, 152, (234, 454)
MOUTH_CORNERS, INNER_LIPS = (78, 308), (13, 14)
EYE_CORNERS = ((33, 133), (362, 263))
UPPER_LIDS, LOWER_LIDS, IRISES = (159, 386), (145, 374), (468, 473)


@dataclass(frozen=True)
class Measurements:
    """One row a photo; NaN where the teacher found no face."""

    box: Floats  # centre x, centre y, side
    yaw: Floats  # degrees, not yet calibrated
    pitch: Floats
    roll: Floats  # radians, clockwise on screen
    iris: Floats  # offset toward the image's left, in eye widths
    eye_opening: Floats  # lid gap over eye width
    mouth_opening: Floats  # lip gap over face side
    eyes: Floats  # per eye, the image's left first: lower lid x, y, width, lid gap
    mouth: Floats  # centre x, y, width
    crowded: NDArray[np.bool_]  # someone else is in the photo


def measure_photos(photos: Sequence[Photo], cache: Path) -> Measurements:
    saved = cache / "meshes.npz"
    if not saved.exists():
        _run_teacher(photos, saved)
    with np.load(saved) as arrays:
        if len(arrays["meshes"]) != len(photos):
            raise ReadroomError(f"{saved} was made from another corpus; delete it and try again.")
        return measure(arrays["meshes"], arrays["crowded"])


def measure(meshes: Floats, crowded: NDArray[np.bool_]) -> Measurements:
    """Average each photo's two meshes (as taken, and mirrored), to cancel the teacher's lean."""
    views = [_measure_view(meshes[:, 0], handedness=1), _measure_view(meshes[:, 1], handedness=-1)]
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # neither view found
        means = {name: np.nanmean([view[name] for view in views], axis=0) for name in views[0]}
    # Views that disagree, or an easy pose that only one of them found, are rarely on a face at all.
    doubt = abs(views[0]["yaw"] - views[1]["yaw"])
    doubtful = np.where(
        np.isnan(doubt), abs(means["yaw"]) < HARD_YAW_DEGREES, doubt > AGREE_DEGREES
    )
    for values in means.values():
        values[doubtful] = np.nan
    return Measurements(**means, crowded=crowded)


def _measure_view(points: Floats, handedness: int) -> dict[str, Floats]:
    def distance(first: int, second: int, axes: int = 3) -> Floats:
        return np.asarray(np.linalg.norm((points[:, first] - points[:, second])[:, :axes], axis=1))

    across = handedness * (points[:, CHEEKS[1]] - points[:, CHEEKS[0]])
    down = points[:, CHIN] - points[:, FOREHEAD]
    forward = np.cross(down, across)
    forward /= np.linalg.norm(forward, axis=1, keepdims=True)
    side = (distance(FOREHEAD, CHIN) + distance(*CHEEKS)) / 2
    centre = (points[..., :2].min(axis=1) + points[..., :2].max(axis=1)) / 2

    eyes, openings, irises = [], [], []
    for corners, upper, lower, iris in zip(
        EYE_CORNERS, UPPER_LIDS, LOWER_LIDS, IRISES, strict=True
    ):
        start, end = points[:, corners[0], :2], points[:, corners[1], :2]
        width, gap = distance(*corners, axes=2), distance(upper, lower, axes=2)
        along = ((points[:, iris, :2] - start) * (end - start)).sum(axis=1) / width**2
        irises.append(handedness * (0.5 - along))
        openings.append(gap / distance(*corners))
        eyes.append(np.column_stack([points[:, lower, :2], width, gap]))

    lips = points[:, INNER_LIPS, :2].mean(axis=1)
    return {
        "box": np.column_stack([centre, side]),
        "yaw": np.degrees(np.arctan2(-forward[:, 0], -forward[:, 2])),
        "pitch": np.degrees(np.arcsin(-forward[:, 1])),
        "roll": np.arctan2(-down[:, 0], down[:, 1]),
        "iris": np.mean(irises, axis=0),
        "eye_opening": np.mean(openings, axis=0),
        "mouth_opening": distance(*INNER_LIPS) / side,
        "eyes": np.stack(eyes[::handedness], axis=1),
        "mouth": np.column_stack([lips, distance(*MOUTH_CORNERS, axes=2)]),
    }


def _run_teacher(photos: Sequence[Photo], saved: Path) -> None:
    environment = saved.parent / "mediapipe-env"
    python = environment / "bin" / "python"
    stderr.print(f"Installing {MEDIAPIPE} in {environment}")
    venv.create(environment, with_pip=True)
    install = subprocess.run([python, "-m", "pip", "install", MEDIAPIPE], capture_output=True)
    if install.returncode:
        raise ReadroomError(f"pip could not install {MEDIAPIPE}: {_last_line(install.stderr)}")

    script = Path(__file__).with_name("mesh_teacher.py")
    with TemporaryFile("w+") as work, TemporaryFile() as log:
        json.dump([(str(photo.path), *map(round, photo.centre)) for photo in photos], work)
        work.seek(0)
        command = [str(python), "-I", str(script), str(saved)]
        with subprocess.Popen(command, stdin=work, stdout=subprocess.PIPE, stderr=log) as teacher:
            for _ in track(teacher.stdout or (), "Face meshes", len(photos), console=stderr):
                pass
        if teacher.returncode:
            log.seek(0)
            raise ReadroomError(f"MediaPipe failed: {_last_line(log.read())}")


def _last_line(output: bytes) -> str:
    return output.decode(errors="replace").strip().rpartition("\n")[2]
