"""What the two papers report on DAiSEE. Nothing here was measured by readroom."""

from typing import NamedTuple

SHUFFLENET_PAPER = "An Optimized CNN Model for Engagement Recognition in an E-Learning Environment"
INDEX_PAPER = (
    "Learner Attentiveness and Engagement Analysis in Online Education Using Computer Vision"
)


class TopOne(NamedTuple):
    """Engagement, in percent."""

    accuracy: float
    precision: float | None = None
    recall: float | None = None
    f1: float | None = None
    million_operations: float | None = None
    ms: int | None = None


ENGAGEMENT = {
    "shufflenet-se": TopOne(63.9, 78.3, 69.2, 73.5, 44.14, 362),
    "shufflenet": TopOne(57.3, 68.3, 62.3, 65.2, 43.69, 317),
    "resnet50": TopOne(53.1, 67.4, 58.7, 62.7, 142.03, 514),
    "inception-v3": TopOne(46.3, 62.0, 53.4, 57.4, 140.26, 458),
    "shufflenet-sigmoid": TopOne(54.5),
    "shufflenet-tanh": TopOne(53.9),
    "shufflenet-relu": TopOne(57.7),
    "shufflenet-leaky-relu": TopOne(58.6),
}
# Millions of parameters, and then boredom, engagement, confusion and frustration in percent.
FOUR_STATES = {
    "hybrid-cnn": (0.47, 73.04, 79.98, 80.17, 85.37),
    "hybrid-efficientnet": (31.7, 73.16, 80.32, 79.76, 85.20),
}
