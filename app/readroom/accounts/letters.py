"""Handing a one-time link to someone: by mail where there is a mail server, else on the page."""

from flask import flash, render_template, url_for

from readroom import mail
from readroom.accounts.links import INVITATION_DAYS, RESET_HOURS
from readroom.errors import ReadroomError
from readroom.mail import Letter
from readroom.site import site
from readroom.text import counted

INVITATION_LASTS, RESET_LASTS = counted(INVITATION_DAYS, "day"), counted(RESET_HOURS, "hour")
IGNORE = "If you did not expect this, ignore it."


def invitation_letter(email: str | None, token: str) -> tuple[Letter, str]:
    link = site.link_base() + url_for("accounts.welcome", token=token)
    text = f"You are invited to readroom. This link makes your account, within {INVITATION_LASTS}:"
    return Letter(email or "", "Your invitation to readroom", f"{text}\n\n{link}\n\n{IGNORE}"), link


def reset_letter(email: str | None, token: str) -> tuple[Letter, str]:
    link = site.link_base() + url_for("accounts.reset", token=token)
    text = f"This link sets a new password for readroom, within {RESET_LASTS}:"
    return Letter(email or "", "Your readroom password", f"{text}\n\n{link}\n\n{IGNORE}"), link


def is_mailed(letter: Letter) -> bool:
    if not (site.settings.smtp_url and letter.to):
        return False
    try:
        if mail.send(site.settings, [letter]):
            flash(f"The link has been mailed to {letter.to}.")
            return True
        flash("The mail server refused that address, so pass the link on yourself.")
    except ReadroomError as error:
        flash(f"{error} Pass the link on yourself.")
    return False


def link_page(letter: Letter, link: str, back: str, lasts: str = INVITATION_LASTS) -> str:
    return render_template("accounts/link.html", letter=letter, link=link, back=back, lasts=lasts)
