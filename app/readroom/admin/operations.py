from sqlalchemy import select
from sqlalchemy.orm import Session

from readroom.db.tables import Lecture

RECENT_LECTURES = 100


def recent_lectures(session: Session) -> list[Lecture]:
    query = select(Lecture).order_by(Lecture.started_at.desc()).limit(RECENT_LECTURES)
    return list(session.scalars(query))
