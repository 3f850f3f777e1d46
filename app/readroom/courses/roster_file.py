"""Reading a roster from Canvas, Moodle, Blackboard, a typed sheet or a pasted list."""

import io
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import IO, NamedTuple

from readroom.errors import ReadroomError
from readroom.files import as_text, read_bytes
from readroom.table_files import Columns, NoHeader, Row, read_table
from readroom.text import EMAIL, name_words, one_line

MOST_MB, MOST_ROWS = 10, 20_000
LONGEST_NAME, LONGEST_ID = 100, 64
HEADINGS = {
    "name": ("student", "student name", "full name", "learner", "display name", "participant"),
    "given": ("first name", "given name", "given names", "forename", "first", "vorname", "prénom"),
    "family": ("last name", "family name", "surname", "last", "nachname", "nom", "nom de famille"),
    "email": (
        *("email address", "mail", "e-mail-adresse", "adresse de courriel"),
        *(f"{whose} email" for whose in ("student", "university", "school", "campus")),
    ),
    "student_id": ("student no", "student number", "sis user id", "sis id", "id number"),
    "id": (),  # Canvas's own, so only where the file has no other
    "login": ("sis login id", "login id", "username"),
    "role": ("roles", "course role"),
}
OTHER_NAMES = {other: column for column, others in HEADINGS.items() for other in others}
PEOPLE = {"name", "given", "family", "email"}
NOT_LEARNERS = re.compile(
    r"total(:? ?\d.*)?|points possible|student, test|test student|.*_previewuser", re.IGNORECASE
)
STAFF_ROLES = re.compile(
    r".*(teacher|instructor|designer|observer|grader|assistant)|ta", re.IGNORECASE
)
SUFFIX = re.compile(r"(jr|sr|ii|iii|iv|phd|md)\.?", re.IGNORECASE)
ROUNDED_BY_EXCEL = re.compile(r"\d[.,]?\d*E\+\d+")
NO_ID = re.compile(r"[\W0]*|n\W?a|none|null|tbd|unknown", re.IGNORECASE)
# In brackets, or bare. A bare one just before brackets is a mail program's stand-in for a name.
ADDRESS = re.compile(r'(<[^<>]{1,254}>|(?<![^\s,;"])[^\s<>,;"@]+@[^\s<>,;"]++(?!"?\s*<))')
NEEDS_HEADER = "Add a header row, such as: Name, Email, Student ID."


class Person(NamedTuple):
    name: str
    email: str | None
    student_id: str | None


@dataclass
class Reading:
    people: list[Person] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # any one of them stops the import
    remarks: list[str] = field(default_factory=list)


def read_roster(file: IO[bytes], name: str) -> Reading:
    reading, places = Reading(), dict[tuple[str, str], tuple[int, str]]()
    rows = _rows(read_bytes(file, name, MOST_MB), name, reading.remarks)
    for row in (Row(row.place, {k: one_line(v) for k, v in row.cells.items()}) for row in rows):
        if any(NOT_LEARNERS.fullmatch(row[column]) for column in ("name", "login")) or (
            STAFF_ROLES.fullmatch(row["role"])
        ):
            reading.remarks.append(f"{row.place}: not a learner, so left out.")
            continue
        try:
            _add(reading, _person(row), row.place, places)
        except ReadroomError as problem:
            reading.problems.append(f"{row.place}: {problem}")
    if not (reading.people or reading.problems):
        raise ReadroomError(f"{name} lists no learners.")
    return reading


def keys(person: Person) -> list[tuple[str, str]]:
    """What makes two rows one learner. A name does only where there is nothing else."""
    # A spreadsheet may have taken an ID's leading zeros.
    known = [("email", person.email), ("student ID", (person.student_id or "").lstrip("0"))]
    return [(kind, key) for kind, key in known if key] or [("name", person.name.casefold())]


def may_be_one(first: Person, second: Person) -> bool:
    """Of two rows with one ID. Row numbers also pass for IDs, so the names must meet."""
    fewer, more = sorted((name_words(first.name), name_words(second.name)), key=len)
    return fewer == more if first.email and second.email else fewer <= more


def _add(
    reading: Reading, new: Person, place: str, places: dict[tuple[str, str], tuple[int, str]]
) -> None:
    earlier = [(key[0], *places[key]) for key in keys(new) if key in places]
    number = len(reading.people)
    if earlier:
        kind, number, where = earlier[0]
        old, row = reading.people[number], where.rpartition(", ")[2]
        if kind == "name":
            raise ReadroomError(f"the same name as {row}, and no email or ID to tell them apart.")
        is_mixed = len({own for _, own, _ in earlier}) > 1
        if is_mixed or any(a and b and a != b for a, b in zip(old[1:], new[1:], strict=True)):
            other = "student ID" if kind == "email" else "email"
            raise ReadroomError(f"the same {kind} as {row}, but another {other}.")
        if kind != "email" and not may_be_one(old, new):
            raise ReadroomError(f"the same student ID as {row}, but another name.")
        reading.people[number] = Person(
            old.name, old.email or new.email, old.student_id or new.student_id
        )
        reading.remarks.append(f"{place}: the same learner as {row}.")
    else:
        reading.people.append(new)
    for key in keys(new):
        places.setdefault(key, (number, place))


