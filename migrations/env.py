"""Alembic's entry point. The server passes its engine; the `alembic` command uses the settings."""

from alembic import context

from readroom.db.database import database_url, make_engine
from readroom.db.tables import Table
from readroom.settings import load_settings

engine = context.config.attributes.get("engine") or make_engine(database_url(load_settings()))

with engine.connect() as connection:
    if connection.dialect.name == "sqlite":
        # Altering a table there means copying and dropping it, which would cascade to its children.
        connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
        connection.exec_driver_sql("BEGIN")  # its driver would not, and a crash would leave half
    else:  # several processes may start at once
        connection.exec_driver_sql("SELECT pg_advisory_xact_lock(hashtext('readroom migrations'))")
    context.configure(connection, target_metadata=Table.metadata, render_as_batch=True)
    context.run_migrations()
    connection.commit()
engine.dispose()  # so that no connection without foreign keys is used again
