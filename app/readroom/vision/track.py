"""What the reader remembers of one camera between frames. No picture, but for a 16×12 thumbnail."""

import math
from dataclasses import dataclass, field

from cv2.typing import MatLike

from readroom.vision import lighting
from readroom.vision.frames import Frame
from readroom.vision.reading import Box, Unknown
from readroom.vision.resting import RestingPose

FROZEN_AFTER_S = 10  # a live sensor never repeats itself exactly
SEARCH_EVERY_S = 10  # while nothing in the picture changes
EAGER_SEARCHES = (
    3  # after this many in vain, a busy but empty picture is searched every other frame
)


@dataclass(slots=True, eq=False)
class Track:
    resting: RestingPose = field(default_factory=RestingPose)
    box: Box | None = None  # where the face was last seen, in the pixels of `Frame.grey`
    is_following: bool = False
    why_lost: Unknown = Unknown.OUT_OF_VIEW
    _fingerprint: int = 0
    _changed_at: float = 0.0
    _searched: MatLike | None = None
    _searched_at: float = -math.inf
    _lost_frames: int = 0

    def is_frozen(self, frame: Frame, at: float) -> bool:
        fingerprint = hash(frame.grey[::7, ::7].tobytes())
        if fingerprint != self._fingerprint:
            self._fingerprint, self._changed_at = fingerprint, at
        return at - self._changed_at >= FROZEN_AFTER_S

    def is_search_due(self, frame: Frame, at: float) -> bool:
        if self._searched is None or at - self._searched_at >= SEARCH_EVERY_S:
            return True
        if not lighting.has_changed(self._searched, lighting.thumbnail(frame.grey)):
            return False
        self._lost_frames += 1
        return self._lost_frames < EAGER_SEARCHES or self._lost_frames % 2 == 0

    def found(self, box: Box) -> None:
        self.box, self.is_following = box, True
        self._searched, self._lost_frames = None, 0

    def searched_in_vain(self, frame: Frame, at: float, why: Unknown | None = None) -> None:
        self._searched, self._searched_at = lighting.thumbnail(frame.grey), at
        self.why_lost = why or lighting.diagnose(self._searched)
