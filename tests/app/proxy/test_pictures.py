"""Pictures in every wire format, as text and painted over."""

import base64
import io
import json
import re

import pytest
from PIL import Image

from nymgate import caches
from nymgate.app.files import readers
from nymgate.app.files.pictures import tesseract
from nymgate.app.proxy import pictures
from tests.app.files.drawn import joined_pdf, needs_ocr, saved, scanned_pdf, screenshot
from tests.app.files.samples import pdf, text_of
from tests.app.formats.dialects import Anthropic, Chat, OllamaChat, OllamaGenerate, Responses
from tests.rig import ANN, MAIL, OTHER_MAIL, assistant, content_of, say, user

DATA = base64.b64encode(saved(screenshot(f"The boiler belongs to {ANN}\nWrite to {MAIL} about it", 20))).decode()
URL = f"data:image/png;base64,{DATA}"
PART = {"type": "image_url", "image_url": {"url": URL, "detail": "high"}}
BLOCK = {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": DATA}}
INPUT = {"type": "input_image", "image_url": URL}
PLACES = [
    (Chat(), {"messages": [user([PART])]}),
    (Chat(), {"messages": [user("a"), {"role": "tool", "tool_call_id": "c", "content": [PART]}]}),
    (Responses(), {"input": [user([INPUT])]}),
    (Responses(), {"input": [{"type": "function_call_output", "call_id": "c", "output": [INPUT]}]}),
    (Anthropic(), {"messages": [user([BLOCK | {"cache_control": {"type": "ephemeral"}}])]}),
    (Anthropic(), {"messages": [user([{"type": "tool_result", "tool_use_id": "c", "content": [BLOCK]}])]}),
    (OllamaChat(), {"messages": [user("What is it?") | {"images": [DATA]}]}),
    (OllamaGenerate(), {"prompt": "What is it?", "images": [DATA]}),
]


@pytest.fixture
def fresh_cache():
    caches.clear_all()
    yield
    caches.clear_all()


def pictures_sent(upstream):
    return [base64.b64decode(data) for data in re.findall(r"iVBOR[\w+/=]+", upstream.last)]


@needs_ocr
@pytest.mark.parametrize("mode", ["text", "mask"])
def test_a_picture_is_masked_wherever_it_stands(start, upstream, mode):
    proxy, painted = start(pictures=mode), set()
    for wire, request in PLACES:
        upstream.script = wire.script("[EMAIL_1]")
        assert wire.read(wire.ask(proxy, "a", **request))[0] == MAIL
        assert not any(value in upstream.last for value in (DATA, "Thorvald", MAIL))
        assert ("ephemeral" in upstream.last) == ("ephemeral" in str(request))
        assert len(pictures_sent(upstream)) == (mode == "mask")
        assert mode == "mask" or re.search(r"read by OCR.*boiler belongs to \[PERSON_1", upstream.last)
        painted.update(pictures_sent(upstream))
    for text in (text_of(picture, "a.png") for picture in painted):
        assert "boiler" in text and "EMAIL" in text and "horvald" not in text


@needs_ocr
@pytest.mark.parametrize("mode", ["text", "mask"])
def test_a_picture_shares_values_with_its_chat_and_is_read_once(start, upstream, monkeypatch, mode):
    proxy, upstream.script = start(pictures=mode), say("[EMAIL_1] [EMAIL_2]")
    history = [user([{"type": "text", "text": OTHER_MAIL}, PART])]
    assert content_of(proxy.chat(history)) == f"{OTHER_MAIL} {MAIL}"
    [first] = upstream.texts
    monkeypatch.setattr(tesseract, "_run", None)
    pictures._paintings.clear()
    proxy.chat([*history, assistant("Yes"), user(f"Is it {MAIL}?")])
    assert upstream.texts == [first, "Yes", "Is it [EMAIL_2]?"]
    monkeypatch.undo()
    caches.clear_all()
    proxy.chat([*history, assistant("Yes"), user(f"Is it {MAIL}?")])
    assert upstream.texts[0] == first


@needs_ocr
def test_what_a_painted_picture_lacks_is_named_beside_it(start, upstream):
    film = saved(screenshot(), save_all=True, append_images=[screenshot("Later")])
    proxy = start(pictures="mask")
    for wire, request in PLACES:
        upstream.script = wire.script("ok")
        wire.ask(proxy, "a", **json.loads(json.dumps(request).replace(DATA, base64.b64encode(film).decode())))
        assert "Only the first of the picture's 2 frames" in upstream.last
        assert len(pictures_sent(upstream)) == 1


@pytest.mark.usefixtures("fresh_cache")
@pytest.mark.parametrize("mode", ["text", "mask"])
def test_what_cannot_be_read_becomes_a_note(start, upstream, monkeypatch, mode):
    monkeypatch.setattr(tesseract, "obstacle", lambda: "No OCR.")
    linked = {"type": "image_url", "image_url": {"url": "https://example.org/Thorvald.png"}}
    sound = {"type": "input_audio", "input_audio": {"data": "UklGRg==", "format": "wav"}}
    document = {"type": "file", "file": {"filename": "a.pdf"}}
    document["file"]["file_data"] = base64.b64encode(joined_pdf(pdf(f"Cover {mode}"), scanned_pdf())).decode()
    upstream.script = say("ok")
    content_of(start(pictures=mode).chat([user([PART, linked, sound, document])]))
    notes = [part["text"] for part in upstream.texts[0]]
    expected = ["picture was left out here. No OCR.", "given by a URL", "sound was left out", "Page 2 of 2: a scan"]
    assert [words in note for words, note in zip(expected, notes, strict=True)] == [True] * 4
    assert "Thorvald" not in upstream.last


@needs_ocr
def test_a_huge_picture_is_refused(proxy, upstream):
    huge = "data:image/png;base64," + base64.b64encode(saved(Image.new("1", (8000, 8000)))).decode()
    reply = proxy.chat([user([{"type": "image_url", "image_url": {"url": huge}}])])
    assert (reply.status_code, "50 million pixels" in reply.text, upstream.seen) == (413, True, [])


@needs_ocr
def test_a_computer_tools_screenshot_needs_painting(start, upstream):
    upstream.script, screen = Responses().script("ok"), {"type": "computer_screenshot", "image_url": URL}
    request = {"input": [{"type": "computer_call_output", "call_id": "c", "output": screen}]}
    assert "set pictures to mask" in Responses().ask(start(), "a", **request).text
    Responses().ask(start(pictures="mask"), "a", **request)
    [picture] = pictures_sent(upstream)
    assert picture != base64.b64decode(DATA)
    assert Image.open(io.BytesIO(picture)).size == Image.open(io.BytesIO(base64.b64decode(DATA))).size


def test_callers_share_no_reading_of_a_picture_or_a_file(proxy, monkeypatch, fresh_cache):
    read = []
    monkeypatch.setattr(pictures, "_read", lambda _: read.append("picture") or "It is blank.")
    monkeypatch.setattr(readers, "extract", lambda *_: read.append("file") or ("Hello", []))
    file = {"type": "file", "file": {"filename": "a.txt", "file_data": "data:text/plain;base64,SGVsbG8="}}
    for key in ("one", "one", "two"):
        proxy.chat([user([PART, file])], None, key)
    assert read == ["file", "picture"] * 2
