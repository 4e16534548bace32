import os
import uuid
from contextlib import ExitStack
from functools import partial

import pytest
from hypothesis import HealthCheck, settings

from nymgate.app.proxy.service import Service
from nymgate.app.server.routes import create_app
from nymgate.app.settings import load_settings
from nymgate.detectors import registry
from tests.rig import Client, Upstream, serving

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def private_folders(monkeypatch, tmp_path):
    """No test reads the developer's settings, or touches their vault or key."""
    for name in [name for name in os.environ if name.startswith("NYMGATE_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("NYMGATE_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.setenv("NYMGATE_VAULT_KEY_FILE", str(tmp_path / "keys" / "vault.key"))


@pytest.fixture(autouse=True)
def no_pause_between_attempts(monkeypatch):
    monkeypatch.setattr("nymgate.app.trusted.model._PAUSE", 0)


@pytest.fixture
def few_names(monkeypatch):
    """The rules and `FewNames` are the detectors."""
    monkeypatch.setitem(registry._BUILT_IN, "few-names", "tests.rig:FewNames")
    monkeypatch.setenv("NYMGATE_DETECTORS", "rules,few-names")


@pytest.fixture(scope="session")
def upstream_server():
    upstream = Upstream()
    with serving(upstream, lifespan="off") as port:
        upstream.url = f"http://127.0.0.1:{port}/v1"
        yield upstream


@pytest.fixture
def upstream(upstream_server):
    upstream_server.reset()
    return upstream_server


@pytest.fixture
def start(upstream, few_names):
    """Starts a proxy with some settings, and gives a client of it."""
    with ExitStack() as stack:

        def start(**overrides):
            read_settings = partial(load_settings, **{"upstream": upstream.url, **overrides})
            service = Service(read_settings())
            port = stack.enter_context(serving(create_app(service, read_settings)))
            client = stack.enter_context(Client(base_url=f"http://127.0.0.1:{port}", timeout=60, trust_env=False))
            client.service = service
            return client

        yield start


@pytest.fixture
def proxy(start):
    return start()


@pytest.fixture(params=["sqlcipher", "postgres"])
def either_store(request, monkeypatch):
    """Runs a test of the proxy or of a command twice, once on each database."""
    if request.param == "postgres":
        monkeypatch.setenv("NYMGATE_DATABASE_URL", request.getfixturevalue("postgres_url"))
        monkeypatch.setenv("NYMGATE_VAULT_KEY", "ab" * 32)


@pytest.fixture
def postgres_url():
    """An empty database on the server that TEST_POSTGRES names."""
    if not (server := os.environ.get("TEST_POSTGRES")):
        pytest.skip("needs a PostgreSQL server: see .ci/run")
    psycopg = pytest.importorskip("psycopg")
    name = f"test_{uuid.uuid4().hex}"
    with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        yield f"{server}/{name}"
        connection.execute(f"DROP DATABASE {name} WITH (FORCE)")
