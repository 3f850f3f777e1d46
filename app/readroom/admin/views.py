from flask import Blueprint, abort, render_template, url_for
from flask.typing import ResponseReturnValue

from readroom.accounts import operations as accounts
from readroom.accounts.access import me
from readroom.admin import index_views, lecture_views, model_views
from readroom.site import site

blueprint = Blueprint("admin", __name__, url_prefix="/admin")
blueprint.register_blueprint(lecture_views.blueprint)
blueprint.register_blueprint(model_views.blueprint)
blueprint.register_blueprint(index_views.blueprint)


@blueprint.before_request
def require_admin() -> None:
    if not me().is_admin:
        abort(403, "This page is for admins.")


@blueprint.get("")
def index() -> ResponseReturnValue:
    return render_template("admin/index.html", users=site.db.read(accounts.list_users))


@blueprint.post("/invitations")
def invite() -> ResponseReturnValue:
    path = url_for("accounts.welcome", token=site.db.write(accounts.invite, is_admin=False))
    link = site.link_base() + path
    return render_template("admin/invitation.html", link=link, days=accounts.INVITATION_DAYS)
