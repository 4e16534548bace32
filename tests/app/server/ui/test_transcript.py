"""What the vault keeps of the page's own conversations, and which of them a pasted answer may belong to."""

import pytest
from starlette.responses import JSONResponse

from nymgate.vault.callers import Key
from tests.rig import ANN, BEN, MAIL, say

A, B = "page-a", "page-b"


def said(call, proxy, name=A, **options):
    messages = call(proxy, "transcript", conversation=name, **options).json()["messages"]
    return [(it["how"], "".join(piece["text"] for piece in it["pieces"])) for it in messages]


def test_messages_of_a_chat_site_go_to_the_upstream_as_masked_history(proxy, call, upstream):
    upstream.script = say("Fine")
    call(proxy, "mask", {"text": f"Ask {ANN}"}, conversation=A)
    call(proxy, "restore", {"text": f"[PERSON_1] is at {MAIL}"}, conversation=A)
    call(proxy, "mask", {"text": f"And {BEN}?"}, conversation=A)
    call(proxy, "send", {"text": '{"to": 1}', "model": "m"}, conversation=A, key="sk-mine")
    parts = [{"type": "text", "text": text} for text in ("And [PERSON_2]?", '{"to": 1}')]
    assert upstream.texts == ["Ask [PERSON_1]", "[PERSON_1] is at [EMAIL_1]", parts]
    assert [how for how, _ in said(call, proxy)] == ["copied", "pasted", "copied", "sent", "replied"]


def test_a_refused_message_a_redacted_value_and_a_clients_text_are_not_kept(start, call, upstream):
    proxy = start(types={"EMAIL": "redact"})
    upstream.script = say("[REDACTED_EMAIL]")
    call(proxy, "mask", {"text": f"{ANN} at {MAIL}"}, conversation=A)
    call(proxy, "send", {"text": MAIL, "model": "m"}, conversation=A)
    call(proxy, "mask", {"text": ANN}, conversation="a client's")
    upstream.script = lambda _: JSONResponse({"error": "busy"}, 503)
    call(proxy, "send", {"text": BEN, "model": "m"}, conversation=A)
    assert [text for _, text in said(call, proxy)] == [f"{ANN} at [REDACTED_EMAIL]", *["[REDACTED_EMAIL]"] * 2]
    assert said(call, proxy, "a client's") == []


def test_a_gateway_key_reads_only_its_own(proxy, call):
    ann, ben = (proxy.service.keys.create(Key(name)) for name in ("ann", "ben"))
    call(proxy, "mask", {"text": ANN}, conversation=A, key=ann)
    call(proxy, "mask", {"text": BEN}, conversation=B, key=ben)
    assert (said(call, proxy, key=ann), said(call, proxy, key=ben)) == ([("copied", ANN)], [])
    assert call(proxy, "restore", {"text": "[PERSON_1]"}, conversation=B, key=ben).json()["rivals"] == []


@pytest.mark.parametrize("text", [f"<nomask>{ANN}</nomask> and {BEN}", "", " "])
def test_the_preview_is_what_is_sent(proxy, call, upstream, text):
    shown = call(proxy, "preview", {"text": text}, conversation=A).json()["pieces"]
    assert call(proxy, "send", {"text": text, "model": "m"}, conversation=A).status_code == 200
    assert upstream.texts == ["".join(piece.get("sent", piece["text"]) for piece in shown)]


@pytest.mark.parametrize(
    ("steps", "answer", "rivals"),
    [
        ("copy-b copy-a", "[PERSON_1]", [B]),
        ("copy-a copy-b paste-b", "[PERSON_1]", [B]),
        ("file-b copy-a", "[PERSON_1]", [B]),
        ("copy-b copy-a", "No names", []),
        ("copy-b paste-b copy-a", "[PERSON_1]", []),
        ("copy-b copy-a paste-a copy-a", "[PERSON_1]", []),
        ("copy-a send-b", "[PERSON_1]", []),
    ],
)
def test_the_rivals_of_an_answer_that_is_pasted_into_a(proxy, call, steps, answer, rivals):
    for action, name in (step.split("-") for step in steps.split()):
        text = ANN if name == "a" else BEN
        route, options = {
            "copy": ("mask", {"json": {"text": text}}),
            "paste": ("restore", {"json": {"text": "Done", "is_confirmed": True}}),
            "send": ("send", {"json": {"text": text, "model": "m"}}),
            "file": ("file?extension=txt", {"content": text.encode()}),
        }[action]
        call(proxy, route, conversation=f"page-{name}", **options).raise_for_status()
    found = call(proxy, "restore", {"text": answer}, conversation=A).json()["rivals"]
    assert [it["name"] for it in found] == rivals
    assert said(call, proxy)[-1][0] == ("copied" if rivals else "pasted")
