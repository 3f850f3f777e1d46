from dataclasses import replace

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from wtforms import SelectField

from readroom.accounts import links
from readroom.accounts.access import me, note
from readroom.accounts.forms import EmailForm
from readroom.accounts.letters import invitation_letter, is_mailed, link_page
from readroom.accounts.operations import find_user
from readroom.audit import Action, Event
from readroom.courses import staff
from readroom.courses.operations import find_course
from readroom.courses.staff import Role, role_in
from readroom.courses.views import own_course
from readroom.db.tables import Course
from readroom.errors import ReadroomError
from readroom.site import site
from readroom.text import one_line

blueprint = Blueprint("staff", __name__, url_prefix="/courses/<id:course_id>/staff")


class StaffForm(EmailForm):
    role = SelectField(
        "Role", choices=[(Role.ASSISTANT, "Teaching assistant"), (Role.INSTRUCTOR, "Instructor")]
    )


def _course(course_id: int) -> Course:
    """An admin too, to hand a course on when its instructor has gone."""
    if me().is_admin:
        return site.db.read(find_course, course_id) or abort(404)
    return own_course(course_id, Role.INSTRUCTOR)


@blueprint.route("", methods=["GET", "POST"])
def show(course_id: int) -> ResponseReturnValue:
    course, form = _course(course_id), StaffForm()
    if form.validate_on_submit():
        email, role = form.data["email"], Role(form.data["role"])
        user = site.db.read(find_user, email)
        # Anyone could have typed an unverified address, so its owner accepts by a link instead.
        if user and (user.is_email_verified or role_in(course, user)):
            return _set(course, user.id, role)
        return _invite(course, email, role)
    invitations = site.db.read(links.open_invitations, course.id)
    return render_template("courses/staff.html", course=course, form=form, invitations=invitations)


@blueprint.post("/remove")
def remove(course_id: int) -> ResponseReturnValue:
    course, user_id = _course(course_id), request.form.get("user", type=int)
    if user_id and user_id in [place.user_id for place in course.staff]:
        return _set(course, user_id, None)
    site.db.write(links.withdraw, one_line(request.form.get("invitation")), course.id)
    return redirect(url_for(".show", course_id=course.id))


def _set(course: Course, user_id: int, role: Role | None) -> ResponseReturnValue:
    try:
        site.db.write(staff.set_role, course.id, user_id, role)
    except ReadroomError as error:
        flash(str(error))
        return redirect(url_for(".show", course_id=course.id))
    detail = f"made {role}" if role else "taken off the course"
    note(Event(Action.ROLES, detail, course.id, person_id=user_id))
    stays = me().is_admin or user_id != me().id or role == Role.INSTRUCTOR
    return redirect(url_for(".show", course_id=course.id) if stays else url_for("courses.index"))


def _invite(course: Course, email: str, role: Role) -> ResponseReturnValue:
    offer = links.Offer(
        can_teach=False, email=email, course_id=course.id, course_role=role, maker_id=me().id
    )
    back = url_for(".show", course_id=course.id)
    note(Event(Action.ROLES, f"invited someone as {role}", course.id))
    if site.settings.smtp_url:
        token = site.db.write(links.invite, replace(offer, is_email_verified=True))
        if is_mailed(invitation_letter(email, token)[0]):
            return redirect(back)
    # A link that an instructor has seen does not show that its user owns the address.
    return link_page(*invitation_letter(email, site.db.write(links.invite, offer)), back)
