"""What is cached of a conversation's earlier turns must never change what is sent."""

import pytest

from nymgate import caches
from nymgate.app.formats.caching_walker import CachingWalker
from nymgate.app.formats.chat import Chat
from nymgate.app.masking.draft import Attached
from tests.rig import ANN, BEN, MAIL, assistant, content_of, user

TURNS = [
    "Quill wants the rota by Friday",
    f"Write to {ANN} at {MAIL}",
    *(f"Copy in clerk{number}@example.org" for number in range(8)),
    f"{BEN} has left",  # so the first turn has to be masked after all
    "Ring <nomask>07700 900123</nomask> about it",
    "Now put that into Russian",
    f"Спроси у {ANN}",
]


def converse(proxy, upstream, key, name, between_turns):
    history, sent = [], []

    def ask(messages):
        between_turns()
        reply = content_of(proxy.chat([{"role": "system", "content": f"Turn {len(sent)}"}, *messages], name, key))
        sent.append(upstream.seen[-1])
        return reply

    for text in TURNS:
        history.append(user(text))
        history.append(assistant(ask(history)))
    ask([*history[:6], user(f"No, ask {BEN}"), *history[7:], user("After an edit")])
    ask([*history[10:], user("After a trim")])
    return sent


@pytest.mark.parametrize("name", [None, "named"])
def test_the_upstream_gets_the_same_with_and_without_the_caches(proxy, upstream, name):
    cached = converse(proxy, upstream, "one", name, lambda: None)
    assert cached == converse(proxy, upstream, "two", name, caches.clear_all)
    assert [body["messages"][1]["content"] for body in cached[9:11]] == [
        TURNS[0],
        "[PERSON_2] wants the rota by Friday",
    ]


def test_an_attachment_does_not_pass_for_the_same_words_typed_earlier():
    def text_of(content):
        [(_, text), *_], _ = CachingWalker(Chat.layout, False, "owner").texts({"messages": [user(content)] * 10})
        return text

    assert text_of("See example.org").is_the_users()
    assert not text_of(Attached("See example.org")).is_the_users()
