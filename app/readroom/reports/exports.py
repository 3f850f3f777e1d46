"""Writing an export as CSV, XLSX or JSON, a piece at a time."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, tzinfo
from enum import StrEnum
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import gevent
from xlsxwriter import Workbook
from xlsxwriter.worksheet import Worksheet

from readroom.db.database import Database
from readroom.db.tables import Lecture
from readroom.errors import ReadroomError
from readroom.files import CSV_MARK, csv_rows
from readroom.reports.tables import Row, Table
from readroom.threads import off_the_loop

ROWS_A_PIECE = 200  # some milliseconds' work, after which live lectures get their turn
PIECE_BYTES = 64 * 1024
SHEET_ROWS = 1_048_576  # Excel's limit
WIDE_COLUMNS = {"lecture", "course", "name", "label", "time", "started", "time_zone", "model"}
TEXT_COLUMNS = {"description", "text"}


class Format(StrEnum):
    CSV = "csv"
    XLSX = "xlsx"
    JSON = "json"


def choose(tables: Sequence[Table], kind: Format, name: str | None) -> list[Table]:
    """Only the one named, if any. Otherwise CSV holds the timeline, and the others everything."""
    name = name or ("timeline" if kind == Format.CSV else None)
    if not (chosen := [table for table in tables if name in (None, table.name)]):
        names = ", ".join(table.name for table in tables)
        raise ReadroomError(f"This export has no table {name!r}. It has {names}.")
    return chosen


@dataclass(frozen=True)
class Export:
    db: Database
    lectures: Sequence[Lecture]
    zone: tzinfo
    kind: Format
    tables: Sequence[Table]

    @property
    def is_personal(self) -> bool:
        return any(table.is_personal for table in self.tables)

    def write(self) -> Iterator[bytes]:
        writers = {Format.CSV: self._csv, Format.XLSX: self._xlsx, Format.JSON: self._json}
        return writers[self.kind](self.tables)

    def _pieces(self, table: Table) -> Iterator[list[Row]]:
        rows = table.rows(self.db, self.lectures, self.zone)
        while piece := list(islice(rows, ROWS_A_PIECE)):
            yield piece
            gevent.sleep(0.0001)  # a plain yield would not let the sockets be polled

    def _csv(self, tables: Sequence[Table]) -> Iterator[bytes]:
        yield CSV_MARK + csv_rows([tables[0].columns])
        for piece in self._pieces(tables[0]):
            # Excel reads a time with an offset as text, and the zone has a column of its own.
            yield csv_rows(
                [f"{c:%Y-%m-%d %H:%M:%S}" if isinstance(c, datetime) else c for c in row]
                for row in piece
            )

    def _json(self, tables: Sequence[Table]) -> Iterator[bytes]:
        yield b'{"time_zone": ' + json.dumps(str(self.zone)).encode()
        for table in tables:
            yield f',\n"{table.name}": ['.encode()
            for place, piece in enumerate(self._pieces(table)):
                records = [dict(zip(table.columns, row, strict=True)) for row in piece]
                text = json.dumps(records, ensure_ascii=False, default=datetime.isoformat)
                yield (",\n" * bool(place) + text[1:-1]).encode()
            yield b"]"
        yield b"}\n"

    def _xlsx(self, tables: Sequence[Table]) -> Iterator[bytes]:
        with TemporaryDirectory(prefix="readroom-export-") as folder:
            path = Path(folder) / "export.xlsx"
            options = {
                "constant_memory": True,
                "tmpdir": folder,
                "remove_timezone": True,  # Excel has none; the zone has a column of its own
                "default_date_format": "yyyy-mm-dd hh:mm:ss",
            }
            book = Workbook(path, options)
            for table in tables:
                self._add_sheets(book, table)
            off_the_loop(book.close)
            with path.open("rb") as file:
                while piece := file.read(PIECE_BYTES):
                    yield piece

    def _add_sheets(self, book: Workbook, table: Table) -> None:
        def new_sheet(name: str) -> Worksheet:
            sheet = book.add_worksheet(name)
            sheet.write_row(0, 0, table.columns, book.add_format({"bold": True}))
            sheet.freeze_panes(1, 0)
            for place, column in enumerate(table.columns):
                width = 80 if column in TEXT_COLUMNS else 22 if column in WIDE_COLUMNS else 0
                sheet.set_column(place, place, max(width, len(column) + 2))
            return sheet

        sheet = new_sheet(table.name)
        for count, row in enumerate(chain.from_iterable(self._pieces(table))):
            full, place = divmod(count, SHEET_ROWS - 1)
            if full and not place:
                sheet = new_sheet(f"{table.name} {full + 1}")
            for column, cell in enumerate(row):
                # Never `write` for text, which takes "=…" and "{=…}" for formulas.
                write = sheet.write_string if isinstance(cell, str) else sheet.write
                write(place + 1, column, cell)
