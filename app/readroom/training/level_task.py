"""Teaching any architecture the levels of labelled clips."""

import math
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from readroom.datasets.choices import CropBy
from readroom.datasets.clips import Clips
from readroom.errors import ReadroomError
from readroom.training.architectures import build, crop_format
from readroom.training.checkpoints import Check, load_weights
from readroom.training.clip_batches import ClipBatch, Frames, batch_maker, prefetched
from readroom.training.losses import balanced_focal_loss, balancing_alphas
from readroom.training.optimisers import best_device
from readroom.training.readroom_net import ReadroomNet
from readroom.training.recipes import MOST_EPOCHS, Architecture, Recipe
from readroom.training.rehearsal import Rehearsal
from readroom.training.trainer import Step
from readroom.vision.reading import States

FEWEST_STEPS_AN_EPOCH = 20  # so that a small data set is not stopped before it has begun
FEWEST_CHECKS = 4
FEWEST_CHECKED_FRAMES = 128
TEMPERATURES = np.logspace(-2, 2, 33, base=2).tolist()
# On a CPU, half precision speeds up only wide convolutions, and slows the other architectures.
WIDE = (Architecture.RESNET50, Architecture.INCEPTION_V3)


class LevelTask:
    can_be_recorded = False

    def __init__(self, clips: Clips, recipe: Recipe) -> None:
        torch.manual_seed(recipe.seed)
        self.recipe, self.device, self.fingerprint = recipe, best_device(), clips.fingerprint
        self.states = ("engagement",) if recipe.engagement_only else clips.catalogue.states
        self.crop = replace(
            crop_format(recipe.architecture), sides=clips.catalogue.sides, rise=clips.catalogue.rise
        )
        self.network = build(recipe, len(self.states))
        self.rehearsal = self._rehearse(clips)
        self.network.to(self.device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        # `readroom` gives every state, whichever it is taught.
        self.outputs = States._fields if self.rehearsal else self.states
        self._taught = [self.outputs.index(state) for state in self.states]

        frames = Frames(clips, "train", self.states, self.crop)
        self.make_batch = batch_maker(frames, recipe)
        self._alphas = balancing_alphas(torch.from_numpy(frames.levels)).to(self.device)
        epoch = max(FEWEST_STEPS_AN_EPOCH, math.ceil(len(frames) / recipe.batch))
        self.steps = recipe.steps or MOST_EPOCHS * epoch
        self._check_every = min(epoch, math.ceil(self.steps / FEWEST_CHECKS))
        self._validation = Frames(clips, "validation", self.states, self.crop)
        # Half as many as are trained on in between, so that checking costs a sixth at most.
        most = max(FEWEST_CHECKED_FRAMES, self._check_every * recipe.batch // 2)
        self._checked_rows = self._validation.spread(most)

    def losses_from(self, step: int) -> Step:
        return self.losses_of(prefetched(self.make_batch, step))

    def losses_of(self, batches: Iterator[ClipBatch]) -> Step:
        def losses() -> dict[str, Tensor]:
            # Fine-tuning keeps the statistics of the many faces that the shipped network has seen.
            self.network.train(self.rehearsal is None)
            batch = next(batches).to(self.device)
            by_state = balanced_focal_loss(self._logits(batch), batch.levels, self._alphas)
            terms = dict(zip(self.states, by_state.mean(dim=0), strict=True))
            return terms | self.rehearsal.losses() if self.rehearsal else terms

        return losses

    def check(self, step: int) -> Check | None:
        if step % self._check_every and step != self.steps:
            return None
        logits, levels = self._validate()
        loss = balanced_focal_loss(logits, levels, self._alphas).mean(dim=0).sum()
        is_right = (logits.argmax(dim=2) == levels)[:, self.states.index("engagement")]
        return Check(step, loss.item(), is_right.float().mean().item())

    @torch.no_grad()
    def calibrate(self) -> None:
        """Focal loss leaves probabilities timid, which would pull every expected level, and so the
        score, to the middle. One temperature a state mends that, and changes no top-1 answer."""
        logits, levels = self._validate()
        for state, output in enumerate(self._taught):
            own, labels = logits[:, state], levels[:, state]
            losses = [functional.cross_entropy(own / t, labels).item() for t in TEMPERATURES]
            temperature = TEMPERATURES[np.argmin(losses)]
            for weight in self.network.last_layers()[output].parameters():
                weight.div_(temperature)

    def sample(self, count: int) -> ClipBatch:
        return self._validation.plain(self._validation.spread(count))

    @torch.no_grad()
    def _validate(self) -> tuple[Tensor, Tensor]:
        self.network.eval()
        rows = self._checked_rows
        parts = np.array_split(rows, math.ceil(len(rows) / self.recipe.batch))
        logits = [self._logits(self._validation.plain(part).to(self.device)) for part in parts]
        return torch.cat(logits), torch.from_numpy(self._validation.levels[rows]).to(self.device)

    def _logits(self, batch: ClipBatch) -> Tensor:
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self._is_mixed_precision()):
            return self.network.level_logits(batch.crops, batch.resting)[:, self._taught]

    def _is_mixed_precision(self) -> bool:
        if self.device.type == "cuda":  # `readroom` says itself which of its parts can bear it
            return not self.rehearsal and torch.cuda.is_bf16_supported(including_emulation=False)
        has_bfloat16 = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
        return has_bfloat16 and self.recipe.architecture in WIDE

    def _rehearse(self, clips: Clips) -> Rehearsal | None:
        if not isinstance(self.network, ReadroomNet):
            return None
        if self.recipe.from_scratch:
            raise ReadroomError(
                "Clips have no cue labels, so `readroom` can only be fine-tuned on them. "
                "Leave out --from-scratch."
            )
        if clips.catalogue.crop_by != CropBy.FINDER:
            raise ReadroomError("`readroom` needs clips that were prepared with --crop finder.")
        if self.recipe.start_from:
            load_weights(Path(self.recipe.start_from), self.network)
        return Rehearsal(self.network.eval(), clips, self.states, self.recipe.batch, self.device)
