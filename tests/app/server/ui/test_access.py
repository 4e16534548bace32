"""Who may open the page, and what each caller is shown."""

import logging

import pytest

from nymgate.app.server.routes import _PAGE_ROUTES
from nymgate.app.server.ui import tokens
from nymgate.vault.callers import Key
from tests.rig import ANN, MAIL, eventually

ROUTES = [(method, f"/ui/api/{name}") for method, name in map(str.split, _PAGE_ROUTES)]


def code_of(response):
    return response.status_code, response.json()["error"]["code"]


def test_every_data_route_needs_the_token_even_on_loopback(proxy):
    assert {code_of(proxy.request(*route)) for route in ROUTES} == {(401, "page_token_needed")}


def test_only_a_fresh_token_of_this_vault_opens_the_page(start, call, tmp_path):
    proxy, other = start(), start(data_dir=tmp_path / "other")
    vault = proxy.service.masker.vault
    expired = tokens.issue(vault, -1)
    prefix, expiry, signature = expired.split(".")
    prolonged = f"{prefix}.{int(expiry) + 9999}.{signature}"
    bad = [expired, prolonged, tokens.issue(other.service.masker.vault), f"{prefix}.{'9' * 5000}.0", "é".encode(), ""]
    assert {call(proxy, "session", headers={tokens.HEADER: token}).status_code for token in bad} == {401}
    assert call(proxy, "session").status_code == 200


def test_the_token_never_goes_upstream_or_into_a_log(start, call, upstream, caplog):
    caplog.set_level(logging.DEBUG, "nymgate")
    proxy = start(forward_headers=[tokens.HEADER])
    token = tokens.issue(proxy.service.masker.vault)
    assert proxy.chat("hello", key=token).status_code == 401
    call(proxy, "send", {"text": "hello", "model": "m"}, key="sk-mine")
    [request] = upstream.requests
    assert request.headers["authorization"] == "Bearer sk-mine"
    assert "nym-page" not in str(request.headers) + caplog.text


def test_a_gateway_takes_its_keys_and_not_the_token(proxy, call, upstream):
    key = proxy.service.keys.create(Key("ann"))
    assert code_of(call(proxy, "session")) == code_of(call(proxy, "session", key="x")) == (401, "gateway_key_needed")
    assert call(proxy, "session", key=key, headers={tokens.HEADER: ""}).json()["key"] == "ann"
    call(proxy, "send", {"text": "hello", "model": "m"}, key=key)
    assert "authorization" not in upstream.requests[0].headers
    assert proxy.get("/ui/").status_code == 200


def test_switched_off_there_is_nothing(start, call):
    proxy = start(ui=False)
    assert call(proxy, "session").status_code == 404
    proxy.service.keys.create(Key("ann"))
    routes = [*ROUTES, ("GET", "/ui"), ("GET", "/ui/"), ("GET", "/ui/main.js")]
    assert {proxy.request(*route).status_code for route in routes} == {404}


def test_only_the_pages_own_origin_gets_in_and_only_to_its_routes(proxy, call):
    own = {"origin": str(proxy.base_url).rstrip("/")}
    assert call(proxy, "session", headers=own).status_code == 200
    assert proxy.chat("hello", headers=own).status_code == 403
    for origin in ("https://example.org", "null", "http://127.0.0.1:1"):
        assert call(proxy, "session", headers={"origin": origin}).status_code == 403
    assert call(proxy, "session", headers={"host": "example.org", "origin": "http://example.org"}).status_code == 421


def test_everything_under_the_page_has_its_security_headers(proxy):
    statuses = {"/ui": 307, "/ui/": 200, "/ui/main.js": 200, "/ui/..%2Ftokens.py": 404, "/ui/api/activity": 401}
    for path, status in statuses.items():
        response = proxy.get(path)
        policy = response.headers["content-security-policy"]
        assert response.status_code == status
        assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy and "unsafe" not in policy
        assert (response.headers["cache-control"], response.headers["referrer-policy"]) == ("no-store", "no-referrer")


