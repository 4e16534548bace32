"""Sign-in by tokens of an issuer on loopback."""

import asyncio
import json
import logging
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from starlette.responses import JSONResponse

from nymgate.app.failure import Failure
from nymgate.app.proxy.service import Service
from nymgate.app.server.routes import create_app
from nymgate.app.settings import SettingError, load_settings
from tests.app.server.test_gateway import bearer, new_key, run
from tests.app.server.test_reloading import serve
from tests.rig import MAIL, OTHER_MAIL, content_of, eventually, say, serving

jwt = pytest.importorskip("jwt")
rsa = pytest.importorskip("cryptography.hazmat.primitives.asymmetric.rsa")
ec = pytest.importorskip("cryptography.hazmat.primitives.asymmetric.ec")

KEYS = {
    "old": ("RS256", rsa.generate_private_key(65537, 2048)),
    "new": ("ES256", ec.generate_private_key(ec.SECP256R1())),
}
UNPUBLISHED = rsa.generate_private_key(65537, 2048)
ANN_ID = "248289761001"


class Issuer:
    def __init__(self):
        self.url, self.published, self.discovery = "", ["old"], {}
        self.is_up, self.may_answer, self.calls = True, threading.Event(), 0
        self.may_answer.set()

    async def __call__(self, scope, receive, send):
        self.calls += 1
        await asyncio.to_thread(self.may_answer.wait, 30)
        documents = {
            "/staff/.well-known/openid-configuration": {"issuer": self.url, "jwks_uri": f"{self.url}keys"}
            | self.discovery,
            "/staff/keys": {"keys": list(map(self.public, self.published))},
        }
        await JSONResponse(documents[scope["path"]], 200 if self.is_up else 503)(scope, receive, send)

    def public(self, name):
        algorithm, key = KEYS[name]
        return jwt.get_algorithm_by_name(algorithm).to_jwk(key.public_key(), as_dict=True) | {"kid": name}

    def token(self, kid="old", signer=None, lasts=300, **changes):
        claims = {"iss": self.url, "aud": "nymgate", "sub": ANN_ID, "exp": time.time() + lasts} | changes
        algorithm, key = signer or KEYS[kid]
        given = {name: value for name, value in claims.items() if value is not None}
        return jwt.encode(given, key, algorithm, {"kid": kid} if kid else None)


@pytest.fixture
def issuer(monkeypatch):
    monkeypatch.setattr("nymgate.app.oidc._PAUSE_SECONDS", 0)
    issuer = Issuer()
    with serving(issuer, lifespan="off") as port:
        issuer.url = f"http://127.0.0.1:{port}/staff/"
        issuer.setting = {"issuer": issuer.url, "audience": "nymgate"}
        monkeypatch.setenv("NYMGATE_OIDC", json.dumps(issuer.setting))
        yield issuer
        issuer.may_answer.set()


def status(proxy, token):
    return proxy.chat("hi", key=token).status_code


def test_a_renewed_token_keeps_its_conversations_and_nobody_else_gets_them(either_store, issuer, start, upstream):
    proxy = start(user_header="x-user")
    upstream.script = say("[EMAIL_1]")
    assert content_of(proxy.chat(MAIL, "work", issuer.token())) == MAIL
    assert content_of(start().chat("Again", "work", issuer.token(lasts=600, aud=["mail", "nymgate"]))) == MAIL
    for token in (issuer.token(sub="бен"), new_key("webui")):
        assert content_of(proxy.chat(OTHER_MAIL, "work", token, {"x-user": ANN_ID})) == OTHER_MAIL
    assert proxy.get("/ui/api/session", headers=bearer(issuer.token(sub="бен"))).json()["user"] == "бен"


def test_a_public_address_needs_no_key_and_lets_in_only_tokens(issuer, upstream, monkeypatch):
    monkeypatch.setenv("NYMGATE_HOST", "0.0.0.0")
    with serve(upstream) as (_, proxy):
        assert [status(proxy, token) for token in (issuer.token(), "sk-any")] == [200, 401]
        assert [proxy.get(path).status_code for path in ("/metrics", "/ui/api/session")] == [401, 401]


def test_the_page_opens_without_any_gateway_key_and_corrections_are_the_subjects(issuer, proxy, upstream):
    assert "will ask for" in run("ui", "--no-open", "--port", str(proxy.base_url.port))
    correction = {"action": "mask", "text": "Kestrel", "kind": "ORG"}
    proxy.post("/ui/api/correct", json=correction, headers=bearer(issuer.token())).raise_for_status()
    for token, sent in ((issuer.token(lasts=600), "[ORG_1]"), (issuer.token(sub="ben"), "Kestrel")):
        proxy.chat("Kestrel", key=token)
        assert upstream.texts == [sent]


