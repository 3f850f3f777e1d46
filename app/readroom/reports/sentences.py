"""A lecture in a few plain sentences."""

from readroom.lectures.taught import Taught
from readroom.lectures.wording import SIGNAL_WORDS
from readroom.scoring.alerts import Kind, Source
from readroom.scoring.buckets import BUCKET_S
from readroom.scoring.moments import CHECK_IN, DIP, RECOVERY, SIGNALS, Moment
from readroom.scoring.signals import Signal
from readroom.scoring.summary import in_stretches
from readroom.text import clock, counted

LEAST_TO_JUDGE_S = 120
EXPERIMENTAL = ("confusion", "frustration")


def lasting(seconds: float) -> str:
    return (
        counted(round(seconds / 60), "minute")
        if seconds >= 90
        else counted(round(seconds), "second")
    )


def describe_moment(moment: Moment) -> str:
    at, length = clock(moment.start), lasting(moment.end - moment.start)
    before, during = moment.before or 0, moment.during
    if moment.kind == DIP:
        return (
            f"Attention fell from {before:.0f} to {during:.0f} at {at} and stayed low for {length}"
        )
    if moment.kind == RECOVERY:
        return f"Attention recovered from {before:.0f} to {during:.0f} at {at}"
    if moment.kind in SIGNALS:
        said = SIGNAL_WORDS[Signal(moment.kind)]
        return f"Up to {during:.0f}% said “{said}” in the {length} from {at}"
    if moment.kind == CHECK_IN:
        down = f", down from {before:.1f}" if before else ""
        return f"The check-in at {at} averaged {during:.1f} of 5{down}"
    state = moment.kind.capitalize() + " (experimental)" * (moment.kind in EXPERIMENTAL)
    return f"{state} rose from {before:.0f}% to {during:.0f}% at {at}, for {length}"


def is_too_short(taught: Taught) -> bool:
    return BUCKET_S * len(taught.timeline) < LEAST_TO_JUDGE_S


def opening(taught: Taught) -> list[str]:
    summary, moments = taught.summary, taught.moments
    if not taught.timeline:
        return ["Nobody joined this lecture."]
    if in_stretches([point.start for point in taught.timeline], taught.stretches).all():
        return ["All of this lecture is marked as a break, so nothing counts."]
    sentences = []
    if dips := [moment for moment in moments if moment.kind == DIP]:
        sentences.append(describe_moment(dips[0]))
    elif raised := [
        a for a in taught.alerts if a.source == Source.CAMERA and a.kind != Kind.CONFUSION
    ]:
        sentences.append(
            f"The camera raised {counted(len(raised), 'alert')} from {clock(raised[0].since)} on, "
            "but no dip stands out from this class's usual ups and downs"
        )
    elif taught.mean_score is not None:
        is_brief = taught.read_span_s < LEAST_TO_JUDGE_S
        sentences.append(
            "Too little was read to look for dips"
            if is_brief
            else "No clear dip in attention was found"
        )
    if peaks := [moment for moment in moments if moment.kind == "confusion"]:
        highest = max(peaks, key=lambda moment: moment.during)
        sentences[0] += f"; confusion (experimental) was highest at {clock(highest.start)}"
    if len(dips) > 1:
        sentences.append(f"The lecture had {counted(len(dips) - 1, 'other dip')}")
    for kind in (CHECK_IN, *SIGNALS):
        sentences += [describe_moment(moment) for moment in moments if moment.kind == kind][:1]

    if taught.mean_score is not None:
        sentences.append(
            f"The class scored {taught.mean_score:.0f} overall, typically from "
            f"{summary.typically_read} of {counted(summary.typically_present, 'learner')}"
        )
    else:
        unread = (
            ", but too few shared a readable face for a score" if taught.lecture.cameras else ""
        )
        sentences.append(f"Up to {counted(summary.most_present, 'learner')} attended{unread}")
    if taught.mean_answer:
        shown = sum(bool(check_in.counts) for check_in in taught.check_ins)
        sentences.append(
            f"Learners rated their following {taught.mean_answer:.1f} of 5, "
            f"in {counted(shown, 'check-in')}"
        )
    elif not taught.lecture.cameras:
        sentences.append("No check-in had 3 answers; check in a few times to get a line")
    return [f"{sentence}." for sentence in sentences]
