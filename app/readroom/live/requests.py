"""What clients may send with their socket events."""

from typing import TypeVar

from pydantic import BaseModel, Field, StrictBool, StrictInt, ValidationError

from readroom.errors import Refused
from readroom.scoring.alerts import Kind, Source
from readroom.scoring.check_ins import ANSWERS
from readroom.scoring.classroom import Choice
from readroom.scoring.markers import Mark
from readroom.scoring.signals import Signal

Request = TypeVar("Request", bound=BaseModel)


class JoinRequest(BaseModel):
    choice: Choice | None = None  # without one, the ticket's choice stands
    name: str | None = None
    ticket: str | None = None
    identity: str | None = None
    wording: str | None = Field(default=None, max_length=64)


class SignalRequest(BaseModel):
    signal: Signal
    on: StrictBool = True


class AnswerRequest(BaseModel):
    check_in: StrictInt
    answer: StrictInt = Field(ge=ANSWERS[0], le=ANSWERS[-1])


class MarkRequest(BaseModel):
    kind: Mark
    label: str = ""


class NamesRequest(BaseModel):
    page: StrictInt = Field(default=1, ge=1)
    search: str = Field(default="", max_length=100)


class LockRequest(BaseModel):
    on: StrictBool


class RemoveRequest(BaseModel):
    key: str = Field(max_length=64)


class DismissRequest(BaseModel):
    kind: Kind
    source: Source


def parse(kind: type[Request], data: object) -> Request:
    try:
        return kind.model_validate(data)
    except ValidationError as error:
        first = error.errors()[0]
        field = "".join(map(str, first["loc"]))
        reason = f"{field}: {first['msg']}." if field else "This event takes an object."
        raise Refused("bad_request", reason) from None


def refusal(refused: Refused) -> dict[str, object]:
    return {"status": "refused", "code": refused.code, "message": str(refused)}
