"""A course's roster, and whom it admits."""

import secrets
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import chain

from sqlalchemy import delete, insert, select
from sqlalchemy.orm import Session

from readroom.accounts.visits import Visit
from readroom.bus import CourseChanged, announce
from readroom.courses.learners import erase
from readroom.courses.roster_file import MOST_ROWS, Person, keys, may_be_one
from readroom.db.tables import Course, RosterEntry
from readroom.errors import ReadroomError
from readroom.text import name_words


@dataclass(frozen=True)
class Plan:
    """What an import would do."""

    new: list[Person]
    changed: dict[RosterEntry, Person]
    unchanged: int
    missing: list[RosterEntry]


def read_entries(session: Session, course_id: int) -> list[RosterEntry]:
    entries = session.scalars(select(RosterEntry).filter_by(course_id=course_id))
    return sorted(entries, key=lambda entry: entry.name.casefold())


def plan(session: Session, course_id: int, people: Sequence[Person]) -> Plan:
    entries = read_entries(session, course_id)
    by_key = {key: entry for entry in entries for key in keys(_as_person(entry))}
    by_keys = [{by_key[key] for key in keys(person) if key in by_key} for person in people]
    strangers = [person for person, found in zip(people, by_keys, strict=True) if not found]
    by_name = _namesakes(strangers, set(entries).difference(*by_keys))
    new, changed, matched = [], {}, set[RosterEntry]()
    for person, found in zip(people, by_keys, strict=True):
        found = {by_name[person]} if person in by_name else found
        if len(found) > 1 or found & matched:
            raise ReadroomError(
                f"{person.name}'s email and student ID do not belong to one and the same learner "
                "on the roster. Remove the wrong entry, and import again."
            )
        matched |= found
        if not found:
            new.append(person)
            continue
        old = _as_person(entry := found.pop())
        # Or the newcomer would get the other's link and history.
        if (old.email != person.email or not old.email) and not (
            may_be_one(old, person) or _is_corrected(old, person)
        ):
            raise ReadroomError(
                f"The student ID {person.student_id} is {old.name}'s on the roster, and "
                f"{person.name}'s here. If it has passed on, remove {old.name} first."
            )
        # A file that lacks a column does not blank it, and a bare address does not replace a name.
        name = old.name if person.name == person.email else person.name
        has_lost_zeros = (old.student_id or "").lstrip("0") == person.student_id
        student_id = old.student_id if has_lost_zeros else person.student_id or old.student_id
        merged = Person(name, person.email or old.email, student_id)
        if merged != old:
            changed[entry] = merged
    missing = [entry for entry in entries if entry not in matched]
    return Plan(new, changed, len(matched) - len(changed), missing)


def apply(
    session: Session, course_id: int, people: Sequence[Person], removes_missing: bool
) -> Plan:
    todo = plan(session, course_id, people)
    if len(people) + (0 if removes_missing else len(todo.missing)) > MOST_ROWS:
        raise ReadroomError(f"A roster may have {MOST_ROWS:,} learners at most.")
    if removes_missing and todo.missing:
        remove(session, course_id, [entry.key for entry in todo.missing])
    for entry, person in todo.changed.items():
        entry.name, entry.email, entry.student_id = person
    if rows := [
        p._asdict() | {"course_id": course_id, "key": secrets.token_urlsafe(12)} for p in todo.new
    ]:
        session.connection().execute(insert(RosterEntry), rows)
    announce(session, CourseChanged(course_id))
    return todo


def remove(session: Session, course_id: int, entry_keys: Sequence[str]) -> None:
    """With their named data, which they could no longer reach to see or erase."""
    own = delete(RosterEntry).filter_by(course_id=course_id).where(RosterEntry.key.in_(entry_keys))
    # Not through the session, which would look for each loaded entry among the keys.
    erase(session, session.connection().scalars(own.returning(RosterEntry.key)).all())
    announce(session, CourseChanged(course_id))


def find_entry(session: Session, course_id: int, /, **by: str) -> RosterEntry | None:
    return session.scalar(select(RosterEntry).filter_by(course_id=course_id, **by).limit(1))


def entry_of(session: Session, course: Course, visit: Visit | None) -> RosterEntry | None:
    if visit and visit.roster_key:
        return find_entry(session, course.id, key=visit.roster_key)
    return find_entry(session, course.id, email=visit.email) if visit and visit.email else None


def admits(session: Session, course: Course, visit: Visit | None) -> bool:
    """A platform vouches for its own course's learners."""
    is_launched = visit and visit.course_code == course.code
    return bool(course.is_open or is_launched or entry_of(session, course, visit))


def _is_corrected(old: Person, new: Person) -> bool:
    """As from "Jon Smtih" or "Kate Lee". The preview shows the change."""
    is_close = SequenceMatcher(None, old.name.casefold(), new.name.casefold()).ratio() >= 0.7
    shares_a_word = not name_words(old.name).isdisjoint(name_words(new.name))
    return is_close and shares_a_word and not (old.email and new.email)


def _namesakes(people: Sequence[Person], entries: set[RosterEntry]) -> dict[Person, RosterEntry]:
    """One system lists addresses, another IDs. A name joins them, if nobody else has it."""
    by_name = {entry.name.casefold(): entry for entry in entries}
    bearers = Counter(one.name.casefold() for one in chain(people, map(_as_person, entries)))
    return {
        person: entry
        for person in people
        if (entry := by_name.get(name := person.name.casefold()))
        and bearers[name] == 2
        and not (person.email and entry.email)
        and not (person.student_id and entry.student_id)
    }


def _as_person(entry: RosterEntry) -> Person:
    return Person(entry.name, entry.email, entry.student_id)
