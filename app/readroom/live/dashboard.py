"""A room as its instructor sees it."""

from readroom.lectures.messages import Message, check_in_data
from readroom.live.banners import banners
from readroom.live.room import Room
from readroom.scoring.alerts import has_coverage
from readroom.scoring.classroom import Figures, Identity
from readroom.scoring.index import for_page


def this_second(room: Room) -> Message:
    second = room.latest
    named = sorted(second.named.items(), key=lambda row: _table_order(row[0]))

    def shown(figures: Figures | None) -> list[int] | None:
        return for_page(figures.shown, room.coefficients) if figures else None

    return this_instant(room) | {
        "at": max(second.at, 0),
        "cameras": room.allows_cameras,
        "locked": room.lecture.is_locked,
        "figures": shown(second.figures),
        "direction": room.direction,
        "read": second.read,
        "present": second.present,
        "covered": has_coverage(second.read, second.present),
        "more_needed": second.more_needed,
        "named": [(who.name, int(who.simulated), shown(own), who.key) for who, own in named],
        "unsaved": room.recorder.is_failing,
    }


def this_instant(room: Room) -> Message:
    """What can change between two seconds."""
    fold, second = room.fold, room.latest
    rested_at = max((part.end or 0 for part in fold.stretches if part.is_break), default=0)
    is_covered = has_coverage(second.read, second.present)
    alerts, unbroken_s = fold.alerts.all.values(), second.at - rested_at
    return {
        "signals": fold.signals.counts(fold.classroom)._asdict(),
        "asking": fold.asking and check_in_data(fold.asking.pooled()),
        "activity": room.stretch.activity,
        "on_break": room.stretch.is_break,
        "banners": banners(alerts, second.at, room.lecture.threshold, is_covered, unbroken_s),
    }


def _table_order(who: Identity) -> tuple[bool, str, str]:
    """Real people first, then by name; never by score."""
    return who.simulated, who.name.casefold(), who.key
