"""What the network is corrected by: its cues against the labels, its states against the rubric."""

import torch
from torch import Tensor
from torch.nn import functional

from readroom.training.batches import Batch
from readroom.training.draws import Draws
from readroom.training.readroom_net import ReadroomNet
from readroom.training.rubric import rubric
from readroom.vision.reading import TOP_LEVEL, Cues, Resting

CUE_WEIGHTS = Cues(
    face=4, shift_x=0.5, shift_y=0.5, log_scale=0.5, yaw=2, pitch=1.5, gaze=0.3,
    eye_opening=0.5, eyes_closed=2, mouth_open=0.7, smile=0.6, frown=0.9, puzzlement=0.9,
)  # fmt: skip
STATE_WEIGHT = 1.0
FOCUS = 1.0  # focal loss's gamma; the usual 2 leaves expected levels short of 0 and 3
PAPERS_FOCUS = 2.0  # the paper gives none; this is focal loss's own default
HUBER_UNITS = 0.25


def loss_terms(network: ReadroomNet, batch: Batch) -> dict[str, Tensor]:
    """Each cue's weighted loss and the states' loss, by name; their sum is what is minimised."""
    resting = draw_resting(batch.cues)
    raw_cues, level_logits = network.logits(batch.crops, torch.stack(list(resting.values()), dim=1))

    terms = cue_losses(network, raw_cues, batch.cues)

    # Where no teacher gave a cue, the rubric takes the network's word for it.
    cues = torch.where(batch.cues.isfinite(), batch.cues, network.decode(raw_cues.detach()))
    levels = rubric(_by_name(cues), resting)
    is_face = batch.cues[:, 0].nan_to_num()
    by_example = focal_loss(level_logits, levels).sum(dim=1)
    terms["states"] = STATE_WEIGHT * (by_example * is_face).sum() / is_face.sum().clamp(min=1)
    return terms


def cue_losses(network: ReadroomNet, raw_cues: Tensor, labels: Tensor) -> dict[str, Tensor]:
    known, target = labels.isfinite(), labels.nan_to_num()
    errors = torch.where(
        network.is_probability,
        functional.binary_cross_entropy_with_logits(raw_cues, target, reduction="none"),
        functional.smooth_l1_loss(
            raw_cues, target / network.units, reduction="none", beta=HUBER_UNITS
        ),
    )
    means = (errors * known).sum(dim=0) / known.sum(dim=0).clamp(min=1)
    return {
        name: mean * weight
        for (name, weight), mean in zip(CUE_WEIGHTS._asdict().items(), means, strict=True)
    }


def balancing_alphas(levels: Tensor) -> Tensor:
    """A weight for each state and level, from (example, state) labels. Their mean weight is 1.

    By the root of rarity: full inverse frequency would let DAiSEE's 34 clips of no engagement
    weigh as much as its 2,617 of high engagement.
    """
    shares = functional.one_hot(levels, TOP_LEVEL + 1).float().mean(dim=0)
    alphas = shares.clamp(min=1 / len(levels)).rsqrt()
    return alphas / (alphas * shares).sum(dim=1, keepdim=True)


def balanced_focal_loss(logits: Tensor, levels: Tensor, alphas: Tensor) -> Tensor:
    """The paper's α·(1 − p)^γ·(−log p), for each (example, state)."""
    alpha = alphas[torch.arange(len(alphas), device=levels.device), levels]
    return alpha * focal_loss(logits, levels.float(), PAPERS_FOCUS)


def focal_loss(logits: Tensor, levels: Tensor, focus: float = FOCUS) -> Tensor:
    """Focal loss, with a fractional level shared between the two whole levels around it."""
    whole = torch.arange(TOP_LEVEL + 1, device=levels.device)
    target = (1 - (levels[..., None] - whole).abs()).clamp(min=0)
    log_probability = logits.log_softmax(dim=-1)
    wrongness = (target - log_probability.exp()).abs().sum(dim=-1) / 2
    divergence = functional.kl_div(log_probability, target, reduction="none").sum(dim=-1)
    return wrongness**focus * divergence


def draw_resting(cues: Tensor) -> dict[str, Tensor]:
    """Resting cues for each example: near its own, anywhere plausible, or the defaults."""
    draw = Draws(len(cues), cues.device)
    now = _by_name(cues.nan_to_num())
    near, unknown = draw.chance(0.55), draw.chance(0.25)

    def either(name: str, deviation: float, low: float, high: float) -> Tensor:
        own = (now[name] + draw.normal(deviation)).clamp(low, high)
        return torch.where(near, own, draw.uniform(low, high))

    resting = {
        "yaw": either("yaw", 16, -60, 60),
        "pitch": either("pitch", 14, -45, 40),
        "gaze": either("gaze", 6, -20, 20),
        "eye_opening": either("eye_opening", 0.04, 0.12, 0.42),
        "eyes_closed": draw.uniform(0, 1) ** 8,
        "frown": either("frown", 0.7, -2, 2.5),
        "puzzlement": either("puzzlement", 0.7, -2, 2.5),
    }
    return {name: resting[name].masked_fill(unknown, d) for name, d in Resting()._asdict().items()}


def _by_name(cues: Tensor) -> dict[str, Tensor]:
    return dict(zip(Cues._fields, cues.unbind(dim=1), strict=True))
