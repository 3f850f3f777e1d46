import re

from flask import Blueprint, Flask, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_limiter import Limiter
from flask_login import logout_user

from readroom.accounts import operations
from readroom.accounts.access import current_sign_in, public, sign_in_as
from readroom.accounts.forms import AccountForm, SignInForm
from readroom.accounts.passwords import hash_password, is_password
from readroom.errors import ReadroomError
from readroom.region import Region
from readroom.site import site
from readroom.text import one_line

blueprint = Blueprint("accounts", __name__)

OWN_PATH = re.compile(r"(/[\w-]+)+", re.ASCII)


def limit_guessing(app: Flask) -> None:
    """Wrong passwords only, by address and account, so that a campus behind one address gets in."""

    def guesser() -> str:
        return f"{request.remote_addr} {one_line(request.form.get('email')).lower()}"

    limiter = app.extensions["sign_in_limiter"] = Limiter(guesser, app=app, storage_uri="memory://")
    limit = limiter.limit(
        "10 per 5 minutes",
        methods=["POST"],
        deduct_when=lambda response: response.status_code == 401,
        error_message="Too many wrong passwords. Try again in five minutes.",
    )
    app.view_functions["accounts.sign_in"] = limit(sign_in)


@blueprint.route("/sign-in", methods=["GET", "POST"])
@public
def sign_in() -> ResponseReturnValue:
    form, status = SignInForm(), 200
    if form.validate_on_submit():
        user = site.db.read(operations.find_user, form.data["email"])
        if is_password(form.data["password"], user.password_hash if user else None) and user:
            sign_in_as(user)
            wanted = request.args.get("next", "")
            return redirect(wanted if OWN_PATH.fullmatch(wanted) else url_for("courses.index"))
        flash("That email and password do not match.")
        status = 401
    has_users = site.db.read(operations.has_users)
    return render_template("accounts/sign_in.html", form=form, has_users=has_users), status


@blueprint.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    if record := current_sign_in():
        site.db.write(operations.sign_out, record.token_hash)
    logout_user()
    return redirect(url_for(".sign_in"))


@blueprint.route("/welcome/<token>", methods=["GET", "POST"])
@public
def welcome(token: str) -> ResponseReturnValue:
    invitation = site.db.read(operations.find_invitation, token) or abort(
        404, operations.SPENT_LINK
    )
    form = AccountForm()
    if site.region() or not invitation.is_admin:
        del form.region
    if form.validate_on_submit():
        entered = form.data
        new = operations.NewUser(
            entered["name"], entered["email"], hash_password(entered["password"])
        )
        region = Region(entered["region"]) if "region" in entered else site.settings.region
        try:
            sign_in_as(site.db.write(operations.accept_invitation, token, new, region))
            return redirect(url_for("courses.index"))
        except ReadroomError as error:
            flash(str(error))
    return render_template("accounts/welcome.html", form=form, invitation=invitation)
