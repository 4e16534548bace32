"""Finds placeholders in text, also where a model has changed their case, spacing or brackets."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

from nymgate.types import Placeholder

# Inside a JSON string a Markdown escape has two backslashes, and a line break ends in a letter.
_OPEN = r"(?:\\{0,2}\[|%5[Bb]|&#91;|&#[xX]5[Bb];) {0,2}"
_CLOSE = r"(?:\\{0,2}\]|%5[Dd]|&#93;|&#[xX]5[Dd];)"
_HALF_A_BRACKET = r"(?:\\{1,2}|%5?|&(?:#(?:9[13]?|[xX](?:5[BbDd]?)?)?)?)"
_SUFFIX = r"(?:\.(?:\w|\\{1,2}_){1,24}+){0,4}+"
_WORD_START = r"(?:(?<![^\W_])(?<![^\W_]_)|(?<=\\[nt]))"
_SEPARATOR = r"(?:\\{0,2}_|[ -])?"
_NUMBER = r"[0-9]{1,7}+"
_WORD_END = r"(?!_?[A-Za-z0-9])"
_LONGEST_OPENING = 8
_LONGEST_FRAME = 140  # brackets, escapes, spaces, separator, number and suffix together
_BRACKETED_SUFFIX = re.compile(r"(?<=\d)(?:\.\w{1,24}){1,4}(?=\])")
_HALF_A_SUFFIX = re.compile(r"(\[[A-Z_]+\d+)\.[\w.]{0,100}\Z")


@dataclass(frozen=True, slots=True)
class PlaceholderMatch:
    """A placeholder as it stands at `text[start:end]`."""

    start: int
    end: int
    placeholder: Placeholder
    bracketed: bool
    like_a_variable: bool
    lone_closing: int
    """The length of a closing bracket that has no opening one."""
    suffix: tuple[str, ...] = ()
    """What follows the number: a spelling's number, or the names of forms."""
    encoding: str = ""
    """`%` or `&` if the brackets were written as in a URL or in HTML."""


class Spellings:
    """Finds placeholders of some types in any letter case, with spaces, escapes or a lost bracket."""

    def __init__(self, kinds: frozenset[str]) -> None:
        self._longest = max(map(len, kinds), default=0) + _LONGEST_FRAME
        self._kinds, self._kind = kinds, _any_of(kinds)
        self._prefix = _any_of(frozenset(name[:size] for name in kinds for size in range(1, len(name) + 1)))
        self.first_sign = re.compile(rf"[\\\[%&]|{_WORD_START}(?:{self._kind}|{self._prefix}\Z)").search
        """Finds nothing where `find` and `undecided_from` would find nothing, and is quicker."""

    @cached_property
    def _whole(self) -> re.Pattern[str]:
        return re.compile(
            rf"(?:(?P<open>{_OPEN})|{_WORD_START})(?P<kind>{self._kind})(?P<separator>{_SEPARATOR})"
            rf"(?P<number>{_NUMBER})(?:(?P<suffix>{_SUFFIX})(?P<close>(?(open) {{0,2}}){_CLOSE})|{_WORD_END})"
        )

    @cached_property
    def _numbered_backwards(self) -> re.Pattern[str]:
        backwards = _any_of(frozenset(name[::-1] for name in self._kinds))
        return re.compile(rf"[0-9](?:_\\{{0,2}}|[ -])?{backwards}")

    @cached_property
    def _unfinished(self) -> re.Pattern[str]:
        tail = rf"{_SUFFIX}(?:[._]|(?(open) {{0,2}}){_HALF_A_BRACKET}?)"
        rest = rf"(?:{self._prefix}|{self._kind}(?:\\{{1,2}}|{_SEPARATOR}(?:{_NUMBER}{tail})?))"
        return re.compile(rf"(?:{_HALF_A_BRACKET}|{_OPEN}|(?:(?P<open>{_OPEN})|{_WORD_START}){rest})\Z")

    def find(self, text: str, start: int = 0) -> Iterator[PlaceholderMatch]:
        """Quick for all of a text, but it reads to the end before it yields the first."""
        return self._read(self._matches(text, start))

    def find_in_turn(self, text: str, start: int) -> Iterator[PlaceholderMatch]:
        """The same as `find`, for a caller that stops early: it reads only as far as each placeholder."""
        return self._read(self._whole.finditer(text, start))

    def _read(self, matches: Iterator[re.Match[str]]) -> Iterator[PlaceholderMatch]:
        for match in matches:
            opening, closing, kind = match["open"] or "", match["close"] or "", match["kind"]
            bracketed = bool(opening and closing)
            if bracketed or _is_unmistakable(kind, match["separator"], bool(opening or closing)):
                # A backslash with no partner is the text's own, as in C:\Users\[USERNAME_1].
                unpaired = max(0, opening.count("\\") - closing.count("\\"))
                placeholder = Placeholder(kind.upper(), int(match["number"]))
                bare_lower = not opening and kind.islower()
                lone_closing = 0 if opening else len(closing)
                suffix = tuple((match["suffix"] or "").replace("\\", "").lower().split(".")[1:])
                encoding = opening[0] if opening.startswith(("%", "&")) else ""
                start, end = match.start() + unpaired, match.end()
                yield PlaceholderMatch(start, end, placeholder, bracketed, bare_lower, lone_closing, suffix, encoding)

    def _matches(self, text: str, start: int) -> Iterator[re.Match[str]]:
        """Digits are far quicker to search for than types, so the text is read backwards for a number after a type."""
        for numbered in reversed(list(self._numbered_backwards.finditer(text[start:][::-1]))):
            places = range(max(start, len(text) - numbered.end() - _LONGEST_OPENING), len(text) - numbered.start())
            if match := next(filter(None, (self._whole.match(text, place) for place in places)), None):
                start = match.end()
                yield match

    def undecided_from(self, text: str, start: int) -> int:
        """Where the end of `text` begins that more text could turn into a placeholder, or into another one."""
        match = self._unfinished.search(text, max(start, len(text) - self._longest))
        return match.start() if match else len(text)


@lru_cache(maxsize=256)
def spellings(kinds: frozenset[str]) -> Spellings:
    return Spellings(kinds)


def without_suffixes(text: str, ended: bool) -> str:
    """`text` with `[PHONE_1]` for `[PHONE_1.2]`, which is how the contexts of mentions are kept."""
    return _BRACKETED_SUFFIX.sub("", text if ended else _HALF_A_SUFFIX.sub(r"\1", text)) if "." in text else text


def _any_of(words: frozenset[str]) -> str:
    return f"(?ai:{'|'.join(sorted(words, key=lambda word: (-len(word), word))) or '(?!)'})"


def _is_unmistakable(kind: str, separator: str, has_a_bracket: bool) -> bool:
    """`Person 1` is a placeholder that lost its marks; `Email 1` is more likely a heading."""
    if separator == " ":
        return kind.upper() == "PERSON" or (has_a_bracket and kind.isupper())
    return separator.endswith("_")
