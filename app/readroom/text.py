"""Names, titles and times, as people type and read them."""

import hashlib
import re
import unicodedata

from readroom.errors import ReadroomError

EMAIL = re.compile(r'(?=.{3,254}\Z)[^@\s,;:<>()\[\]"\\]+@[^@\s,;:<>()\[\]"\\]+\Z')
TITLES = {"dr", "prof", "professor", "mr", "mrs", "ms", "mx", "phd"}


def one_line(text: str | None) -> str:
    """Single-spaced, and without the control codes and lone surrogates that databases refuse."""
    spaced = re.sub("[\x00-\x1f\x7f-\x9f\ud800-\udfff]", " ", text or "")
    return unicodedata.normalize("NFC", " ".join(spaced.split()))


def name_words(name: str) -> set[str]:
    """Whatever their order, accents, titles and "(she/her)"."""
    plain = unicodedata.normalize("NFKD", re.sub(r"\(.*?\)", "", name).casefold())
    return set(re.findall(r"\w+", re.sub("[\u0300-\u036f]", "", plain))) - TITLES


def clock(seconds: float) -> str:
    """Lecture time, as in 12:40 or 1:02:05."""
    if seconds <= -1:
        return f"-{clock(-seconds)}"
    minutes, second = divmod(int(seconds), 60)
    hour, minute = divmod(minutes, 60)
    return f"{hour}:{minute:02}:{second:02}" if hour else f"{minute}:{second:02}"


def read_clock(typed: str) -> int:
    """The seconds in a time like 12:40 or 1:02:05. A bare number could be either unit."""
    if not (match := re.fullmatch(r"(?:(\d{1,2}):)?(\d{1,3}):([0-5]\d)", typed.strip())):
        raise ReadroomError("Write the time as minutes and seconds, like 12:40 or 1:02:05.")
    hours, minutes, seconds = (int(part or 0) for part in match.groups())
    return 3600 * hours + 60 * minutes + seconds


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}" + ("" if number == 1 else "s")


def hashed(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()
