"""The one training loop: seeded, stopped early, and resumed from its checkpoint."""

import time
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Protocol

import torch
from torch.optim import Optimizer

from readroom.errors import ReadroomError
from readroom.terminal import stderr
from readroom.training.architectures import Net
from readroom.training.checkpoints import Check, Checkpoint, Progress, load_weights
from readroom.training.optimisers import make_optimisers, set_rate
from readroom.training.recipes import Recipe

CHECKPOINT_EVERY_S = 30
PATIENCE_CHECKS = 5
MOST_GRADIENT_NORM = 5

Step = Callable[[], dict[str, torch.Tensor]]


class Task(Protocol):
    """A network, and what it is to learn."""

    recipe: Recipe
    device: torch.device
    fingerprint: str  # of the data
    steps: int
    can_be_recorded: bool  # its batches are made on the GPU, so a step can be replayed there

    @property
    def network(self) -> Net: ...

    def losses_from(self, step: int) -> Step:
        """Each call gives the next batch's losses by name, starting after so many steps."""

    def check(self, step: int) -> Check | None:
        """How the network does on the validation people, if a check is due."""


def train(task: Task, path: Path) -> Progress:
    """Leaves the task's network with its best weights."""
    torch.backends.cudnn.benchmark = True
    torch.set_float32_matmul_precision("high")
    network, recipe = task.network, task.recipe
    optimisers = make_optimisers(network, recipe, torch.zeros((), device=task.device))
    checkpoint = Checkpoint(path, asdict(recipe) | {"data": task.fingerprint}, network, optimisers)
    if path.exists():
        progress = checkpoint.resume()
        stderr.print(f"Resuming after step {progress.step}.")
    else:
        progress = Progress(torch.zeros(task.steps))
        if recipe.start_from:
            load_weights(Path(recipe.start_from), network)
    progress.losses = progress.losses.to(task.device)
    if not _is_over(progress, task):
        _learn(task, checkpoint, progress)
    if progress.best:
        network.load_state_dict(progress.best)
    network.eval()
    return progress


def learning_step(task: Task, optimisers: list[Optimizer], losses: Step) -> Step:
    def learn() -> dict[str, torch.Tensor]:
        task.network.zero_grad()
        terms = losses()
        torch.stack(list(terms.values())).sum().backward()
        torch.nn.utils.clip_grad_norm_(task.network.parameters(), MOST_GRADIENT_NORM)
        for optimiser in optimisers:
            optimiser.step()
        return {name: term.detach() for name, term in terms.items()}

    return _as_cuda_graph(learn) if task.can_be_recorded else learn


def _learn(task: Task, checkpoint: Checkpoint, progress: Progress) -> None:
    step_once = learning_step(task, checkpoint.optimisers, task.losses_from(progress.step))
    saved_at, saved_step = time.monotonic(), progress.step
    while not _is_over(progress, task):
        set_rate(checkpoint.optimisers, task.recipe, (progress.step + 1) / task.steps)
        terms = step_once()
        progress.losses[progress.step] = torch.stack(list(terms.values())).sum()
        progress.step += 1
        if check := task.check(progress.step):
            _note(check, task, progress)
        if _is_over(progress, task) or time.monotonic() - saved_at > CHECKPOINT_EVERY_S:
            if not progress.losses.isfinite().all():
                raise ReadroomError("The loss is no longer a number. Try a lower --rate.")
            checkpoint.save(progress)
            losses = "  ".join(f"{name} {term:.3f}" for name, term in terms.items())
            step_s = (time.monotonic() - saved_at) / (progress.step - saved_step)
            left = f"up to {step_s * (task.steps - progress.step) / 60:.0f} min left"
            stderr.print(f"step {progress.step}/{task.steps}  {left}  {losses}")
            saved_at, saved_step = time.monotonic(), progress.step


def _note(check: Check, task: Task, progress: Progress) -> None:
    progress.checks.append(check)
    if progress.best_check is check:
        progress.best = {name: t.clone() for name, t in task.network.state_dict().items()}
    stderr.print(
        f"step {check.step}/{task.steps}  validation loss {check.loss:.3f}, "
        f"engagement right in {check.accuracy:.1%} of frames"
    )


def _is_over(progress: Progress, task: Task) -> bool:
    best = progress.best_check
    is_stale = best is not None and best not in progress.checks[-PATIENCE_CHECKS:]
    return is_stale or progress.step == task.steps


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
