import time


def eventually(condition, seconds=30):
    """The first true value of `condition`. The limit only stops a hang; it times nothing."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.03)
    return value