@pytest.mark.parametrize("callers", ["client keys", "gateway keys", "a key and its user"])
def test_a_caller_sees_and_changes_only_their_own(start, call, callers):
    proxy = start(user_header="x-user")
    mine, theirs = {"key": "one"}, {"key": "two"}
    if callers != "client keys":
        mine, theirs = ({"key": proxy.service.keys.create(Key(name))} for name in ("ann", "ben"))
    if callers == "a key and its user":
        theirs = mine | {"headers": {"x-user": "ben"}}
    proxy.chat(f"Write to {ANN}", "c", **theirs)
    assert eventually(lambda: call(proxy, "activity", **theirs).json()["requests"])
    [conversation] = call(proxy, "activity", **theirs).json()["conversations"]

    assert call(proxy, "activity", **mine).json() == {"requests": [], "conversations": [], "older": 0, "next": None}
    assert call(proxy, "restore", {"text": "[PERSON_1]"}, **mine).status_code == 404
    assert call(proxy, "forget", {"id": conversation["id"]}, **mine).status_code == 404
    assert ANN in call(proxy, "restore", {"text": "[PERSON_1]"}, **theirs).text
    assert call(proxy, "forget", {"id": conversation["id"]}, **theirs).status_code == 200
    assert call(proxy, "restore", {"text": "[PERSON_1]"}, **theirs).status_code == 404


def test_a_key_can_neither_list_nor_undo_anothers_corrections(proxy, call):
    ann, ben = (proxy.service.keys.create(Key(name)) for name in ("ann", "ben"))
    added = call(proxy, "correct", {"action": "mask", "text": "Kestrel", "kind": "ORG"}, key=ann).json()
    assert call(proxy, "corrections", key=ben).json() == {"corrections": [], "inherited": 0}
    assert call(proxy, "undo", {"id": added["id"]}, key=ben).json() == {"undone": False}
    assert [it["text"] for it in call(proxy, "corrections", key=ann).json()["corrections"]] == ["Kestrel"]


def test_activity_is_bounded_and_holds_no_value_polling_or_stranger(start, call, tmp_path):
    proxy = start(audit_log=tmp_path / "audit", types={"IP": "block"})
    for _ in range(55):
        proxy.post("/v1/nothing")
    proxy.chat(f"{ANN}, {MAIL} and [ORG_4]", key="", headers={"authorization": ""})
    call(proxy, "preview", {"text": ANN})
    proxy.chat("hello", key="nym-wrong")
    call(proxy, "send", {"text": "from 81.2.69.160", "model": "m"})
    assert eventually(lambda: call(proxy, "activity").json()["requests"][0]["route"] == "/ui/api/send")

    response = call(proxy, "activity")
    refused, chat, *rest = response.json()["requests"]
    assert (refused["outcome"], refused["is_refusal"]) == ("blocked_by_policy", True)
    assert (chat["masked"], chat["restored"], chat["is_refusal"]) == ({"PERSON": 1, "EMAIL": 1}, 2, False)
    assert chat["added_seconds"] > 0 and len(rest) == 48
    assert ANN not in response.text and MAIL not in response.text
    assert len((tmp_path / "audit").read_text().splitlines()) == 58


def test_send_is_held_to_the_keys_policy_and_rate_but_typing_is_free(start, call, upstream):
    proxy = start(policies={"small": {"models": ["m"]}})
    key = proxy.service.keys.create(Key("ann", "small", requests_a_minute=2))
    assert {call(proxy, "preview", {"text": ANN}, key=key).status_code for _ in range(4)} == {200}
    sent = [call(proxy, "send", {"text": ANN, "model": model}, key=key).status_code for model in ("big", "m", "m")]
    assert (sent, len(upstream.seen)) == ([403, 200, 429], 1)
