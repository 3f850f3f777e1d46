"""A lecture's record as its charts take it, live and afterwards."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any

from readroom.scoring.alerts import Alert
from readroom.scoring.check_ins import CheckIn
from readroom.scoring.markers import Marker, stretches
from readroom.scoring.summary import Point

Message = dict[str, Any]


def chart_data(
    points: Sequence[Point],
    alerts: Iterable[Alert],
    check_ins: Iterable[CheckIn],
    markers: Sequence[Marker] | None,
) -> Message:
    """The first three add to what a page has. Markers, if given, replace its own."""
    data: Message = {
        "points": [(*point, point.margin and round(point.margin, 1)) for point in points],
        "alerts": list(map(asdict, alerts)),
        "check_ins": list(map(check_in_data, check_ins)),
    }
    if markers is not None:
        data["markers"] = list(map(asdict, markers))
        data["breaks"] = [(part.start, part.end) for part in stretches(markers) if part.is_break]
    return data


def check_in_data(check_in: CheckIn) -> Message:
    """Rounded as it is shown, since a page would round 2.25 up where a report rounds it down."""
    return asdict(check_in) | {"mean": check_in.mean and round(check_in.mean, 1)}
