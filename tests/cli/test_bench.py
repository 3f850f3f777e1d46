"""That the benchmarks run and count honestly. How fast is for the benchmarks themselves to say."""

import json

import pytest

from readroom.simulate import camera
from readroom.simulate.daisee import filmed
from tests.support.server import run_readroom


def figures(*arguments):
    result = run_readroom("bench", *arguments, "--json")
    assert (result.returncode, result.stderr) == (0, "")
    return json.loads(result.stdout)


def test_bench_frame_times_both_recipes_on_frames_with_a_face():
    frame = figures("frame")
    assert frame["speedup"] == pytest.approx(
        frame["papers_recipe_ms"] / frame["readroom_ms"], rel=0.01
    )
    assert frame["faces_found"] == 1


def test_bench_live_counts_the_frames_due_and_scored():
    live = figures("live", "--learners", 10, "--seconds", 3, "--flooders", 1)
    assert (live["learners"], live["frames_due"]) == (10, 30)
    assert 10 <= live["frames_scored"] <= 30
    assert min(live["p95_ms"], live["server_cpu_ms_per_frame"], live["server_rss_mb"]) > 0
    assert live["flooders_cut_off"] > 0


def test_bench_alerts_counts_by_class_size_beside_a_fixed_threshold():
    alerts = figures("alerts", "--seed", 3, "--hours", 1)
    assert [size["learners"] for size in alerts["by_size"]] == [8, 25, 200]
    assert (alerts["dips"], alerts["quiet_hours"], alerts["false_alerts"]) == (24, 3, 0)
    assert alerts["fixed_threshold"]["caught_within_20s"] < alerts["caught_within_20s"] <= 24


def test_bench_data_times_both_ways_and_a_training_step(monkeypatch):
    from readroom.bench import data

    monkeypatch.setattr(data, "_pictures", lambda _: filmed(camera.portrait(), seconds=1, fps=2))
    monkeypatch.setattr(data, "Architecture", [data.Architecture.HYBRID_CNN])
    monkeypatch.setattr(data, "BATCH", 4)
    found = data.bench_data(None)
    assert min(found["prepare_s_per_clip"], found["papers_way_s_per_clip"]) > 0
    assert 0 < found["loading_share_hybrid-cnn"] < 1


def test_bench_owner_fills_an_empty_database_and_leaves_a_used_one_alone(postgres):
    assert min(figures("owner", "--database", url := postgres()).values()) > 0
    assert "in use" in run_readroom("bench", "owner", "--database", url).stderr
