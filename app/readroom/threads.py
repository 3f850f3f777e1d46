"""Long work that must not hold up the sockets."""

from collections.abc import Callable
from typing import ParamSpec, TypeVar

import gevent
from gevent.threadpool import ThreadPool

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def off_the_loop(
    work: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Result:
    return on_a_thread(gevent.get_hub().threadpool, lambda: work(*args, **kwargs))


def on_a_thread(pool: ThreadPool, work: Callable[[], Result]) -> Result:
    """Only the calling greenlet waits."""

    def attempt() -> Result | Exception:
        try:
            return work()
        except Exception as error:  # raised in the pool, gevent would print it as a crash
            return error

    if isinstance(outcome := pool.apply(attempt), Exception):
        raise outcome
    return outcome
