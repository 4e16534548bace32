"""Shadow mode changes nothing, stores nothing, counts, and says so."""

import json
import sys

import pytest
from starlette.responses import JSONResponse, Response, StreamingResponse

from nymgate.app.proxy.shadow import shadow_notice
from nymgate.app.settings import load_settings
from nymgate.vault import upkeep
from nymgate.vault.callers import Key
from tests.app.server.test_gateway import bearer, new_key, run
from tests.app.server.test_reloading import serve
from tests.rig import ANN, MAIL, OTHER_MAIL, assistant, eventually, say, user

WARNING = "shadow mode: nothing is protected"


@pytest.fixture
def audit(tmp_path, monkeypatch):
    """Gives the lines of the audit log, once there are so many."""
    path = tmp_path / "audit"
    monkeypatch.setenv("NYMGATE_AUDIT_LOG", str(path))

    def lines(count):
        assert eventually(lambda: path.read_text().count("\n") == count)
        assert "thorvald" not in path.read_text().lower()
        return list(map(json.loads, path.read_text().splitlines()))

    return lines


@pytest.mark.parametrize(
    ("path", "field"),
    [
        ("/v1/chat/completions", '"messages": [{"role": "user", "content": "TEXT"}]'),
        ("/v1/messages", '"messages": [{"role": "user", "content": "TEXT"}]'),
        ("/api/chat", '"messages": [{"role": "user", "content": "TEXT"}]'),
        ("/v1/responses", '"previous_response_id": "resp_new_to_the_vault", "input": "TEXT"'),
        ("/v1/embeddings", '"input": ["TEXT"]'),
    ],
)
def test_both_directions_pass_byte_for_byte(start, upstream, path, field):
    body = f'{{ "model":"m",\n"top_p": 1.00, {field} }}'.replace("TEXT", f"{ANN} \\u0438 {MAIL}").encode()
    reply = [b': ping\r\n\r\ndata: {"a":  "[EMA', b'IL_1]"}\n\n', b"data: not JSON \xff"]
    upstream.script = lambda _: StreamingResponse(iter(reply), media_type="text/event-stream")
    response = start(shadow=True).post(path, content=body)
    assert (upstream.requests[-1]._body, response.content) == (body, b"".join(reply))
    headers = [response.headers[f"x-nymgate-{name}"] for name in ("masked", "would-mask", "warning")]
    assert headers == ["0", "2", WARNING]


def test_values_are_counted_apart_from_masked_ones_and_not_stored(either_store, audit, start):
    proxy = start(shadow=True)
    proxy.chat([user(f"{ANN} {MAIL}"), assistant("Noted."), user(OTHER_MAIL)], "work", stream=True)
    [entry] = audit(1)
    expected = {"shadow": True, "masked": {}, "would_mask": {"PERSON": 1, "EMAIL": 2}, "new": {"EMAIL": 1}}
    assert entry == entry | expected | {"would_refuse": None, "outcome": "ok", "upstream": "default"}
    metrics = proxy.get("/metrics").text
    assert 'nymgate_would_mask_total{type="EMAIL"} 2.0' in metrics
    assert 'nymgate_shadow_requests_total{would_refuse="no"} 1.0' in metrics
    assert "nymgate_masked_total{" not in metrics
    assert upkeep.conversations(proxy.service.masker.vault) == []


@pytest.mark.parametrize(
    ("messages", "code"),
    [
        ([user(MAIL)], "blocked_by_policy"),
        ([user(f"BREAK THE DETECTOR {ANN}")], "detector_failed"),
        ([], "invalid_request"),
        ([user("long " * 1000)], "request_too_large"),
    ],
)
def test_what_would_be_refused_is_forwarded_and_noted(audit, start, upstream, caplog, messages, code):
    upstream.script = say("ok")
    assert start(shadow=True, types={"EMAIL": "block"}, max_characters=2000).chat(messages).status_code == 200
    assert upstream.seen[-1]["messages"] == messages
    assert audit(1)[0]["would_refuse"] == code
    assert "thorvald" not in caplog.text.lower()


def test_an_upstreams_error_and_a_resumed_stream_pass_as_they_are(start, upstream):
    upstream.script = lambda _: Response("<h1>Busy</h1>", 429, {"retry-after": "7"}, "text/html")
    response = start(shadow=True).get("/v1/responses/resp_1?stream=true&starting_after=4&name=Ann")
    assert (response.status_code, response.text, response.headers["retry-after"]) == (429, "<h1>Busy</h1>", "7")
    assert upstream.requests[-1].url.query == "stream=true&starting_after=4"


