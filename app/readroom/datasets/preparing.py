"""`readroom data prepare`: crop a listing's clips on every core, carrying on where it stopped."""

import os
import time
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from rich.progress import track

from readroom.datasets.choices import CropBy
from readroom.datasets.clips import Catalogue, Clip
from readroom.datasets.crop_store import CropStore, Stored
from readroom.datasets.cropping import Crop, Place, crop_file
from readroom.datasets.listing import SPLITS, Entry, Listing, Skip, Why, checked
from readroom.errors import ReadroomError
from readroom.table_files import write_table
from readroom.terminal import stderr
from readroom.vision.models import load_model
from readroom.vision.reader import Reader
from readroom.vision.reading import Resting

SKIPPED = "skipped.csv"
COMMIT_EVERY_S = 2
# With fewer faces than a camera check takes, someone's pose would be compared with itself.
FACES_FOR_A_RESTING_POSE = 8


@dataclass(frozen=True)
class Prepared:
    clips: dict[str, int]  # by split
    people: dict[str, int]
    frames: int
    skipped: list[Skip]


def prepare(listing: Listing, out: Path, crop_by: CropBy) -> Prepared:
    listing = checked(listing)
    _require_each_split(listing.entries, listing.skipped)
    out.mkdir(parents=True, exist_ok=True)
    store = CropStore(out)
    try:
        crops = _crop_all(listing.entries, store, crop_by)
    finally:
        store.commit()
        store.close()

    skipped = listing.skipped + [
        Skip(entry.name, Why.NO_FACE if entry in crops else Why.UNREADABLE)
        for entry in listing.entries
        if not crops.get(entry)
    ]
    write_table(out / SKIPPED, [Skip._fields, *skipped])
    kept = {entry: found for entry, found in crops.items() if found}
    _require_each_split(list(kept), skipped)
    clips = [
        Clip(
            e.name, str(e.file.absolute()), e.person, e.split, e.levels, tuple(c.id for c in found)
        )
        for e, found in kept.items()
    ]
    # Live, the finder's box stands in for Haar's, moved to where that usually lies.
    places = [crop.place for found in kept.values() for crop in found if crop.place]
    sides, rise = np.median(places or [Place(1, 0)], axis=0).round(3).tolist()
    sides = None if crop_by == CropBy.NONE else sides
    Catalogue(listing.origin, listing.states, crop_by, sides, _resting(kept), clips, rise).write(
        out
    )
    return Prepared(
        clips={split: sum(clip.split == split for clip in clips) for split in SPLITS},
        people={split: len({c.person for c in clips if c.split == split}) for split in SPLITS},
        frames=sum(len(clip.crops) for clip in clips),
        skipped=skipped,
    )


def _crop_all(
    entries: Sequence[Entry], store: CropStore, crop_by: CropBy
) -> dict[Entry, list[Stored]]:
    """Each entry's crops. One that cannot be decoded is left out, and tried again next time."""
    reader = Reader(load_model())
    keys = {entry: _key(entry.file, crop_by) for entry in entries}
    done = store.sources()
    due = [entry for entry in entries if keys[entry] not in done]
    if len(due) < len(entries):
        stderr.print(f"{len(entries) - len(due):,} of {len(entries):,} clips were cropped before.")

    def crop(entry: Entry) -> list[Crop] | None:
        try:
            return crop_file(reader, entry.file, crop_by)
        except (ReadroomError, OSError):
            return None

    # Threads are enough: decoding, Haar and the network all let go of the interpreter's lock.
    pool, committed_at = ThreadPoolExecutor(os.cpu_count()), time.monotonic()
    try:
        results = zip(due, pool.map(crop, due), strict=True)
        for entry, crops in track(results, "Cropping", len(due), console=stderr):
            if crops is not None:
                store.add(keys[entry], crops)
            if time.monotonic() - committed_at > COMMIT_EVERY_S:
                store.commit()
                committed_at = time.monotonic()
    finally:
        pool.shutdown(cancel_futures=True)
    store.keep_only(keys.values())
    done = store.sources()
    return {entry: store.crops_of(key) for entry, key in keys.items() if key in done}


def _key(file: Path, crop_by: CropBy) -> str:
    """A file that has changed is cropped again."""
    status = file.stat()
    return f"{crop_by} {status.st_size} {status.st_mtime_ns} {file.resolve().as_uri()}"


def _resting(crops: Mapping[Entry, list[Stored]]) -> dict[str, Resting]:
    """Each person's median cues. No label is looked at, so this leaks none into the test."""
    poses: dict[str, list[Resting]] = defaultdict(list)
    for entry, found in crops.items():
        poses[entry.person] += [crop.pose for crop in found if crop.pose]
    return {
        person: Resting(*np.median(own, axis=0).round(4).tolist())
        if len(own) >= FACES_FOR_A_RESTING_POSE
        else Resting()
        for person, own in poses.items()
    }


def _require_each_split(entries: Sequence[Entry], skipped: Sequence[Skip]) -> None:
    if empty := [split for split in SPLITS if all(entry.split != split for entry in entries)]:
        reasons = "; ".join(f"{why}: {n}" for why, n in Counter(s.why for s in skipped).items())
        raise ReadroomError(
            f"No usable clip is in the split {' or '.join(empty)}."
            + (f" Skipped ({reasons})." if reasons else "")
        )
