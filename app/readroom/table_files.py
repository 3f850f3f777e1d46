"""Tables as people save them: any separator, encoding or spreadsheet format, under any title."""

import csv
import io
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import IO
from unicodedata import normalize

from python_calamine import CalamineError, CalamineWorkbook

from readroom.errors import ReadroomError
from readroom.files import CSV_MARK, as_text, csv_rows, read_bytes

MOST_MB = 20
MOST_CELLS = 5_000_000  # a workbook is compressed, so its size says little
HEADER_WITHIN_ROWS = 50
SEPARATORS = ",;\t|"
WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # .xlsx and .ods; .xls
NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d{1,3})?", re.IGNORECASE)

Grid = Iterable[Sequence[str]]


class NoHeader(ReadroomError):
    pass


@dataclass(frozen=True, slots=True)
class Row:
    place: str  # for messages: the file and the row's number in it
    cells: dict[str, str]  # only of the columns that the table has

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")

    def number(self, column: str, lowest: float, highest: float) -> float:
        """With a decimal point or a decimal comma."""
        text = self[column]
        if NUMBER.fullmatch(text) and lowest <= (value := float(text.replace(",", "."))) <= highest:
            return value
        raise self.error(column, f"a number from {lowest} to {highest}")

    def error(self, column: str, wanted: str) -> ReadroomError:
        return ReadroomError(
            f"{self.place}: {column} should be {wanted}, and is {self[column][:40]!r}."
        )


@dataclass(frozen=True)
class Columns:
    required: Collection[str]
    optional: Collection[str] = ()
    other_names: Mapping[str, str] | None = None  # a heading, and the column that it stands for
    suffice: Callable[[Collection[str]], bool] = bool  # beyond the required ones

    def find(self, headings: Sequence[str]) -> list[str | None]:
        """The column under each heading. Case, spaces and punctuation do not matter."""
        names = {**(self.other_names or {}), **{c: c for c in (*self.required, *self.optional)}}
        plain = {_plain(name): column for name, column in names.items()}
        found = [plain.get(_plain(heading)) for heading in headings]
        own = {_plain(heading) for heading in headings}
        # A column under its own name wins over one under another name.
        return [
            None if column and _plain(column) in own - {_plain(heading)} else column
            for column, heading in zip(found, headings, strict=True)
        ]


def read_table_file(path: Path, columns: Columns) -> list[Row]:
    with path.open("rb") as file:
        return read_table(file, str(path), columns)


def read_table(
    file: IO[bytes],
    name: str,
    columns: Columns,
    most_rows: int = MOST_CELLS,
    remarks: list[str] | None = None,
) -> list[Row]:
    """The rows below the first header that has the required columns, without the empty ones.

    `remarks` is told what was passed over.
    """
    data = read_bytes(file, name, MOST_MB)
    missing = list(columns.required)
    try:
        is_workbook = data.startswith(WORKBOOK_STARTS)
        grids = _sheets(data) if is_workbook else _splittings(data)
        for grid in grids:
            rows = enumerate(grid, start=1)
            for _, headings in islice(rows, HEADER_WITHIN_ROWS):
                found = columns.find(headings)
                lacking = [column for column in columns.required if column not in found]
                if not lacking and columns.suffice(set(filter(None, found))):
                    body = _body(rows, headings, found, name, most_rows)
                    if remarks is not None:
                        unused = [h.strip() for h, c in zip(headings, found, strict=True) if not c]
                        if told := ", ".join(filter(None, unused))[:300]:
                            remarks.append(f"Columns that are not read: {told}.")
                        if is_workbook and any(any(map(any, sheet)) for sheet in grids):
                            remarks.append("Only the first sheet with a header is read.")
                    return body
                missing = min(missing, lacking, key=len)
    except (csv.Error, CalamineError) as error:
        raise ReadroomError(f"{name} cannot be read as a table: {error}.") from error
    raise NoHeader(
        f"{name} has no column {', '.join(missing)}. "
        f"It needs a header row with {', '.join(columns.required)}."
    )


def write_table(path: Path, rows: Iterable[Sequence[object]]) -> None:
    """As CSV that Excel opens as UTF-8, and in which no text runs as a formula."""
    path.write_bytes(CSV_MARK + csv_rows(rows))


def _sheets(data: bytes) -> Iterator[Grid]:
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    for name in workbook.sheet_names:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
        if sheet.total_height * sheet.total_width > MOST_CELLS:
            raise CalamineError(f"a sheet may span {MOST_CELLS:,} cells at most")
        rows = sheet.to_python(skip_empty_area=False)
        yield ([_as_typed(cell) for cell in row] for row in rows)


def _as_typed(cell: object) -> str:
    """A workbook keeps 7 as 7.0."""
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


def _splittings(data: bytes) -> Iterator[Grid]:
    """The separator is whichever brings out the header, so nothing is guessed from the body."""
    text = normalize("NFC", as_text(data))
    for separator in SEPARATORS:
        yield csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)


def _body(
    rows: Iterator[tuple[int, Sequence[str]]],
    headings: Sequence[str],
    found: Sequence[str | None],
    name: str,
    most_rows: int,
) -> list[Row]:
    if twice := [column for column in found if column and found.count(column) > 1]:
        raise ReadroomError(f"{name} has two columns for {twice[0]}; remove one.")
    places = {column: i for i, column in enumerate(found) if column}
    header = {column: headings[i].strip() for column, i in places.items()}
    body = []
    for number, row in rows:
        place = f"{name}, row {number}"
        if any(cell.strip() for cell in row[len(headings) :]):
            raise ReadroomError(
                f"{place} has more cells than the header. Quote a value that holds the separator."
            )
        if any("\n" in row[i].strip() for i in places.values() if i < len(row)):
            raise ReadroomError(
                f"{place} has a line break in a cell, or an unclosed quotation mark."
            )
        cells = {column: row[i].strip() if i < len(row) else "" for column, i in places.items()}
        if any(cells.values()) and cells != header:  # joined files repeat their header
            body.append(Row(place, cells))
        if len(body) > most_rows:
            raise ReadroomError(f"{name} has more than {most_rows:,} rows.")
    if not body:
        raise ReadroomError(f"{name} has no rows below its header.")
    return body


def _plain(heading: str) -> str:
    """Also without a note in brackets, as in "Email (university)"."""
    return "".join(filter(str.isalnum, heading.casefold().partition("(")[0]))
