"""Keeping `readroom`'s cue head working while it is fine-tuned on clips, which have no cue labels.

Each step also shows it loose boxes, poor light and things that are no face, and holds it to what it
said of them before fine-tuning began. States that the clips do not label are held the same way.
"""

from collections.abc import Sequence
from copy import deepcopy
from typing import NamedTuple

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from readroom.datasets.clips import Clips
from readroom.datasets.clutter import draw_clutter
from readroom.datasets.cropping import FINDER_SIDES, KEPT_PX, MIDDLE_PX
from readroom.datasets.faces import NO_FACE
from readroom.datasets.prepared import PICTURE_PX, Faces
from readroom.training.batches import Batches
from readroom.training.losses import cue_losses, draw_resting
from readroom.training.readroom_net import ReadroomNet
from readroom.vision.reading import Cues, States

MOST_FACES, FACES_TO_A_CLUTTER = 512, 8
FEWEST_CROPS, MOST_CROPS, CROPS_A_FACE = 256, 4096, 8
CHUNK = 128
WEIGHT = 2.0
FACE_BOX = (PICTURE_PX / 2, PICTURE_PX / 2, PICTURE_PX * MIDDLE_PX / KEPT_PX / FINDER_SIDES)


class Answers(NamedTuple):
    crops: Tensor
    resting: Tensor
    cues: Tensor
    levels: Tensor  # probabilities


class Rehearsal:
    def __init__(
        self,
        network: ReadroomNet,
        clips: Clips,
        taught: Sequence[str],
        batch: int,
        device: torch.device,
    ) -> None:
        self._network, self._before, self._clips = network, deepcopy(network), clips
        self._untaught = [i for i, state in enumerate(States._fields) if state not in taught]
        self._batch = max(1, batch // 2)
        self._answers = Answers(*(part.to(device) for part in self._ask_before("train")))

    def losses(self) -> dict[str, Tensor]:
        rows = torch.randint(len(self._answers.crops), (self._batch,))
        crops, resting, cues, levels = (part[rows] for part in self._answers)
        raw_cues, logits = self._network.logits(crops, resting)
        held = torch.stack(list(cue_losses(self._network, raw_cues, cues).values())).sum()
        drift = functional.kl_div(logits.log_softmax(dim=2), levels, reduction="none")
        return {"cues": WEIGHT * (held + drift[:, self._untaught].sum() / len(rows))}

    @torch.no_grad()
    def drift(self) -> dict[str, float]:
        """How far the cues have moved, on the test people. The network must be on the CPU."""
        torch.manual_seed(0)
        before = self._ask_before("test")
        parts = zip(before.crops.split(CHUNK), before.resting.split(CHUNK), strict=True)
        now = torch.cat([self._network(*part)[0] for part in parts])
        is_face = before.cues[:, 0] > 0.5
        moved = Cues(*(now - before.cues)[is_face].abs().mean(dim=0).tolist())
        return {
            "cue_drift_face_verdicts": ((now[:, 0] > 0.5) != is_face).float().mean().item(),
            "cue_drift_yaw_degrees": moved.yaw,
            "cue_drift_box_sides": max(moved.shift_x, moved.shift_y),
        }

    @torch.no_grad()
    def _ask_before(self, split: str) -> Answers:
        faces = _unlabelled_faces(self._clips, split)
        count = min(max(FEWEST_CROPS, CROPS_A_FACE * len(faces.pictures)), MOST_CROPS)
        batches, parts = Batches(faces, CHUNK, torch.device("cpu")), []
        for _ in range(count // CHUNK):
            batch = batches.next()
            resting = torch.stack(list(draw_resting(batch.cues).values()), dim=1)
            parts.append((batch.crops.byte(), resting, *self._before(batch.crops, resting)))
        return Answers(*map(torch.cat, zip(*parts, strict=True)))


def _unlabelled_faces(clips: Clips, split: str) -> Faces:
    ids = [crop_id for clip in clips.split(split) for crop_id in clip.crops]
    ids = ids[:: 1 + len(ids) // MOST_FACES]
    pictures = [clips.picture(crop_id, False, MIDDLE_PX) for crop_id in ids]
    pictures += [draw_clutter(seed) for seed in ids[::FACES_TO_A_CLUTTER]]
    is_face = np.arange(len(pictures)) < len(ids)

    def unknown(*shape: int) -> np.ndarray:
        return np.full((len(pictures), *shape), np.nan, np.float32)

    return Faces(
        pictures=np.array([cv2.resize(picture, (PICTURE_PX,) * 2) for picture in pictures]),
        box=np.where(is_face[:, None], FACE_BOX, NO_FACE).astype(np.float32),
        cues=unknown(len(Cues._fields)),
        roll=unknown(),
        eyes=unknown(2, 4),
        mouth=unknown(3),
        face_weight=is_face.astype(np.float32),
        background_weight=np.where(is_face, 1, FACES_TO_A_CLUTTER).astype(np.float32),
        decoys=np.array([[len(ids), *FACE_BOX]], np.float32),
    )
