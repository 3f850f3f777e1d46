"""All that is stored. Instants are Unix time; times in a lecture are seconds from its start."""

from typing import Annotated, Any

from sqlalchemy import JSON, Double, ForeignKey, Index, MetaData, false, text, true
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship

Id = Annotated[int, mapped_column(primary_key=True)]
Key = Annotated[str, mapped_column(primary_key=True)]
Yes = Annotated[bool, mapped_column(server_default=true())]
No = Annotated[bool, mapped_column(server_default=false())]
Count = Annotated[int, mapped_column(server_default="0")]


def _owner(table: str) -> ForeignKey:
    return ForeignKey(f"{table}.id", ondelete="CASCADE")


class Table(DeclarativeBase):
    type_annotation_map = {float: Double}  # noqa: RUF012
    # Named constraints, because a migration can only alter what it can name.
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_name)s",
            "ix": "ix_%(table_name)s_%(column_0_name)s",
        }
    )


class SiteSetting(Table):
    __tablename__ = "site_settings"
    name: Mapped[Key]
    value: Mapped[str]


class User(Table):
    __tablename__ = "users"
    id: Mapped[Id]
    email: Mapped[str | None] = mapped_column(unique=True)
    name: Mapped[str]
    password_hash: Mapped[str | None]
    is_admin: Mapped[bool]
    can_teach: Mapped[Yes]
    is_active: Mapped[Yes]
    is_email_verified: Mapped[No]


class OutsideIdentity(Table):
    __tablename__ = "outside_identities"
    issuer: Mapped[Key]
    subject: Mapped[Key]
    user_id: Mapped[int] = mapped_column(_owner("users"), index=True)
    user: Mapped[User] = relationship(lazy="joined")


class SignIn(Table):
    """One browser's sign-in. Kept here so that signing out ends it, even for a copied cookie."""

    __tablename__ = "sign_ins"
    token_hash: Mapped[Key]
    user_id: Mapped[int] = mapped_column(_owner("users"), index=True)
    expires_at: Mapped[float]
    user: Mapped[User] = relationship(lazy="joined")


class Invitation(Table):
    __tablename__ = "invitations"
    token_hash: Mapped[Key]
    is_admin: Mapped[bool]
    expires_at: Mapped[float]
    can_teach: Mapped[Yes]
    email: Mapped[str | None]
    is_email_verified: Mapped[No]
    course_id: Mapped[int | None] = mapped_column(_owner("courses"))
    course_role: Mapped[str | None]
    maker_id: Mapped[int | None] = mapped_column(_owner("users"))


class PasswordReset(Table):
    __tablename__ = "password_resets"
    token_hash: Mapped[Key]
    user_id: Mapped[int] = mapped_column(_owner("users"))
    expires_at: Mapped[float]
    maker_id: Mapped[int | None] = mapped_column(_owner("users"))
    user: Mapped[User] = relationship(lazy="joined", foreign_keys=user_id)


class SpentToken(Table):
    """For a day: a used nonce, an ended visit, or an erased learner's key."""

    __tablename__ = "spent_tokens"
    token_hash: Mapped[Key]
    at: Mapped[float]


class Teaching:
    """Set on a course. A lecture keeps those that it began with."""

    threshold: Mapped[int]
    sensitivity: Mapped[str] = mapped_column(server_default="normal")
    cameras: Mapped[Yes]
    check_in_minutes: Mapped[int] = mapped_column(server_default="0")


class Course(Teaching, Table):
    __tablename__ = "courses"
    id: Mapped[Id]
    title: Mapped[str]
    code: Mapped[str] = mapped_column(unique=True)
    simulated: Mapped[bool]
    time_zone: Mapped[str | None]
    is_open: Mapped[Yes]  # to guests; otherwise only to its roster
    staff: Mapped[list["Staff"]] = relationship(lazy="selectin", order_by="Staff.user_id")


