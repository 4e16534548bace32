"""What the vault keeps of the page's own conversations, and which of them a pasted answer may belong to."""

import pytest
from starlette.responses import JSONResponse

from nymgate.app.proxy.erasure import forget
from nymgate.vault.callers import Key
from tests.rig import ANN, BEN, MAIL, say

A, B = "page-a", "page-b"


def said(call, proxy, name=A, **options):
    messages = call(proxy, "transcript", conversation=name, **options).json()["messages"]
    return [(it["how"], "".join(piece["text"] for piece in it["pieces"])) for it in messages]


def test_messages_of_a_chat_site_go_to_the_upstream_as_masked_history(either_store, proxy, call, upstream):
    upstream.script = say("Fine")
    call(proxy, "mask", {"text": f"Ask {ANN}"}, conversation=A)
    call(proxy, "restore", {"text": f"[PERSON_1] is at {MAIL}"}, conversation=A)
    call(proxy, "mask", {"text": f"And {BEN}?"}, conversation=A)
    call(proxy, "send", {"text": '{"to": 1}', "model": "m"}, conversation=A, key="sk-mine")
    parts = [{"type": "text", "text": text} for text in ("And [PERSON_2]?", '{"to": 1}')]
    assert upstream.texts == ["Ask [PERSON_1]", "[PERSON_1] is at [EMAIL_1]", parts]
    assert [how for how, _ in said(call, proxy)] == ["copied", "pasted", "copied", "sent", "replied"]


@pytest.mark.parametrize("mode", ["placeholder", "substitute"])
def test_parts_of_values_in_a_pasted_answer_do_not_go_to_the_upstream(start, call, upstream, mode):
    proxy = start(mode=mode)
    text = "Card 4111 1111 1111 1111, DOB: 03/04/1981, address: 14 Mill Lane, Otley LS21 1AA"
    address = call(proxy, "mask", {"text": text}, conversation=A).json()["pieces"][-1]["sent"]
    forms = "Ends [CARD_1.last4], born [DOB_1.year], in [ADDRESS_1.city]"
    call(proxy, "restore", {"text": forms if mode == "placeholder" else address.split(",")[1]}, conversation=A)
    call(proxy, "send", {"text": "Go on", "model": "m"}, conversation=A)
    assert "Otley" in said(call, proxy)[1][1]
    assert not any(part in upstream.texts[1] for part in ("1111", "1981", "Otley"))


@pytest.mark.parametrize(("mention", "title", "kept"), [("Hello", "Hello", True), ("Ask Annika", "", False)])
def test_erasing_a_files_value_deletes_only_messages_that_mention_it(either_store, proxy, call, mention, title, kept):
    call(proxy, "file?extension=txt", content=ANN.encode(), conversation=A)
    call(proxy, "mask", {"text": mention}, conversation=A)
    call(proxy, "rename", {"id": call(proxy, "transcript", conversation=A).json()["id"], "title": mention})
    assert forget(proxy.service.masker.vault, value=ANN).conversations == 1
    assert said(call, proxy) == [("copied", mention)] * kept
    assert call(proxy, "transcript", conversation=A).json()["title"] == title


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


def test_a_gateway_key_reads_only_its_own(either_store, proxy, call):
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
