"""The reader: the network follows a face from frame to frame, and confirms what a search proposes.

Following is cheap and searching is not, so they are separate steps that a server can give to
separate threads. `read` does both.
"""

import math
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from readroom.vision.frames import Frame
from readroom.vision.haar import Proposer
from readroom.vision.models import Model
from readroom.vision.network import Face, Network, verified_network
from readroom.vision.reading import Box, Cues, Reading, Region, States, Unknown
from readroom.vision.track import Track

# Probabilities of a face. Finding asks for more than following, as it tries many more boxes.
PROMISING, FOLLOWED, FOUND = 0.25, 0.7, 0.9
SETTLED_SIDES, SETTLED_LOG_SCALE = 0.12, 0.16  # a box further off than this is read again
MOST_CORRECTIONS = 2
MOST_CANDIDATES = 3
SECOND_OPINIONS = (0.82, 1.22)  # of the side
SMALLEST_FACE = 0.11  # of the picture's short side; under it an eye is three pixels wide
# Where webcam faces sit (x and y in widths and heights, side in short sides). Trying these costs a
# tenth of a Haar search.
USUAL_PLACES = ((0.5, 0.5, 0.45), (0.5, 0.42, 0.28))
GRID, GRID_SIDE = (6, 4), 0.33


@dataclass(frozen=True, slots=True)
class Sighting:
    frame: Frame
    track: Track
    at: float  # seconds, on any steady clock
    state_network: Network | None = None  # its lecture's, instead of the reader's own


class Look(NamedTuple):
    """The network's answer about one box."""

    box: Box  # corrected
    cues: Cues
    states: States

    @property
    def is_settled(self) -> bool:
        shift = max(abs(self.cues.shift_x), abs(self.cues.shift_y))
        return shift < SETTLED_SIDES and abs(self.cues.log_scale) < SETTLED_LOG_SCALE


