"""`readroom bench data`: what preparing and loading cost, on simulated clips of DAiSEE's format.

Every figure is CPU time summed over all threads, so neither more cores nor prefetching flatters it.
"""

import time
from collections.abc import Callable, Iterable, Iterator
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import torch
from cv2.typing import MatLike

from readroom.datasets.choices import CropBy
from readroom.datasets.clips import Clips
from readroom.datasets.daisee import list_daisee
from readroom.datasets.listing import SPLITS
from readroom.datasets.preparing import prepare
from readroom.simulate import camera, daisee
from readroom.terminal import stderr
from readroom.training.level_task import LevelTask
from readroom.training.optimisers import make_optimisers
from readroom.training.recipes import RECIPES, Architecture
from readroom.training.trainer import learning_step
from readroom.vision import footage
from readroom.vision.haar import papers_box

BATCH, STEPS = 32, 3


def bench_data(faces: Path | None) -> dict[str, float]:
    with TemporaryDirectory() as scratch:
        root, out = Path(scratch, "simulated"), Path(scratch, "prepared")
        videos = list(_simulate(root, faces))
        ours = _cpu_s(lambda: prepare(list_daisee(root), out, CropBy.FINDER)) / len(videos)
        stderr.print("Running Haar on every frame.")
        theirs = _cpu_s(lambda: _haar_on_every_frame(videos)) / len(videos)
        figures = {
            "prepare_s_per_clip": round(ours, 3),
            "papers_way_s_per_clip": round(theirs, 2),
            "speedup": round(theirs / ours, 1),
        }
        stderr.print("Timing training steps.")
        return figures | {
            f"loading_share_{name}": round(_loading_share(out, name), 4) for name in Architecture
        }


def _simulate(root: Path, faces: Path | None) -> Iterator[Path]:
    sources = cycle(camera.spread(camera.sources(faces), len(SPLITS)))
    for person, split in enumerate(map(str.title, SPLITS)):
        daisee.write_labels(root, split, [(name := f"{person}.avi", 0, 2, 0, 0)])
        yield daisee.write_clip(root, split, str(person), name, _pictures(next(sources)))


def _pictures(source: str | None) -> Iterable[MatLike]:
    if source is None or footage.is_still(source):
        return daisee.filmed(footage.read_still(source) if source else camera.portrait())
    frames = (
        camera.framed(p, daisee.CLIP_PX) for _, p in footage.pictures(source, daisee.CLIP_FPS)
    )
    return islice(cycle(frames), daisee.CLIP_S * daisee.CLIP_FPS)


def _haar_on_every_frame(paths: list[Path]) -> None:
    for video in (cv2.VideoCapture(str(path)) for path in paths):
        while (picture := video.read()[1]) is not None:
            papers_box(picture)


def _loading_share(data: Path, architecture: Architecture) -> float:
    """Reading, decoding and augmenting a batch, over that and learning from it."""
    is_fine_tuned = architecture == "readroom"
    recipe = RECIPES[architecture].changed(batch=BATCH, from_scratch=not is_fine_tuned)
    task = LevelTask(Clips(data), recipe)
    batches = [task.make_batch(0)]
    loading = _cpu_s(lambda: batches.extend(map(task.make_batch, range(STEPS))))
    optimisers = make_optimisers(task.network, recipe, torch.zeros((), device=task.device))
    step = learning_step(task, optimisers, task.losses_of(iter(batches)))
    step()  # the first one also chooses its kernels
    return loading / (loading + _cpu_s(lambda: [step() for _ in range(STEPS)]))


def _cpu_s(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started
