from collections.abc import Sequence

from readroom.db.tables import Lecture
from readroom.scoring.agreement import Agreement, Sums, agreement


def camera_agreement(newest_first: Sequence[Lecture]) -> Agreement:
    """Of the latest model and index: what an earlier one did says little about this one."""
    compared = [lecture for lecture in newest_first if lecture.agreement]
    return agreement(
        [
            Sums(**(lecture.agreement or {}))
            for lecture in compared
            if (lecture.model, lecture.coefficients)
            == (compared[0].model, compared[0].coefficients)
        ]
    )
