from datetime import date
from zoneinfo import ZoneInfo

from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue

from readroom.admin import operations
from readroom.courses.zones import viewers_zone
from readroom.site import site
from readroom.text import one_line

blueprint = Blueprint("lectures", __name__, url_prefix="/lectures")

YEARS = range(1971, 3000)


@blueprint.get("")
def index() -> ResponseReturnValue:
    asked, courses = request.args, site.db.read(operations.course_titles)
    course_id = asked.get("course", type=int)
    if course_id not in (None, *courses):
        abort(404, "There is no such course.")
    wanted = operations.Filter(
        ZoneInfo(viewers_zone() or "UTC"),
        one_line(asked.get("q", "")[:200]),
        course_id,
        _day("since"),
        _day("until"),
        {"on": True, "off": False}.get(asked.get("cameras", "")),
    )
    found, page = site.db.read(operations.find_lectures, wanted), max(asked.get("page", 1, int), 1)
    return render_template(
        "admin/lectures.html",
        wanted=wanted,
        course_title=courses.get(course_id or 0),
        found=len(found),
        use=operations.use(found),
        months=operations.by_month(found, wanted.zone),
        lectures=site.db.read(operations.read_page, found, page),
        page=page,
        has_more=len(found) > page * operations.LECTURES_A_PAGE,
    )


def _day(name: str) -> date | None:
    day = request.args.get(name, type=date.fromisoformat)
    if request.args.get(name) and not (day and day.year in YEARS):
        abort(400, "Write a date like 2027-01-31.")
    return day
