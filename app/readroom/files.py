"""Users' files: reading text of any usual encoding, and writing cells that stay text."""

import re
from typing import IO

from charset_normalizer import from_bytes

from readroom.errors import ReadroomError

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
    # Those that Windows and spreadsheets write. Among all, a short text's is a guess.
    encodings = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
    return str(from_bytes(data, cp_isolation=encodings, threshold=1).best() or "")


def inert(cell: object) -> object:
    """For a CSV file, where a spreadsheet would run text that begins like a formula."""
    return FORMULA_START.sub(r"\1'", cell) if isinstance(cell, str) else cell
