"""What the page is told of a caller's conversations and requests."""

import pytest
from starlette.responses import JSONResponse

from nymgate.app.proxy.erasure import forget
from nymgate.vault import upkeep
from tests.rig import ANN, BEN, MAIL, OTHER_MAIL, assistant, eventually, say, user

pytestmark = pytest.mark.usefixtures("either_store")


@pytest.fixture
def activity(proxy, call):
    return lambda query="": call(proxy, f"activity?values=1&{query}", key="one").json()


def texts_of(conversation):
    return [value["text"] for value in conversation["values"]]


def test_conversations_are_told_apart_by_their_values_and_requests_lead_to_them(proxy, activity):
    for text in (f"{ANN}, {MAIL}", BEN):
        proxy.chat(text)
    assert eventually(lambda: len(activity()["requests"]) == 2)
    conversations, requests = activity()["conversations"], activity()["requests"]
    assert [texts_of(it) for it in conversations] == [[BEN], [ANN, MAIL]]
    assert conversations[0]["values"] == [{"placeholder": "[PERSON_1]", "kind": "PERSON", "text": BEN}]
    assert [it["conversation"] for it in requests] == [it["id"] for it in conversations]


def test_a_title_goes_with_new_branches_and_is_erased_with_a_value_in_it(proxy, upstream, call, activity):
    upstream.script = say("Yes?")
    proxy.chat(ANN)
    [chat] = activity()["conversations"]
    assert call(proxy, "rename", {"id": chat["id"], "title": " Счёт для\nЗимина "}, key="one").status_code == 200
    assert call(proxy, "rename", {"id": chat["id"], "title": "Mine"}, key="two").status_code == 404
    assert call(proxy, "rename", {"id": chat["id"], "title": "a" * 201}, key="one").status_code == 400
    for edited in (MAIL, OTHER_MAIL):
        proxy.chat([user(ANN), assistant("Yes?"), user(edited)])
    shown = call(proxy, f"conversation?id={chat['id']}", key="one").json()
    assert (shown["title"], texts_of(shown)) == ("Счёт для Зимина", [ANN, OTHER_MAIL])
    forget(proxy.service.masker.vault, value="Зимин")
    assert [it["title"] for it in activity()["conversations"]] == [""]


def test_a_cyrillic_name_in_a_header_is_the_same_name_as_in_a_body(proxy, call, activity):
    proxy.chat(ANN, "Письмо".encode())
    assert [it["name"] for it in activity()["conversations"]] == ["Письмо"]
    assert texts_of(call(proxy, "conversation?name=Письмо", key="one").json()) == [ANN]
    body = {"text": "[PERSON_1]", "conversation": "Письмо"}
    assert proxy.post("/restore", json=body, headers={"authorization": "Bearer one"}).json()["text"] == ANN


def test_a_cyrillic_name_that_a_release_stored_garbled_goes_on(proxy, upstream, activity):
    body = {"text": ANN, "conversation": "Письмо".encode().decode("latin-1")}
    proxy.post("/mask", json=body, headers={"authorization": "Bearer one"})
    proxy.chat(BEN, "Письмо".encode())
    assert upstream.texts == ["[PERSON_2]"]
    assert [it["name"] for it in activity()["conversations"]] == ["Письмо"]


def test_pages_reach_every_conversation_although_one_is_deleted_meanwhile(proxy, activity):
    vault = proxy.service.masker.vault
    for number in range(103):
        vault.commit(vault.caller("one"), str(number), None, [], may_branch=False, name=f"c{number}")
    first = activity()
    upkeep.forget(vault, [first["conversations"][-1]["id"]])
    second = activity(f"after={first['next']}")
    assert (first["older"], second["older"], second["next"]) == (3, 0, None)
    assert [it["name"] for it in second["conversations"]] == ["c2", "c1", "c0"]
    assert [it["name"] for it in activity("prefix=c10")["conversations"]] == ["c102", "c101", "c100", "c10"]


@pytest.mark.parametrize("edited", [1, 2, 3])
@pytest.mark.parametrize("opening", ["Hello", f"I am {BEN}"])
def test_forget_deletes_the_branches_that_an_edit_left(proxy, upstream, call, activity, opening, edited):
    history = []
    for turn, text in enumerate([opening, f"Write to {ANN}", f"At {MAIL}", "Thanks"]):
        upstream.script = say(f"Reply {turn}")
        proxy.chat([*history, user(text)])
        history += [user(text), assistant(f"Reply {turn}")]
    proxy.chat([*history[: 2 * edited], user(f"No, write to {ANN} at {OTHER_MAIL}")])
    [chat] = activity()["conversations"]
    assert call(proxy, "forget", {"id": chat["id"]}, key="one").json() == {"also_in": []}
    assert upkeep.logs(proxy.service.masker.vault) == []


def test_forget_names_the_conversation_that_an_edit_of_the_first_message_left(proxy, call, activity):
    proxy.chat(ANN, key="two")
    for text in (BEN, f"Write to {ANN}", f"Please write to {ANN}"):
        proxy.chat(text)
    newer, older, _ = activity()["conversations"]
    assert call(proxy, "forget", {"id": newer["id"]}, key="one").json() == {"also_in": [older]}


def test_counts_leave_out_the_history_and_repeated_mentions(proxy, activity):
    first = f"{ANN} wrote. Answer {ANN}."
    proxy.chat(first)
    proxy.chat([user(first), assistant(first), user(f"At {MAIL}")])
    assert eventually(lambda: len(activity()["requests"]) == 2)
    assert [it["masked"] for it in activity()["requests"]] == [{"EMAIL": 1}, {"PERSON": 1}]


def test_lists_of_models_are_not_among_the_requests(proxy, upstream, activity):
    upstream.script = lambda body: say("Yes")(body) if body else JSONResponse({"data": [], "models": []})
    for path in ("/v1/models", "/v1/models/m", "/api/tags"):
        assert proxy.get(path, headers={"authorization": "Bearer one"}).status_code == 200
    proxy.chat("Hello")
    assert eventually(lambda: activity()["requests"])
    assert [it["route"] for it in activity()["requests"]] == ["/v1/chat/completions"]
