from flask import Blueprint, abort, flash, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from readroom.accounts.access import me
from readroom.courses import operations
from readroom.courses.forms import CourseForm, NewCourseForm
from readroom.courses.links import JoinLink
from readroom.courses.zones import zone_of
from readroom.db.tables import Course
from readroom.site import site

blueprint = Blueprint("courses", __name__)


def own_course(course_id: int) -> Course:
    """Someone else's course is as absent as one that does not exist."""
    return site.db.read(operations.find_own_course, course_id, me().id) or abort(404)


@blueprint.app_template_global()
def join_link(course: Course) -> JoinLink:
    return JoinLink(site.link_base(), course.code)


@blueprint.route("/", methods=["GET", "POST"])
def index() -> ResponseReturnValue:
    form = NewCourseForm()
    if form.validate_on_submit():
        course = site.db.write(operations.create_course, me().id, form.data["title"])
        return redirect(url_for("reports.course", course_id=course.id))
    courses = site.db.read(operations.list_courses, me().id)
    return render_template("courses/index.html", courses=courses, form=form)


@blueprint.route("/courses/<id:course_id>/settings", methods=["GET", "POST"])
def settings(course_id: int) -> ResponseReturnValue:
    course = own_course(course_id)
    course.time_zone = str(zone_of(course))
    form = CourseForm(obj=course)
    if form.validate_on_submit():
        site.db.write(operations.change_course, course.id, form.as_settings())
        flash("Saved.")
        return redirect(url_for("reports.course", course_id=course.id))
    return render_template("courses/settings.html", course=course, form=form)