@pytest.mark.parametrize("general", [False, True])
def test_a_policy_outranks_the_general_setting(start, upstream, monkeypatch, general):
    monkeypatch.setenv("NYMGATE_POLICIES", json.dumps({"other": {"shadow": not general}, "same": {}}))
    proxy = start(shadow=general)
    for policy, is_shadow in (("other", not general), ("same", general)):
        key = new_key(policy, "--policy", policy)
        response = proxy.chat(MAIL, key=key)
        assert upstream.texts == [MAIL if is_shadow else "[EMAIL_1]"]
        assert response.headers.get("x-nymgate-warning") == (WARNING if is_shadow else None)
        assert proxy.get("/ui/api/session", headers=bearer(key)).json()["shadow"] is is_shadow


def test_keys_limits_and_routing_by_model_still_hold(start, upstream, monkeypatch):
    monkeypatch.setenv("NYMGATE_POLICIES", json.dumps({"few": {"models": ["m", "o"]}}))
    other = {"url": f"{upstream.url}/other", "key": "sk-other", "models": ["o"]}
    proxy = start(shadow=True, user_header="x-user", upstreams={"other": other})
    key = new_key("ann", "--policy", "few", "--rate", "5")
    replies = [proxy.chat("hi", key=key, headers={"x-user": "ann-id"}, model=model) for model in ("m", "o", "large")]
    replies += [proxy.chat("hi", key=key, models=["large"]), proxy.chat("hi", key="wrong")]
    replies += [proxy.post("/v1/chat/completions", content="{", headers=bearer(key)), proxy.chat("hi", key=key)]
    assert [reply.status_code for reply in replies] == [200, 200, 403, 403, 401, 403, 429]
    assert [it.headers.get("authorization") for it in upstream.requests] == [None, "Bearer sk-other"]
    assert not any(secret in str([it.headers for it in upstream.requests]) for secret in (key, "ann-id"))


@pytest.mark.parametrize("shadow", [False, True])
def test_a_model_under_a_key_in_capitals_is_held_to_the_policy(start, upstream, shadow):
    """Servers that are written in Go, such as Ollama, read `Model` as `model`."""
    proxy = start(shadow=shadow, policies={"few": {"models": ["m"]}})
    key = proxy.service.keys.create(Key("ann", "few"))
    assert [proxy.chat("hi", key=key, Model=model).status_code for model in ("m", "large")] == [200, 403]


def test_the_mask_api_and_the_page_still_mask(start, upstream):
    proxy, headers = start(shadow=True), bearer(new_key("ann")) | {"x-conversation-id": "work"}
    assert proxy.post("/mask", json={"text": MAIL}, headers=headers).json()["text"] == "[EMAIL_1]"
    assert "[EMAIL_1]" in proxy.post("/ui/api/mask", json={"text": MAIL}, headers=headers).text
    proxy.post("/ui/api/send", json={"text": MAIL, "model": "m"}, headers=headers)
    assert set(upstream.texts) == {"[EMAIL_1]"}


@pytest.mark.parametrize(
    ("general", "policy", "said"),
    [
        (False, None, None),
        (True, None, "nothing is protected. "),
        (False, True, "nothing is protected under these policies: hr. "),
        (True, False, "nothing is protected, except under these policies: hr. "),
    ],
)
def test_the_notice_says_whom_it_concerns(general, policy, said):
    notice = shadow_notice(load_settings(shadow=general, policies={"hr": {"shadow": policy}}))
    assert said in notice if said else not notice


def test_the_commands_say_that_nothing_is_protected(upstream, monkeypatch):
    monkeypatch.setenv("NYMGATE_SHADOW", "true")
    monkeypatch.setenv("NYMGATE_DETECTORS", "rules")
    upstream.script = lambda _: JSONResponse({"data": [{"id": "m"}]})
    assert "nothing is protected" in run("doctor", "--upstream", upstream.url, "--port", "0")
    assert "nothing is protected" in run("run", "--upstream", upstream.url, "--", sys.executable, "-c", "")
    with serve(upstream) as (server, _):
        assert server.stdout.readline().startswith("Unmasked requests go to")
        assert "nothing is protected" in server.stdout.readline()
