"""Names and titles as people type them."""

import unicodedata


def one_line(text: str | None) -> str:
    """Single-spaced, and without the control codes and lone surrogates that databases refuse."""
    spaced = (" " if unicodedata.category(c) in ("Cc", "Cs") else c for c in text or "")
    return " ".join("".join(spaced).split())
