import math

import numpy as np
import pytest
import torch

from readroom.errors import ReadroomError
from readroom.training import pretrained, shufflenet
from readroom.training.architectures import build
from readroom.training.losses import balanced_focal_loss, balancing_alphas
from readroom.training.recipes import RECIPES, Activation, Optimiser
from readroom.training.size import summary
from readroom.vision.models import load_model
from readroom.vision.network import Network
from readroom.vision.reading import Resting


@pytest.mark.parametrize(
    ("architecture", "figure", "published"),
    [
        ("hybrid-cnn", "parameters", 0.47e6),
        ("hybrid-efficientnet", "parameters", 31.7e6),
        ("shufflenet-se", "macs", 44.14e6),
        ("shufflenet", "macs", 43.69e6),
        ("resnet50", "parameters", 23.5e6),  # these two as their makers give them, less the head
        ("inception-v3", "parameters", 21.8e6),
    ],
)
def test_each_architecture_has_its_published_size(architecture, figure, published):
    assert summary(RECIPES[architecture])[figure] == pytest.approx(published, rel=0.02)


def test_activation_and_se_are_switches_of_the_shufflenets_alone():
    recipe = RECIPES["shufflenet-se"].changed(
        activation=Activation.TANH, se=False, from_scratch=True
    )
    kinds = {type(layer) for layer in build(recipe, 4).modules()}
    assert torch.nn.Tanh in kinds
    assert not kinds & {torch.nn.LeakyReLU, torch.nn.ReLU, shufflenet.SqueezeExcite}
    with pytest.raises(ReadroomError, match="not for resnet50"):
        RECIPES["resnet50"].changed(se=True)


def test_another_optimiser_does_not_inherit_the_rate():
    assert RECIPES["resnet50"].changed(optimiser=Optimiser.ADAM).rate == 0.001
    assert RECIPES["resnet50"].changed(optimiser=Optimiser.ADAM, rate=0.5).rate == 0.5


def test_torchvisions_shufflenet_weights_give_the_same_features_in_ours(tmp_path, monkeypatch):
    pretrained.load_torchvision()
    from torchvision import models

    torch.manual_seed(0)
    stock, pictures = models.shufflenet_v2_x0_5(), torch.randn(4, 3, 64, 64)
    for layer in stock.modules():
        layer.momentum = None  # so that one batch sets BatchNorm's statistics
    stock(pictures)
    cached = (
        tmp_path / "hub/checkpoints" / models.ShuffleNet_V2_X0_5_Weights.DEFAULT.url.split("/")[-1]
    )
    cached.parent.mkdir(parents=True)
    torch.save(stock.state_dict(), cached)
    monkeypatch.setenv("TORCH_HOME", str(tmp_path))

    ours = build(RECIPES["shufflenet"], 4).trunks[0].eval()
    stock.fc = torch.nn.Identity()
    torch.testing.assert_close(ours(pictures), stock.eval()(pictures))
    optimized = build(RECIPES["shufflenet-se"], 4).trunks[0]
    assert torch.equal(optimized[-3][0].weight, stock.conv5[0].weight)

    cached.write_bytes(b"cut short")
    with pytest.raises(ReadroomError, match=r"cannot be had.*--from-scratch"):
        build(RECIPES["shufflenet"], 4)


def test_the_shipped_weights_come_back_out_of_their_onnx_file():
    crops = np.random.default_rng(0).integers(0, 256, (3, 1, 96, 96), np.uint8)
    resting = np.array([Resting(yaw=10)] * 3, np.float32)
    served = Network(load_model()).run(["cues", "states"], crops, resting)
    restored = pretrained.shipped_network()(torch.from_numpy(crops), torch.from_numpy(resting))
    for ours, theirs in zip(restored, served, strict=True):
        np.testing.assert_allclose(ours.detach(), theirs, atol=2e-3)


def test_focal_loss_is_the_papers_formula():
    probabilities = torch.tensor([[[0.1, 0.2, 0.3, 0.4]], [[0.7, 0.1, 0.1, 0.1]]])
    alphas = torch.tensor([[0.25, 1, 2, 1]])
    loss = balanced_focal_loss(probabilities.log() + 5, torch.tensor([[2], [0]]), alphas)
    by_hand = [2 * 0.7**2 * -math.log(0.3), 0.25 * 0.3**2 * -math.log(0.7)]
    assert loss[:, 0].tolist() == pytest.approx(by_hand, rel=1e-5)


def test_a_level_nine_times_as_rare_weighs_three_times_as_much():
    (alphas,) = balancing_alphas(torch.tensor([[0]] * 90 + [[3]] * 10))
    assert (alphas[0], alphas[3]) == pytest.approx((5 / 6, 2.5))
    assert alphas.isfinite().all()
