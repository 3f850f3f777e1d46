"""Tiny real ONNX models, whose answer is the same for every face."""

import hashlib

import numpy as np
import onnx.parser

from readroom.vision.models import CropFormat, Manifest, Model
from readroom.vision.reading import States


def constant_model(name, answer, states=States._fields, **manifest):
    """`answer` is a level for each state, or a (state, level) array."""
    answer = np.eye(4)[list(answer)] if np.ndim(answer) == 1 else np.asarray(answer)
    rows, columns = answer.shape
    graph = onnx.parser.parse_model(f"""
        <ir_version: 9, opset_import: ["": 18]>
        constant (uint8[n, 1, 32, 32] crop) => (float[n, {rows}, {columns}] states)
        <float[1, {rows}, {columns}] answer = {{{", ".join(map(str, answer.ravel()))}}},
         int64[2] ones = {{1, 1}}> {{
            count = Shape <end = 1> (crop)
            shape = Concat <axis = 0> (count, ones)
            states = Expand(answer, shape)
        }}""").SerializeToString()
    fields = {
        "name": name,
        "architecture": "constant",
        "crop": CropFormat(32, 1.35, colour=False),
        "inputs": {"crop": "uint8"},
        "outputs": {"states": "float32"},
        "sha256": hashlib.sha256(graph).hexdigest(),
        "data": "None",
        "metrics": {},
        "command": "",
        "states": states,
    }
    return Model(Manifest(**fields | manifest), graph)
