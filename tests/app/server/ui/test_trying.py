"""The routes that mask, send and restore the page's texts."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from starlette.responses import JSONResponse

from nymgate.vault.callers import Key
from tests.rig import ANN, BEN, MAIL, assistant, chunk, say, streamed

TEXT = f"😀 <b>{ANN}</b> is at {MAIL}.\nAsk Thorvald."


def as_sent(pieces):
    return "".join(piece.get("sent", piece["text"]) for piece in pieces)


def marked(pieces):
    """A value as ‹value›, and what was left as ‹placeholder why›."""
    return "".join(
        f"‹{p['text']} {p['left']}›" if "left" in p else f"‹{p['text']}›" if "kind" in p else p["text"] for p in pieces
    )


def lines_of(response):
    assert response.status_code == 200, response.text
    return [json.loads(line) for line in response.content.splitlines()]


def pieces_of(response):
    return [piece for line in lines_of(response) for piece in line["pieces"]]


def test_a_preview_gives_each_value_with_its_source_and_stores_nothing(proxy, call):
    pieces = call(proxy, "preview", {"text": TEXT}).json()["pieces"]
    assert marked(pieces) == f"😀 <b>‹{ANN}›</b> is at ‹{MAIL}›.\nAsk ‹Thorvald›."
    assert [piece["source"] for piece in pieces if "kind" in piece] == ["few-names", "e-mail", "seen elsewhere"]
    assert call(proxy, "activity").json()["conversations"] == []


@pytest.mark.parametrize("mode", ["placeholder", "substitute"])
def test_the_preview_is_what_is_sent_turn_after_turn(start, call, upstream, mode):
    proxy = start(mode=mode)
    for text in (TEXT, f"{BEN} knows {ANN}."):
        call(proxy, "preview", {"text": "Half typed: x@example.org"})
        preview = call(proxy, "preview", {"text": text}).json()
        reply = pieces_of(call(proxy, "send", {"text": text, "model": "m"}))
        assert upstream.texts == [as_sent(preview["pieces"])] == [as_sent(reply)]
        assert ANN not in upstream.last and preview["note"] in upstream.last
        assert "".join(piece["text"] for piece in reply) == text
    assert upstream.requests[-1].url.path == "/v1/chat/completions"


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("😀 Dear [PERSON_1], hi", f"😀 Dear ‹{ANN}›, hi"),
        ("[PERSON_1] and [PERSON_12]", f"‹{ANN}› and ‹[PERSON_12] invented›"),
        ("[PET_NAME_1] or [Person 3]", "‹[PET_NAME_1] invented› or ‹[Person 3] invented›"),
        ("PERSON_7, ORG_2 or org_3, Person 4", "‹PERSON_7 invented›, ‹ORG_2 invented› or org_3, Person 4"),
        ("[ПЕРСОНА_1], ИМЯ_2, [ГОСТ 12]", "‹[ПЕРСОНА_1] invented›, ‹ИМЯ_2 invented›, [ГОСТ 12]"),
        ("https://example.com/?q=[EMAIL_1] ", "https://example.com/?q=‹[EMAIL_1] withheld› "),
        ("[REDACTED_CARD] a[1] [see [EMAIL_1] [", f"‹[REDACTED_CARD] redacted› a[1] [see ‹{MAIL}› ["),
    ],
)
def test_a_reply_is_marked_alike_streamed_or_pasted(proxy, call, upstream, written, shown):
    upstream.script = say(written)
    lines = lines_of(call(proxy, "send", {"text": f"{ANN} at {MAIL}", "model": "m"}))
    so_far = []
    for line in lines:
        so_far += line["pieces"]
        assert written.startswith(as_sent(so_far) + line["held"])
    assert (marked(so_far), as_sent(so_far), lines[-1]["held"]) == (shown, written, "")
    assert marked(call(proxy, "restore", {"text": written}).json()["pieces"]) == shown


@pytest.mark.parametrize(
    ("response", "shown", "error"),
    [
        (lambda: JSONResponse({"choices": [{"message": assistant("Hi [PERSON_1]")}]}), "Hi ‹Annika›", None),
        (lambda: streamed(chunk(reasoning="Hm"), chunk("stop", content="Hi"), "[DONE]"), "Hi", None),
        (lambda: streamed(chunk(content="Hi [PERS")), "Hi [PERS", "upstream_cut"),
        (lambda: streamed(chunk(content="Hi"), {"error": {"code": "busy"}}, "[DONE]"), "Hi", "busy"),
    ],
)
def test_unusual_replies(proxy, call, upstream, response, shown, error):
    upstream.script = lambda _: response()
    sent = call(proxy, "send", {"text": ANN, "model": "m"})
    assert marked(pieces_of(sent)) == shown
    assert next((line["error"]["code"] for line in lines_of(sent) if line["error"]), None) == error


def test_an_upstreams_refusal_is_passed_on(proxy, call, upstream):
    upstream.script = lambda _: JSONResponse({"error": {"message": "No such model"}}, 404)
    response = call(proxy, "send", {"text": ANN, "model": "m"})
    assert (response.status_code, response.json()) == (404, {"error": {"message": "No such model"}})


def test_a_key_gets_one_preview_at_a_time(proxy, call):
    key = proxy.service.keys.create(Key("ann"))
    proxy.service.pipelines.loaded.result()
    with ThreadPoolExecutor() as pool:
        calls = [pool.submit(call, proxy, "preview", {"text": f"STALL THE DETECTOR {n}"}, key=key) for n in range(3)]
    assert {it.result().status_code for it in calls} == {200, 429}


def test_bad_input_is_refused_with_its_cause(proxy, call):
    for route, options, code in [
        ("preview", {"json": {"text": 1}}, "invalid_request"),
        ("preview", {"json": {"text": "a"}, "conversation": ""}, "invalid_request"),
        ("preview", {"json": {"text": "a" * 200_001}}, "text_too_long"),
        ("preview", {"json": {"text": "BREAK THE DETECTOR"}}, "detector_failed"),
        ("correct", {"json": {"action": "drop", "text": "Kestrel", "kind": "ORG"}}, "invalid_request"),
        ("file?extension=docx", {"content": b"not a zip"}, "file_unreadable"),
        ("file?extension=exe", {"content": b"MZ"}, "file_unreadable"),
    ]:
        assert call(proxy, route, **options).json()["error"]["code"] == code