class Staff(Table):
    __tablename__ = "staff"
    course_id: Mapped[int] = mapped_column(_owner("courses"), primary_key=True)
    user_id: Mapped[int] = mapped_column(_owner("users"), primary_key=True, index=True)
    role: Mapped[str]
    user: Mapped[User] = relationship(lazy="joined")


class RosterEntry(Table):
    __tablename__ = "roster"
    __table_args__ = (Index("roster_by_email", "course_id", "email"),)
    key: Mapped[Key]
    course_id: Mapped[int] = mapped_column(_owner("courses"))
    name: Mapped[str]
    email: Mapped[str | None]
    student_id: Mapped[str | None]


class Platform(Table):
    __tablename__ = "platforms"
    id: Mapped[Id]
    name: Mapped[str]
    issuer: Mapped[str]
    client_id: Mapped[str]
    deployments: Mapped[str]
    sign_on_url: Mapped[str]
    keys_url: Mapped[str]


class PlatformCourse(Table):
    __tablename__ = "platform_courses"
    platform_id: Mapped[int] = mapped_column(_owner("platforms"), primary_key=True)
    context: Mapped[Key]
    course_id: Mapped[int] = mapped_column(_owner("courses"))


class Lecture(Teaching, Table):
    __tablename__ = "lectures"
    __table_args__ = (
        Index(
            "one_running_lecture_a_course",
            "course_id",
            unique=True,
            sqlite_where=text("ended_at IS NULL"),
            postgresql_where=text("ended_at IS NULL"),
        ),
    )
    id: Mapped[Id]
    course_id: Mapped[int] = mapped_column(_owner("courses"), index=True)
    title: Mapped[str]
    started_at: Mapped[float]
    ended_at: Mapped[float | None]
    is_locked: Mapped[No]
    removed: Mapped[list[str] | None] = mapped_column(JSON(none_as_null=True))  # hashes of keys
    is_trial: Mapped[No]
    recording: Mapped[str | None]
    offset_s: Mapped[Count]  # the lecture time at which the transcript and the recording begin
    # What it ran with.
    model: Mapped[str]
    coefficients: Mapped[dict[str, float]] = mapped_column(JSON)
    # Its summary. `most_present` is null until the lecture has been summed up.
    mean_score: Mapped[float | None]
    mean_answer: Mapped[float | None]
    most_present: Mapped[int | None]
    present_s: Mapped[Count]  # summed over learners
    read_s: Mapped[Count]
    digest: Mapped[dict[str, Any] | None] = mapped_column(JSON(none_as_null=True), deferred=True)
    agreement: Mapped[dict[str, int] | None] = mapped_column(JSON(none_as_null=True))  # `Sums`
    course: Mapped[Course] = relationship(lazy="joined")


class StoredFigures:
    """Null where nobody could be read."""

    score: Mapped[float | None]
    boredom: Mapped[float | None]
    engagement: Mapped[float | None]
    confusion: Mapped[float | None]
    frustration: Mapped[float | None]


class ClassBucket(StoredFigures, Table):
    __tablename__ = "buckets"
    lecture_id: Mapped[int] = mapped_column(_owner("lectures"), primary_key=True)
    start: Mapped[int] = mapped_column(primary_key=True)
    read: Mapped[int]
    present: Mapped[int]
    spread: Mapped[float | None]
    turnover: Mapped[float] = mapped_column(server_default="0")
    lost: Mapped[Count]
    slower: Mapped[Count]
    faster: Mapped[Count]
    got_it: Mapped[Count]


class StoredAlert(Table):
    __tablename__ = "alerts"
    lecture_id: Mapped[int] = mapped_column(_owner("lectures"), primary_key=True)
    raised_at: Mapped[int] = mapped_column(primary_key=True)
    kind: Mapped[Key]
    source: Mapped[Key]
    since: Mapped[int]
    score: Mapped[float | None]
    usual: Mapped[float | None]
    affected: Mapped[int | None]
    read: Mapped[int]
    present: Mapped[int]
    recovered_at: Mapped[int | None]
    lapsed_at: Mapped[int | None]
    dismissed_at: Mapped[int | None]


