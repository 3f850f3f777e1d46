"""Transcripts, recordings, and what the course's and the admin's pages need of a lecture"""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("courses", sa.Column("time_zone", sa.String()))
    op.add_column(
        "lectures", sa.Column("is_trial", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    op.add_column("lectures", sa.Column("recording", sa.String()))
    op.add_column("lectures", sa.Column("digest", sa.JSON()))
    for name in ("offset_s", "present_s", "read_s"):
        op.add_column("lectures", sa.Column(name, sa.Integer(), nullable=False, server_default="0"))
    for name in ("present", "read"):
        total = f"SELECT 5 * coalesce(sum({name}), 0) FROM buckets WHERE lecture_id = lectures.id"
        op.execute(f"UPDATE lectures SET {name}_s = ({total})")

    lecture = sa.ForeignKey("lectures.id", ondelete="CASCADE")
    op.create_table(
        "transcripts",
        sa.Column("lecture_id", sa.Integer(), lecture, primary_key=True),
        sa.Column("cues", sa.JSON(), nullable=False),
    )