def test_a_leaver_is_forgotten_by_their_subject(either_store, issuer, proxy, upstream):
    upstream.script, tokens = say("[EMAIL_1]"), [issuer.token(sub="анна"), issuer.token(sub="ben")]
    for token in tokens:
        proxy.chat(MAIL, "work", token)
    forgotten = proxy.post("/admin/forget", json={"user": "анна"}, headers=bearer(new_key("ops", "--admin")))
    assert forgotten.json()["conversations"] == 1
    assert [content_of(proxy.chat("Again", "work", token)) for token in tokens] == ["[EMAIL_1]", MAIL]


def test_wrong_tokens_are_refused_with_the_cause(issuer, proxy, upstream):
    head, _, signature = issuer.token().split(".")
    cases = [
        (issuer.token(lasts=-60), "has expired"),
        (issuer.token(nbf=time.time() + 600), "not valid yet"),
        (issuer.token(aud="mail"), "another audience"),
        (issuer.token(iss=issuer.url + "other"), "another issuer"),
        (issuer.token(iss=None), "another issuer"),
        *((issuer.token(**{claim: None}), "lacks one of the claims") for claim in ("aud", "exp", "sub")),
        (issuer.token(sub=f"ben\n{ANN_ID}"), "subject"),
        (issuer.token(sub=""), "subject"),
        (issuer.token(sub=7), "malformed"),
        (issuer.token(signer=("RS256", UNPUBLISHED)), "signature is wrong"),
        (f"{head}.{issuer.token(sub='ben').split('.')[1]}.{signature}", "signature is wrong"),
        (issuer.token(signer=KEYS["new"]), "malformed"),
        (issuer.token(signer=("none", None)), "algorithm"),
        (issuer.token(signer=("HS256", json.dumps(issuer.public("old")["n"]))), "algorithm"),
        (issuer.token(signer=("RS512", KEYS["old"][1])), "algorithm"),
        (issuer.token("new"), "no such signing key"),
        (issuer.token(_claim_names={"groups": "src1"}), "points to its groups"),
        ("a.b.c", "malformed"),
        ("sk-provider", "sign-in token"),
    ]
    for token, cause in cases:
        refused = proxy.chat("hi", key=token)
        assert (refused.status_code, cause in refused.text) == (401, True), (cause, refused.text)
    assert upstream.seen == []
    assert [proxy.get(path).status_code for path in ("/v1/models", "/metrics", "/ui/api/session")] == [401] * 3
    for path in ("/metrics", "/admin/conversations"):
        assert proxy.get(path, headers=bearer(issuer.token())).status_code == 403
    assert status(proxy, issuer.token(kid=None, signer=KEYS["old"])) == 200


def test_a_new_key_works_at_once_and_a_withdrawn_one_stops(issuer, proxy, monkeypatch):
    assert [status(proxy, issuer.token()) for _ in range(3)] == [200] * 3
    assert issuer.calls == 2
    issuer.published = ["old", "new"]
    assert [status(proxy, issuer.token(kid)) for kid in ("new", "old")] == [200, 200]
    issuer.published = ["new"]
    monkeypatch.setattr("nymgate.app.oidc._FRESH_SECONDS", 0)
    assert [status(proxy, issuer.token(kid)) for kid in ("old", "new")] == [401, 200]


def test_known_keys_last_for_a_while_when_the_issuer_is_down(issuer, proxy, monkeypatch):
    admin = new_key("ops", "--admin")
    assert status(proxy, issuer.token()) == 200
    issuer.is_up = False
    assert proxy.post("/admin/reload", headers=bearer(admin)).is_success
    monkeypatch.setattr("nymgate.app.oidc._FRESH_SECONDS", 0)
    assert [status(proxy, issuer.token(kid)) for kid in ("old", "new")] == [200, 503]
    monkeypatch.setattr("nymgate.app.oidc._USABLE_SECONDS", 0)
    assert [status(proxy, token) for token in (issuer.token(), admin)] == [503, 200]


def test_a_slow_issuer_holds_up_only_those_who_need_it(issuer, proxy, monkeypatch):
    monkeypatch.setattr("nymgate.app.oidc._FETCH_SECONDS", 30)
    assert status(proxy, issuer.token()) == 200
    issuer.may_answer.clear()
    issuer.published = ["old", "new"]
    with ThreadPoolExecutor(5) as pool:
        waiting = [pool.submit(status, proxy, issuer.token("new")) for _ in range(5)]
        assert eventually(lambda: len(proxy.service.running) == 5)
        assert status(proxy, issuer.token()) == 200
        issuer.may_answer.set()
    assert [future.result() for future in waiting] == [200] * 5
    assert issuer.calls <= 6


