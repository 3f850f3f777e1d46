"""The admin's page of models: which there are, which is in use, and adding one."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from readroom.accounts.access import note
from readroom.accounts.uploads import takes_files, uploaded
from readroom.audit import Action, Event
from readroom.errors import ReadroomError
from readroom.served_models import use_model
from readroom.site import site
from readroom.threads import off_the_loop
from readroom.vision.models import MANIFEST, MOST_MB, WEIGHTS, Manifest
from readroom.vision.store import add_model, list_models

blueprint = Blueprint("models", __name__, url_prefix="/models")


@blueprint.get("")
def show() -> ResponseReturnValue:
    in_use, problem = site.models.chosen()
    models = list_models(site.settings.models_dir)
    return render_template(
        "admin/models.html",
        in_use=in_use,
        problem=problem,
        models={name: found for name, found in models.items() if isinstance(found, Manifest)},
        unreadable=[found for found in models.values() if isinstance(found, ReadroomError)],
        most_mb=MOST_MB[WEIGHTS],
    )


@blueprint.post("/use")
def use() -> ResponseReturnValue:
    try:
        manifest = use_model(request.form.get("name", ""), site.settings, site.db)
        note(Event(Action.MODELS, f"chose {manifest.version}"))
        flash(f"New lectures will use {manifest.name}. Running ones keep their model.")
    except ReadroomError as error:
        flash(f"{error} Nothing has changed.")
    return redirect(url_for(".show"))


@blueprint.post("")
@takes_files(sum(MOST_MB.values()), admins_only=True)
def add() -> ResponseReturnValue:
    store, name = site.settings.models_dir, request.form.get("name", "").strip()
    with TemporaryDirectory() as folder:
        try:
            for file in (WEIGHTS, MANIFEST):
                uploaded(file, f"the model's {file}").save(Path(folder, file))
            model, _ = off_the_loop(lambda: add_model(Path(folder), store, name))
            note(Event(Action.MODELS, f"added {model.manifest.version}"))
            flash(f"Added {model.manifest.name}. It gives no states until you use it.")
        except ReadroomError as error:
            flash(f"{error} Nothing has changed.".replace(folder + os.sep, ""))
    return redirect(url_for(".show"))
