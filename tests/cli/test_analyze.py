import json
import os
import shutil
from statistics import fmean

import cv2
import numpy as np
import pytest
from PIL import Image

from readroom.datasets import corpus
from readroom.simulate import camera
from tests.support.server import run_readroom

KEYS = """file t face box yaw pitch eyes_closed mouth_open
boredom engagement confusion frustration index score"""


def analyze(*arguments, **options):
    result = run_readroom("analyze", *arguments, "--json", **options)
    assert (result.returncode, result.stderr) == (0, "")
    return [json.loads(line) for line in result.stdout.splitlines()]


def write_video(path, pictures, fps=5):
    video = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), fps, camera.FRAME_PX)
    random = np.random.default_rng(0)
    for picture in pictures:
        video.write(camera.with_noise(camera.framed(picture), random))
    video.release()


def test_a_folder_gives_a_line_per_picture_and_sampled_frame(tmp_path):
    cv2.imwrite(str(tmp_path / "empty.png"), np.full((240, 320), 120, np.uint8))
    write_video(tmp_path / "film.avi", [camera.portrait()] * 10)
    (tmp_path / "notes.txt").write_text("not footage")
    empty, *film = analyze("./", "--fps", 2, cwd=tmp_path)
    assert empty == dict.fromkeys(KEYS.split()) | {"file": "./empty.png", "t": 0, "face": False}
    assert [line["t"] for line in film] == [0, 0.6, 1, 1.6]
    assert all(list(line) == KEYS.split() and line["score"] > 75 for line in film)


def test_a_photo_reads_the_same_however_it_was_saved(tmp_path):
    photo = Image.fromarray(camera.portrait()[..., ::-1])
    turned = Image.Exif()
    turned[0x0112] = 6  # as a phone held upright saves it
    photo.rotate(90, expand=True).save(tmp_path / "phone.JPG", exif=turned)
    photo.convert("RGBA").save(tmp_path / "zoë ü.png")
    photo.convert("L").save(tmp_path / "grey.bmp")
    photo.convert("CMYK").save(tmp_path / "print.jpeg")
    photo.save(tmp_path / "web.webp")
    photo.save(tmp_path / "still.gif")
    lines = analyze(tmp_path)
    assert len(lines) == 6
    assert all(line["box"] == pytest.approx(lines[0]["box"], abs=4) for line in lines)


def test_a_bad_file_is_named_and_the_others_are_still_read(tmp_path):
    (tmp_path / "broken.mp4").write_bytes(b"not a video")
    cv2.imwrite(str(tmp_path / "good.jpg"), camera.portrait())
    write_video(tmp_path / "cut.avi", [camera.portrait()] * 100)
    shutil.copy(tmp_path / "good.jpg", tmp_path / "cut.jpg")
    for name in ("cut.avi", "cut.jpg"):
        os.truncate(tmp_path / name, (tmp_path / name).stat().st_size // 2)
    paths = ["missing.jpg", "broken.mp4", "cut.jpg", "cut.avi", "good.jpg"]
    result = run_readroom("analyze", *paths, cwd=tmp_path)
    assert result.returncode == 1
    assert [line.split()[1] for line in result.stderr.strip().splitlines()] == paths[:-1]
    assert "good.jpg" in result.stdout
    assert "1/1" in result.stdout


def test_it_finds_the_face_in_a_webcam_clip_and_none_among_objects(faces):
    assert (
        fmean(line["face"] for line in analyze(faces / "clips" / "webcam-1.mp4", "--fps", 5))
        >= 0.95
    )
    assert (
        fmean(line["face"] for line in analyze(faces / "clips" / "no-face-1.mp4", "--fps", 5))
        <= 0.01
    )


def test_strangers_score_far_higher_facing_than_turned_and_angles_are_signed_as_labelled(faces):
    photos = [p for p in corpus.pointing04(faces) if p.held_out and abs(p.pose[1]) <= 30]
    lines = analyze(*(photo.path for photo in photos))
    read = [(*photo.pose, line) for photo, line in zip(photos, lines, strict=True) if line["face"]]
    facing = fmean(line["score"] for yaw, pitch, line in read if max(abs(yaw), abs(pitch)) <= 15)
    assert facing - fmean(line["score"] for yaw, _, line in read if abs(yaw) >= 45) >= 20
    assert np.corrcoef([(yaw, line["yaw"]) for yaw, _, line in read], rowvar=False)[0, 1] > 0.95
    assert (
        np.corrcoef([(pitch, line["pitch"]) for _, pitch, line in read], rowvar=False)[0, 1] > 0.7
    )


def test_a_videos_first_seconds_are_its_resting_pose(faces, tmp_path):
    poses = {
        p.pose: cv2.imread(str(p.path)) for p in corpus.pointing04(faces) if p.group == "person101"
    }
    write_video(tmp_path / "side camera.avi", [poses[45, 0]] * 20 + [poses[0, 0]] * 10)
    scores = [line["score"] for line in analyze(tmp_path)]
    assert min(scores[:4]) > 75
    assert max(scores[4:]) < 40
