"""Scripted classes, played through the real fold."""

from readroom.scoring.check_ins import Asked
from readroom.scoring.classroom import Choice, Identity, Joined, Left, Seen
from readroom.scoring.fold import Fold, Past, Rules
from readroom.scoring.index import Coefficients
from readroom.vision.reading import States


def scoring(score, confusion=0):
    c = Coefficients()
    index = c.lowest + score / 100 * (c.highest - c.lowest)
    return States(0, (index - c.confusion * confusion) / c.engagement, confusion, 0)


class Scripted:
    def __init__(self, past=None, **rules):
        self.fold, self.at, self._seats = Fold(Rules(**rules), past or Past()), 0, set()

    def play(self, seconds, scores, confusion=(), looks_down=False):
        """`scores` is by seat, or a list; None is a learner who cannot be read."""
        scores = scores if isinstance(scores, dict) else dict(enumerate(scores))
        scores = {str(seat): score for seat, score in scores.items()}
        for seat in scores.keys() - self._seats:
            self.fold.apply(Joined(self.at, seat, Choice.BY_NAME, Identity(seat, seat)))
        for seat in self._seats - scores.keys():
            self.fold.apply(Left(self.at, seat))
        self._seats = set(scores)
        for self.at in range(self.at, self.at + seconds):  # noqa: B020
            for place, (seat, score) in enumerate(scores.items()):
                states = score and scoring(score, confusion[place] if confusion else 0)
                self.fold.apply(Seen(self.at, seat, states, looks_down))
            self.second = self.fold.second(self.at)
            if self.fold.is_time_to_ask:
                self.then(Asked)
        self.at += 1
        return self

    def then(self, entry, *details):
        self.fold.apply(entry(self.at, *details))
        return self

    @property
    def alerts(self):
        return list(self.fold.alerts.all.values())
