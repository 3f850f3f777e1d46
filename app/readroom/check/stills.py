"""The checks on single photos: finding, pose, score, eyes, fairness and frowns."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations
from statistics import fmean, variance
from typing import TypeVar

from readroom.check.figures import POINTS, Figure, auc, mean, share
from readroom.check.trials import Trials, score
from readroom.vision.reading import Reading, States

SMALLEST_GROUP = 5  # people; a smaller group's mean is mostly who happens to be in it
TEACHER_TOP = 1.645  # the top 5% of a normal score
FACING_DEGREES = 15

Key = TypeVar("Key")
Value = TypeVar("Value")


def finding(trials: Trials) -> Iterator[Figure]:
    for light, readings in (("normal", trials.london), ("dim", trials.london_dim)):
        near = {p: r is not None for p, r in readings.items() if p.view != "profile"}
        yield share(f"London front and three-quarter, {light} light", near.values(), ("≥", 98))
        for group, hits in _grouped((p.ethnicity, hit) for p, hit in near.items()).items():
            yield share(f"… {group}", hits, ("≥", 95))
        profiles = (r is not None for p, r in readings.items() if p.view == "profile")
        yield share(f"London profiles, {light} light", profiles, ("≥", 85))

    opened = share(
        "FairFace with open eyes", (bool(r) for t, r in trials.taught if t["eyes_closed"] == 0)
    )
    yield opened
    closed = (bool(r) for t, r in trials.taught if t["eyes_closed"] == 1)
    yield share("FairFace with closed eyes", closed, ("≥", opened.value - 1))

    for place, photos in (
        ("filling the frame", trials.fairface),
        ("anywhere in the frame", trials.fairface_anywhere),
    ):
        everyone = share(f"FairFace, {place}", map(bool, photos.values()), ("≥", 96))
        yield everyone
        for part in (0, 1):  # race, then gender
            groups = _grouped((p.group.split("/")[part], bool(r)) for p, r in photos.items())
            for group, hits in groups.items():
                yield share(f"… {group}", hits, ("≥", everyone.value - 3))

    empty = [picture for clip in trials.clips("no-face*", fps=5) for picture in clip]
    empty += [picture for clip in trials.clips("backs*", fps=5) for picture in clip]
    afresh = (bool(trials.still(picture)) for picture in empty)
    yield share("A face in clips of objects, an empty room and people's backs", afresh, ("≤", 0.5))


def pose(trials: Trials) -> Iterator[Figure]:
    usual = [(p.pose, r) for p, r in trials.poses.items() if p.pose and _is_usual(p.pose)]
    yield share(
        "Pointing'04 within ±60° pan and ±30° tilt: found", (bool(r) for _, r in usual), ("≥", 95)
    )
    yield mean("Yaw error", (abs(r.cues.yaw - yaw) for (yaw, _), r in usual if r), ("≤", 5.5), "°")
    yield mean(
        "Pitch error", (abs(r.cues.pitch - pitch) for (_, pitch), r in usual if r), ("≤", 7.5), "°"
    )
    # What the score depends on: the turn from each sitting's own straight-ahead photo.
    ahead = {p.group: r.cues for p, r in trials.poses.items() if r and p.pose == (0, 0)}
    for axis, angle in enumerate(("yaw", "pitch")):
        errors = (
            abs(getattr(r.cues, angle) - getattr(ahead[p.group], angle) - p.pose[axis])
            for p, r in trials.poses.items()
            if r and p.pose and any(p.pose) and _is_usual(p.pose) and p.group in ahead
        )
        yield mean(
            f"{angle.capitalize()} error from the person's own resting pose", errors, unit="°"
        )


def _is_usual(pose: tuple[float, float]) -> bool:
    return abs(pose[0]) <= 60 and abs(pose[1]) <= 30


def scores(trials: Trials) -> Iterator[Figure]:
    posed = [(p.pose, score(r)) for p, r in trials.poses.items() if p.pose and r]
    facing = [s for angles, s in posed if max(map(abs, angles)) <= FACING_DEGREES]
    turned = [s for (yaw, _), s in posed if abs(yaw) >= 45]
    yield auc("Pointing'04 facing against turned 45° or more: AUC", facing, turned, ("≥", 0.98))
    yield mean("Pointing'04 facing: mean", facing)
    yield mean("Pointing'04 turned 45° or more: mean", turned, ("<", 35))
    yield share("Pointing'04 facing: 65 or more", (s >= 65 for s in facing), ("≥", 95))
    for smiling, name in ((False, "neutral"), (True, "smiling")):
        front = [
            r for p, r in trials.london.items() if r and p.view == "front" and p.smiling == smiling
        ]
        yield share(f"London front, {name}: 65 or more", (score(r) >= 65 for r in front), ("≥", 95))
    profiles = (score(r) for p, r in trials.london.items() if r and p.view == "profile")
    yield mean("London profiles: mean", profiles, ("<", 35))
    closed = [(t, r) for t, r in trials.taught if r and t["eyes_closed"] == 1]
    yield mean("FairFace with closed eyes: mean", (score(r) for _, r in closed), ("<", 35))


def eyes(trials: Trials) -> Iterator[Figure]:
    closed, opened = (
        [r.cues.eyes_closed for t, r in trials.taught if r and t["eyes_closed"] == label]
        for label in (1, 0)
    )
    yield auc("FairFace closed against open: AUC", closed, opened, ("≥", 0.97))
    for light, readings in (("normal", trials.london), ("dim", trials.london_dim)):
        front = (r.cues.eyes_closed >= 0.5 for p, r in readings.items() if r and p.view == "front")
        yield share(f"London front read as closed, {light} light", front, ("≤", 3))
    open_by_race = _grouped(
        (photo.group.split("/")[0], reading.cues.eyes_closed >= 0.5)
        for photo, labels in trials.labels.items()
        if (reading := trials.fairface[photo])
        and labels["eyes_closed"] == 0
        and abs(labels["yaw"]) <= 30
    )
    for race, hits in open_by_race.items():
        yield share(f"FairFace open eyes read as closed: {race}", hits)


def fairness(trials: Trials) -> Iterator[Figure]:
    front = {p: r for p, r in trials.london.items() if r and p.view == "front"}
    for trait in ("ethnicity", "gender"):
        # A person's two photos are one observation.
        people = _grouped(
            ((getattr(p, trait), p.path.stem.partition("_")[0]), r) for p, r in front.items()
        )
        groups = _grouped((group, readings) for (group, _), readings in people.items())
        groups = {
            name: members for name, members in groups.items() if len(members) >= SMALLEST_GROUP
        }
        by_group = {
            name: [fmean(map(score, own)) for own in members] for name, members in groups.items()
        }
        for name, values in by_group.items():
            yield mean(f"London front, mean score: {name}", values)
        for (one, first), (other, second) in combinations(by_group.items(), 2):
            error = math.sqrt(variance(first) / len(first) + variance(second) / len(second))
            gap, count = abs(fmean(first) - fmean(second)), len(first) + len(second)
            yield Figure(f"… gap between {one} and {other}", gap, count, ("≤", 3 + error), POINTS)
        for state in States._fields:
            levels = [
                fmean(getattr(r.states, state) for own in members for r in own)
                for members in groups.values()
            ]
            count = sum(map(len, groups.values()))
            yield Figure(
                f"Widest gap in {state} by {trait}", max(levels) - min(levels), count, ("≤", 0.25)
            )
    changes = [score(dim) - score(r) for p, r in front.items() if (dim := trials.london_dim[p])]
    yield Figure("Dim light moves the mean by", abs(fmean(changes)), len(changes), ("≤", 3), POINTS)


def frowns(trials: Trials) -> Iterator[Figure]:
    front: list[Reading] = [r for p, r in trials.london.items() if r and p.view == "front"]
    for state, sign in (("confusion", "puzzlement"), ("frustration", "frown")):
        rated = [
            (t[sign], getattr(r.states, state))
            for t, r in trials.taught
            if r and not math.isnan(t[sign])
        ]
        top = [level for teacher, level in rated if teacher > TEACHER_TOP]
        rest = [level for teacher, level in rated if teacher <= TEACHER_TOP]
        yield auc(
            f"{state.capitalize()}, the teacher's top 5% against the rest: AUC",
            top,
            rest,
            ("≥", 0.85),
        )
        yield share(
            f"London front with {state} under 1",
            (getattr(r.states, state) < 1 for r in front),
            ("≥", 95),
        )


def _grouped(pairs: Iterable[tuple[Key, Value]]) -> dict[Key, list[Value]]:
    groups = defaultdict(list)
    for key, value in sorted(pairs, key=lambda pair: str(pair[0])):
        groups[key].append(value)
    return dict(groups)
