from pathlib import Path

import numpy as np
import pytest

from readroom.datasets import corpus
from readroom.datasets.corpus import Photo
from readroom.datasets.labels import cue_labels
from readroom.datasets.mesh import Measurements
from readroom.errors import ReadroomError
from readroom.vision.reading import Cues

COUNT = 400
POSES = [(yaw, pitch) for yaw in range(-60, 61, 15) for pitch in (-30, 0, 30)]


@pytest.fixture(scope="module")
def labels():
    """Two groups of photos, the second of which the teacher finds angrier, and then posed ones."""
    photos = [Photo(Path(), (0, 0), False, "ab"[n % 2]) for n in range(COUNT)]
    photos += [Photo(Path(), (0, 0), False, "posed", pose) for pose in POSES]
    yaw, pitch = np.array([(16, 5)] * COUNT + [(0.8 * yaw, 0.5 * pitch) for yaw, pitch in POSES]).T
    zeros, opening = np.zeros(len(photos)), np.full(len(photos), 0.3)
    opening[[0, COUNT - 1]] = 0.1
    mesh = Measurements(zeros, yaw, pitch, zeros, zeros, opening, zeros, zeros, zeros, zeros)
    rising = np.append(np.linspace(0, 1, COUNT), [np.nan] * len(POSES))
    signs = {
        "eyes_closed": rising,
        "smile": rising * 0,
        "puzzlement": rising,
        "frown": rising + np.arange(len(photos)) % 2,
    }
    return dict(zip(Cues._fields, cue_labels(photos, mesh, signs)[:COUNT].T, strict=True))


def test_the_meshs_angles_are_calibrated_on_peoples_labels(labels):
    assert (labels["yaw"][0], labels["pitch"][0]) == pytest.approx((20, 10), abs=0.01)


def test_narrow_eyes_are_closed_only_if_the_second_teacher_agrees(labels):
    assert (labels["eyes_closed"][0], labels["eyes_closed"][-1]) == (0, 1)


def test_no_group_is_labelled_as_frowning_more_than_another(labels):
    assert labels["frown"][::2] == pytest.approx(labels["frown"][1::2])


def test_held_out_people_are_in_no_training_photo(faces):
    photos = corpus.training_photos(faces)
    people = [
        {p.path.parent.name for p in photos if p.pose and p.held_out == held}
        for held in (True, False)
    ]
    assert people[0] == corpus.HELD_OUT_PEOPLE
    assert not people[0] & people[1]
    assert not any("london" in p.path.parts or "clips" in p.path.parts for p in photos)


def test_a_folder_that_is_not_the_corpus_is_named(tmp_path):
    with pytest.raises(ReadroomError, match=r"fairface_label_val\.csv is missing"):
        corpus.training_photos(tmp_path)
