from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from readroom.accounts import limits
from readroom.accounts.access import me, note
from readroom.audit import Action, Event
from readroom.courses import operations
from readroom.courses.forms import CourseForm, NewCourseForm
from readroom.courses.links import JoinLink
from readroom.courses.staff import Role, instructors, role_in
from readroom.courses.zones import zone_of
from readroom.db.tables import Course
from readroom.site import site

blueprint = Blueprint("courses", __name__)


NO_SUCH_CODE = "No course has that code. Check it with your instructor."


def own_course(course_id: int, needs: Role = Role.ASSISTANT) -> Course:
    return staffed(site.db.read(operations.find_course, course_id) or abort(404), needs)


def staffed(course: Course, needs: Role) -> Course:
    """Someone else's course is as absent as one that does not exist."""
    role = role_in(course, me()) or abort(404)
    if needs == Role.INSTRUCTOR and role != needs:
        abort(403, "This is for the course's instructors.")
    return course


def course_by_code(typed: str) -> Course:
    limits.CODES.check(source := limits.network(request.remote_addr))
    if not (course := site.db.read(operations.find_by_code, typed)):
        limits.CODES.count(source)
        abort(404, NO_SUCH_CODE)
    return course


@blueprint.app_template_global()
def is_instructor(course: Course) -> bool:
    return role_in(course, me()) == Role.INSTRUCTOR


@blueprint.app_template_global()
def taught_by(course: Course) -> str:
    return ", ".join(user.name for user in instructors(course))


@blueprint.app_template_global()
def join_link(course: Course) -> JoinLink:
    return JoinLink(site.link_base(), course.code)


@blueprint.route("/", methods=["GET", "POST"])
def index() -> ResponseReturnValue:
    form = NewCourseForm()
    if request.method == "POST" and not me().can_teach:
        abort(403, "An admin can let you create courses.")
    if form.validate_on_submit():
        course = site.db.write(operations.create_course, me().id, form.data["title"])
        return redirect(url_for("reports.course", course_id=course.id))
    courses = site.db.read(operations.list_courses, me().id)
    return render_template("courses/index.html", courses=courses, form=form)


@blueprint.route("/courses/<id:course_id>/settings", methods=["GET", "POST"])
def settings(course_id: int) -> ResponseReturnValue:
    course = own_course(course_id, Role.INSTRUCTOR)
    course.time_zone = str(zone_of(course))
    form = CourseForm(obj=course)
    if form.validate_on_submit():
        if not site.allows_cameras():  # the form has no such box then
            form.cameras.data = course.cameras
        new = form.as_settings()
        site.db.write(operations.change_course, course.id, new)
        changed = {
            name: value for name, value in vars(new).items() if value != getattr(course, name)
        }
        told = (name if name == "title" else f"{name} = {value}" for name, value in changed.items())
        note(Event(Action.SETTINGS, ", ".join(told) or "nothing new", course.id))
        flash("Saved.")
        return redirect(url_for("reports.course", course_id=course.id))
    return render_template("courses/settings.html", course=course, form=form)
