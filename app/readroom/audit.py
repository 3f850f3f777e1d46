"""The audit log. It holds no names of its own, so of a deleted person only a tag stays."""

import secrets
import time
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from readroom.db.tables import AuditEntry

ENTRIES_A_PAGE = 100
SAME_VIEW_S = 600  # reloads and reconnects within this are one viewing


class Action(StrEnum):
    VIEWED = "viewed named data"
    EXPORTED = "exported named data"
    ROLES = "changed roles"
    SETTINGS = "changed settings"
    MODELS = "changed models"
    DELETED = "deleted"


@dataclass(frozen=True)
class Event:
    action: Action
    detail: str  # never a name, a title or an address
    course_id: int | None = None
    lecture_id: int | None = None
    person_id: int | None = None


def record(
    session: Session, event: Event, actor_id: int | None = None, via: str = "command"
) -> None:
    """`via` says who acted when no account did: a command, or a learning platform."""
    now, same = time.time(), vars(event) | {"actor_id": actor_id}
    recent = select(AuditEntry.id).filter_by(**same).where(AuditEntry.at > now - SAME_VIEW_S)
    if event.action != Action.VIEWED or not session.scalar(recent.limit(1)):
        session.add(AuditEntry(**same, at=now, via="page" if actor_id else via))


def outlive(session: Session, kind: Literal["person", "course", "lecture"], own_id: int) -> str:
    """Before a deletion: gives its entries, and returns, one tag. SQLite would reuse the id."""
    tag = f"{kind} {secrets.token_hex(3)}"
    about = update(AuditEntry).filter_by(**{f"{kind}_id": own_id})
    session.execute(about.values(detail=AuditEntry.detail + f" (deleted {tag})"))
    if kind == "person":
        session.execute(update(AuditEntry).filter_by(actor_id=own_id).values(via=f"deleted {tag}"))
    return tag


def read_log(session: Session, action: Action | None, page: int) -> list[AuditEntry]:
    """Newest first, and one more than a page if there is another."""
    query = select(AuditEntry).filter_by(**({"action": action} if action else {}))
    query = query.order_by(AuditEntry.id.desc()).offset((page - 1) * ENTRIES_A_PAGE)
    return list(session.scalars(query.limit(ENTRIES_A_PAGE + 1)))
