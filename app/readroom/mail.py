"""Sending one-time links by mail."""

import logging
import smtplib
import ssl
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from email.errors import MessageError
from email.message import EmailMessage
from email.utils import formatdate, make_msgid
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from readroom.errors import ReadroomError
from readroom.settings import Settings

PORTS = {"smtp": 587, "smtps": 465}
TIMEOUT_S = 15

log = logging.getLogger(__name__)


class Letter(NamedTuple):
    to: str
    subject: str
    text: str


def send(settings: Settings, letters: Iterable[Letter]) -> int:
    """Returns how many the mail server took; it may refuse single addresses."""
    taken = 0
    with mail_server(settings) as server:
        for letter in letters:
            try:
                server.send_message(_message(letter, settings), to_addrs=[letter.to])
                taken += 1
            except (smtplib.SMTPRecipientsRefused, smtplib.SMTPNotSupportedError, MessageError):
                continue
    return taken


def send_quietly(settings: Settings, letters: Iterable[Letter]) -> None:
    """For when no page waits for the outcome."""
    try:
        send(settings, letters)
    except ReadroomError as error:
        log.error("%s", error)


@contextmanager
def mail_server(settings: Settings) -> Iterator[smtplib.SMTP]:
    url, trust = urlsplit(settings.smtp_url or ""), ssl.create_default_context()
    address = (url.hostname or "", url.port or PORTS[url.scheme])
    try:
        with (
            smtplib.SMTP_SSL(*address, timeout=TIMEOUT_S, context=trust)
            if url.scheme == "smtps"
            else smtplib.SMTP(*address, timeout=TIMEOUT_S)
        ) as server:
            # A link is a key, so it leaves this machine encrypted or not at all.
            if url.scheme == "smtp" and url.hostname not in ("localhost", "127.0.0.1", "::1"):
                server.starttls(context=trust)
            if url.username:
                server.login(unquote(url.username), unquote(url.password or ""))
            yield server
    except OSError as error:  # SMTP's own errors too; their text may hold an address
        raise ReadroomError(f"The mail server failed ({type(error).__name__}).") from error


def _message(letter: Letter, settings: Settings) -> EmailMessage:
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = settings.mail_from, *letter[:2]
    message["Date"] = formatdate()
    message["Message-ID"] = make_msgid(domain=urlsplit(settings.base_url).hostname)
    message.set_content(letter.text)
    return message
