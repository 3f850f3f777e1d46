import numpy as np

PLANTED = {"boredom": -0.9, "engagement": 1.2, "confusion": -0.3, "frustration": 0.25}
INTERCEPT = 5.0
HEADER = ["clip", "rater", *PLANTED, "rating"]


def rating_rows(clips=120, raters=3, noise=0.5, seed=0):
    random = np.random.default_rng(seed)
    rows = []
    for clip in range(clips):
        states = random.integers(0, 4, 4)
        for rater in range(raters):
            rating = INTERCEPT + states @ list(PLANTED.values()) + random.normal(0, noise)
            rating = round(float(np.clip(rating, 1, 10)), 1)
            rows.append([f"{clip:08}.avi", f"Zoë {rater}", *states.tolist(), rating])
    return rows


def as_csv(rows, separator=","):
    return "".join(separator.join(map(str, row)) + "\r\n" for row in rows)
