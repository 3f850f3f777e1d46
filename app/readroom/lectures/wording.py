"""What alerts, signals and answers are called, the same live and afterwards."""

from readroom.scoring.alerts import Alert, Kind, Source
from readroom.scoring.check_ins import ANSWERS
from readroom.scoring.signals import Signal
from readroom.text import clock, counted

SIGNAL_WORDS = {
    Signal.LOST: "I'm lost",
    Signal.SLOWER: "Slower",
    Signal.FASTER: "Faster",
    Signal.GOT_IT: "Got it",
}
ANSWER_WORDS = dict(
    zip(ANSWERS, ("Not at all", "Barely", "Partly", "Mostly", "Fully"), strict=True)
)


def describe_alert(alert: Alert, threshold: int, is_past: bool = False) -> str:
    """What happened, since when, on how many learners, and how we know."""
    since, score, usual = clock(alert.since), alert.score or 0, alert.usual or 0
    is_, fallen, sees = ("was", "fell", "saw") if is_past else ("is", "has fallen", "sees")
    if alert.source == Source.LEARNERS:
        among = f"{alert.read} of {counted(alert.present, 'learner')}"
        result = f"{score:.1f} of 5 at the check-in of {since}, from {among}"
        return {
            Kind.THRESHOLD: f"The class said it was not following: {result}.",
            Kind.DROP: f"Answers fell from {usual:.1f} to {result}.",
            Kind.CONFUSION: f"{among} said “I'm lost”, starting at {since}.",
        }[alert.kind]
    read = f"{counted(alert.read, 'learner')} read"
    among = f"with {read}" if alert.affected is None else f"in {alert.affected} of {read}"
    return {
        Kind.THRESHOLD: f"The class {is_} disengaged: below {threshold} since {since}, {among}.",
        Kind.DROP: f"Attention {fallen} from {usual:.0f} to {score:.0f} since {since}, {among}.",
        Kind.CONFUSION: f"The camera (experimental) {sees} confusion since {since}, {among}.",
    }[alert.kind]


def describe_ending(alert: Alert) -> str:
    if alert.recovered_at is None:
        by_then = f" by {clock(alert.lapsed_at)}, when it lapsed" if alert.lapsed_at else ""
        return f"No recovery was seen{by_then}."
    when = clock(alert.recovered_at)
    if alert.kind == Kind.CONFUSION:
        is_said = alert.source == Source.LEARNERS
        return f"They said “Got it” by {when}." if is_said else f"Confusion eased at {when}."
    if alert.source == Source.LEARNERS:
        return f"The answers recovered at {when}."
    return f"The class recovered at {when}."
