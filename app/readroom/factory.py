"""Building the app. Everything that it starts, `close_app` stops."""

from contextlib import ExitStack
from functools import partial

from flask import Flask, render_template
from flask.typing import ResponseReturnValue
from flask_talisman import Talisman
from flask_wtf import CSRFProtect
from flask_wtf.csrf import CSRFError
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge, SecurityError
from werkzeug.middleware.proxy_fix import ProxyFix
from werkzeug.routing import IntegerConverter

from readroom import paths
from readroom.accounts import access, uploads
from readroom.accounts import operations as accounts
from readroom.accounts import views as accounts_views
from readroom.admin import views as admin_views
from readroom.bus import Bus
from readroom.courses import views as courses_views
from readroom.db.database import Database
from readroom.lectures import views as lectures_views
from readroom.live import views as live_views
from readroom.live.instructor_events import InstructorEvents
from readroom.live.learner_events import LearnerEvents
from readroom.live.rooms import Rooms
from readroom.live.tokens import Tokens
from readroom.live.transport import open_sockets
from readroom.live.workers import Workers
from readroom.region import WHY_NO_CAMERA
from readroom.reports import edit_views, export_views
from readroom.reports import views as reports_views
from readroom.served_models import ServedModels
from readroom.settings import Settings
from readroom.site import Site, site
from readroom.text import clock, counted
from readroom.vision.models import load_model
from readroom.vision.reader import Reader

CONTENT_SECURITY_POLICY = {
    "default-src": "'self'",
    "img-src": "'self' data:",
    "base-uri": "'none'",
    "form-action": "'self'",
    "frame-ancestors": "'none'",
    "object-src": "'none'",
}
MOST_FORM_BYTES = 64 * 1024
LARGEST_ID = 2**31 - 1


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
    _protect(app, settings)
    _add_pages(app)

    sockets = open_sockets(app, settings.public_url)
    workers, rooms = Workers(reader, own.models.network), Rooms(own)
    closing.callback(workers.close)
    closing.callback(rooms.close)
    LearnerEvents(sockets.server, own, rooms, workers, Tokens(app.secret_key))
    InstructorEvents(sockets, own, rooms, workers.pace)
    rooms.resume()
    app.extensions["rooms"] = rooms

    if count := settings.proxies:  # around Socket.IO too, whose origin check needs the real host
        app.wsgi_app = ProxyFix(app.wsgi_app, count, count, count)  # type: ignore[method-assign]
    return app


def close_app(app: Flask) -> None:
    app.extensions["closing"].close()


def _protect(app: Flask, settings: Settings) -> None:
    app.config.update(
        MAX_CONTENT_LENGTH=MOST_FORM_BYTES,
        SESSION_COOKIE_NAME="readroom",
        WTF_CSRF_TIME_LIMIT=None,  # "End lecture" is pressed hours after its page was loaded
    )
    Talisman(
        app,
        content_security_policy=CONTENT_SECURITY_POLICY,
        permissions_policy={"camera": "(self)", "microphone": "()"},
        referrer_policy="same-origin",
        frame_options="DENY",
        force_https=False,  # a proxy may be doing HTTPS for us
        strict_transport_security_include_subdomains=False,
        session_cookie_secure=settings.base_url.startswith("https:"),
    )
    uploads.allow_uploads(app)
    CSRFProtect(app)
    access.guard(app)


def _add_pages(app: Flask) -> None:
    app.url_map.converters["id"] = partial(IntegerConverter, max=LARGEST_ID)  # type: ignore[assignment]
    for views in (
        export_views,
        edit_views,
        accounts_views,
        courses_views,
        lectures_views,
        reports_views,
        admin_views,
        live_views,
    ):
        app.register_blueprint(views.blueprint)
    accounts_views.limit_guessing(app)
    app.add_url_rule("/healthz", view_func=healthz)
    app.register_error_handler(HTTPException, _error_page)
    app.jinja_env.filters.update(clock=clock, counted=counted)
    app.jinja_env.globals.update(
        site=site, sign_in=access.current_sign_in, why_no_camera=WHY_NO_CAMERA
    )


@access.public
def healthz() -> ResponseReturnValue:
    site.db.read(accounts.has_users)  # fails when the database is away
    return {"status": "ok"}


def _error_page(error: HTTPException) -> ResponseReturnValue:
    if isinstance(error, SecurityError):  # no link can be built for a host that is not ours
        return error.get_response()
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
