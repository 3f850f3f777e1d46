"""What a course's comparisons say, in words."""

import calendar
from collections.abc import Sequence
from statistics import fmean

from readroom.scoring.comparisons import BEFORE_AND_AFTER, FEWEST_A_SIDE, Comparison, Factor, Held
from readroom.text import counted

PLURALS = {"demo": "demos", "discussion": "discussions", "exercise": "exercises", "video": "videos"}


def sides(comparison: Comparison) -> tuple[str, str]:
    """What was compared with what."""
    factor, detail = comparison.factor, comparison.detail
    if isinstance(detail, str):
        things = PLURALS[detail]
        if factor == Factor.DURING_ACTIVITY:
            return things, "the same lectures' explaining"
        return f"lectures with {things}", "those without"
    number = round(detail or 0)
    return {
        Factor.STRETCH: (
            f"lectures with no unbroken stretch over {number} minutes",
            "those with one",
        ),
        Factor.TIME_OF_DAY: (
            f"lectures that began before {number // 60}:{number % 60:02}",
            "later ones",
        ),
        Factor.WEEKDAY: (f"{calendar.day_name[number % 7]} lectures", "the others"),
        Factor.WITH_CHECK_INS: ("lectures with check-ins", "those without"),
        Factor.AFTER_BREAKS: ("the minutes after a break", "those some minutes before it"),
        Factor.AFTER_CHECK_INS: ("the minutes after a check-in", "those some minutes before it"),
    }[factor]


def finding(comparison: Comparison) -> str:
    these, others = sides(comparison)
    if not (estimate := comparison.estimate):
        more = counted(comparison.more_needed, "more lecture")
        where = f"on the side with fewer than {FEWEST_A_SIDE}" if comparison.others else "with them"
        return f"To compare {these} with {others} takes {more} {where}."
    sign = 1 if estimate.value >= 0 else -1
    low, high = sorted(sign * end for end in estimate.interval)
    is_expected = sign < 0 and comparison.factor in BEFORE_AND_AFTER
    return (
        f"{these[0].upper()}{these[1:]} scored {abs(estimate.value):.1f} points "
        f"{'higher' if sign > 0 else 'lower'} than {others} (95% interval {low:.1f} to {high:.1f})."
    ) + is_expected * " Attention falls as any lecture goes on, so this is no reason to stop."


def suggestion(comparison: Comparison) -> str:
    factor, detail = comparison.factor, comparison.detail
    is_better = bool(comparison.estimate and comparison.estimate.value > 0)
    if isinstance(detail, str):
        return (
            f"Try more {PLURALS[detail]}"
            if is_better
            else f"Try shorter or fewer {PLURALS[detail]}"
        )
    number = round(detail or 0)
    day = calendar.day_name[number % 7]
    if_better, if_worse = {
        Factor.STRETCH: (
            f"Try a break at least every {number} minutes",
            "Try longer unbroken stretches",
        ),
        Factor.TIME_OF_DAY: (
            "Try the hardest material in earlier lectures of the day",
            "Try the hardest material in later lectures of the day",
        ),
        Factor.WEEKDAY: (f"Try the hardest material on {day}s", f"Try lighter material on {day}s"),
        Factor.WITH_CHECK_INS: ("Try checking in during every lecture", "Try fewer check-ins"),
        Factor.AFTER_BREAKS: ("Keep taking breaks", ""),
        Factor.AFTER_CHECK_INS: ("Keep checking in", ""),
    }[factor]
    return if_better if is_better else if_worse


def observations(lectures: Sequence[Held]) -> list[str]:
    """Plain facts, which need no test."""
    if len(lectures) < 2:
        return []
    means = [lecture.mean for lecture in lectures]
    gap = round(means[-1]) - round(earlier := fmean(means[:-1]))
    change = f"{abs(gap)} {'above' if gap > 0 else 'below'}" if gap else "the same as"
    before = "the one before" if len(means) == 2 else "the mean of those before"
    said = [
        f"The latest lecture scored {means[-1]:.0f}, {change} {before} ({earlier:.0f}).",
        f"Your {len(means)} lectures range from {min(means):.0f} to {max(means):.0f}.",
    ]
    known = [[v for v in lecture.trace.curve if v is not None] for lecture in lectures]
    falls = [fmean(c[: len(c) // 3]) > fmean(c[-(len(c) // 3) :]) for c in known if len(c) >= 3]
    if len(falls) > 1:
        said.append(f"In {sum(falls)} of {len(falls)}, the last third scored lower than the first.")
    return said
