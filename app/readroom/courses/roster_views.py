import io

import gevent
from flask import (
    Blueprint,
    Response,
    abort,
    current_app,
    flash,
    redirect,
    render_template,
    request,
    url_for,
)
from flask.typing import ResponseReturnValue
from itsdangerous import BadData, URLSafeSerializer

from readroom import mail
from readroom.accounts.access import note
from readroom.accounts.uploads import takes_files
from readroom.audit import Action, Event
from readroom.courses import passes, roster
from readroom.courses.roster_file import MOST_MB, Person, read_roster
from readroom.courses.staff import Role
from readroom.courses.views import own_course
from readroom.db.tables import Course
from readroom.errors import ReadroomError
from readroom.files import CSV_MARK, csv_rows
from readroom.site import site
from readroom.text import counted, one_line
from readroom.threads import off_the_loop

blueprint = Blueprint("roster", __name__, url_prefix="/courses/<id:course_id>/roster")

SHOWN = 200


@blueprint.get("")
def show(course_id: int) -> ResponseReturnValue:
    return _page(own_course(course_id, Role.INSTRUCTOR))


@blueprint.post("")
@takes_files(MOST_MB)
def preview(course_id: int) -> ResponseReturnValue:
    course = own_course(course_id, Role.INSTRUCTOR)
    try:
        if file := request.files.get("roster"):
            reading = off_the_loop(read_roster, file.stream, one_line(file.filename)[:80])
        elif (pasted := request.form.get("pasted", "")).strip():
            reading = off_the_loop(read_roster, io.BytesIO(pasted.encode()), "The list")
        else:
            raise ReadroomError("Choose a file, or paste a list.")
        plan = site.db.read(roster.plan, course.id, reading.people)
    except ReadroomError as error:
        flash(f"{error} Nothing was changed.")
        return _page(course), 400
    # The page carries the rows, so that a preview which is never applied leaves nothing behind.
    rows = None if reading.problems else _sealer(course).dumps(reading.people)
    return render_template(
        "courses/roster_preview.html",
        course=course,
        reading=reading,
        plan=plan,
        rows=rows,
        shown=SHOWN,
    )


@blueprint.post("/apply")
@takes_files(MOST_MB)
def apply(course_id: int) -> ResponseReturnValue:
    course, removes = own_course(course_id, Role.INSTRUCTOR), "remove_missing" in request.form
    try:
        people = [Person(*row) for row in _sealer(course).loads(request.form.get("rows", ""))]
    except BadData:
        abort(400, "This preview is not one of this course's. Import the file again.")
    done = site.db.write(roster.apply, course.id, people, removes)
    summary = (
        f"{len(done.new)} added, {len(done.changed)} changed, {len(done.missing) * removes} removed"
    )
    note(Event(Action.ROLES, f"imported a roster: {summary}", course.id))
    flash(f"Imported: {summary}.")
    return redirect(url_for(".show", course_id=course.id))


@blueprint.post("/remove")
def remove(course_id: int) -> ResponseReturnValue:
    course = own_course(course_id, Role.INSTRUCTOR)
    site.db.write(roster.remove, course.id, [one_line(request.form.get("key"))])
    note(Event(Action.ROLES, "took a learner off the roster", course.id))
    return redirect(url_for(".show", course_id=course.id))


@blueprint.get("/links.csv")
def links(course_id: int) -> ResponseReturnValue:
    course = own_course(course_id, Role.INSTRUCTOR)
    note(Event(Action.EXPORTED, "the roster's personal links", course.id))
    entries = site.db.read(roster.read_entries, course.id)
    rows = [(e.name, e.email, e.student_id, passes.pass_link(course, e)) for e in entries]
    body = CSV_MARK + csv_rows([("name", "email", "student_id", "link"), *rows])
    headers = {"Content-Disposition": f"attachment; filename=course_{course.id}_links.csv"}
    return Response(body, mimetype="text/csv", headers=headers)


@blueprint.post("/mail")
def mail_links(course_id: int) -> ResponseReturnValue:
    course = own_course(course_id, Role.INSTRUCTOR)
    if not site.settings.smtp_url:
        abort(400, "This server has no mail server set.")
    entries = site.db.read(roster.read_entries, course.id)
    letters = [passes.pass_letter(course, entry) for entry in entries if entry.email]
    gevent.spawn(mail.send_quietly, site.settings, letters)
    flash(f"Mailing {counted(len(letters), 'link')}. A learner can also ask for theirs.")
    return redirect(url_for(".show", course_id=course.id))


def _page(course: Course) -> str:
    entries = site.db.read(roster.read_entries, course.id)
    if entries:
        note(Event(Action.VIEWED, "the roster", course.id))
    sought, page = (
        one_line(request.args.get("q")).casefold(),
        max(request.args.get("page", 1, int), 1),
    )
    found = [
        e for e in entries if sought in f"{e.name} {e.email or ''} {e.student_id or ''}".casefold()
    ]
    return render_template(
        "courses/roster.html",
        course=course,
        total=len(entries),
        entries=found[(page - 1) * SHOWN : page * SHOWN],
        page=page,
        has_more=len(found) > page * SHOWN,
        pass_link=passes.pass_link,
    )


def _sealer(course: Course) -> URLSafeSerializer:
    return URLSafeSerializer(current_app.secret_key or "", salt=f"roster {course.code}")
