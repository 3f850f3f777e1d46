"""A lecture's moments: dips and recoveries of the score, and peaks of each state."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from readroom.scoring.alerts import COVERAGE_FLOOR, Sensitivity
from readroom.scoring.buckets import BUCKET_S
from readroom.scoring.check_ins import OPEN_S, CheckIn, as_points
from readroom.scoring.episodes import LONGEST_GAP_S, Episode, Series, rises
from readroom.scoring.learner_alerts import fallen_answers, low_answers, speaks_for_the_class
from readroom.scoring.markers import Stretch
from readroom.scoring.summary import Point, in_stretches
from readroom.vision.reading import TOP_LEVEL, States

DIP, RECOVERY, LOST, CHECK_IN = "dip", "recovery", "lost", "check_in"
SIGNALS = (LOST, "slower", "faster")
TROUBLES = (DIP, LOST, CHECK_IN)
LEAST_POINTS, LEAST_STATE_PERCENT, LEAST_SIGNAL_PERCENT = 8, 8, 10
AFTERWARDS = 12  # the buckets that show what a dip recovered to
LONG_S = 600  # past this, lasting longer does not make a moment matter more
CHECK_IN_SPEAKS_FOR_S = 120
WEIGHTS, OTHER_WEIGHT = {DIP: 1, LOST: 0.6, "confusion": 0.5}, 0.3
TOGETHER_S = 45


@dataclass(frozen=True)
class Moment:
    kind: str  # one of those above, or the state that peaked
    start: int
    end: int
    before: float | None  # a score, a percentage, or a check-in's mean answer
    during: float

    @property
    def weight(self) -> float:
        """Size by length. A state or a recovery counts less, as it often retells a dip."""
        if self.kind == CHECK_IN:
            return (100 - as_points(self.during)) * math.sqrt(CHECK_IN_SPEAKS_FOR_S) / 2
        size = abs(self.during - (self.before or 0))
        share = WEIGHTS.get(self.kind, OTHER_WEIGHT)
        return share * size * math.sqrt(min(self.end - self.start, LONG_S))


def find_moments(
    timeline: Sequence[Point],
    parts: Sequence[Stretch],
    check_ins: Sequence[CheckIn],
    threshold: int,
) -> list[Moment]:
    """Most telling first. Breaks have none; exercises and discussions none by the camera."""
    if not timeline:
        return []
    columns = dict(zip(Point._fields, np.array(timeline, float).T, strict=True))
    moments = [
        *_by_camera(columns, parts),
        *_signalled(columns, parts),
        *_check_ins(check_ins, threshold),
    ]
    return sorted(moments, key=lambda moment: -moment.weight)


def together(ranked: Sequence[Moment]) -> list[list[Moment]]:
    """Those that begin at about the same time are one story, told by the first of them."""
    stories: list[list[Moment]] = []
    for moment in ranked:
        for story in stories:
            is_alike = (moment.kind == RECOVERY) == (story[0].kind == RECOVERY)
            if is_alike and abs(moment.start - story[0].start) <= TOGETHER_S:
                story.append(moment)
                break
        else:
            stories.append([moment])
    return stories


def _by_camera(columns: dict[str, Series], parts: Sequence[Stretch]) -> Iterator[Moment]:
    read = columns["read"]
    suspended = in_stretches(columns["start"], parts, lambda part: part.suspends_camera_alerts)
    usable = (read > 0) & (read >= COVERAGE_FLOOR * columns["present"]) & ~suspended
    usable &= read >= COVERAGE_FLOOR * _typical(read)
    known = {name: column[usable] for name, column in columns.items()}
    starts, scores, turnover = known["start"], known["score"], known["turnover"]

    def is_turnover(episode: Episode, size: float) -> bool:
        before = turnover[max(episode.first - AFTERWARDS, 0) : episode.first + 1]
        return bool(abs(turnover[episode.first : episode.end].mean() - before.mean()) > size / 2)

    for dip in rises(starts, turnover - scores, known["read"], LEAST_POINTS):
        low = float(scores[dip.first : dip.end].mean())
        start, end = _span(starts, dip)
        yield Moment(DIP, start, end, min(low + dip.height, 100), low)
        after = slice(dip.end, dip.end + AFTERWARDS)
        if dip.end < len(starts) and starts[dip.end] - end <= LONGEST_GAP_S:
            until = int(starts[after][-1]) + BUCKET_S
            yield Moment(
                RECOVERY, int(starts[dip.end]), until, low, float(np.median(scores[after]))
            )
    for state in States._fields:
        percent = 100 * known[state] / TOP_LEVEL
        for peak in rises(starts, percent, known["read"], LEAST_STATE_PERCENT):
            high = peak.level + peak.height
            # Coming back to the lecture's usual level is no peak.
            if high - np.median(percent) >= peak.height / 2 and not is_turnover(peak, peak.height):
                yield Moment(state, *_span(starts, peak), peak.level, high)


def _signalled(columns: dict[str, Series], parts: Sequence[Stretch]) -> Iterator[Moment]:
    present = columns["present"]
    usable = present >= max(COVERAGE_FLOOR * _typical(present), 1)
    usable &= ~in_stretches(columns["start"], parts)
    starts, present = columns["start"][usable], present[usable]
    for signal in SIGNALS:
        said = columns[signal][usable]
        percent = 100 * said / present
        for peak in rises(starts, percent, present, LEAST_SIGNAL_PERCENT, percent.min(initial=100)):
            inside = slice(peak.first, peak.end)
            if said[inside].max() >= min(2, present[inside].max()):  # one learner is not the class
                yield Moment(signal, *_span(starts, peak), peak.level, float(percent[inside].max()))


def _check_ins(check_ins: Sequence[CheckIn], threshold: int) -> Iterator[Moment]:
    least = Sensitivity.NORMAL.limits.answer_drop
    for place, one in enumerate(check_ins):
        if speaks_for_the_class(one) and (
            found := fallen_answers(one, check_ins[:place], least) or low_answers(one, threshold)
        ):
            yield Moment(CHECK_IN, one.at, one.at + OPEN_S, found.usual, found.score or 0)


def _typical(counts: Series) -> float:
    """As learners saw it, so that the long minutes when one sat alone do not set it."""
    return float((counts**2).sum() / max(counts.sum(), 1))


def _span(starts: Series, episode: Episode) -> tuple[int, int]:
    return int(starts[episode.first]), int(starts[episode.end - 1]) + BUCKET_S