class Reader:
    """Safe to share between threads, as long as a track is with one thread at a time."""

    def __init__(self, tracking_model: Model, state_model: Model | None = None) -> None:
        """The tracking model gives the states too, unless another is named for that."""
        self._tracker = Network(tracking_model)
        is_other = state_model and state_model != tracking_model
        self._state_network = verified_network(state_model) if state_model and is_other else None
        self.state_model_version = (state_model or tracking_model).manifest.version
        self._threads_own = threading.local()

    def read(self, sightings: Sequence[Sighting]) -> list[Reading | Unknown]:
        followed = zip(sightings, self.follow(sightings), strict=True)
        return [outcome or self.search(sighting) for sighting, outcome in followed]

    def follow(self, sightings: Sequence[Sighting]) -> list[Reading | Unknown | None]:
        """Read the faces that are where they were, in one batch. None: `search` is due."""
        outcomes: dict[int, Reading | Unknown | None] = {
            i: Unknown.FROZEN for i, s in enumerate(sightings) if s.track.is_frozen(s.frame, s.at)
        }
        self._return_to_learners(sightings)
        tracked = {
            i: (s, s.track.box)
            for i, s in enumerate(sightings)
            if s.track.box and s.track.is_following and i not in outcomes
        }
        looks = dict(zip(tracked, self._settle(list(tracked.values())), strict=True))
        held = {
            i: (sightings[i], look)
            for i, look in looks.items()
            if look.cues.face >= FOLLOWED and _is_readable(look.box, sightings[i].frame)
        }
        outcomes.update(zip(held, self._readings(list(held.values())), strict=True))
        for i, s in enumerate(sightings):
            if i not in outcomes:
                s.track.is_following = False
                outcomes[i] = None if s.track.plan_search(s.frame, s.at) else s.track.why_lost
        return [outcomes[i] for i in range(len(sightings))]

    def search(self, sighting: Sighting) -> Reading | Unknown:
        track, too_far = sighting.track, None
        for boxes in self._proposals(sighting):
            looks = sorted(
                self._look([(sighting, box) for box in boxes]), key=lambda look: -look.cues.face
            )
            candidates = [
                look.box for look in looks[:MOST_CANDIDATES] if look.cues.face >= PROMISING
            ]
            confirmed = self._settle([(sighting, box) for box in candidates])
            faces = [look for look in confirmed if self._is_face(sighting, look)]
            if readable := [look for look in faces if _is_readable(look.box, sighting.frame)]:
                learner = min(readable, key=lambda look: _strangeness(look.box, track.box))
                return self._readings([(sighting, learner)])[0]
            too_far = next(
                (look.box for look in faces if _is_too_far(look.box, sighting.frame)), too_far
            )
        track.searched_in_vain(sighting.frame, sighting.at, too_far)
        return track.why_lost

    def _return_to_learners(self, sightings: Sequence[Sighting]) -> None:
        """A visitor may be found while the learner's face is hidden. Let go when it shows again."""
        places = [(s, place) for s in sightings if (place := s.track.own_place(s.at))]
        for (sighting, _), look in zip(places, self._settle(places), strict=True):
            if self._is_face(sighting, look):
                sighting.track.return_to(look.box)

    def _is_face(self, sighting: Sighting, look: Look) -> bool:
        """Furniture can pass for a face in one crop, but seldom in a tighter and a wider too."""
        if look.cues.face < FOUND or not look.is_settled:
            return False
        boxes = [look.box._replace(side=look.box.side * zoom) for zoom in SECOND_OPINIONS]
        return all(
            other.cues.face >= FOLLOWED for other in self._look([(sighting, b) for b in boxes])
        )

    def _proposals(self, sighting: Sighting) -> Iterator[list[Box]]:
        height, width = sighting.frame.grey.shape
        boxes = [
            Box(x * width, y * height, side * min(width, height)) for x, y, side in USUAL_PLACES
        ]
        if last := sighting.track.box:
            boxes = [last._replace(x=last.x + step * last.side) for step in (-0.5, 0, 0.5)]
        yield boxes
        if not hasattr(self._threads_own, "proposer"):
            self._threads_own.proposer = Proposer()
        proposer: Proposer = self._threads_own.proposer
        rounds = proposer.rounds(sighting.frame.grey, sighting.track.to_search or Region())
        yield from rounds if sighting.track.seeks_profiles else islice(rounds, 1)
        if sighting.track.is_newly_lost:
            yield _grid(width, height)
            yield proposer.distant(sighting.frame.grey)

    def _settle(self, asked: list[tuple[Sighting, Box]]) -> list[Look]:
        """Look, and look again wherever a face was well off the middle of its crop."""
        looks = self._look(asked)
        for _ in range(MOST_CORRECTIONS):
            off = [
                i
                for i, look in enumerate(looks)
                if look.cues.face >= PROMISING and not look.is_settled
            ]
            for i, look in zip(
                off, self._look([(asked[i][0], looks[i].box) for i in off]), strict=True
            ):
                looks[i] = look
        return looks

    def _look(self, asked: list[tuple[Sighting, Box]]) -> list[Look]:
        if not asked:
            return []
        faces = [(s.frame.grey, box, s.track.resting.now) for s, box in asked]
        return [
            Look(_corrected(box, cues), cues, states)
            for (_, box), (cues, states) in zip(
                asked, self._tracker.cues_and_states(faces), strict=True
            )
        ]

    def _readings(self, held: list[tuple[Sighting, Look]]) -> list[Reading]:
        boxes = [Box(*(value * s.frame.scale for value in look.box)) for s, look in held]
        states = [look.states for _, look in held]
        networks = [s.state_network or self._state_network for s, _ in held]
        for network in filter(None, set(networks)):
            rows = [i for i, own in enumerate(networks) if own is network]
            faces = [_face_for(network, held[i][0], held[i][1].box, boxes[i]) for i in rows]
            for i, given in zip(rows, network.states(faces), strict=True):
                states[i] = states[i]._replace(**given)
        for sighting, look in held:
            sighting.track.found(look.box, sighting.at)
            sighting.track.resting.observe(look.cues, sighting.at)
        return list(map(Reading, boxes, (look.cues for _, look in held), states))


def _face_for(network: Network, sighting: Sighting, in_grey: Box, in_original: Box) -> Face:
    if network.manifest.crop.colour:
        return sighting.frame.rgb(), in_original, sighting.track.resting.now
    return sighting.frame.grey, in_grey, sighting.track.resting.now


def _corrected(box: Box, cues: Cues) -> Box:
    x, y = box.x + cues.shift_x * box.side, box.y + cues.shift_y * box.side
    return Box(x, y, box.side * math.exp(cues.log_scale))


def _is_readable(box: Box, frame: Frame) -> bool:
    height, width = frame.grey.shape
    return 0 <= box.x <= width and 0 <= box.y <= height and not _is_too_far(box, frame)


def _is_too_far(box: Box, frame: Frame) -> bool:
    return box.side < SMALLEST_FACE * min(map(int, frame.grey.shape))


def _grid(width: int, height: int) -> list[Box]:
    """For the tilted and turned heads that no cascade knows."""
    side = GRID_SIDE * min(width, height)
    columns, rows = GRID if width > height else GRID[::-1]
    return [
        Box(width * (column + 1) / (columns + 1), height * (row + 1) / (rows + 1), side)
        for column in range(columns)
        for row in range(rows)
    ]


def _strangeness(box: Box, last: Box | None) -> float:
    """The learner is the face most like the last one seen, or else the nearest to the camera."""
    return box.distance(last) + abs(math.log(box.side / last.side)) if last else -box.side
