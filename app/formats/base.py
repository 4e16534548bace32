"""What the proxy needs to know about a wire format."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from nymgate.app.failure import Failure

Json = dict[str, Any]
Channel = tuple[str | int, ...]
"""Names one running text of a reply. A shorter tuple stands for all the channels that start with it."""


class Paths:
    """A set of places in a request, written as `messages/*/content`, with spaces between them.

    An item of a list is `@`, with its role or type if it has one: `messages/@tool/name`.
    `a|b` is either key, `*` any key or item, and `**` any number of them.
    """

    def __init__(self, patterns: str) -> None:
        wild = {"*": "/[^/]*", "**": "(?:/[^/]*)*"}
        paths = (
            "".join(wild.get(step) or f"/(?:{'|'.join(map(re.escape, step.split('|')))})" for step in path.split("/"))
            for path in patterns.split()
        )
        self._pattern = re.compile("|".join(paths) or "(?!)")

    def __contains__(self, path: str) -> bool:
        return self._pattern.fullmatch(path) is not None


NOWHERE = Paths("")


@dataclass(frozen=True)
class Layout:
    """Where things are in a request. Whatever is not listed is masked, with its key as evidence."""

    history: Paths
    """The top-level fields that hold the conversation."""
    structural: Paths
    """Strings and numbers that pass unchanged."""
    prose: Paths
    """Running text, whose key says nothing about it."""
    opaque: Paths = NOWHERE
    """Signed or encrypted values that pass whole."""
    media: Paths = NOWHERE
    """Pictures, sound and files, which can't be masked."""
    arguments: Paths = NOWHERE
    """JSON that a program will read, as a string or as an object."""
    identifiers: Paths = NOWHERE
    """Strings that may not hold brackets."""
    by_model: Paths = NOWHERE
    """Texts that an earlier reply supplied."""


def schema_keywords(root: str) -> str:
    """The paths of the JSON Schema keywords under `root` that never hold free text."""
    keywords = "type|format|$ref|$schema|minimum|maximum|exclusiveMinimum|exclusiveMaximum|maxLength|maxItems"
    return f"{root}/**/{keywords} {root}/**/type/@"


class Slot(NamedTuple):
    """A text in a reply: `holder[key]`."""

    holder: Json
    key: str
    channel: Channel | None = None
    """None if the text is whole."""
    is_json: bool = False
    is_arguments: bool = False


class WireFormat(Protocol):
    layout: Layout

    def check(self, request: Json) -> None:
        """Raise a `Failure` if the request has the wrong shape."""

    def add_notes(self, request: Json, notes: Mapping[int, str]) -> None:
        """Tell the model each note ahead of the item of the history with that index."""

    def reply_texts(self, request: Json, event: Json) -> Iterator[Slot]:
        """Each text in a whole reply, or in one event of a stream."""

    def closes(self, event: Json) -> Iterable[Channel]:
        """The channels that end with this event."""

    def carrier(self, channel: Channel, text: str, latest: Json) -> Json:
        """An event that delivers held text on its own, modelled on the latest event of that channel."""

    def is_last(self, event: Json) -> bool:
        """Whether a stream that stops after this event is complete."""

    def error(self, failure: Failure) -> Json:
        """The failure in this format's shape."""


def objects(value: object) -> list[Json]:
    """The objects in what should be a list of them. Upstreams also send null, or nothing."""
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []
