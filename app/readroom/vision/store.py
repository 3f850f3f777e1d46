"""The user's own models: adding one, and keeping the very weights that a lecture began with."""

import os
import re
import shutil
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

from readroom.errors import ReadroomError
from readroom.vision.models import Manifest, Model, model_folders, read_manifest, read_model
from readroom.vision.network import verified_network

NAME = re.compile(r"\w[\w.-]{0,59}")
KEPT = ".kept"
NOTES = ("README.md", "evaluation.json", "curves.png")  # what training leaves beside the weights


def own_folder(name: str, store: Path) -> Path:
    if not NAME.fullmatch(name):
        raise ReadroomError(
            f"A model's name is up to 60 letters, digits, dots and hyphens, so not {name[:80]!r}."
        )
    if name in model_folders():
        raise ReadroomError(f"{name} is the name of a shipped model; give yours another name.")
    return store / name


def list_models(store: Path) -> dict[str, Manifest | ReadroomError]:
    """By name: each manifest, or why it cannot be read."""
    found: dict[str, Manifest | ReadroomError] = {}
    for name, folder in model_folders(store).items():
        try:
            found[name] = read_manifest(folder)
        except ReadroomError as error:
            found[name] = error
    return found


def add_model(folder: Path, store: Path, name: str | None = None) -> tuple[Model, str | None]:
    """Returns it, and the version that it replaced. Only a model that works replaces one."""
    model = read_model(folder)
    model = Model(replace(model.manifest, name=name or model.manifest.name), model.onnx)
    target = own_folder(model.manifest.name, store)
    verified_network(model)
    earlier = keep_earlier(target, store)
    _place(model, target, [folder / note for note in NOTES if (folder / note).is_file()])
    return model, None if earlier == model.manifest.version else earlier


def keep_earlier(folder: Path, store: Path) -> str | None:
    """Before a model's folder is written over. Returns the version that it held."""
    try:
        model = read_model(folder)
    except ReadroomError:
        return None
    keep(model, store)
    return model.manifest.version


def keep(model: Model, store: Path) -> None:
    """A copy by version, which no later training, `add` or upgrade replaces."""
    try:
        read_model(kept_folder(model.manifest.version, store))
    except ReadroomError:
        _place(model, kept_folder(model.manifest.version, store), [])


def kept_folder(version: str, store: Path) -> Path:
    return store / KEPT / quote(version, safe="@")


def version_folder(version: str, store: Path) -> Path:
    """The kept copy, or without one, as on a wiped disk, the model itself if it is unchanged."""
    if os.path.exists(kept := kept_folder(version, store)):  # `Path`'s raises on a long name
        return kept
    named = model_folders(store).get(version.rpartition("@")[0])
    if named and read_manifest(named).version == version:
        return named
    raise ReadroomError(f"The model {version} is no longer in {store}.")


def load_version(version: str, store: Path) -> Model:
    return read_model(version_folder(version, store))


def _place(model: Model, target: Path, notes: list[Path]) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".", dir=target.parent) as scratch:
        model.write(new := Path(scratch, "new"))
        for note in notes:
            shutil.copyfile(note, new / note.name)
        if target.exists():
            target.rename(Path(scratch, "old"))
        new.rename(target)
