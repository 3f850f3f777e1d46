"""One short talk, in the shapes that Zoom, Teams and captioners give it."""

from readroom.reports.transcript_file import Cue

SAID = [
    Cue(1.5, 6, "Pat", "Good morning; we start with the café survey."),
    Cue(20, 31.25, "Pat", "Keep this in mind: a big sample can be biased."),
    Cue(3700.04, 3704, "Zoë Müller", "=So is n < 30 & p > 0.5 bad?"),
]
SHAPES = {
    "zoom": """WEBVTT

1
00:00:01.500 --> 00:00:06.000
Pat: Good morning; we start with the café survey.

2
00:00:20.000 --> 00:00:31.250
Pat: Keep this in mind: a big sample can be biased.

3
01:01:40.040 --> 01:01:44.000
Zoë Müller: =So is n < 30 & p > 0.5 bad?
""",
    "teams": """WEBVTT

NOTE made for a test

a/1-0
0:0:1.500 --> 0:0:6.0
<v Pat>Good morning; we start
with the café survey.</v>

a/2-0
0:0:20.0 --> 0:0:31.250 align:start
<v Pat>Keep this in mind: a big sample can be biased.</v>

a/3-0
1:1:40.040 --> 1:1:44.0
<v Zoë Müller>=So is n &lt; 30 &amp; p &gt; 0.5 bad?</v>
""",
    "captions": """Week 3

1
00:00:01,500 --> 00:00:06,000
Good morning; we start
with the <i>café</i> survey.

2
00:00:20,000 --> 00:00:31,250
Keep this in mind: a big sample can be biased.

3
01:01:40,040 --> 01:01:44,000
=So is n < 30 & p > 0.5 bad?
""",
}
