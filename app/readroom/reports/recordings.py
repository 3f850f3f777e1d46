"""Links to a time in a recording. Each service has its own way to say it."""

import base64
import json
from urllib.parse import parse_qsl, urlencode, urlsplit

from readroom.errors import ReadroomError

LONGEST_LINK = 2000


def check_link(typed: str) -> str:
    try:
        parts = urlsplit(link := typed.strip())
    except ValueError:
        parts = urlsplit(link := "")
    is_plain = len(link) <= LONGEST_LINK and link.isprintable() and " " not in link
    if parts.scheme not in ("http", "https") or not parts.hostname or not is_plain:
        raise ReadroomError("Give the recording's whole address, beginning with https://.")
    return link


def link_at(link: str, seconds: int, recorded_from: float) -> str:
    """`recorded_from` is the Unix time of the recording's start."""
    parts = urlsplit(link)

    def is_at(*domains: str) -> bool:
        return any(f".{parts.hostname}".endswith(f".{domain}") for domain in domains)

    if is_at("youtube.com", "youtu.be", "drive.google.com"):
        name, value = "t", str(seconds)
    elif is_at("panopto.com", "panopto.eu"):
        name, value = "start", str(seconds)
    elif is_at("zoom.us", "zoom.com"):
        name, value = "startTime", str(round(1000 * (recorded_from + seconds)))
    elif is_at("sharepoint.com"):
        options = json.dumps({"playbackOptions": {"startTimeInSeconds": seconds}})
        name, value = "nav", base64.b64encode(options.encode()).decode()
    else:  # the web's own form, for a video file
        return parts._replace(fragment=f"t={seconds}{'s' if is_at('vimeo.com') else ''}").geturl()
    others = [pair for pair in parse_qsl(parts.query, keep_blank_values=True) if pair[0] != name]
    return parts._replace(query=urlencode([*others, (name, value)])).geturl()
