from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue

from readroom import audit
from readroom.accounts import links
from readroom.accounts import operations as accounts
from readroom.accounts.access import me
from readroom.admin import index_views, lecture_views, model_views, people_views, platform_views
from readroom.site import site

blueprint = Blueprint("admin", __name__, url_prefix="/admin")
for views in (index_views, lecture_views, model_views, people_views, platform_views):
    blueprint.register_blueprint(views.blueprint)

LAST_PAGE = 1_000_000


@blueprint.before_request
def require_admin() -> None:
    if not me().is_admin:
        abort(403, "This page is for admins.")


@blueprint.get("")
def index() -> ResponseReturnValue:
    users, invitations = (
        site.db.read(accounts.list_users),
        site.db.read(links.open_invitations, None),
    )
    return render_template("admin/index.html", users=users, invitations=invitations)


@blueprint.get("/audit")
def audit_log() -> ResponseReturnValue:
    action = request.args.get("action", type=audit.Action)
    page = min(max(request.args.get("page", 1, int), 1), LAST_PAGE)
    entries = site.db.read(audit.read_log, action, page)
    return render_template(
        "admin/audit.html",
        entries=entries[: audit.ENTRIES_A_PAGE],
        actions=audit.Action,
        page=page,
        has_more=len(entries) > audit.ENTRIES_A_PAGE,
    )
