import io
import json
import re
from contextlib import suppress
from html import unescape
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from socketio.exceptions import ConnectionError as SocketRefused

from readroom.courses.roster_file import read_roster
from readroom.errors import ReadroomError
from tests.support.server import Person, run_readroom
from tests.support.waiting import eventually

SAMPLES = Path(__file__).parents[3] / "shared" / "samples" / "rosters"
PEOPLE = [("Zoë Müller", "zoe@example.edu", "007"), ("Li Na d'Arc", "li@example.edu", "008")]
CLEAN = "Name,Email,Student ID\nZoë Müller,zoe@example.edu,007\nLi Na d'Arc,li@example.edu,008\n"


def read(data):
    return read_roster(io.BytesIO(data.encode() if isinstance(data, str) else data), "class")


@pytest.mark.parametrize(
    "name", ["blackboard.xls", "canvas.csv", "moodle.csv", "typed-in-excel.csv"]
)
def test_each_sample_gives_the_same_three_by_command_and_page(server, name):
    if not SAMPLES.is_dir():
        pytest.skip("needs the sample rosters in ../shared/samples")
    people = json.loads(run_readroom("roster", "check", SAMPLES / name, "--json").stdout)
    assert [p["name"] for p in people] == ["José Núñez", "Mary Ann O'Neil", "Xiaoming Wang"]
    assert people[1]["email"] == (None if "black" in name else "moneil@example.edu")
    assert people[1]["student_id"] == (None if "moodle" in name else "00071235")
    page = server.admin.new_course().enrol((SAMPLES / name).read_bytes()).text
    cells = [
        unescape(cell) for cell in re.findall("<bdi>(.*?)</bdi>", page[page.index('id="roster"') :])
    ]
    assert cells == [value or "–" for person in people for value in person.values()]


@given(
    st.sampled_from(",;\t|"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    st.sampled_from([str, str.upper, str.lower]),
    st.permutations(range(3)),
    st.sampled_from(["", "sep={}\n", "Student\n\n", "Statistics, autumn{}{}\n"]),
    st.sampled_from(["\n", "\r\n", "\n\n"]),
)
def test_ordinary_variations_read_the_same(separator, encoding, case, order, title, line_end):
    rows = [line.split(",") for line in CLEAN.splitlines()]
    rows[0] = list(map(case, rows[0]))
    body = line_end.join(separator.join(row[i] for i in order) for row in rows)
    assert read((title.replace("{}", separator) + body).encode(encoding)).people == PEOPLE


def test_a_workbook_reads_the_same():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in [
        ["My class"],
        [],
        ["Surname", "First name", "E-mail", "ID"],
        ["Müller", "Zoë", "ZOE@example.edu", 7],
    ]:
        book.active.append(row)
    book.save(file)
    assert read(file.getvalue()).people == [("Zoë Müller", "zoe@example.edu", "7")]


@pytest.mark.parametrize(
    "pasted",
    [
        '"Müller, Zoë" <zoe@example.edu>; Li Na d\'Arc <LI@example.edu>',
        "My class\nZoë Müller, zoe@example.edu\n\nli@example.edu\tLi Na d'Arc",
        "Zoë Müller zoe@example.edu\nLi Na d'Arc li@example.edu\nZoë zoe@example.edu",
    ],
)
def test_a_pasted_list_needs_no_header(pasted):
    assert [person[:2] for person in read(pasted).people] == [person[:2] for person in PEOPLE]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("Name,Email,Email address,Email\na,b,c,d", "two columns for email"),
        ("Müller,Zoë,zoe@example.edu", "not clear which part is which"),
        ("Zoë\nLi", "no header row"),
        ("Name,Email\n", "no rows"),
        ("Email\n" + "a@example.edu\n" * 20_001, "more than 20,000 rows"),
        (" " * (10 * 2**20 + 1), "over 10 MB"),
    ],
    ids=range(6),
)
def test_an_ambiguous_or_oversized_file_names_its_cause(data, cause):
    with pytest.raises(ReadroomError, match=cause):
        read(data)


pieces = st.sampled_from(['"', ",", ";", "\n", "\r", "\0", "<", ">", "@", "\t", "PK\x03\x04"])


@given(st.lists(st.tuples(st.integers(0, 90), pieces | st.text(max_size=2))), st.booleans())
def test_a_damaged_file_reads_or_is_refused_and_never_crashes(damage, has_header):
    text = CLEAN if has_header else CLEAN.partition("\n")[2]
    for place, piece in damage:
        text = text[:place] + piece + text[place:]
    with suppress(ReadroomError):
        assert all(p.name and "\0" not in "".join(filter(None, p)) for p in read(text).people)


def test_the_preview_gives_each_problem_by_row_and_nothing_can_be_applied(server):
    course = server.admin.new_course()
    page = course.preview(
        (CLEAN + "Bo,bo at example,009\nAl,al@example.edu,007\nCy,,1.2E+11\n").encode()
    ).text
    assert re.findall(r"row (\d): ", page) == ["4", "5", "6"]
    assert 'name="rows"' not in page
    assert course.personal_links() == {}


