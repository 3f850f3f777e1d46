import hashlib
import subprocess
import sys
from dataclasses import replace

import cv2
import numpy as np
import onnx
import pytest

from readroom.errors import ReadroomError
from readroom.scoring.index import Coefficients
from readroom.simulate import camera
from readroom.vision import haar
from readroom.vision.frames import frame_from_picture
from readroom.vision.models import CropFormat, Model, load_model
from readroom.vision.reader import Reader, Sighting
from readroom.vision.reading import Reading, Resting, Unknown
from readroom.vision.resting import RestingPose
from readroom.vision.track import Track

FACE = camera.framed(camera.portrait())
ROOM = np.dstack([np.tile(np.linspace(80, 190, 320, dtype=np.uint8), (240, 1))] * 3)


def play(reader, pictures, noisy=True):
    track, random = Track(RestingPose(Resting())), np.random.default_rng(0)
    frames = (frame_from_picture(camera.with_noise(p, random) if noisy else p) for p in pictures)
    return [reader.read([Sighting(frame, track, at)])[0] for at, frame in enumerate(frames)]


@pytest.fixture
def haar_searches(monkeypatch):
    searches, real = [], haar.Proposer.rounds
    monkeypatch.setattr(haar.Proposer, "rounds", lambda *given: searches.append(1) or real(*given))
    return searches


def test_a_face_that_faces_the_camera_scores_high(reader):
    (reading,) = play(reader, [FACE])
    assert reading.box == pytest.approx((160, 108, 88), abs=14)
    assert Coefficients().score(reading.states) > 75


def test_the_box_is_in_the_pixels_of_a_large_frame(reader):
    small, large = (
        play(reader, [picture])[0] for picture in (FACE, cv2.resize(FACE, None, fx=4, fy=4))
    )
    assert large.box == pytest.approx([4 * value for value in small.box], abs=12)


def test_a_moving_face_is_followed_without_haar(reader, haar_searches):
    readings = play(reader, [np.roll(FACE, 15 * step, axis=1) for step in range(7)])
    assert readings[-1].box.x - readings[0].box.x == pytest.approx(90, abs=6)
    assert not haar_searches


def test_an_unchanging_empty_chair_is_searched_every_ten_seconds(reader, haar_searches):
    assert set(play(reader, [ROOM] * 25)) == {Unknown.OUT_OF_VIEW}
    assert len(haar_searches) == 3


def test_most_who_sit_down_in_profile_are_found_by_the_next_whole_search(reader, faces):
    paths = sorted((faces / "london" / "neutral_right_profile").glob("*.jpg"))[:8]
    asides = (np.roll(camera.framed(cv2.imread(str(path))), 80, axis=1) for path in paths)
    outcomes = [play(reader, [ROOM] * 24 + [aside] * 8)[-1] for aside in asides]
    assert sum(isinstance(outcome, Reading) for outcome in outcomes) >= 6


@pytest.mark.parametrize("away_s", range(1, 30, 4))
def test_a_face_that_returns_elsewhere_is_found_within_three_frames(reader, away_s):
    rooms = [np.roll(ROOM, 30 * step, axis=1) for step in range(away_s)]
    outcomes = play(reader, [FACE, *rooms, *[np.roll(FACE, 100, axis=1)] * 3])
    assert all(isinstance(outcome, Unknown) for outcome in outcomes[1:-3])
    assert isinstance(outcomes[-1], Reading)


def test_the_reading_stays_with_the_learner_when_a_nearer_person_appears(reader):
    alone = np.roll(FACE, -85, axis=1)
    together = np.hstack([alone[:, :150], cv2.resize(FACE, None, fx=1.3, fy=1.3)[:240, 125:295]])
    assert all(reading.box.x < 110 for reading in play(reader, [alone] * 2 + [together] * 4))


def test_the_reading_comes_back_to_a_learner_who_was_hidden_beside_a_visitor(reader):
    alone = np.roll(FACE, -85, axis=1)
    together = np.hstack([alone[:, :160], FACE[:, 80:240]])
    hidden = np.hstack([ROOM[:, :160], FACE[:, 80:240]])
    assert play(reader, [alone, together, hidden, hidden, together])[-1].box.x < 110


def far_away():
    picture = ROOM.copy()
    picture[80:140, 120:200] = cv2.resize(FACE, (80, 60), interpolation=cv2.INTER_AREA)
    return picture


def silhouette():
    window = np.full_like(ROOM, 250)
    cv2.ellipse(window, (160, 130), (60, 110), 0, 0, 360, (15, 15, 15), -1)
    return window


@pytest.mark.parametrize(
    ("picture", "why"),
    [
        (np.full_like(ROOM, 3), Unknown.COVERED),
        (np.full_like(ROOM, 90), Unknown.COVERED),
        (ROOM // 6, Unknown.TOO_DARK),
        (silhouette(), Unknown.BACKLIT),
        (far_away(), Unknown.TOO_FAR),
    ],
)
def test_it_says_what_is_in_the_way(reader, picture, why):
    assert play(reader, [picture] * 25)[::8] == [why] * 4


def test_a_picture_that_never_changes_is_frozen_until_it_does(reader):
    outcomes = play(reader, [FACE] * 12 + [np.roll(FACE, 2, axis=1)], noisy=False)
    assert outcomes[10:12] == [Unknown.FROZEN] * 2
    assert isinstance(outcomes[9], Reading)
    assert isinstance(outcomes[12], Reading)


def test_the_states_can_come_from_a_colour_model_of_another_size(reader):
    # Each state's top level is as likely as the crop is red.
    graph = onnx.parser.parse_model("""
        <ir_version: 9, opset_import: ["": 18]>
        redness (uint8[n, 3, 32, 32] crop) => (float[n, 4, 4] states)
        <int64[2] axes = {2, 3}, float[3, 1] red = {0.00392, 0, 0}, float[4] top = {-1, 0, 0, 1},
         float[4] bottom = {1, 0, 0, 0}, int64[1] last = {2}, int64[3] shape = {1, 4, 4}> {
            pixels = Cast <to = 1> (crop)
            means = ReduceMean <keepdims = 0> (pixels, axes)
            redness = MatMul(means, red)
            column = Unsqueeze(redness, last)
            moved = Mul(column, top)
            row = Add(moved, bottom)
            states = Expand(row, shape)
        }""").SerializeToString()
    shipped = load_model()
    manifest = replace(
        shipped.manifest,
        name="red",
        crop=CropFormat(32, 1, True),
        inputs={"crop": ""},
        sha256=hashlib.sha256(graph).hexdigest(),
    )
    other = Reader(shipped, Model(manifest, graph))
    tinted = FACE.copy()
    tinted[..., 2] = 255
    (ours,), (theirs,) = play(reader, [tinted], noisy=False), play(other, [tinted], noisy=False)
    assert (theirs.box, theirs.cues) == (ours.box, ours.cues)
    assert theirs.states == pytest.approx([3] * 4, abs=0.01)
    assert other.state_model_version.startswith("red@")


def test_weights_that_do_not_match_their_manifest_are_refused(tmp_path):
    (folder := tmp_path / "mine").mkdir()
    load_model().manifest.write(folder)
    (folder / "model.onnx").write_bytes(b"other weights")
    with pytest.raises(ReadroomError, match="checksum"):
        load_model("mine", tmp_path)


def test_the_server_imports_no_torch_and_turns_telemetry_off():
    script = """import os, sys, readroom.serving
print('torch' in sys.modules, os.environ['ORT_DISABLE_TELEMETRY'])"""
    assert subprocess.check_output([sys.executable, "-c", script], env={}, text=True) == "False 1\n"
