"""A learner's resting pose: taken by the camera check, then allowed to follow posture a little."""

import math
from statistics import median

from readroom.vision.reading import Cues, Resting

CHECK_S = 3.0
CHECK_INTERVAL_S = 0.4  # more frames than usual, so that the median shrugs off a blink
CHECK_GAP_S = 2.0  # of a stretch without a face, no more than this counts as time checked

POSTURE_DEGREES = 12  # nearer than this is posture; further is looking elsewhere
DRIFT_TIME_S = 180
MOST_DRIFT_DEGREES = 10  # from the checked pose, so that no slow turn can become the new normal
TURNED_DEGREES = 25
RETAKE_AFTER_S = 120
RETAKE_FORGIVES_S = 3  # a second not turned takes back this many that were


class RestingPose:
    def __init__(self, checked: Resting | None = None) -> None:
        """Without `checked`, the next `CHECK_S` seconds of face are the camera check."""
        self.checked = checked
        self.now = checked or Resting()
        self._samples: list[Cues] = []
        self._checked_s = 0.0
        self._turned_s = 0.0  # signed as yaw
        self._seen_at: float | None = None

    @property
    def check_progress(self) -> float:
        return 1.0 if self.checked else self._checked_s / CHECK_S

    @property
    def suggests_retake(self) -> bool:
        return abs(self._turned_s) >= RETAKE_AFTER_S

    def looks_down(self, cues: Cues) -> bool:
        """Down at the desk, rather than down and away."""
        is_ahead = abs(cues.yaw - self.now.yaw) < TURNED_DEGREES
        return is_ahead and self.now.pitch - cues.pitch > POSTURE_DEGREES

    def observe(self, cues: Cues, at: float) -> None:
        elapsed = 0.0 if self._seen_at is None else at - self._seen_at
        self._seen_at = at
        if self.checked is None:
            self._check(cues, min(elapsed, CHECK_GAP_S))
        else:
            self._follow_posture(cues, self.checked, min(elapsed, 10))

    def finish_check(self) -> None:
        """Settle for the faces seen so far, if any."""
        if self._samples:
            medians = (median(getattr(c, name) for c in self._samples) for name in Resting._fields)
            self.checked = self.now = Resting(*medians)
            self._samples = []

    def _check(self, cues: Cues, elapsed: float) -> None:
        self._samples.append(cues)
        self._checked_s += elapsed
        if self._checked_s >= CHECK_S:
            self.finish_check()

    def _follow_posture(self, cues: Cues, checked: Resting, elapsed: float) -> None:
        yaw, pitch = cues.yaw - self.now.yaw, cues.pitch - self.now.pitch
        if abs(yaw) > TURNED_DEGREES:
            same_way = yaw * self._turned_s >= 0
            so_far = min(abs(self._turned_s), RETAKE_AFTER_S) if same_way else 0
            self._turned_s = math.copysign(so_far + elapsed, yaw)
            return
        left = max(0, abs(self._turned_s) - RETAKE_FORGIVES_S * elapsed)
        self._turned_s = math.copysign(left, self._turned_s)
        if math.hypot(yaw, pitch) < POSTURE_DEGREES:
            share = elapsed / DRIFT_TIME_S
            self.now = self.now._replace(
                yaw=_near(checked.yaw, self.now.yaw + share * yaw),
                pitch=_near(checked.pitch, self.now.pitch + share * pitch),
            )


def _near(checked: float, drifted: float) -> float:
    return min(max(drifted, checked - MOST_DRIFT_DEGREES), checked + MOST_DRIFT_DEGREES)
