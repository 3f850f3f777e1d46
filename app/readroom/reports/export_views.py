from collections.abc import Sequence

from flask import Blueprint, Response, abort, request
from flask.typing import ResponseReturnValue
from werkzeug.utils import secure_filename

from readroom.courses.operations import list_lectures
from readroom.courses.views import own_course
from readroom.courses.zones import zone_of
from readroom.db.tables import Course, Lecture
from readroom.errors import ReadroomError
from readroom.reports.exports import Export, Format
from readroom.reports.tables import Table, tables_for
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
    lecture, is_own = visible_lecture(lecture_id)
    tables = tables_for(is_course=False, with_personal=is_own)
    return _download(
        f"lecture {lecture.id} {lecture.title}", kind, lecture.course, [lecture], tables
    )


@blueprint.get("/courses/<id:course_id>/export.<any(csv, xlsx, json):kind>")
def course(course_id: int, kind: str) -> ResponseReturnValue:
    course = own_course(course_id)
    lectures = site.db.read(list_lectures, course.id)
    tables = tables_for(is_course=True, with_personal=True)
    return _download(f"course {course.id} {course.title}", kind, course, lectures, tables)


def _download(
    title: str, kind: str, course: Course, lectures: Sequence[Lecture], tables: Sequence[Table]
) -> Response:
    table = request.args.get("table")
    try:
        pieces = Export(site.db, lectures, zone_of(course), tables).write(Format(kind), table)
    except ReadroomError as error:
        abort(400, str(error))
    response = Response(pieces, mimetype=MEDIA_TYPES[Format(kind)])
    name = secure_filename(f"{title[:60]} {table or ''}")
    response.headers.set("Content-Disposition", "attachment", filename=f"{name}.{kind}")
    return response
