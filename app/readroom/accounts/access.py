"""Who is asking. Every page needs a sign-in unless its view is marked `@public`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from flask import Flask, current_app, request, session
from flask.typing import ResponseReturnValue
from flask_login import LoginManager, UserMixin, current_user, login_user

from readroom.accounts import operations
from readroom.db.tables import SignIn, User
from readroom.site import site

View = TypeVar("View", bound=Callable[..., object])


@dataclass
class SignedIn(UserMixin):  # type: ignore[misc]
    id: str  # the token in the cookie
    record: SignIn


def public(view: View) -> View:
    view.is_public = True  # type: ignore[attr-defined]
    return view


def current_sign_in() -> SignIn | None:
    return current_user.record if current_user.is_authenticated else None


def me() -> User:
    """In a view that is not public."""
    user: User = current_user.record.user
    return user


def sign_in_as(user: User) -> None:
    if earlier := current_sign_in():
        site.db.write(operations.sign_out, earlier.token_hash)
    session.clear()
    login_user(_load(site.db.write(operations.sign_in, user.id)))


def guard(app: Flask) -> None:
    manager = LoginManager(app)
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
