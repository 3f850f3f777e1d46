"""Who made a one-time link, so that it can end with their rights"""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    for table in ("invitations", "password_resets"):
        with op.batch_alter_table(table) as batch_op:
            batch_op.add_column(sa.Column("maker_id", sa.Integer()))
            batch_op.create_foreign_key(
                f"fk_{table}_maker_id", "users", ["maker_id"], ["id"], ondelete="CASCADE"
            )
