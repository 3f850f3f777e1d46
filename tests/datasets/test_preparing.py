import csv
import shutil

import cv2
import numpy as np
import pytest

from readroom.datasets import preparing
from readroom.datasets.choices import CropBy
from readroom.datasets.clip_table import list_table
from readroom.datasets.clips import Clips
from readroom.datasets.crop_store import CropStore
from readroom.datasets.daisee import list_daisee
from readroom.datasets.preparing import prepare
from readroom.datasets.rating_sheet import write_rating_sheet
from readroom.errors import ReadroomError
from readroom.evaluation.evaluate import evaluate
from readroom.simulate import camera
from readroom.vision.analysis import read_picture
from readroom.vision.crops import crop_as
from readroom.vision.models import CropFormat, load_model
from readroom.vision.reading import Resting
from tests.support.daisee import AS_IT_IS, CLIPS, MIRRORED


@pytest.fixture
def table(tmp_path):
    """Three people's stills, and a function that lists them under the given rows."""
    (tmp_path / "stills").mkdir()
    for n in range(4):
        cv2.imwrite(str(tmp_path / "stills" / f"{n}.png"), camera.portrait())

    def write(*rows, header="Image;Person;Engagement"):
        (tmp_path / "labels.csv").write_text("\n".join([header, *rows]))
        return list_table(tmp_path / "labels.csv")

    return write


THREE = ("stills/0.png;Ana;3", "stills\\1.png;Bo;2,0", "stills/2.png;Cy;0")


def test_each_clip_has_its_own_labels_and_each_person_a_resting_pose(prepared):
    catalogue = Clips(prepared).catalogue
    levels = {clip.name: clip.levels for clip in catalogue.clips}
    assert (levels["04001001.avi"], levels["82641201002.mp4"]) == (AS_IT_IS, MIRRORED)
    assert {len(clip.crops) for clip in catalogue.clips} == {5}
    assert 0.15 < catalogue.resting["0400"].eye_opening < 0.5


def test_preparing_resumes_and_takes_up_changed_labels(daisee, tmp_path, monkeypatch):
    shutil.copytree(daisee, root := tmp_path / "daisee")
    opened, crop_file = [], preparing.crop_file

    def until_interrupted(reader, file, crop_by):
        opened.append(file)
        if "Test" in file.parts and is_first_run:
            raise KeyboardInterrupt
        return crop_file(reader, file, crop_by)

    monkeypatch.setattr(preparing, "crop_file", until_interrupted)
    is_first_run = True
    with pytest.raises(KeyboardInterrupt):
        prepare(list_daisee(root), tmp_path, CropBy.FINDER)
    is_first_run, opened[:] = False, []
    labels = root / "Labels" / "TrainLabels.csv"
    labels.write_text(labels.read_text().replace("1100011001.avi,3", "1100011001.avi,1"))
    assert prepare(list_daisee(root), tmp_path, CropBy.FINDER).clips == CLIPS
    assert [file.name for file in opened if "Test" not in file.parts] == ["1100011888.avi"]
    assert Clips(tmp_path).catalogue.clips[0].levels == (1, *AS_IT_IS[1:])


def test_daisee_splits_that_share_a_person_are_refused(daisee, tmp_path):
    shutil.copytree(daisee, root := tmp_path / "daisee")
    (root / "DataSet/Test/500044").rename(root / "DataSet/Test/110001")
    with pytest.raises(ReadroomError, match=r"110001 \(train and test\)"):
        prepare(list_daisee(root), tmp_path / "out", CropBy.FINDER)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("crop_by", CropBy)