@pytest.mark.parametrize(
    ("name", "claims", "expected"),
    [
        ("groups", {"groups": ["staff", "people"]}, 403),
        ("groups", {"groups": "people"}, 403),
        ("groups", {"groups": ["staff"]}, 200),
        ("groups", {}, 200),
        ("realm_access.roles", {"realm_access": {"roles": ["people"]}}, 403),
        ("https://corp.example/groups", {"https://corp.example/groups": ["people"]}, 403),
    ],
)
def test_the_tokens_groups_choose_the_policy(issuer, start, name, claims, expected):
    proxy = start(
        oidc=issuer.setting | {"groups_claim": name},
        policies={"hr": {"types": {"EMAIL": "block"}}, "open": {"shadow": True}},
        group_policies={"pilot": "open", "people": "hr"},
        group_header="x-groups",
    )
    response = proxy.chat(MAIL, key=issuer.token(**claims), headers={"x-groups": "pilot"})
    assert (response.status_code, response.headers.get("x-nymgate-warning")) == (expected, None)


def test_each_subject_has_limits_of_their_own(either_store, issuer, start):
    proxy = start(user_rate=1)
    assert [status(proxy, issuer.token(sub=name)) for name in ("ann", "ann", "ben")] == [200, 429, 200]


@pytest.mark.parametrize("shadow", [False, True])
def test_a_token_is_neither_forwarded_nor_logged(issuer, start, upstream, tmp_path, caplog, shadow):
    caplog.set_level(logging.DEBUG, "nymgate")
    proxy = start(
        shadow=shadow, audit_log=tmp_path / "audit", unmasked_routes=["/v1/other"], forward_headers=["api-key"]
    )
    token, expired = issuer.token(), issuer.token(lasts=-60)
    upstream.script = lambda _: JSONResponse({"data": []})
    body = {"model": "m", "messages": [{"role": "user", "content": "hi"}]}
    for headers in (bearer(token), {"x-api-key": token}, {"api-key": token}, bearer(token) | {"api-key": token}):
        replies = [proxy.post(path, json=body, headers=headers) for path in ("/v1/messages", "/v1/other")]
        assert all(reply.is_success for reply in (*replies, proxy.get("/v1/models", headers=headers)))
    refusal = proxy.chat("hi", key=expired).text
    assert eventually(lambda: (tmp_path / "audit").read_text().count("\n") == 13)
    written = str([it.headers for it in upstream.requests]) + caplog.text + (tmp_path / "audit").read_text() + refusal
    assert [secret for secret in (ANN_ID, *token.split("."), *expired.split(".")) if secret in written] == []


def test_a_reload_does_not_leave_the_gateway_open(issuer, few_names, monkeypatch):
    async def reload_without_oidc():
        gateway = create_app(Service(load_settings()), load_settings)
        monkeypatch.delenv("NYMGATE_OIDC")
        with pytest.raises(Failure, match="anyone would be let in"):
            await gateway.reload()
        new_key("ops")
        assert (await gateway.reload()).changed == ["oidc"]
        await gateway.service.close()

    asyncio.run(reload_without_oidc())


@pytest.mark.parametrize(
    "change",
    [{"issuer": "http://login.corp.example"}, {"algorithms": ["HS256"]}, {"algorithms": ["none"]}, {"audience": ""}],
)
def test_unsafe_settings_are_refused(change):
    with pytest.raises(SettingError, match=f"oidc.{min(change)}"):
        load_settings(oidc={"issuer": "https://login.corp.example", "audience": "nymgate"} | change)


@pytest.mark.parametrize(
    ("state", "algorithms", "said"),
    [
        ({}, ["RS256"], "publishes its keys"),
        ({}, ["ES256"], "Its keys are for RS256"),
        ({"is_up": False}, ["RS256"], "HTTP 503"),
        ({"published": []}, ["RS256"], "no usable signing key"),
        ({"discovery": {"issuer": "https://login.corp.example"}}, ["RS256"], "calls itself"),
        ({"discovery": {"jwks_uri": None}}, ["RS256"], "no https:// address"),
    ],
)
def test_doctor_asks_the_issuer(issuer, upstream, monkeypatch, state, algorithms, said):
    vars(issuer).update(state)
    monkeypatch.setenv("NYMGATE_OIDC", json.dumps(issuer.setting | {"algorithms": algorithms}))
    monkeypatch.setenv("NYMGATE_DETECTORS", "rules")
    upstream.script = lambda _: JSONResponse({"data": [{"id": "m"}]})
    output = run("doctor", "--upstream", upstream.url, "--port", "0", status=int(said != "publishes its keys"))
    assert said in " ".join(output.split())
