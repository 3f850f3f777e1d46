"""The training loop: seeded, on a GPU where there is one, and resumed from its checkpoint."""

import math
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path

import torch
from torch.optim import AdamW, Optimizer

from readroom.datasets.prepared import Faces
from readroom.errors import ReadroomError
from readroom.terminal import stderr
from readroom.training.batches import Batches
from readroom.training.losses import loss_terms
from readroom.training.muon import Muon
from readroom.training.readroom_net import ReadroomNet

PEAK_RATE_AT_1024 = 6e-3
REFINING_RATE_SHARE = 0.2
WARM_UP_SHARE = 0.03
WEIGHT_DECAY = 0.08
MIXING_WIDTH = 16
CHECKPOINT_EVERY_S = 30

Step = Callable[[], dict[str, torch.Tensor]]


@dataclass(frozen=True)
class Recipe:
    steps: int
    batch: int
    seed: int
    start_from: str | None = None  # an earlier run's checkpoint, whose weights this run refines


def train(faces: Faces, recipe: Recipe, checkpoint: Path) -> ReadroomNet:
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    torch.backends.cudnn.benchmark = True
    torch.set_float32_matmul_precision("high")
    torch.manual_seed(recipe.seed)
    network = ReadroomNet().to(device)
    if recipe.start_from:
        network.load_state_dict(torch.load(recipe.start_from, map_location="cpu")["network"])
    optimisers = _optimisers(network, device)
    done = _resume(checkpoint, recipe, network, optimisers)
    torch.manual_seed(recipe.seed + done)
    batches = Batches(faces, recipe.batch, device)

    is_fast = device.type == "cuda" and done < recipe.steps
    next_batch = torch.compile(batches.next) if is_fast else batches.next
    losses_of = torch.compile(loss_terms) if is_fast else loss_terms

    def learn() -> dict[str, torch.Tensor]:
        network.zero_grad()
        terms = losses_of(network, next_batch())
        torch.stack(list(terms.values())).sum().backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 5)
        for optimiser in optimisers:
            optimiser.step()
        return {name: term.detach() for name, term in terms.items()}

    step_once = _as_cuda_graph(learn) if is_fast else learn
    rates = {group["lr"] for optimiser in optimisers for group in optimiser.param_groups}
    saved_at = time.monotonic()
    for step in range(done + 1, recipe.steps + 1):
        for rate in rates:
            rate.fill_(_rate(step, recipe))
        terms = step_once()
        if step == recipe.steps or time.monotonic() - saved_at > CHECKPOINT_EVERY_S:
            _save(checkpoint, recipe, step, network, optimisers)
            losses = "  ".join(f"{name} {term:.3f}" for name, term in terms.items())
            stderr.print(f"step {step}/{recipe.steps}  {losses}")
            saved_at = time.monotonic()
    return network.cpu().eval()


def _as_cuda_graph(step: Step) -> Step:
    """Record the step once and replay it: launching its small kernels costs more than they do."""
    side = torch.cuda.Stream()
    side.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(side):
        for _ in range(3):  # lets cuDNN choose its algorithms, which a recording cannot hold
            step()
    torch.cuda.current_stream().wait_stream(side)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        terms = step()

    def replay() -> dict[str, torch.Tensor]:
        graph.replay()
        return terms

    return replay


def _optimisers(network: ReadroomNet, device: torch.device) -> list[Optimizer]:
    """Muon for the weights that mix channels; Adam for filters, offsets and the output layers."""
    mixing = [p for p in network.parameters() if p.ndim > 1 and min(p.shape[:2]) >= MIXING_WIDTH]
    others = [p for p in network.parameters() if all(p is not q for q in mixing)]
    groups = [
        {"params": [p for p in others if p.ndim > 1], "weight_decay": WEIGHT_DECAY},
        {"params": [p for p in others if p.ndim == 1], "weight_decay": 0},
    ]
    rate = torch.zeros((), device=device)  # a tensor, so that a recorded step sees it change
    adam = AdamW(groups, rate, (0.9, 0.98), fused=True, capturable=device.type == "cuda")
    return [Muon(mixing, rate, WEIGHT_DECAY), adam]


def _rate(step: int, recipe: Recipe) -> float:
    progress = step / recipe.steps
    peak = PEAK_RATE_AT_1024 * math.sqrt(recipe.batch / 1024)
    peak *= REFINING_RATE_SHARE if recipe.start_from else 1
    return peak * min(progress / WARM_UP_SHARE, (1 - progress) / (1 - WARM_UP_SHARE))


def _save(
    checkpoint: Path, recipe: Recipe, step: int, network: ReadroomNet, optimisers: list[Optimizer]
) -> None:
    state = {
        "recipe": asdict(recipe),
        "step": step,
        "network": network.state_dict(),
        "moments": [optimiser.state_dict()["state"] for optimiser in optimisers],
    }
    partial = checkpoint.with_suffix(".partial")
    torch.save(state, partial)
    partial.replace(checkpoint)


def _resume(
    checkpoint: Path, recipe: Recipe, network: ReadroomNet, optimisers: list[Optimizer]
) -> int:
    if not checkpoint.exists():
        return 0
    state = torch.load(checkpoint, map_location="cpu")
    if state["recipe"] != asdict(recipe):
        raise ReadroomError(
            f"{checkpoint} is from a run with {state['recipe']}; repeat those options or delete it."
        )
    network.load_state_dict(state["network"])
    for optimiser, moments in zip(optimisers, state["moments"], strict=True):
        optimiser.load_state_dict(optimiser.state_dict() | {"state": moments})
    return int(state["step"])
