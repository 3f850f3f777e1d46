import csv
import io
import json
import re
import tracemalloc
from datetime import UTC, datetime

import numpy as np
import openpyxl
import pytest

from readroom.courses.operations import find_by_code
from readroom.reports.exports import Export, Format, choose
from readroom.reports.tables import TABLES
from readroom.simulate.history import learner_rows, store_lecture
from tests.support.history import database_of, past_lecture
from tests.support.server import run_readroom
from tests.support.transcripts import SHAPES

HOSTILE = [
    "=1+1",
    "@SUM(A1)",
    "-2+3",
    "x;=1+1",
    "{=1+1}",
    "<r>&</r>",
    "<script>ab()</script>",
    "שלום 🎓",
]


@pytest.fixture(scope="module")
def past(server):
    course = server.new_instructor().new_course()
    course.change(time_zone="Asia/Kathmandu")
    return past_lecture(server, course)


def download(lecture, kind, person=None, **query):
    return (person or lecture.instructor).get(f"{lecture.path}/export.{kind}", params=query)


def as_csv(lecture, table):
    text = download(lecture, "csv", table=table).content
    assert text.startswith(b"\xef\xbb\xbf")
    return list(csv.DictReader(io.StringIO(text.decode("utf-8-sig"))))


def as_workbook(lecture):
    return openpyxl.load_workbook(io.BytesIO(download(lecture, "xlsx").content))


def test_the_three_formats_and_the_command_hold_the_same(server, past, tmp_path):
    exported, book = download(past, "json").json(), as_workbook(past)
    assert exported.pop("time_zone") == "Asia/Kathmandu"
    assert list(exported) == book.sheetnames
    for table, records in exported.items():
        assert records, table
        header, *rows = book[table].values
        for record, row, line in zip(records, rows, as_csv(past, table), strict=True):
            assert list(record) == list(header) == list(line)
            for (name, value), cell in zip(record.items(), row, strict=True):
                if isinstance(cell, datetime):
                    assert (value, line[name]) == (f"{cell.isoformat()}+05:45", str(cell))
                else:
                    assert (value or None) == (cell or None)
                    assert line[name] == ("" if value is None else str(value))

    out = tmp_path / "Lecture.JSON"
    run_readroom("export", "lecture", past.id, "--out", out, **server.variables)
    assert out.read_bytes() == download(past, "json").content
    number = past.course.path.rpartition("/")[2]
    whole = json.loads(
        run_readroom("export", "course", number, "--json", **server.variables).stdout
    )
    assert whole == past.instructor.get(f"{past.course.path}/export.json").json()
    assert whole["timeline"] == exported["timeline"]


def test_the_report_and_the_course_page_show_the_exports_figures(past):
    exported, page, record = (
        download(past, "json").json(),
        past.instructor.get(past.path).text,
        past.record(),
    )
    (summary,) = exported["lectures"]
    figures = [summary["score"], *(v for k, v in summary.items() if k.endswith("_percent"))]
    assert record["figures"] == pytest.approx(figures, abs=0.55)
    assert f"scored {record['figures'][0]} overall" in page
    assert f">{record['figures'][0]}</td>" in past.instructor.get(past.course.path).text
    keys = ("start_s", "read", "present", "score", "lost", "margin")
    assert [[p[i] for i in (0, 1, 2, 3, 10, 14)] for p in record["points"]] == [
        [row[key] for key in keys] for row in exported["timeline"]
    ]
    for row in exported["moments"] + exported["alerts"]:
        assert row["description"].replace("'", "&#39;") in page
    for row in exported["sections"] + exported["learners"]:
        shown = re.search(
            rf"<bdi>{row['name']}</bdi>.*?</tr>", page[page.index("By topic") :], re.S | re.I
        )[0]
        assert any(abs(int(n) - row["score"]) <= 0.55 for n in re.findall(r">(\d+)</td>", shown))


