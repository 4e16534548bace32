"""The tables of the vault, in SQL that SQLite and PostgreSQL both take."""

from typing import NamedTuple

MIGRATIONS: tuple[tuple[str, ...], ...] = (
    (
        "CREATE TABLE secrets (name TEXT PRIMARY KEY, body BYTEA NOT NULL)",
        """CREATE TABLE conversations (id TEXT PRIMARY KEY, caller TEXT NOT NULL, head INTEGER NOT NULL,
            updated DOUBLE PRECISION NOT NULL, body BYTEA NOT NULL)""",
        "CREATE INDEX conversations_by_age ON conversations (updated)",
        """CREATE TABLE records (conversation TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
            number INTEGER NOT NULL, body BYTEA NOT NULL, PRIMARY KEY (conversation, number))""",
        """CREATE TABLE anchors (digest TEXT PRIMARY KEY,
            conversation TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE, number INTEGER NOT NULL)""",
        "CREATE INDEX anchors_by_conversation ON anchors (conversation)",
        "CREATE TABLE keys (digest TEXT PRIMARY KEY, active_name TEXT UNIQUE, body BYTEA NOT NULL)",
        """CREATE TABLE leases (id TEXT PRIMARY KEY, holder TEXT NOT NULL, started DOUBLE PRECISION NOT NULL,
            expires DOUBLE PRECISION NOT NULL)""",
        "CREATE INDEX leases_by_holder ON leases (holder, started)",
    ),
    (
        """CREATE TABLE corrections (owner TEXT NOT NULL, id TEXT NOT NULL, made DOUBLE PRECISION NOT NULL,
            body BYTEA NOT NULL, PRIMARY KEY (owner, id))""",
    ),
    (
        """CREATE TABLE messages (conversation TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
            id TEXT NOT NULL, made DOUBLE PRECISION NOT NULL, body BYTEA NOT NULL, PRIMARY KEY (conversation, id))""",
    ),
)
"""The schema's version is the number of steps applied. A released step never changes: add one."""


class Table(NamedTuple):
    name: str
    key: tuple[str, ...]
    others: tuple[str, ...]
    """A last column named `body` is sealed, and bound to the table and key of its row."""
    since: int = 1
    """The version of the schema that added it."""


LASTING = (
    Table("secrets", ("name",), ("body",)),
    Table("conversations", ("id",), ("caller", "head", "updated", "body")),
    Table("records", ("conversation", "number"), ("body",)),
    Table("anchors", ("digest",), ("conversation", "number")),
    Table("keys", ("digest",), ("active_name", "body")),
    Table("corrections", ("owner", "id"), ("made", "body"), since=2),
    Table("messages", ("conversation", "id"), ("made", "body"), since=3),
)
"""What a copy of the vault holds, each table after those that it refers to."""
