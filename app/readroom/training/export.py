"""From a trained network to ONNX weights and their manifest, checked to give the same answers."""

import hashlib
import logging
import warnings
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from readroom.errors import ReadroomError
from readroom.training.architectures import Net
from readroom.training.readroom_net import UNITS, ReadroomNet
from readroom.training.size import measure_size
from readroom.vision.models import CropFormat, Manifest, Model
from readroom.vision.network import verified_network
from readroom.vision.reading import Cues, Resting

MOST_DIFFERENCE = 1e-3  # in a probability, or in a cue's typical size


class Description(NamedTuple):
    name: str
    architecture: str
    crop: CropFormat
    states: tuple[str, ...]
    data: str
    command: str
    trained_on: str


def export(network: Net, about: Description, crops: Tensor, resting: Tensor) -> Model:
    """`crops` and `resting` are real examples, on which torch and ONNX Runtime must agree."""
    network.to("cpu", memory_format=torch.contiguous_format).eval()  # type: ignore[call-overload]
    inputs = {"crop": f"uint8 (n, {', '.join(map(str, about.crop.shape))})"}
    outputs = {
        "states": f"float32 (n, {len(about.states)}, 4): "
        f"level probabilities of {', '.join(about.states)}"
    }
    if isinstance(network, ReadroomNet):
        inputs["resting"] = f"float32 (n, {len(Resting._fields)}): {', '.join(Resting._fields)}"
        outputs = {"cues": f"float32 (n, {len(Cues._fields)}): {', '.join(Cues._fields)}"} | outputs
    onnx = _to_onnx(network, about.crop, list(inputs), list(outputs))
    manifest = Manifest(
        **about._asdict(),
        inputs=inputs,
        outputs=outputs,
        sha256=hashlib.sha256(onnx).hexdigest(),
        metrics=dict(measure_size(network, about.crop)),
    )
    model = Model(manifest, onnx)
    check_parity(network, model, crops, resting)
    return model


def check_parity(network: Net, model: Model, crops: Tensor, resting: Tensor) -> None:
    served = verified_network(model).run(
        list(model.manifest.outputs), crops.numpy(), resting.numpy()
    )
    with torch.no_grad():
        if isinstance(network, ReadroomNet):
            cues, levels = network(crops, resting)
            gaps = [(cues.numpy() - served[0]) / UNITS, levels.numpy() - served[1]]
        else:
            gaps = [network(crops).numpy() - served[0]]
    if not (worst := np.max([np.abs(gap).max() for gap in gaps])) <= MOST_DIFFERENCE:
        raise ReadroomError(
            f"The exported model differs from the trained one by {worst:.2g}, so it was not added."
        )


def _to_onnx(network: Net, crop: CropFormat, inputs: list[str], outputs: list[str]) -> bytes:
    examples = torch.zeros(2, *crop.shape, dtype=torch.uint8), torch.zeros(2, len(Resting._fields))
    batch = {0: torch.export.Dim("n")}
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            network,
            examples[: len(inputs)],
            input_names=inputs,
            output_names=outputs,
            dynamic_shapes=(batch,) * len(inputs),
            verbose=False,
        )
    assert program is not None
    # The exporter notes each node's source line, which would publish the trainer's folder names.
    for node in program.model.graph:
        node.metadata_props.clear()
    return bytes(program.model_proto.SerializeToString())
