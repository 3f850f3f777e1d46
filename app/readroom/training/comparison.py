"""`readroom compare`: several runs on the same data, and one page of their results."""

import base64
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from readroom import paths
from readroom.datasets.clips import Clips
from readroom.errors import ReadroomError
from readroom.evaluation import report
from readroom.evaluation.evaluate import Evaluation, evaluate, saved_evaluation
from readroom.terminal import stderr
from readroom.training import plots, published
from readroom.training.recipes import RECIPES, Activation, Architecture, Recipe
from readroom.training.runs import CURVES, Run, carry_out, recipe_for
from readroom.training.size import summary
from readroom.vision.models import STARTER_LABELS, Manifest, load_model, model_folders

PAGE = "index.html"


@dataclass(frozen=True)
class Rival:
    manifest: Manifest
    evaluation: Evaluation
    folder: Path

    def figures(self) -> dict[str, float]:
        """Without a size for a model that was made elsewhere and states none."""
        size = {k: v for k, v in self.manifest.metrics.items() if k in ("parameters", "macs")}
        if not size and self.manifest.architecture == Architecture.READROOM:
            size = dict(summary(RECIPES[Architecture.READROOM]))
        return {name: int(count) for name, count in size.items()} | self.evaluation.headline()


def recipes(
    architectures: Sequence[Architecture], ablation: bool, data: Path, options: Mapping[str, Any]
) -> dict[str, Recipe]:
    """By the name of the model that each makes."""
    wanted = {str(name): recipe_for(name, data, **options) for name in architectures}
    if "readroom" in wanted:  # it has no ImageNet start to go without
        kept = {**options, "from_scratch": None}
        wanted["readroom"] = recipe_for(Architecture.READROOM, data, **kept)
    if ablation:
        for activation in Activation:
            switched = {**options, "activation": activation}
            wanted[f"shufflenet-{activation}"] = recipe_for(
                Architecture.SHUFFLENET, data, **switched
            )
        wanted["shufflenet-relu-se"] = recipe_for(Architecture.SHUFFLENET, data, **options, se=True)
        wanted["shufflenet-se"] = recipe_for(Architecture.SHUFFLENET_SE, data, **options)
    return wanted


def compare(
    to_train: Mapping[str, Recipe], trained: Sequence[str], store: Path, data: Path, out: Path
) -> dict[str, Rival]:
    """The page is written again after each model, so a run that fails costs no earlier result."""
    clips, rivals = Clips(data), {}
    if twice := set(trained) & set(to_train):
        raise ReadroomError(f"{min(twice)} is both to be trained and given as --model; choose one.")
    out.mkdir(parents=True, exist_ok=True)
    for name in trained:
        model, folder = load_model(name, store), model_folders(store)[name]
        evaluation = saved_evaluation(folder, model, clips) or evaluate(model, clips)
        rivals[name] = Rival(model.manifest, evaluation, folder)
        _write_page(rivals, out)
    for number, (name, recipe) in enumerate(to_train.items(), start=1):
        stderr.print(f"{name} ({number} of {len(to_train)})")
        done = carry_out(Run(recipe, data, out / name, out / f"{name}.checkpoint"))
        assert done.evaluation
        rivals[name] = Rival(done.model.manifest, done.evaluation, out / name)
        _write_page(rivals, out)
    return rivals


def _write_page(rivals: Mapping[str, Rival], out: Path) -> None:
    pages = Environment(
        loader=FileSystemLoader(paths.TEMPLATES), autoescape=True, undefined=StrictUndefined
    )
    pages.filters["png"] = lambda data: f"data:image/png;base64,{base64.b64encode(data).decode()}"
    evaluations = {name: rival.evaluation for name, rival in rivals.items()}
    files = {name: rival.folder / CURVES for name, rival in rivals.items()}
    page = pages.get_template("comparison.html").render(
        rivals=rivals,
        first=(first := next(iter(evaluations.values()))),
        starter_labels=STARTER_LABELS in first.origin,
        results_of=lambda s: {n: e.states[s] for n, e in evaluations.items() if s in e.states},
        overview=plots.accuracy_and_latency(evaluations),
        matrices={name: plots.confusion_and_calibration(e) for name, e in evaluations.items()},
        curves={name: file.read_bytes() for name, file in files.items() if file.is_file()},
        report=report,
        published=published,
    )
    (out / PAGE).write_text(page, encoding="utf-8")