def test_importing_again_changes_nothing_and_a_fuller_file_fills_in(server):
    course = server.admin.new_course()
    course.enrol(b"Name,Student ID\nZoe Muller,007\nGone,001")
    links = course.personal_links()
    assert "1 added, 1 changed, 1 removed" in course.enrol(CLEAN.encode(), remove_missing="y").text
    assert "0 added, 0 changed, 0 removed" in course.enrol(CLEAN.encode()).text
    assert course.personal_links()["Zoë Müller"] == links["Zoe Muller"]


def test_a_rosters_course_admits_by_personal_link_until_the_learner_is_taken_off(server, lecture):
    course, guest, zoe = lecture.course, lecture.learner("none"), Person(server.url)
    course.enrol(CLEAN.encode())
    course.change(is_open=None)
    eventually(lambda: not guest.is_connected)
    assert zoe.get(f"/j/{course.code}").status_code == 403
    link = course.personal_links()["Zoë Müller"]
    assert zoe.http.get(link).ok
    learner = lecture.learner("name", zoe, name="Somebody Else")
    assert lecture.dashboard().until(lambda second: second["named"])["named"][0][0] == "Zoë Müller"

    copied = Person(server.url)
    copied.http.cookies = zoe.http.cookies.copy()
    zoe.post("/sign-out", f"/j/{course.code}")
    eventually(lambda: not learner.is_connected)
    with pytest.raises(SocketRefused):
        lecture.learner(person=copied)

    zoe.http.get(link)
    learner = lecture.learner("none", zoe)
    course.enrol(b"li@example.edu", remove_missing="y")
    eventually(lambda: not learner.is_connected)
    assert zoe.http.get(link).status_code == 404


def test_an_id_does_not_hand_one_learners_link_to_another(server):
    course = server.admin.new_course()
    course.enrol(b"ID,Name,Email\n1,Ada,ada@example.edu")
    assert "remove Ada first" in course.preview(b"ID,Name,Email\n1,Bob,bob@example.edu").text
    course.enrol(b"ID,Name\n2,Maria Garica")
    assert "1 changed" in course.preview(b"ID,Name\n2,Maria Garcia").text
    assert "remove Maria Garica first" in course.preview(b"ID,Name\n2,Marco Garza").text
    assert len(read("Name,Student ID\nMaria Garcia,1\nMario Garcia,1").problems) == 1
    assert len(read("Name,Student ID\nAda,N/A\nBob,N/A\nCy,-\nDi,-").people) == 4


def test_one_systems_ids_and_anothers_addresses_make_one_roster(server):
    course = server.admin.new_course()
    course.enrol("Name,ID\nZoë Müller,007\nLi Na d'Arc,008\nKim,1\nKim,2".encode())
    addresses = "Zoë Müller <zoe@example.edu>, Li Na d'Arc <li@example.edu>, Kim <k@example.edu>"
    assert "1 added, 2 changed" in course.enrol(addresses.encode()).text
    assert "0 added, 0 changed" in course.enrol(CLEAN.replace("00", "").encode()).text


@pytest.mark.parametrize(
    "pasted",
    [
        "Al <a@x.edu>, b@x.edu, Cy <c@x.edu>; d@x.edu",
        "a@x.edu b@x.edu c@x.edu d@x.edu",
        "'Al' <a@x.edu>; 'b@x.edu' <b@x.edu>; Cy < c@x.edu >; <d@x.edu>.",
    ],
)
def test_no_address_of_a_pasted_line_is_lost(pasted):
    people = read(pasted).people
    assert [person.email for person in people] == [f"{letter}@x.edu" for letter in "abcd"]
    assert all(person.name in ("Al", "Cy", person.email) for person in people)


def test_a_personal_link_names_nobody_elsewhere_and_its_data_goes_with_its_entry(server, lecture):
    other, zoe = server.admin.new_course(), Person(server.url)
    for course in (other, lecture.course):
        course.enrol(CLEAN.replace("Zoë", "Leaver").encode())
    zoe.http.get(other.personal_links()["Leaver Müller"])
    assert "Signed in as" not in zoe.get(f"/j/{lecture.course.code}").text
    zoe.http.get(lecture.course.personal_links()["Leaver Müller"])
    lecture.learner("name", zoe)
    lecture.dashboard().until(lambda second: second["named"])
    assert "Leaver" in lecture.end().text
    for course in (other, lecture.course):
        course.enrol(b"li@example.edu", remove_missing="y")
    assert b"Leaver" not in server.stored_bytes()


def test_what_is_passed_over_is_said_and_utf_8_stays_utf_8():
    reading = read("Name,Surname,Email (campus),Seat\nLina,Li,l@x.edu,4\nTeë Vérö,Núñez,t@x.edu,5")
    assert [person.name for person in reading.people] == ["Lina Li", "Teë Vérö Núñez"]
    assert reading.remarks == ["Columns that are not read: Seat."]
    with pytest.raises(ReadroomError, match="quotation mark"):
        read('Email,Name\na@x.edu,"Ada\nb@x.edu,Bob')
