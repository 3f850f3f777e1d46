"""Users' files: reading text of any usual encoding, and writing cells that stay text."""

import csv
import io
import re
from collections.abc import Iterable
from typing import IO

from charset_normalizer import from_bytes

from readroom.errors import ReadroomError

# Only one Latin code page, because a short text cannot tell them apart.
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252", "cp1251", "cp932", "gb18030"]
CSV_MARK = "\ufeff".encode()  # without it at the start, Excel does not take a file for UTF-8
# After a semicolon too, since much of Europe's Excel starts a cell there whatever the quotes.
FORMULA_START = re.compile(r"(^|;)(?=\s*[=+\-@\t\r])")


def read_bytes(file: IO[bytes], name: str, most_mb: int) -> bytes:
    if len(data := file.read(most_mb * 2**20 + 1)) > most_mb * 2**20:
        raise ReadroomError(f"{name} is over {most_mb} MB, the most that readroom reads.")
    return data


def read_text(file: IO[bytes], name: str, most_mb: int) -> str:
    """Empty for a file that is no text."""
    return as_text(read_bytes(file, name, most_mb))


def as_text(data: bytes) -> str:
    readings = from_bytes(data, cp_isolation=ENCODINGS, threshold=1)  # the likeliest first
    return str(min(readings, key=lambda reading: reading.encoding != "utf_8", default=""))


def csv_rows(rows: Iterable[Iterable[object]]) -> bytes:
    """In which no text runs as a spreadsheet's formula."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_inert, row) for row in rows)
    return text.getvalue().encode()


def _inert(cell: object) -> object:
    return FORMULA_START.sub(r"\1'", cell) if isinstance(cell, str) else cell
