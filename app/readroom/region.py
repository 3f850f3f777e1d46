"""Where the learners are, which decides whether their faces may be read at all."""

from enum import StrEnum

# With the EU's own code for Greece, and the parts of the EU that have country codes of their own.
_EU_AND_EEA = """
EU UE EEA EU/EEA AT BE BG HR CY CZ DK EE FI FR DE GR EL HU IE IT LV LT LU MT NL PL PT RO SK SI ES
SE IS LI NO AX GF GP MF MQ RE YT
"""
# Listed, so that a slip of the finger is an error and cannot turn the cameras on.
_ELSEWHERE = """
OTHER UK XK AD AE AF AG AI AL AM AO AQ AR AS AU AW AZ BA BB BD BF BH BI BJ BL BM BN BO BQ BR BS BT
BV BW BY BZ CA CC CD CF CG CH CI CK CL CM CN CO CR CU CV CW CX DJ DM DO DZ EC EG EH ER ET FJ FK FM
FO GA GB GD GE GG GH GI GL GM GN GQ GS GT GU GW GY HK HM HN HT ID IL IM IN IO IQ IR JE JM JO JP KE
KG KH KI KM KN KP KR KW KY KZ LA LB LC LK LR LS LY MA MC MD ME MG MH MK ML MM MN MO MP MR MS MU MV
MW MX MY MZ NA NC NE NF NG NI NP NR NU NZ OM PA PE PF PG PH PK PM PN PR PS PW PY QA RS RU RW SA SB
SC SD SG SH SJ SL SM SN SO SR SS ST SV SX SY SZ TC TD TF TG TH TJ TK TL TM TN TO TR TT TV TW TZ UA
UG UM US UY UZ VA VC VE VG VI VN VU WF WS YE ZA ZM ZW
"""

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
        if code in _EU_AND_EEA.split():
            return cls.EU
        if code in _ELSEWHERE.split():
            return cls.OTHER
        raise ValueError(f"{text!r} is not 'eu', 'other' or a two-letter country code")
