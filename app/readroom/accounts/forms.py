from flask_wtf import FlaskForm
from wtforms import EmailField, Field, PasswordField, RadioField, StringField, ValidationError
from wtforms.validators import DataRequired, InputRequired, Length, Regexp
from zxcvbn import zxcvbn

from readroom.region import Region
from readroom.text import EMAIL, one_line

SHORTEST_PASSWORD = 12
LEAST_STRENGTH = 2  # of zxcvbn's 4: a million guesses, and ten thousand hours at the sign-in limit
JUDGED_LETTERS = 40  # judging takes longer with each


def email_field(label: str = "Email") -> EmailField:
    checks = [DataRequired(), Regexp(EMAIL, message="This is not an email address.")]
    return EmailField(label, checks, filters=[one_line, str.lower])


def new_password_field(label: str) -> PasswordField:
    checks = [InputRequired(), Length(min=SHORTEST_PASSWORD, max=256), _hard_to_guess]
    hint = f"At least {SHORTEST_PASSWORD} characters; a few unrelated words do well."
    return PasswordField(label, checks, description=hint)


def _hard_to_guess(_form: object, field: Field) -> None:
    if (
        not field.errors
        and zxcvbn(field.data[:JUDGED_LETTERS], ["readroom"])["score"] < LEAST_STRENGTH
    ):
        raise ValidationError("This is a common password, or easy to guess.")


class SignInForm(FlaskForm):  # type: ignore[misc]
    email = EmailField("Email", [DataRequired()], filters=[one_line, str.lower])
    password = PasswordField("Password", [InputRequired()])


class EmailForm(FlaskForm):  # type: ignore[misc]
    email = email_field()


class ResetForm(FlaskForm):  # type: ignore[misc]
    password = new_password_field("New password")


class PasswordForm(ResetForm):
    current = PasswordField("Current password", [InputRequired()])


class AccountForm(FlaskForm):  # type: ignore[misc]
    name = StringField("Your name", [DataRequired(), Length(max=80)], filters=[one_line])
    email = email_field()
    password = new_password_field("Password")
    region = RadioField(
        "Where are your learners?",
        [InputRequired("Say where your learners are.")],
        choices=[
            (Region.EU.value, "Some or all are in the EU or EEA"),
            (Region.OTHER.value, "All are outside the EU and EEA"),
        ],
    )
