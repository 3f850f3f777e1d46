import logging

import gevent
from flask import (
    Blueprint,
    abort,
    copy_current_request_context,
    flash,
    redirect,
    render_template,
    request,
    url_for,
)
from flask.typing import ResponseReturnValue

from readroom import mail
from readroom.accounts import limits, links, operations
from readroom.accounts.access import (
    current_sign_in,
    me,
    own_path,
    public,
    sign_in_as,
    sign_out_here,
)
from readroom.accounts.forms import AccountForm, EmailForm, PasswordForm, ResetForm, SignInForm
from readroom.accounts.letters import reset_letter
from readroom.accounts.passwords import hash_password, is_password
from readroom.accounts.visits import end_visit
from readroom.db.tables import User
from readroom.errors import ReadroomError
from readroom.logs import log_event
from readroom.region import Region
from readroom.site import site

blueprint = Blueprint("accounts", __name__)

log = logging.getLogger(__name__)


def password_holder(email: str, password: str) -> User | None:
    """Within the limits on guessing."""
    source = limits.network(request.remote_addr)
    counted = (
        (limits.PASSWORDS_FOR_ONE, (source, email)),
        (limits.PASSWORDS_FROM_ONE, (source,)),
        (limits.PASSWORDS_FROM_ANYWHERE, (email,)),
    )
    with limits.one_at_a_time(email):
        for limit, who in counted:
            limit.check(*who)
        user = site.db.read(operations.find_user, email)
        if is_password(password, user.password_hash if user else None) and user and user.is_active:
            return user
        for limit, who in counted:
            limit.count(*who)
    log_event(log, "wrong password", user=user.id if user else None, address=source)
    return None


@blueprint.route("/sign-in", methods=["GET", "POST"])
@public
def sign_in() -> ResponseReturnValue:
    form, status = SignInForm(), 200
    if form.validate_on_submit():
        if user := password_holder(form.data["email"], form.data["password"]):
            sign_in_as(user)
            return redirect(own_path(request.args.get("next")))
        flash("That email and password do not match an active account.")
        status = 401
    has_users = site.db.read(operations.has_users)
    return render_template("accounts/sign_in.html", form=form, has_users=has_users), status


@blueprint.post("/sign-out")
@public
def sign_out() -> ResponseReturnValue:
    page = ".sign_in" if current_sign_in() else "live.enter_code"
    end_visit()
    sign_out_here()
    return redirect(url_for(page))


@blueprint.route("/welcome/<token>", methods=["GET", "POST"])
@public
def welcome(token: str) -> ResponseReturnValue:
    invitation = site.db.read(links.find_invitation, token) or abort(404, links.SPENT_LINK)
    if owner := invitation.email and site.db.read(operations.find_user, invitation.email):
        return _accept_with_account(token, owner)
    form = AccountForm()
    if site.region() or not invitation.is_admin:
        del form.region
    if invitation.email:
        del form.email
    if form.validate_on_submit():
        entered = form.data
        password_hash = hash_password(entered["password"])
        new = operations.NewUser(entered["name"], entered.get("email"), password_hash)
        region = Region(entered["region"]) if "region" in entered else site.settings.region
        try:
            sign_in_as(site.db.write(links.accept_invitation, token, new, region))
            return redirect(url_for("courses.index"))
        except ReadroomError as error:
            flash(str(error))
    return render_template("accounts/welcome.html", form=form, invitation=invitation)


def _accept_with_account(token: str, owner: User) -> ResponseReturnValue:
    if not (current_sign_in() and me().id == owner.id):
        flash("The invited address has an account already. Sign in to it, to accept.")
        return redirect(url_for(".sign_in", next=request.path))
    if request.method == "GET":
        return render_template("accounts/accept.html")
    site.db.write(links.accept_as, token, owner.id)
    return redirect(url_for("courses.index"))


@blueprint.route("/forgotten", methods=["GET", "POST"])
@public
def forgotten() -> ResponseReturnValue:
    """The same answer, as soon, whether or not the address has an account."""
    form = EmailForm()
    if site.settings.smtp_url and form.validate_on_submit():
        user = site.db.read(operations.find_user, email := form.data["email"])
        # Someone who only signs on must not get a way round their institution's sign-on.
        if limits.may_mail(request.remote_addr, email) and user and user.password_hash:
            gevent.spawn(copy_current_request_context(_mail_reset), user)
        flash("If that address has an account with a password, a link is on its way.")
        return redirect(url_for(".sign_in"))
    return render_template("accounts/forgotten.html", form=form)


def _mail_reset(user: User) -> None:
    if user.is_active:
        letter, _ = reset_letter(user.email, site.db.write(links.offer_reset, user.id))
        mail.send_quietly(site.settings, [letter])


@blueprint.route("/reset/<token>", methods=["GET", "POST"])
@public
def reset(token: str) -> ResponseReturnValue:
    found, form = site.db.read(links.find_reset, token) or abort(404, links.SPENT_LINK), ResetForm()
    if form.validate_on_submit():
        password_hash = hash_password(form.data["password"])
        sign_in_as(site.db.write(links.reset_password, token, password_hash))
        log_event(log, "password reset", user=found.user_id)
        flash("Your password is changed, and every other browser is signed out.")
        return redirect(url_for("courses.index"))
    return render_template("accounts/reset.html", form=form, user=found.user)


@blueprint.route("/account", methods=["GET", "POST"])
def account() -> ResponseReturnValue:
    user, form = me(), PasswordForm()
    if "everywhere" in request.form:
        site.db.write(operations.sign_out_everywhere, user.id)
        return redirect(url_for(".sign_in"))
    if form.validate_on_submit():
        if password_holder(user.email or "", form.data["current"]):
            password_hash = hash_password(form.data["password"])
            sign_in_as(site.db.write(operations.set_password, user.id, password_hash))
            log_event(log, "password changed", user=user.id)
            flash("Your password is changed, and every other browser is signed out.")
            return redirect(url_for(".account"))
        flash("That is not your current password.")
    return render_template("accounts/account.html", form=form, user=user)
