"""Fits each of the tagger's guesses to the shape of its type, and cuts off the neighbours that it took in."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import replace

from nymgate.detectors.rules.values import words
from nymgate.detectors.scripts import UNREADABLE
from nymgate.detectors.spans import merge
from nymgate.detectors.words import has_full_name, look_up, split_words
from nymgate.language.numbers import find_spoken
from nymgate.types import STRICT_KINDS, Span

_SHORTEST_SECRET = 3  # a card's code
_CORE = re.compile(r"(?s)[\w+@#].*(?<=\w)")
_EXACT_KINDS = ("EMAIL", "PHONE", "IP", "IBAN", "CARD")
"""The rules know where these end."""
_AMOUNT = re.compile(r"(?<![\w.,/-])(?:[£$€]?\d+\.\d\d|(?<!\d )\+?\d{1,3} \d{3},\d\d)(?![\w.,/-]| \d\d\b)")
_WORD_AFTER_A_NUMBER = re.compile(r"(?P<number>[+(]?\d[\d ().-]{8,20}\d) (?P<word>[^\W\d_]{4,20})")
_SPOKEN_EMAIL = re.compile(r"(?i)@|\b(?:at|dot|собак\w*|собачк\w*|точка)\b")
_COMMANDS = words(
    """greet thank ask tell email e-mail text message call phone invite remind meet welcome congratulate
    introduce contact notify inform pay invoice refund add remove assign cc tag help warn describe dismiss hire promote
    interview book schedule reply answer write send find visit update brief nudge"""
)
# These are first names too, so the words after the name must be what the verb takes.
_COMMANDS_OR_NAMES = dict.fromkeys(("chase", "bill", "page", "ping", "ring"), (" about ", " for ", " re ", " up ")) | {
    "mark": (" as ",)
}
_COMMAND = re.compile(r"(?P<verb>[A-Za-z-]{2,12}) (?P<name>[A-Z][\w'’-]{1,30}(?: [A-Z][\w'’-]{1,30}){0,3})")
_SENTENCE_START = re.compile(r"(?i)(?:\A|[.!?:\n]|\b(?:please|and|then|to|you))[\s*>-]*\Z")
_ASSISTANTS = words("claude codex gemini copilot cursor siri alexa cortana алиса маруся")
_SOFTWARE = re.compile(
    r"(?i)\b(?:sessions?|tools?|models?|prompts?|agents?|api|cli|plugins?|llm|ai|hooks?|промпт\w*)\b"
)
_SQL_STATEMENT = re.compile(r"(?i)(?:begin|commit|rollback|end|vacuum|analyze|checkpoint|abort) ?;")
_LONE_FIELD = re.compile(r"(?:(?:name|namespace|id|key|type): )?(?P<word>[a-z]{3,12})")


def fit_to_kinds(text: str, guesses: list[Span], ruled: list[Span]) -> list[Span]:
    """The guesses as the shapes of their types, and the rules' values that they overlap, leave them."""
    if not guesses:
        return []
    values = merge(span for span in ruled if span.kind not in STRICT_KINDS)
    fitted: list[Span] = []
    for guess in guesses:
        if guess.kind in STRICT_KINDS:
            fitted.append(guess)
            continue
        for readable in _readable_parts(text, guess):
            for part in _apart(text, readable, values):
                fitted += _fit(text, part)
    return fitted


def _part(text: str, span: Span, start: int, end: int) -> Iterator[Span]:
    """A stretch of the span without the punctuation at its ends, if anything is left."""
    if core := _CORE.search(text, start, max(start, end)):
        yield replace(span, start=core.start(), end=core.end())


def _readable_parts(text: str, guess: Span) -> Iterator[Span]:
    """The tagger knows no word of some scripts. A few such words among others that it reads may still be a value."""
    runs = list(UNREADABLE.finditer(text, guess.start, guess.end))
    around = text[max(0, guess.start - 20) : guess.start] + text[guess.end : guess.end + 20]
    is_island = bool(runs) and not UNREADABLE.search(around) and len(re.findall(r"[^\W\d_]", around)) > 3
    is_short = len(runs) <= 3 and all(len(run[0]) <= (4 if run[0] > "\u3000" else 14) for run in runs)
    has_number = any(map(str.isdigit, text[guess.start : guess.end]))
    if not runs or guess.kind == "SECRET" or (is_island and (has_number or (is_short and guess.kind != "ADDRESS"))):
        yield guess
        return
    position = guess.start
    for start, end in [*(run.span() for run in runs), (guess.end, guess.end)]:
        for part in _part(text, guess, position, start):
            written = text[part.start : part.end]
            if sum(map(str.isdigit, written)) > 5 or has_full_name(written) or guess.kind == "PERSON":
                yield part if not written.isdigit() or guess.kind != "PERSON" else replace(part, kind="DATE")
        position = end


