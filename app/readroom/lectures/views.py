from dataclasses import asdict

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from readroom.accounts.access import me
from readroom.courses.views import LONGEST_TITLE, own_course
from readroom.lectures import operations, record
from readroom.scoring.index import Coefficients, for_page
from readroom.scoring.summary import summarise
from readroom.site import site
from readroom.text import one_line

blueprint = Blueprint("lectures", __name__)


@blueprint.app_template_filter()
def clock(seconds: float) -> str:
    """Lecture time, as in 12:40 or 1:02:05."""
    minutes, second = divmod(int(seconds), 60)
    hour, minute = divmod(minutes, 60)
    return f"{hour}:{minute:02}:{second:02}" if hour else f"{minute}:{second:02}"


@blueprint.post("/courses/<id:course_id>/lectures")
def start(course_id: int) -> ResponseReturnValue:
    course = own_course(course_id)
    if len(title := one_line(request.form.get("title"))) > LONGEST_TITLE:
        abort(400, f"A lecture's title may have {LONGEST_TITLE} characters at most.")
    lecture = site.db.write(operations.start_lecture, course, title, site.model_version)
    return redirect(url_for(".show", lecture_id=lecture.id))


@blueprint.get("/lectures/<id:lecture_id>")
def show(lecture_id: int) -> ResponseReturnValue:
    lecture = site.db.read(operations.find_lecture, lecture_id) or abort(404)
    is_own = operations.teaches(me(), lecture)
    if not is_own and not me().is_admin:
        abort(404)
    coefficients = Coefficients(**lecture.coefficients)
    common = {"lecture": lecture, "coefficients": coefficients, "is_own": is_own}
    if is_own and lecture.ended_at is None:
        return render_template("lectures/live.html", **common)
    timeline = site.db.read(record.read_timeline, lecture.id)
    summary = summarise(timeline)
    return render_template(
        "lectures/record.html",
        **common,
        timeline=timeline,
        summary=summary,
        figures=summary.states and for_page(summary.states, coefficients),
        alerts=[asdict(alert) for alert in site.db.read(record.read_alerts, lecture.id)],
        # An admin sees the class's figures, and no learner's.
        attendances=site.db.read(record.read_attendances, lecture.id) if is_own else None,
    )


@blueprint.post("/lectures/<id:lecture_id>/end")
def end(lecture_id: int) -> ResponseReturnValue:
    lecture = site.db.read(operations.find_lecture, lecture_id) or abort(404)
    if not operations.teaches(me(), lecture):
        abort(404)
    site.db.write(operations.end_lecture, lecture.id)
    return redirect(url_for(".show", lecture_id=lecture.id))
