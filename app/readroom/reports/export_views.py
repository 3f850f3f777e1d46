from flask import Blueprint, Response, request
from flask.typing import ResponseReturnValue
from werkzeug.utils import secure_filename

from readroom.accounts.access import note
from readroom.audit import Action, Event
from readroom.courses.operations import list_lectures
from readroom.courses.views import is_instructor, own_course
from readroom.courses.zones import zone_of
from readroom.db.tables import Course, Lecture
from readroom.reports.exports import Export, Format, choose
from readroom.reports.tables import tables_for
from readroom.reports.views import visible_lecture
from readroom.site import site

blueprint = Blueprint("exports", __name__)

MEDIA_TYPES = {
    Format.CSV: "text/csv",
    Format.XLSX: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    Format.JSON: "application/json",
}


@blueprint.get("/lectures/<id:lecture_id>/export.<any(csv, xlsx, json):kind>")
def lecture(lecture_id: int, kind: str) -> ResponseReturnValue:
    lecture, _ = visible_lecture(lecture_id)
    return _download(Format(kind), lecture.course, lecture)


@blueprint.get("/courses/<id:course_id>/export.<any(csv, xlsx, json):kind>")
def course(course_id: int, kind: str) -> ResponseReturnValue:
    return _download(Format(kind), own_course(course_id), None)


def _download(kind: Format, course: Course, lecture: Lecture | None) -> Response:
    table = request.args.get("table")
    tables = choose(tables_for(lecture is None, is_instructor(course)), kind, table)
    lectures = [lecture] if lecture else site.db.read(list_lectures, course.id)
    export = Export(site.db, lectures, zone_of(course), kind, tables)
    if export.is_personal:
        note(Event(Action.EXPORTED, kind, course.id, lecture.id if lecture else None))
    response = Response(export.write(), mimetype=MEDIA_TYPES[kind])
    title = (
        f"lecture {lecture.id} {lecture.title}" if lecture else f"course {course.id} {course.title}"
    )
    name = secure_filename(f"{title[:60]} {table or ''}")
    response.headers.set("Content-Disposition", "attachment", filename=f"{name}.{kind}")
    return response
