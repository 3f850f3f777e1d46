"""Errors whose message is written for the person who caused them."""


class ReadroomError(Exception):
    """Something a user can mend. Commands print it as one line; pages and sockets show it."""


class Refused(ReadroomError):
    """A refusal that a program may act on, by its `code`."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
