"""Erasing a course's named learners."""

import time
from collections.abc import Collection

from sqlalchemy import delete
from sqlalchemy.orm import Session

from readroom.bus import LearnersErased, announce
from readroom.db.scrubbing import needs_scrubbing
from readroom.db.tables import Learner, SpentToken
from readroom.text import hashed


def erase(session: Session, keys: Collection[str]) -> None:
    session.execute(delete(Learner).where(Learner.key.in_(keys)))
    # For a day, these stop rows that a running lecture still holds from bringing them back.
    hashes = list(map(hashed, keys))
    session.execute(delete(SpentToken).where(SpentToken.token_hash.in_(hashes)))
    session.add_all(SpentToken(token_hash=one, at=time.time()) for one in hashes)
    announce(session, LearnersErased(frozenset(keys)))
    needs_scrubbing(session)
