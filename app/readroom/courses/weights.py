"""The index's weights for new lectures: the paper's, until an admin adopts others."""

from dataclasses import dataclass, field, replace

from pydantic import TypeAdapter
from sqlalchemy.orm import Session

from readroom.db.tables import SiteSetting
from readroom.errors import ReadroomError
from readroom.scoring.alerts import DEFAULT_THRESHOLD
from readroom.scoring.index import Coefficients
from readroom.vision.reading import States

SETTING = "index_weights"
LOWEST_THRESHOLD, HIGHEST_THRESHOLD = 5, 80
ATTENTIVE, AWAY = States(0, 3, 0, 0), States(2, 0, 0, 0)


@dataclass(frozen=True)
class Adoption:
    weights: Coefficients = field(default_factory=Coefficients)
    # The weights that the courses' thresholds were chosen under.
    reviewed_for: Coefficients = field(default_factory=Coefficients)

    @property
    def needs_review(self) -> bool:
        return self.weights != self.reviewed_for

    @property
    def default_threshold(self) -> int:
        """For a new course. Like the others', it moves to new weights when they are reviewed."""
        return Adoption(self.reviewed_for).equivalent(DEFAULT_THRESHOLD)

    def equivalent(self, threshold: int) -> int:
        """As far along from a class that has turned away to a fully engaged one as before."""
        old, new = self.reviewed_for, self.weights
        share = (threshold - old.score(AWAY)) / (old.score(ATTENTIVE) - old.score(AWAY))
        moved = new.score(AWAY) + share * (new.score(ATTENTIVE) - new.score(AWAY))
        return min(max(round(moved), LOWEST_THRESHOLD), HIGHEST_THRESHOLD)


_adoptions = TypeAdapter(Adoption)


def adoption(session: Session) -> Adoption:
    stored = session.get(SiteSetting, SETTING)
    return _adoptions.validate_json(stored.value) if stored else Adoption()


def adopt(session: Session, weights: Coefficients) -> None:
    if weights.score(ATTENTIVE) <= weights.score(AWAY):
        raise ReadroomError(
            "By these weights a class that has turned away scores no less than an engaged one, so "
            "they were not adopted. Check that a rating of 10 means the most attentive."
        )
    _store(session, replace(adoption(session), weights=weights))


def mark_reviewed(session: Session) -> None:
    weights = adoption(session).weights
    _store(session, Adoption(weights, weights))


def _store(session: Session, new: Adoption) -> None:
    session.merge(SiteSetting(name=SETTING, value=_adoptions.dump_json(new).decode()))
