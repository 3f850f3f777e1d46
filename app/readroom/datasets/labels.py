"""Cue labels from people's poses and the two teachers, leaving out whatever is doubtful."""

from collections.abc import Mapping, Sequence
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from readroom.datasets.corpus import Photo
from readroom.datasets.mesh import Floats, Measurements
from readroom.datasets.prepared import YAWN_GAP_SIDES
from readroom.vision.reading import Cues

Mask = NDArray[np.bool_]

FRONTAL_DEGREES = 40  # past this, neither teacher can be trusted on eyes or expression
GAZE_DEGREES_PER_EYE_WIDTH = 130
# "Closed" needs both teachers, because a narrow gap alone is also what narrow eyes have.
CLOSED_GAP, CLOSED_QUANTILE = 0.16, 0.955
SHUT_GAP, NARROW_GAP, OPEN_GAP = 0.10, 0.17, 0.24
AWAKE_QUANTILE, OPEN_QUANTILE, LOWERED_QUANTILE = 0.5, 0.85, 0.92
SERIOUS_QUANTILE, SMILING_QUANTILE = 0.48, 0.62


def cue_labels(photos: Sequence[Photo], mesh: Measurements, signs: Mapping[str, Floats]) -> Floats:
    """A row a photo, with columns as in `Cues`, and NaN for what is not known."""
    pose = np.array([photo.pose or (np.nan, np.nan) for photo in photos])
    posed = np.isfinite(pose[:, 0])
    calibrating = posed & np.isfinite(mesh.yaw) & ~np.array([p.held_out for p in photos])
    level = calibrating & (abs(pose[:, 1]) <= 30)
    yaw_terms, pitch_terms = (
        [mesh.yaw, mesh.yaw**3],
        [mesh.pitch, mesh.yaw**2, np.ones_like(mesh.yaw)],
    )
    yaw = np.where(posed, pose[:, 0], _calibrate(yaw_terms, pose[:, 0], level))
    pitch = np.where(posed, pose[:, 1], _calibrate(pitch_terms, pose[:, 1], level))
    frontal = (abs(yaw) <= FRONTAL_DEGREES) & (abs(pitch) <= 45)

    # Pointing'04's people look where they point, so their iris offset is the turn's parallax alone.
    pans, parallax = _medians_by(pose[level, 0], mesh.iris[level])
    gaze = (mesh.iris - np.interp(yaw, pans, parallax)) * GAZE_DEGREES_PER_EYE_WIDTH

    closed = _eyes_closed(mesh.eye_opening, _quantiles(signs["eyes_closed"]), pose[:, 1])
    smiles = _quantiles(signs["smile"])
    # To the teacher any lively face is more troubled than a blank one, a laughing face included.
    cheer = (signs["smile"] - np.nanmedian(signs["smile"])).clip(min=0)
    groups = np.array([photo.group for photo in photos])
    zeros = np.zeros(len(photos))
    labels = {
        "face": zeros + 1,
        "shift_x": zeros,
        "shift_y": zeros,
        "log_scale": zeros,
        "yaw": yaw,
        "pitch": pitch,
        "gaze": _only(frontal & (closed == 0), gaze.clip(-35, 35)),
        "eye_opening": _only(frontal, mesh.eye_opening),
        "eyes_closed": closed,
        "mouth_open": (mesh.mouth_opening / YAWN_GAP_SIDES).clip(max=1),
        "smile": _yes_no(smiles > SMILING_QUANTILE, smiles < SERIOUS_QUANTILE),
        "frown": _rank_within(groups, _only(frontal, signs["frown"] - cheer)),
        "puzzlement": _rank_within(groups, _only(frontal, signs["puzzlement"] - cheer)),
    }
    return np.column_stack([labels[name] for name in Cues._fields]).astype(np.float32)


def _eyes_closed(gap: Floats, looks_closed: Floats, labelled_pitch: Floats) -> Floats:
    """1 or 0 where the teachers agree, a fraction where both lean to closed, and else NaN."""
    leaning = np.interp(gap, (SHUT_GAP, NARROW_GAP), (0.9, 0)) * np.interp(
        looks_closed, (AWAKE_QUANTILE, LOWERED_QUANTILE), (0, 1)
    )
    verdicts = [
        # Pointing'04 has no second teacher, but everyone in it is awake.
        ((labelled_pitch <= -30) & (gap < 0.12), 0.8),
        ((labelled_pitch >= -30) & (gap > NARROW_GAP), 0),
        (np.isfinite(labelled_pitch), np.nan),
        ((gap < CLOSED_GAP) & (looks_closed > CLOSED_QUANTILE), 1),
        (gap < NARROW_GAP, leaning),
        ((looks_closed < OPEN_QUANTILE) | ((gap > OPEN_GAP) & (looks_closed < CLOSED_QUANTILE)), 0),
    ]
    cases, labels = zip(*verdicts, strict=True)
    return np.asarray(np.select(cases, labels, np.nan), np.float32)


def _calibrate(terms: list[Floats], truth: Floats, usable: Mask) -> Floats:
    """Regress people's labels on the mesh's angles, which read well short of them."""
    design = np.column_stack(terms)
    weights, *_ = np.linalg.lstsq(design[usable], truth[usable])
    return np.asarray((design @ weights).clip(-90, 90), np.float32)


def _medians_by(keys: Floats, values: Floats) -> tuple[Floats, list[float]]:
    distinct = np.unique(keys)
    return distinct, [float(np.median(values[keys == key])) for key in distinct]


def _rank_within(groups: NDArray[np.str_], scores: Floats) -> Floats:
    """Normal scores within each race and gender, since the teacher sees more anger in some."""
    ranked = np.full_like(scores, np.nan)
    for group in np.unique(groups):
        members = (groups == group) & np.isfinite(scores)
        ranked[members] = [NormalDist().inv_cdf(q) for q in _quantiles(scores[members])]
    return ranked


def _quantiles(scores: Floats) -> Floats:
    known = np.isfinite(scores)
    return _only(known, (scores.argsort().argsort() + 0.5) / max(known.sum(), 1))  # NaN sorts last


def _only(known: Mask, values: np.ndarray) -> Floats:
    return np.where(known, values, np.nan).astype(np.float32)


def _yes_no(yes: Mask, no: Mask) -> Floats:
    return _only(yes | no, yes)
