"""Reading WebVTT and SRT transcripts, as Zoom, Teams and captioners write them."""

import html
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import IO, NamedTuple

from webvtt import Caption, srt, vtt

from readroom.errors import ReadroomError
from readroom.files import read_text
from readroom.text import one_line

MOST_MB = 10
MOST_CUE_LETTERS = 20_000
TIMING = re.compile(r"\d+:[\d:.,]*\s*-->")
TIME = r"(?:\d{1,4}:)?[0-5]?\d:[0-5]?\d[.,]\d{1,3}"
WHOLE_TIMING = re.compile(rf"{TIME}\s*-->\s*{TIME}(?!\d)")
ENTITY = re.compile(r"&#?\w{1,30};")
# Only real tags, since Zoom leaves "x < 5 and y > 2" unescaped. SRT also has {\an8} and {i}.
TAG = re.compile(
    r"</?(?:[biusc]|font|ruby|rt|lang|span|em|strong|br)(?:\.[^\s<>]{1,200})?"
    r"""(?:\s+[\w-]+=[^<>]{0,200}|\s*/|(?<=lang)\s+[\w-]+)?>"""
    r"|</v>|<\d[\d:.]{4,14}>|\{\\[^{}]{1,200}\}"
    r"|\{[biu]\}(?=(?:\{[biu]\}){0,2}[^{}]*\{/)|\{/[biu]\}",
    re.IGNORECASE,
)
VOICE = re.compile(r"<v(?:\.[^\s<>]{1,200})?(?:\s+([^<>]{0,200}))?>")
WORD_TIME = re.compile(r"<\d[\d:.]{4,14}><c>")
# "Name:", or a name in brackets. Group 2 is the bracketed form, which a sound can also take.
# A very long one must begin like a name.
LABEL = re.compile(
    r"(>> ?|- )?(?:(?![^:：]{1,60}[:：](?!\S))[\[(]([^\[\]()]{1,60})[\])] +"
    r"|([^:：]{1,60}|[^\sa-z:][^\s:]{0,30} [^\sa-z:][^\s:][^:：]{1,90})(?:: +|:$|： *))"
)
# Within one cue: a captioner's sign, a line that begins "Name:", or Meet's line "(Full Name)".
NEW_TURN = re.compile(
    r"\s(?=>> ?[^:>]{1,40}: )|\n(?=-? ?(?:[^\sa-z:][^\s:]{0,30} ){0,3}[^\sa-z:][^\s:]{0,30}: )"
    r"|\n(?=\([^\sa-z()][^\s()]{0,30} [^()\n]{1,40}\)\n)"
)
HEADING = re.compile(
    r"(\w+ )?(answer|chapter|definition|example|exercise|hint|lemma|note|part|problem|proof"
    r"|question|remember|rule|section|slide|step|summary|theorem|warning)( \w+)?",
    re.IGNORECASE,
)
NAME_PARTICLES = {"al", "bin", "da", "de", "del", "den", "der", "di", "la", "le", "van", "von", "y"}
LABELLED_SHARE, LECTURERS_SHARE, SURE_FROM_CUES = 0.6, 0.2, 5


class Cue(NamedTuple):
    start: float
    end: float
    speaker: str | None
    text: str


def read_transcript(file: IO[bytes], name: str) -> list[Cue]:
    """In order of time. `name` is for messages."""
    captions = _captions(read_text(file, name, MOST_MB), name)
    turns = [turn for caption in captions for turn in _turns(caption, name)]
    if any(WORD_TIME.search(caption.raw_text) for caption in captions):
        turns = list(_without_rolled_lines(turns))
    if not (cues := list(_with_speakers(_with_names_above(turns)))):
        raise ReadroomError(f"{name} has times, but no words.")
    return sorted(cues, key=lambda cue: cue.start)


def _captions(text: str, name: str) -> list[Caption]:
    lines: list[str] = []
    for line in text.replace("\r\r\n", "\n").splitlines():
        # YouTube begins a cue with a line of one space, which must not pass for the cue's end.
        is_filler = line.isspace() and lines and TIMING.match(lines[-1])
        line = "<c></c>" if is_filler else line.strip()
        lines.append(line if TIMING.match(line) else line.replace("-->", "--&gt;"))
    timings = [place for place, line in enumerate(lines) if "-->" in line and TIMING.match(line)]
    if not timings:
        raise ReadroomError(
            f"{name} is not a WebVTT or SRT transcript: it has no line like "
            "00:12:40.000 --> 00:12:51.500. Download the transcript as .vtt or .srt, in UTF-8."
        )
    for place in timings:  # the library would drop such a cue without a word
        if not WHOLE_TIMING.match(lines[place]):
            raise ReadroomError(
                f"{name}, line {place + 1}: {lines[place][:60]!r} is not a pair of times "
                "like 00:12:40.000 --> 00:12:51.500."
            )
    if all(srt.SRTCueBlock.is_valid(lines[place - 1 : place + 1]) for place in timings) and (
        "WEBVTT" not in "".join(lines[: timings[0]])
    ):
        return srt.parse_captions(lines)
    for place in timings:
        lines[place] = lines[place].replace(",", ".")
    return vtt.parse_items(["WEBVTT", "", *lines]).captions


