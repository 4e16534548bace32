"""Walks a request, to list its texts and to put their masked forms back. No I/O."""

import json
import math
import re
from collections.abc import Callable
from functools import partial
from operator import itemgetter
from typing import Any

from nymgate.app.failure import Failure, bad_request
from nymgate.app.formats.base import Json, dig
from nymgate.app.formats.grammars import mask_grammar
from nymgate.app.formats.layout import Layout
from nymgate.app.formats.media import DATA_URL
from nymgate.app.formats.schemas import SchemaMasker, widen
from nymgate.app.masking.draft import Text

MAX_DEPTH = 100
PREAMBLE = -1
"""The index of what comes before the first item of the history."""
_LONG_NUMBER = 1_000_000
_LONGEST_LABEL = 40
_LEAST_CHARACTERS = 50
"""Masking a string of any length takes at least as long as this much prose."""
_STEP = re.compile(r"[\w$.-]{1,64}", re.ASCII)
_FIELD_NAME = re.compile(r"[a-z$_][a-zA-Z_]*\d?")
_PROPERTY_NAME = re.compile(r"[\w.-]{1,64}", re.ASCII)  # all that Anthropic takes
_KEYWORD = re.compile(r"[a-z][a-z0-9_./+-]{0,63}|[0-9]{1,4}[a-z][a-z0-9]{0,4}")
_WHOLE_NUMBER = re.compile(r"[1-9][0-9]*")
UUID = re.compile(r"(?i)\b([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})\b")
_PROTOCOL_KEYS = frozenset(
    "role content name type text id index function arguments description strict signature data include_usage is_error "
    "annotations".split()
)

Convert = Callable[[Text, int | None], str]
"""Takes a text and, if it is part of the history, the index of its item there."""
ConvertText = Callable[[Text], str]


