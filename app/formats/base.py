"""The interface that each wire format's adapter implements, and helpers that the adapters share."""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from nymgate.app.failure import Failure, bad_request
from nymgate.app.formats.apis import OPENAI_API, Api
from nymgate.app.formats.layout import Layout
from nymgate.app.formats.media import Media

Json = dict[str, Any]
Channel = tuple[str | int, ...]
"""Names one running text of a reply. A shorter tuple stands for all the channels that start with it."""
NotePlace = Literal["turn", "system", "user"]
"""Where the proxy's notes go: each ahead of the turn that first needs it, which keeps the prompt cache; all in the
one system message; or all in the first user message, for a model that has no system role."""
_CONTENT = (str, list, type(None))


class Slot(NamedTuple):
    """A text in a reply: `holder[key]`. Arguments may be an object instead of a string."""

    holder: Any
    key: str | int
    channel: Channel | None = None
    """None if the text is whole."""
    is_json: bool = False
    is_arguments: bool = False
    is_echo: bool = False
    """It repeats the request, so it is not the model's own."""
    call: Channel | None = None
    """The tool call whose input this is. Unless `tool` names the tool, `WireFormat.calls` has."""
    tool: object = None
    is_result: bool = False
    """A tool that the provider ran wrote it."""


class Attachment(NamedTuple):
    """A document in a request. Once it is read, `part` holds `as_text(text)` instead."""

    part: Json
    data: str
    """Base64, bare or as a data URL."""
    filename: str
    media_type: str
    as_text: Callable[[str], Json]


class Parent(NamedTuple):
    """History that a request continues but doesn't spell out: the upstream has stored or encrypted it."""

    id: str
    is_optional: bool = False
    """An id that is new to the vault is ignored instead of refused."""


class WireFormat:
    """An adapter overrides what its format has. The defaults describe a format with no text in its replies."""

    api: Api = OPENAI_API
    routes: tuple[str, ...]
    """Each is the methods and a path under the API's roots, such as `GET DELETE /responses/{id}`."""
    layout: Layout
    memory: Literal["history", "stored", "none"] = "history"
    """Who keeps the conversation: the client, an object that the upstream stores, or nobody."""
    signs: bool = False
    """Its replies hold blocks that are signed along with all that came before them."""
    counter: str | None = None
    """The field that numbers the events of a stream."""

    def check(self, request: Json) -> None:
        """Raise a `Failure` if the request has the wrong shape."""

    def stream_type(self, request: Json) -> str | None:
        """The content type of the stream that the request asks for, if it asks for one."""
        return "text/event-stream" if request.get("stream") is True else None

    def attachments(self, request: Json) -> Iterable[Attachment]:
        return ()

    def media(self, request: Json) -> Iterable[Media]:
        """The pictures, sounds and videos that text can replace."""
        return ()

    def end_user(self, request: Json) -> str:
        """The application's own id for the person who is chatting, if it gives one."""
        return str(request.get("safety_identifier") or request.get("user") or "")

    def parent(self, request: Json) -> Parent | None:
        return None

    def stored_as(self, request: Json, event: Json) -> Iterable[str]:
        """The ids in this event by which a later request may continue the reply."""
        return ()

    def add_notes(self, request: Json, notes: Mapping[int, str], place: NotePlace) -> None:
        """Tell the model the notes. Each is first needed at the item of the history with its index."""

    def signed_blocks(self, request: Json) -> Iterable[tuple[int, Json, str]]:
        """Each block that is signed along with all before it: its item of the history, itself, and its content."""
        return ()

    def signed_pieces(self, event: Json) -> Iterable[tuple[int, str]]:
        """The content of such blocks as it arrives, each piece with the number of its block."""
        return ()

    def drop(self, request: Json, blocks: Sequence[Json]) -> None:
        """Take these signed blocks out of the request."""

    def reply_texts(self, request: Json, event: Json) -> Iterable[Slot]:
        """Each text in a whole reply, or in one event of a stream."""
        return ()

    def calls(self, event: Json) -> Iterable[tuple[Channel, object]]:
        """The tool calls that begin in this event, each with its tool's name."""
        return ()

    def closes(self, event: Json) -> Iterable[Channel]:
        """The channels that end with this event."""
        return ()

    def carrier(self, channel: Channel, text: str, latest: Json) -> Json:
        """An event that delivers held text on its own, modelled on the latest event of that channel."""
        raise NotImplementedError

    def is_last(self, event: Json) -> bool:
        """Whether a stream that stops after this event is complete."""
        return self.is_terminal(event)

    def is_terminal(self, event: Json) -> bool:
        """Whether nothing can follow this event."""
        return False

    def stream_error(self, failure: Failure) -> Json:
        """The event that ends a stream which has failed."""
        return self.api.error(failure)


def objects(value: object) -> list[Json]:
    """The objects in what should be a list of them. Upstreams also send null, or nothing."""
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def dig(value: object, *keys: str) -> Any:
    """`value[key][key]...`, or None where the way ends early."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def has_text(holder: object, key: str) -> bool:
    return isinstance(dig(holder, key), str)


def all_texts(holder: Any, skip: Container[str]) -> Iterator[Slot]:
    """Every string at any depth, except under the keys to skip."""
    for key in holder if isinstance(holder, dict) else range(len(holder)):
        if key not in skip:
            yield from texts_at(holder, key, skip)


def texts_at(holder: Any, key: str | int, skip: Container[str]) -> Iterator[Slot]:
    value = holder.get(key) if isinstance(holder, dict) else holder[key]
    if isinstance(value, dict | list):
        yield from all_texts(value, skip)
    elif value and isinstance(value, str):
        yield Slot(holder, key)


def check_messages(request: Json, may_be_empty: bool = False) -> None:
    messages = request.get("messages")
    if may_be_empty and not messages:
        return
    if not isinstance(messages, list) or not messages:
        raise bad_request("'messages' must be a list with at least one message.")
    for index, message in enumerate(messages):
        if not (isinstance(message, dict) and isinstance(message.get("role"), str)):
            raise bad_request(f"messages[{index}] must be an object with a 'role'.")
        if not isinstance(message.get("content"), _CONTENT):
            raise bad_request(f"messages[{index}].content must be a string, a list of parts or null.")


def check_texts(request: Json, *fields: str, remedy: str = "Send text.") -> None:
    """Token ids spell text that no detector can read."""
    for field in fields:
        value = request.get(field)
        if not all(isinstance(item, str | None) for item in (value if isinstance(value, list) else [value])):
            raise bad_request(f"'{field}' must be a string or a list of strings: token ids can't be masked. {remedy}")
