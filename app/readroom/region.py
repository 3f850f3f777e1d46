"""Where the learners are, which decides whether their faces may be read at all."""

from enum import StrEnum

# With the EU's own code for Greece, and the parts of the EU that have country codes of their own.
_CODES = """EU EEA EU/EEA AT BE BG HR CY CZ DK EE FI FR DE GR EL HU IE IT LV LT LU MT NL PL PT RO SK
SI ES SE IS LI NO AX GF GP MF MQ RE YT"""
_EU_AND_EEA = frozenset(_CODES.split())

WHY_NO_CAMERA = (
    "Camera analysis is off. In the EU and EEA, the AI Act (Article 5(1)(f)) forbids inferring "
    "emotions from faces in education, even with consent."
)


class Region(StrEnum):
    EU = "eu"
    OTHER = "other"

    @classmethod
    def parse(cls, text: str) -> "Region":
        code = text.strip().upper()
        if code in _EU_AND_EEA:
            return cls.EU
        if code == "OTHER" or (len(code) == 2 and code.isascii() and code.isalpha()):
            return cls.OTHER
        raise ValueError(f"{text!r} is not 'eu', 'other' or a two-letter country code")
