"""Reading one file from start to end, as the live server would read a learner."""

from collections.abc import Iterator
from contextlib import suppress

from cv2.typing import MatLike

from readroom.errors import ReadroomError
from readroom.vision import footage
from readroom.vision.frames import frame_from_picture
from readroom.vision.reader import Reader, Sighting
from readroom.vision.reading import Reading, Resting, Unknown
from readroom.vision.resting import CHECK_INTERVAL_S, RestingPose
from readroom.vision.track import Track


def read_file(reader: Reader, path: str, fps: float) -> Iterator[tuple[float, Reading | Unknown]]:
    if footage.is_still(path):
        yield 0.0, read_picture(reader, footage.read_still(path))
        return
    track = Track(RestingPose(_resting_pose(reader, path)))
    for at, picture in footage.sample_video(path, fps):
        yield at, reader.read([Sighting(frame_from_picture(picture), track, at)])[0]


def read_picture(reader: Reader, bgr: MatLike) -> Reading | Unknown:
    """A picture by itself, judged against facing the camera."""
    return reader.read([Sighting(frame_from_picture(bgr), Track(RestingPose(Resting())), 0)])[0]


def _resting_pose(reader: Reader, path: str) -> Resting:
    """The camera check, on the video's first seconds of face."""
    track = Track()
    with suppress(ReadroomError):  # the reading proper reports a damaged file, after its good part
        for at, picture in footage.sample_video(path, 1 / CHECK_INTERVAL_S):
            reader.read([Sighting(frame_from_picture(picture), track, at)])
            if track.resting.checked:
                break
    track.resting.finish_check()
    return track.resting.now
