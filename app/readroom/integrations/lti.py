"""An LTI 1.3 launch. It runs in a window of its own, where cookies and the camera work."""

import logging
import secrets
from urllib.parse import parse_qsl, urlencode, urlsplit

from flask import Blueprint, abort, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from joserfc.jwk import RSAKey
from pydantic_core import from_json, to_json
from sqlalchemy.orm import Session

from readroom.accounts.access import from_other_sites, public, sign_in_as
from readroom.accounts.operations import spend
from readroom.accounts.visits import Visit, begin_visit
from readroom.db.tables import Platform, SiteSetting
from readroom.errors import ReadroomError
from readroom.integrations import operations
from readroom.integrations.lti_tokens import read_launch
from readroom.logs import log_event
from readroom.site import site
from readroom.text import one_line

blueprint = Blueprint("lti", __name__, url_prefix="/lti")

HINTS = ("iss", "client_id", "login_hint", "lti_message_hint")
OPEN_LAUNCHES = 3  # in one browser
START_AGAIN = "Open the link on your course's page again."

log = logging.getLogger(__name__)


@blueprint.route("/login", methods=["GET", "POST"])
@from_other_sites
def login() -> ResponseReturnValue:
    hints = {name: request.values[name] for name in HINTS if name in request.values}
    _platform(hints)
    # By way of our own page: only it can tell a frame, and only its requests bear our cookie.
    return render_template(
        "integrations/open.html", link=url_for(".begin") + "?" + urlencode(hints)
    )


@blueprint.get("/begin")
@public
def begin() -> ResponseReturnValue:
    platform, (state, nonce) = (
        _platform(request.args.to_dict()),
        (secrets.token_urlsafe(18) for _ in "sn"),
    )
    session["launches"] = [[state, nonce, platform.id], *session.get("launches", [])][
        :OPEN_LAUNCHES
    ]
    asked = {
        "scope": "openid",
        "response_type": "id_token",
        "response_mode": "form_post",
        "prompt": "none",
        "client_id": platform.client_id,
        "redirect_uri": site.link_base() + url_for(".launch"),
        "state": state,
        "nonce": nonce,
    } | {name: request.args[name] for name in HINTS[2:] if name in request.args}
    url = urlsplit(platform.sign_on_url)
    return redirect(url._replace(query=urlencode([*parse_qsl(url.query), *asked.items()])).geturl())


@blueprint.post("/launch")
@from_other_sites
def launch() -> ResponseReturnValue:
    """A post from the platform's site comes without our cookie, so our own page posts it again."""
    if "id_token" not in request.form:
        abort(401, f"The platform did not sign you on. {START_AGAIN}")
    return render_template("integrations/relay.html", form=request.form)


@blueprint.post("/enter")
@from_other_sites
def enter() -> ResponseReturnValue:
    """The state stands in for a CSRF token: it is in this browser's cookie, and works once."""
    begun = {state: rest for state, *rest in session.get("launches", [])}
    nonce, platform_id = begun.get(request.form.get("state"), (None, None))
    platform = next(
        (p for p in site.db.read(operations.list_platforms) if p.id == platform_id), None
    )
    try:
        if not (platform and nonce):
            raise ReadroomError("This launch was not begun in this browser, or has been used.")
        launched = read_launch(request.form.get("id_token", ""), platform, nonce)
        if not site.db.write(spend, nonce):
            raise ReadroomError("This launch has been used.")
    except ReadroomError as error:
        log_event(log, "launch refused", platform=platform_id)
        abort(401, f"{error} {START_AGAIN}")
    who = launched.who
    course, user = site.db.write(
        operations.launch, platform.id, launched.context, launched.title, who, launched.role
    )
    if user:
        sign_in_as(user)
        return redirect(url_for("reports.course", course_id=course.id))
    begin_visit(Visit(f"{who.issuer} {who.subject}", who.name, course_code=course.code))
    return redirect(url_for("live.learner", code=course.code))


@blueprint.get("/keys")
@public
def keys() -> ResponseReturnValue:
    """Platforms ask for a tool's key. readroom sends them nothing, so it keeps no private half."""
    stored = site.db.read(lambda db_session: db_session.get(SiteSetting, "lti_key"))
    return {"keys": [from_json((stored or site.db.write(_make_key)).value)]}


def _make_key(db_session: Session) -> SiteSetting:
    key = RSAKey.generate_key(2048, {"use": "sig", "alg": "RS256"}, auto_kid=True)
    value = to_json(key.as_dict(private=False)).decode()
    return db_session.merge(SiteSetting(name="lti_key", value=value))


def _platform(hints: dict[str, str]) -> Platform:
    only = {"issuer": one_line(hints.get("iss"))}
    only |= {"client_id": one_line(hints["client_id"])} if "client_id" in hints else {}
    found = site.db.read(operations.list_platforms, **only)
    if len(found) != 1 or "login_hint" not in hints:
        abort(400, "This platform is not registered here. Ask readroom's admin to add it.")
    return found[0]
