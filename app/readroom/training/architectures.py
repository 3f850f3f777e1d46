"""Building each architecture, and the crop that it takes."""

from torch import nn

from readroom.training import hybrid_cnn, pretrained, shufflenet
from readroom.training.classifier import Classifier, Normalise
from readroom.training.readroom_net import CROP_PX, CROP_SIDES, ReadroomNet, standardise
from readroom.training.recipes import Architecture, Recipe
from readroom.vision.models import CropFormat

Net = Classifier | ReadroomNet

IMAGENET = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
IMAGENET_GREY = (0.449,), (0.226,)
INCEPTION = (0.5,) * 3, (0.5,) * 3
STOCK_FEATURES, EFFICIENTNET_FEATURES = 2048, 1408
EFFICIENTNET_DENSE = 128  # the paper gives no head; with this one the total is near its 31.7 M


def crop_format(architecture: Architecture) -> CropFormat:
    match architecture:
        case Architecture.READROOM:
            return CropFormat(CROP_PX, CROP_SIDES, colour=False)
        case Architecture.HYBRID_CNN | Architecture.HYBRID_EFFICIENTNET:
            return CropFormat(64, CROP_SIDES, colour=False)
    return CropFormat(224, CROP_SIDES, colour=True)


def build(recipe: Recipe, states: int) -> Net:
    is_pretrained = not (recipe.from_scratch or recipe.start_from)
    match recipe.architecture:
        case Architecture.READROOM:
            return pretrained.shipped_network() if is_pretrained else ReadroomNet()
        case Architecture.SHUFFLENET | Architecture.SHUFFLENET_SE:
            assert recipe.activation
            trunk: nn.Module = shufflenet.trunk(3, recipe.activation, bool(recipe.se))
            if is_pretrained:
                pretrained.load_imagenet_shufflenet(trunk)
            return Classifier(Normalise(*IMAGENET), [trunk], shufflenet.FEATURES, states)
        case Architecture.RESNET50:
            trunk = pretrained.timm_trunk("resnet50.a1_in1k", 3, is_pretrained)
            return Classifier(Normalise(*IMAGENET), [trunk], STOCK_FEATURES, states)
        case Architecture.INCEPTION_V3:
            trunk = pretrained.timm_trunk("inception_v3.tv_in1k", 3, is_pretrained)
            return Classifier(Normalise(*INCEPTION), [trunk], STOCK_FEATURES, states)
        case Architecture.HYBRID_CNN:
            branches = [hybrid_cnn.branch() for _ in range(states)]
            return Classifier(standardise, branches, hybrid_cnn.FEATURES, states)
        case Architecture.HYBRID_EFFICIENTNET:
            branches = [_efficientnet_branch(is_pretrained) for _ in range(states)]
            return Classifier(Normalise(*IMAGENET_GREY), branches, EFFICIENTNET_DENSE, states)


def _efficientnet_branch(imagenet: bool) -> nn.Sequential:
    return nn.Sequential(
        pretrained.timm_trunk("efficientnet_b2.ra_in1k", 1, imagenet),
        nn.Dropout(0.3),
        nn.Linear(EFFICIENTNET_FEATURES, EFFICIENTNET_DENSE),
        nn.ReLU(),
    )
