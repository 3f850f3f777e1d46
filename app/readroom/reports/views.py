from flask import Blueprint, abort, render_template
from flask.typing import ResponseReturnValue

from readroom.accounts.access import me
from readroom.courses.operations import list_lectures
from readroom.courses.views import own_course
from readroom.lectures import operations as lectures
from readroom.lectures import record, wording
from readroom.lectures.messages import chart_data
from readroom.lectures.taught import read_taught
from readroom.reports.operations import camera_agreement
from readroom.scoring.index import Coefficients, for_page
from readroom.site import site

blueprint = Blueprint("reports", __name__)


@blueprint.get("/courses/<id:course_id>")
def course(course_id: int) -> ResponseReturnValue:
    course = own_course(course_id)
    held = site.db.read(list_lectures, course.id)
    return render_template(
        "reports/course.html", course=course, lectures=held, agreement=camera_agreement(held)
    )


@blueprint.get("/lectures/<id:lecture_id>")
def lecture(lecture_id: int) -> ResponseReturnValue:
    lecture = site.db.read(lectures.find_lecture, lecture_id) or abort(404)
    is_own = lectures.teaches(me(), lecture)
    if not is_own and not me().is_admin:
        abort(404)
    coefficients = Coefficients(**lecture.coefficients)
    common = {"lecture": lecture, "coefficients": coefficients, "is_own": is_own}
    if is_own and lecture.ended_at is None:
        return render_template("lectures/live.html", **common)
    taught = site.db.read(read_taught, lecture)
    figures = taught.summary.states and for_page(taught.summary.states, coefficients)
    data = chart_data(taught.timeline, taught.alerts, taught.check_ins, taught.markers)
    return render_template(
        "reports/lecture.html",
        **common,
        taught=taught,
        figures=figures,
        data=data | {"threshold": lecture.threshold, "length": taught.length, "figures": figures},
        wording=wording,
        # An admin sees the class's figures, and no learner's.
        attendances=site.db.read(record.read_attendances, lecture.id) if is_own else None,
    )
