from flask import Blueprint, abort, flash, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from flask_wtf import FlaskForm
from wtforms import IntegerField, StringField
from wtforms.validators import DataRequired, InputRequired, Length, NumberRange

from readroom.accounts.access import me
from readroom.courses import operations
from readroom.courses.links import JoinLink
from readroom.db.tables import Course
from readroom.site import site
from readroom.text import one_line

blueprint = Blueprint("courses", __name__)

LONGEST_TITLE = 120


class NewCourseForm(FlaskForm):  # type: ignore[misc]
    title = StringField(
        "Course title", [DataRequired(), Length(max=LONGEST_TITLE)], filters=[one_line]
    )


class CourseForm(NewCourseForm):
    threshold = IntegerField(
        "Alert when the class score stays below",
        [InputRequired(), NumberRange(min=5, max=80)],
        description="A class that faces the screen scores about 85. Applies from the next lecture.",
    )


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
        return redirect(url_for(".show", course_id=course.id))
    courses = site.db.read(operations.list_courses, me().id)
    return render_template("courses/index.html", courses=courses, form=form)


@blueprint.route("/courses/<id:course_id>", methods=["GET", "POST"])
def show(course_id: int) -> ResponseReturnValue:
    course = own_course(course_id)
    form = CourseForm(obj=course)
    if form.validate_on_submit():
        site.db.write(
            operations.change_course, course.id, form.data["title"], form.data["threshold"]
        )
        flash("Saved.")
        return redirect(url_for(".show", course_id=course.id))
    lectures = site.db.read(operations.list_lectures, course.id)
    return render_template("courses/show.html", course=course, lectures=lectures, form=form)
