"""Describes the pictures and sounds in a request, and how to put text or another picture in their place."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from nymgate.app.failure import Failure

_Json = dict[str, Any]

DATA_URL = re.compile(r"\s*data:([\w.+/-]*)(?:;[\w=.-]+)*;base64,", re.IGNORECASE)
_KINDS = {
    **dict.fromkeys(("image", "image_url", "input_image", "computer_screenshot"), "picture"),
    **dict.fromkeys(("input_audio", "audio_url"), "sound"),
    "video_url": "video",
}
_DETAILS = ("auto", "low", "high", "original")

PutPicture = Callable[[str, str], None]
"""Takes a picture's media type and its base64."""


class Media(NamedTuple):
    """A picture, sound or video in a request."""

    kind: str
    item: int
    """The index of its item in the history."""
    data: str
    """Base64, bare or as a data URL. It is empty if the request gives only a URL or an id."""
    put_text: Callable[[str], None]
    take_out: Callable[[], PutPicture] | None = None
    """Empties its place, and gives the way to fill it after masking. The walker keeps an empty list or object as it
    is, so that place is the same object in the masked request. None if only text can take its place."""
    add_note: Callable[[str], None] = lambda _: None
    """Puts a text after it, where the format has room for one."""


def openai_parts(parts: object, item: int, text_type: str) -> Iterator[Media]:
    """The media among the parts of a chat message, or of a Responses item."""
    for part in parts if isinstance(parts, list) else ():
        if isinstance(part, dict) and (kind := _KINDS.get(str(part.get("type")))):
            put_text, add_note = partial(_put_text, part, text_type), partial(_add_note, parts, part, text_type)
            yield Media(kind, item, _inline(part), put_text, partial(_take_openai, part), add_note)


def bare_url(holder: _Json, key: str, item: int) -> Iterator[Media]:
    """A tool's result that is nothing but a picture's data URL."""
    if isinstance(value := holder.get(key), str) and (url := DATA_URL.match(value)) and url[1].startswith("image/"):
        yield Media("picture", item, value, partial(holder.__setitem__, key))


def responses_item(entry: _Json, item: int) -> Iterator[Media]:
    def put_message(role: str, text: str) -> None:
        entry.clear()
        entry.update(type="message", role=role, content=text)

    text_type = "output_text" if entry.get("role") == "assistant" else "input_text"
    yield from openai_parts(entry.get("content"), item, text_type)
    yield from openai_parts(entry.get("output"), item, text_type)
    yield from bare_url(entry, "output", item)
    if entry.get("type") == "computer_call_output" and isinstance(screen := entry.get("output"), dict):
        yield Media("picture", item, _inline(screen), _refuse_screen, partial(_take_openai, screen))
    elif entry.get("type") == "image_generation_call" and isinstance(entry.get("result"), str):
        yield Media("picture", item, entry["result"], partial(put_message, "assistant"))
    elif entry.get("type") == "input_audio":
        yield Media("sound", item, "", partial(put_message, "user"))


def anthropic_blocks(message: _Json, item: int) -> Iterator[Media]:
    """Pictures at any depth: tools' results and documents hold them too."""
    pending: list[tuple[Any, Any]] = [(message.get("content"), message)]
    while pending:
        block, parent = pending.pop()
        if isinstance(block, list):
            pending += [(child, block) for child in reversed(block)]
        elif isinstance(block, dict) and block.get("type") == "image":
            put_text, add_note = partial(_put_text, block, "text"), partial(_add_note, parent, block, "text")
            yield Media("picture", item, _inline(block), put_text, partial(_take_block, block), add_note)
        elif isinstance(block, dict):
            pending += [(block.get("content"), block), (block.get("source"), block)]


def ollama_images(holder: _Json, text_key: str, item: int) -> Iterator[Media]:
    """Ollama lists a message's pictures beside its text."""
    images = holder.get("images")
    if not isinstance(images, list):
        return
    painted: list[str] = []

    def put_text(text: str) -> None:
        holder["images"], before = painted, holder.get(text_key) or ""
        if isinstance(before, list):
            before.append({"type": "text", "text": text})
        else:
            holder[text_key] = type(text)(f"{before}\n\n{text}" if before else text)

    def take_out() -> PutPicture:
        holder["images"] = painted
        return lambda _, data: painted.append(data)

    for image in images:
        yield Media("picture", item, image if isinstance(image, str) else "", put_text, take_out, put_text)


def _inline(part: _Json) -> str:
    source = part.get("image_url") or part.get("image") or part.get("source")
    if isinstance(source, dict):
        if source.get("type") == "base64":
            return str(source.get("data") or "")
        source = source.get("url")
    return source if isinstance(source, str) and DATA_URL.match(source) else ""


def _put_text(part: _Json, text_type: str, text: str) -> None:
    cache = _cache_control(part)
    part.clear()
    part.update(type=text_type, text=text, **cache)


def _add_note(parts: object, part: _Json, text_type: str, text: str) -> None:
    if isinstance(parts, list):
        place = next(index for index, other in enumerate(parts) if other is part)
        parts.insert(place + 1, {"type": text_type, "text": text})


def _take_openai(part: _Json) -> PutPicture:
    """Nothing of the old part is kept but its known settings, since what is put back is not masked."""
    kind, cache = part["type"] if part.get("type") in _KINDS else "computer_screenshot", _cache_control(part)
    holder = part["image_url"] if isinstance(part.get("image_url"), dict) else part
    detail = {"detail": holder["detail"]} if holder.get("detail") in _DETAILS else {}
    part.clear()

    def put(media_type: str, data: str) -> None:
        url = f"data:{media_type};base64,{data}"
        if kind in ("image", "image_url"):
            part.update(type="image_url", image_url={"url": url, **detail}, **cache)
        else:
            part.update(type=kind, image_url=url, **detail, **cache)

    return put


def _take_block(block: _Json) -> PutPicture:
    cache = _cache_control(block)
    block.clear()
    return lambda media_type, data: block.update(
        type="image", source={"type": "base64", "media_type": media_type, "data": data}, **cache
    )


def _cache_control(part: _Json) -> _Json:
    if not isinstance(control := part.get("cache_control"), dict):
        return {}
    return {
        "cache_control": {"type": "ephemeral"} | ({"ttl": control["ttl"]} if control.get("ttl") in ("5m", "1h") else {})
    }


def _refuse_screen(_: str) -> None:
    message = "A computer tool's screenshot can't be replaced by text. Send it as base64, and set pictures to mask."
    raise Failure(415, "media_not_allowed", message)
