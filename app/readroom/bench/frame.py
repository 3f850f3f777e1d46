"""`readroom bench frame`: the cost of a frame on one core, ours against the papers' recipe."""

import base64
import json
import subprocess
import time
from collections.abc import Sequence
from itertools import cycle, islice
from pathlib import Path

import cv2
import numpy as np
import torch

from readroom.errors import ReadroomError
from readroom.live.workers import BATCH
from readroom.scoring.index import Coefficients
from readroom.simulate import camera
from readroom.training import shufflenet
from readroom.vision.frames import check_frame, decode_frame
from readroom.vision.haar import CASCADES
from readroom.vision.models import load_model
from readroom.vision.reader import Reader, Sighting
from readroom.vision.reading import TOP_LEVEL, Reading
from readroom.vision.track import Track

SECONDS = 120  # of each learner, starting with a search for their face
PAPERS_FRAME_PX, PAPERS_CROP_PX = (640, 480), 224
PAPERS_FRAMES_EACH = 4  # it keeps nothing between frames, so a few say as much as many


def bench_frame(faces: Path | None, mediapipe: Path | None = None) -> dict[str, float]:
    sources = camera.spread(camera.sources(faces), BATCH)
    ours = [camera.record(source, SECONDS, seed) for seed, source in enumerate(sources)]
    theirs = [
        frame
        for seed, source in enumerate(islice(cycle(sources), BATCH))
        for frame in camera.spread(
            camera.record(source, 12, seed, PAPERS_FRAME_PX), PAPERS_FRAMES_EACH
        )
    ]
    ours = list(islice(cycle(ours), BATCH))
    readroom_ms, found = _time_readroom(ours)
    small = [frame for frames in ours for frame in camera.spread(frames, PAPERS_FRAMES_EACH)]
    papers_ms = _time_papers_recipe(theirs)
    return {
        "readroom_ms": round(readroom_ms, 3),
        "papers_recipe_ms": round(papers_ms, 2),
        "speedup": round(papers_ms / readroom_ms, 1),
        "faces_found": round(found, 3),
        "papers_recipe_320_ms": round(_time_papers_recipe(small), 2),
    } | ({"mediapipe_ms": round(_time_mediapipe(mediapipe, ours), 2)} if mediapipe else {})


def _time_mediapipe(python: Path, recordings: Sequence[list[bytes]]) -> float:
    replays = (islice(camera.replay(frames), SECONDS) for frames in recordings)
    work = json.dumps([[base64.b64encode(jpeg).decode() for jpeg in own] for own in replays])
    command = [python, "-I", Path(__file__).with_name("mesh_timer.py")]
    timer = subprocess.run(command, input=work, capture_output=True, text=True)  # type: ignore[arg-type]
    if timer.returncode:
        raise ReadroomError(f"MediaPipe failed: {timer.stderr.strip().splitlines()[-1]}")
    return float(timer.stdout)


def _time_readroom(recordings: Sequence[list[bytes]]) -> tuple[float, float]:
    """Milliseconds a frame from JPEG to score, and the share of frames with a face."""
    reader, coefficients = Reader(load_model()), Coefficients()
    reader.read(
        [Sighting(decode_frame(camera.encode(np.zeros((240, 320, 3), np.uint8))), Track(), 0)]
    )
    learners = [(Track(), camera.replay(frames)) for frames in recordings]
    scores: list[float] = []
    started = time.perf_counter()
    for at in range(SECONDS):
        batch = [
            Sighting(decode_frame(check_frame(next(frames))), track, at)
            for track, frames in learners
        ]
        scores += [
            coefficients.score(r.states) for r in reader.read(batch) if isinstance(r, Reading)
        ]
    count = SECONDS * len(learners)
    return 1000 * (time.perf_counter() - started) / count, len(scores) / count


def _time_papers_recipe(frames: Sequence[bytes]) -> float:
    torch.set_num_threads(1)
    cascade = cv2.CascadeClassifier(str(CASCADES / "haarcascade_frontalface_default.xml"))
    # Untrained: the papers published no weights, and weights do not change the time.
    head = torch.nn.Linear(shufflenet.FEATURES, TOP_LEVEL + 1)
    network = shufflenet.trunk(colours=3).append(head).eval()

    def read(jpeg: bytes) -> None:
        picture = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)
        assert picture is not None
        found = cascade.detectMultiScale(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), 1.1, 5)
        for x, y, width, height in found[:1]:
            crop = cv2.resize(picture[y : y + height, x : x + width], (PAPERS_CROP_PX,) * 2)
            network(torch.from_numpy(crop).permute(2, 0, 1)[None] / 255).softmax(dim=1)

    with torch.inference_mode():
        read(frames[0])
        started = time.perf_counter()
        for jpeg in frames:
            read(jpeg)
    return 1000 * (time.perf_counter() - started) / len(frames)
