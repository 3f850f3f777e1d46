"""What a course's page needs of one lecture, small enough to read for a whole term at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress, groupby
from statistics import fmean

import numpy as np

from readroom.scoring.alerts import has_coverage
from readroom.scoring.check_ins import CheckIn, as_points
from readroom.scoring.markers import EYES_ELSEWHERE, Mark, Stretch, stretch_at
from readroom.scoring.moments import TROUBLES, Moment
from readroom.scoring.sections import Section
from readroom.scoring.summary import Point, in_stretches

Curve = list[float | None]  # a value a minute, on the scale of 0 to 100

# Minutes from a break's start or a check-in. The last ones before it are left out, because a dip
# is often why it was called, and dips tend to end whatever one does.
BEFORE_MINUTES, AFTER_BREAK_MINUTES, AFTER_CHECK_IN_MINUTES = (-10, -3), (1, 6), (1, 4)
BREAK_REACH_MINUTES = 15  # check-ins are sparse, so the nearest on either side are taken
LEAST_ACTIVITY_S = 120


@dataclass(frozen=True)
class Trace:
    """One measure of the lecture: the camera's score, or the check-ins as points."""

    curve: Curve
    by_activity: dict[str, float]  # against explaining
    after_breaks: float | None  # against before them
    after_check_ins: float | None
    teaching_mean: float | None = None  # the camera's, outside exercises and discussions


@dataclass(frozen=True)
class Digest:
    camera: Trace
    answers: Trace
    longest_stretch_s: int
    activities: list[str]
    check_ins: int
    troubles: list[tuple[int, str | None]]  # when each began, and in which topic


def digest(
    timeline: Sequence[Point],
    parts: Sequence[Stretch],
    check_ins: Sequence[CheckIn],
    activities: Sequence[Section],
    moments: Sequence[Moment],
    length: int,
) -> Digest:
    minutes = length // 60 + 1
    elsewhere = in_stretches([p.start for p in timeline], parts, lambda s: s.suspends_camera_alerts)
    teaching = [p for p in compress(timeline, ~elsewhere) if p.score is not None]
    read = [p for p in teaching if has_coverage(p.read, p.present)]
    scores = _by_minute([(p.start, p.score or 0, p.read) for p in read], minutes)
    answers = _by_minute(
        [(c.at, as_points(c.mean), c.answers) for c in check_ins if c.mean], minutes
    )
    lasting = [section for section in activities if section.seconds >= LEAST_ACTIVITY_S]
    runs = [(is_break, list(run)) for is_break, run in groupby(parts, lambda part: part.is_break)]
    spans = [(is_break, run[0].start, min(run[-1].end or length, length)) for is_break, run in runs]
    breaks = [(start // 60, end // 60) for is_break, start, end in spans if is_break]
    asked = [(one.at // 60, one.at // 60) for one in check_ins]
    return Digest(
        camera=Trace(
            scores,
            _against_explaining({s.name: s.score for s in lasting if s.name not in EYES_ELSEWHERE}),
            _change(scores, breaks, BEFORE_MINUTES, AFTER_BREAK_MINUTES),
            _change(scores, asked, BEFORE_MINUTES, AFTER_CHECK_IN_MINUTES),
            fmean([p.score or 0 for p in teaching], [p.read for p in teaching])
            if teaching
            else None,
        ),
        answers=Trace(
            answers,
            _against_explaining(
                {s.name: s.mean_answer and as_points(s.mean_answer) for s in lasting}
            ),
            _change(answers, breaks, (-BREAK_REACH_MINUTES - 3, -3), (0, BREAK_REACH_MINUTES)),
            None,
        ),
        longest_stretch_s=max(
            (end - start for is_break, start, end in spans if not is_break), default=0
        ),
        activities=[section.name for section in lasting],
        check_ins=len(check_ins),
        troubles=[
            (m.start, stretch_at(parts, m.start).topic) for m in moments if m.kind in TROUBLES
        ],
    )


def _by_minute(rows: Sequence[tuple[int, float, int]], minutes: int) -> Curve:
    """From rows of a time, a value and its weight."""
    at, values, weights = np.array(rows, float).reshape(-1, 3).T
    places = np.minimum(at // 60, minutes - 1).astype(int)
    totals, counts = (np.bincount(places, w, minutes).tolist() for w in (values * weights, weights))
    return [round(total / n, 1) if n else None for total, n in zip(totals, counts, strict=True)]


def _against_explaining(means: dict[str, float | None]) -> dict[str, float]:
    if (base := means.pop(Mark.EXPLAINING, None)) is None:
        return {}
    return {name: round(mean - base, 2) for name, mean in means.items() if mean is not None}


def _change(
    curve: Curve, events: list[tuple[int, int]], before: tuple[int, int], after: tuple[int, int]
) -> float | None:
    def known(minute: int, window: tuple[int, int]) -> list[float]:
        first, end = (max(minute + offset, 0) for offset in window)
        return [value for value in curve[first:end] if value is not None]

    sides = [(known(start, before), known(end, after)) for start, end in events]
    changes = [fmean(later) - fmean(earlier) for earlier, later in sides if earlier and later]
    return round(fmean(changes), 2) if changes else None
