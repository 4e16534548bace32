import os
import secrets
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from nymgate.vault.callers import Key, Keys
from nymgate.vault.corrections import CorrectionStore
from nymgate.vault.errors import VaultError
from nymgate.vault.records import Passage
from nymgate.vault.schema import LASTING
from nymgate.vault.store import Vault

postgres = pytest.importorskip("nymgate.vault.postgres")
psycopg, PostgresDatabase = postgres.psycopg, postgres.PostgresDatabase


@pytest.fixture
def vault(postgres_url):
    with closing(Vault(PostgresDatabase(postgres_url, "ab" * 32))) as vault:
        yield vault


def test_the_server_sees_no_value_name_or_token(vault):
    vault.commit("caller", "a", None, [Passage("plain-marker", ())], may_branch=False, name="plain-marker")
    token = Keys(vault).create(Key("plain-marker"))
    CorrectionStore(vault).add("caller", "mask", "PERSON", "plain-marker")
    with vault.database.transaction(writes=False) as execute:
        stored = repr([execute(f"SELECT * FROM {table.name}") for table in LASTING])
    assert "caller" in stored
    assert not any(secret in stored for secret in ("plain-marker", token))


def test_a_record_moved_to_another_conversation_does_not_open(vault):
    theirs, mine = (vault.commit("caller", name, None, [Passage(name, ())], may_branch=False) for name in "ab")
    with vault.database.transaction(writes=True) as execute:
        execute(
            "UPDATE records SET body = (SELECT body FROM records WHERE conversation = ?) WHERE conversation = ?",
            [theirs.conversation, mine.conversation],
        )
    with pytest.raises(VaultError, match="altered"):
        vault.read(mine)


def test_a_malformed_url_is_not_quoted():
    with pytest.raises(VaultError, match="database_url") as caught:
        PostgresDatabase("postgres//me:hunter2@db", "ab" * 32)
    assert "hunter2" not in str(caught.value)


def work_at_once(vault):
    """Enough to open several connections, and for a driver to start preparing its statements."""

    def work(name):
        return vault.read(vault.commit("caller", name, None, [Passage(name, ())], may_branch=True))[0].digest

    names = list(map(str, range(100)))
    with ThreadPoolExecutor(12) as pool:
        assert list(pool.map(work, names)) == names


def test_it_works_through_pgbouncer_in_transaction_mode(postgres_url):
    if not (pooler := os.environ.get("TEST_PGBOUNCER")):
        pytest.skip("needs PgBouncer: see .ci/run")
    url = f"{pooler}/{postgres_url.rpartition('/')[2]}"
    with closing(Vault(PostgresDatabase(url, "ab" * 32))) as vault:
        work_at_once(vault)
        vault.database.rekey("cd" * 32)
    assert postgres.inspect(url, "cd" * 32) is False


def test_no_request_fails_after_the_idle_connections_are_cut(vault, postgres_url):
    work_at_once(vault)
    with psycopg.connect(postgres_url, autocommit=True) as admin:
        cut = admin.execute(
            """SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity
            WHERE datname = current_database() AND pid <> pg_backend_pid()"""
        )
        assert cut.fetchall()
    work_at_once(vault)


def test_only_the_first_start_needs_the_right_to_create(postgres_url):
    role = f"role_{secrets.token_hex(8)}"
    url = f"{postgres_url}?options=-crole%3D{role}"
    with psycopg.connect(postgres_url, autocommit=True) as admin:
        admin.execute(f"CREATE ROLE {role}; REVOKE CREATE ON SCHEMA public FROM PUBLIC")
        try:
            with pytest.raises(VaultError, match="CREATE on the schema"):
                PostgresDatabase(url, "ab" * 32)
            PostgresDatabase(postgres_url, "ab" * 32).close()
            admin.execute(f"GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA public TO {role}")
            with closing(Vault(PostgresDatabase(url, "ab" * 32))) as vault:
                work_at_once(vault)
        finally:
            admin.execute(f"DROP OWNED BY {role}; DROP ROLE {role}")
