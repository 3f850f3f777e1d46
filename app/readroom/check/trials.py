"""Running the corpus's held-out photos and its clips through the reader, once, as webcam frames."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np
from cv2.typing import MatLike

from readroom import paths
from readroom.datasets import corpus
from readroom.datasets.corpus import Photo, Portrait
from readroom.datasets.teacher_labels import read_teacher_labels
from readroom.errors import ReadroomError
from readroom.scoring.display import Display
from readroom.scoring.index import Coefficients
from readroom.simulate import camera
from readroom.vision import footage
from readroom.vision.frames import check_frame, decode_frame
from readroom.vision.reader import Reader, Sighting
from readroom.vision.reading import Reading, Resting
from readroom.vision.resting import RestingPose
from readroom.vision.track import Track

COEFFICIENTS = Coefficients()
PLACED_PX = 150  # a FairFace photo at this size has a face of about 67 px, as at arm's length


def score(reading: Reading) -> float:
    return COEFFICIENTS.score(reading.states)


@dataclass(frozen=True)
class Moment:
    """One second of a scripted sequence."""

    reading: Reading | None
    shown: float | None  # the displayed score


class Trials:
    def __init__(self, reader: Reader, faces: Path) -> None:
        self._reader, self._faces = reader, faces
        self._random = np.random.default_rng(0)

    @cached_property
    def london(self) -> dict[Portrait, Reading | None]:
        return {p: self.still(self.picture(p.path)) for p in corpus.london(self._faces)}

    @cached_property
    def london_dim(self) -> dict[Portrait, Reading | None]:
        return {p: self.still(self.noisy(self.picture(p.path), dim=True)) for p in self.london}

    @cached_property
    def poses(self) -> dict[Photo, Reading | None]:
        photos = [photo for photo in corpus.pointing04(self._faces) if photo.held_out]
        return {photo: self.still(self.picture(photo.path)) for photo in photos}

    @cached_property
    def fairface(self) -> dict[Photo, Reading | None]:
        photos = [photo for photo in corpus.fairface(self._faces) if photo.held_out]
        return {photo: self.still(self.picture(photo.path)) for photo in photos}

    @cached_property
    def fairface_anywhere(self) -> dict[Photo, Reading | None]:
        return {photo: self.still(self._placed(photo.path)) for photo in self.fairface}

    @cached_property
    def labels(self) -> dict[Photo, dict[str, float]]:
        """The teachers' labels of held-out FairFace photos."""
        by_name = read_teacher_labels(paths.MODELS_STORE / "teacher_labels.csv")
        return {p: by_name[p.path.name] for p in self.fairface if p.path.name in by_name}

    @cached_property
    def taught(self) -> list[tuple[dict[str, float], Reading | None]]:
        return [(labels, self.fairface[photo]) for photo, labels in self.labels.items()]

    @cached_property
    def series(self) -> list[dict[tuple[float, float], MatLike]]:
        """Each held-out Pointing'04 sitting: its pictures by yaw and pitch."""
        groups = sorted({photo.group for photo in self.poses})
        return [
            {p.pose: self.picture(p.path) for p in self.poses if p.pose and p.group == group}
            for group in groups
        ]

    def clips(self, pattern: str, fps: float = 1) -> list[list[MatLike]]:
        """At their own size: shrunk into a webcam frame, their clutter would fool less."""
        found = sorted((self._faces / "clips").glob(pattern))
        if not found:
            raise ReadroomError(f"{self._faces / 'clips'} has no {pattern}.")
        return [[p for _, p in footage.sample_video(str(f), fps)] for f in found]

    def picture(self, path: Path) -> MatLike:
        return camera.framed(footage.read_still(str(path)))

    def noisy(self, picture: MatLike, dim: bool = False) -> MatLike:
        return camera.with_noise(picture, self._random, dim)

    def still(self, picture: MatLike) -> Reading | None:
        """Found afresh, and judged against facing the camera."""
        return self._read(picture, Track(RestingPose(Resting())), 0)

    def play(self, pictures: Iterable[MatLike]) -> list[Moment]:
        """A learner's frames, a second apart, with sensor noise; the first four are the check."""
        track, display, moments = Track(), Display(COEFFICIENTS), []
        for at, picture in enumerate(pictures):
            was_checked = track.resting.checked
            reading, shown = self._read(self.noisy(picture), track, at), None
            if reading and was_checked:
                looks_down = track.resting.looks_down(reading.cues)
                shown = COEFFICIENTS.score(display.update(reading.states, looks_down, at))
            moments.append(Moment(reading, shown))
        return moments

    def _read(self, picture: MatLike, track: Track, at: float) -> Reading | None:
        frame = decode_frame(check_frame(camera.encode(picture)))
        (outcome,) = self._reader.read([Sighting(frame, track, at)])
        return outcome if isinstance(outcome, Reading) else None

    def _placed(self, path: Path) -> MatLike:
        """The photo, small, at a random place in a plain frame."""
        photo = cv2.resize(
            footage.read_still(str(path)), (PLACED_PX,) * 2, interpolation=cv2.INTER_AREA
        )
        frame = np.full((*camera.FRAME_PX[::-1], 3), self._random.integers(40, 215), np.uint8)
        x, y = (self._random.integers(side - PLACED_PX + 1) for side in camera.FRAME_PX)
        frame[y : y + PLACED_PX, x : x + PLACED_PX] = photo
        return frame
