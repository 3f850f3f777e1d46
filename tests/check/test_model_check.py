import json
import shutil

import pytest

from readroom import paths
from readroom.check.figures import auc
from readroom.vision.models import load_model
from tests.support.server import run_readroom

CARD = paths.MODELS_STORE / "readroom" / "README.md"


def test_auc_counts_ties_as_half():
    assert auc("", [2, 3], [1, 2], ("≥", 0.9)).value == pytest.approx(0.875)


def test_the_card_is_about_the_shipped_weights_which_are_under_5_mb():
    model = load_model()
    assert f"`{model.manifest.version}`" in CARD.read_text()
    assert len(model.onnx) < 5_000_000


def test_the_shipped_model_meets_every_target_that_its_card_says_it_meets(faces, tmp_path):
    card = shutil.copy(CARD, tmp_path / "card.md")
    result = run_readroom("model", "check", "--faces", faces, "--card", card, "--json")
    figures = [json.loads(line) for line in result.stdout.splitlines()]
    assert sum(figure["met"] is True for figure in figures) > 60
    missed = {figure["what"] for figure in figures if figure["met"] is False}
    assert missed <= {
        row.split(" | ")[0][2:] for row in CARD.read_text().splitlines() if row.endswith("| NO |")
    }
    assert (
        card.read_text().partition("<!-- tables -->")[0]
        == CARD.read_text().partition("<!-- tables -->")[0]
    )
    assert all(figure["what"] in card.read_text() for figure in figures)
