from functools import lru_cache

from flask import (
    Blueprint,
    abort,
    current_app,
    flash,
    jsonify,
    redirect,
    render_template,
    request,
    url_for,
)
from flask.typing import ResponseReturnValue

from readroom.accounts.access import note, public
from readroom.accounts.visits import current_visit
from readroom.audit import Action, Event
from readroom.courses import roster
from readroom.courses.learners import erase
from readroom.courses.staff import Role
from readroom.courses.views import course_by_code, own_course
from readroom.db.database import Database
from readroom.lectures.views import own_lecture
from readroom.privacy import deletion, operations
from readroom.privacy.identities import Identities
from readroom.site import site
from readroom.text import hashed, one_line

blueprint = Blueprint("privacy", __name__)

MOST_IDENTITIES = 50


@blueprint.app_template_global()
def wording_id(text: str) -> str:
    """Keeps what a learner is about to be shown, so that their choice can be recorded with it."""
    return _kept(site.db, one_line(text))


@lru_cache
def _kept(db: Database, text: str) -> str:
    db.write(operations.keep_wording, text)
    return hashed(text)


@blueprint.route("/j/<code>/my-data", methods=["GET", "POST"])
@public
def my_data(code: str) -> ResponseReturnValue:
    """A guest's tokens are in their browser's storage, so the page first posts them to itself."""
    course, visit = course_by_code(code), current_visit()
    if request.method == "GET":
        return render_template("privacy/my_data.html", course=course, visit=visit, held=None)
    signer = Identities(str(current_app.secret_key))
    tokens = request.form.get("identities", "").split()[:MOST_IDENTITIES]
    entry, name = site.db.read(roster.entry_of, course, visit), one_line(request.form.get("name"))
    own = signer.of_guest(tokens, name, course)
    keys = {
        one.key
        for one in [*own.values(), *(signer.of_visit(visit, entry, course) if visit else ())]
    }

    if is_erased := "erase" in request.form:
        if entry and "leave_roster" in request.form:
            site.db.write(roster.remove, course.id, [entry.key])
            entry = None
        if keys:
            site.db.write(erase, keys)
        tokens, own = [token for token in tokens if token not in own], {}
    held = site.db.read(operations.held_under, keys)
    if "download" in request.form:
        listed = entry and {
            "name": entry.name,
            "email": entry.email,
            "student_id": entry.student_id,
        }
        answer = jsonify(course=course.title, roster=listed, lectures=held)
        answer.headers.set("Content-Disposition", "attachment", filename="my_readroom_data.json")
        return answer
    return render_template(
        "privacy/my_data.html",
        course=course,
        visit=visit,
        held=held,
        is_known=bool(keys),
        entry=entry,
        tokens=tokens,
        name=name,
        has_other_names=any(token not in own for token in tokens),
        is_erased=is_erased,
    )


@blueprint.post("/courses/<id:course_id>/learners/erase")
def erase_learner(course_id: int) -> ResponseReturnValue:
    """For a guest who asks, and no longer has the browser that they joined with."""
    course = own_course(course_id, Role.INSTRUCTOR)
    site.db.write(operations.erase_learner, course.id, one_line(request.form.get("key")))
    note(Event(Action.DELETED, "a learner's named data", course.id))
    flash("All that this course held under that learner is erased. The class's figures stay.")
    return redirect(url_for("reports.course", course_id=course.id))


@blueprint.post("/lectures/<id:lecture_id>/delete")
def delete_lecture(lecture_id: int) -> ResponseReturnValue:
    lecture = own_lecture(lecture_id, Role.INSTRUCTOR)
    require_certainty()
    tag = site.db.write(deletion.delete_lecture, lecture.id)
    note(Event(Action.DELETED, tag, lecture.course_id))
    flash("The lecture is deleted.")
    return redirect(url_for("reports.course", course_id=lecture.course_id))


@blueprint.post("/courses/<id:course_id>/delete")
def delete_course(course_id: int) -> ResponseReturnValue:
    course = own_course(course_id, Role.INSTRUCTOR)
    require_certainty()
    tag = site.db.write(deletion.delete_course, course.id)
    note(Event(Action.DELETED, tag))
    flash("The course is deleted.")
    return redirect(url_for("courses.index"))


def require_certainty() -> None:
    if "certain" not in request.form:
        abort(400, "Tick the box to say that you are certain. Nothing was deleted.")
