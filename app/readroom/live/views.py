"""The learner's pages, and the model card that every page with a state links to."""

import gevent
from flask import Blueprint, abort, current_app, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from markdown_it import MarkdownIt
from markupsafe import Markup
from werkzeug.exceptions import NotFound

from readroom import mail, paths
from readroom.accounts import limits
from readroom.accounts.access import public
from readroom.accounts.forms import EmailForm
from readroom.accounts.visits import Visit, begin_visit, current_visit
from readroom.courses import passes, roster
from readroom.courses.views import course_by_code
from readroom.live.door import Door
from readroom.site import site
from readroom.vision.models import SHIPPED

blueprint = Blueprint("live", __name__)

MOST_MODELS = 20


@blueprint.get("/j", strict_slashes=False)
@public
def enter_code() -> ResponseReturnValue:
    if code := request.args.get("code"):
        try:
            return redirect(url_for(".learner", code=course_by_code(code).code))
        except NotFound as error:
            flash(error.description)
    return render_template("live/enter_code.html")


@blueprint.route("/j/<code>", methods=["GET", "POST"])
@public
def learner(code: str) -> ResponseReturnValue:
    course, visit = course_by_code(code), current_visit()
    if site.db.read(roster.admits, course, visit):
        door: Door = current_app.extensions["door"]
        return render_template(
            "live/learner.html", course=course, known_as=door.known_as(course, visit)
        )
    form = EmailForm()
    if site.settings.smtp_url and form.validate_on_submit():
        entry = site.db.read(roster.find_entry, course.id, email=form.data["email"])
        if limits.may_mail(request.remote_addr, form.data["email"]) and entry:
            gevent.spawn(mail.send_quietly, site.settings, [passes.pass_letter(course, entry)])
        flash("If that address is on the roster, your link is on its way.")
    return render_template("live/roster_only.html", course=course, visit=visit, form=form), 403


@blueprint.get("/j/<code>/pass/<token>")
@public
def personal(code: str, token: str) -> ResponseReturnValue:
    course = course_by_code(code)
    entry = site.db.read(roster.find_entry, course.id, key=passes.pass_key(course, token) or "")
    if not entry:
        abort(404, "This personal link no longer works. Ask your instructor for a new one.")
    if not ((visit := current_visit()) and visit.roster_key == entry.key):
        begin_visit(Visit(f"roster {entry.key}", entry.name, roster_key=entry.key))
    return redirect(url_for(".learner", code=course.code))


@blueprint.get("/model-card")
@public
def model_card() -> ResponseReturnValue:
    text = (paths.MODELS_STORE / SHIPPED / "README.md").read_text(encoding="utf-8")
    # As markup, since it is our own file and no user's text.
    card = Markup(MarkdownIt().enable("table").render(text))
    others = site.models.own_manifests(request.args.getlist("model")[:MOST_MODELS])
    return render_template("live/model_card.html", card=card, others=others)
