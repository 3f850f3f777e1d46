"""The webcams of a whole class: different faces, some in dim rooms, and some empty chairs."""

from importlib.resources import files
from pathlib import Path

import cv2
import numpy as np

from readroom.simulate import camera
from readroom.vision import footage

MOST_RECORDINGS, RECORDING_S = 64, 20
EMPTY_ONE_IN, DIM_ONE_IN = 10, 20
ROOMS = ("motorcycle_left.png", "coffee.png", "rocket.jpg", "brick.png")  # scikit-image's


class Webcams:
    def __init__(self, faces: Path | None, learners: int) -> None:
        sources = camera.spread(camera.sources(faces), min(learners, MOST_RECORDINGS))
        self._faces = [
            camera.record(source, RECORDING_S, seed) for seed, source in enumerate(sources)
        ]
        self._dim = [list(map(_dimmed, frames)) for frames in camera.spread(self._faces, 8)]
        self._empty = [_empty_room(name) for name in ROOMS]

    def of(self, learner: int) -> list[bytes]:
        is_empty, is_dim = learner % EMPTY_ONE_IN == 9, learner % DIM_ONE_IN == 3
        kind = self._empty if is_empty else self._dim if is_dim else self._faces
        return kind[(learner + learner // DIM_ONE_IN) % len(kind)]


def _dimmed(jpeg: bytes) -> bytes:
    picture = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
    assert picture is not None
    return camera.encode(camera.with_noise(picture, np.random.default_rng(len(jpeg)), dim=True))


def _empty_room(name: str) -> list[bytes]:
    room = camera.framed(footage.read_still(str(files("skimage") / "data" / name)))
    random = np.random.default_rng(0)
    return [camera.encode(camera.with_noise(room, random)) for _ in range(RECORDING_S)]