def test_what_the_live_page_was_sent_is_what_the_report_and_export_hold(lecture):
    dashboard, learners = lecture.dashboard(), [lecture.learner("name", name=n) for n in "ABC"]
    dashboard.until(lambda second: second["read"] == 3, meanwhile=learners)
    dashboard.ask("check_in")
    asked = learners[0].prompted(check_in=True)["check_in"]
    for learner in learners:
        learner.ask("signal", {"signal": "lost"})
        learner.ask("answer", {"check_in": asked, "answer": 2})
    dashboard.until(lambda now: any(p[3] and p[10] for p in now["points"]), meanwhile=learners)
    live = lecture.dashboard().heard_first()
    lecture.end()
    record, exported = lecture.record(), download(lecture, "json").json()
    assert record["points"][: len(live["points"])] == live["points"]
    assert [row["score"] for row in exported["timeline"]] == [p[3] for p in record["points"]]
    assert live["check_ins"] == record["check_ins"]
    assert sorted(live["alerts"], key=lambda a: (a["raised_at"], a["kind"])) == record["alerts"]
    assert {b["text"] for b in live["banners"]} == {a["description"] for a in exported["alerts"]}
    assert exported["check_ins"][0]["mean_answer"] == live["check_ins"][0]["mean"] == 2


def test_an_admin_gets_the_class_figures_and_no_names_or_words(server, past):
    exported = download(past, "json", server.admin).json()
    assert {"learners", "learner_minutes", "transcript"}.isdisjoint(exported)
    assert "no table" in download(past, "csv", server.admin, table="learners").text
    page, own = server.admin.get(past.path).text, past.instructor.get(past.path).text
    assert [(text in own, text in page) for text in ("Amara", "blockquote")] == [(True, False)] * 2
    assert server.admin.get(f"{past.path}/transcript").status_code == 404


def test_names_titles_and_speech_stay_text(server):
    lecture = server.admin.new_course('=HYPERLINK("x")').start('+cmd|"\r\nX: y')
    for name in HOSTILE:
        lecture.learner("name", name=name)
    lecture.dashboard().until(lambda second: len(second["named"]) == len(HOSTILE))
    lecture.close()
    lecture.upload(SHAPES["zoom"].encode())
    book = as_workbook(lecture)
    assert {cell.data_type for sheet in book for row in sheet for cell in row} <= set("snbd")
    assert {row[3] for row in list(book["learners"].values)[1:]} == set(HOSTILE)
    for table in ("lectures", "learners", "transcript"):
        cells = [cell for row in as_csv(lecture, table) for cell in row.values()]
        assert not [c for c in cells if re.search(r"(^|;)[=+@]|^-\d\+", c)]
    assert "<script>ab" not in lecture.instructor.get(lecture.path).text
    assert re.fullmatch(
        r"attachment; filename=[\w.]+", download(lecture, "csv").headers["Content-Disposition"]
    )


@pytest.mark.parametrize("kind", Format)
def test_memory_does_not_grow_with_the_number_of_lectures(server, kind):
    def peak(lectures):
        tracemalloc.start()
        size = sum(
            map(len, Export(db, lectures, UTC, kind, choose(TABLES, kind, "timeline")).write())
        )
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size, most

    with database_of(server) as db:
        course = db.read(find_by_code, server.new_instructor().new_course().code)
        rows = learner_rows(5, 1200, [], np.random.default_rng(0))
        stored = db.write(store_lecture, course, 1e9, rows, 0)
        stored.course = course
        (small, small_peak), (large, large_peak) = peak([stored] * 3), peak([stored] * 15)
    assert large > 3 * small
    assert large_peak < 1.5 * small_peak


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [("lecture 999999", "no lecture 999999"), ("course 1 --out a.pdf", "csv, xlsx or json")],
)
def test_the_command_names_what_is_wrong(server, arguments, cause):
    result = run_readroom("export", *arguments.split(), **server.variables)
    assert (result.returncode, result.stdout, cause in result.stderr) == (1, "", True)
