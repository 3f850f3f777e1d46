"""The inference workers: one native thread follows faces in batches, another finds lost ones.

All bookkeeping is on greenlets, so it needs no locks. A camera has one slot, and its newest frame
wins, so nothing here can hold more than two frames a learner.
"""

import logging
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import islice
from typing import cast

import gevent
from gevent.event import AsyncResult, Event
from gevent.queue import Queue
from gevent.threadpool import ThreadPool

from readroom.errors import Refused
from readroom.live.pace import Pace
from readroom.vision.frames import decode_frame
from readroom.vision.network import Network
from readroom.vision.reader import Reader, Sighting
from readroom.vision.reading import Reading, Unknown
from readroom.vision.track import Track

BATCH = 16
GATHER_S = 0.02  # a wait that nobody notices, and that nearly halves the network's cost a frame
SEARCH_PATIENCE_S = 0.15  # a lost face that has waited this long tries again with its next frame

log = logging.getLogger(__name__)

Outcome = Reading | Unknown | Refused


@dataclass(slots=True)
class Job:
    jpeg: bytes
    track: Track
    at: float
    state_network: Network | None
    done: "AsyncResult[Outcome]" = field(default_factory=AsyncResult)


class Workers:
    def __init__(self, reader: Reader, network_of: Callable[[str], Network | None]) -> None:
        self.pace = Pace()
        self._reader, self._network_of = reader, network_of
        self._waiting: dict[Track, Job] = {}
        self._busy: set[Track] = set()
        self._arrived = Event()
        self._lost: Queue[tuple[Job, Sighting]] = Queue()
        self._longest_wait = 0.0
        self._follower, self._searcher = ThreadPool(1), ThreadPool(1)
        self._loops = [gevent.spawn(loop) for loop in (self._follow, self._search, self._set_pace)]

    def read(self, jpeg: bytes, track: Track, model: str | None = None) -> Outcome:
        """Wait for this frame's outcome, by that version of a model. Only this greenlet waits."""
        network = self._network_of(model) if model else None
        if older := self._waiting.get(track):
            older.done.set(Refused("overtaken", "A newer frame took this one's place."))
        job = self._waiting[track] = Job(jpeg, track, time.monotonic(), network)
        self._arrived.set()
        return cast(Outcome, job.done.get())

    def close(self) -> None:
        gevent.killall(self._loops)
        self._follower.kill()
        self._searcher.kill()

    def _follow(self) -> None:
        while self._arrived.wait():
            self._arrived.clear()
            if len(self._waiting) < BATCH:
                gevent.sleep(GATHER_S)
            free = (job for job in self._waiting.values() if job.track not in self._busy)
            self._follow_now(list(islice(free, BATCH)))

    def _follow_now(self, jobs: list[Job]) -> None:
        if not jobs:
            return
        for job in jobs:
            self._busy.add(self._waiting.pop(job.track).track)
        self._longest_wait = max(self._longest_wait, time.monotonic() - jobs[0].at)
        try:
            outcomes = self._follower.apply(self._follow_batch, (jobs,))
        except Exception:
            outcomes = [_failure()] * len(jobs)
        for job, outcome in zip(jobs, outcomes, strict=True):
            if isinstance(outcome, Sighting):
                self._lost.put((job, outcome))
            else:
                self._finish(job, outcome)
        if self._waiting:
            self._arrived.set()

    def _follow_batch(self, jobs: list[Job]) -> list[Outcome | Sighting]:
        """On the native thread. A frame that needs a search comes back decoded."""
        decoded = [_decode(job) for job in jobs]
        followed = iter(self._reader.follow([s for s in decoded if isinstance(s, Sighting)]))
        return [(next(followed) or s) if isinstance(s, Sighting) else s for s in decoded]

    def _search(self) -> None:
        while True:
            self._search_now(*self._lost.get())

    def _search_now(self, job: Job, sighting: Sighting) -> None:
        outcome: Outcome = job.track.why_lost
        if time.monotonic() - job.at < SEARCH_PATIENCE_S or self._lost.empty():
            try:
                outcome = self._searcher.apply(self._reader.search, (sighting,))
            except Exception:
                outcome = _failure()
        self._finish(job, outcome)

    def _finish(self, job: Job, outcome: Outcome) -> None:
        self._busy.remove(job.track)
        job.done.set(outcome)
        if job.track in self._waiting:
            self._arrived.set()

    def _set_pace(self) -> None:
        while True:
            due = time.monotonic() + 1
            gevent.sleep(1)
            # Waking late means that frames are waiting in the sockets, before they get here.
            self.pace.step(max(self._longest_wait, time.monotonic() - due))
            self._longest_wait = 0


def _decode(job: Job) -> Sighting | Refused:
    try:
        return Sighting(decode_frame(job.jpeg), job.track, job.at, job.state_network)
    except Refused as refusal:
        return refusal.with_traceback(None)


def _failure() -> Refused:
    log.exception("Reading a frame failed")
    return Refused("failed", "The server could not read this frame.")
