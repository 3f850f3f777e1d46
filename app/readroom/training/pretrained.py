"""Weights to start from: ImageNet's, through timm and torchvision, and the shipped network's."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import onnx
import torch
from torch import nn

from readroom.errors import ReadroomError
from readroom.training.readroom_net import ReadroomNet
from readroom.training.shufflenet import SqueezeExcite
from readroom.vision.models import load_model

OPEN_GATE = 4.0  # a sigmoid's input at which an SE block passes nearly everything


@cache
def load_torchvision() -> None:
    """Call this before anything that imports torchvision, as timm and transformers do.

    PyPI's torchvision is compiled for CUDA. Beside a CPU-only torch its own operators are missing,
    and importing it fails as it describes two of them. No model here uses those.
    """
    try:
        import torchvision  # noqa: F401
    except RuntimeError:
        for name in ("nms", "qnms"):
            signature = "(Tensor dets, Tensor scores, float iou_threshold) -> Tensor"
            torch.library.define(f"torchvision::{name}", signature)


def timm_trunk(name: str, colours: int, imagenet: bool) -> nn.Module:
    load_torchvision()
    import timm

    with _downloading(f"huggingface.co/timm/{name}"):
        trunk: nn.Module = timm.create_model(name, imagenet, num_classes=0, in_chans=colours)
    return trunk


def load_imagenet_shufflenet(trunk: nn.Module) -> None:
    """torchvision's ShuffleNet has no switches, but the same layers in the same order as ours."""
    load_torchvision()
    from torchvision.models import ShuffleNet_V2_X0_5_Weights, shufflenet_v2_x0_5

    with _downloading("download.pytorch.org"):
        stock = shufflenet_v2_x0_5(weights=ShuffleNet_V2_X0_5_Weights.IMAGENET1K_V1)
    stock.fc = nn.Identity()
    ours = [name for name in trunk.state_dict() if ".gate." not in name]
    trunk.load_state_dict(dict(zip(ours, stock.state_dict().values(), strict=True)), strict=False)
    for block in trunk.modules():  # ImageNet's weights were learned without them
        if isinstance(block, SqueezeExcite):
            nn.init.constant_(block.get_parameter("gate.3.bias"), OPEN_GATE)


def shipped_network() -> ReadroomNet:
    """From its ONNX file. The export folded each BatchNorm into its convolution, so these are left
    as a plain offset, and must stay in evaluation mode."""
    graph = onnx.load_from_string(load_model().onnx).graph
    saved = {t.name: torch.tensor(onnx.numpy_helper.to_array(t)) for t in graph.initializer}
    network = ReadroomNet().eval()
    weights = network.state_dict()
    for name, layer in network.named_modules():
        if isinstance(layer, nn.BatchNorm2d):
            weights[f"{name}.running_var"] -= layer.eps
            weights[f"{name}.bias"] = saved[f"{name.removesuffix('.1')}.0.weight_bias"]
        else:
            weights |= {key: saved[key] for key, _ in layer.named_parameters(name, recurse=False)}
    network.load_state_dict(weights)
    return network


@contextmanager
def _downloading(source: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # each library has its own for "offline", "refused" and "damaged"
        raise ReadroomError(
            f"The ImageNet weights cannot be had from {source} ({type(error).__name__}). "
            "Connect and try again, or choose --from-scratch."
        ) from error
