"""The crops of a prepared folder, in one SQLite file. A clip is in it whole or not at all."""

import json
import sqlite3
import threading
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from readroom.datasets.cropping import Crop, Place
from readroom.errors import ReadroomError
from readroom.vision.reading import Resting

SCHEMA = """
PRAGMA page_size = 8192;
PRAGMA secure_delete = ON;
CREATE TABLE IF NOT EXISTS sources (key TEXT PRIMARY KEY);
CREATE TABLE IF NOT EXISTS crops (
    id INTEGER PRIMARY KEY, source TEXT NOT NULL, pose TEXT, place TEXT, jpeg BLOB NOT NULL
);
CREATE INDEX IF NOT EXISTS crops_of_source ON crops (source);
"""


class Stored(NamedTuple):
    id: int
    pose: Resting | None
    place: Place | None


class CropStore:
    def __init__(self, folder: Path) -> None:
        self._path, self._lock = folder / "crops.sqlite", threading.Lock()
        try:
            self._db = sqlite3.connect(self._path, check_same_thread=False)
            self._db.executescript(SCHEMA)
        except sqlite3.Error as error:
            raise ReadroomError(f"{self._path} cannot be opened: {error}.") from error

    def sources(self) -> set[str]:
        return {key for (key,) in self._db.execute("SELECT key FROM sources")}

    def add(self, source: str, crops: Sequence[Crop]) -> None:
        """It lasts from the next `commit`. The source is noted last, so a part counts as none."""
        self._db.execute("DELETE FROM crops WHERE source = ?", [source])
        self._db.executemany(
            "INSERT INTO crops (source, pose, place, jpeg) VALUES (?, ?, ?, ?)",
            [(source, json.dumps(crop.pose), json.dumps(crop.place), crop.jpeg) for crop in crops],
        )
        self._db.execute("INSERT INTO sources VALUES (?)", [source])

    def keep_only(self, sources: Collection[str]) -> None:
        """Someone who is taken out of the table leaves no picture behind."""
        stored = {key for (key,) in self._db.execute("SELECT DISTINCT source FROM crops")}
        gone = [(key,) for key in (stored | self.sources()).difference(sources)]
        self._db.executemany("DELETE FROM sources WHERE key = ?", gone)
        self._db.executemany("DELETE FROM crops WHERE source = ?", gone)

    def commit(self) -> None:
        self._db.commit()

    def crops_of(self, source: str) -> list[Stored]:
        query = "SELECT id, pose, place FROM crops WHERE source = ? ORDER BY id"
        return [
            Stored(
                id,
                (cues := json.loads(pose)) and Resting(*cues),
                (on := json.loads(place)) and Place(*on),
            )
            for id, pose, place in self._db.execute(query, [source])
        ]

    def jpeg(self, crop_id: int) -> bytes:
        """Safe to call from several threads."""
        with self._lock:
            row = self._db.execute("SELECT jpeg FROM crops WHERE id = ?", [crop_id]).fetchone()
        if row is None:
            raise ReadroomError(f"{self._path} lacks crops; run `readroom data prepare` again.")
        return bytes(row[0])

    def close(self) -> None:
        self._db.close()
