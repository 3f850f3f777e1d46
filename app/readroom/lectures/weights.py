"""The index's weights for new lectures: the paper's, until an admin adopts others."""

from dataclasses import dataclass, field, replace

from pydantic import TypeAdapter
from sqlalchemy.orm import Session

from readroom.db.tables import SiteSetting
from readroom.scoring.index import Coefficients

SETTING = "index_weights"


@dataclass(frozen=True)
class Adoption:
    weights: Coefficients = field(default_factory=Coefficients)
    # The weights that the courses' thresholds were chosen under.
    reviewed_for: Coefficients = field(default_factory=Coefficients)

    @property
    def needs_review(self) -> bool:
        return self.weights != self.reviewed_for


_adoptions = TypeAdapter(Adoption)


def adoption(session: Session) -> Adoption:
    stored = session.get(SiteSetting, SETTING)
    return _adoptions.validate_json(stored.value) if stored else Adoption()


def adopt(session: Session, weights: Coefficients) -> None:
    _store(session, replace(adoption(session), weights=weights))


def mark_reviewed(session: Session) -> None:
    weights = adoption(session).weights
    _store(session, Adoption(weights, weights))


def _store(session: Session, new: Adoption) -> None:
    session.merge(SiteSetting(name=SETTING, value=_adoptions.dump_json(new).decode()))
