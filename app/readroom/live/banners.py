"""Which alerts the instructor is shown just now, and the one action that each offers."""

from collections.abc import Iterable

from readroom.lectures.messages import Message
from readroom.lectures.wording import describe_alert, describe_ending
from readroom.scoring.alerts import Alert, Kind, Source
from readroom.text import clock

RECOVERY_SHOWN_S = 60
TIRED_AFTER_S = 25 * 60  # without a break


def banners(
    alerts: Iterable[Alert], at: int, threshold: int, is_covered: bool, unbroken_s: int
) -> list[Message]:
    """A drop that goes on to cross the threshold is one piece of news, so it gets one banner."""
    current = [a for a in alerts if a.ended_at is None or at - a.ended_at < RECOVERY_SHOWN_S]
    current.sort(key=lambda alert: (alert.ended_at is None, alert.ended_at, alert.raised_at))
    by_subject = {(alert.source, alert.kind == Kind.CONFUSION): alert for alert in current}
    shown = []
    for alert in by_subject.values():
        if alert.recovered_at is not None:
            tone, text = "recovered", describe_ending(alert)
        elif alert.lapsed_at is not None or alert.dismissed_at is not None:
            continue
        elif alert.source == Source.CAMERA and not is_covered:
            since = clock(alert.since)
            tone, text = "unknown", f"Whether the alert from {since} still holds is unknown."
        else:
            tone, text = "warning", describe_alert(alert, threshold)
        action = _action(alert, unbroken_s) if tone == "warning" else None
        key = {"kind": alert.kind, "source": alert.source, "raised_at": alert.raised_at}
        shown.append(key | {"tone": tone, "text": text, "action": action})
    return shown


def _action(alert: Alert, unbroken_s: int) -> str:
    """The camera only guesses, so ask. What learners have said needs no second asking."""
    if alert.kind != Kind.CONFUSION and unbroken_s >= TIRED_AFTER_S:
        return "break"
    return "check_in" if alert.source == Source.CAMERA else "dismiss"
