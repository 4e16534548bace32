"""Changing the settings of a running proxy."""

import asyncio
import os
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager

import pytest
from starlette.responses import StreamingResponse

from nymgate.app.server.reloading import NEED_RESTART
from nymgate.app.settings import Settings
from tests.app.server.test_gateway import bearer, new_key
from tests.rig import ANN, MAIL, Client, FewNames, chunk, content_of, echo, eventually, frame, user

posix_only = pytest.mark.skipif(os.name == "nt", reason="Windows has no SIGHUP")


@pytest.fixture
def config(tmp_path, monkeypatch):
    path = tmp_path / "config.yaml"
    path.write_text("terms: {PROJECT: [Heron]}")
    monkeypatch.setenv("NYMGATE_CONFIG", str(path))
    return path


def reload(proxy, admin):
    return proxy.post("/admin/reload", headers=bearer(admin))


@contextmanager
def paused_stream(proxy, upstream, key):
    """A reply that stops in the middle of a placeholder until the block ends, and must then arrive whole."""
    resumed = threading.Event()

    async def frames():
        yield frame(chunk(content="Dear [EMA"))
        await asyncio.to_thread(resumed.wait, 30)
        yield frame(chunk("stop", content="IL_1]")) + frame("[DONE]")

    upstream.script = lambda _: StreamingResponse(frames(), media_type="text/event-stream")
    body = {"model": "m", "messages": [user(MAIL)], "stream": True}
    with proxy.stream("POST", "/v1/chat/completions", json=body, headers=bearer(key)) as response:
        upstream.script = echo
        try:
            yield
        finally:
            resumed.set()
        response.read()
    assert content_of(response) == f"Dear {MAIL}"


def test_terms_policies_and_upstreams_change_under_a_running_stream(either_store, config, start, upstream, tmp_path):
    proxy, admin, terms = start(), new_key("ops", "--admin"), tmp_path / "terms.txt"
    assert content_of(proxy.chat(f"Heron, Osprey, {ANN}", "work", admin)) == f"Heron, Osprey, {ANN}"
    terms.write_text("Heron\nOsprey")
    config.write_text(f"""
        terms: {{PROJECT: {terms}}}
        policies: {{hr: {{types: {{EMAIL: block}}}}}}
        upstreams: {{other: {{url: "{upstream.url}/other", models: [o]}}}}""")
    strict = new_key("hr", "--policy", "hr")
    assert proxy.chat(MAIL, key=strict).json()["error"]["code"] == "unknown_policy"
    with paused_stream(proxy, upstream, admin):
        assert reload(proxy, admin).json() == {"changed": ["policies", "terms", "upstreams"], "need_restart": []}
        assert proxy.chat(MAIL, key=strict).json()["error"]["code"] == "blocked_by_policy"
    assert content_of(proxy.chat(f"Heron, Osprey, {ANN}", "work", admin, model="o")) == f"Heron, Osprey, {ANN}"
    assert upstream.texts == ["[PROJECT_1], [PROJECT_2], [PERSON_1]"]
    assert upstream.requests[-1].url.path == "/v1/other/chat/completions"
    terms.write_text("Curlew")
    assert reload(proxy, admin).json()["changed"] == []
    proxy.chat("Curlew", key=admin)
    assert upstream.texts == ["[PROJECT_1]"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("upstream_key: 'sk-secret\nterms: {", "not valid YAML"),
        ("upstream_key: sk-secret\ntrems: {}", "did you mean terms"),
        ("terms: {PROJECT: /no/such/terms.txt}", "terms.txt can't be read"),
        ("patterns: {TICKET: '('}", "TICKET"),
        ("ca_bundle: /no/such/ca.pem", "ca_bundle"),
        ("detector_options: {rules: {colour: red}}", "'rules' can't be loaded"),
        (None, "config.yaml can't be read"),
    ],
)
def test_a_bad_file_changes_nothing_and_says_why(config, start, upstream, content, cause):
    proxy, admin = start(), new_key("ops", "--admin")
    config.write_text(content) if content else config.unlink()
    refused = reload(proxy, admin)
    assert (refused.status_code, refused.json()["error"]["code"]) == (422, "reload_failed")
    assert cause in refused.text
    assert "sk-secret" not in refused.text
    proxy.chat("Heron", key=admin)
    assert upstream.texts == ["[PROJECT_1]"]
    assert proxy.get("/readyz").status_code == 200


def test_settings_that_need_a_restart_are_named_until_then(config, start):
    proxy, admin = start(), new_key("ops", "--admin")
    config.write_text("terms: {PROJECT: [Heron]}\nport: 1\nretention_days: 1\nmax_body_mb: 0.001")
    assert reload(proxy, admin).json() == {"changed": ["max_body_mb"], "need_restart": ["port", "retention_days"]}
    assert reload(proxy, admin).json() == {"changed": [], "need_restart": ["port", "retention_days"]}
    assert proxy.chat("a" * 2000, key=admin).status_code == 413
    assert Settings.model_fields.keys() >= NEED_RESTART


def test_a_detector_is_loaded_again_only_if_its_options_change(config, start, monkeypatch):
    built = []
    monkeypatch.setattr(FewNames, "__init__", lambda _, **options: built.append(options), raising=False)
    proxy, admin = start(), new_key("ops", "--admin")
    config.write_text("profile: strict")
    assert reload(proxy, admin).is_success
    assert built == [{}]
    config.write_text("detector_options: {few-names: {size: 2}}")
    assert reload(proxy, admin).is_success
    assert built == [{}, {"size": 2}]


def test_requests_from_before_a_reload_count_against_max_requests(config, start, upstream):
    proxy, admin = start(), new_key("ops", "--admin")
    config.write_text("max_requests: 1")
    with paused_stream(proxy, upstream, admin):
        assert reload(proxy, admin).is_success
        assert proxy.chat("hi", key=admin).json()["error"]["code"] == "overloaded"


def test_only_an_admin_reloads(proxy):
    assert proxy.post("/admin/reload").status_code == 403
    assert reload(proxy, new_key("ann")).status_code == 403


@contextmanager
def serve(upstream, **options):
    command = [sys.executable, "-m", "nymgate", "serve", "--port", "0", "--upstream", upstream.url]
    environment = os.environ | {"NYMGATE_DETECTORS": "rules", "PYTHONUNBUFFERED": "1"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment, **options) as server:
        try:
            origin = server.stdout.readline().split()[-1].removesuffix("/v1")
            with Client(base_url=origin, timeout=60, trust_env=False) as proxy:
                yield server, proxy
        finally:
            server.kill()


@posix_only
def test_sighup_reloads(config, upstream, tmp_path):
    log = tmp_path / "log"
    with log.open("w") as file, serve(upstream, stderr=file) as (server, proxy), paused_stream(proxy, upstream, "one"):
        for content, said in (
            ("terms: {", "not valid YAML"),
            ("terms: {BIRD: [Osprey]}\nlog_level: error", "log_level"),
        ):
            config.write_text(content)
            server.send_signal(signal.SIGHUP)
            assert eventually(lambda said=said: said in log.read_text())
        proxy.chat("Heron, Osprey")
        assert upstream.texts == ["Heron, [BIRD_1]"]


@posix_only
def test_closing_the_terminal_still_stops_the_proxy(config, upstream):
    window, terminal = os.openpty()
    with serve(upstream, stderr=terminal) as (server, proxy):
        assert proxy.get("/healthz").is_success
        os.close(terminal)
        os.close(window)
        server.send_signal(signal.SIGHUP)
        assert server.wait(30) == 0
