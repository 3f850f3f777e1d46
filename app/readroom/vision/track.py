"""What the reader remembers of one camera between frames. No picture, but for a 16×12 thumbnail."""

import math
from dataclasses import dataclass, field

from cv2.typing import MatLike

from readroom.vision import lighting
from readroom.vision.frames import Frame
from readroom.vision.reading import Box, Region, Unknown
from readroom.vision.resting import RestingPose

FROZEN_AFTER_S = 10  # a live sensor never repeats itself exactly
SEARCH_EVERY_S = 10  # the whole picture, even if nothing in it changes
ELSEWHERE_SIDES = 0.8
VISITOR_S = 300  # after this long in a new place, it is the learner who has moved
THOROUGH_SEARCHES = 2  # then the chair is probably empty, and searches are made cheap
BUSY_SEARCH_EVERY = 3  # frames, for an empty picture that keeps changing


@dataclass(slots=True, eq=False)
class Track:
    resting: RestingPose = field(default_factory=RestingPose)
    box: Box | None = None  # where the face was last seen, in the pixels of `Frame.grey`
    is_following: bool = False
    why_lost: Unknown = Unknown.OUT_OF_VIEW
    to_search: Region | None = None  # None is the whole picture
    _left_place: Box | None = None
    _left_place_at: float = 0.0
    _fingerprint: int = 0
    _changed_at: float = 0.0
    _searched: MatLike | None = None
    _searched_whole_at: float = -math.inf
    _vain_searches: int = 0
    _changed_frames: int = 0
    _has_changed: bool = False  # since the last search of the whole picture

    def is_frozen(self, frame: Frame, at: float) -> bool:
        fingerprint = hash(frame.grey[::7, ::7].tobytes())
        if fingerprint != self._fingerprint:
            self._fingerprint, self._changed_at = fingerprint, at
        return at - self._changed_at >= FROZEN_AFTER_S

    @property
    def is_newly_lost(self) -> bool:
        return self._vain_searches < THOROUGH_SEARCHES

    @property
    def seeks_profiles(self) -> bool:
        """They are over half the cost, and a picture that had none has none until it changes."""
        return self.to_search is None and (self.is_newly_lost or self._has_changed)

    def plan_search(self, frame: Frame, at: float) -> bool:
        """Whether a search is due. If so, `to_search` says where."""
        self.to_search = None
        if self._searched is None:
            return True
        # A face can have appeared only where the picture differs from the last one searched.
        changed = lighting.changed_region(self._searched, lighting.thumbnail(frame.grey))
        self._has_changed |= changed is not None
        if at - self._searched_whole_at >= SEARCH_EVERY_S:
            return True
        if changed is None or self.is_newly_lost:
            return changed is not None
        self.to_search = changed
        self._changed_frames += 1
        return self._changed_frames % BUSY_SEARCH_EVERY == 0

    def own_place(self, at: float) -> Box | None:
        """Where the learner was, while the face found elsewhere since may be a visitor's."""
        return self._left_place if at - self._left_place_at < VISITOR_S else None

    def return_to(self, box: Box) -> None:
        self.box, self._left_place = box, None

    def found(self, box: Box, at: float) -> None:
        is_elsewhere = self.box and box.distance(self.box) > ELSEWHERE_SIDES
        if is_elsewhere and not self.is_following and not self.own_place(at):
            self._left_place, self._left_place_at = self.box, at
        self.box, self.is_following = box, True
        self._searched, self._vain_searches = None, 0

    def searched_in_vain(self, frame: Frame, at: float, too_far: Box | None) -> None:
        self._searched = lighting.thumbnail(frame.grey)
        self._vain_searches += 1
        if self.to_search is None:
            self._searched_whole_at, self._has_changed = at, False
        self.box = too_far or self.box
        self.why_lost = Unknown.TOO_FAR if too_far else lighting.diagnose(self._searched)
