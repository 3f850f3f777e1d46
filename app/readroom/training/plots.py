"""The pictures of a run and of a comparison, as PNG."""

import io
from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure

from readroom.evaluation.evaluate import Evaluation
from readroom.evaluation.metrics import LEVELS
from readroom.training.checkpoints import Progress

MOST_POINTS = 100
ACCENT, GREY = "#1d6fa5", "#666666"


def curves(progress: Progress) -> bytes:
    figure = Figure((9, 3.4), layout="constrained")
    losses = figure.add_subplot(1, 2 if progress.checks else 1, 1, xlabel="Step", ylabel="Loss")
    parts = np.array_split(np.arange(progress.step), min(MOST_POINTS, progress.step))
    by_step = progress.losses.cpu().numpy()
    means = [by_step[part].mean() for part in parts]
    losses.plot([part[-1] + 1 for part in parts], means, color=GREY, label="Training")
    if best := progress.best_check:
        steps, loss, accuracy = np.array(progress.checks).T
        losses.plot(steps, loss, "o-", color=ACCENT, label="Validation")
        losses.axvline(best.step, color=GREY, linestyle=":", label="Weights kept")
        label = "Validation frames with\nengagement right, %"
        right = figure.add_subplot(1, 2, 2, xlabel="Step", ylabel=label)
        right.plot(steps, 100 * accuracy, "o-", color=ACCENT)
    losses.legend(frameon=False)
    return _png(figure)


def accuracy_and_latency(evaluations: Mapping[str, Evaluation]) -> bytes:
    figure = Figure((9, 1.2 + 0.35 * len(evaluations)), layout="constrained")
    accuracy, latency = figure.subplots(1, 2, sharey=True, width_ratios=(3, 2))
    results = [evaluation.states["engagement"] for evaluation in evaluations.values()]
    for row, result in enumerate(results):
        accuracy.plot(100 * result.model.accuracy, row, "o", color=ACCENT)
        if result.model.interval:
            accuracy.plot(100 * np.array(result.model.interval), [row, row], color=ACCENT)
    baseline = 100 * results[0].baseline.accuracy
    accuracy.axvline(baseline, color=GREY, linestyle="--", label="Majority baseline")
    accuracy.set(
        xlabel="Engagement, top-1 %, with its 95% interval", ylim=(len(results) - 0.5, -0.5)
    )
    accuracy.set_yticks(range(len(results)), list(evaluations), parse_math=False)
    figure.legend(loc="outside upper center", frameon=False)
    latency.plot([e.latency_ms for e in evaluations.values()], range(len(results)), "s", color=GREY)
    latency.set(xlabel="Latency, ms a crop", xscale="log")
    return _png(figure)


def confusion_and_calibration(evaluation: Evaluation) -> bytes:
    figure = Figure((0.6 + 2.2 * len(evaluation.states), 4.6), layout="constrained")
    columns = figure.subplots(2, len(evaluation.states), squeeze=False).T
    for (state, result), (matrix, line) in zip(evaluation.states.items(), columns, strict=True):
        counts = np.array(result.model.confusion)
        shares = counts / counts.sum(axis=1, keepdims=True).clip(min=1)
        matrix.imshow(shares, cmap="Blues", vmin=0, vmax=1)
        for (label, said), count in np.ndenumerate(counts):
            colour = "white" if shares[label, said] > 0.6 else "black"
            matrix.text(said, label, count, ha="center", va="center", color=colour, size=8)
        ticks = range(LEVELS)
        matrix.set(title=state, xlabel="Predicted", ylabel="Label", xticks=ticks, yticks=ticks)
        confidence, accuracy, clips = np.array(result.model.calibration).T
        line.plot([0, 1], [0, 1], color=GREY, linestyle=":")
        line.scatter(confidence, accuracy, 8 + 150 * clips / clips.sum(), ACCENT)
        line.set(xlabel="Confidence", ylabel="Accuracy")
    return _png(figure)


def _png(figure: Figure) -> bytes:
    figure.savefig(buffer := io.BytesIO(), format="png", dpi=110)
    return buffer.getvalue()
