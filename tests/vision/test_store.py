import json
from dataclasses import replace

import numpy as np
import pytest

from readroom.errors import ReadroomError
from readroom.simulate import camera
from readroom.vision.analysis import read_picture
from readroom.vision.footage import read_still
from readroom.vision.frames import frame_from_picture
from readroom.vision.models import CropFormat, Model, load_model
from readroom.vision.network import verified_network
from readroom.vision.reader import Reader, Sighting
from readroom.vision.store import add_model, load_version
from readroom.vision.track import Track
from tests.support.models import constant_model

GOOD = constant_model("mine", (3, 0, 1, 2))


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (Model(GOOD.manifest, GOOD.onnx + b"\0"), "checksum"),
        (constant_model("mine", (3, 0, 1)), r"shape \(1, 3, 4\), not \(1, 4, 4\)"),
        (constant_model("mine", np.full((4, 4), 0.5)), "not each level's probability"),
        (constant_model("mine", [[2.0, -1, 0, 0]] * 4), "not each level's probability"),
        (constant_model("mine", [1], states=("joy",)), "states should be among"),
        (constant_model("mine", [1] * 4, crop=CropFormat(64, 1, False)), "invalid dimensions"),
        (constant_model("mine", [1] * 4, crop=CropFormat(10**6, 1, False)), "crop.px"),
        (constant_model("mine", [1] * 4, inputs={"picture": ""}), "inputs should be `crop`"),
        (constant_model("../mine", [1] * 4), "A model's name"),
        (constant_model("readroom", [1] * 4), "shipped model"),
    ],
)
def test_a_wrong_model_is_refused_and_the_old_one_stays(tmp_path, model, cause):
    GOOD.write(tmp_path / "good")
    add_model(tmp_path / "good", store := tmp_path / "store")
    model.write(tmp_path / "new")
    with pytest.raises(ReadroomError, match=cause):
        add_model(tmp_path / "new", store)
    assert load_model("mine", store) == GOOD


def test_a_corrected_manifest_is_another_version_and_the_replaced_one_is_kept(tmp_path):
    corrected = Model(replace(GOOD.manifest, states=GOOD.manifest.states[::-1]), GOOD.onnx)
    for model, replaced in ((GOOD, None), (corrected, GOOD.manifest.version)):
        model.write(tmp_path / "new")
        assert add_model(tmp_path / "new", store := tmp_path / "store") == (model, replaced)
    assert [load_version(m.manifest.version, store) for m in (GOOD, corrected)] == [GOOD, corrected]


def test_a_manifest_without_states_gives_all_four(tmp_path):
    GOOD.write(tmp_path / "mine")
    fields = json.loads((file := tmp_path / "mine" / "manifest.json").read_text())
    del fields["states"]
    file.write_text(json.dumps(fields), "utf-16")
    assert load_model("mine", tmp_path) == GOOD


def test_one_batch_takes_each_learners_states_from_their_own_lectures_model(reader):
    whole_frame = Model(replace(GOOD.manifest, crop=CropFormat(32, None, False)), GOOD.onnx)
    engagement_only = constant_model("one", [1], states=("engagement",))
    networks = [None, *map(verified_network, (whole_frame, engagement_only))]
    frame = frame_from_picture(camera.portrait())
    tracks = [Track() for _ in networks]
    reader.read([Sighting(frame, track, 0) for track in tracks])
    shipped, whole, partial = reader.read(
        [
            Sighting(frame, track, 1, network)
            for track, network in zip(tracks, networks, strict=True)
        ]
    )
    assert whole.states == (3, 0, 1, 2)
    assert partial.states == pytest.approx(shipped.states._replace(engagement=1), abs=1e-4)


@pytest.mark.parametrize("name", ["shufflenet-se", "hybrid-cnn"])
def test_the_papers_shipped_models_are_marked_and_tell_facing_from_turned_away(name, faces):
    model = load_model(name)
    assert model.manifest.has_starter_labels
    assert not model.manifest.knows_resting_pose
    assert name != "shufflenet-se" or "--from-scratch" in model.manifest.command
    reader = Reader(load_model(), model)

    def engagement(view):
        photos = sorted((faces / "london" / view).glob("*.jpg"))[:12]
        pictures = (camera.framed(read_still(str(photo))) for photo in photos)
        return np.median([read_picture(reader, picture).states.engagement for picture in pictures])

    assert engagement("neutral_front") > 2.3
    assert engagement("neutral_left_profile") < 1