def _apart(text: str, guess: Span, values: list[Span]) -> Iterator[Span]:
    """The guess without the rules' values of another type. A name and the address after it are two values."""
    position = guess.start
    first = bisect_right(values, guess.start, key=lambda span: span.end)
    for value in values[first : bisect_left(values, guess.end, key=lambda span: span.start)]:
        is_exact = value.kind in _EXACT_KINDS and guess.kind != "SECRET" and (value.kind, guess.kind) != ("PHONE",) * 2
        if is_exact or ({value.kind, guess.kind} == {"PERSON", "ADDRESS"} and value.source != "label"):
            if guess.kind == "ADDRESS" and value.kind == "PERSON" and value.start > guess.start:
                continue  # a street that is named after someone
            yield from _part(text, guess, position, value.start)
            position = value.end
    yield from [guess] if position == guess.start else _part(text, guess, position, guess.end)


def _fit(text: str, guess: Span) -> Iterator[Span]:
    written = text[guess.start : guess.end]
    if guess.kind == "SECRET" and len(written) < _SHORTEST_SECRET:
        return
    if guess.kind in ("ID", "PHONE") and (amounts := list(_AMOUNT.finditer(text, guess.start, guess.end + 4))):
        position = guess.start
        for start, end in [*(amount.span() for amount in amounts), (guess.end, guess.end)]:
            yield from _part(text, guess, position, min(start, guess.end))
            position = end
    elif guess.kind == "PHONE" and (tail := _WORD_AFTER_A_NUMBER.fullmatch(written)) and _is_no_value(tail["word"]):
        yield replace(guess, end=guess.start + tail.end("number"))
    elif guess.kind in ("PERSON", "ORG", "USERNAME") and _is_software(text, guess):
        yield replace(guess, kind="PUBLIC_ORG")
    elif guess.kind == "PERSON":
        yield from _without_a_command(text, guess)
    elif _has_its_shape(written, guess.kind):
        yield guess
    elif has_full_name(written) and " " in written:
        yield replace(guess, kind="PERSON")
    elif not all(_is_everyday(word) for word in split_words(written)):
        yield replace(
            guess, kind="PERSON" if written.istitle() else "USERNAME" if guess.kind == "EMAIL" else guess.kind
        )


def _is_no_value(word: str) -> bool:
    return word.islower() and not look_up(word).is_given_name and not any(find_spoken(word))


def _is_everyday(word: str) -> bool:
    listing = look_up(word)
    return len(word) == 1 or listing.is_plain or (listing.is_word and word.islower())


def _has_its_shape(written: str, kind: str) -> bool:
    if kind == "EMAIL":
        return bool(re.search(r"\w[._]\w|\d", written) or (_SPOKEN_EMAIL.search(written) and len(written) > 6))
    if kind in ("PHONE", "ID", "DOB"):
        return any(map(str.isdigit, written)) or len(written.split()) > 2 or any(find_spoken(written))
    return True


def _without_a_command(text: str, name: Span) -> Iterator[Span]:
    """The guess without the verb in "Greet Ann Rudd", whether it holds the name too or only the verb."""
    command = _COMMAND.match(text, name.start)
    is_command = False
    if command and _SENTENCE_START.search(text[max(0, name.start - 12) : name.start]):
        verb = command["verb"].lower()
        takes_it = " " in command["name"] and text.startswith(_COMMANDS_OR_NAMES.get(verb, ()), command.end())
        is_command = verb in _COMMANDS or takes_it
    if not command or not is_command:
        yield name
    elif command.start("name") < name.end:
        yield replace(name, start=command.start("name"))


def _is_software(text: str, guess: Span) -> bool:
    """Whether it is a tool's name that is all of its field, a statement of SQL, or an AI assistant among software."""
    if _SQL_STATEMENT.match(text, guess.start) and text[guess.start : guess.end].isalpha():
        return True
    if lone := _LONE_FIELD.fullmatch(text):
        listing = look_up(lone["word"])
        return listing.is_word and listing.is_common and not listing.is_given_name and not listing.is_place
    if text[guess.start : guess.end].lower() not in _ASSISTANTS:
        return False
    return len(_SOFTWARE.findall(text, max(0, guess.start - 300), guess.end + 300)) > 1
