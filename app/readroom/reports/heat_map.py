"""Those who shared by name, by time. In order of name, never of score."""

import math
from dataclasses import dataclass

import numpy as np
from sqlalchemy.orm import Session

from readroom.db.tables import Attendance
from readroom.lectures.record import read_attendances
from readroom.lectures.summaries import unpack
from readroom.lectures.taught import Taught
from readroom.scoring.buckets import BUCKET_S

COLUMNS = 120
UNKNOWN, ABSENT = "?", "."


@dataclass(frozen=True)
class HeatRow:
    attendance: Attendance
    cells: str  # a letter a column: the score's tens, or one of the two above
    lowest: tuple[int, float] | None  # when, and what


def heat_rows(session: Session, taught: Taught) -> list[HeatRow]:
    step = BUCKET_S * math.ceil((taught.length + 1) / BUCKET_S / COLUMNS)
    columns, rows = taught.length // step + 1, []
    for attendance in read_attendances(session, taught.lecture.id):
        starts, scores = unpack(attendance.timeline, taught)[:, :2].T
        places, known = np.minimum(starts // step, columns - 1).astype(int), np.isfinite(scores)
        counts = np.bincount(places[known], minlength=columns)
        means = np.bincount(places[known], scores[known], columns) / np.maximum(counts, 1)
        letters = np.where(np.bincount(places, minlength=columns), ord(UNKNOWN), ord(ABSENT))
        letters = np.where(counts, ord("0") + np.clip(means // 10, 0, 9), letters)
        low = int(np.where(counts, means, np.inf).argmin())
        lowest = (low * step, float(means[low])) if counts.any() else None
        rows.append(HeatRow(attendance, letters.astype(np.uint8).tobytes().decode(), lowest))
    return rows
