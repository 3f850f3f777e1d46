"""The checks over time: a side camera, glances, blinks, yawns, steadiness and a second person."""

from collections.abc import Iterator
from statistics import fmean, pstdev

import numpy as np
from cv2.typing import MatLike

from readroom.check.figures import POINTS, Figure, mean, share
from readroom.check.trials import COEFFICIENTS, Moment, Trials, score
from readroom.scoring.display import Display
from readroom.simulate import camera
from readroom.vision.reading import Box

SETTLED_S = 8  # the camera check, and a few seconds for the display
AHEAD, DESK = (0, 0), (0, -30)
YAWNS = 10
MOUTH_ROWS = (0.18, 0.33)  # below the middle of the box, in its sides


def behaviour(trials: Trials) -> Iterator[Figure]:
    def after_settling(
        rest: tuple[int, int], then: tuple[int, int], seconds: int
    ) -> list[list[float]]:
        """For each sitting, the displayed scores from the last settled second on."""
        return [
            _shown(
                trials.play(
                    [poses[rest]] * SETTLED_S + [poses[then]] * seconds + [poses[rest]] * 3
                )[SETTLED_S - 1 :]
            )
            for poses in trials.series
        ]

    facing = after_settling(AHEAD, AHEAD, 5)
    gaps = [
        abs(fmean(aside) - fmean(ahead))
        for yaw in (-30, 30)
        for aside, ahead in zip(after_settling((yaw, 0), (yaw, 0), 5), facing, strict=True)
    ]
    yield _worst("A camera 30° to the side against one ahead", gaps, 5)
    yield _worst(
        "A 5 s glance down moves the displayed score",
        [max(s) - min(s) for s in after_settling(AHEAD, DESK, 5)],
        5,
    )
    writing = [min(shown) for shown in after_settling(AHEAD, DESK, 60)]
    yield Figure(
        "A minute of writing: lowest displayed score", min(writing), len(writing), (">", 50), POINTS
    )
    away = [shown[-4] for shown in after_settling(AHEAD, (45, 0), 600)]
    yield mean("After ten minutes turned 45°: displayed score", away, ("<", 35))

    # No clip has a blink at a known time, so a closed-eyed photo's states go into a steady run.
    awake = next(r for p, r in trials.london.items() if r and p.view == "front").states
    moves = []
    for blink in (r.states for t, r in trials.taught if r and t["eyes_closed"] == 1):
        display = Display(COEFFICIENTS)
        run = [
            display.update(s, False, at) for at, s in enumerate([awake] * 5 + [blink] + [awake] * 5)
        ]
        moves.append(float(np.ptp([COEFFICIENTS.score(states) for states in run])))
    yield _worst("A blink (scripted) moves the displayed score", moves, 5)

    talking = [_shown(trials.play(clip)) for clip in trials.clips("facing*", fps=12)]
    yield _worst(
        "Speech and smiles move the displayed score", [max(s) - min(s) for s in talking], 5
    )

    # No clip has a yawn, so the clips' widest real mouths are stretched to one.
    pictures = [picture for clip in trials.clips("webcam*", fps=5) for picture in clip]
    serious = [(p, r) for p in pictures if (r := trials.still(p)) and r.cues.smile < 0.5]
    widest = sorted(serious, key=lambda seen: -seen[1].cues.mouth_open)[:YAWNS]
    losses = (score(r) - score(y) for p, r in widest if (y := trials.still(_yawning(p, r.box))))
    yield mean("A yawn (scripted) lowers the score by", losses, (">", 0))


def steadiness(trials: Trials) -> Iterator[Figure]:
    front = [trials.picture(p.path) for p in trials.london if p.view == "front"]
    runs = [trials.play([picture] * 24)[4:] for picture in front]
    spreads = [pstdev([score(m.reading) for m in run if m.reading] or [0]) for run in runs]
    yield mean("A still person under sensor noise: standard deviation", spreads, ("<", 2))
    yield Figure("… for the least steady person", max(spreads), len(spreads), ("<", 2), POINTS)

    room = [camera.framed(picture) for picture in trials.clips("no-face*")[0][:12]]
    returns = (trials.play([p] * 3 + room + [np.roll(p, 70, axis=1)] * 3)[-3:] for p in front)
    yield share(
        "A face that returns elsewhere is found within 3 frames",
        (any(m.reading for m in r) for r in returns),
        ("≥", 100),
    )

    stayed = []
    for learner, visitor in zip(front, reversed(front), strict=True):
        alone = np.roll(learner, -60, axis=1)
        together = np.hstack([alone[:, :165], visitor[:, 82:237]])
        last = trials.play([alone] * 5 + [together] * 5)[-5:]
        stayed.append(all(m.reading and m.reading.box.x < 165 for m in last))
    yield share(
        "The reading stays with the learner when a second person appears", stayed, ("≥", 100)
    )
    tracked = (bool(m.reading) for clip in trials.clips("webcam*") for m in trials.play(clip))
    yield share("Frames of real webcam clips with the face found", tracked, ("≥", 95))


def _shown(moments: list[Moment]) -> list[float]:
    return [moment.shown for moment in moments if moment.shown is not None]


def _worst(what: str, points: list[float], limit: float) -> Figure:
    return Figure(
        f"{what}, at worst", max(points, default=float("nan")), len(points), ("<", limit), POINTS
    )


def _yawning(picture: MatLike, box: Box) -> MatLike:
    """With the rows of the mouth twice as tall."""
    top, bottom = (round(box.y + sides * box.side) for sides in MOUTH_ROWS)
    rows = np.r_[:top, np.arange(top, bottom).repeat(2), bottom : len(picture)]
    return np.asarray(picture[rows[: len(picture)]], np.uint8)
