"""The learner's pages, and the model card that every page with a state links to."""

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from markdown_it import MarkdownIt
from markupsafe import Markup

from readroom import paths
from readroom.accounts.access import public
from readroom.courses.operations import find_by_code
from readroom.site import site
from readroom.vision.models import SHIPPED

blueprint = Blueprint("live", __name__)

NO_SUCH_CODE = "No course has that code. Check it with your instructor."


@blueprint.get("/j", strict_slashes=False)
@public
def enter_code() -> ResponseReturnValue:
    if code := request.args.get("code"):
        if course := site.db.read(find_by_code, code):
            return redirect(url_for(".learner", code=course.code))
        flash(NO_SUCH_CODE)
    return render_template("live/enter_code.html")


@blueprint.get("/j/<code>")
@public
def learner(code: str) -> ResponseReturnValue:
    course = site.db.read(find_by_code, code) or abort(404, NO_SUCH_CODE)
    return render_template("live/learner.html", course=course)


@blueprint.get("/model-card")
@public
def model_card() -> ResponseReturnValue:
    text = (paths.MODELS_STORE / SHIPPED / "README.md").read_text(encoding="utf-8")
    # As markup, since it is our own file and no user's text.
    card = Markup(MarkdownIt().enable("table").render(text))
    return render_template("live/model_card.html", card=card)