class StoredMarker(Table):
    __tablename__ = "markers"
    id: Mapped[Id]
    lecture_id: Mapped[int] = mapped_column(_owner("lectures"), index=True)
    at: Mapped[int]
    kind: Mapped[str]
    label: Mapped[str]


class StoredCheckIn(Table):
    __tablename__ = "check_ins"
    lecture_id: Mapped[int] = mapped_column(_owner("lectures"), primary_key=True)
    at: Mapped[int] = mapped_column(primary_key=True)
    present: Mapped[int]
    answers: Mapped[int]
    counts: Mapped[list[int] | None] = mapped_column(JSON(none_as_null=True))


class Transcript(Table):
    __tablename__ = "transcripts"
    lecture_id: Mapped[int] = mapped_column(_owner("lectures"), primary_key=True)
    # Start, end, speaker and text. The speaker is an instructor's id, or null.
    cues: Mapped[list[Any]] = mapped_column(JSON)


class Learner(Table):
    """Only someone who shared by name. The others are never more than a count."""

    __tablename__ = "learners"
    key: Mapped[Key]
    course_id: Mapped[int] = mapped_column(_owner("courses"), index=True)
    name: Mapped[str]
    simulated: Mapped[bool]


class NamedRecord:
    lecture_id: Mapped[int] = mapped_column(_owner("lectures"), primary_key=True, sort_order=-2)
    learner_key: Mapped[str] = mapped_column(
        ForeignKey("learners.key", ondelete="CASCADE"), primary_key=True, index=True, sort_order=-1
    )


class LearnerBucket(NamedRecord, StoredFigures, Table):
    """Only while a lecture runs; its end packs these into attendances."""

    __tablename__ = "learner_buckets"
    __table_args__ = ({"sqlite_with_rowid": False},)  # a learner's rows lie together, for packing
    start: Mapped[int] = mapped_column(primary_key=True)


class Attendance(NamedRecord, Table):
    __tablename__ = "attendances"
    present_s: Mapped[int]
    read_s: Mapped[int]
    mean_score: Mapped[float | None]
    # Little-endian float32 rows of start, score and the four states; NaN where unknown.
    timeline: Mapped[bytes] = mapped_column(deferred=True)
    learner: Mapped[Learner] = relationship(lazy="joined")


class Wording(Table):
    __tablename__ = "wordings"
    id: Mapped[Key]  # the text's hash
    text: Mapped[str]


class Consent(NamedRecord, Table):
    __tablename__ = "consents"
    at: Mapped[int]
    wording_id: Mapped[str | None] = mapped_column(
        ForeignKey("wordings.id")
    )  # null from other clients


def _about(table: str) -> ForeignKey:
    return ForeignKey(f"{table}.id", ondelete="SET NULL")


class AuditEntry(Table):
    __tablename__ = "audit_log"
    id: Mapped[Id]
    at: Mapped[float] = mapped_column(index=True)
    via: Mapped[str]
    action: Mapped[str]
    detail: Mapped[str]
    actor_id: Mapped[int | None] = mapped_column(_about("users"))
    person_id: Mapped[int | None] = mapped_column(_about("users"))
    course_id: Mapped[int | None] = mapped_column(_about("courses"))
    lecture_id: Mapped[int | None] = mapped_column(_about("lectures"), index=True)
    actor: Mapped[User | None] = relationship(lazy="joined", foreign_keys=actor_id)
    person: Mapped[User | None] = relationship(lazy="joined", foreign_keys=person_id)
    course: Mapped[Course | None] = relationship(lazy="joined")
    lecture: Mapped[Lecture | None] = relationship(lazy="joined")
