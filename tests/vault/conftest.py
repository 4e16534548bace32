"""Both databases behind one fixture. `.ci/run` starts a PostgreSQL server and sets TEST_POSTGRES."""

from contextlib import ExitStack, closing

import pytest

from nymgate.vault.sqlcipher import SqlCipherDatabase
from nymgate.vault.store import Vault

KEY = "ab" * 32


@pytest.fixture(params=["sqlcipher", "postgres"])
def connect(request, tmp_path):
    """Opens the one database of this test, as often as there are processes to imitate."""
    with ExitStack() as stack:
        if request.param == "sqlcipher":
            yield lambda key=KEY: stack.enter_context(closing(SqlCipherDatabase(tmp_path / "vault.db", key)))
        else:
            url = request.getfixturevalue("postgres_url")
            from nymgate.vault.postgres import PostgresDatabase

            yield lambda key=KEY: stack.enter_context(closing(PostgresDatabase(url, key)))


@pytest.fixture
def vault(connect):
    return Vault(connect())