def test_a_prepared_crop_is_what_a_live_frame_would_give(table, tmp_path, reader, crop_by):
    done = prepare(table(*THREE), tmp_path / "out", crop_by)
    assert done.clips == done.people == {"train": 1, "validation": 1, "test": 1}
    clips = Clips(tmp_path / "out")
    wanted = CropFormat(224, clips.catalogue.sides, True, clips.catalogue.rise)
    box = read_picture(reader, camera.portrait()).box
    live = crop_as(wanted, camera.portrait()[..., ::-1].copy(), box)
    kept = clips.crop(clips.catalogue.clips[0].crops[0], wanted)
    difference = np.abs(kept.transpose(1, 2, 0) - live.astype(float)).mean()
    assert difference < (15 if crop_by == CropBy.HAAR else 4)  # Haar's box also wanders sideways
    assert clips.catalogue.resting["ana"] == Resting()  # one photo is no resting pose


def test_a_face_model_is_not_measured_on_whole_frames(table, tmp_path):
    prepare(table(*THREE), tmp_path, CropBy.NONE)
    with pytest.raises(ReadroomError, match="--crop finder"):
        evaluate(load_model(), Clips(tmp_path))


def test_someone_taken_out_of_the_table_leaves_no_picture(table, tmp_path):
    cv2.imwrite(str(tmp_path / "stills" / "3.png"), cv2.flip(camera.portrait(), 1))
    prepare(table(*THREE, "stills/3.png;Di;1"), tmp_path, CropBy.FINDER)
    (withdrawn,) = (clip for clip in Clips(tmp_path).catalogue.clips if clip.person == "di")
    picture = CropStore(tmp_path).jpeg(withdrawn.crops[0])[-500:-400]
    assert picture in (tmp_path / "crops.sqlite").read_bytes()
    prepare(table(*THREE), tmp_path, CropBy.FINDER)
    assert picture not in (tmp_path / "crops.sqlite").read_bytes()


def test_what_a_table_skips_is_written_down_with_why(table, tmp_path):
    rows = (
        "=gone.png;Di;1",
        "stills/0.png;ANA;3",
        "x.png;Di;",
        "stills/3.png;Bo;1",
        "stills/3.png;Bo;2",
    )
    prepare(table(*THREE, *rows), tmp_path, CropBy.FINDER)
    assert dict(csv.reader((tmp_path / "skipped.csv").read_text("utf-8-sig").splitlines())) == {
        "clip": "why",
        "'=gone.png": "labelled, but the file is missing",
        "x.png": "no label",
        "stills/0.png": "listed again",
        "stills/3.png": "listed with different labels",
    }


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (["stills/0.png;Ana;3;Train", "stills/1.png;ana ;3;test"], r"ana \(train and test\)"),
        (
            ["stills/0.png;Ana;3;train", "stills/1.png;Bo;3;val"],
            "No usable clip is in the split test",
        ),
        (["stills/0.png;Ana;3;train", "stills/1.png;Bo;3;"], "row 3: split should be train or"),
        (THREE[:2], "at least 3; the table has 2"),
        (["stills/0.png;Ana;2.5"], "row 2: engagement should be a whole level"),
        (["stills/0.png;Ana;4"], "a number from 0 to 3"),
        (["stills/0.png;;3"], "person should be filled in"),
        (["0.png;Ana;3"], "Paths count from the table's folder"),
    ],
)
def test_a_table_that_cannot_be_used_is_refused(table, tmp_path, rows, cause):
    with pytest.raises(ReadroomError, match=cause):
        prepare(table(*rows, header="file;person;engagement;split"), tmp_path, CropBy.FINDER)


def test_a_rating_sheet_is_blank_covers_each_mix_of_levels_and_overwrites_nothing(
    prepared, tmp_path
):
    catalogue, sheet = Clips(prepared).catalogue, tmp_path / "sheet.csv"
    assert write_rating_sheet(catalogue, 2, sheet) == 2
    rows = list(csv.DictReader(sheet.read_text("utf-8-sig").splitlines()))
    assert {(row["engagement"], row["rating"]) for row in rows} == {("0", ""), ("3", "")}
    with pytest.raises(ReadroomError, match="may hold ratings"):
        write_rating_sheet(catalogue, 2, sheet)
