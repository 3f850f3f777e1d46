"""Models on disk: a folder with `model.onnx` and the manifest that says how to feed it."""

import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated

from pydantic import Field, TypeAdapter, ValidationError

from readroom import paths
from readroom.errors import ReadroomError
from readroom.vision.reading import States

SHIPPED = "readroom"
STARTER_LABELS = "model-labelled by MediaPipe FaceMesh and SigLIP"  # in a manifest's `data`
MANIFEST, WEIGHTS = "manifest.json", "model.onnx"
MOST_MB = {MANIFEST: 1, WEIGHTS: 200}


@dataclass(frozen=True)
class CropFormat:
    px: Annotated[int, Field(ge=8, le=1024)]
    # The crop's width, in sides of the face's box. None: the whole frame.
    sides: Annotated[float, Field(gt=0, le=20)] | None
    colour: bool  # RGB, or else grey
    rise: Annotated[float, Field(ge=-5, le=5)] = 0.0  # of its centre above the box's, in sides

    @property
    def shape(self) -> tuple[int, int, int]:
        return 3 if self.colour else 1, self.px, self.px


@dataclass(frozen=True)
class Manifest:
    name: Annotated[str, Field(min_length=1, max_length=80)]
    architecture: str
    crop: CropFormat
    inputs: dict[str, str]
    outputs: dict[str, str]
    sha256: str
    data: str
    metrics: dict[str, float]
    command: str
    states: tuple[str, ...] = States._fields  # the rows of the output `states`
    trained_on: str = ""  # the fingerprint of the prepared clips

    @property
    def version(self) -> str:
        """What a lecture records, to tell retrained or differently fed models of one name apart."""
        if self.name == SHIPPED:  # the reader's code says how that one is fed
            return f"{self.name}@{self.sha256[:12]}"
        served_as = [self.sha256.lower(), asdict(self.crop), sorted(self.inputs), self.states]
        return f"{self.name}@{hashlib.sha256(json.dumps(served_as).encode()).hexdigest()[:12]}"

    @property
    def knows_resting_pose(self) -> bool:
        return "resting" in self.inputs

    @property
    def has_starter_labels(self) -> bool:
        return STARTER_LABELS in self.data

    @property
    def unlearned_states(self) -> list[str]:
        """Those on which its test was no better than the majority baseline."""
        return [
            state
            for state in self.states
            if self.metrics.get(f"{state}_accuracy", 1)
            <= self.metrics.get(f"{state}_baseline_accuracy", 0)
        ]

    def write(self, folder: Path) -> None:
        (folder / MANIFEST).write_text(json.dumps(asdict(self), indent=2) + "\n")


@dataclass(frozen=True)
class Model:
    manifest: Manifest
    onnx: bytes

    def write(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / WEIGHTS).write_bytes(self.onnx)
        self.manifest.write(folder)


_manifests = TypeAdapter(Manifest)


def model_folders(own_store: Path | None = None) -> dict[str, Path]:
    """The shipped models and the user's own, by name."""
    stores = [own_store, paths.MODELS_STORE] if own_store else [paths.MODELS_STORE]
    found = (manifest.parent for store in stores for manifest in store.glob(f"*/{MANIFEST}"))
    by_name = {folder.name: folder for folder in found}
    return {
        name: by_name[name] for name in sorted(by_name, key=lambda name: (name != SHIPPED, name))
    }


def load_model(name: str = SHIPPED, own_store: Path | None = None) -> Model:
    folders = model_folders(own_store)
    if name not in folders:
        raise ReadroomError(f"There is no model {name!r}. There are: {', '.join(folders)}.")
    return read_model(folders[name])


def read_model(folder: Path) -> Model:
    """With its checksum verified."""
    manifest, onnx = read_manifest(folder), _read(folder / WEIGHTS)
    if hashlib.sha256(onnx).hexdigest() != manifest.sha256.lower():
        raise ReadroomError(f"{folder / WEIGHTS} does not match its manifest's checksum.")
    return Model(manifest, onnx)


def read_manifest(folder: Path) -> Manifest:
    try:
        return _manifests.validate_python(json.loads(_read(folder / MANIFEST)))
    except ValidationError as error:
        first = error.errors()[0]
        reason = f"{'.'.join(map(str, first['loc'])) or 'it'}: {first['msg']}"
    except (ValueError, RecursionError) as error:
        reason = f"it is not JSON ({error})"
    raise ReadroomError(f"{folder / MANIFEST} cannot be read; {reason}.")


def _read(file: Path) -> bytes:
    try:
        if file.stat().st_size > (most := MOST_MB[file.name]) * 2**20:
            raise ReadroomError(f"{file} is over {most} MB, the most that it may be.")
        return file.read_bytes()
    except OSError as error:
        raise ReadroomError(f"{file} cannot be read: {error.strerror}.") from error
