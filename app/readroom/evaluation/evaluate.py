"""A model's results on the test people: per clip, from the mean of its frames' probabilities."""

import os
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import numpy as np
from pydantic import TypeAdapter
from rich.progress import track

from readroom.datasets.clips import Clip, Clips
from readroom.errors import ReadroomError
from readroom.evaluation.metrics import StateResult, judge
from readroom.terminal import stderr
from readroom.vision.models import Model
from readroom.vision.network import Network, verified_network
from readroom.vision.reading import Resting

EVALUATION = "evaluation.json"
FRAMES_AT_ONCE = 16
LATENCY_RUNS = 15


@dataclass(frozen=True)
class Evaluation:
    model: str  # its version
    data: str  # its fingerprint
    origin: str
    clips: int
    people: int
    are_unseen: bool  # known only of the very clips that the model was trained with
    latency_ms: float  # of one crop on one core
    states: dict[str, StateResult]

    def to_json(self) -> bytes:
        return TypeAdapter(Evaluation).dump_json(self)

    def headline(self) -> dict[str, float]:
        """For a manifest."""
        figures = {"latency_ms": self.latency_ms}
        for state, result in self.states.items():
            figures[f"{state}_accuracy"] = round(result.model.accuracy, 4)
            figures[f"{state}_baseline_accuracy"] = round(result.baseline.accuracy, 4)
            figures[f"{state}_macro_f1"] = round(result.model.macro_f1, 4)
        return figures


def evaluate(model: Model, clips: Clips, states: Sequence[str] | None = None) -> Evaluation:
    """On `states`, or else on all that the model gives and the clips label."""
    manifest, catalogue = model.manifest, clips.catalogue
    if (manifest.crop.sides is None) != (catalogue.sides is None):
        wanted = "none" if manifest.crop.sides is None else "finder"
        raise ReadroomError(f"{manifest.name} needs clips that were prepared with --crop {wanted}.")
    states = states or [state for state in catalogue.states if state in manifest.states]
    network, test = verified_network(model), clips.split("test")
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        answers = pool.map(lambda clip: _probabilities(network, clips, clip), test)
        found = np.array(list(track(answers, "Testing", len(test), console=stderr)))
    labels, training = clips.levels(test, states), clips.levels(clips.split("train"), states)
    people = [clip.person for clip in test]
    results = {
        state: judge(found[:, manifest.states.index(state)], labels[:, i], people, training[:, i])
        for i, state in enumerate(states)
    }
    return Evaluation(
        model=manifest.version,
        data=clips.fingerprint,
        origin=catalogue.origin,
        clips=len(test),
        people=len(set(people)),
        are_unseen=manifest.trained_on == clips.fingerprint,
        latency_ms=_latency_ms(network),
        states=results,
    )


def saved_evaluation(folder: Path, model: Model, clips: Clips) -> Evaluation | None:
    """The one in a model's folder, if it is of these very weights and clips."""
    try:
        saved = TypeAdapter(Evaluation).validate_json((folder / EVALUATION).read_bytes())
    except (OSError, ValueError):
        return None
    is_current = (saved.model, saved.data) == (model.manifest.version, clips.fingerprint)
    return saved if is_current else None


def _probabilities(network: Network, clips: Clips, clip: Clip) -> np.ndarray:
    frames = []
    for start in range(0, len(clip.crops), FRAMES_AT_ONCE):
        ids = clip.crops[start : start + FRAMES_AT_ONCE]
        crops = np.stack([clips.crop(crop_id, network.manifest.crop) for crop_id in ids])
        resting = np.array([clips.catalogue.resting[clip.person]] * len(ids), np.float32)
        frames.append(network.probabilities(crops, resting))
    return np.asarray(np.concatenate(frames).mean(axis=0))


def _latency_ms(network: Network) -> float:
    """In this thread's CPU time, which other work on the machine hardly changes."""
    crop = np.random.default_rng(0).integers(0, 256, (1, *network.manifest.crop.shape), np.uint8)
    times = []
    for _ in range(LATENCY_RUNS):
        started = time.thread_time()
        network.probabilities(crop, np.array([Resting()], np.float32))
        times.append(time.thread_time() - started)
    return round(1000 * median(times), 2)
