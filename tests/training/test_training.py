import json

import cv2
import numpy as np
import pytest
import torch

from readroom.datasets.prepared import PICTURE_PX, Faces
from readroom.errors import ReadroomError
from readroom.simulate import camera
from readroom.training import shufflenet, trainer
from readroom.training.batches import Batches
from readroom.training.checkpoints import load_weights
from readroom.training.cue_task import CueTask
from readroom.training.readroom_net import CROP_PX, CROP_SIDES, ReadroomNet
from readroom.training.recipes import STARTER
from readroom.vision.models import load_model
from readroom.vision.network import Network
from readroom.vision.reading import Box, Cues, Resting
from tests.support.server import run_readroom

BOX = Box(112, 100, 88)


@pytest.fixture(scope="module")
def portrait():
    grey = cv2.cvtColor(camera.framed(camera.portrait()), cv2.COLOR_BGR2GRAY)[
        8 : 8 + PICTURE_PX, 48 : 48 + PICTURE_PX
    ]
    labels = {
        "box": BOX,
        "cues": Cues(1, 0, 0, 0, 20, 0, 0, 0.3, 0, 0.1, 0, 0, 0),
        "roll": 0,
        "eyes": [[93, 84, 16, 5], [131, 86, 16, 5]],
        "mouth": [111, 123, 34],
        "face_weight": 1,
        "background_weight": 1,
        "decoys": [0, 30, 190, 40],
    }
    return Faces(
        grey[None].copy(), **{name: np.array([value], np.float32) for name, value in labels.items()}
    )


def test_the_trunk_is_shufflenet_v2_at_half_width_plus_its_se_blocks():
    trunk = shufflenet.trunk(colours=3)
    assert sum(p.numel() for name, p in trunk.named_parameters() if "gate" not in name) == 341_792
    assert sum(isinstance(module, shufflenet.SqueezeExcite) for module in trunk.modules()) == 16


def test_a_batchs_box_labels_agree_with_where_the_shipped_network_sees_the_face(portrait):
    torch.manual_seed(0)
    batch = Batches(portrait, 128, torch.device("cpu")).next()
    whole = Box(CROP_PX / 2, CROP_PX / 2, CROP_PX / CROP_SIDES)
    crops = [(crop[0].numpy().astype(np.uint8), whole, Resting()) for crop in batch.crops]
    seen = torch.tensor([cues for cues, _ in Network(load_model()).cues_and_states(crops)])
    is_face = batch.cues[:, 0] == 1
    assert (seen[is_face, 1:4] - batch.cues[is_face, 1:4]).abs().mean() < 0.08
    assert seen[batch.cues[:, 0] == 0, 0].mean() < 0.2
    assert set(batch.cues[is_face, 4].sign().tolist()) == {-1, 1}  # mirroring turns the yaw


def learn_cues(faces, checkpoint, **options):
    task = CueTask(faces, STARTER.changed(batch=8, **options))
    trainer.train(task, checkpoint)
    return task.network


def test_an_interrupted_run_resumes_to_the_same_weights(portrait, tmp_path, interrupt_at):
    whole = learn_cues(portrait, tmp_path / "whole", steps=4)
    with interrupt_at(0.75):
        learn_cues(portrait, tmp_path / "broken", steps=4)
    resumed = learn_cues(portrait, tmp_path / "broken", steps=4)
    torch.testing.assert_close(resumed.state_dict(), whole.state_dict(), rtol=0, atol=0)


def test_a_run_can_refine_an_earlier_runs_weights(portrait, tmp_path):
    first = learn_cues(portrait, tmp_path / "first", steps=2)
    second = learn_cues(
        portrait, tmp_path / "second", steps=2, seed=1, start_from=str(tmp_path / "first")
    )
    assert 0 < (first.cue_head[1].weight - second.cue_head[1].weight).abs().max() < 1e-3


def test_a_pickle_is_never_opened(portrait, tmp_path):
    torch.save({"network": ReadroomNet().state_dict()}, tmp_path / "old")
    with pytest.raises(ReadroomError, match="opens no pickles"):
        learn_cues(portrait, tmp_path / "new", steps=1, start_from=str(tmp_path / "old"))


def test_the_train_command_learns_and_exports_what_it_trained(portrait, tmp_path):
    for split in ("train", "held_out"):
        portrait.save(tmp_path / f"{split}.npz")
    data_dir = {"READROOM_DATA_DIR": str(tmp_path)}
    result = run_readroom(
        "train", "readroom", "--data", tmp_path, "--steps", 250, "--batch", 24, "--json", **data_dir
    )
    assert json.loads(result.stdout)["face_error_rate"] < 0.15  # always saying "face" gets 0.25

    model = load_model("trained", tmp_path / "models")
    assert b"readroom_net.py" not in model.onnx
    network = ReadroomNet().eval()
    load_weights(tmp_path / "trained.checkpoint", network)
    crop, rest = portrait.pictures[0, 50:146, 60:156].copy(), Resting(yaw=10)
    ((cues, _),) = Network(model).cues_and_states([(crop, Box(48, 48, CROP_PX / CROP_SIDES), rest)])
    expected, _ = network(torch.from_numpy(crop)[None, None], torch.tensor([rest]))
    assert cues == pytest.approx(expected[0].tolist(), abs=0.01)

    cv2.imwrite(str(tmp_path / "face.png"), camera.portrait())
    ours, theirs = (
        json.loads(
            run_readroom(
                "analyze", tmp_path / "face.png", "--json", "--model", name, **data_dir
            ).stdout
        )
        for name in ("readroom", "trained")
    )
    assert ours["box"] == theirs["box"]
    assert ours["score"] != theirs["score"]
