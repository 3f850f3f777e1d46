import csv
import io
import unicodedata

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from readroom.errors import ReadroomError
from readroom.table_files import MOST_MB, Columns, read_table, write_table

COLUMNS = Columns(required=("name", "mark"), optional=("id",), other_names={"learner": "name"})
CLEAN = "name,mark,id\nJosé Núñez,7.5,007\nZoë,3,12\n"


def read(data):
    rows = read_table(io.BytesIO(data), "marks.csv", COLUMNS)
    return [(row["name"], row.number("mark", 0, 10), row["id"]) for row in rows]


def workbook():
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet()
    for row in (
        ["Marks"],
        [],
        ["Name", "Mark", "ID"],
        ["José Núñez", 7.5, "007"],
        ["Zoë", 3.0, 12],
    ):
        sheet.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


@pytest.mark.parametrize(
    "data",
    [
        *(CLEAN.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "cp1252")),
        CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        unicodedata.normalize("NFD", CLEAN).replace("\n", "\r").encode(),
        ("sep=;\n" + CLEAN.replace(",", ";").replace(".", ",")).encode("cp1252"),
        'Marks, 3\n\n,,\nID,Learner , MARK,Note\n007,José Núñez,"7,5"\n,,\n12, Zoë ,3,\n'.encode(),
        "learner,name,mark,id\nx,José Núñez,7.5,007\nlearner,name,mark,id\ny,Zoë,3,12".encode(),
        workbook(),
    ],
    ids=lambda data: str(data[:12]),
)
def test_a_table_reads_the_same_however_it_was_saved(data):
    assert read(data) == [("José Núñez", 7.5, "007"), ("Zoë", 3, "12")]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "no column name, mark"),
        (b"name;id\nAda;1", "no column mark"),
        (b"name,mark\n", "no rows"),
        (b"name,mark,Mark\nAda,1,2", "two columns for mark"),
        (
            b"name,mark\nAda,1\n\nBo,nan",
            "row 4: mark should be a number from 0 to 10, and is 'nan'",
        ),
        (b"name,mark\nAda,7,5", "row 2 has more cells"),
        (b"PK\x03\x04 cut short", "cannot be read as a table"),
        (bytes(MOST_MB * 2**20 + 1), "over 20 MB"),
    ],
    ids=lambda value: str(value[:20]),
)
def test_a_bad_table_is_refused_with_its_cause(data, cause):
    with pytest.raises(ReadroomError, match=cause):
        read(data)


@given(st.binary(max_size=60), st.sampled_from([b"", b"name,mark\n", b"\xd0\xcf\x11\xe0"]))
def test_no_bytes_crash_the_reader(data, start):
    try:
        assert all(0 <= mark <= 10 for _, mark, _ in read(start + data))
    except ReadroomError as error:
        assert "\n" not in str(error)  # noqa: PT017


def test_written_text_never_runs_as_a_formula(tmp_path):
    write_table(path := tmp_path / "out.csv", [["=1+1", "@me", -3, "Zoë"]])
    assert list(csv.reader(path.read_text("utf-8-sig").splitlines())) == [
        ["'=1+1", "'@me", "-3", "Zoë"]
    ]
