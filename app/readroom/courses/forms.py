from flask_wtf import FlaskForm
from wtforms import BooleanField, IntegerField, SelectField, StringField
from wtforms.validators import DataRequired, InputRequired, Length, NumberRange

from readroom.courses.operations import CourseSettings
from readroom.courses.weights import HIGHEST_THRESHOLD, LOWEST_THRESHOLD
from readroom.courses.zones import zone_names
from readroom.scoring.alerts import Sensitivity
from readroom.text import one_line

LONGEST_TITLE = 120


class NewCourseForm(FlaskForm):  # type: ignore[misc]
    title = StringField(
        "Course title", [DataRequired(), Length(max=LONGEST_TITLE)], filters=[one_line]
    )


class CourseForm(NewCourseForm):
    is_open = BooleanField(
        "Open to guests",
        description="Anyone with the link or the code can join. Otherwise only those on the "
        "roster, and those who come from the course's page on a learning platform.",
    )
    cameras = BooleanField(
        "Offer camera analysis",
        description="Without it, the lecture runs on what learners say. Turning it off takes "
        "effect at once; the settings below apply from the next lecture.",
    )
    threshold = IntegerField(
        "Alert when the class stays below",
        [InputRequired(), NumberRange(LOWEST_THRESHOLD, HIGHEST_THRESHOLD)],
        description="With the standard index weights, a class that faces the screen scores about "
        "85. For check-ins, 25 is a mean answer of 2, and 50 one of 3.",
    )
    sensitivity = SelectField(
        "Sensitivity to drops and confusion",
        choices=[
            (Sensitivity.LOW, "Low: only large changes"),
            (Sensitivity.NORMAL, "Normal"),
            (Sensitivity.HIGH, "High: small changes too, and some false alarms"),
        ],
    )
    check_in_minutes = SelectField(
        "Check in at random times",
        coerce=int,
        choices=[(0, "No, only when I ask")]
        + [(minutes, f"About every {minutes} minutes") for minutes in (5, 10, 15, 20, 30)],
    )
    time_zone = SelectField(
        "Time zone",
        choices=lambda: [(name, name) for name in zone_names()],
        description="For weekdays, times of day and exports.",
    )

    def as_settings(self) -> CourseSettings:
        return CourseSettings(**{f.name: f.data for f in self if f.name != "csrf_token"})
