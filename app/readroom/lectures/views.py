import gevent
from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.sansio.blueprints import BlueprintSetupState
from flask.typing import ResponseReturnValue

from readroom.courses.forms import LONGEST_TITLE
from readroom.courses.operations import set_time_zone
from readroom.courses.staff import Role
from readroom.courses.views import own_course, staffed
from readroom.courses.zones import viewers_zone
from readroom.db.tables import Lecture
from readroom.errors import ReadroomError
from readroom.lectures import markers, operations, record, wording
from readroom.scoring.markers import ACTIVITIES, Mark, Marker
from readroom.site import site
from readroom.text import one_line, read_clock

blueprint = Blueprint("lectures", __name__)

SUMMING_UP_POLLS = 50


@blueprint.record_once
def _share_words(state: BlueprintSetupState) -> None:
    state.app.jinja_env.globals.update(
        activities=ACTIVITIES, signal_words=wording.SIGNAL_WORDS, answer_words=wording.ANSWER_WORDS
    )


def own_lecture(lecture_id: int, needs: Role = Role.ASSISTANT) -> Lecture:
    lecture = site.db.read(operations.find_lecture, lecture_id) or abort(404)
    staffed(lecture.course, needs)
    return lecture


@blueprint.post("/courses/<id:course_id>/lectures")
def start(course_id: int) -> ResponseReturnValue:
    course = own_course(course_id)
    if len(title := one_line(request.form.get("title"))) > LONGEST_TITLE:
        abort(400, f"A lecture's title may have {LONGEST_TITLE} characters at most.")
    if not course.time_zone and (zone := viewers_zone()):
        site.db.write(set_time_zone, course.id, zone)
    lecture = site.db.write(
        operations.start_lecture, course, title, site.model_version, site.allows_cameras()
    )
    return redirect(url_for("reports.lecture", lecture_id=lecture.id))


@blueprint.post("/lectures/<id:lecture_id>/end")
def end(lecture_id: int) -> ResponseReturnValue:
    site.db.write(operations.end_lecture, own_lecture(lecture_id).id)
    for _ in range(SUMMING_UP_POLLS):  # another process may own it, and its report should be whole
        if own_lecture(lecture_id).most_present is not None:
            break
        gevent.sleep(0.1)
    return redirect(url_for("reports.lecture", lecture_id=lecture_id))


@blueprint.route("/lectures/<id:lecture_id>/markers", methods=["GET", "POST"])
def edit_markers(lecture_id: int) -> ResponseReturnValue:
    lecture, problem = own_lecture(lecture_id), None
    if request.method == "POST":
        try:
            _change_marker(lecture)
            return redirect(url_for(".edit_markers", lecture_id=lecture.id, saved=1))
        except ReadroomError as error:
            problem = str(error)
    stored = site.db.read(record.read_markers, lecture.id)
    page = render_template(
        "lectures/markers.html", lecture=lecture, markers=stored, kinds=Mark, problem=problem
    )
    return page, 400 if problem else 200


def _change_marker(lecture: Lecture) -> None:
    form = request.form
    marker_id = form.get("id", type=int)
    if marker_id not in (None, *site.db.read(record.read_markers, lecture.id)):
        raise ReadroomError("That marker has been removed.")
    if marker_id is not None and "remove" in form:
        site.db.write(markers.remove_marker, lecture.id, marker_id)
        return
    kind = form.get("kind", type=Mark) or abort(400, "There is no such kind of marker.")
    marker = Marker(read_clock(form.get("at", "")), kind, form.get("label", ""))
    site.db.write(markers.set_marker, lecture.id, marker, marker_id)
