"""A room as its instructor sees it."""

import math
from typing import NamedTuple

from readroom.lectures.messages import Message, check_in_data
from readroom.live.banners import banners
from readroom.live.room import Room
from readroom.scoring.alerts import has_coverage
from readroom.scoring.classroom import Figures, Identity
from readroom.scoring.index import for_page

NAMES_A_PAGE = 100  # a thousand rows a second would be neither light nor readable


class NamesWanted(NamedTuple):
    page: int = 1
    search: str = ""


def this_second(room: Room, wanted: NamesWanted = NamesWanted()) -> Message:  # noqa: B008
    second, sought = room.latest, wanted.search.casefold()
    found = [row for row in second.named.items() if sought in row[0].name.casefold()]
    page = min(wanted.page, max(math.ceil(len(found) / NAMES_A_PAGE), 1))
    found.sort(key=lambda row: _table_order(row[0]))
    named = found[(page - 1) * NAMES_A_PAGE : page * NAMES_A_PAGE]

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
        "names": {"all": len(second.named), "found": len(found), "page": page},
        "unsaved": room.is_unsaved,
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
