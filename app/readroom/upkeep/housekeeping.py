"""What expires is removed by the server itself, when it starts and every hour."""

import logging
import time

import gevent
from sqlalchemy import delete, select
from sqlalchemy.exc import SQLAlchemyError
from sqlalchemy.orm import Session

from readroom.accounts.operations import DAY_S
from readroom.db.tables import AuditEntry, Invitation, Lecture, PasswordReset, SignIn, SpentToken
from readroom.privacy.operations import expire
from readroom.site import Site

EVERY_S = 3600
AUDIT_DAYS = 400  # a whole academic year, and time to look back on it

log = logging.getLogger(__name__)


def keep_house(site: Site) -> None:
    while True:
        try:
            is_idle = site.db.write(tidy, site.settings.retention_days, time.time())
            site.db.scrub(may_take_long=is_idle)
        except SQLAlchemyError:
            log.exception("Housekeeping failed, and will be tried again")
        gevent.sleep(EVERY_S)


def tidy(session: Session, retention_days: int, now: float) -> bool:
    """Returns whether no lecture is running."""
    expire(session, retention_days, now)
    for table in (SignIn, Invitation, PasswordReset):
        session.execute(delete(table).where(table.expires_at < now))
    session.execute(delete(SpentToken).where(SpentToken.at < now - DAY_S))
    session.execute(delete(AuditEntry).where(AuditEntry.at < now - AUDIT_DAYS * DAY_S))
    return not session.scalar(select(Lecture.id).filter_by(ended_at=None).limit(1))
