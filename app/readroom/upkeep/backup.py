"""A backup is a ZIP file of the database as SQLite, the secret key and the users' own models.

It is the same from either database, and restores to either.
"""

import os
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from sqlalchemy import JSON, URL, Connection, MetaData, func, insert, select, text
from sqlalchemy.exc import DBAPIError

from readroom.accounts.operations import has_users
from readroom.db.database import Database, database_url, make_engine, migrate, unopenable
from readroom.db.health import damage_in, revision_of
from readroom.db.tables import Table
from readroom.errors import ReadroomError
from readroom.settings import Settings
from readroom.terminal import stderr
from readroom.text import hashed

DATABASE, KEY, MODELS = "readroom.db", "secret_key", "models"
KEY_HASH = "secret_key.sha256"
ROWS_AT_ONCE = 500


def back_up(settings: Settings, archive: Path) -> dict[str, int]:
    """From one snapshot, at the revision that it is in. Returns the rows of each table."""
    if archive.exists():
        raise ReadroomError(f"{archive} exists already; give a new name.")
    if not (settings.secret_key or (settings.data_dir / KEY).exists()):
        raise ReadroomError(
            f"{settings.data_dir} has no secret key, and a backup needs the server's. "
            "Set READROOM_DATA_DIR or READROOM_SECRET_KEY as for `serve`."
        )
    with TemporaryDirectory(dir=archive.parent, prefix=".readroom-") as folder:
        copy, whole = Path(folder, DATABASE), Path(folder, "whole.zip")
        with _transaction(database_url(settings), is_snapshot=True) as source:
            revision = source.execute(text("SELECT version_num FROM alembic_version")).scalar_one()
            migrate(make_engine(_sqlite(copy)), revision)
            with _transaction(_sqlite(copy)) as target:
                counts = _copy(source, target)
        with zipfile.ZipFile(whole, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed:
            packed.write(copy, DATABASE)
            if not settings.secret_key:  # one that was given is kept wherever it came from
                packed.writestr(KEY, settings.kept_secret_key())
            packed.writestr(KEY_HASH, hashed(settings.kept_secret_key()))
            for file in filter(Path.is_file, settings.models_dir.rglob("*")):
                packed.write(file, file.relative_to(settings.data_dir))
        whole.chmod(0o600)
        with whole.open("rb") as written:
            os.fsync(written.fileno())
        whole.rename(archive)
    return counts


def restore(settings: Settings, archive: Path, replaces: bool) -> dict[str, int]:
    """All or nothing. The caller holds the claim on the data directory."""
    with TemporaryDirectory(dir=settings.make_data_dir(), prefix=".restoring-") as folder:
        try:
            with zipfile.ZipFile(archive) as packed:
                packed.getinfo(DATABASE), packed.getinfo(KEY_HASH)
                packed.extractall(folder)
        except (zipfile.BadZipFile, zlib.error, KeyError) as error:
            raise ReadroomError(f"{archive} is not a whole readroom backup.") from error
        copy = _sqlite(Path(folder, DATABASE))
        migrate(make_engine(copy))
        _make_room(settings, replaces)
        with _transaction(copy) as source, _transaction(database_url(settings)) as target:
            counts = _copy(source, target)
            if target.dialect.name == "postgresql":
                _continue_sequences(target)
            if Path(folder, MODELS).is_dir():
                shutil.copytree(Path(folder, MODELS), settings.models_dir, dirs_exist_ok=True)
        if (key := Path(folder, KEY)).exists():
            key.chmod(0o600)
            key.replace(settings.data_dir / KEY)
        if Path(folder, KEY_HASH).read_text() != hashed(settings.kept_secret_key()):
            stderr.print(
                "The backup was made with another secret key. Set READROOM_SECRET_KEY to that one, "
                "or personal links will stop working and learners cannot reach their data."
            )
    return counts


def _make_room(settings: Settings, replaces: bool) -> None:
    try:
        with closing(Database(settings)) as db:
            is_damaged = db.read(damage_in)
            if not replaces and (is_damaged or (db.read(revision_of) and db.read(has_users))):
                raise ReadroomError(
                    "This installation has data. Give --replace to overwrite it all."
                )
    except DBAPIError as error:
        raise unopenable(error) from error
    if is_damaged:
        file = Path(database_url(settings).database or "")
        aside = Path(mkdtemp(dir=file.parent, prefix="damaged-"))
        for part in filter(Path.exists, (Path(f"{file}{end}") for end in ("", "-wal", "-shm"))):
            part.rename(aside / part.name)
        stderr.print(f"The damaged database is now in {aside}. It holds names, so delete it soon.")
    with closing(Database(settings)) as db:
        db.migrate()


def _sqlite(path: Path) -> URL:
    return URL.create("sqlite", database=str(path))


@contextmanager
def _transaction(url: URL, is_snapshot: bool = False) -> Iterator[Connection]:
    engine = make_engine(url)
    try:
        with engine.begin() as connection:
            if is_snapshot:
                is_sqlite = connection.dialect.name == "sqlite"  # its driver begins only to write
                level = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY"
                connection.exec_driver_sql("BEGIN" if is_sqlite else level)
            yield connection
    except DBAPIError as error:
        raise ReadroomError(f"The database failed: {str(error.orig).splitlines()[0]}") from error
    finally:
        engine.dispose()


def _copy(source: Connection, target: Connection) -> dict[str, int]:
    """By the tables as they are in each, which for an earlier release's data are not today's."""
    old, new = MetaData(), MetaData()
    old.reflect(source)
    new.reflect(target)
    tables = [t for t in new.sorted_tables if t.name in old.tables and t.name != "alembic_version"]
    for table in reversed(tables):
        target.execute(table.delete())
    counts = dict.fromkeys((table.name for table in tables), 0)
    for table in tables:
        for column in table.columns:
            if isinstance(column.type, JSON):
                column.type.none_as_null = True
        rows = source.execute(
            select(old.tables[table.name]).execution_options(yield_per=ROWS_AT_ONCE)
        )
        for piece in rows.mappings().partitions(ROWS_AT_ONCE):
            target.execute(insert(table), list(map(dict, piece)))
            counts[table.name] += len(piece)
    return counts


def _continue_sequences(target: Connection) -> None:
    for table in Table.metadata.sorted_tables:
        if (column := table.autoincrement_column) is not None:
            sequence = func.pg_get_serial_sequence(table.name, column.name)
            following = func.coalesce(func.max(column), 0) + 1
            target.execute(select(func.setval(sequence, following, False)))
