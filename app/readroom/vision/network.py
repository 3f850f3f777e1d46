"""Running a model on face crops, with ONNX Runtime on the calling thread."""

from collections.abc import Sequence

import numpy as np
import onnxruntime
from cv2.typing import MatLike

from readroom.errors import ReadroomError
from readroom.vision.crops import crop_as
from readroom.vision.models import Model
from readroom.vision.reading import TOP_LEVEL, Box, Cues, Resting, States

LEVELS = np.arange(TOP_LEVEL + 1, dtype=np.float32)
FATAL_ONLY = 4  # ONNX Runtime would print each error as well as raise it

Face = tuple[MatLike, Box, Resting]


class Network:
    """Safe to share between threads."""

    def __init__(self, model: Model) -> None:
        self.manifest = model.manifest
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = FATAL_ONLY
        self._session = onnxruntime.InferenceSession(
            model.onnx, options, ["CPUExecutionProvider"], enable_fallback=False
        )

    def cues_and_states(self, faces: Sequence[Face]) -> list[tuple[Cues, States]]:
        """Only a model with a cue head can do this, and so only such a model can track."""
        cues, levels = self.run(["cues", "states"], *self._inputs(faces))
        states = map(States._make, _expected(levels))
        return list(zip(map(Cues._make, cues.tolist()), states, strict=True))

    def states(self, faces: Sequence[Face]) -> list[dict[str, float]]:
        """By name, since a model may give only some of the four."""
        rows = _expected(self.probabilities(*self._inputs(faces)))
        return [dict(zip(self.manifest.states, row, strict=True)) for row in rows]

    def probabilities(self, crops: np.ndarray, resting: np.ndarray) -> np.ndarray:
        """Of each (crop, state, level). Anything else is refused, before it becomes a score."""
        (found,) = self.run(["states"], crops, resting)
        wanted = (len(crops), len(self.manifest.states), len(LEVELS))
        if found.shape != wanted:
            raise ReadroomError(f"its output `states` has the shape {found.shape}, not {wanted}")
        if not (found.min() >= 0 and np.abs(found.sum(axis=2) - 1).max() < 0.01):
            raise ReadroomError("its output `states` is not each level's probability")
        return found

    def run(self, outputs: list[str], crops: np.ndarray, resting: np.ndarray) -> list[np.ndarray]:
        inputs = {"crop": crops, "resting": resting}
        return list(self._session.run(outputs, {n: inputs[n] for n in self.manifest.inputs}))

    def _inputs(self, faces: Sequence[Face]) -> tuple[np.ndarray, np.ndarray]:
        crops = np.array([crop_as(self.manifest.crop, picture, box) for picture, box, _ in faces])
        return (
            crops.transpose(0, 3, 1, 2) if self.manifest.crop.colour else crops[:, None],
            np.array([resting for *_, resting in faces], np.float32),
        )


def verified_network(model: Model) -> Network:
    """Tried on a few crops, so that a model that cannot serve is refused before a lecture."""
    manifest = model.manifest
    try:
        if not {"crop"} <= set(manifest.inputs) <= {"crop", "resting"}:
            raise ReadroomError("its inputs should be `crop`, and perhaps `resting`")
        if not 0 < len(manifest.states) == len(set(manifest.states) & set(States._fields)):
            raise ReadroomError(f"its states should be among {', '.join(States._fields)}")
        network = Network(model)
        for count in (1, 3):
            crops = np.random.default_rng(0).integers(
                0, 256, (count, *manifest.crop.shape), np.uint8
            )
            crops[1:2] = 0  # a network that divides by the contrast must bear a flat crop
            network.probabilities(crops, np.array([Resting()] * count, np.float32))
    except Exception as error:  # ONNX Runtime's errors have no common class
        reason = " ".join(str(error).split()).rstrip(".")[:300]
        raise ReadroomError(f"The model {manifest.name} is refused: {reason}.") from error
    return network


def _expected(levels: np.ndarray) -> list[list[float]]:
    return list((levels @ LEVELS).clip(0, TOP_LEVEL).tolist())
