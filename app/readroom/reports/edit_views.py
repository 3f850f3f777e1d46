"""What an instructor adds to a lecture afterwards: its details and its transcript."""

import re

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_wtf import FlaskForm
from wtforms import BooleanField, Field, StringField, ValidationError
from wtforms.validators import DataRequired, Length

from readroom.accounts.uploads import takes_files, uploaded
from readroom.courses.forms import LONGEST_TITLE
from readroom.errors import ReadroomError
from readroom.lectures.operations import LectureDetails, change_lecture
from readroom.lectures.taught import read_taught
from readroom.lectures.views import own_lecture
from readroom.reports import transcripts
from readroom.reports.recordings import check_link
from readroom.reports.transcript_file import MOST_MB, read_transcript
from readroom.site import site
from readroom.text import clock, counted, one_line, read_clock
from readroom.threads import off_the_loop

blueprint = Blueprint("edits", __name__, url_prefix="/lectures/<id:lecture_id>")

LINES_A_PAGE = 3000
LEAD_IN_S = 20


class DetailsForm(FlaskForm):  # type: ignore[misc]
    title = StringField("Title", [DataRequired(), Length(max=LONGEST_TITLE)], filters=[one_line])
    is_trial = BooleanField(
        "This was a trial run", description="It is then left out of trends and recommendations."
    )
    recording = StringField("Link to the recording", description="Each moment then links into it.")
    offset = StringField(
        "The transcript and the recording begin at lecture time",
        description="2:30 if they began that long after you started the lecture; -2:30 if before.",
    )

    def validate_recording(self, field: Field) -> None:
        try:
            field.data = check_link(field.data) if (field.data or "").strip() else None
        except ReadroomError as error:
            raise ValidationError(str(error)) from None

    def validate_offset(self, field: Field) -> None:
        typed = (field.data or "").strip() or "0:00"
        try:
            seconds = 0 if typed == "0" else read_clock(re.sub("^[-−+]", "", typed))
        except ReadroomError as error:
            raise ValidationError(str(error)) from None
        self.offset_s = -seconds if typed[0] in "-−" else seconds


@blueprint.route("/edit", methods=["GET", "POST"])
def details(lecture_id: int) -> ResponseReturnValue:
    lecture = own_lecture(lecture_id)
    form = DetailsForm(obj=lecture, offset=clock(lecture.offset_s))
    if form.validate_on_submit():
        data = form.data
        changed = LectureDetails(data["title"], data["is_trial"], data["recording"], form.offset_s)
        site.db.write(change_lecture, lecture.id, changed)
        flash("Saved.")
        return redirect(url_for("reports.lecture", lecture_id=lecture.id))
    return render_template("reports/edit.html", lecture=lecture, form=form)


@blueprint.post("/transcript")
@takes_files(MOST_MB)
def upload(lecture_id: int) -> ResponseReturnValue:
    lecture = own_lecture(lecture_id)
    if "remove" in request.form:
        site.db.write(transcripts.remove_transcript, lecture.id)
        flash("The transcript is removed.")
        return redirect(url_for(".transcript", lecture_id=lecture.id))
    try:
        file = uploaded("transcript", "a transcript file")
        cues = off_the_loop(read_transcript, file.stream, one_line(file.filename)[:80])
    except ReadroomError as error:
        flash(f"{error} Nothing was changed.")
        return transcript(lecture.id), 400
    site.db.write(transcripts.store_transcript, lecture, cues)
    flash(
        f"Read {counted(len(cues), 'line')}, to {clock(cues[-1].end)}. "
        "If they do not line up, set when the transcript begins under “Edit”."
    )
    return redirect(url_for("reports.lecture", lecture_id=lecture.id))


@blueprint.get("/transcript")
def transcript(lecture_id: int) -> str:
    lecture = own_lecture(lecture_id)
    taught = site.db.read(read_taught, lecture)
    lines = transcripts.shaded(site.db.read(transcripts.read_cues, lecture), taught)
    total, sought = len(lines), one_line(request.args.get("q", "")[:200])
    pattern = re.compile(f"({re.escape(sought)})", re.IGNORECASE)
    lines = [line for line in lines if pattern.search(line.cue.text)] if sought else lines
    page, here = max(request.args.get("page", 1, int), 1), None
    if (at := request.args.get("at", type=int)) is not None and lines and not sought:
        here = next((line for line in lines if line.cue.end >= at - LEAD_IN_S), lines[-1]).place
        page = here // LINES_A_PAGE + 1
    return render_template(
        "reports/transcript.html",
        taught=taught,
        lecture=lecture,
        lines=lines[(page - 1) * LINES_A_PAGE : page * LINES_A_PAGE],
        total=total,
        found=len(lines),
        sought=sought,
        split=pattern.split if sought else lambda text: [text],
        here=here,
        page=page,
        has_more=len(lines) > page * LINES_A_PAGE,
    )