def _person(row: Row) -> Person:
    email = one_line(row["email"]).lower().removeprefix("mailto:").strip("<>")
    if email and not EMAIL.match(email):
        raise ReadroomError(f"{email[:60]!r} is not an email address.")
    email = email or (row["login"].lower() if EMAIL.match(row["login"]) else "")
    given = row["given"] or (
        row["name"] if f" {row['family']} " not in f" {row['name']} ".replace(",", " ") else ""
    )
    whole = (
        f"{given} {row['family']}"
        if given and row["family"]
        else row["name"] or given or row["family"]
    )
    name = _given_first(one_line(whole)) or email
    # Spreadsheets keep leading zeros as ="007" or '007.
    student_id = one_line(row["student_id" if "student_id" in row.cells else "id"]).strip("=\"'")
    if not name:
        raise ReadroomError("there is no name or email address.")
    if len(name) > LONGEST_NAME or len(student_id) > LONGEST_ID:
        raise ReadroomError(f"a name may have {LONGEST_NAME} characters, and an ID {LONGEST_ID}.")
    if ROUNDED_BY_EXCEL.fullmatch(student_id):
        raise ReadroomError(
            f"a spreadsheet has rounded the ID to {student_id}; make its column text."
        )
    return Person(name, email or None, None if NO_ID.fullmatch(student_id) else student_id)


def _given_first(name: str) -> str:
    family, *rest = (part.strip() for part in name.split(","))
    given = [part for part in rest if not SUFFIX.fullmatch(part)]
    return " ".join(filter(None, [*given, family, *(part for part in rest if part not in given)]))


def _rows(data: bytes, name: str, remarks: list[str]) -> list[Row]:
    # A title such as "Student" looks like a header of one column, so a wider one is sought first.
    for fewest in (2, 1):

        def is_header(found: Collection[str], fewest: int = fewest) -> bool:
            return len(found) >= fewest and not PEOPLE.isdisjoint(found)

        try:
            return read_table(
                io.BytesIO(data),
                name,
                Columns((), HEADINGS, OTHER_NAMES, is_header),
                MOST_ROWS,
                remarks,
            )
        except NoHeader:
            continue
    rows = list(islice(_without_header(as_text(data), name, remarks), MOST_ROWS + 1))
    if len(rows) > MOST_ROWS:
        raise ReadroomError(f"{name} has more than {MOST_ROWS:,} rows.")
    return rows


def _without_header(text: str, name: str, remarks: list[str]) -> Iterator[Row]:
    """Lines of an address and perhaps a name, or a mail program's "Name <address>; …"."""
    if "@" not in text:
        raise ReadroomError(
            f"{name} has no header row that readroom knows, and no addresses. {NEEDS_HEADER}"
        )
    has_begun = False
    for number, line in enumerate(text.splitlines(), start=1):
        place = f"{name}, row {number}"
        cells = [cell for part in re.split("[\t;,]", line) if (cell := part.strip(' "'))]
        addresses, others = ([c for c in cells if ("@" in c) == side] for side in (True, False))
        has_begun |= bool(addresses)
        ids = [cell for cell in others if any(map(str.isdigit, cell))]
        if not (cells and has_begun):
            remarks += [f"{place}: taken for a title, as it has no address."] * bool(cells)
            continue
        if "<" in line or not others:
            yield from _mailboxes(line, place)
        elif len(addresses) == 1 and len(ids) <= 1 and len(others) - len(ids) <= 1:
            person = next((cell for cell in others if cell not in ids), "")
            yield Row(place, {"name": person, "email": addresses[0], "student_id": "".join(ids)})
        else:
            raise _unclear(place)


def _mailboxes(line: str, place: str) -> Iterator[Row]:
    """Each address with the words before it. A lone address may have them after it."""
    *parts, rest = (part.strip(' \t",;') for part in ADDRESS.split(line))
    if len(parts) == 2 and not parts[0]:
        parts[0], rest = rest, ""
    if rest.strip(".") or any("<" in part for part in parts[::2]):
        raise _unclear(place)
    for name, address in zip(parts[::2], parts[1::2], strict=True):
        yield Row(place, {"name": re.sub("^'(.*)'$", r"\1", name), "email": address.strip("< >")})


def _unclear(place: str) -> ReadroomError:
    return ReadroomError(f"{place}: it is not clear which part is which. {NEEDS_HEADER}")
