"""What holds in every wire format."""

import gzip
import json

import pytest
import zstandard
from starlette.responses import JSONResponse

from nymgate.app.settings import INSTRUCTION
from tests.app.formats.dialects import CHATS, FORMATS, name_of
from tests.rig import ANN, BEN, FIRM, MAIL, OTHER_MAIL

every_format = pytest.mark.parametrize("wire", FORMATS, ids=name_of)
every_chat = pytest.mark.parametrize("wire", CHATS, ids=name_of)
PICTURE = "data:image/png;base64,AAAA"


@every_format
def test_a_reply_is_restored_however_it_is_cut(proxy, upstream, wire):
    for size in (0, 1, 2, 7, 100):
        upstream.script = wire.script("Да\u2028[PERSON_1], [EMAIL_9] at \\[EMAIL\\_1\\] or EMAIL_1", size=size)
        response = wire.ask(proxy, f"{ANN} is at {MAIL}", stream=bool(size))
        assert wire.read(response)[0] == f"Да\u2028{ANN}, [EMAIL_9] at {MAIL} or {MAIL}"
        assert "[PERSON_1] is at [EMAIL_1]" in upstream.last
        assert "thorvald" not in upstream.last.lower()
        assert response.headers["x-nymgate-masked"] == "2"


@every_chat
def test_arguments_are_restored_as_json(proxy, upstream, wire):
    upstream.script = wire.script("For [ORG_1]", '{"firm": "[ORG_1]", "to": ["[EMAIL_1]"]}')
    for stream in (False, True):
        response = wire.ask(proxy, f"Ask {FIRM} at {MAIL}", stream=stream)
        assert wire.read(response) == (f"For {FIRM}", {"firm": FIRM, "to": [MAIL]})


@every_format
def test_a_request_without_personal_data_passes_as_it_is(proxy, upstream, wire):
    upstream.script = wire.script("[EMAIL_1]")
    assert wire.read(wire.ask(proxy, "How many rows?"))[0] == "[EMAIL_1]"
    assert upstream.seen == [{"model": "m", **wire.request(["How many rows?"])}]
    assert upstream.requests[0].url.path == wire.path


@every_format
def test_unknown_fields_and_headers_leak_nothing(proxy, upstream, wire):
    upstream.script = wire.script("ok")
    wire.ask(proxy, "hi", {"x-openwebui-user-email": MAIL, "session-id": MAIL}, future={"a": [{MAIL: OTHER_MAIL}]})
    assert upstream.seen[-1]["future"] == {"a": [{"[EMAIL_1.1]": "[EMAIL_2.1]"}]}
    assert MAIL not in upstream.requests[-1].headers.values()


@every_chat
@pytest.mark.parametrize("stream", [False, True])
def test_earlier_turns_go_upstream_as_the_same_bytes(start, upstream, wire, stream):
    proxy = start(upstream_system_messages="many")
    written, turns = "Dear PERSON_1, hello.", ["Hello", "Yes?", f"I am {ANN}"]
    upstream.script = wire.script(written)
    turns += [wire.read(wire.ask(proxy, turns, stream=stream))[0], f"And this is {BEN}"]
    wire.ask(proxy, turns)
    first, second = (body.get("messages") or body["input"] for body in upstream.seen)
    assert INSTRUCTION in json.dumps(first[2])
    assert second[: len(first)] == first
    assert [item["content"] for item in second[len(first) :]] == [written, "And this is [PERSON_2]"]


@every_format
def test_a_named_conversation_belongs_to_its_caller(proxy, upstream, wire):
    upstream.script = wire.script("[EMAIL_1]")
    mine, theirs = ({"x-conversation-id": "c", "x-api-key": key} for key in ("one", "two"))
    wire.ask(proxy, MAIL, mine)
    assert [wire.read(wire.ask(proxy, "Which?", headers))[0] for headers in (mine, theirs)] == [MAIL, "[EMAIL_1]"]


@every_format
def test_a_cut_stream_gives_its_text_and_then_an_error(proxy, upstream, wire):
    text = "Dear [EMAIL_1] [EM"
    last = next(number for number, event in enumerate(wire.events(text, None, 100)) if text in json.dumps(event))
    upstream.script = wire.script(text, size=100, keep=last + 1)
    response = wire.ask(proxy, MAIL, stream=True)
    assert wire.read(response)[0] == f"Dear {MAIL} [EM"
    assert "closed the stream" in str(wire.events_of(response)[-1]["error"])


@every_format
def test_failures_forward_nothing_and_have_the_formats_shape(proxy, upstream, wire):
    responses = {
        500: wire.ask(proxy, f"BREAK THE DETECTOR {MAIL}"),
        415: wire.ask(proxy, "hi", extra=PICTURE),
        400: proxy.post(wire.path, json={"messages": 5, "input": 5, "prompt": [1, 2]}),
        403: wire.ask(proxy, "hi", {"origin": "https://page.example"}),
        426: proxy.get(wire.path, headers={"connection": "Upgrade", "upgrade": "websocket"}),
    }
    for status, response in responses.items():
        assert (response.status_code, MAIL in response.text) == (status, False)
        assert isinstance(response.json()["error"], str) == wire.path.startswith("/api/")
        assert (response.json().get("type") == "error") == (wire.path == "/v1/messages")
    assert upstream.seen == []


@every_format
def test_an_upstreams_error_is_relayed(proxy, upstream, wire):
    upstream.script = lambda _: JSONResponse({"error": "slow down"}, 429, {"retry-after": "7"})
    response = wire.ask(proxy, MAIL, stream=True)
    assert (response.status_code, response.headers["retry-after"], response.json()) == (
        429,
        "7",
        {"error": "slow down"},
    )


@pytest.mark.parametrize(("encoding", "compress"), [("gzip", gzip.compress), ("zstd", zstandard.compress)])
def test_a_compressed_body_is_read_within_the_size_limit(start, upstream, encoding, compress):
    proxy, wire = start(max_body_mb=1), CHATS[1]
    upstream.script = wire.script("[EMAIL_1]")
    good = compress(json.dumps({"input": MAIL}).encode())
    first, *others = (
        proxy.post(wire.path, content=body, headers={"content-encoding": encoding})
        for body in (good, compress(b" " * 2**23), good[:-12], b"plain text")
    )
    assert wire.read(first)[0] == MAIL
    assert [response.status_code for response in others] == [413, 400, 400]
