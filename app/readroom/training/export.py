"""From a trained network to a model folder: ONNX weights and their manifest."""

import hashlib
import logging
import warnings
from pathlib import Path

import torch

from readroom.training.readroom_net import CROP_PX, CROP_SIDES, ReadroomNet
from readroom.vision.models import CropFormat, Manifest
from readroom.vision.reading import Cues, Resting, States

DATA = (
    "FairFace (Kärkkäinen and Joo, CC BY 4.0), model-labelled by MediaPipe FaceMesh and SigLIP; "
    "Pointing'04 (Gourier, Hall and Crowley), with its authors' poses"
)


def export(network: ReadroomNet, folder: Path, metrics: dict[str, float], command: str) -> Manifest:
    onnx = to_onnx(network)
    manifest = Manifest(
        name=folder.name,
        architecture="readroom",
        crop=CropFormat(CROP_PX, CROP_SIDES, colour=False),
        inputs={
            "crop": f"uint8 (n, 1, {CROP_PX}, {CROP_PX})",
            "resting": f"float32 (n, {len(Resting._fields)}): {', '.join(Resting._fields)}",
        },
        outputs={
            "cues": f"float32 (n, {len(Cues._fields)}): {', '.join(Cues._fields)}",
            "states": f"float32 (n, 4, 4): level probabilities of {', '.join(States._fields)}",
        },
        sha256=hashlib.sha256(onnx).hexdigest(),
        data=DATA,
        metrics=metrics,
        command=command,
    )
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "model.onnx").write_bytes(onnx)
    manifest.write(folder)
    return manifest


def to_onnx(network: ReadroomNet) -> bytes:
    crops = torch.zeros(2, 1, CROP_PX, CROP_PX, dtype=torch.uint8)
    resting = torch.zeros(2, len(Resting._fields))
    batch = {0: torch.export.Dim("n")}
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            network.eval(),
            (crops, resting),
            input_names=["crop", "resting"],
            output_names=["cues", "states"],
            dynamic_shapes=(batch, batch),
            verbose=False,
        )
    assert program is not None
    # The exporter notes each node's source line, which would publish the trainer's folder names.
    for node in program.model.graph:
        node.metadata_props.clear()
    return bytes(program.model_proto.SerializeToString())
