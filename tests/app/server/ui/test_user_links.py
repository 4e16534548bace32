"""A user behind a front end's key reaches their own data, and nothing else."""

import time

import pytest

from nymgate.vault.callers import Key
from tests.rig import ANN, BEN

pytestmark = pytest.mark.usefixtures("either_store")


@pytest.fixture
def proxy(start):
    return start(user_header="x-user")


@pytest.fixture
def link(proxy, call):
    key = proxy.service.keys.create(Key("chat", is_admin=True))
    for name, text in (("Оля", ANN), ("ben", BEN)):
        proxy.chat(text, key=key, headers={"x-user": name.encode()})
    assert call(proxy, "link", key=key, content=b"{}").status_code == 400
    return call(proxy, "link", key=key, headers={"x-user": "Оля".encode()}, content=b"{}").json()["key"]


def test_a_link_opens_its_users_data_whatever_the_header_says(proxy, call, link):
    as_ben = {"key": link, "headers": {"x-user": "ben"}}
    assert call(proxy, "session", **as_ben).json()["user"] == "Оля"
    [chat] = call(proxy, "activity?values=1", **as_ben).json()["conversations"]
    assert [value["text"] for value in chat["values"]] == [ANN]
    assert call(proxy, "forget", {"id": chat["id"]}, **as_ben).status_code == 200


def test_a_link_reaches_no_model_or_admin_route_and_makes_no_link(proxy, call, link, upstream):
    refused = [
        proxy.chat("Hello", key=link),
        proxy.get("/admin/conversations", headers={"authorization": f"Bearer {link}"}),
        call(proxy, "send", {"text": "Hello", "model": "m"}, key=link),
        call(proxy, "link", key=link, content=b"{}"),
    ]
    assert ({it.status_code for it in refused}, len(upstream.seen)) == ({403}, 2)


def test_a_link_ends_when_it_is_changed_or_expires_or_its_key_is_revoked(proxy, call, link, monkeypatch):
    for changed in (link[:-1], link.replace("user.W", "user.X"), "nym-user.", "nym-user.a.b"):
        assert call(proxy, "session", key=changed).status_code == 401
    with monkeypatch.context() as patch:
        patch.setattr(time, "time", lambda now=time.time: now() + 13 * 3600)
        assert call(proxy, "session", key=link).status_code == 401
    assert call(proxy, "session", key=link).status_code == 200
    proxy.service.keys.revoke("chat")
    assert call(proxy, "session", key=link).status_code == 401
