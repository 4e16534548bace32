"""Ollama's own API."""

from collections.abc import Iterable, Iterator, Mapping

from nymgate.app.formats.apis import OLLAMA_API
from nymgate.app.formats.base import (
    Channel,
    Json,
    NotePlace,
    Parent,
    Slot,
    WireFormat,
    check_messages,
    check_texts,
    dig,
    has_text,
    objects,
)
from nymgate.app.formats.layout import NOWHERE, Layout, Paths
from nymgate.app.formats.media import Media, ollama_images
from nymgate.app.formats.system_messages import add_to_messages, append_text, joined

_SETTINGS = "model|keep_alive|think|format|top_logprobs|dimensions  options/seed|num_ctx|num_predict"


class Ollama(WireFormat):
    """The routes that only name a model."""

    api = OLLAMA_API
    routes: tuple[str, ...] = ("POST /api/show",)
    layout = Layout(history=NOWHERE, structural=Paths("model|name"), prose=NOWHERE)

    def stream_type(self, request: Json) -> str | None:
        """Ollama streams unless it is told not to."""
        return "application/x-ndjson" if self.memory == "history" and request.get("stream") is not False else None

    def closes(self, event: Json) -> Iterable[Channel]:
        if self.is_terminal(event) or dig(event, "message", "tool_calls"):
            return [()]
        return [("thinking",)] if event.get("response") or dig(event, "message", "content") else []

    def is_terminal(self, event: Json) -> bool:
        return bool(event.get("done") or event.get("error"))


class OllamaChat(Ollama):
    routes = ("POST /api/chat",)
    layout = Layout(
        history=Paths("messages"),
        structural=Paths(f"""
            {_SETTINGS}  messages/*/role|tool_name|tool_call_id  messages/*/tool_calls/*/id|type
            messages/*/tool_calls/*/function/name  tools/*/type  tools/*/function/name
        """),
        prose=Paths("messages/*/content|thinking  options/stop/@  tools/*/function/description"),
        media=Paths("messages/*/images"),
        arguments=Paths("messages/*/tool_calls/*/function/arguments"),
        code=Paths("messages/@tool/content"),
        schemas=Paths("format  tools/*/function/parameters"),
        by_model=Paths("messages/@assistant/**"),
        instructions=Paths("messages/@system/**"),
    )

    def check(self, request: Json) -> None:
        check_messages(request, may_be_empty=True)  # with none, Ollama loads the model

    def media(self, request: Json) -> Iterator[Media]:
        for index, message in enumerate(request.get("messages") or ()):
            yield from ollama_images(message, "content", index)

    def add_notes(self, request: Json, notes: Mapping[int, str], place: NotePlace) -> None:
        add_to_messages(request["messages"], notes, place)

    def reply_texts(self, request: Json, event: Json) -> Iterator[Slot]:
        yield from _slots(request, event.get("message"), "content")
        for call in objects(dig(event, "message", "tool_calls")):
            if dig(call, "function", "arguments"):
                function = call["function"]
                yield Slot(function, "arguments", is_json=True, is_arguments=True, call=(), tool=function.get("name"))

    def carrier(self, channel: Channel, text: str, latest: Json) -> Json:
        return _envelope(latest) | {"message": {"role": "assistant", "content": "", channel[0]: text}}


class OllamaGenerate(Ollama):
    routes = ("POST /api/generate",)
    layout = Layout(
        history=Paths("prompt|suffix"),
        preamble=Paths("system"),
        structural=Paths(f"{_SETTINGS}  context/@"),
        prose=Paths("prompt|suffix|system|template  options/stop/@"),
        media=Paths("images"),
        schemas=Paths("format"),
        instructions=Paths("system"),
    )

    def check(self, request: Json) -> None:
        check_texts(request, "prompt", "suffix", "system")

    def media(self, request: Json) -> Iterator[Media]:
        return ollama_images(request, "prompt", 0)

    def parent(self, request: Json) -> Parent | None:
        """`context` is token ids, which can't be masked, so only those that an earlier reply gave are let through."""
        return Parent(str(request["context"])) if request.get("context") else None

    def stored_as(self, request: Json, event: Json) -> Iterable[str]:
        return [str(event["context"])] if event.get("context") else []

    def add_notes(self, request: Json, notes: Mapping[int, str], place: NotePlace) -> None:
        if not (request.get("raw") or request.get("suffix")):  # these go to the model with no system prompt
            append_text(request, "system", joined(notes))

    def reply_texts(self, request: Json, event: Json) -> Iterator[Slot]:
        return _slots(request, event, "response")

    def carrier(self, channel: Channel, text: str, latest: Json) -> Json:
        return _envelope(latest) | {"response": "", str(channel[0]): text}


class OllamaEmbed(Ollama):
    routes = ("POST /api/embed", "POST /api/embeddings")
    memory = "none"
    layout = Layout(
        history=Paths("input|prompt"),
        structural=Paths(_SETTINGS),
        prose=Paths("input|prompt  input/@  options/stop/@"),
    )

    def check(self, request: Json) -> None:
        check_texts(request, "input", "prompt")


def _slots(request: Json, holder: object, answer: str) -> Iterator[Slot]:
    for key in ("thinking", answer):
        if has_text(holder, key) and dig(holder, key):
            yield Slot(holder, key, (key,), is_json=key == answer and bool(request.get("format")))


def _envelope(latest: Json) -> Json:
    return {key: latest[key] for key in ("model", "created_at") if key in latest} | {"done": False}
