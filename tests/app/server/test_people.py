"""People who share a front end's key."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from starlette.responses import JSONResponse

from nymgate.app.settings import SettingError, load_settings
from tests.app.server.test_gateway import bearer, new_key
from tests.app.server.test_reloading import paused_stream
from tests.rig import MAIL, eventually

POLICIES = {"hr": {"types": {"EMAIL": "block"}}, "trial": {"shadow": True}, "busy": {"user_rate": 3}}


@pytest.fixture(autouse=True)
def team(monkeypatch):
    monkeypatch.setenv("NYMGATE_USER_HEADER", "X-User")
    monkeypatch.setenv("NYMGATE_POLICIES", json.dumps(POLICIES))


def statuses(proxy, key, people, **headers):
    return [proxy.chat("hi", key=key, headers={"x-user": person, **headers}).status_code for person in people]


def test_each_person_has_a_rate_of_their_own_on_all_replicas(either_store, start):
    replicas, key = [start(user_rate=3), start(user_rate=3)], new_key("webui")
    with ThreadPoolExecutor(8) as pool:
        anns = pool.map(lambda number: statuses(replicas[number % 2], key, ["ann"])[0], range(8))
    assert sorted(anns) == [200] * 3 + [429] * 5
    assert statuses(replicas[0], key, ["ben"]) == statuses(replicas[0], new_key("other"), ["ann"]) == [200]


def test_a_persons_refused_requests_use_none_of_the_keys(either_store, start):
    proxy, key = start(user_rate=1), new_key("webui", "--rate", "2")
    assert statuses(proxy, key, ["ann", "ann", "ann", "ben", "cat"]) == [200, 429, 429, 200, 429]
    assert "This key may make 2" in proxy.chat("hi", key=key, headers={"x-user": "cat"}).text


def test_each_person_has_a_concurrency_of_their_own(either_store, start, upstream):
    proxy, key = start(user_concurrency=1), new_key("webui")
    proxy.headers["x-user"] = "ann"
    with paused_stream(proxy, upstream, key):
        assert statuses(proxy, key, ["ann", "ben"]) == [429, 200]
    assert statuses(proxy, key, ["ann"]) == [200]


def test_old_leases_are_deleted_and_recent_ones_still_count(either_store, start, monkeypatch):
    proxy, key = start(user_rate=1), new_key("webui")
    assert statuses(proxy, key, ["ann"]) == [200]
    proxy.service.keys.drop_old_leases()
    assert statuses(proxy, key, ["ann"]) == [429]
    monkeypatch.setattr("nymgate.vault.callers._MINUTE", -1)
    proxy.service.keys.drop_old_leases()
    with proxy.service.masker.vault.database.transaction(writes=False) as execute:
        assert execute("SELECT count(*) FROM leases") == [(0,)]


def test_loading_the_page_or_a_front_end_uses_up_no_request(start, upstream):
    proxy, key, shared = start(user_rate=1), new_key("ann", "--rate", "1"), new_key("webui")
    upstream.script = lambda _: JSONResponse({"data": []})
    for name in ("session", "models", "activity", "corrections") * 2:
        assert proxy.get(f"/ui/api/{name}", headers=bearer(key)).status_code == 200
        assert proxy.get("/v1/models", headers=bearer(shared) | {"x-user": "ann"}).status_code == 200
    assert statuses(proxy, key, ["", ""]) == statuses(proxy, shared, ["ann", "ann"]) == [200, 429]


def with_groups(start, **settings):
    groups = {"people": "hr", "кадры": "hr", "pilot": "trial", "sales": "busy"}
    return start(group_header="X-Groups", front_end_keys=["webui"], **{"group_policies": groups} | settings)


@pytest.mark.parametrize(
    ("groups", "policy"),
    [
        (b"", None),
        (b"staff", None),
        (b"pilot", "trial"),
        (b"staff, pilot,people", "hr"),  # the order of the settings decides
        ("кадры".encode(), "hr"),
        (b"%D0%BA%D0%B0%D0%B4%D1%80%D1%8B", "hr"),
        (b"\xff", None),
    ],
)
def test_a_group_chooses_the_policy(start, upstream, tmp_path, groups, policy):
    proxy = with_groups(start, audit_log=tmp_path / "audit")
    response = proxy.chat(MAIL, key=new_key("webui"), headers={"x-user": "ann", "x-groups": groups})
    sent = upstream.texts if response.is_success else response.json()["error"]["code"]
    assert sent == {None: ["[EMAIL_1]"], "trial": [MAIL], "hr": "blocked_by_policy"}[policy]
    assert not any("x-groups" in request.headers for request in upstream.requests)
    assert json.loads(eventually((tmp_path / "audit").read_text))["policy"] == policy


def test_a_group_outranks_the_keys_policy_and_brings_its_limits(start):
    proxy, key = with_groups(start, user_rate=1), new_key("webui", "--policy", "hr")
    assert proxy.chat(MAIL, key=key, headers={"x-user": "ben", "x-groups": "staff"}).status_code == 403
    assert statuses(proxy, key, ["ann"] * 4, **{"x-groups": "sales"}) == [200, 200, 200, 429]


def test_only_a_front_end_chooses_a_policy(start, upstream):
    proxy, key = with_groups(start, group_policies={"*": "trial"}), new_key("ann")
    refused = proxy.chat(MAIL, key=key, headers={"x-groups": "pilot"})
    assert (refused.status_code, refused.json()["error"]["code"]) == (403, "group_header_not_allowed")
    proxy.chat(MAIL, key=key)
    proxy.chat(MAIL, key=new_key("webui"))
    assert [body["messages"][-1]["content"] for body in upstream.seen] == ["[EMAIL_1]", MAIL]


def test_a_request_that_names_nobody_can_be_refused(start, upstream):
    proxy = start(require_user_header=True)
    assert statuses(proxy, "any", ["", "ann"]) == [403, 200]
    key, admin = new_key("webui"), new_key("ops", "--admin")
    assert proxy.chat("hi", key=key).json()["error"]["code"] == "user_header_needed"
    assert proxy.post("/mask", json={"text": "hi"}, headers=bearer(key)).status_code == 403
    on_the_page = bearer(key) | {"x-conversation-id": "page-a"}
    assert proxy.post("/ui/api/send", json={"text": "hi", "model": "m"}, headers=on_the_page).status_code == 403
    assert len(upstream.seen) == 1
    upstream.script = lambda _: JSONResponse({"data": []})
    for path in ("/v1/models", "/metrics", "/admin/conversations", "/ui/api/session", "/readyz"):
        assert proxy.get(path, headers=bearer(admin)).status_code == 200, path
    proxy = start(require_user_header=True, front_end_keys=["webui"])
    assert [proxy.chat("hi", key=it).status_code for it in (key, admin)] == [403, 200]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"user_header": None, "require_user_header": True}, "needs user_header"),
        ({"user_header": None}, "need user_header or oidc"),
        ({"group_policies": {"people": "hr"}}, "needs group_header or oidc"),
        ({"group_header": "x-groups", "group_policies": {"people": "typo"}}, "no policy named typo"),
        ({"group_header": "x-groups", "group_policies": {"*": "busy", "people": "hr"}}, "must come last"),
    ],
)
def test_a_setting_that_could_never_apply_is_refused(settings, cause):
    with pytest.raises(SettingError, match=cause):
        load_settings(**settings)
