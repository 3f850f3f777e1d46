"""The switches of `data prepare`, apart from the code that is slow to import."""

from enum import StrEnum


class CropBy(StrEnum):
    FINDER = "finder"  # as a live class does
    HAAR = "haar"  # as the four-branch paper does
    NONE = "none"  # as the ShuffleNet paper does
