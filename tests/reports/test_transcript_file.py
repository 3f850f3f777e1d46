import io
import json
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from readroom.errors import ReadroomError
from readroom.reports.recordings import check_link, link_at
from readroom.reports.transcript_file import Cue, read_transcript
from readroom.reports.transcripts import quote
from tests.support.server import run_readroom
from tests.support.transcripts import SAID, SHAPES

SAMPLES = Path(__file__).parents[3] / "shared" / "samples" / "transcripts"


def read(data):
    return read_transcript(io.BytesIO(data.encode() if isinstance(data, str) else data), "talk")


def cues(*texts):
    blocks = (f"00:0{i}.000 --> 00:0{i}.900\n{text}\n" for i, text in enumerate(texts))
    return [(cue.speaker, cue.text) for cue in read("\n".join(["WEBVTT\n", *blocks]))]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("shape", SHAPES)
def test_each_shape_reads_the_same_however_it_is_saved(shape, encoding, line_end):
    expected = [cue._replace(speaker=None) if shape == "captions" else cue for cue in SAID]
    assert read(SHAPES[shape].replace("\n", line_end).encode(encoding)) == expected


@pytest.mark.parametrize("name", ["zoom.vtt", "teams.vtt", "captions.srt"])
def test_the_command_reads_the_samples(name):
    if not SAMPLES.is_dir():
        pytest.skip("needs the sample transcripts in ../shared/samples")
    found = json.loads(run_readroom("transcript", "check", SAMPLES / name, "--json").stdout)
    assert [cue["start"] for cue in found] == [3.25, 760, 3725.12]
    assert [bool(cue["speaker"]) for cue in found] == [name != "captions.srt"] * 3
    assert (found[1]["text"].count(":"), found[2]["text"].count(" < ")) == (1, 1)


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["<i>So</i> <c.red>a</c><b and b>c {\\an8}&lt;i&gt;"], [(None, "So a<b and b>c <i>")]),
        (['<font color="#fff">One<br/>two</font>'], [(None, "One two")]),
        (["<v.loud Kim>Hi</v> <v Lee>Yes</v>"], [("Kim", "Hi"), ("Lee", "Yes")]),
        (
            ["Note: this", "and", "[Music]"],
            [(None, "Note: this"), (None, "and"), (None, "[Music]")],
        ),
        (
            [">> KIM: Hi >> LEE: Yes", "so", "on"],
            [("KIM", "Hi"), ("LEE", "Yes"), (None, "so"), (None, "on")],
        ),
        (
            ["(Kim Oh)\nHi", "Lee [TA]: Yes", "王伟：好"],
            [("Kim Oh", "Hi"), ("Lee [TA]", "Yes"), ("王伟", "好")],
        ),
        (
            ["Kim Oh: Hi", "so", "on", "Lee: Yes"],
            [("Kim Oh", "Hi"), (None, "so"), (None, "on"), ("Lee", "Yes")],
        ),
        (
            ["(Kim Oh)\nHi\n(Lee Wu)\nYes", "(Kim Oh)\nSo"],
            [("Kim Oh", "Hi"), ("Lee Wu", "Yes"), ("Kim Oh", "So")],
        ),
        (
            ["Kim Oh\nHi", "lee's phone\nYes", "Kim Oh\nSo", "[Music]"],
            [("Kim Oh", "Hi"), ("lee's phone", "Yes"), ("Kim Oh", "So"), (None, "[Music]")],
        ),
        (
            ["Kim: Hi", "so", "Galaxy Note: Yes", "Kim: So"],
            [("Kim", "Hi"), (None, "so"), ("Galaxy Note", "Yes"), ("Kim", "So")],
        ),
        (
            ["Kim: Hi", f"So I {'really ' * 9}mean: this", "Kim: So"],
            [("Kim", "Hi"), (None, f"So I {'really ' * 9}mean: this"), ("Kim", "So")],
        ),
        (["SO WE\nBEGIN", "AND GO\nON"], [(None, "SO WE BEGIN"), (None, "AND GO ON")]),
        (
            ["Kim: Hi", f"Lee Wu | {'Applied ' * 8}(she/her): Yes", "Kim: So"],
            [("Kim", "Hi"), (f"Lee Wu | {'Applied ' * 8}(she/her)", "Yes"), ("Kim", "So")],
        ),
        (
            ["Bayes Theorem: so", "Question: why", "the sets {a} and {b}, {i}once{/i}"],
            [
                (None, "Bayes Theorem: so"),
                (None, "Question: why"),
                (None, "the sets {a} and {b}, once"),
            ],
        ),
        ([" \nA --> B"], [(None, "A --> B")]),
        (["Kim Oh: Hi\nLee Wu: Yes"], [("Kim Oh", "Hi"), ("Lee Wu", "Yes")]),
        (
            ["kim's old work laptop: Hi", "王伟: Yes", "Al: Ok"],
            [("kim's old work laptop", "Hi"), ("王伟", "Yes"), ("Al", "Ok")],
        ),
        (["a<00:00.500><c> b</c>", "a b", "a b\nc"], [(None, "a b"), (None, "c")]),
    ],
)
def test_tags_and_speakers_leave_the_text(texts, expected):
    assert cues(*texts) == expected


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "not a WebVTT or SRT"),
        (b"name,email\nAda,ada@example.edu\n", "not a WebVTT or SRT"),
        (b"PK\x03\x04" + bytes(range(256)), "not a WebVTT or SRT"),
        (b"WEBVTT\n\n00:01.000 --> 00:02.000\nOne\n\n00:61.000 --> 00:62.000\nTwo", "line 6"),
        (b"WEBVTT\n\n00:01.000 --> 00:02.000\n<i></i>", "no words"),
        (b" " * (10 * 2**20 + 1), "over 10 MB"),
    ],
    ids=range(6),
)
def test_what_is_no_transcript_is_refused_with_its_cause(data, cause):
    with pytest.raises(ReadroomError, match=cause):
        read(data)