def _turns(caption: Caption, name: str) -> Iterator[Cue]:
    """A cue for each voice in the caption, with its lines still apart."""
    if len(caption.raw_text) > MOST_CUE_LETTERS:
        raise ReadroomError(
            f"{name}: the cue at {caption.start} is over {MOST_CUE_LETTERS:,} letters."
        )
    start, end = (time.in_milliseconds() / 1000 for time in (caption.start_time, caption.end_time))
    unvoiced, *voiced = VOICE.split(caption.raw_text)
    for voice, words in [(None, unvoiced), *zip(voiced[::2], voiced[1::2], strict=True)]:
        plain = TAG.sub(lambda tag: "\n" if tag[0].lower().startswith("<br") else "", words)
        # Only with its semicolon, or the "&copy" of a spoken address would become a sign.
        plain = ENTITY.sub(lambda entity: html.unescape(entity[0]), plain).strip()
        speaker = one_line(html.unescape(voice or "")) or None
        for turn in NEW_TURN.split(plain) if not speaker else [plain]:
            if turn.strip():
                yield Cue(start, max(start, end), speaker, turn.strip())


def _without_rolled_lines(cues: Sequence[Cue]) -> Iterator[Cue]:
    """Rolling captions, as YouTube's, show each line again above the next."""
    last = None
    for cue in cues:
        lines = [line.strip() for line in cue.text.splitlines()]
        if fresh := lines[lines[0] == last :]:
            yield cue._replace(text="\n".join(fresh))
        last = lines[-1]


def _with_names_above(cues: list[Cue]) -> list[Cue]:
    """Teams' text form has the speaker's bare name as the first line of every cue."""
    parts = [cue.text.partition("\n") for cue in cues]
    above = Counter(name for name, _, said in parts if said)
    if any(cue.speaker for cue in cues) or above.total() < max(LABELLED_SHARE * len(cues), 1):
        return cues
    ((lecturer, turns),) = above.most_common(1)
    is_bare_name = _is_like_a_name(lecturer.split()) and not LABEL.match(f"{lecturer} ")
    if not is_bare_name or turns < max(LECTURERS_SHARE * len(cues), 2):
        return cues
    named = zip(cues, parts, strict=True)
    return [cue._replace(speaker=n, text=said) if said else cue for cue, (n, _, said) in named]


def _with_speakers(cues: Sequence[Cue]) -> Iterator[Cue]:
    """Words before a colon are a speaker if they look like a name, or most cues begin so."""
    labels = [None if cue.speaker else LABEL.match(one_line(cue.text)) for cue in cues]
    counts = Counter(label[2] or label[3] for label in labels if label)
    # Where speakers take turns, "Exercise Group" may be one of them.
    if all(count == 1 or HEADING.fullmatch(name) for name, count in counts.items()):
        labels = [None if one and HEADING.fullmatch(one[3] or "") else one for one in labels]
        counts = Counter(label[2] or label[3] for label in labels if label)
    is_labelled = counts.total() >= LABELLED_SHARE * len(cues)
    names = [name for name in counts if _is_like_a_name(name.split())]
    has_speakers = is_labelled or any(" " in name or counts[name] > 1 for name in names)
    speakers = {cue.speaker for cue in cues}

    def is_speaker(label: re.Match[str]) -> bool:
        words = (name := label[2] or label[3]).split()
        if label[1] or name in speakers:  # ">>" is a captioner's sign for a new speaker
            return len(words) <= 3 or _is_like_a_name(words)
        if label[2] and not is_labelled:  # as in "[Laughs] So"
            return len(words) > 1 and _is_like_a_name(words)
        if _is_like_a_name(words):
            return has_speakers or len(words) > 1 or counts[name] > 1
        is_short = len(words) <= 3 or len(cues) > SURE_FROM_CUES  # else it may be a sentence
        return (
            is_labelled
            and len(cues) > 1
            and (counts[name] > 1 or is_short or _is_all(counts, cues))
        )

    for cue, label in zip(cues, labels, strict=True):
        text, speaker = one_line(cue.text), cue.speaker
        if label and is_speaker(label):
            text, speaker = text[label.end() :], (label[2] or label[3]).strip()
        if text:
            yield Cue(cue.start, cue.end, speaker, text)


def _is_all(counts: Counter[str], cues: Sequence[Cue]) -> bool:
    """As in Zoom's files, where a speaker can be called anything."""
    return counts.total() == len(cues) > 2


def _is_like_a_name(words: list[str]) -> bool:
    proper = [word for word in words if word not in NAME_PARTICLES and word[0] not in "(["]
    has_letters = any(word[0].isalpha() for word in proper)
    return has_letters and len(proper) <= 7 and not any(word[0].islower() for word in proper)
