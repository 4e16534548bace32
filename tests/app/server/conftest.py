import pytest


@pytest.fixture(params=["sqlcipher", "postgres"])
def either_store(request, monkeypatch):
    """The proxy and the commands of this test use each kind of vault in turn."""
    if request.param == "postgres":
        monkeypatch.setenv("NYMGATE_DATABASE_URL", request.getfixturevalue("postgres_url"))
        monkeypatch.setenv("NYMGATE_VAULT_KEY", "ab" * 32)
