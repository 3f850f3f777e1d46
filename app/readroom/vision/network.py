"""Running a model on face crops, with ONNX Runtime on the calling thread."""

from collections.abc import Sequence

import cv2
import numpy as np
import onnxruntime
from cv2.typing import MatLike

from readroom.vision.models import Model
from readroom.vision.reading import TOP_LEVEL, Box, Cues, Resting, States

LEVELS = np.arange(TOP_LEVEL + 1, dtype=np.float32)

Face = tuple[MatLike, Box, Resting]


class Network:
    """Safe to share between threads."""

    def __init__(self, model: Model) -> None:
        self.manifest = model.manifest
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(model.onnx, options, ["CPUExecutionProvider"])

    def cues_and_states(self, faces: Sequence[Face]) -> list[tuple[Cues, States]]:
        """Only a model with a cue head can do this, and so only such a model can track."""
        cues, levels = self._session.run(["cues", "states"], self._inputs(faces))
        return list(zip(map(Cues._make, cues.tolist()), _expected(levels), strict=True))

    def states(self, faces: Sequence[Face]) -> list[States]:
        return _expected(*self._session.run(["states"], self._inputs(faces)))

    def _inputs(self, faces: Sequence[Face]) -> dict[str, np.ndarray]:
        crops = np.array([self._crop(picture, box) for picture, box, _ in faces])
        inputs = {
            "crop": crops.transpose(0, 3, 1, 2) if self.manifest.crop.colour else crops[:, None],
            "resting": np.array([resting for *_, resting in faces], np.float32),
        }
        return {name: inputs[name] for name in self.manifest.inputs}

    def _crop(self, picture: MatLike, box: Box) -> MatLike:
        px = self.manifest.crop.px
        step = box.side * self.manifest.crop.sides / px
        corner = (
            px - 1
        ) / 2 * step + 0.5  # OpenCV counts from a pixel's middle, boxes from its edge
        to_picture = np.array([[step, 0, box.x - corner], [0, step, box.y - corner]])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(
            picture, to_picture, (px, px), flags=flags, borderMode=cv2.BORDER_REPLICATE
        )


def _expected(levels: np.ndarray) -> list[States]:
    return list(map(States._make, (levels @ LEVELS).clip(0, TOP_LEVEL).tolist()))
