from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from readroom.accounts import links
from readroom.accounts import operations as accounts
from readroom.accounts.access import me, note
from readroom.accounts.letters import (
    RESET_LASTS,
    invitation_letter,
    is_mailed,
    link_page,
    reset_letter,
)
from readroom.admin import people
from readroom.admin.people import SiteRole
from readroom.audit import Action, Event
from readroom.db.tables import User
from readroom.privacy import deletion
from readroom.privacy.views import require_certainty
from readroom.site import site
from readroom.text import EMAIL, one_line

blueprint = Blueprint("people", __name__)
blueprint.add_app_template_global(SiteRole.of, "site_role")

TAKEN = "That address already has an account. Change its role instead."
TAKEN_UNVERIFIED = (
    "An account has that address, but nobody has verified that it is theirs. "
    "Ask the address's owner before you change its role; if it is not theirs, delete it."
)


@blueprint.post("/invitations")
def invite() -> ResponseReturnValue:
    email = one_line(request.form.get("email")).lower() or None
    role, back = request.form.get("role", SiteRole.INSTRUCTOR, SiteRole), url_for("admin.index")
    if email and not EMAIL.match(email):
        abort(400, "That is not an email address.")
    if holder := email and site.db.read(accounts.find_user, email):
        abort(400, TAKEN if holder.is_email_verified else TAKEN_UNVERIFIED)
    offer = links.Offer(*role.rights, email, bool(email), maker_id=me().id)
    token = site.db.write(links.invite, offer)
    note(Event(Action.ROLES, f"invited someone as {role}"))
    letter, link = invitation_letter(email, token)
    return redirect(back) if is_mailed(letter) else link_page(letter, link, back)


@blueprint.post("/invitations/withdraw")
def withdraw() -> ResponseReturnValue:
    site.db.write(links.withdraw, one_line(request.form.get("invitation")), None)
    return redirect(url_for("admin.index"))


@blueprint.route("/people/<id:user_id>", methods=["GET", "POST"])
def show(user_id: int) -> ResponseReturnValue:
    person = _person(user_id)
    if request.method == "POST":
        role = request.form.get("role", type=SiteRole) or abort(400, "Choose a role.")
        is_active = "is_active" in request.form
        site.db.write(people.change_person, person.id, role, is_active)
        detail = f"made {role}, {'active' if is_active else 'deactivated'}"
        note(Event(Action.ROLES, detail, person_id=person.id))
        flash("Saved.")
        return redirect(url_for("courses.index" if person.id == me().id else "admin.index"))
    return render_template(
        "admin/person.html",
        person=person,
        courses=site.db.read(people.courses_of, person.id),
        alone=site.db.read(deletion.taught_alone, person.id),
    )


@blueprint.post("/people/<id:user_id>/reset")
def reset(user_id: int) -> ResponseReturnValue:
    person, back = _person(user_id), url_for(".show", user_id=user_id)
    if not (person.email and person.is_active):
        abort(400, "Only an active account with an email address can have a password.")
    letter, link = reset_letter(person.email, site.db.write(links.offer_reset, person.id, me().id))
    note(Event(Action.ROLES, "made a link to reset the password", person_id=person.id))
    return redirect(back) if is_mailed(letter) else link_page(letter, link, back, RESET_LASTS)


@blueprint.post("/people/<id:user_id>/delete")
def delete(user_id: int) -> ResponseReturnValue:
    if (person := _person(user_id)).id == me().id:
        abort(400, "Another admin must delete your account.")
    require_certainty()
    tag = site.db.write(deletion.delete_person, person.id)
    note(Event(Action.DELETED, tag))
    flash("The account is deleted.")
    return redirect(url_for("admin.index"))


def _person(user_id: int) -> User:
    return site.db.read(accounts.get_user, user_id) or abort(404)
