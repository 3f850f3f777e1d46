"""OpenID Connect: the authorization code flow with PKCE, by Authlib."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from authlib.common.errors import AuthlibBaseError
from authlib.integrations.flask_client import OAuth
from flask import (
    Blueprint,
    Flask,
    abort,
    current_app,
    flash,
    redirect,
    render_template,
    request,
    session,
    url_for,
)
from flask.typing import ResponseReturnValue
from joserfc.errors import JoseError
from requests import RequestException

from readroom.accounts.access import current_sign_in, me, own_path, public, sign_in_as
from readroom.accounts.operations import spend
from readroom.accounts.views import password_holder
from readroom.accounts.visits import Visit, begin_visit
from readroom.integrations import operations
from readroom.integrations.operations import Outsider
from readroom.logs import log_event
from readroom.settings import Settings
from readroom.site import site
from readroom.text import one_line

blueprint = Blueprint("oidc", __name__, url_prefix="/oidc")

TIMEOUT_S = 10
NOT_STAFF = (
    "You are signed on as a learner. If you teach, ask an admin for an invitation; if you have an "
    "account, sign in with its password once, and connect your sign-on under Account."
)

log = logging.getLogger(__name__)


def discovery_url(settings: Settings) -> str:
    return f"{(settings.oidc_issuer or '').rstrip('/')}/.well-known/openid-configuration"


def register_provider(app: Flask, settings: Settings) -> None:
    if settings.oidc_issuer:
        options = {"scope": "openid email profile", "code_challenge_method": "S256"}
        app.extensions["oidc"] = OAuth(app).register(
            "oidc",
            client_id=settings.oidc_client_id,
            client_secret=settings.oidc_client_secret,
            server_metadata_url=discovery_url(settings),
            client_kwargs=options | {"default_timeout": TIMEOUT_S},
        )


def shown_name(claims: Mapping[str, Any]) -> str:
    parts = f"{claims.get('given_name') or ''} {claims.get('family_name') or ''}"
    return (one_line(str(claims.get("name") or parts)) or "Unnamed")[:80]


@blueprint.get("/start")
@public
def start() -> ResponseReturnValue:
    session["after_sign_on"] = own_path(request.args.get("next"))
    with _provider() as provider:
        return redirect(provider.authorize_redirect(_callback_url()).location)


@blueprint.post("/connect")
def connect() -> ResponseReturnValue:
    """Asks for the password, since a connected sign-on is a second key to the account."""
    if not password_holder(me().email or "", request.form.get("password", "")):
        flash("That is not your password.")
        return redirect(url_for("accounts.account"))
    session["connecting"] = me().id
    return render_template("accounts/connect.html")


@blueprint.get("/callback")
@public
def callback() -> ResponseReturnValue:
    wanted, connecting = (
        own_path(session.pop("after_sign_on", None)),
        session.pop("connecting", None),
    )
    who = _signed_on()
    if connecting and current_sign_in() and me().id == connecting:
        site.db.write(operations.connect, who, connecting)
        flash("Your sign-on is connected.")
        return redirect(url_for("accounts.account"))
    user = site.db.write(operations.signed_on_user, who)
    if user and not wanted.startswith("/j/"):
        if not user.is_active:
            abort(403, "Your readroom account has been deactivated.")
        sign_in_as(user)
        return redirect(wanted)
    begin_visit(Visit(f"{who.issuer} {who.subject}", who.name, who.verified_email))
    if wanted.startswith("/j/"):
        return redirect(wanted)
    flash(NOT_STAFF)
    return redirect(url_for("live.enter_code"))


def _signed_on() -> Outsider:
    with _provider() as provider:
        token = provider.authorize_access_token()
        claims = token.get("userinfo") or {}  # the ID token's, once Authlib has checked them
        if not claims.get("nonce") or not site.db.write(spend, claims["nonce"]):
            abort(401, "This sign-on has been used already, or came without proof. Start again.")
        if "email" not in claims and provider.load_server_metadata().get("userinfo_endpoint"):
            claims = provider.userinfo(token=token) | claims
    is_verified = claims.get("email_verified") in (True, "true")
    email = one_line(str(claims.get("email") or "")).lower() if is_verified else None
    return Outsider(claims["iss"], one_line(str(claims["sub"])), shown_name(claims), email or None)


def _callback_url() -> str:
    return site.link_base() + url_for(".callback")


@contextmanager
def _provider() -> Iterator[Any]:
    try:
        yield current_app.extensions.get("oidc") or abort(404, "This server has no sign-on set up.")
    except (AuthlibBaseError, JoseError) as error:
        log_event(log, "sign-on refused", reason=type(error).__name__)
        abort(401, f"The sign-on was refused ({one_line(error.error)[:60]}). Start again.")
    except RequestException:
        abort(502, "Your institution's sign-on cannot be reached. Try again in a moment.")