class Walker:
    def __init__(self, layout: Layout, allow_media: bool) -> None:
        self._layout = layout
        self._allow_media = allow_media
        self._known_keys = _PROTOCOL_KEYS | layout.names
        self._enforced_schemas: list[Json] = []

    def texts(self, request: Json, max_characters: float = math.inf) -> tuple[list[tuple[int, Text]], list[Text]]:
        """The texts of the history in order, each with the index of its item, and all others."""
        history: list[tuple[int, Text]] = []
        others: list[Text] = []
        size = 0

        def collect(text: Text, item: int | None) -> str:
            nonlocal size
            size += length if (length := len(text.value)) > _LEAST_CHARACTERS else _LEAST_CHARACTERS
            if size > max_characters:
                raise too_much_text(max_characters)
            if item is None:
                others.append(text)
            else:
                history.append((item, text))
            return text.value

        self.convert(request, collect)
        return sorted(history, key=itemgetter(0)), others

    def convert(self, request: Json, convert: Convert) -> Json:
        """A copy of the request with each text converted."""
        converted, self._enforced_schemas = {}, []
        for key, value in request.items():
            path = f"/{_step(key)}"
            name = key if _FIELD_NAME.fullmatch(key) else convert(Text(key), None)
            if path in self._layout.preamble:
                converted[name] = self._walk(value, path, key, _in_item(convert, PREAMBLE))
            elif path not in self._layout.history:
                converted[name] = self._walk(value, path, key, lambda text: convert(text, None))
            elif isinstance(value, list):
                converted[name] = self._walk_history(value, path, key, convert)
            else:
                converted[name] = self._walk(value, path, key, _in_item(convert, 0))
        return converted

    def widen_schemas(self) -> bool:
        """Let the schemas in the latest copy admit placeholders. Returns whether that changed any."""
        return widen(self._enforced_schemas)

    def _walk_history(self, items: list[Any], path: str, key: str, convert: Convert) -> list[Any]:
        return [self._walk_item(item, index, path, key, convert) for index, item in enumerate(items)]

    def _walk_item(self, item: Any, index: int, path: str, key: str, convert: Convert) -> Any:
        return self._walk(item, f"{path}/{_item(item)}", key, _in_item(convert, index))

    def _walk(self, value: Any, path: str, key: str, convert: ConvertText) -> Any:
        layout = self._layout
        if self._passes(value, path):
            return value
        if path in layout.schemas or path in layout.data:
            _check_depth(value, MAX_DEPTH - path.count("/"))
            is_schema = path in layout.schemas and isinstance(value, dict)
            return self._walk_schema(value, path, convert) if is_schema else self._walk_data(path, convert, value, key)
        if isinstance(value, str):
            return self._walk_string(value, path, key, convert)
        if isinstance(value, int | float):
            return self._walk_data(path, convert, value, key)
        if path.count("/") > MAX_DEPTH:
            raise too_deep()
        if isinstance(value, list):
            return [self._walk(item, f"{path}/{_item(item)}", key, convert) for item in value]
        if path in layout.arguments or path in layout.code:
            text = self._text(json.dumps(value, ensure_ascii=False), path, key)
            return json.loads(convert(text._replace(must_parse=True)))
        return self._walk_object(value, path, convert)

    def _passes(self, value: Any, path: str) -> bool:
        layout = self._layout
        if not value or value is True or path in layout.opaque or self._is_allowed_media(value, path):
            return True
        if isinstance(value, list):
            return path in layout.signable and any(dig(item, "signature") or dig(item, "data") for item in value)
        if isinstance(value, dict):
            return False
        return path in layout.structural or (path in layout.keywords and bool(_KEYWORD.fullmatch(str(value))))

    def _walk_string(self, value: str, path: str, key: str, convert: ConvertText) -> str:
        if path in self._layout.grammars:
            return mask_grammar(value, "regex" in key, lambda piece: convert(self._data_text(piece, path, "")))
        if path not in self._layout.sessions:
            return convert(self._text(value, path, key))
        pieces = UUID.split(value)
        pieces[::2] = [piece and convert(Text(piece)) for piece in pieces[::2]]
        return "".join(pieces)

    def _walk_object(self, value: Json, path: str, convert: ConvertText) -> Json:
        converted: Json = {}
        for key, item in value.items():
            below = f"{path}/{_step(key)}"
            name = key if below in self._layout.opaque else self._key(convert, key)
            while name in converted:  # two values that were both redacted
                name += " "
            label = str(value.get("syntax", key)) if below in self._layout.grammars else key
            converted[name] = self._walk(item, below, label, convert)
            # A tool's schema is only advice unless the tool is strict, which by default only Anthropic's are not.
            is_advice = key in ("parameters", "input_schema") and value.get("strict", key == "parameters") is False
            if is_advice and self._enforced_schemas and self._enforced_schemas[-1] is converted[name]:
                self._enforced_schemas.pop()
        return converted

    def _walk_schema(self, schema: Json, path: str, convert: ConvertText) -> Any:
        masker = SchemaMasker(
            name=partial(self._key, convert, shape=_PROPERTY_NAME),
            prose=lambda text: text and convert(self._data_text(text, path, "")._replace(is_data=False)),
            data=partial(self._walk_data, path, convert),
        )
        self._enforced_schemas.append(converted := masker.convert(schema))
        return converted

    def _walk_data(self, path: str, convert: ConvertText, value: Any, key: str) -> Any:
        """Nothing at any depth passes for being under a key of the format's."""
        if not value or value is True or self._is_allowed_media(value, path):
            return value
        if isinstance(value, list):
            return [self._walk_data(path, convert, item, key) for item in value]
        if isinstance(value, dict):
            converted: Json = {}
            for inner, item in value.items():
                name = self._key(convert, inner)
                while name in converted:
                    name += " "
                converted[name] = self._walk_data(path, convert, item, inner)
            return converted
        if isinstance(value, str):
            return convert(self._data_text(value, path, key))
        digits = str(value).removesuffix(".0")
        masked = convert(self._data_text(digits, path, key)) if abs(value) >= _LONG_NUMBER else digits
        return value if masked == digits else int(masked) if _WHOLE_NUMBER.fullmatch(masked) else masked

    def _key(self, convert: ConvertText, key: str, shape: re.Pattern[str] = _FIELD_NAME) -> str:
        if not key or key in self._known_keys:
            return key
        return convert(Text(key, is_identifier=bool(shape.fullmatch(key)), is_data=True))

    def _text(self, value: str, path: str, key: str) -> Text:
        layout = self._layout
        if path in layout.arguments or path in layout.code:
            return self._data_text(value, path, "")._replace(must_parse=path in layout.arguments)
        if path in layout.prose:
            return self._data_text(value, path, "")._replace(is_data=False)
        is_identifier = path in layout.identifiers
        return self._data_text(value, path, key)._replace(is_identifier=is_identifier, is_data=not is_identifier)

    def _data_text(self, value: str, path: str, key: str) -> Text:
        layout = self._layout
        label = key if len(key) <= _LONGEST_LABEL else ""
        return Text(value, label, path in layout.by_model, is_data=True, is_instruction=path in layout.instructions)

    def _is_allowed_media(self, value: object, path: str) -> bool:
        is_encoded = DATA_URL.match(value) if isinstance(value, str) else dig(value, "type") == "base64"
        if path not in self._layout.media and not is_encoded:
            return False
        if not self._allow_media:
            raise Failure(
                415,
                "media_not_allowed",
                "The request holds a picture, sound or file, which can't be masked. "
                "Leave it out, or set allow_media to forward such parts as they are.",
            )
        return True


def too_deep() -> Failure:
    return bad_request(f"The request is nested more than {MAX_DEPTH} levels deep.")


def too_much_text(most: float) -> Failure:
    message = f"The request has over {most:,} characters of text (the setting max_characters). Send it in parts."
    return Failure(413, "request_too_large", message)


def _check_depth(value: object, most: int) -> None:
    level = [value]
    for _ in range(most):
        holders = (it.values() if isinstance(it, dict) else it for it in level if isinstance(it, dict | list))
        if not (level := [item for holder in holders for item in holder]):
            return
    raise too_deep()


def _in_item(convert: Convert, index: int) -> ConvertText:
    return lambda text: convert(text, index)


def _step(key: object) -> str:
    """A key as a step of a path. An odd one can't pose as several steps."""
    return key if isinstance(key, str) and _STEP.fullmatch(key) else "?"


def _item(item: object) -> str:
    tag = item.get("role") or item.get("type") if isinstance(item, dict) else None
    return f"@{_step(tag)}" if tag else "@"
