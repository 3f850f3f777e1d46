from itertools import islice

import numpy as np
import pytest
import torch

from readroom.datasets.clips import Clips
from readroom.errors import ReadroomError
from readroom.training import trainer
from readroom.training.checkpoints import Check
from readroom.training.clip_batches import prefetched
from readroom.training.export import check_parity
from readroom.training.level_task import LevelTask
from readroom.training.pretrained import shipped_network
from readroom.training.recipes import RECIPES, Optimiser
from readroom.vision.models import load_model


def task_on(prepared, architecture="hybrid-cnn", **options):
    return LevelTask(Clips(prepared), RECIPES[architecture].changed(**{"batch": 4} | options))


@pytest.mark.parametrize("optimiser", Optimiser)
def test_an_interrupted_run_resumes_to_the_same_result(prepared, tmp_path, interrupt_at, optimiser):
    def run(name):
        task = task_on(prepared, steps=8, augment=True, optimiser=optimiser, engagement_only=True)
        return task.network, trainer.train(task, tmp_path / name)

    whole, progress = run("whole")
    with interrupt_at(0.5):
        run("broken")
    resumed, resumed_progress = run("broken")
    torch.testing.assert_close(resumed.state_dict(), whole.state_dict(), rtol=0, atol=0)
    assert resumed_progress.checks == progress.checks
    assert torch.equal(resumed_progress.losses, progress.losses)


def test_a_checkpoint_of_another_recipe_is_refused_and_left(prepared, tmp_path):
    trainer.train(task_on(prepared, steps=1), checkpoint := tmp_path / "checkpoint")
    before = checkpoint.read_bytes()
    with pytest.raises(ReadroomError, match="a run with seed 0"):
        trainer.train(task_on(prepared, steps=1, seed=1), checkpoint)
    assert checkpoint.read_bytes() == before


def test_training_stops_early_and_keeps_the_best_weights(prepared, tmp_path):
    task, weights = task_on(prepared, steps=50, engagement_only=True), {}

    def check(step):
        weights[step] = task.network.heads[0].weight.clone()
        return Check(step, abs(step - 3), 0.5)

    task.check = check
    assert trainer.train(task, tmp_path / "checkpoint").step == 3 + trainer.PATIENCE_CHECKS
    assert torch.equal(task.network.heads[0].weight, weights[3])


def test_an_epoch_shows_each_frame_once_however_far_ahead_it_is_loaded(prepared):
    task = task_on(prepared, batch=5)
    epoch = list(islice(prefetched(task.make_batch, 4), 4))
    assert torch.equal(epoch[1].crops, task.make_batch(5).crops)
    assert len(torch.cat([batch.crops for batch in epoch]).unique(dim=0)) == 20


def test_fine_tuning_learns_the_labels_and_keeps_the_cues(prepared, tmp_path):
    task = task_on(prepared, "readroom", steps=60, batch=8, engagement_only=True, augment=False)
    batch = task.sample(10)
    _, before = shipped_network()(batch.crops, batch.resting)
    assert (before[:, 1].argmax(dim=1) == batch.levels[:, 0]).float().mean() <= 0.5
    trainer.train(task, tmp_path / "checkpoint")
    _, after = task.network(batch.crops, batch.resting)
    assert torch.equal(after[:, 1].argmax(dim=1), batch.levels[:, 0])
    assert torch.equal(after[:, 3].argmax(dim=1), before[:, 3].argmax(dim=1))  # not taught
    drift = task.rehearsal.drift()
    assert drift["cue_drift_face_verdicts"] < 0.04
    assert drift["cue_drift_yaw_degrees"] < 4


def test_an_export_that_answers_otherwise_is_refused():
    network, model = shipped_network(), load_model()
    crops = torch.from_numpy(np.random.default_rng(0).integers(0, 256, (2, 1, 96, 96), np.uint8))
    check_parity(network, model, crops, torch.zeros(2, 7))
    network.cue_head[1].bias.data[4] += 0.01
    with pytest.raises(ReadroomError, match="differs from the trained"):
        check_parity(network, model, crops, torch.zeros(2, 7))
