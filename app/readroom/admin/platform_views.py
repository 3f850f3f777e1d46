"""Registering the learning platforms that may launch into readroom."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_wtf import FlaskForm
from sqlalchemy import delete
from sqlalchemy.orm import Session
from wtforms import Field, StringField, ValidationError
from wtforms.validators import DataRequired, Length

from readroom.accounts.access import note
from readroom.audit import Action, Event
from readroom.db.tables import Platform
from readroom.integrations.operations import list_platforms
from readroom.settings import is_protected_url
from readroom.site import site
from readroom.text import one_line

blueprint = Blueprint("platforms", __name__, url_prefix="/platforms")


def _protected(_form: object, field: Field) -> None:
    if not is_protected_url(field.data):
        raise ValidationError("This should begin with https://.")


def _field(label: str, description: str = "", is_url: bool = False) -> StringField:
    checks = [DataRequired(), Length(max=500), *[_protected] * is_url]
    return StringField(label, checks, [one_line], description)


class PlatformForm(FlaskForm):  # type: ignore[misc]
    name = _field("Name")
    issuer = _field(
        "Issuer (platform ID)", "Hosted Canvas's is https://canvas.instructure.com.", True
    )
    client_id = _field("Client ID")
    deployments = _field("Deployment IDs", "With spaces between them, if there are several.")
    sign_on_url = _field("Authentication request URL", is_url=True)
    keys_url = _field("Public keyset URL", is_url=True)


@blueprint.route("", methods=["GET", "POST"])
def show() -> ResponseReturnValue:
    platforms = site.db.read(list_platforms)
    chosen = next((one for one in platforms if str(one.id) == request.args.get("edit")), None)
    form = PlatformForm(obj=chosen)
    if chosen and "remove" in request.form:
        site.db.write(_remove, chosen.id)
        note(Event(Action.SETTINGS, "removed a platform"))
        return redirect(url_for(".show"))
    if form.validate_on_submit():
        values = {field.name: field.data for field in form if field.name != "csrf_token"}
        same = site.db.read(list_platforms, issuer=values["issuer"], client_id=values["client_id"])
        platform = Platform(id=next((one.id for one in [*same, chosen] if one), None), **values)
        site.db.write(lambda session: session.merge(platform))
        note(Event(Action.SETTINGS, "registered or changed a platform"))
        flash("Saved.")
        return redirect(url_for(".show"))
    return render_template("admin/platforms.html", platforms=platforms, form=form, chosen=chosen)


def _remove(session: Session, platform_id: int) -> None:
    session.execute(delete(Platform).filter_by(id=platform_id))
