"""MediaPipe's face mesh over a list of photos.

A script, not a module: MediaPipe's pins clash with ours, so it runs in an environment of its own.
Reads `[[path, x, y], ...]` as JSON on standard input and writes the .npz named by its argument.
"""

import json
import sys
from typing import Any

import cv2
import mediapipe
import numpy as np

LANDMARKS = 478
# Half-widths to try. The detector works at 128 px, so it misses fewer faces in a closer window.
WINDOWS_PX = (110, 150, 80)
SAME_FACE_PX = 65  # in profile, the mesh sits well to the side of the labelled centre


def mesh_near(mesh: Any, rgb: Any, x: int, y: int) -> Any:
    for half in WINDOWS_PX:
        padded = cv2.copyMakeBorder(rgb, half, half, half, half, cv2.BORDER_REPLICATE)
        window = np.ascontiguousarray(padded[y : y + 2 * half, x : x + 2 * half])
        for face in mesh.process(window).multi_face_landmarks or ():
            points = np.array([(p.x, p.y, p.z) for p in face.landmark]) * 2 * half
            points[:, :2] += (x - half, y - half)
            if np.hypot(*(points[:, :2].mean(axis=0) - (x, y))) < SAME_FACE_PX:
                return points
    return np.full((LANDMARKS, 3), np.nan)


def shows_someone_else(detector: Any, rgb: Any, x: int, y: int) -> bool:
    height, width = rgb.shape[:2]
    boxes = [d.location_data.relative_bounding_box for d in detector.process(rgb).detections or ()]
    return any(
        np.hypot((b.xmin + b.width / 2) * width - x, (b.ymin + b.height / 2) * height - y)
        > SAME_FACE_PX
        for b in boxes
    )


def main() -> None:
    mesh = mediapipe.solutions.face_mesh.FaceMesh(
        static_image_mode=True, max_num_faces=2, refine_landmarks=True, min_detection_confidence=0.4
    )
    detector = mediapipe.solutions.face_detection.FaceDetection(0.25, model_selection=1)
    meshes, crowded = [], []
    for path, x, y in json.load(sys.stdin):
        rgb = np.ascontiguousarray(cv2.imread(path)[..., ::-1])  # type: ignore[index]
        mirrored = mesh_near(mesh, rgb[:, ::-1], rgb.shape[1] - x, y)
        mirrored[:, 0] = rgb.shape[1] - mirrored[:, 0]
        meshes.append((mesh_near(mesh, rgb, x, y), mirrored))
        crowded.append(shows_someone_else(detector, rgb, x, y))
        print(flush=True)  # a line a photo is the caller's progress
    np.savez(sys.argv[1], meshes=np.array(meshes, np.float32), crowded=crowded)


if __name__ == "__main__":
    main()
