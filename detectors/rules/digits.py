"""Finds the identifiers and phones that are digits alone, with any separators or written in words."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from nymgate import pacing
from nymgate.detectors.rules.document import Document
from nymgate.detectors.rules.languages import language_at
from nymgate.detectors.rules.phones import find_phones, is_national_phone
from nymgate.detectors.rules.triggers import trigger
from nymgate.detectors.rules.values import UNIT
from nymgate.identifiers import IDENTIFIERS, Digits
from nymgate.language.numbers import NUMBER_WORDS, find_spoken
from nymgate.types import Span

_LENGTHS = {length for row in IDENTIFIERS for form in row.digits for length in form.lengths}
_SHORTEST = min(6, *_LENGTHS)  # a local phone number has six digits
_RUN = re.compile(rf"[0-9](?:[ \n\r./_()~·—-]{{0,3}}+[0-9]){{{_SHORTEST - 1},}}+")
_HAS_RUN = trigger(_RUN.pattern.replace("}+", "}"))
_TWO_WORDS = trigger(r"(?i)(?:{0})[\s,-]{{1,3}}(?:{0})".format("|".join(NUMBER_WORDS)))
_TAIL = re.compile(r"[ \r]*\n\s*\d\d?(?!\d)|[ ]+\d\d?(?=:\d)")  # the next line's number, or an hour
_NOT_DIGIT = re.compile(r"[^0-9]")
_GROUP = re.compile(r"[0-9]+")
# A run may have swallowed the next line's number, a date or an amount.
_STRETCH = re.compile(r"(?<![0-9.])\d++(?:[ -]\d++(?!\.\d))*+(?!\.\d)")
# The customary groupings, which are looked for inside a longer run too: a card before its expiry date, a list.
_CUSTOMARY = re.compile(
    r"""(?<![0-9])(?<![0-9][./-])(?:\d{9,}+|\d{4}(?:[\s-]{1,2}\d{4}){3}|\d{3}[ -]\d{3}[ -]\d{3}[ -]\d\d
    |\d{3}[ -]\d{3}[ -]\d{4})(?![0-9]|[./-][0-9])""",
    re.VERBOSE,
)
_NOT_A_NUMBER = re.compile(
    r"""\d+\.\d+ | (?:[12]?\d?\d\.){3}[12]?\d?\d(?:/\d+)?            # a decimal, an IP address
    | (?:\d\d?[./-]\d\d?[./-](?:19|20)\d\d|(?:19|20)\d\d[./-]\d\d[./-]\d\d)(?:\D.*)?   # starts with a date
    | \d+[ ]\d+\.\d\d | \d{5,}\s+\d\d?                              # before an amount or the next item
    | (?:(?:19|20)\d\d\D+)+(?:19|20)\d\d | (?:\d+\.\d+[\s-]+)+[\d.]+  # years, decimals""",
    re.VERBOSE | re.DOTALL,
)
_GLUED_BEFORE = re.compile(r"(?:[A-Za-z£$€]|\d[,.]|[0-9a-f]{4}-)\Z")
_GLUED_AFTER = re.compile(r"[A-Za-z_]|-[0-9a-f]{4}")
_IN_CODE = re.compile(r"(?:[=(\[{*+<>%&/-]|\d,|return)\s*\Z")
_DIRECTLY = re.compile(r"""(?i)[ _]?(?:id|no|number|ref|reference|at|ms|номер)?(?: is)?[ :=#№"'.]*""")
_SENTENCE_END = re.compile(r"[a-zа-я]{4}[.!?]\s+[A-ZА-Я]|\n\s*\n")


class _Number(NamedTuple):
    """One all-digit form of an identifier."""

    kind: str
    form: Digits

    def is_valid(self, digits: str) -> bool:
        return self.form.is_valid is not None and self.form.is_valid(digits)


_BY_LENGTH = {
    length: [_Number(row.kind, form) for row in IDENTIFIERS for form in row.digits if length in form.lengths]
    for length in _LENGTHS
}
_FEWEST_SPOKEN = {row.kind: row.fewest_spoken for row in IDENTIFIERS if row.digits}


def find(doc: Document) -> Iterator[Span]:
    """Identifiers and phones in digits."""
    for run in _RUN.finditer(doc.text) if _HAS_RUN in doc.triggers else ():
        pacing.checkpoint()
        if doc.text.startswith(("\t", "→"), run.end()) and (line := doc.text.rfind("\n", *run.span())) > 0:
            is_a_line_number = len(doc.text[line : run.end()].strip()) <= _SHORTEST
            run = (is_a_line_number and _RUN.match(doc.text, run.start(), line)) or run
        if span := _before_a_tail(doc, *run.span()) or _identify(doc, *run.span()):
            yield span
        else:
            parts = chain(_STRETCH.finditer(doc.text, *run.span()), _CUSTOMARY.finditer(doc.text, *run.span()))
            for part in dict.fromkeys(map(re.Match.span, parts)):
                if part != run.span() and (span := _identify(doc, *part)):
                    yield span
        yield from (phone for phone in find_phones(doc, *run.span()) if not _is_impersonal(doc, phone.start))


