"""Prometheus metrics of this process, for whoever has the token. They count, and name nobody."""

import hmac

from flask import Blueprint, Response, abort, request
from flask.typing import ResponseReturnValue
from prometheus_client import CONTENT_TYPE_LATEST, Gauge, Histogram, generate_latest

from readroom.accounts.access import current_sign_in, public
from readroom.site import site

blueprint = Blueprint("metrics", __name__)

FRAME_SECONDS = Histogram(
    "readroom_frame_seconds",
    "From a frame's arrival to its reading",
    buckets=(0.005, 0.025, 0.1, 0.25, 1, 5),
)
LEARNERS = Gauge("readroom_learners", "Learners connected to this process")
LECTURES = Gauge("readroom_lectures", "Running lectures")
INTERVAL = Gauge("readroom_frame_interval_seconds", "The pace; above 1 under overload")
UNSAVED = Gauge("readroom_unsaved_buckets", "Buckets waiting for the database")


@blueprint.get("/metrics")
@public
def metrics() -> ResponseReturnValue:
    token, given = site.settings.metrics_token, request.headers.get("Authorization", "")
    has_token = token and hmac.compare_digest(given.encode(), f"Bearer {token}".encode())
    if not has_token and not ((sign_in := current_sign_in()) and sign_in.user.is_admin):
        abort(403, "Metrics are for admins, and for the bearer of READROOM_METRICS_TOKEN.")
    return Response(generate_latest(), content_type=CONTENT_TYPE_LATEST)
