"""A small simulated data set in DAiSEE's layout, with its quirks.

The portrait is labelled the opposite of what the shipped model says, and its mirror image is not,
so that a reading shows which model gave it.
"""

import numpy as np

from readroom.simulate import camera
from readroom.simulate.daisee import HEADER, filmed, write_clip, write_labels

AS_IT_IS, MIRRORED = (3, 0, 1, 2), (0, 3, 0, 0)
PEOPLE = {"Train": ("110001", "0400"), "Validation": ("4000220",), "Test": ("500044", "8264120")}
CLIPS = {"train": 4, "validation": 2, "test": 4}
SKIPPED = {
    "1100011777.avi": "no label",
    "1100011888.avi": "cannot be decoded",
    "1100011999.avi": "labelled, but the file is missing",
    "1100011666.avi": "no face found",
}
SECONDS, FPS = 5, 2


def build(root):
    portrait = camera.portrait()

    def clip(split, person, name, still):
        still = (still * (1 - int(person[0]) / 30)).astype(np.uint8)  # each in their own light
        return write_clip(root, split, person, name, filmed(still, SECONDS, FPS), FPS)

    for split, people in PEOPLE.items():
        rows = []
        for person in people:  # ids of 8 to 11 digits, one with a leading zero
            clip(split, person, f"{person}1001.avi", portrait)
            clip(split, person, f"{person}1002.mp4", portrait[:, ::-1])
            rows += [(f"{person}1001.avi", *AS_IT_IS), (f"{person}1002.avi", *MIRRORED)]
        if split == "Train":
            clip(split, "110001", "1100011777.avi", portrait)
            clip(split, "110001", "1100011888.avi", portrait).write_bytes(b"RIFF" + bytes(500))
            clip(split, "110001", "1100011666.avi", np.full_like(portrait, 90))
            rows += [(name, *MIRRORED) for name, why in SKIPPED.items() if why != "no label"]
        write_labels(root, split, rows)
    (root / "Labels" / "AllLabels.csv").write_text(f"{HEADER}\n1100011777.avi,0,0,0,0\n")
    (root / "DataSet" / "Train.txt").write_text("1100011001.avi\n")
    (root / "DataSet" / "Train" / "110001" / "1100011001" / "._1100011001.avi").write_bytes(b"\0")
    return root
