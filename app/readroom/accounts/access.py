"""Who is asking. Every page needs a sign-in unless its view is marked `@public`."""

import logging
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from flask import Flask, current_app, request, session, url_for
from flask.typing import ResponseReturnValue
from flask_login import LoginManager, UserMixin, current_user, login_user, logout_user
from flask_wtf import CSRFProtect

from readroom import audit
from readroom.accounts import operations
from readroom.db.tables import SignIn, User
from readroom.logs import log_event
from readroom.site import site

View = TypeVar("View", bound=Callable[..., object])

CONTENT_SECURITY_POLICY = {
    "default-src": "'self'",
    "img-src": "'self' data:",
    "base-uri": "'none'",
    "form-action": "'self'",
    "frame-ancestors": "'none'",
    "object-src": "'none'",
}
OWN_PATH = re.compile(r"(/[\w-]+)+", re.ASCII)

csrf = CSRFProtect()
log = logging.getLogger(__name__)


@dataclass
class SignedIn(UserMixin):  # type: ignore[misc]
    id: str  # the token in the cookie
    record: SignIn


def public(view: View) -> View:
    view.is_public = True  # type: ignore[attr-defined]
    return view


def from_other_sites(view: View) -> View:
    """A public view that a platform's page may frame, and post to without our CSRF token."""
    view.talisman_view_options = {  # type: ignore[attr-defined]
        "frame_options": None,
        "content_security_policy": CONTENT_SECURITY_POLICY | {"frame-ancestors": "*"},
    }
    exempt: View = csrf.exempt(public(view))
    return exempt


def current_sign_in() -> SignIn | None:
    return current_user.record if current_user.is_authenticated else None


def me() -> User:
    """In a view that is not public."""
    user: User = current_user.record.user
    return user


def sign_in_as(user: User) -> None:
    sign_out_here()
    session.clear()
    login_user(_load(site.db.write(operations.sign_in, user.id)))
    log_event(log, "signed in", user=user.id, address=request.remote_addr)


def sign_out_here() -> None:
    if earlier := current_sign_in():
        site.db.write(operations.sign_out, earlier.token_hash)
    logout_user()


def note(event: audit.Event) -> None:
    """In the audit log, as the doing of whoever is signed in."""
    site.db.write(audit.record, event, me().id)


def own_path(wanted: str | None) -> str:
    """Where to go after signing in; never another site."""
    return wanted if wanted and OWN_PATH.fullmatch(wanted) else url_for("courses.index")


def guard(app: Flask) -> None:
    csrf.init_app(app)
    manager = LoginManager(app, add_context_processor=False)  # error pages need no database
    manager.login_view, manager.login_message = "accounts.sign_in", None
    manager.user_loader(_load)

    @app.before_request
    def require_sign_in() -> ResponseReturnValue | None:
        view = current_app.view_functions.get(request.endpoint or "")
        is_open = view is None or request.endpoint == "static" or hasattr(view, "is_public")
        return None if is_open or current_sign_in() else manager.unauthorized()


def _load(token: str) -> SignedIn | None:
    record = site.db.read(operations.find_sign_in, token)
    return SignedIn(token, record) if record else None
