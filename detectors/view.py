"""Decodes a text's escapes, encodings and odd characters for the detectors, and maps their spans back."""

import html
import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from urllib.parse import unquote

from nymgate.detectors.encodings import Decoded
from nymgate.detectors.tables import Table, find_tables
from nymgate.escapes import is_json, unescape
from nymgate.types import Span

_UNICODE_ESCAPE = r"\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}|\\u(?![dD][89a-fA-F])[0-9a-fA-F]{4}"
_WEB_ESCAPE = (
    r"%[cCdD][0-9a-fA-F]%[89abAB][0-9a-fA-F]|%(?:2[0BbCc]|40)|&(?:#[0-9]{2,5}|#x[0-9a-fA-F]{2,4}|nbsp|quot|[lr]aquo);"
)
_APOSTROPHE = (
    r"\\(?<=[A-Za-z].)'(?=[A-Za-z])|'(?<=[A-Za-z].)'(?=[A-Za-z])"  # O'Neil in the strings of code, SQL and YAML
)
_JSON_ESCAPE = re.compile(rf'{_UNICODE_ESCAPE}|\\["\\/bfnrt]')
# Outside JSON, `\n` before a small letter is more likely a Windows path than a line break.
_ANY_ESCAPE = re.compile(rf'{_UNICODE_ESCAPE}|\\"|\\[nrt](?![a-z])|{_WEB_ESCAPE}|{_APOSTROPHE}')
_MOST_LAYERS = 2  # of escapes inside JSON's own

_INVISIBLE = "\u00ad\u034f\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff\U000e0000-\U000e007f"
_OTHER_DIGITS = "".join(filter(str.isdecimal, map(chr, range(0x80, 0x10000))))  # Arabic, Devanagari, Thai and so on
_ODD = f"{_OTHER_DIGITS}\u00a0\u2000-\u200a\u2010-\u2012\u202f\u205f\u2212\u3000\ufb00-\ufb06\uff01-\uff5e"
_ODD_CHARACTER = re.compile(rf"[{_INVISIBLE}]++|[{_ODD}\U0001d400-\U0001d7ff]|[^\W\d_][\u0300-\u036f]++")
_ANY_ODD = re.compile(rf"[{_INVISIBLE}{_ODD}\U0001d400-\U0001d7ff\u0300-\u036f]")
_IS_INVISIBLE = re.compile(rf"[{_INVISIBLE}]").match

_TERMINAL_COLOUR = re.compile(r"(?:\x1b|\\x1[bB]|\\033|\\e|\^\[)\[[0-9;]{0,20}[mK]")

_JSON_TOKEN = re.compile(r'"(?P<string>(?:[^"\\]++|\\.)*+)"|-?[0-9][0-9.eE+-]*+')

_Convert = Callable[[re.Match[str]], str]


@dataclass
class _Rewrite:
    """One pass of substitutions: the ranges that were written, and the ranges that they replaced."""

    starts: list[int] = field(default_factory=list)
    ends: list[int] = field(default_factory=list)
    sources: list[tuple[int, int]] = field(default_factory=list)

    def apply(self, text: str, pattern: re.Pattern[str], convert: _Convert) -> str:
        def substitute(match: re.Match[str]) -> str:
            plain = convert(match)
            self.starts.append(match.start() + (self.ends[-1] - self.sources[-1][1] if self.ends else 0))
            self.ends.append(self.starts[-1] + len(plain))
            self.sources.append(match.span())
            return plain

        return pattern.sub(substitute, text)

    def source_of(self, start: int, end: int) -> tuple[int, int]:
        if (last := bisect_right(self.starts, start) - 1) >= 0:
            inside = start < self.ends[last]
            start = self.sources[last][0] if inside else start - self.ends[last] + self.sources[last][1]
        if (last := bisect_left(self.starts, end) - 1) >= 0:
            end = max(0, end - self.ends[last]) + self.sources[last][1]
        return start, end

    def result_of(self, position: int) -> int:
        """Where a position of the source that is in no replaced range lies after the pass."""
        last = bisect_right(self.sources, position, key=lambda source: source[1]) - 1
        return position if last < 0 else position - self.sources[last][1] + self.ends[last]


