from flask import Blueprint, abort, render_template
from flask.typing import ResponseReturnValue

from readroom.accounts.access import me, note
from readroom.audit import Action, Event
from readroom.courses.views import is_instructor, own_course
from readroom.courses.zones import zone_of
from readroom.db.tables import Lecture
from readroom.lectures import operations as lectures
from readroom.lectures import wording
from readroom.lectures.messages import chart_data
from readroom.lectures.taught import read_taught
from readroom.reports import advice, sentences
from readroom.reports.heat_map import heat_rows
from readroom.reports.recordings import link_at
from readroom.reports.tables import tables_for
from readroom.reports.term import read_term, sparkline, why_left_out
from readroom.reports.transcripts import quote, read_cues
from readroom.scoring import trends
from readroom.scoring.index import Coefficients, for_page
from readroom.scoring.markers import stretch_at
from readroom.scoring.moments import together
from readroom.site import site

blueprint = Blueprint("reports", __name__)


def visible_lecture(lecture_id: int) -> tuple[Lecture, bool]:
    """And whether it is one's own. An admin sees any class's figures, but no name or words."""
    lecture = site.db.read(lectures.find_lecture, lecture_id) or abort(404)
    is_own = lectures.teaches(me(), lecture)
    return (lecture, is_own) if is_own or me().is_admin else abort(404)


@blueprint.app_template_global()
def recording_link(lecture: Lecture, at: float) -> str | None:
    if not lecture.recording or at < lecture.offset_s:
        return None
    return link_at(
        lecture.recording, int(at - lecture.offset_s), lecture.started_at + lecture.offset_s
    )


@blueprint.get("/courses/<id:course_id>")
def course(course_id: int) -> ResponseReturnValue:
    course = own_course(course_id)
    term = read_term(site.db, course.id, zone_of(course))
    return render_template(
        "reports/course.html",
        course=course,
        term=term,
        titles={lecture.id: lecture.title for lecture in term.lectures},
        trend=trends.trend(term.held),
        spots=trends.trouble_spots(term.held),
        advice=advice,
        sparkline=sparkline,
        why_left_out=why_left_out,
        tables=tables_for(is_course=True, with_personal=is_instructor(course)),
    )


@blueprint.get("/lectures/<id:lecture_id>")
def lecture(lecture_id: int) -> ResponseReturnValue:
    lecture, is_own = visible_lecture(lecture_id)
    coefficients = Coefficients(**lecture.coefficients)
    common = {"lecture": lecture, "coefficients": coefficients, "is_own": is_own}
    if is_own and lecture.ended_at is None:
        return render_template("lectures/live.html", **common)
    taught = site.db.read(read_taught, lecture)
    cues = site.db.read(read_cues, lecture) if is_own else []
    if named := site.db.read(heat_rows, taught) if is_own else []:
        note(Event(Action.VIEWED, "the report", lecture.course_id, lecture.id))
    figures = taught.summary.states and for_page(taught.summary.states, coefficients)
    data = chart_data(taught.timeline, taught.alerts, taught.check_ins, taught.markers)
    return render_template(
        "reports/lecture.html",
        **common,
        taught=taught,
        figures=figures,
        data=data | {"threshold": lecture.threshold, "length": taught.length, "figures": figures},
        moments=[
            (first, rest, stretch_at(taught.stretches, first.start), quote(cues, first.start))
            for first, *rest in together(taught.moments)
        ],
        has_transcript=bool(cues),
        heat_rows=named,
        tables=tables_for(is_course=False, with_personal=is_instructor(lecture.course)),
        wording=wording,
        sentences=sentences,
    )
