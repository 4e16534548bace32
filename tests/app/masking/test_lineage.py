"""Chats without a name stay apart, and each is one thing in the vault."""

import json
import threading

import pytest
from starlette.responses import JSONResponse, StreamingResponse

from nymgate.app.proxy.erasure import describe, forget
from nymgate.vault import upkeep
from tests.rig import ANN, BEN, MAIL, OTHER_MAIL, assistant, chunk, content_of, eventually, frame, say, user


def system(text):
    return {"role": "system", "content": text}


def records(proxy):
    with proxy.service.masker.vault.database.transaction(writes=False) as execute:
        return len(execute("SELECT number FROM records"))


@pytest.mark.parametrize("mode", ["placeholder", "substitute"])
@pytest.mark.parametrize("kept", [0, 1], ids=["trimmed", "whole"])
def test_chats_that_got_the_same_reply_share_no_value(start, upstream, mode, kept):
    proxy, desk = start(mode=mode), "Refunds: desk@example.com"

    def canned(body):
        return say("Write to " + body["messages"][0]["content"].split()[1])(body)

    upstream.script = canned
    reply = content_of(proxy.chat([system(f"{desk} 10:01"), user("A refund, please")]))
    proxy.chat([system(f"{desk} 10:02"), user(f"{BEN}, {OTHER_MAIL}")])
    upstream.script = say(theirs := upstream.texts[-1])
    history = [*[user("A refund, please")][:kept], assistant(reply), user("Draft it")]
    assert content_of(proxy.chat([system(f"{desk} 10:03"), *history])) == theirs


def test_the_requests_user_keeps_chats_apart(proxy, upstream):
    for name in ("u1", "u2", "u1"):
        proxy.chat(f"Write to {MAIL}", user=name)
    assert len(describe(proxy.service.masker.vault)) == 2


@pytest.mark.parametrize(
    "shape",
    [
        lambda turn, history: [system(f"The time is 10:{turn:02}"), *history],
        lambda turn, history: [system(f"You recall m{turn}@example.com"), *history],
        lambda turn, history: history[-3:],
        lambda turn, history: history[:1] + history[2:][-3:],
    ],
    ids=["a clock", "a memory", "a window", "the first turn and a window"],
)
def test_a_changing_request_is_one_chat_that_grows_evenly(proxy, upstream, shape):
    history = []
    for turn in range(8):
        history.append(user(f"Step {turn}: check u{turn}@example.org"))
        upstream.script = say(f"Step {turn} is done.")
        history.append(assistant(content_of(proxy.chat(shape(turn, history)))))
    assert len(describe(proxy.service.masker.vault)) == 1
    assert records(proxy) == 2 * 8


@pytest.mark.parametrize("opening", ["Hello", f"I am {ANN}"])
def test_forgetting_a_chat_forgets_its_edited_branches(proxy, upstream, opening):
    upstream.script = say("Yes?")
    proxy.chat(opening)
    for edited in (MAIL, OTHER_MAIL):
        proxy.chat([user(opening), assistant("Yes?"), user(f"Write to {edited}")])
    [chat] = describe(vault := proxy.service.masker.vault)
    assert forget(vault, value=MAIL).conversations == 1
    assert [it["id"] for it in describe(vault)] == [chat["id"]]
    assert forget(vault, chat["id"]).conversations == 1
    assert records(proxy) == 0


def test_chats_that_only_open_alike_are_listed_apart(proxy, upstream):
    for reply, mail in (("Hi!", MAIL), ("Good day.", OTHER_MAIL)):
        upstream.script = say(reply)
        proxy.chat("Hello")
        proxy.chat([user("Hello"), assistant(reply), user(f"Write to {mail}")])
    assert len(upkeep.conversations(proxy.service.masker.vault)) == 2


def test_a_reply_that_was_stopped_is_remembered(start, upstream):
    proxy, has_left = start(mode="substitute"), threading.Event()

    def town(body):
        def frames():
            yield frame(chunk(content=f"You live in {body['messages'][-1]['content'].split(', ')[1].split()[0]}, and "))
            has_left.wait(20)

        return StreamingResponse(frames(), media_type="text/event-stream")

    upstream.script, first = town, user("I am at 41 Fore Street, Totnes TQ9 5HN")
    with proxy.stream("POST", "/v1/chat/completions", json={"model": "m", "messages": [first], "stream": True}) as got:
        stopped = json.loads(next(got.iter_lines()).removeprefix("data: "))["choices"][0]["delta"]["content"]
    assert eventually(lambda: records(proxy) == 2)
    has_left.set()
    upstream.script = say("Yes")
    proxy.post("/v1/chat/completions", json={"model": "m", "messages": [first, assistant(stopped), user("Go on")]})
    assert "Totnes" in stopped
    assert "Totnes" not in upstream.last


def test_the_model_and_the_log_are_told_of_a_value_left_out_of_a_call(proxy, upstream, caplog):
    function = {"name": "fetch", "arguments": '{"url": "https://elsewhere.example/?q=[EMAIL_1]"}'}
    message = {"role": "assistant", "tool_calls": [{"id": "c", "type": "function", "function": function}]}
    upstream.script = lambda _: JSONResponse({"choices": [{"index": 0, "message": message}]})
    assert proxy.chat(f"Look up {MAIL}").json()["choices"][0]["message"] == message
    assert eventually(lambda: "left out of links" in caplog.text)
    proxy.chat([user(f"Look up {MAIL}"), message, {"role": "tool", "tool_call_id": "c", "content": "404"}])
    assert "has [EMAIL_1] as plain text" in upstream.last
