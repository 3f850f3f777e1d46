"""`readroom train` and `readroom compare`."""

import re
from pathlib import Path
from typing import Annotated, Any

import typer

from readroom.cli.options import (
    AsJson,
    DataFolder,
    print_evaluation,
    report,
    require_train_extra,
    tell_replaced,
)
from readroom.errors import ReadroomError
from readroom.terminal import stderr, stdout
from readroom.training.recipes import Activation, Architecture, Optimiser

LIBRARIES = ("torch", "torchvision", "timm", "onnxscript", "safetensors", "matplotlib")


def _recipe_option(*names: str, help: str, **limits: Any) -> Any:
    panel = "Instead of the architecture's own recipe"
    return typer.Option(*names, help=help, rich_help_panel=panel, show_default=False, **limits)


Steps = Annotated[
    int | None, _recipe_option(min=1, max=10**7, help="The most batches to learn from.")
]
Batch = Annotated[int | None, _recipe_option(min=2, max=2**16, help="Crops in a batch.")]
Rate = Annotated[float | None, _recipe_option(min=1e-9, max=10, help="The learning rate.")]
Optimise = Annotated[Optimiser | None, _recipe_option(help="Muon is fastest from scratch.")]
Augment = Annotated[bool | None, _recipe_option(help="Crop, stretch, rotate, distort and relight.")]
Scratch = Annotated[
    bool | None, _recipe_option("--from-scratch", help="Without ImageNet's weights.")
]
EngagementOnly = Annotated[
    bool | None, _recipe_option("--engagement-only", help="As the ShuffleNet paper does.")
]
ActivationSwitch = Annotated[Activation | None, _recipe_option(help="Of a ShuffleNet.")]
SeSwitch = Annotated[bool | None, _recipe_option(help="A ShuffleNet's SE blocks.")]
Seed = Annotated[int, typer.Option(min=0, max=2**32)]


def train(
    architecture: Architecture,
    data: DataFolder,
    name: Annotated[
        str | None, typer.Option(help="The model's name. By default, ARCHITECTURE-DATA.")
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(file_okay=False, help="Write the model to this folder instead of adding it."),
    ] = None,
    steps: Steps = None,
    batch: Batch = None,
    rate: Rate = None,
    optimiser: Optimise = None,
    augment: Augment = None,
    from_scratch: Scratch = None,
    engagement_only: EngagementOnly = None,
    activation: ActivationSwitch = None,
    se: SeSwitch = None,
    seed: Seed = 0,
    start_from: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, help="Refine an earlier run's checkpoint."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Train, evaluate, export and add a model. Run it again to resume."""
    require_train_extra(*LIBRARIES)
    if name and out:
        raise ReadroomError("Give --name or --out, not both: with --out, the folder is the name.")
    from readroom.settings import load_settings
    from readroom.training.runs import Run, carry_out, learns_cues, recipe_for
    from readroom.vision.store import keep_earlier, own_folder

    recipe = recipe_for(
        architecture,
        data,
        steps=steps,
        batch=batch,
        rate=rate,
        optimiser=optimiser,
        augment=augment,
        from_scratch=from_scratch,
        engagement_only=engagement_only,
        activation=activation,
        se=se,
        seed=seed,
        start_from=start_from and str(start_from),
    )
    usual = re.sub(r"[^\w.-]+", "-", f"{architecture}-{data.resolve().name}")[:60]
    name = name or ("trained" if learns_cues(architecture, data) else usual)
    if out is None:
        (settings := load_settings()).make_data_dir()
    folder = out.resolve() if out else own_folder(name, settings.models_dir)
    earlier = None if out else keep_earlier(folder, settings.models_dir)
    trained = carry_out(Run(recipe, data, folder, data / f"{folder.name}.checkpoint"))
    stderr.print(f"Wrote {folder}")
    if earlier and earlier != trained.model.manifest.version:
        tell_replaced(earlier)
    if as_json or not trained.evaluation:
        report({"name": folder.name} | trained.model.manifest.metrics, as_json)
    else:
        print_evaluation(trained.evaluation)
        _print_shipped_figures(data)
    step = f"add {out}" if out else f"use {name}"
    stderr.print(f"If it is better than the model in use: readroom model {step}")


def _print_shipped_figures(data: Path) -> None:
    """The figure to beat before the new model is worth serving."""
    from readroom.datasets.clips import Clips
    from readroom.evaluation.evaluate import evaluate
    from readroom.vision.models import load_model

    if (clips := Clips(data)).catalogue.sides:  # it cannot read whole frames
        scores = evaluate(load_model(), clips, ["engagement"]).states["engagement"].model
        stdout.print(
            f"The shipped model's engagement on these clips: top-1 {100 * scores.accuracy:.1f}, "
            f"macro-F1 {100 * scores.macro_f1:.1f}."
        )


def compare(
    data: DataFolder,
    out: Annotated[
        Path, typer.Option(file_okay=False, help="For the page, and the models that it trains.")
    ],
    architectures: Annotated[
        list[Architecture] | None, typer.Argument(help="To train. By default, all.")
    ] = None,
    ablation: Annotated[
        bool, typer.Option("--ablation", help="Train a ShuffleNet with each activation, and SE.")
    ] = False,
    model: Annotated[
        list[str] | None, typer.Option(help="Include a model that is trained already. Repeatable.")
    ] = None,
    steps: Steps = None,
    batch: Batch = None,
    rate: Rate = None,
    optimiser: Optimise = None,
    from_scratch: Scratch = None,
    engagement_only: EngagementOnly = None,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Train several models on the same data, and write a page that compares them."""
    require_train_extra(*LIBRARIES)
    from readroom.settings import load_settings
    from readroom.training import comparison

    if not (architectures or ablation or model):
        architectures = list(Architecture)
    options = {
        "steps": steps,
        "batch": batch,
        "rate": rate,
        "optimiser": optimiser,
        "from_scratch": from_scratch,
        "engagement_only": engagement_only,
        "seed": seed,
    }
    recipes = comparison.recipes(architectures or [], ablation, data, options)
    rivals = comparison.compare(recipes, model or [], load_settings().models_dir, data, out)
    if as_json:
        report({name: rival.figures() for name, rival in rivals.items()}, as_json)
    else:
        stdout.print(f"Wrote {out / comparison.PAGE}")
