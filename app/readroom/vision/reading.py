"""The values that pass through the reader, in the order of the network's inputs and outputs."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple


class Box(NamedTuple):
    """A square on a face, in pixels."""

    x: float  # of the centre
    y: float
    side: float

    def distance(self, other: "Box") -> float:
        """Between the centres, in sides of the larger box."""
        return max(abs(self.x - other.x), abs(self.y - other.y)) / max(self.side, other.side)


class Region(NamedTuple):
    """A part of a picture, in its widths and heights. The defaults are all of it."""

    left: float = 0.0
    top: float = 0.0
    right: float = 1.0
    bottom: float = 1.0


class Cues(NamedTuple):
    """What the network sees in one crop."""

    face: float  # probability
    shift_x: float  # from the given box to the face, in sides
    shift_y: float
    log_scale: float
    yaw: float  # degrees, positive toward the picture's left
    pitch: float  # degrees, positive up
    gaze: float  # degrees of the eyes' turn within the head, signed as yaw
    eye_opening: float  # lid gap over eye width
    eyes_closed: float  # probability
    mouth_open: float  # 0 shut, 1 a full yawn
    smile: float  # probability
    frown: float  # standard deviations above other faces
    puzzlement: float


class Resting(NamedTuple):
    """A learner's own cues while watching the class. The defaults face the camera."""

    yaw: float = 0.0
    pitch: float = 0.0
    gaze: float = 0.0
    eye_opening: float = 0.0  # unknown, so that no opening counts as drooping
    eyes_closed: float = 0.0
    frown: float = 0.0
    puzzlement: float = 0.0


class States(NamedTuple):
    """The expected level of each branch, from 0 to `TOP_LEVEL`."""

    boredom: float
    engagement: float
    confusion: float
    frustration: float


TOP_LEVEL = 3


@dataclass(frozen=True, slots=True)
class Reading:
    box: Box  # in the pixels of the frame as it was given
    cues: Cues
    states: States


class Unknown(StrEnum):
    """Why a frame gave no reading. None of these says anything about attention."""

    OUT_OF_VIEW = "out_of_view"
    TOO_DARK = "too_dark"
    BACKLIT = "backlit"
    TOO_FAR = "too_far"
    COVERED = "covered"
    FROZEN = "frozen"
