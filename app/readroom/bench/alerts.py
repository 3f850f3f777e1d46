"""`readroom bench alerts`: the dips that the alerts catch, and how often they cry wolf."""

from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from typing import Any, NamedTuple

import numpy as np
from rich.table import Table

from readroom.scoring.alerts import COOLDOWN_S, DEFAULT_THRESHOLD, Kind, Sensitivity
from readroom.scoring.fold import Fold, Past, Rules
from readroom.simulate.wandering import Dip, wandering_class

HOUR_S = 3600
# By class size. Small classes are the noisy ones, and the cheap ones to play.
QUIET_HOURS = {8: 100, 25: 25, 200: 5}
QUIET_HOURS_TO_ONE_WITH_DIPS = 3
DIP_POINTS, DIP_LENGTHS_S, CAUGHT_WITHIN_S = 20, (60, 150), 20
FIRST_DIP_S, DIP_EVERY_S, DIP_JITTER_S = 180, 420, 90
COUNTS = ("dips", "caught_within_20s", "false_alerts", "quiet_hours")
PLAIN = "fixed_threshold"


class Trial(NamedTuple):
    """One lecture of an hour."""

    size: int
    has_dips: bool
    number: int
    seed: int
    sensitivity: Sensitivity


def bench_alerts(seed: int, hours: int | None, sensitivity: Sensitivity) -> dict[str, Any]:
    trials = []
    for size, usual_hours in QUIET_HOURS.items():
        quiet = hours or usual_hours
        for has_dips, count in ((False, quiet), (True, -(-quiet // QUIET_HOURS_TO_ONE_WITH_DIPS))):
            trials += [Trial(size, has_dips, n, seed, sensitivity) for n in range(count)]
    trials.reverse()  # the slow ones first
    by_size: dict[int, Counter[str]] = defaultdict(Counter)
    with ProcessPoolExecutor() as pool:
        for trial, counts in zip(trials, pool.map(play, trials), strict=True):
            by_size[trial.size].update(counts)
    sizes = [{"learners": size} | _figures(by_size[size]) for size in QUIET_HOURS]
    return _figures(sum(by_size.values(), Counter[str]())) | {"simulated": True, "by_size": sizes}


def play(trial: Trial) -> dict[str, int]:
    random = np.random.default_rng([trial.seed % 2**64, trial.size, trial.has_dips, trial.number])
    dips = []
    for earliest in range(FIRST_DIP_S, HOUR_S - 240, DIP_EVERY_S) if trial.has_dips else ():
        start = earliest + int(random.integers(DIP_JITTER_S))
        dips.append(Dip(start, start + int(random.integers(*DIP_LENGTHS_S)), DIP_POINTS))

    fold = Fold(Rules(sensitivity=trial.sensitivity), Past())
    plain, below_at = [], -COOLDOWN_S  # raised as the score goes under, after a minute above
    for at, entries in enumerate(wandering_class(trial.size, HOUR_S, dips, random)):
        for entry in entries:
            fold.apply(entry)
        figures = fold.second(at).figures
        if figures and figures.score < DEFAULT_THRESHOLD:
            plain += [at] if at - below_at >= COOLDOWN_S else []
            below_at = at

    alerts = fold.alerts.all.values()
    if not trial.has_dips:
        return {"quiet_hours": 1, "false_alerts": len(alerts), f"{PLAIN} false_alerts": len(plain)}

    def caught(times: list[int]) -> int:
        return sum(any(0 <= at - dip.start <= CAUGHT_WITHIN_S for at in times) for dip in dips)

    return {
        "dips": len(dips),
        "caught_within_20s": caught([a.raised_at for a in alerts if a.kind != Kind.CONFUSION]),
        f"{PLAIN} caught_within_20s": caught(plain),
    }


def as_table(figures: dict[str, Any]) -> Table:
    headings = ("Learners", "Dips", "Caught in 20 s", "Quiet hours", "False alerts")
    table = Table(*headings, box=None, title="Simulated classes")
    table.caption = f"In brackets: a plain fixed threshold of {DEFAULT_THRESHOLD}"
    for row in [*figures["by_size"], figures]:
        ours, plain = (f"{r['caught_within_20s'] / row['dips']:.1%}" for r in (row, row[PLAIN]))
        table.add_row(
            str(row.get("learners", "all")),
            str(row["dips"]),
            f"{ours} ({plain})",
            str(row["quiet_hours"]),
            f"{row['false_alerts']} ({row[PLAIN]['false_alerts']})",
        )
    return table


def _figures(counts: Counter[str]) -> dict[str, Any]:
    plain = {name: counts[f"{PLAIN} {name}"] for name in ("caught_within_20s", "false_alerts")}
    return {name: counts[name] for name in COUNTS} | {PLAIN: plain}
