"""Building the app. Everything that it starts, `close_app` stops."""

import logging
from contextlib import ExitStack
from functools import partial

import gevent
from flask import Flask, Response, render_template, request
from flask.typing import ResponseReturnValue
from flask_talisman import Talisman
from flask_wtf.csrf import CSRFError
from sqlalchemy.exc import OperationalError
from sqlalchemy.orm import Session
from werkzeug.exceptions import (
    BadRequest,
    HTTPException,
    RequestEntityTooLarge,
    SecurityError,
    ServiceUnavailable,
)
from werkzeug.middleware.proxy_fix import ProxyFix
from werkzeug.routing import IntegerConverter

from readroom import audit, paths
from readroom.accounts import access, uploads
from readroom.accounts import operations as accounts
from readroom.accounts import views as accounts_views
from readroom.admin import views as admin_views
from readroom.bus import Bus
from readroom.courses import roster_views, staff_views
from readroom.courses import views as courses_views
from readroom.db.database import Database
from readroom.errors import ReadroomError
from readroom.integrations import lti, oidc
from readroom.lectures import views as lectures_views
from readroom.live import metrics
from readroom.live import views as live_views
from readroom.live.door import Door
from readroom.live.instructor_events import InstructorEvents
from readroom.live.learner_events import LearnerEvents
from readroom.live.rooms import Rooms
from readroom.live.tokens import Tokens
from readroom.live.transport import open_sockets
from readroom.live.workers import Workers
from readroom.logs import log_event
from readroom.privacy import views as privacy_views
from readroom.region import WHY_NO_CAMERA, Region
from readroom.reports import edit_views, export_views
from readroom.reports import views as reports_views
from readroom.served_models import ServedModels
from readroom.settings import Settings
from readroom.site import Site, site, store_region, stored_region
from readroom.text import clock, counted
from readroom.upkeep.housekeeping import keep_house
from readroom.vision.models import load_model
from readroom.vision.reader import Reader

MOST_FORM_BYTES = 64 * 1024
LARGEST_ID = 2**31 - 1

log = logging.getLogger(__name__)


def create_app(settings: Settings) -> Flask:
    app = Flask("readroom", template_folder=paths.TEMPLATES, static_folder=paths.STATIC)
    app.secret_key = settings.kept_secret_key()
    closing = app.extensions["closing"] = ExitStack()

    reader = Reader(load_model())
    bus = Bus()
    db = Database(settings, bus.publish)
    closing.callback(db.close)
    db.migrate()
    own = app.extensions["site"] = Site(settings, db, bus, ServedModels(settings, db))
    if settings.region == Region.EU and db.read(stored_region) == Region.OTHER:
        db.write(_remember_the_ban)
    _protect(app, settings)
    _add_pages(app)
    oidc.register_provider(app, settings)

    sockets = open_sockets(app, settings.public_url)
    workers, rooms = Workers(reader, own.models.network), Rooms(own)
    closing.callback(workers.close)
    closing.callback(rooms.close)
    door = app.extensions["door"] = Door(app, own, rooms)
    LearnerEvents(sockets.server, own, rooms, workers, door, Tokens(app.secret_key))
    InstructorEvents(sockets, own, rooms, workers.pace)
    rooms.resume()
    app.extensions["rooms"] = rooms
    closing.callback(gevent.spawn(keep_house, own).kill)
    metrics.LECTURES.set_function(lambda: len(list(rooms)))
    metrics.UNSAVED.set_function(
        lambda: sum(len(r.recorder.buckets) for r in rooms if r.is_unsaved)
    )
    metrics.INTERVAL.set_function(lambda: workers.pace.interval)

    if count := settings.proxies:  # around Socket.IO too, whose origin check needs the real host
        app.wsgi_app = ProxyFix(app.wsgi_app, count, count, count)  # type: ignore[method-assign]
    return app


def close_app(app: Flask) -> None:
    app.extensions["closing"].close()


def _remember_the_ban(session: Session) -> None:
    """So that a restore, or a start without the variable, cannot turn the cameras back on."""
    store_region(session, Region.EU)
    audit.record(session, audit.Event(audit.Action.SETTINGS, "region = eu"))


def _protect(app: Flask, settings: Settings) -> None:
    is_https = settings.base_url.startswith("https:")
    app.config.update(
        MAX_CONTENT_LENGTH=MOST_FORM_BYTES,
        # The prefix stops a neighbouring host of the university's from setting it.
        SESSION_COOKIE_NAME="__Host-readroom" if is_https else "readroom",
        WTF_CSRF_TIME_LIMIT=None,  # "End lecture" is pressed hours after its page was loaded
    )
    Talisman(
        app,
        content_security_policy=access.CONTENT_SECURITY_POLICY,
        permissions_policy={"camera": "(self)", "microphone": "()"},
        referrer_policy="same-origin",
        frame_options="DENY",
        force_https=False,  # a proxy may be doing HTTPS for us
        strict_transport_security_include_subdomains=False,
        session_cookie_secure=is_https,
    )
    uploads.allow_uploads(app)
    access.guard(app)
    app.after_request(_keep_out_of_caches)


def _keep_out_of_caches(response: Response) -> Response:
    """Or the Back button would show names after signing out."""
    if request.endpoint != "static":
        response.cache_control.no_store = True
    return response


def _add_pages(app: Flask) -> None:
    app.url_map.converters["id"] = partial(IntegerConverter, max=LARGEST_ID)  # type: ignore[assignment]
    for views in (
        accounts_views, courses_views, staff_views, roster_views, lectures_views, reports_views,
        export_views, edit_views, privacy_views, oidc, lti, admin_views, live_views, metrics,
    ):  # fmt: skip
        app.register_blueprint(views.blueprint)
    app.add_url_rule("/healthz", view_func=healthz)
    app.register_error_handler(HTTPException, _error_page)
    app.register_error_handler(OperationalError, _database_away)
    app.register_error_handler(ReadroomError, lambda error: _error_page(BadRequest(str(error))))
    app.jinja_env.filters.update(clock=clock, counted=counted)
    app.jinja_env.globals.update(
        site=site, sign_in=access.current_sign_in, why_no_camera=WHY_NO_CAMERA
    )


@access.public
def healthz() -> ResponseReturnValue:
    site.db.read(accounts.has_users)  # fails when the database is away
    return {"status": "ok"}


def _database_away(error: OperationalError) -> ResponseReturnValue:
    log.error("The database failed", exc_info=error)
    why = (
        "The database is away or its disk is full, so nothing was changed. Running lectures go on."
    )
    return _error_page(ServiceUnavailable(why))


def _error_page(error: HTTPException) -> ResponseReturnValue:
    if isinstance(error, SecurityError):  # no link can be built for a host that is not ours
        return error.get_response()
    if error.code in (403, 429) or isinstance(error, CSRFError):
        log_event(
            log, "refused", view=request.endpoint, status=error.code, address=request.remote_addr
        )
    if isinstance(error, CSRFError):
        error.description = (
            "This form has expired, or your browser refused readroom's cookie. "
            f"Open {site.link_base()} and try again."
        )
    if isinstance(error, RequestEntityTooLarge) and (most_mb := uploads.upload_limit_mb()):
        error.description = (
            f"The file is over {most_mb} MB, the most that readroom reads. Nothing was changed."
        )
    return render_template("error.html", error=error), error.code or 500
