"""Real Socket.IO clients, which keep everything that they are sent."""

import time
from functools import cache

import socketio

from readroom.simulate import camera
from tests.support.waiting import eventually


@cache
def portrait_frames():
    return camera.record(None, 10, seed=0)


class Socket:
    def __init__(self, url, namespace, auth, headers=None, **options):
        self.heard, self.namespace = [], namespace
        self.client = socketio.Client(reconnection=False, handle_sigint=False, **options)
        self.client.on("*", lambda event, data=None: self.heard.append((event, data)), namespace)
        self.client.connect(url, headers or {}, auth, ["websocket"], [namespace], wait_timeout=20)

    @property
    def is_connected(self):
        return self.namespace in self.client.namespaces

    def ask(self, event, data=None):
        return self.client.call(event, data, self.namespace, timeout=20)


class Learner(Socket):
    def __init__(self, url, code, **options):
        super().__init__(url, "/learner", {"code": code}, **options)
        self._frames = camera.replay(portrait_frames())
        self._due = 0

    def join(self, **request):
        self.joined = self.ask("join", request)
        return self.joined

    def prompted(self, **wanted):
        """The latest prompt, once it has these keys set (or unset)."""

        def latest():
            prompts = [data for event, data in self.heard if event == "prompt"]
            is_met = prompts and all(
                (str(prompts[-1][k]) not in ("None", "False")) == v for k, v in wanted.items()
            )
            return is_met and prompts[-1]

        return eventually(latest)

    def frame(self, jpeg=None):
        """At the server's pace."""
        time.sleep(max(0, self._due - time.monotonic()))
        sent = time.monotonic()
        answer = self.ask("frame", next(self._frames) if jpeg is None else jpeg)
        self._due = sent + answer["interval"]
        return answer


def pass_check(*learners):
    """Each one's ticket, with the resting pose in it."""
    tickets = {}

    def everyone_checked():
        for learner in learners:
            if learner not in tickets and (answer := learner.frame())["status"] == "checked":
                tickets[learner] = answer["ticket"]
        return len(tickets) == len(learners)

    eventually(everyone_checked)
    return [tickets[learner] for learner in learners]


class Dashboard(Socket):
    def __init__(self, person, lecture_id, **options):
        super().__init__(
            person.url, "/instructor", {"lecture": lecture_id}, person.headers, **options
        )

    def until(self, condition, meanwhile=(), seconds=30):
        """The next second that meets the condition, while the given learners keep sending."""
        start = len(self.heard)

        def met():
            for learner in meanwhile:
                learner.frame()
            heard = (data for event, data in self.heard[start:] if event == "second")
            return next(filter(condition, heard), None)

        return eventually(met, seconds)

    def heard_first(self):
        return eventually(lambda: self.heard)[0][1]
