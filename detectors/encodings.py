"""Decodes the Base64, quoted-printable and MIME headers inside a text, and maps offsets between the two forms."""

import binascii
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

_SIGN = "[A-Za-z0-9+/]"
_WRAPPED_LINE = rf"""{_SIGN}{{60,76}}+\r?\n[ ]{{0,12}}+(?={_SIGN}{{60}}|{_SIGN}++={{0,2}}+(?![^\r\n"']))"""
BASE64 = f"(?:{_WRAPPED_LINE})*+{_SIGN}++"
"""A pattern for Base64 without its padding, on one line or wrapped."""

_IN_A_WORD = bytes(b"x"[0] if re.match(rb"[\w+/-]", bytes([code])) else b" "[0] for code in range(256))
_SHORTEST = 12  # signs of Base64
_BASE64 = re.compile(rf"{BASE64}(?![_-])|[\w-]++", re.ASCII)
_WORDS = re.compile(r"(?:[A-Za-z][a-z]{2,}+[_/-]?)++")  # an identifier or a path
_MIXED = re.compile(r"[a-z\d][A-Z]")
_URL_SAFE = str.maketrans("-_", "+/")
# A key, a part of a JWT or a password may be Base64 too, and is hidden whole as it is written.
_SECRET_BEFORE = re.compile(
    r"(?i)(?:(?:basic|bearer|pass\w*|secret|token|key|auth|парол\w+|токен)[\"' :=]{1,6}|\w\.)\Z"
)
_PROSE = re.compile(r"[^\W\d_]{2}[ ,;\n]|[^\W\d_]{2}\"|\w@\w|[а-я]{3}|\d[ -]\d\d")
_NOT_TEXT = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")

_MIME_WORD = re.compile(r"=\?(?P<charset>[\w-]{3,20})\?(?P<form>[BbQq])\?(?P<data>[!->@-~]*+)\?=(?:\s++(?==\?))?")
_QUOTED_UTF8 = re.compile(
    r"=[C-E][0-9A-F](?:=\r?\n)?=[89AB][0-9A-F]|=\r?\n(?:(?<=[^\n]{74}[^=\n]=\n)|(?<=[^\n]{74}[^=\n]=\r\n))"
)
_DECLARED = re.compile("[Qq]uoted-[Pp]rintable")
_QUOTED_RUN = re.compile(r"(?:=[89A-F][0-9A-F]|=(?:3D|20|09|0A|0D|2E|2C|40)(?!\d{3})|=(?<!==)\r?\n)++")
_QUOTED_BYTE = re.compile(r"=[0-9A-Fa-f]{2}|[^=\r\n]")
_CHARSET = re.compile(r"(?i)charset=(?:3D)?\"?([\w-]{3,20})")


