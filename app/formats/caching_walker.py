"""A walker that remembers the short items of a history, since clients send them again with every turn. No I/O."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import orjson

from nymgate.app.formats.layout import Layout
from nymgate.app.formats.walker import Convert, Walker
from nymgate.app.masking.draft import Text
from nymgate.caches import MEGABYTE, Cache

_FEWEST_ITEMS = 8  # a shorter history is quick to walk, and would only fill the cache
_LONGEST_ITEM = 4096  # bytes; for a longer item, the walk is a small part of its cost


@dataclass(slots=True)
class _Item:
    size: int
    texts: list[Text]
    values: list[str]
    converted: tuple[list[str], bytes] | None = None
    """What the texts were last converted to, and the item that this gave, as JSON."""


_ITEMS: Cache[tuple[object, bytes], _Item] = Cache(8 * MEGABYTE, lambda item: 4 * item.size + 300 * len(item.texts))


class CachingWalker(Walker):
    """For one request. An item in which no text changes is not copied. Only the same `owner` shares what is cached."""

    def __init__(self, layout: Layout, allow_media: bool, owner: str) -> None:
        super().__init__(layout, allow_media)
        self._scope = f"{id(layout)} {allow_media} {owner}"
        self._looked_up: defaultdict[str, list[_Item | None]] = defaultdict(list)

    def _walk_history(self, items: list[Any], path: str, key: str, convert: Convert) -> list[Any]:
        if len(items) < _FEWEST_ITEMS:
            return super()._walk_history(items, path, key, convert)
        scope, looked_up, converted = f"{path} {self._scope}", self._looked_up[path], list(items)
        for index, item in enumerate(items):
            if index == len(looked_up):
                looked_up.append(self._look_up(item, scope, path, key) if isinstance(item, dict) else None)
            if (known := looked_up[index]) is None:
                converted[index] = self._walk_item(item, index, path, key, convert)
            elif (values := [convert(text, index) for text in known.texts]) != known.values:
                converted[index] = self._with_values(item, known, values, path, key)
        return converted

    def _look_up(self, item: Any, scope: str, path: str, key: str) -> _Item | None:
        """None for an item that has to be walked each time."""
        try:
            data = orjson.dumps(item, option=orjson.OPT_PASSTHROUGH_SUBCLASS)
        except orjson.JSONEncodeError:  # an attachment's text, which must not pass for the user's, or a huge number
            return None
        if len(data) > _LONGEST_ITEM:
            return None
        if known := _ITEMS.get((scope, data)):
            return known
        texts: list[Text] = []

        def collect(text: Text, _: int | None) -> str:
            texts.append(text)
            return text.value

        schemas = len(self._enforced_schemas)
        self._walk_item(item, 0, path, key, collect)
        if len(self._enforced_schemas) > schemas:  # these are widened in the copy
            del self._enforced_schemas[schemas:]
            return None
        return _ITEMS.put((scope, _trimmed(data)), _Item(len(data), texts, [text.value for text in texts]))

    def _with_values(self, item: Any, known: _Item, values: list[str], path: str, key: str) -> Any:
        if (last := known.converted) and last[0] == values:
            return orjson.loads(last[1])
        remaining = iter(values)
        converted = self._walk_item(item, 0, path, key, lambda *_: next(remaining))
        with suppress(orjson.JSONEncodeError):
            data = orjson.dumps(converted)
            # A painted picture goes into the very list or object that was emptied for it, and not into a copy.
            if b"{}" not in data and b"[]" not in data:
                known.converted = values, _trimmed(data)
        return converted


def _trimmed(data: bytes) -> bytes:
    """A copy without the kilobytes of spare room that orjson leaves after what it writes."""
    return bytes(memoryview(data))
