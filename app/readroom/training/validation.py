"""How well a network follows its labels on held-out faces, under the training's own distortions."""

import torch
from torch import Tensor

from readroom.datasets.prepared import Faces
from readroom.training.batches import Batches
from readroom.training.readroom_net import PROBABILITIES, ReadroomNet
from readroom.vision.reading import Cues, Resting

BATCH, BATCHES = 128, 32


def validate(network: ReadroomNet, faces: Faces) -> dict[str, float]:
    """Each cue's mean absolute error, or for a yes-or-no cue its share of wrong answers."""
    torch.manual_seed(0)
    batches = Batches(faces, BATCH, torch.device("cpu"))
    resting = torch.tensor([Resting()] * BATCH)
    errors: list[Tensor] = []
    with torch.inference_mode():
        for _ in range(BATCHES):
            batch = batches.next()
            cues, _levels = network.eval()(batch.crops, resting)
            verdicts = cues.round() - batch.cues.round()
            errors.append(torch.where(network.is_probability, verdicts, cues - batch.cues).abs())
    means = torch.cat(errors).nanmean(dim=0).tolist()
    return {
        f"{name}_{'error_rate' if name in PROBABILITIES else 'mean_error'}": round(mean, 4)
        for name, mean in zip(Cues._fields, means, strict=True)
    }
