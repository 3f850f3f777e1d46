"""Times MediaPipe's face mesh on recordings, in its tracking mode.

A script, not a module: it runs in MediaPipe's own environment. Reads a JSON list of recordings,
each a list of JPEGs in Base64, and prints the milliseconds of CPU a frame.
"""

import base64
import json
import sys
import time

import cv2
import mediapipe
import numpy as np


def main() -> None:
    seconds, frames = 0.0, 0
    for recording in json.load(sys.stdin):
        jpegs = [np.frombuffer(base64.b64decode(text), np.uint8) for text in recording]
        with mediapipe.solutions.face_mesh.FaceMesh(refine_landmarks=True) as mesh:
            mesh.process(np.zeros((240, 320, 3), np.uint8))  # loads its models
            began = time.process_time()
            for jpeg in jpegs:
                mesh.process(cv2.imdecode(jpeg, cv2.IMREAD_COLOR_RGB))
            seconds, frames = seconds + time.process_time() - began, frames + len(jpegs)
    print(1000 * seconds / frames)


if __name__ == "__main__":
    main()
