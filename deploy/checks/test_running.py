"""Each way to deploy, from the first key to one masked request."""

import ssl
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest
import trustme

from deploy.checks import files
from deploy.checks.image import Container, build
from tests.rig import Client, content_of, user

ENTRY = files.command("ENTRYPOINT")
SERVE = [*ENTRY, *files.command("CMD")]
HEALTH = files.command("HEALTHCHECK")
VAULT_KEY = "5e" * 32
TEXT = "Mrs Marjorie Fairweather is at m.f@example.org"


@contextmanager
def open_folder():
    """pytest's own folders are closed to other users."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        yield Path(folder)


@pytest.fixture(scope="module")
def image():
    with open_folder() as folder:
        build(folder)
        yield folder


@pytest.fixture
def container(image):
    with open_folder() as folder:
        yield Container(image, folder)


def first_key(container, *nymgate):
    made = container.run(*nymgate, "keys", "create", "admin", "--admin")
    assert made.returncode == 0, made.stderr
    return made.stdout.strip()


def assert_masks(container, upstream, key, host="localhost", authority=None):
    context = ssl.create_default_context()
    if authority:
        authority.configure_trust(context)
    url = f"{'https' if authority else 'http'}://127.0.0.1:{container.port}"
    with Client(base_url=url, verify=context, timeout=60, trust_env=False) as client:
        assert content_of(client.chat([user(TEXT)], key=key, headers={"host": host}, stream=True)) == TEXT
    assert upstream.texts == ["Mrs [PERSON_1] is at [EMAIL_1]"]


def test_compose(container, upstream):
    service = files.compose_service()
    container.mount(*(volume.partition(":")[2] for volume in service["volumes"]))
    container.variables |= service["environment"] | {"NYMGATE_UPSTREAM": upstream.url}
    refused = container.run(*SERVE)
    assert refused.returncode and "keys create" in refused.stderr
    key = first_key(container, *ENTRY)
    with container.serving(SERVE, HEALTH):
        assert_masks(container, upstream, key, host="nymgate:8787")


def test_sidecar(container, upstream):
    [sidecar] = files.sidecar_pod()["initContainers"]
    container.mount(*(mount["mountPath"] for mount in sidecar["volumeMounts"]))
    container.variables |= files.variables_of(sidecar, {"vault-key": VAULT_KEY, "upstream-key": "sk-provider"})
    container.variables["NYMGATE_UPSTREAM"] = upstream.url
    with container.serving(SERVE, sidecar["startupProbe"]["exec"]["command"]):
        assert container.run(*sidecar["livenessProbe"]["exec"]["command"]).returncode == 0
        assert container.run(*HEALTH, "/missing").returncode == 1
        assert_masks(container, upstream, "held-by-the-sidecar")
    assert upstream.requests[-1].headers["authorization"] == "Bearer sk-provider"


def test_chart(container, upstream, postgres_url):
    objects = files.chart("most", "--set", f"config.upstream={upstream.url}")
    pod = objects["Deployment"]["spec"]["template"]["spec"]
    [waiter], [proxy] = pod["initContainers"], pod["containers"]
    assert waiter["env"] == proxy["env"]
    secret = {"NYMGATE_DATABASE_URL": postgres_url, "NYMGATE_VAULT_KEY": VAULT_KEY}
    container.variables |= files.variables_of(proxy, secret)
    container.write("/etc/nymgate/config.yaml", objects["ConfigMap"]["data"]["config.yaml"])
    authority = trustme.CA()
    certificate = authority.issue_cert("127.0.0.1")
    container.write("/etc/tls/tls.crt", certificate.cert_chain_pems[0].bytes().decode())
    container.write("/etc/tls/tls.key", certificate.private_key_pem.bytes().decode())

    with container.running(*waiter["command"]) as waiting:
        assert "Waiting for the first key" in waiting.stdout.readline()
        key = first_key(container, "nymgate")
        assert waiting.wait(30) == 0
    with container.serving(SERVE, HEALTH):
        assert_masks(container, upstream, key, "llm.corp.example", authority)
        assert_masks(container, upstream, key, "team-nymgate.ai.svc:8787", authority)


def test_systemd(container, upstream):
    container.mount(*(f"/var/lib/{name}" for name in files.unit_setting("StateDirectory").split()))
    container.write("/etc/nymgate/config.yaml", (files.ROOT / "deploy/systemd/config.yaml").read_text())
    kept = {name: container.variables[name] for name in ("PATH", "HOME", "NYMGATE_PORT")}
    container.variables = kept | {"NYMGATE_UPSTREAM": upstream.url}
    key = first_key(container, "env", "NYMGATE_CONFIG=etc/nymgate/config.yaml", "nymgate")
    with container.serving(files.unit_setting("ExecStart").split(), HEALTH):
        assert_masks(container, upstream, key)
