"""A whole run: train, export, evaluate, and write the model's folder."""

import shlex
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import torch

from readroom.datasets.clips import CATALOGUE, Clips
from readroom.datasets.prepared import Faces
from readroom.errors import ReadroomError
from readroom.evaluation.evaluate import EVALUATION, Evaluation, evaluate, saved_evaluation
from readroom.evaluation.report import card
from readroom.terminal import stderr
from readroom.training import plots, starter_labels
from readroom.training.architectures import crop_format
from readroom.training.batches import Batches
from readroom.training.cue_task import CueTask
from readroom.training.export import Description, export
from readroom.training.level_task import LevelTask
from readroom.training.recipes import RECIPES, STARTER, Architecture, Recipe
from readroom.training.trainer import train
from readroom.training.validation import validate
from readroom.vision.models import WEIGHTS, Model
from readroom.vision.reading import Resting, States

CURVES = "curves.png"
PARITY_CROPS = 7


@dataclass(frozen=True)
class Run:
    recipe: Recipe
    data: Path
    out: Path  # the model's folder, whose name is the model's
    checkpoint: Path


@dataclass(frozen=True)
class Trained:
    model: Model
    evaluation: Evaluation | None  # None: the data has cue labels only


def learns_cues(architecture: Architecture, data: Path) -> bool:
    return architecture == Architecture.READROOM and (data / "train.npz").exists()


def recipe_for(architecture: Architecture, data: Path, **options: Any) -> Recipe:
    return _default(architecture, data).changed(**options)


def carry_out(run: Run) -> Trained:
    if not run.checkpoint.exists():
        _require_no_other_files(run.out)
    run.out.parent.mkdir(parents=True, exist_ok=True)  # fails now, rather than after hours
    is_cues = learns_cues(run.recipe.architecture, run.data)
    return _learn_cues(run) if is_cues else _learn_levels(run)


def _require_no_other_files(out: Path) -> None:
    if out.is_dir() and any(out.iterdir()) and not (out / WEIGHTS).exists():
        raise ReadroomError(f"{out} holds other files than a model's. Give an empty or new folder.")


def _learn_cues(run: Run) -> Trained:
    if run.recipe.engagement_only or not run.recipe.augment:
        raise ReadroomError(
            "On the starter cues, `readroom` learns every state, with augmentation."
        )
    faces, held_out = Faces.load(run.data / "train.npz"), Faces.load(run.data / "held_out.npz")
    task = CueTask(faces, run.recipe)
    curves = plots.curves(train(task, run.checkpoint))
    crops = Batches(held_out, PARITY_CROPS, torch.device("cpu")).next().crops.byte()
    crop = crop_format(Architecture.READROOM)
    clips = Clips(run.data) if (run.data / CATALOGUE).exists() else None
    about = Description(
        run.out.name,
        run.recipe.architecture,
        crop,
        States._fields,
        starter_labels.ORIGIN,
        _command(run),
        clips.fingerprint if clips else "",
    )
    model = export(task.network, about, crops, torch.tensor([Resting()] * PARITY_CROPS))
    evaluation = evaluate(model, clips) if clips else None
    return _write(run, model, evaluation, validate(task.network, held_out), curves)


def _learn_levels(run: Run) -> Trained:
    clips = Clips(run.data)
    task = LevelTask(clips, run.recipe)
    progress = train(task, run.checkpoint)
    if (best := progress.best_check) and best.step < task.steps:
        stderr.print(f"Keeping the weights of step {best.step}, whose validation loss was lowest.")
    task.calibrate()
    stderr.print("Exporting to ONNX.")
    about = Description(
        run.out.name,
        run.recipe.architecture,
        task.crop,
        task.outputs,
        clips.catalogue.origin,
        _command(run),
        clips.fingerprint,
    )
    model = export(task.network, about, *task.sample(PARITY_CROPS)[:2])
    evaluation = saved_evaluation(run.out, model, clips) or evaluate(model, clips, task.states)
    drift = task.rehearsal.drift() if task.rehearsal else {}
    trained = _write(run, model, evaluation, drift, plots.curves(progress))
    (run.out / "README.md").write_text(card(model.manifest, evaluation), encoding="utf-8")
    return trained


def _write(
    run: Run, model: Model, evaluation: Evaluation | None, metrics: dict[str, float], curves: bytes
) -> Trained:
    metrics = metrics | model.manifest.metrics | (evaluation.headline() if evaluation else {})
    model = Model(replace(model.manifest, metrics=metrics), model.onnx)
    model.write(run.out)
    (run.out / CURVES).write_bytes(curves)
    if evaluation:
        (run.out / EVALUATION).write_bytes(evaluation.to_json())
    return Trained(model, evaluation)


def _default(architecture: Architecture, data: Path) -> Recipe:
    return STARTER if learns_cues(architecture, data) else RECIPES[architecture]


def _command(run: Run) -> str:
    """It names no folder, since a manifest travels with its model."""
    start = ["readroom", "train", run.recipe.architecture, "--data", "DATA"]
    return shlex.join([*start, *_options(run.recipe, _default(run.recipe.architecture, run.data))])


def _options(recipe: Recipe, default: Recipe) -> Iterator[str]:
    for field, value in asdict(recipe).items():
        option = field.replace("_", "-")
        if value is None or value == getattr(default, field):
            continue
        if isinstance(value, bool):
            yield f"--{option}" if value else f"--no-{option}"
        else:
            yield f"--{option}"
            yield f"DATA/{Path(value).name}" if field == "start_from" else str(value)
