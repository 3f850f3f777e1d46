"""Time zones: the viewer's, which page.js leaves in a cookie, and each course's own."""

from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from flask import has_request_context, request

from readroom.db.tables import Course


@cache
def zone_names() -> list[str]:
    return sorted(available_timezones())


def viewers_zone() -> str | None:
    name = request.cookies.get("readroom-zone") if has_request_context() else None
    return name if name in zone_names() else None


def zone_of(course: Course) -> ZoneInfo:
    """In which its weekdays, times of day and exports are given."""
    return ZoneInfo(course.time_zone or viewers_zone() or "UTC")