@dataclass
class _Block:
    """An encoded stretch of the source, and its text."""

    start: int
    end: int
    text: str
    charset: str
    data: str
    """The encoded bytes, as they are written from `data_start` on."""
    data_start: int
    is_base64: bool

    @cached_property
    def bounds(self) -> tuple[Sequence[int], Sequence[int]]:
        """Where each character of the text starts and ends in the source."""
        if self.is_base64:  # Three bytes take four signs, so a sign may serve two bytes.
            signs = [place for place, sign in enumerate(self.data, self.data_start) if sign not in " \r\n="]
            places = [(signs[n * 4 // 3], signs[n * 4 // 3 + 1] + 1) for n in range(len(signs) * 3 // 4)]
        else:
            places = [
                (it.start() + self.data_start, it.end() + self.data_start) for it in _QUOTED_BYTE.finditer(self.data)
            ]
        offsets = [0, *accumulate(len(letter.encode(self.charset, "replace")) for letter in self.text)]
        if offsets[-1] != len(places):  # a charset with shifts or a byte order mark
            return [self.start] * len(self.text), [self.end] * len(self.text)
        return [places[at][0] for at in offsets[:-1]], [places[at - 1][1] for at in offsets[1:]]


class Decoded:
    """A text with its encoded stretches replaced by what they say."""

    def __init__(self, source: str) -> None:
        self.blocks: list[_Block] = []
        self._starts: list[int] = []  # of the blocks, in the decoded text
        pieces, position, length = [], 0, 0
        found = [*_base64(source), *_mime_words(source), *_quoted(source)]
        for block in sorted(found, key=lambda it: it.start):
            if block.start >= position:
                pieces += [source[position : block.start], block.text]
                self.blocks.append(block)
                self._starts.append(length + block.start - position)
                position, length = block.end, self._starts[-1] + len(block.text)
        self.text = "".join([*pieces, source[position:]])

    def source_of(self, start: int, end: int) -> tuple[int, int]:
        """The signs of the source that spell a stretch of the decoded text."""
        return self._source_of(start, side=0), self._source_of(end - 1, side=1)

    def value(self, start: int, end: int) -> str:
        """What a stretch of the source says, or "" if none of it is encoded."""
        last = bisect_left(self.blocks, end, key=lambda block: block.start) - 1
        if last < 0 or self.blocks[last].end <= start:
            return ""
        return self.text[self._decoded_at(start, side=0) : self._decoded_at(end, side=1)]

    def _source_of(self, position: int, side: int) -> int:
        index = bisect_right(self._starts, position) - 1
        if index < 0:
            return position + side
        block, offset = self.blocks[index], position - self._starts[index]
        return block.bounds[side][offset] if offset < len(block.text) else block.end + offset - len(block.text) + side

    def _decoded_at(self, position: int, side: int) -> int:
        index = bisect_right(self.blocks, position, key=lambda block: block.start) - 1
        if index < 0:
            return position
        block = self.blocks[index]
        if position >= block.end:
            return self._starts[index] + len(block.text) + position - block.end
        return self._starts[index] + (bisect_right if side else bisect_left)(block.bounds[side], position)


def _read(data: str, charset: str, *, is_base64: bool, is_header: bool = False) -> str | None:
    """The text that encoded bytes spell, or None if they spell none."""
    try:
        if is_base64:
            raw = binascii.a2b_base64(data.translate(_URL_SAFE) + "==")
        else:
            raw = binascii.a2b_qp(data, header=is_header)
        text = raw.decode(charset)
        text.encode()  # UTF-7 can spell half of a surrogate pair
    except (ValueError, LookupError):
        return None
    return None if _NOT_TEXT.search(text) else text


def _declared_charset(source: str, position: int) -> str:
    declared = _CHARSET.findall(source, max(0, position - 400), position)
    return str(declared[-1]) if declared else "utf-8"


def _mime_words(source: str) -> Iterator[_Block]:
    for word in _MIME_WORD.finditer(source) if "=?" in source else ():
        is_base64 = word["form"] in "Bb"
        if text := _read(word["data"], word["charset"], is_base64=is_base64, is_header=True):
            yield _Block(*word.span(), text, word["charset"], word["data"], word.start("data"), is_base64)


def _base64(source: str) -> Iterator[_Block]:
    # With one letter for every sign, a plain search finds the long words ten times sooner than a pattern.
    outline, position = source.encode("ascii", "replace").translate(_IN_A_WORD) + b" ", 0
    while (start := outline.find(b"x" * _SHORTEST, position)) >= 0:
        position = outline.index(b" ", start)
        word = source[start:position]
        if word.islower() or _WORDS.fullmatch(word) or not _MIXED.search(word):
            continue
        if outline[start - 1] != b" "[0] or not (run := _BASE64.match(source, start)):
            continue
        position = max(position, run.end())
        if source.startswith(".ey", position) or _SECRET_BEFORE.search(source, max(0, start - 20), start):
            continue
        charset = "utf-8"
        text = _read(run[0], charset, is_base64=True)
        if text is None and len(run[0]) > 40 and (charset := _declared_charset(source, start)) != "utf-8":
            text = _read(run[0], charset, is_base64=True)
        if text and _PROSE.search(text):
            padding = len(source[run.end() : run.end() + 2]) - len(source[run.end() : run.end() + 2].lstrip("="))
            yield _Block(start, run.end() + padding, text, charset, run[0], start, is_base64=True)


def _quoted(source: str) -> Iterator[_Block]:
    """`id=41` is no escape, so the text must first show that it is quoted-printable."""
    if "=" not in source or not (_QUOTED_UTF8.search(source) or ("uoted-" in source and _DECLARED.search(source))):
        return
    charsets = [*dict.fromkeys(["utf-8", *map(str.lower, _CHARSET.findall(source))])][:4]
    for run in _QUOTED_RUN.finditer(source):
        for charset in charsets:
            if (text := _read(run[0], charset, is_base64=False)) is not None:
                yield _Block(*run.span(), text, charset, run[0], run.start(), is_base64=False)
                break