class View:
    """A plain reading of a text, with the way back to its offsets."""

    def __init__(self, source: str) -> None:
        self.text = self._source = source
        self.is_json = is_json(source)
        self._rewrites: list[_Rewrite] = []
        self._tokens: list[re.Match[str]] | None = None
        self._tables: list[Table] | None = None
        if self.is_json and "\\" in source:
            self._rewrite(_JSON_ESCAPE, _decode)
        for _ in range(_MOST_LAYERS):
            if not (any(sign in self.text for sign in ("\\", "%", "&", "''")) and self._rewrite(_ANY_ESCAPE, _decode)):
                break
        self._unescaped = len(self._rewrites)
        self._decoded = Decoded(self.text)
        self.text = self._decoded.text
        if "[" in self.text and any(sign in self.text for sign in "\x1b\\^"):
            self._rewrite(_TERMINAL_COLOUR, lambda _: "")
        if not self.text.isascii() and _ANY_ODD.search(self.text):
            self._rewrite(_ODD_CHARACTER, _plain)

    @property
    def tables(self) -> list[Table]:
        # In Python 3.11 `cached_property` has one lock for all views, and a paused request would keep it.
        if self._tables is None:
            self._tables = find_tables(self.text)
        return self._tables

    def to_source(self, span: Span) -> Iterator[Span]:
        """Where a span of the view lies in the source. In JSON it is cut to the strings and numbers that it touches."""
        if not (self._rewrites or self._decoded.blocks or self.is_json):
            yield span
            return
        start, end = span.start, span.end
        steps: list[_Rewrite | Decoded] = [*self._rewrites]
        steps.insert(self._unescaped, self._decoded)
        for rewrite in reversed(steps):
            start, end = rewrite.source_of(start, end)
        if not self.is_json:
            yield replace(span, start=start, end=end)
            return
        for token in self._json_tokens(start, end):
            low, high = token.span()
            if token["string"] is not None:
                low, high = max(start, low + 1), min(end, high - 1)
            if any(map(str.isalnum, self._source[low:high])) or (low, high) == (start, end):
                yield replace(span, start=low, end=high)

    def is_json_number(self, span: Span) -> bool:
        """Whether this span of the source stands outside the quotes of a JSON text."""
        return self.is_json and all(token["string"] is None for token in self._json_tokens(span.start, span.end))

    def value(self, span: Span) -> str:
        """What this span of the source says, with its escapes and encodings decoded."""
        if self._decoded.blocks:
            start, end = span.start, span.end
            for rewrite in self._rewrites[: self._unescaped]:
                start, end = rewrite.result_of(start), rewrite.result_of(end)
            if decoded := self._decoded.value(start, end):
                return decoded
        value = self._source[span.start : span.end]
        if self._unescaped and self.is_json:
            value = _JSON_ESCAPE.sub(_decode, value)
        if span.kind == "SECRET" or not self._unescaped:  # %40 in a password may be just that
            return value
        return _ANY_ESCAPE.sub(_decode, value)

    def _rewrite(self, pattern: re.Pattern[str], convert: _Convert) -> bool:
        rewrite = _Rewrite()
        self.text = rewrite.apply(self.text, pattern, convert)
        if rewrite.starts:
            self._rewrites.append(rewrite)
        return bool(rewrite.starts)

    def _json_tokens(self, start: int, end: int) -> list[re.Match[str]]:
        if self._tokens is None:
            self._tokens = list(_JSON_TOKEN.finditer(self._source))
        first = bisect_right(self._tokens, start, key=lambda token: token.end())
        return self._tokens[first : bisect_left(self._tokens, end, key=lambda token: token.start())]


def plain(value: str) -> str:
    """A value with its odd characters made plain, to compare it with others."""
    return _ODD_CHARACTER.sub(_plain, value) if not value.isascii() and _ANY_ODD.search(value) else value


def _decode(match: re.Match[str]) -> str:
    escape = match[0]
    if escape[1] == "'":
        return "'"
    if escape[0] == "\\":
        return unescape(escape)
    return unquote(escape) if escape[0] == "%" else html.unescape(escape)


def _plain(match: re.Match[str]) -> str:
    odd = match[0]
    if _IS_INVISIBLE(odd):
        return ""
    if odd.isdecimal():
        return str(int(odd))
    if unicodedata.category(odd[0]) in ("Pd", "Sm") and not unicodedata.normalize("NFKC", odd).isascii():
        return "-"
    # Accents are joined to their letter where Unicode can; the rest are stress marks.
    return "".join(sign for sign in unicodedata.normalize("NFKC", odd) if not unicodedata.combining(sign))
