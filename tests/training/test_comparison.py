from readroom.training.comparison import recipes


def test_the_ablation_changes_only_the_activation_and_se(tmp_path):
    found = recipes([], True, tmp_path, {"steps": 5, "rate": None}).values()
    assert {(recipe.activation, recipe.se) for recipe in found} == {
        *((activation, False) for activation in ("sigmoid", "tanh", "relu", "leaky-relu")),
        ("relu", True),
        ("leaky-relu", True),
    }
    assert {(r.optimiser, r.rate, r.batch, r.steps) for r in found} == {("sgd", 0.001, 64, 5)}
