"""Models on disk: a folder with `model.onnx` and the manifest that says how to feed it."""

import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from readroom import paths
from readroom.errors import ReadroomError

SHIPPED = "readroom"


@dataclass(frozen=True)
class CropFormat:
    px: int
    sides: float  # the crop's width, in sides of the face's box
    colour: bool  # RGB, or else grey


@dataclass(frozen=True)
class Manifest:
    name: str
    architecture: str
    crop: CropFormat
    inputs: dict[str, str]
    outputs: dict[str, str]
    sha256: str
    data: str
    metrics: dict[str, float]
    command: str

    @property
    def version(self) -> str:
        """What a lecture records, to tell retrained weights of one name apart."""
        return f"{self.name}@{self.sha256[:12]}"

    def write(self, folder: Path) -> None:
        (folder / "manifest.json").write_text(json.dumps(asdict(self), indent=2) + "\n")


@dataclass(frozen=True)
class Model:
    manifest: Manifest
    onnx: bytes


def load_model(name: str = SHIPPED, own_store: Path | None = None) -> Model:
    """Find `name` among the shipped models and then the user's own, and verify its weights."""
    stores = [paths.MODELS_STORE, own_store] if own_store else [paths.MODELS_STORE]
    folders = {
        manifest.parent.name: manifest.parent
        for store in reversed(stores)
        for manifest in store.glob("*/manifest.json")
    }
    if name not in folders:
        raise ReadroomError(f"There is no model {name!r}. There are: {', '.join(sorted(folders))}.")
    folder = folders[name]
    try:
        fields: dict[str, Any] = json.loads((folder / "manifest.json").read_bytes())
        manifest = Manifest(crop=CropFormat(**fields.pop("crop")), **fields)
        onnx = (folder / "model.onnx").read_bytes()
    except (OSError, ValueError, TypeError, KeyError) as error:
        raise ReadroomError(f"The model in {folder} cannot be read: {error}") from error
    if hashlib.sha256(onnx).hexdigest() != manifest.sha256:
        raise ReadroomError(f"{folder / 'model.onnx'} does not match its manifest's checksum.")
    return Model(manifest, onnx)
