"""OpenAI's chat completions."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import product

from nymgate.app.formats.base import (
    Attachment,
    Channel,
    Json,
    NotePlace,
    Slot,
    WireFormat,
    all_texts,
    check_messages,
    dig,
    has_text,
    objects,
)
from nymgate.app.formats.layout import Layout, Paths
from nymgate.app.formats.media import DATA_URL, Media, bare_url, ollama_images, openai_parts
from nymgate.app.formats.system_messages import add_to_messages

_TEXTS = ("content", "refusal", "reasoning_content", "reasoning")
SAMPLING = (
    "temperature|top_p|top_k|min_p|n|seed|max_tokens|max_completion_tokens|top_logprobs|presence_penalty"
    "|frequency_penalty|repetition_penalty|reasoning_effort|verbosity|service_tier|tool_choice|function_call"
    "|random_seed"
)
# Besides OpenAI's own fields, these are vLLM's and llama.cpp's.
SCHEMAS = "response_format/json_schema/schema  response_format/schema  json_schema|guided_json  structured_outputs/json"
GRAMMARS = "grammar|guided_grammar|guided_regex  structured_outputs/grammar|regex"
_VENDORS = """
    provider/order|only|ignore|quantizations/@  models|transforms/@  plugins/*/id|engine|model  plugins/*/pdf/engine
    plugins/*/include_domains|exclude_domains/@  search_domain_filter/@  messages/*/functions_state_id  flags/@
    data_sources/*/type  data_sources/*/parameters/endpoint|index_name|query_type|semantic_configuration
    extra_body/google/cached_content
"""
"""What OpenRouter, Perplexity, GigaChat, Azure and Gemini must read."""
_CALL_TEXTS = {"function": "arguments", "custom": "input"}


class Choices(WireFormat):
    """What chat and plain completions share: a reply is a list of choices, each of which finishes by itself."""

    def closes(self, event: Json) -> Iterable[Channel]:
        if event.get("error"):
            return [()]
        return [(choice.get("index") or 0,) for choice in objects(event.get("choices")) if choice.get("finish_reason")]

    def is_last(self, event: Json) -> bool:
        return bool(event.get("error")) or any(choice.get("finish_reason") for choice in objects(event.get("choices")))

    def chunk(self, choice: Json, latest: Json) -> Json:
        envelope = {key: latest[key] for key in ("id", "object", "created", "model") if key in latest}
        return envelope | {"choices": [choice]}


class Chat(Choices):
    routes = ("POST /chat/completions",)
    layout = Layout(
        history=Paths("messages"),
        structural=Paths(f"""
            model|{SAMPLING}  modalities/@  reasoning/effort|max_tokens  audio/voice|format  audio/voice/id
            messages/*/role|tool_call_id  messages/@tool|@function/name  messages/*/function_call/name
            messages/*/content/*/type  messages/*/audio/id
            messages/*/tool_calls/*/id|type  messages/*/tool_calls/*/function|custom/name
            tools/*/type  tools/*/function|custom/name  functions/*/name  function_call/name
            tool_choice/**/type|name|mode  response_format/type  response_format/json_schema/name
            web_search_options/user_location/approximate/country|timezone  moderation/model  {_VENDORS}
        """),
        keywords=Paths("""
            messages|prediction|tools|moderation|web_search_options|prompt_cache_options|thinking/**/type|mode|ttl
            prompt_cache_retention|route  tools/**/syntax  web_search_options/search_context_size
            provider/sort|data_collection
        """),
        prose=Paths(f"""
            messages/*/{"|".join(_TEXTS)}  messages/*/content/*/text|refusal  messages/*/content/*/thinking/*/text
            messages/*/audio/transcript  messages/*/annotations/*/url_citation/title|url
            tools|functions|response_format/**/description  stop  stop/@
        """),
        opaque=Paths("""
            logit_bias  messages/@assistant/**/extra_content/google/thought_signature
            messages/@assistant/**/provider_specific_fields/thought_signature|thought_signatures
            messages/@assistant/content/@thinking/signature
            data_sources/*/parameters/authentication|embedding_dependency
        """),
        signable=Paths("messages/@assistant/reasoning_details|thinking_blocks"),
        media=Paths("""
            messages/*/content/@*image*|@*audio*|@*video*|@*file*|@document_url
            messages/*/content/*/*_url|file_id|file_data|file  messages/*/images|videos|attachments
        """),
        arguments=Paths("""
            messages/*/tool_calls/*/function/arguments  messages/*/function_call/arguments  messages/@function/content
        """),
        code=Paths("""
            messages/@tool/content  messages/@tool/content/*/text  messages/*/tool_calls/*/custom/input
            prediction/content  prediction/content/*/text
        """),
        data=Paths("""
            metadata|user|safety_identifier|guided_choice  structured_outputs/choice  functions/*/few_shot_examples
            web_search_options/user_location/approximate/city|region
        """),
        schemas=Paths(f"{SCHEMAS}  tools/*/function/parameters  functions/*/parameters|return_parameters"),
        grammars=Paths(f"{GRAMMARS}  tools/*/custom/format/grammar/definition"),
        identifiers=Paths("messages/*/name"),
        sessions=Paths("prompt_cache_key"),
        by_model=Paths("messages/@assistant/**"),
        instructions=Paths("messages/@system|@developer/**"),
    )

    def check(self, request: Json) -> None:
        check_messages(request)

    def attachments(self, request: Json) -> Iterator[Attachment]:
        for message in request["messages"]:
            for part in () if isinstance(content := message.get("content"), str) else objects(content):
                if part.get("type") == "file" and has_text(file := part.get("file", {}), "file_data"):
                    name = str(file.get("filename") or "")
                    yield Attachment(part, file["file_data"], name, "", lambda text: {"type": "text", "text": text})

    def media(self, request: Json) -> Iterator[Media]:
        for index, message in enumerate(request["messages"]):
            content = message.get("content")
            if isinstance(content, str) and "images" not in message and not DATA_URL.match(content):
                continue  # the usual message, of which a history may have thousands
            yield from openai_parts(content, index, "text")
            yield from bare_url(message, "content", index)
            yield from ollama_images(message, "content", index)

    def add_notes(self, request: Json, notes: Mapping[int, str], place: NotePlace) -> None:
        add_to_messages(request["messages"], notes, place)

    def reply_texts(self, request: Json, event: Json) -> Iterator[Slot]:
        is_json = dig(request, "response_format", "type") in ("json_object", "json_schema")
        for choice in objects(event.get("choices")):
            if isinstance(delta := choice.get("delta"), dict):
                yield from _slots(delta, choice.get("index") or 0, is_json)
            if isinstance(message := choice.get("message"), dict):
                yield from (slot._replace(channel=None) for slot in _slots(message, 0, is_json))
        if isinstance(metadata := event.get("metadata"), dict):
            yield from (slot._replace(is_echo=True) for slot in all_texts(metadata, ()))

    def calls(self, event: Json) -> Iterator[tuple[Channel, object]]:
        for choice in objects(event.get("choices")):
            number = choice.get("index") or 0
            yield (number, "function_call"), dig(choice, "delta", "function_call", "name")
            for call in objects(dig(choice, "delta", "tool_calls")):
                for kind in _CALL_TEXTS if isinstance(call.get("index"), int) else ():
                    yield (number, "tool_calls", call["index"], kind), dig(call, kind, "name")

    def closes(self, event: Json) -> Iterable[Channel]:
        """Mistral's thinking is part of the content, so the rest of it must arrive before the answer begins."""
        closing = list(super().closes(event))
        for choice in objects(event.get("choices")):
            content = dig(choice, "delta", "content")
            if content and (isinstance(content, str) or any("text" in part for part in objects(content))):
                closing.append((choice.get("index") or 0, "thinking"))
        return closing

    def carrier(self, channel: Channel, text: str, latest: Json) -> Json:
        delta: Json
        match channel:
            case (_, "tool_calls", int(number), str(kind)):
                delta = {"tool_calls": [{"index": number, kind: {_CALL_TEXTS[kind]: text}}]}
            case (_, "function_call"):
                delta = {"function_call": {"arguments": text}}
            case (_, "thinking"):
                delta = {"content": [{"type": "thinking", "thinking": [{"type": "text", "text": text}]}]}
            case (_, "audio"):
                delta = {"audio": {"transcript": text}}
            case _:
                delta = {str(channel[1]): text}
        return self.chunk({"index": channel[0], "delta": delta, "finish_reason": None}, latest)


