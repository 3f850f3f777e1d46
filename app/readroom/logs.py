"""Logs as one JSON object a line, with no frame, token or name in them."""

import json
import logging
import re
import sys
import traceback
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import gevent

# Flask and gunicorn name the address that failed, and some addresses hold a key or a search.
SECRET_PARTS = re.compile(r"(/(?:welcome|reset|pass|j)/|\?)[^\s\]]+")


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, object] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": SECRET_PARTS.sub(r"\1…", record.getMessage()),
        }
        if record.exc_info and (error := record.exc_info[1]):
            # Not its text, which can quote whatever it was working on.
            frames = traceback.extract_tb(error.__traceback__)
            places = [
                f"{'/'.join(Path(f.filename).parts[-2:])}:{f.lineno} {f.name}" for f in frames
            ]
            line |= {"error": type(error).__name__, "traceback": places}
        return json.dumps(line | getattr(record, "facts", {}))


def log_as_json(level: str) -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(JsonLines())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("readroom").setLevel(level.upper())
    logging.getLogger("gunicorn.error").handlers = [handler]
    gevent.get_hub().print_exception = _log_crash  # type: ignore[method-assign,assignment]


def _log_crash(_context: object, *error: Any) -> None:
    logging.getLogger("gevent").error("A greenlet crashed", exc_info=error)


def log_event(log: logging.Logger, event: str, **facts: int | str | None) -> None:
    """Something that a security team may want to count. Facts are ids, never names."""
    log.info(event, extra={"facts": facts})
