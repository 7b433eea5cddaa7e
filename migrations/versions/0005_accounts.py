"""Accounts, and an owner for what they store."""

import secrets

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "accounts",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("name", sa.Text, nullable=False, unique=True),
        sa.Column("password_hash", sa.Text, nullable=False),
        sa.Column("created_at", sa.DateTime, nullable=False),
    )
    op.create_table(
        "credentials",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("digest", sa.Text, nullable=False, unique=True),
        sa.Column(
            "account_id",
            sa.Text,
            sa.ForeignKey("accounts.id", ondelete="CASCADE"),
            nullable=False,
            index=True,
        ),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("expires_at", sa.DateTime),
        sa.Column("created_at", sa.DateTime, nullable=False),
    )
    op.create_table(
        "sign_in_attempts",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("name_digest", sa.Text, nullable=False),
        sa.Column("address", sa.Text, nullable=False),
        sa.Column("created_at", sa.DateTime, nullable=False),
    )
    table = op.create_table(
        "secrets",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("value", sa.Text, nullable=False),
    )
    op.bulk_insert(table, [{"name": "cookies", "value": secrets.token_urlsafe(32)}])
    # Not in a batch: SQLite would drop the old `concordances`, and every view and label with it.
    for owned in ("concordances", "corpora", "comparisons", "jobs"):
        op.add_column(owned, sa.Column("owner_id", sa.Text, nullable=False, server_default=""))
    with op.batch_alter_table("corpora") as corpora:
        corpora.drop_constraint("uq_corpora_name", type_="unique")
        corpora.create_unique_constraint("uq_corpora_owner_id_name", ["owner_id", "name"])
