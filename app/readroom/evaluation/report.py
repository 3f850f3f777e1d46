"""An evaluation in words and tables, for the terminal, a model's card and the comparison's page."""

from rich.table import Column, Table

from readroom.evaluation.evaluate import Evaluation
from readroom.evaluation.metrics import Interval, Scores
from readroom.vision.models import Manifest

PEOPLE_FOR_AN_INTERVAL = 10
HEADINGS = ("Top-1", "95%", "Precision", "Recall", "Macro-F1", "Rare recall", "Binary", "ECE")
KEY = (
    "In percent, per clip. The interval resamples people. The baseline always gives the level that "
    "most training clips have. Rare levels are those of under a tenth of the training clips. "
    "Binary is the mean accuracy of “this level or not”. ECE: expected calibration error."
)
STARTER_NOTE = (
    "The labels are model-labelled: a rubric over signs that two teacher models saw in still "
    "photos. These figures say how well a model follows that rubric, not whether it reads "
    "anyone's feelings."
)
STARTER_CREDITS = (
    "FairFace: K. Kärkkäinen and J. Joo, “FairFace: Face Attribute Dataset for Balanced Race, "
    "Gender, and Age”, WACV 2021, CC BY 4.0. Pointing'04, © 2004 INRIA Rhône-Alpes: N. Gourier, "
    "D. Hall and J. L. Crowley, “Estimating Face Orientation from Robust Detection of Salient "
    "Facial Features”, Pointing 2004, ICPR."
)
MAY_BE_SEEN = "It was trained on other prepared data, so check that they were not in that."
NO_RESTING_NOTE = (
    "It knows no resting pose, so a camera at the side or narrow eyes can cost a learner points."
)


def percent(share: float | None) -> str:
    return "–" if share is None else f"{100 * share:.1f}"


def span(interval: Interval) -> str:
    return (" to " if interval[0] < 0 else "–").join(map(percent, interval)) if interval else "–"


def cells(scores: Scores) -> list[str]:
    """In the order of `HEADINGS`."""
    others = (scores.precision, scores.recall, scores.macro_f1, scores.rare_recall)
    figures = map(percent, (*others, scores.binary_accuracy, scores.calibration_error))
    return [percent(scores.accuracy), span(scores.interval), *figures]


def tested_on(evaluation: Evaluation) -> str:
    text = f"Tested on {evaluation.clips:,} clips of {evaluation.people:,} "
    text += "unseen people." if evaluation.are_unseen else f"people. {MAY_BE_SEEN}"
    is_few = evaluation.people < PEOPLE_FOR_AN_INTERVAL
    return f"{text} With so few people, the intervals are too narrow." if is_few else text


def warnings(evaluation: Evaluation) -> list[str]:
    unproven = [
        state
        for state, result in evaluation.states.items()
        if not result.lead_interval or result.lead_interval[0] <= 0
    ]
    return [f"Not shown to beat the baseline on: {', '.join(unproven)}."] if unproven else []


def terminal_table(evaluation: Evaluation) -> Table:
    figures = (Column(heading, justify="right", overflow="fold") for heading in HEADINGS)
    table = Table(Column("", no_wrap=True), *figures, box=None, padding=(0, 1, 0, 0))
    for row in _rows(evaluation):
        table.add_row(*row)
    return table


def card(manifest: Manifest, evaluation: Evaluation) -> str:
    """In Markdown."""
    table = [("State", *HEADINGS), ("---",) + ("---:",) * len(HEADINGS), *_rows(evaluation)]
    crop, untaught = manifest.crop, [s for s in manifest.states if s not in evaluation.states]
    paragraphs = [
        f"# {manifest.name}",
        f"The architecture `{manifest.architecture}`, on {crop.px} px "
        f"{'colour' if crop.colour else 'grey'} {'crops' if crop.sides else 'frames'}. "
        f"It gives {', '.join(manifest.states)}.",
        *([f"It follows the shipped model on {', '.join(untaught)}."] if untaught else []),
        *([] if manifest.knows_resting_pose else [NO_RESTING_NOTE]),
        f"Data: {manifest.data}.",
        *([STARTER_NOTE, STARTER_CREDITS] if manifest.has_starter_labels else []),
        f"```sh\n{manifest.command}\n```",
        " ".join([tested_on(evaluation), *warnings(evaluation)]),
        "\n".join(f"| {' | '.join(row)} |" for row in table),
        KEY,
    ]
    return "\n\n".join(paragraphs) + "\n"


def _rows(evaluation: Evaluation) -> list[list[str]]:
    return [
        [name, *cells(scores)]
        for state, result in evaluation.states.items()
        for name, scores in ((state, result.model), ("  baseline", result.baseline))
    ]
