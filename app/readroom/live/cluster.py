"""Several processes as one: a Redis Stream gives every log and all news one order, and a lease
says which process owns the lectures. Readings cross Redis; frames never do.

While Redis is away, a process hears only itself, and the last owner goes on owning.
"""

import logging
import secrets
import time
from collections import deque
from collections.abc import Callable
from typing import Any, get_args

import gevent
from pydantic import TypeAdapter
from pydantic_core import from_json, to_json
from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry

from readroom.bus import News
from readroom.live.log import Tick
from readroom.logs import log_event
from readroom.scoring.fold import Entry
from readroom.text import hashed

STREAM, LEASE = "readroom:log", "readroom:owner"
FLUSH_S, BEAT_S, LEASE_S, SILENT_S = 0.05, 0.5, 2.5, 4
TIMEOUT_S = 2
KEPT_S = 30  # in Redis; a process that falls further behind starts afresh
MOST_WAITING_NEWS = 10_000
CLAIM = """
local owner = redis.call('get', KEYS[1])
if owner and owner ~= ARGV[1] then return 0 end
redis.call('set', KEYS[1], ARGV[1], 'px', ARGV[2])
return 1"""
KINDS: dict[str, TypeAdapter[Any]] = {
    kind.__name__: TypeAdapter(kind) for kind in (*get_args(Entry), Tick, *get_args(News))
}

Item = tuple[int | None, Entry | Tick | News]  # with its lecture's id; news has none

log = logging.getLogger(__name__)


def open_redis(url: str) -> Redis:
    timeouts = {"socket_timeout": TIMEOUT_S, "socket_connect_timeout": TIMEOUT_S}
    return Redis.from_url(url, retry=Retry(NoBackoff(), 0), **timeouts)


def encode(items: list[Item]) -> bytes:
    return to_json([(lecture_id, type(item).__name__, item) for lecture_id, item in items])


def decode(data: bytes) -> list[Item]:
    return [(lecture, KINDS[kind].validate_python(item)) for lecture, kind, item in from_json(data)]


class Cluster:
    def __init__(self, url: str, secret_key: str) -> None:
        self.host = secrets.token_hex(4)
        self.is_owner = self.is_away = False
        self.on_item: Callable[[Item], None] = lambda _: None
        self.on_stranger: Callable[[], None] = lambda: None  # it, or we, may have missed things
        self._redis = open_redis(url)
        self._key_mark = hashed(secret_key)[:8]
        self._entries: list[Item] = []
        self._has_greeting = False
        self._news: deque[Item] = deque(maxlen=MOST_WAITING_NEWS)
        self._heard_at: dict[str, float] = {}
        self._position: bytes | None = None  # in the stream; None while not following it
        self._loops: list[gevent.Greenlet[[], None]] = []

    @property
    def hosts(self) -> list[str]:
        # By our own last message, so that a stall of ours is not taken for the others' death.
        now = time.monotonic() if self.is_away else self._heard_at.get(self.host, 0)
        self._heard_at = {h: at for h, at in self._heard_at.items() if now - at < SILENT_S}
        return sorted({self.host, *self._heard_at})

    def start(self) -> None:
        self._loops = [gevent.spawn(self._speak), gevent.spawn(self._listen)]

    def send(self, lecture_id: int, entry: Entry | Tick) -> None:
        self._entries.append((lecture_id, entry))

    def ask_for_roll_call(self) -> None:
        """For a room that opens here after the others have begun to fill it."""
        self._has_greeting = True

    def announce(self, news: News) -> None:
        self._news.append((None, news))

    def close(self) -> None:
        gevent.killall(self._loops)
        try:
            self._flush()
            if self.is_owner:  # by the shortest lease, so that another takes over at once
                self._redis.eval(CLAIM, 1, LEASE, self.host, "1")
        except RedisError:
            pass

    def _speak(self) -> None:
        beat_at = 0.0
        while True:
            gevent.sleep(FLUSH_S)
            if is_beat := time.monotonic() - beat_at >= BEAT_S:
                beat_at = time.monotonic()
            try:
                if self._position is None:
                    self._hear_ourselves()
                elif is_beat or self._entries or self._news:
                    self._flush()
                    if is_beat:
                        self._claim()
            except RedisError as error:
                self._lose_touch(error)

    def _claim(self) -> None:
        was_owner, lease_ms = self.is_owner, str(round(1000 * LEASE_S))
        self.is_owner = bool(self._redis.eval(CLAIM, 1, LEASE, self.host, lease_ms))
        if self.is_owner and not was_owner:
            log_event(log, "this process owns the lectures", host=self.host)
            self.on_stranger()

    def _flush(self) -> None:
        entries, news = self._entries[:], list(self._news)
        with self._redis.pipeline(transaction=False) as pipe:
            oldest = max(_milliseconds(self._position or b"0") - 1000 * KEPT_S, 0)
            fields: Any = {"host": self.host, "items": encode(news + entries)}
            fields, self._has_greeting = (
                fields | ({"hello": self._key_mark} if self._has_greeting else {}),
                False,
            )
            pipe.xadd(STREAM, fields, minid=oldest)
            pipe.expire(STREAM, KEPT_S)
            pipe.execute()
        del self._entries[: len(entries)]
        for _ in news:
            self._news.popleft()

    def _hear_ourselves(self) -> None:
        if self.is_away:
            entries, self._entries = self._entries, []
            for item in entries:
                self.on_item(item)

    def _listen(self) -> None:
        while True:
            try:
                self._position = self._position or self._introduce()
                self._read(self._position)
            except RedisError as error:
                self._lose_touch(error)
                gevent.sleep(BEAT_S)
            except Exception:  # one bad message must not cut this process off
                log.exception("A message from Redis could not be handled")

    def _introduce(self) -> bytes:
        """Returns our place in the stream."""
        place: Any = self._redis.xadd(STREAM, {"host": self.host, "items": "[]"})
        if self.is_away:
            log_event(log, "Redis is back")
        self.is_away, self._has_greeting = False, True
        return bytes(place)

    def _read(self, position: bytes) -> None:
        streams: Any = self._redis.xread({STREAM: position}, count=200, block=500)
        for place, fields in streams[0][1] if streams else ():
            if self._position is None:
                return
            skipped_ms = _milliseconds(place) - _milliseconds(self._position)
            self._position, host = place, fields[b"host"].decode()
            is_stranger = host not in self._heard_at or b"hello" in fields
            self._heard_at[host] = time.monotonic()
            if skipped_ms > 1000 * KEPT_S / 2:
                self._position = None
            elif is_stranger:
                if fields.get(b"hello", b"").decode() not in ("", self._key_mark):
                    log.error("Another process has a different READROOM_SECRET_KEY")
                self.on_stranger()
            for item in decode(fields[b"items"]):
                if item[0] is not None or host != self.host:  # our own news we have had already
                    self.on_item(item)

    def _lose_touch(self, error: RedisError) -> None:
        if not self.is_away:
            log.error("Redis cannot be reached, so this process carries on alone: %s", error)
        self.is_away, self._position = True, None


def _milliseconds(place: bytes) -> int:
    """By Redis's own clock."""
    return int(place.partition(b"-")[0])
