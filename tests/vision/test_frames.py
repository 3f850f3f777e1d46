import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from readroom.errors import Refused
from readroom.simulate import camera
from readroom.vision.frames import MOST_BYTES, check_frame, decode_frame
from readroom.vision.reader import Sighting
from readroom.vision.reading import Unknown
from readroom.vision.track import Track

GOOD = camera.encode(camera.framed(camera.portrait()))


def blank(width, height):
    return camera.encode(np.full((height, width, 3), 128, np.uint8))


@pytest.mark.parametrize(
    ("frame", "code"),
    [
        pytest.param(b"", "not_a_picture", id="empty"),
        pytest.param("data:image/jpeg;base64,AAAA", "not_a_picture", id="text"),
        pytest.param(GOOD[: len(GOOD) // 2], "not_a_picture", id="cut short"),
        pytest.param(
            cv2.imencode(".png", np.zeros((9, 9), np.uint8))[1].tobytes(), "not_a_picture", id="png"
        ),
        pytest.param(GOOD + bytes(MOST_BYTES), "too_large", id="heavy"),
        pytest.param(blank(1921, 1080), "too_many_pixels", id="wide"),
        pytest.param(blank(1200, 1200), "too_many_pixels", id="square"),
    ],
)
def test_a_bad_frame_is_refused_with_its_cause(frame, code):
    with pytest.raises(Refused) as refusal:
        decode_frame(check_frame(frame))
    assert refusal.value.code == code


def test_a_small_file_that_declares_a_huge_picture_is_refused_undecoded():
    size_at = GOOD.index(b"\xff\xc0") + 5
    with pytest.raises(Refused, match="60000×60000"):
        check_frame(GOOD[:size_at] + (60000).to_bytes(2) * 2 + GOOD[size_at + 4 :])


@pytest.mark.parametrize("size", [(1920, 1080), (1080, 1920), (1, 1), (1920, 2), (3, 1000)])
def test_any_allowed_shape_is_read(reader, size):
    frame = decode_frame(check_frame(blank(*size)))
    assert reader.read([Sighting(frame, Track(), 0)]) == [Unknown.COVERED]


@given(st.lists(st.tuples(st.integers(0, 700), st.integers(0, 255)), min_size=1, max_size=6))
def test_a_damaged_frame_is_decoded_or_refused_and_never_crashes(damage):
    jpeg = bytearray(GOOD)
    for place, value in damage:
        jpeg[place] = value
    try:
        outcome = decode_frame(check_frame(bytes(jpeg))).grey.ndim
    except Refused as refusal:
        outcome = refusal.code
    assert outcome in (2, "not_a_picture", "too_many_pixels")
