from flask_wtf import FlaskForm
from wtforms import EmailField, PasswordField, RadioField, StringField
from wtforms.validators import DataRequired, InputRequired, Length, Regexp

from readroom.region import Region
from readroom.text import one_line

SHORTEST_PASSWORD = 12


class SignInForm(FlaskForm):  # type: ignore[misc]
    email = EmailField("Email", [DataRequired()], filters=[one_line])
    password = PasswordField("Password", [InputRequired()])


class AccountForm(FlaskForm):  # type: ignore[misc]
    name = StringField("Your name", [DataRequired(), Length(max=80)], filters=[one_line])
    email = EmailField(
        "Email",
        [
            DataRequired(),
            Length(max=254),
            Regexp(r"[^@\s]+@[^@\s]+$", message="This is not an email address."),
        ],
        filters=[one_line],
    )
    password = PasswordField(
        "Password",
        [InputRequired(), Length(min=SHORTEST_PASSWORD, max=256)],
        description=f"At least {SHORTEST_PASSWORD} characters.",
    )
    region = RadioField(
        "Where are your learners?",
        [InputRequired("Say where your learners are.")],
        choices=[
            (Region.EU.value, "Some or all are in the EU or EEA"),
            (Region.OTHER.value, "All are outside the EU and EEA"),
        ],
    )
