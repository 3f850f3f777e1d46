"""The admin's pages of the index: fitting weights, adopting them, and reviewing the thresholds."""

from dataclasses import asdict

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from readroom.accounts.access import note
from readroom.accounts.uploads import takes_files, uploaded
from readroom.admin import thresholds
from readroom.audit import Action, Event
from readroom.courses.weights import HIGHEST_THRESHOLD, LOWEST_THRESHOLD, Adoption, adopt, adoption
from readroom.errors import ReadroomError
from readroom.scoring.fitting import fit_index
from readroom.scoring.index import Coefficients
from readroom.scoring.ratings import read_ratings
from readroom.site import site
from readroom.table_files import MOST_MB
from readroom.threads import off_the_loop
from readroom.vision.reading import States

LARGEST_WEIGHT = 1000

blueprint = Blueprint("weights", __name__, url_prefix="/index")


@blueprint.app_template_global()
def index_adoption() -> Adoption:
    return site.db.read(adoption)


@blueprint.route("", methods=["GET", "POST"])
@takes_files(MOST_MB, admins_only=True)
def show() -> ResponseReturnValue:
    fit = None
    if request.method == "POST":
        try:
            file = uploaded("ratings", "a table of ratings")
            fit = off_the_loop(lambda: fit_index(read_ratings(file.stream, file.filename or "")))
        except ReadroomError as error:
            flash(str(error))
    return render_template(
        "admin/weights.html", fit=fit, papers=Coefficients(), asdict=asdict, most_mb=MOST_MB
    )


@blueprint.post("/adopt")
def adopt_weights() -> ResponseReturnValue:
    weights = [request.form.get(state, float("nan"), float) for state in States._fields]
    if not (all(abs(weight) <= LARGEST_WEIGHT for weight in weights) and any(weights)):
        abort(400, "These are not four weights. Fit the ratings again.")
    site.db.write(adopt, Coefficients(*weights))
    note(Event(Action.MODELS, f"adopted the index weights {weights}"))
    flash("New lectures will use these weights. Running and past ones keep theirs.")
    return redirect(url_for(".review" if index_adoption().needs_review else ".show"))


@blueprint.route("/thresholds", methods=["GET", "POST"])
def review() -> ResponseReturnValue:
    courses = site.db.read(thresholds.camera_courses)
    limits = LOWEST_THRESHOLD, HIGHEST_THRESHOLD
    if request.method == "POST":
        # A course that was made after the page was loaded is not in the form.
        fields = {course.id: f"course-{course.id}" for course in courses}
        typed = {id: request.form.get(f, 0, int) for id, f in fields.items() if f in request.form}
        if all(limits[0] <= value <= limits[1] for value in typed.values()):
            site.db.write(thresholds.save_review, typed)
            note(Event(Action.SETTINGS, "reviewed the courses' thresholds"))
            flash("Saved. The thresholds apply from each course's next lecture.")
            return redirect(url_for(".show"))
        flash("A threshold is a whole number from {} to {}.".format(*limits))
    return render_template(
        "admin/thresholds.html", courses=courses, thresholds=thresholds, limits=limits
    )
