"""Edits a YAML file in place, so that its comments and layout stay and it still parses."""

import json
import re
from collections.abc import Iterator

import yaml

from nymgate.app.files.plain import decode, read_text
from nymgate.app.files.texts import Piece, Role, Texts, Writer, context, piece

_NEEDS_NO_QUOTES = re.compile(r"\w[\w .@+/-]*(?<! )")


def read(data: bytes, texts: Texts) -> Writer:
    """What doesn't parse, such as a template, is masked as text."""
    text, encode = decode(data)
    try:
        tokens = list(yaml.scan(text, yaml.SafeLoader))
    except yaml.YAMLError:
        return read_text(data, texts)
    parts: list[tuple[str, Piece, str | None]] = []  # the source, its piece, and its quote if it is a value
    shown: list[Piece] = []
    done = 0
    for token in [*tokens, None]:
        if token and not isinstance(token, yaml.ScalarToken | yaml.AnchorToken | yaml.AliasToken):
            continue
        start, end = (token.start_mark.index, token.end_mark.index) if token else (len(text), len(text))
        between, source = list(_between(text[done:start])), text[start:end]
        parts += [(item.text, item, None) for item in between]
        shown += between
        if isinstance(token, yaml.ScalarToken) and token.style not in ("|", ">"):
            parts.append((source, item := piece(token.value), token.style or ""))
            shown += [quote := context(token.style or ""), item, quote]
        elif isinstance(token, yaml.ScalarToken):
            parts.append((source, item := piece(source), None))
            shown.append(item)
        elif token:
            parts.append((source, texts.note(source, Role.MARKUP), None))
            shown.append(context(source, ""))
        done = end
    texts.add(shown, is_data=True)
    return lambda: encode("".join(_written(*part) for part in parts))


def _between(source: str) -> Iterator[Piece]:
    """Of what stands between values, only comments may change."""
    for index, text in enumerate(re.split(r"(?<=#)([^\r\n]+)", source)):
        yield piece(text) if index % 2 else context(text)


def _written(source: str, item: Piece, quote: str | None) -> str:
    if not item.is_edited:
        return source
    if quote is None:
        return item.text
    if quote == "'" and item.text.isprintable():
        return "'" + item.text.replace("'", "''") + "'"
    is_plain = not quote and _NEEDS_NO_QUOTES.fullmatch(item.text)
    return item.text if is_plain else json.dumps(item.text, ensure_ascii=False)
