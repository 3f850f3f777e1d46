"""Folding a lecture's log into its figures, alerts and check-ins. The same log gives the same."""

import math
from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from readroom.scoring.agreement import Sums, Tally
from readroom.scoring.alerts import DEFAULT_THRESHOLD, Alert, Alerts, Cause, Sensitivity
from readroom.scoring.buckets import BUCKET_S
from readroom.scoring.camera_alerts import CameraAlerts
from readroom.scoring.check_ins import OPEN_S, Answered, Asked, CheckIn, OpenCheckIn, random_gap_s
from readroom.scoring.classroom import Classroom, ClassSecond, Joined, Left, Seen
from readroom.scoring.index import Coefficients
from readroom.scoring.learner_alerts import LearnerAlerts
from readroom.scoring.markers import Marker, stretch_at, stretches
from readroom.scoring.signals import Signalled, Signals

# A check-in is compared with this much of the camera, if that much of it is known.
PRECEDING_S, PRECEDING_KNOWN_S = 30, 10


@dataclass(frozen=True, slots=True)
class Marked:
    """Every marker that the lecture had at `at`."""

    at: float
    markers: Sequence[Marker]


@dataclass(frozen=True, slots=True)
class Dismissed:
    at: float
    cause: Cause


@dataclass(frozen=True, slots=True)
class Decided:
    """The owner's alerts, for the processes that only follow."""

    alerts: Sequence[Alert]


Entry = Decided | Joined | Seen | Left | Signalled | Asked | Answered | Marked | Dismissed
# Each replaces any earlier form of itself, but for a named learner's joining: the first stands.
Revision = Alert | CheckIn | Sums | Joined


@dataclass(frozen=True)
class Rules:
    coefficients: Coefficients = field(default_factory=Coefficients)
    threshold: int = DEFAULT_THRESHOLD
    sensitivity: Sensitivity = Sensitivity.NORMAL
    check_in_minutes: int = 0  # the mean time between random check-ins; 0 for none
    seed: str = ""  # of those times


@dataclass(frozen=True)
class Past:
    """What an earlier owner of the lecture stored."""

    markers: Sequence[Marker] = ()
    alerts: Sequence[Alert] = ()
    check_ins: Sequence[CheckIn] = ()
    sums: Sums = field(default_factory=Sums)
    turnover: float = 0


class Fold:
    def __init__(self, rules: Rules, past: Past) -> None:
        self.classroom = Classroom(rules.coefficients)
        self.signals = Signals()
        self.alerts = Alerts(past.alerts)
        self.markers, self.stretches = past.markers, stretches(past.markers)
        self._marked_at = -math.inf
        self.check_ins = list(past.check_ins)  # those that have closed
        self.asking: OpenCheckIn | None = None
        self._rules, limits = rules, rules.sensitivity.limits
        self._camera_alerts = CameraAlerts(self.alerts, rules.threshold, limits, past.turnover)
        self._learner_alerts = LearnerAlerts(self.alerts, rules.threshold, limits)
        self._tally = Tally(past.sums)
        self._preceding: deque[ClassSecond] = deque(maxlen=PRECEDING_S)
        self._scores_when_asked: dict[str, float] = {}
        self._unasked_s = 0  # of teaching, with someone present
        self._has_asked = False
        self._revisions: list[Revision] = []

    def apply(self, entry: Entry) -> None:
        if isinstance(entry, Seen | Joined | Left):
            self.classroom.apply(entry)
            if isinstance(entry, Joined) and entry.identity and not entry.identity.simulated:
                self._revisions.append(entry)
        elif isinstance(entry, Signalled):
            self.signals.apply(entry)
        elif isinstance(entry, Asked):
            self._ask(int(entry.at))
        elif isinstance(entry, Answered):
            if self.asking and self.asking.at == entry.check_in:
                self.asking.answers.setdefault(entry.seat, entry.answer)
        elif isinstance(entry, Marked):
            if entry.at >= self._marked_at:
                self._marked_at = entry.at
                self.markers, self.stretches = entry.markers, stretches(entry.markers)
        elif isinstance(entry, Decided):
            for alert in () if self.alerts.is_judge else entry.alerts:
                self.alerts.adopt(alert)
        else:
            self.alerts.dismiss(entry.cause, int(entry.at))

    def second(self, at: int) -> ClassSecond:
        stretch = stretch_at(self.stretches, at)
        second = self.classroom.second(at, is_read=not stretch.is_break)
        self.signals.fade(at)
        self._camera_alerts.step(second, stretch.suspends_camera_alerts)
        counts = self.signals.counts(() if stretch.is_break else self.classroom)
        self._learner_alerts.step(at, self.signals, self.classroom, stretch.is_break)
        self._preceding.append(second)
        self._keep_asking(second, stretch.is_break)
        return replace(second, signals=counts, turnover=self._camera_alerts.levels.turnover)

    @property
    def is_time_to_ask(self) -> bool:
        """For a random check-in, which the owner then logs like any other."""
        minutes, seed = self._rules.check_in_minutes, f"{self._rules.seed} {len(self.check_ins)}"
        return bool(minutes) and self._unasked_s >= random_gap_s(seed, minutes)

    def close_check_in(self, at: int, may_alert: bool = False) -> None:
        asking, self.asking = self.asking, None
        if asking is None:
            return
        check_in = asking.pooled()
        if may_alert:
            self._learner_alerts.take(at, check_in, self.check_ins)
        self.check_ins.append(check_in)
        self._revisions.append(check_in)
        if sums := self._tally.add(asking.answers, self._scores_when_asked):
            self._revisions.append(sums)
        self._scores_when_asked = {}

    def recap(self, at: float) -> list[Entry]:
        """For a fold that has missed some of the log. To one that has not, it adds nothing."""
        entries: list[Entry] = [*self.signals]
        if self.alerts.is_judge:
            entries.append(Decided(list(self.alerts.all.values())))
        if asking := self.asking:
            entries.append(Asked(asking.at))
            entries += (Answered(at, s, asking.at, answer) for s, answer in asking.answers.items())
        return entries

    def take_revisions(self) -> list[Revision]:
        revisions, self._revisions = self._revisions, []
        return [*self.alerts.take_changes(), *revisions]

    def _keep_asking(self, second: ClassSecond, is_break: bool) -> None:
        if asking := self.asking:
            asking.present = max(asking.present, second.present)
            is_complete = 0 < asking.present <= len(asking.answers)
            if is_break or is_complete or second.at - asking.at >= OPEN_S:
                self.close_check_in(second.at, may_alert=not is_break)
            elif (second.at + 1) % BUCKET_S == 0:  # a crash loses a bucket's worth at most
                self._revisions.append(asking.pooled())
        elif second.present and not is_break:
            self._unasked_s += 1

    def _ask(self, at: int) -> None:
        if self.check_ins and self.check_ins[-1].at == at and not self._has_asked:
            self.check_ins.pop()  # it was stored while open, and is open still
        is_repeat = self.asking or (self.check_ins and self.check_ins[-1].at >= at)
        if is_repeat or stretch_at(self.stretches, at).is_break:
            return
        self._has_asked = True
        self.asking, self._unasked_s = OpenCheckIn(at, len(self.classroom)), 0
        scores = defaultdict(list)
        for second in self._preceding:
            for seat, figures in second.counted.items():
                scores[seat].append(figures.score)
        self._scores_when_asked = {
            seat: sum(own) / len(own)
            for seat, own in scores.items()
            if len(own) >= PRECEDING_KNOWN_S
        }
