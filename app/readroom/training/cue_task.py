"""Teaching `readroom` the teachers' cues and the rubric: how the shipped weights are made."""

import zlib

import torch

from readroom.datasets.prepared import Faces
from readroom.training.batches import Batches
from readroom.training.losses import loss_terms
from readroom.training.optimisers import best_device
from readroom.training.readroom_net import ReadroomNet
from readroom.training.recipes import Optimiser, Recipe
from readroom.training.trainer import Step


class CueTask:
    def __init__(self, faces: Faces, recipe: Recipe) -> None:
        assert recipe.steps
        torch.manual_seed(recipe.seed)
        self.recipe, self.steps, self.device = recipe, recipe.steps, best_device()
        self.fingerprint = f"{zlib.crc32(faces.cues.tobytes()):08x}"
        self.can_be_recorded = self.device.type == "cuda" and recipe.optimiser == Optimiser.MUON
        self.network = ReadroomNet().to(self.device)
        self._batches = Batches(faces, recipe.batch, self.device)

    def losses_from(self, step: int) -> Step:
        next_batch, losses_of = self._batches.next, loss_terms
        if self.can_be_recorded:
            next_batch, losses_of = torch.compile(next_batch), torch.compile(losses_of)
        return lambda: losses_of(self.network, next_batch())

    def check(self, step: int) -> None:
        """Never: no batch is seen twice, and the held-out people are kept for measuring."""
