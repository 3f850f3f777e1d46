"""The starter labels as whole levels, for the architectures that learn no cues.

They are model-labelled: the rubric over the teachers' cues, against facing the camera.
"""

import zlib
from collections.abc import Sequence

import torch

from readroom.datasets.corpus import Photo
from readroom.datasets.listing import Entry, Listing
from readroom.datasets.mesh import Floats
from readroom.training.rubric import rubric
from readroom.vision.models import STARTER_LABELS
from readroom.vision.reading import Cues, Resting, States

ORIGIN = (
    f"FairFace (Kärkkäinen and Joo, CC BY 4.0), {STARTER_LABELS}; "
    "Pointing'04 (Gourier, Hall and Crowley), with its authors' poses"
)
# Of the people who are not held out.
VALIDATION_PERSON, VALIDATION_FAIRFACE_ONE_IN = "Person09", 10
OPEN_EYE = 0.3


def starter_listing(photos: Sequence[Photo], cues: Floats) -> Listing:
    now = dict(zip(Cues._fields, torch.from_numpy(cues).unbind(dim=1), strict=True))
    has_pose = now["yaw"].isfinite().tolist()
    # A sign that no teacher could judge counts as absent.
    now = {cue: v.nan_to_num(OPEN_EYE if cue == "eye_opening" else 0) for cue, v in now.items()}
    rest = {cue: torch.tensor(value) for cue, value in Resting()._asdict().items()}
    levels = rubric(now, rest).round().long().tolist()
    entries = [
        Entry(photo.path.name, photo.path, _person(photo), _split(photo), tuple(own))
        for photo, own, known in zip(photos, levels, has_pose, strict=True)
        if known
    ]
    return Listing(ORIGIN, States._fields, entries, [])


def _person(photo: Photo) -> str:
    return photo.path.parent.name if photo.pose else photo.path.name


def _split(photo: Photo) -> str:
    if photo.held_out:
        return "test"
    person = _person(photo)
    is_drawn = not photo.pose and zlib.crc32(person.encode()) % VALIDATION_FAIRFACE_ONE_IN == 0
    return "validation" if is_drawn or person == VALIDATION_PERSON else "train"
