"""Simulated clips in DAiSEE's layout, for benchmarks and tests. They say nothing of accuracy."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import cv2
import numpy as np
from cv2.typing import MatLike

from readroom.simulate import camera

CLIP_PX, CLIP_S, CLIP_FPS = (640, 480), 10, 30
HEADER = "ClipID,Boredom,Engagement,Confusion,Frustration "


def write_clip(
    root: Path, split: str, person: str, name: str, pictures: Iterable[MatLike], fps: int = CLIP_FPS
) -> Path:
    path = root / "DataSet" / split / person / Path(name).stem / name
    path.parent.mkdir(parents=True, exist_ok=True)
    video = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), fps, CLIP_PX)
    for picture in pictures:
        video.write(picture)
    video.release()
    return path


def filmed(still: MatLike, seconds: int = CLIP_S, fps: int = CLIP_FPS) -> Iterable[MatLike]:
    """A still, with slight movement and sensor noise."""
    random, framed = np.random.default_rng(0), camera.framed(still, CLIP_PX)
    noisy = [camera.with_noise(framed, random) for _ in range(3)]
    return (camera.swayed(noisy[n % len(noisy)], n / fps) for n in range(seconds * fps))


def write_labels(root: Path, split: str, rows: Iterable[Sequence[object]]) -> None:
    (root / "Labels").mkdir(parents=True, exist_ok=True)
    lines = [HEADER, *(",".join(map(str, row)) for row in rows)]
    (root / "Labels" / f"{split}Labels.csv").write_text("\r\n".join(lines) + "\r\n", newline="")
