"""Getting deleted rows out of an SQLite file's own bytes."""

from sqlalchemy import Engine
from sqlalchemy.orm import Session

from readroom.db.tables import SiteSetting

DUE = "scrubbing_due"
QUICK_BYTES = 64 * 2**20  # rewritten in well under a second


def needs_scrubbing(session: Session) -> None:
    if session.get_bind().dialect.name == "sqlite":
        session.merge(SiteSetting(name=DUE, value=""))
        session.info[DUE] = True


def scrub(engine: Engine, may_take_long: bool) -> None:
    """Deleting zeroes a row, but copies stay in the log and in pages that were once rearranged."""
    if engine.dialect.name != "sqlite":
        return
    with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        run = connection.exec_driver_sql
        if not run("SELECT 1 FROM site_settings WHERE name = ?", (DUE,)).first():
            return
        size = run("PRAGMA page_count").scalar_one() * run("PRAGMA page_size").scalar_one()
        if is_rewritten := may_take_long or size <= QUICK_BYTES:
            run("VACUUM")
        is_busy = run("PRAGMA wal_checkpoint(TRUNCATE)").one()[0]
        if is_rewritten and not is_busy:
            run("DELETE FROM site_settings WHERE name = ?", (DUE,))