pieces = st.sampled_from(
    ["<v ", ">", "<", ": ", "\n", "\n\n", "-->", "00:01.5", "[", "]", ">> ", "&#0;", "\0", "1"]
)


@given(
    st.sampled_from(list(SHAPES.values())),
    st.lists(st.tuples(st.integers(0, 300), pieces | st.text(max_size=3))),
)
def test_a_damaged_file_reads_or_is_refused_and_never_crashes(text, damage):
    for place, piece in damage:
        text = text[:place] + piece + text[place:]
    with suppress(ReadroomError):
        assert all(cue.text and 0 <= cue.start <= cue.end for cue in read(text))


def test_a_long_quote_keeps_the_words_at_the_moment():
    speech = [Cue(0, 200, None, " ".join(f"word{second}" for second in range(200)))]
    said = quote(speech, 150)
    assert (said[0], said[-1], "word150" in said, len(said) < 330) == ("…", "…", True, True)
    assert quote(speech, 900) == ""


@pytest.mark.parametrize(
    ("link", "at_90_s"),
    [
        ("https://youtu.be/a?t=5&si=b", "https://youtu.be/a?si=b&t=90"),
        ("https://u.zoom.us/rec/share/a", "https://u.zoom.us/rec/share/a?startTime=1090000"),
        ("https://media.example.edu/a.mp4?k=1", "https://media.example.edu/a.mp4?k=1#t=90"),
    ],
)
def test_a_link_goes_to_the_time_in_its_services_way(link, at_90_s):
    assert link_at(check_link(link), 90, recorded_from=1000) == at_90_s


@pytest.mark.parametrize("link", ["javascript:alert(1)", "youtu.be/a", "https://[", "https://a b"])
def test_only_a_web_address_is_a_recording(link):
    with pytest.raises(ReadroomError, match="https://"):
        check_link(link)
