"""The second teacher: SigLIP, asked zero-shot how far each face is from a neutral one."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch
import transformers
from rich.progress import track
from torch.nn.functional import normalize

from readroom.datasets.corpus import Photo
from readroom.datasets.mesh import Floats
from readroom.terminal import stderr
from readroom.training.pretrained import load_torchvision
from readroom.vision.footage import read_still

SIGLIP = "google/siglip-base-patch16-224"
SIGLIP_PX = 224
CROP_SIDES = 1.3  # little more than the face, so that the scene does not colour the answer
BATCH = 32

NEUTRAL = ("a calm, neutral expression", "a relaxed, expressionless face", "a blank expression")
# Each sign is its own prompts minus their opposites.
PROMPTS = {
    "frown": (
        ("a frustrated expression", "an angry frown", "an annoyed scowl and furrowed brows"),
        NEUTRAL,
    ),
    "puzzlement": (
        ("a confused expression", "a puzzled look", "a perplexed look and knitted brows"),
        NEUTRAL,
    ),
    "smile": (("a happy smile", "a big grin", "a laughing face"), NEUTRAL),
    "eyes_closed": (
        ("closed eyes", "both eyes shut", "eyes closed, asleep"),
        ("open eyes", "both eyes open", "eyes open, looking at the camera"),
    ),
}


def rate_photos(photos: Sequence[Photo], boxes: Floats, cache: Path) -> dict[str, Floats]:
    """Each sign's raw score per photo. NaN without a box, and for Pointing'04's blank faces."""
    load_torchvision()
    model = transformers.AutoModel.from_pretrained(SIGLIP).eval()
    saved = cache / "siglip.npy"
    with torch.inference_mode():
        if not saved.exists():
            np.save(saved, _embed_faces(model, photos, boxes))
        faces = np.load(saved)
        return {
            sign: faces @ (_embed_prompts(model, present) - _embed_prompts(model, absent))
            for sign, (present, absent) in PROMPTS.items()
        }


def _embed_prompts(model: Any, looks: Sequence[str]) -> Floats:
    texts = [f"a close-up photo of a person with {look}." for look in looks]
    tokenizer = transformers.AutoTokenizer.from_pretrained(SIGLIP)
    tokens = tokenizer(texts, padding="max_length", max_length=64, return_tensors="pt")
    return np.asarray(normalize(model.text_model(**tokens).pooler_output).mean(dim=0))


def _embed_faces(model: Any, photos: Sequence[Photo], boxes: Floats) -> Floats:
    embeddings = np.full((len(photos), model.config.vision_config.hidden_size), np.nan, np.float32)
    wanted = [i for i, photo in enumerate(photos) if not photo.pose and np.isfinite(boxes[i, 0])]
    for start in track(range(0, len(wanted), BATCH), "Expressions", console=stderr):
        rows = wanted[start : start + BATCH]
        crops = torch.from_numpy(np.stack([_crop(photos[i].path, boxes[i]) for i in rows]))
        with torch.autocast("cpu", torch.bfloat16):
            pooled = model.vision_model(crops.permute(0, 3, 1, 2) / 127.5 - 1).pooler_output
        embeddings[rows] = normalize(pooled.float()).numpy()
    return embeddings


def _crop(path: Path, box: Floats) -> cv2.typing.MatLike:
    x, y, side = map(float, box)
    size = round(side * CROP_SIDES)
    rgb = cv2.cvtColor(read_still(str(path)), cv2.COLOR_BGR2RGB)
    patch = cv2.getRectSubPix(rgb, (size, size), (x, y))
    return cv2.resize(patch, (SIGLIP_PX, SIGLIP_PX), interpolation=cv2.INTER_CUBIC)
