"""Markers, check-ins, signals and the kinds of alert"""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    for table in ("courses", "lectures"):
        for name, kind, default in (
            ("sensitivity", sa.String(), "normal"),
            ("cameras", sa.Boolean(), sa.true()),
            ("check_in_minutes", sa.Integer(), "0"),
        ):
            op.add_column(table, sa.Column(name, kind, nullable=False, server_default=default))
    op.add_column("lectures", sa.Column("mean_answer", sa.Double()))
    op.add_column("lectures", sa.Column("agreement", sa.JSON()))

    op.add_column("buckets", sa.Column("spread", sa.Double()))
    op.add_column("buckets", sa.Column("turnover", sa.Double(), nullable=False, server_default="0"))
    for name in ("lost", "slower", "faster", "got_it"):
        op.add_column("buckets", sa.Column(name, sa.Integer(), nullable=False, server_default="0"))

    with op.batch_alter_table("alerts") as alerts:  # so far, all were of one kind
        alerts.add_column(
            sa.Column("kind", sa.String(), nullable=False, server_default="threshold")
        )
        alerts.add_column(sa.Column("source", sa.String(), nullable=False, server_default="camera"))
        alerts.add_column(sa.Column("usual", sa.Double()))
        for name in ("affected", "lapsed_at", "dismissed_at"):
            alerts.add_column(sa.Column(name, sa.Integer()))
    with op.batch_alter_table("alerts") as alerts:
        alerts.alter_column("kind", server_default=None)
        alerts.alter_column("source", server_default=None)
        alerts.alter_column("score", nullable=True)
        alerts.drop_constraint("pk_alerts", type_="primary")
        alerts.create_primary_key("pk_alerts", ["lecture_id", "raised_at", "kind", "source"])

    op.create_table(
        "markers",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("lecture_id", sa.Integer(), _lecture(), nullable=False, index=True),
        sa.Column("at", sa.Integer(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("label", sa.String(), nullable=False),
    )
    op.create_table(
        "check_ins",
        sa.Column("lecture_id", sa.Integer(), _lecture(), primary_key=True),
        sa.Column("at", sa.Integer(), primary_key=True),
        sa.Column("present", sa.Integer(), nullable=False),
        sa.Column("answers", sa.Integer(), nullable=False),
        sa.Column("counts", sa.JSON()),
    )


def _lecture() -> sa.ForeignKey:
    return sa.ForeignKey("lectures.id", ondelete="CASCADE")
