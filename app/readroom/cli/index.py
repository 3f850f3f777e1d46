"""`readroom index`."""

from pathlib import Path
from typing import Annotated

import typer

from readroom.cli.options import AsJson, DataFolder, report
from readroom.terminal import stdout

index = typer.Typer(help="Fit the attentiveness index to people's ratings.")


@index.command()
def sheet(
    data: DataFolder,
    out: Annotated[Path, typer.Option(dir_okay=False, help="A new .csv file.")],
    clips: Annotated[int, typer.Option(min=10, help="How many to sample.")] = 200,
) -> None:
    """Write a blank rating sheet for a sample of prepared clips."""
    from readroom.datasets.clips import Clips
    from readroom.datasets.rating_sheet import write_rating_sheet

    count = write_rating_sheet(Clips(data).catalogue, clips, out)
    stdout.print(
        f"Wrote {out}, with {count} clips. Have each rated from 1 (least attentive) to 10, "
        f"with the last four columns hidden. Next: readroom index fit {out}"
    )


@index.command()
def fit(
    ratings: Annotated[
        Path,
        typer.Argument(
            exists=True,
            dir_okay=False,
            help="A table of boredom, engagement, confusion, frustration (0 to 3) and rating "
            "(1 to 10), and perhaps clip and rater.",
        ),
    ],
    as_json: AsJson = False,
) -> None:
    """Repeat the paper's regression. An admin can adopt the weights on the admin's page."""
    from readroom.scoring.fitting import fit_index
    from readroom.scoring.ratings import read_ratings

    with ratings.open("rb") as file:
        found = fit_index(read_ratings(file, str(ratings)))
    if as_json:
        figures = {term: round(value, 6) for term, value in found.estimates.items()}
        figures |= {"r2": round(found.r2, 6), "r2_fitted": round(found.r2_fitted, 6)}
        intervals = {
            term: [round(end, 6) for end in ends] for term, ends in found.intervals.items()
        }
        counts = {"clips": found.clips, "unrated": found.unrated, "warnings": found.warnings}
        report(figures | {"intervals": intervals} | counts, as_json)
        return
    lines = {
        term: f"{found.estimates[term]:+.3f}  (95%: {low:+.3f} to {high:+.3f})"
        for term, (low, high) in found.intervals.items()
    }
    lines["R²"] = f"{found.r2:.3f} cross-validated, {found.r2_fitted:.3f} fitted"
    lines["clips"] = f"{found.clips:,}, and {found.unrated:,} rows without a rating"
    report(lines, as_json)
    stdout.print(
        *found.warnings, "To adopt these weights, upload the file at /admin/index.", sep="\n"
    )