def _slots(message: Json, choice: int, is_json: bool) -> Iterator[Slot]:
    for name, value in message.items():
        if name in _TEXTS and isinstance(value, str):
            yield Slot(message, name, (choice, name), is_json and name == "content")
        elif name == "content":  # Mistral sends a list of parts
            yield from _part_slots(objects(value), choice, is_json)
        elif name == "audio" and has_text(value, "transcript"):
            yield Slot(value, "transcript", (choice, name))
        elif name == "annotations":
            yield from all_texts(objects(value), ("type",))
        elif name == "function_call":
            yield from _call_slot(value, "arguments", (choice, name))
        elif name == "tool_calls":
            for call, kind in product(objects(value), _CALL_TEXTS):
                # Gemini sends each call whole, with no index.
                channel = (choice, name, call["index"], kind) if isinstance(call.get("index"), int) else None
                yield from _call_slot(call.get(kind), _CALL_TEXTS[kind], channel)


def _part_slots(parts: list[Json], choice: int, is_json: bool) -> Iterator[Slot]:
    for part in parts:
        if has_text(part, "text"):
            yield Slot(part, "text", (choice, "content"), is_json)
        for thought in objects(part.get("thinking")):
            if has_text(thought, "text"):
                yield Slot(thought, "text", (choice, "thinking"))


def _call_slot(call: object, key: str, channel: Channel | None) -> Iterator[Slot]:
    """GigaChat and Mistral may give the arguments whole, as an object."""
    if isinstance(value := dig(call, key), str | dict):
        is_json = key == "arguments" or isinstance(value, dict)
        running = channel if isinstance(value, str) else None
        yield Slot(call, key, running, is_json, is_arguments=is_json, call=channel or (), tool=dig(call, "name"))