def find_in_words(doc: Document) -> Iterator[Span]:
    """Dictated numbers. Nobody spells out seven digits for anything else, except to count."""
    if _TWO_WORDS not in doc.triggers and all(label.topic != "pin" for label in doc.labels):
        return  # Only a PIN is short enough to be one word.
    for start, end, digits in find_spoken(doc.text):
        topics = [label.topic for label in doc.labels_between(start - 55, start) if label.topic != "ref"]
        topic = topics[-1] if topics else ""
        if UNIT.match(doc.text, end) or topic == "DOB":
            continue
        is_a_time = re.search(r"alarm (?:for|at|to) \Z", doc.before(start, 10))
        if topic == "pin" and len(digits) >= 3 and doc.label_before(start, 20) and not is_a_time:
            yield Span(start, end, "SECRET", "words")
        elif (_is_counting(digits) and not topic.isupper()) or (digits.endswith("000") and len(digits) < 9):
            continue
        elif topic in _FEWEST_SPOKEN and len(digits) >= _FEWEST_SPOKEN[topic]:
            yield Span(start, end, topic, "words")
        elif len(digits) >= (5 if topic in ("holding", "party") else 7):
            valid = (row.kind for row in _BY_LENGTH.get(len(digits), ()) if row.is_valid(digits))
            yield Span(start, end, "PHONE" if is_national_phone(digits) else next(valid, "ID"), "words")


def _is_counting(digits: str) -> bool:
    counts = ("".join(map(str, numbers)) for numbers in (range(21), range(20, -1, -1), range(10, 101, 10)))
    return any(digits in count for count in counts)


def _is_impersonal(doc: Document, start: int) -> bool:
    return any(
        label.topic in ("impersonal", "REFERENCE") and _DIRECTLY.fullmatch(doc.text, label.end, start)
        for label in doc.labels_between(start - 30, start)
    )


def _before_a_tail(doc: Document, start: int, end: int) -> Span | None:
    """Beside its label any length that a number may have will do, so a valid one would take in a stray tail."""
    if not (tail := _TAIL.search(doc.text, max(start, end - 8), end + 2)) or tail.end() != end:
        return None
    head, whole = (_NOT_DIGIT.sub("", doc.text[start:stop]) for stop in (tail.start(), end))
    is_head_valid, is_whole_valid = (
        any(row.is_valid(it) for row in _BY_LENGTH.get(len(it), ())) for it in (head, whole)
    )
    return _identify(doc, start, tail.start()) if is_head_valid and not is_whole_valid else None


def _identify(doc: Document, start: int, end: int) -> Span | None:
    written = doc.text[start:end]
    digits = _NOT_DIGIT.sub("", written)
    rows = _BY_LENGTH.get(len(digits))
    if not rows or _GLUED_AFTER.match(doc.text, end) or UNIT.match(doc.text, end):
        return None
    if kind := _labelled_kind(doc, start, written, digits):
        return Span(start, end, kind, "number near its label")
    if _NOT_A_NUMBER.fullmatch(written) or len(set(digits)) == 1:
        return None
    if _GLUED_BEFORE.search(doc.before(start, 5)) or _is_impersonal(doc, start):
        return None
    kind = next((row.kind for row in rows if _fits(row, doc, start, written, digits)), None)
    return Span(start, end, kind, "checksum") if kind else None


def _labelled_kind(doc: Document, start: int, written: str, digits: str) -> str | None:
    labels = doc.labels_between(start - 60, start)
    label = next((label for label in reversed(labels) if label.topic not in ("party", "ref")), None)
    if not label or start - label.end > 45 or _SENTENCE_END.search(doc.text, label.end, start):
        return None
    is_split = start - label.end < 4 and re.fullmatch(r"\d+\.\d{3,}", written)
    if (_NOT_A_NUMBER.fullmatch(written) and not is_split) or re.fullmatch(r"\d{1,3}(?: \d{3})* \d00", written):
        return None
    for row in _BY_LENGTH[len(digits)]:
        if row.kind == label.topic or (label.topic == "ID" and "ID" in row.form.hints and row.is_valid(digits)):
            return row.kind
    return None


def _fits(number: _Number, doc: Document, start: int, written: str, digits: str) -> bool:
    """Whether digits with no label before them are this identifier."""
    form = number.form
    if re.fullmatch(form.grouping, written):
        return not digits.endswith("00000") and not (re.match(form.russian_phones, digits) and doc.is_russian(start))
    if form.needs_russian and not doc.has_russian and written == digits:
        return number.kind in doc.topics(start - 200, start + 200) and number.is_valid(digits)
    if not number.is_valid(digits):
        return False
    if (form.language and form.language != language_at(doc, start)) or ("/" in written and "-" in written):
        return False
    if re.match(form.yields_to_phones, digits) and is_national_phone(digits):
        return False
    groups = tuple(map(len, _GROUP.findall(written)))
    if len(groups) > 5 and len(digits) < 20 and len(groups) != len(digits):
        return False  # a row of small numbers
    if not form.hints:
        return True
    timestamp = len(written) == 10 and written[0] == "1"
    if timestamp or len(groups) > 4 or "(" in written or _IN_CODE.search(doc.before(start, 8)):
        return False
    if form.is_russian not in (None, doc.is_russian(start)):
        return False
    return groups == form.telling_groups or not doc.topics(start - 150, start + 100).isdisjoint(form.hints)
