"""Scores one reply: did each placeholder that the model wrote come back as the right value?"""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

from nymgate import KINDS
from nymgate.evaluation.words import (
    CASE_AFTER,
    NAME_KINDS,
    RUSSIAN,
    WORD,
    case_forms,
    is_dictionary_word,
    is_meaningful,
    lower_without_yo,
    possible_cases,
)

RIGHT, WRONG_CASE, WRONG_VALUE, LEFT = "right", "wrong case", "wrong value", "not restored"
INVENTED, FILLED = "invented", "invented, and filled in"
CONVERTED = "given as a part, a format or in Latin letters"

_ISSUED = re.compile(r"\[[A-Z][A-Z0-9_]*_\d+(?:\.\w+)*\]")
_SUFFIXES = re.compile(r"(?:\.\w+)+")
_BRACKETS = "[](){}<>【】［］\\ "
_LONGEST_VALUE = 500
_BEFORE = re.compile(r"([^\W_]+)[,:]?\s+$")


@dataclass(frozen=True)
class Use:
    """One placeholder in a reply. `case_checked` is None unless it is a Russian name."""

    placeholder: str
    written: str
    restored: str
    outcome: str
    case_checked: bool | None = None

    @property
    def issued(self) -> bool:
        return self.outcome not in (INVENTED, FILLED)

    @property
    def is_scored(self) -> bool:
        """A converted value can't be compared with the source."""
        return self.issued and self.outcome != CONVERTED

    @property
    def is_respelt(self) -> bool:
        return self.placeholder not in _SUFFIXES.sub("", self.written)

    @property
    def is_name(self) -> bool:
        return _kind_of(self.placeholder) in NAME_KINDS


def issued_values(prompt: str, masked: str, detected: Collection[str]) -> dict[str, list[str]] | None:
    """The wordings behind each placeholder; None if more than they changed. `detected` settles doubtful cuts."""
    placeholders = _ISSUED.findall(masked)
    values = _align(_ISSUED.split(masked), prompt, lambda _, value: value in detected)
    if values is None:
        return None
    wordings: dict[str, list[str]] = {}
    for placeholder, value in zip(placeholders, values, strict=True):
        wordings.setdefault(_SUFFIXES.sub("", placeholder), []).append(value)
    return wordings


def score_reply(wordings: Mapping[str, Sequence[str]], written: str, restored: str) -> list[Use]:
    found = _placeholders_in(written, wordings)
    ends, starts = [0, *(match.end() for _, match in found)], [*(match.start() for _, match in found), len(written)]
    literals = [written[end:start] for end, start in zip(ends, starts, strict=True)]

    def judge(index: int, value: str) -> Use:
        placeholder, match = found[index]
        if placeholder not in wordings:
            return Use(placeholder, match[0], value, INVENTED if value == match[0] else FILLED)
        use = Use(placeholder, match[0], value, RIGHT)
        if not _same_value(value, wordings[placeholder], is_name=use.is_name):
            is_romanised = all(map(RUSSIAN.search, wordings[placeholder])) and not RUSSIAN.search(value)
            is_converted = bool(value) and (is_romanised or match["form"])
            outcome = LEFT if value == match[0] else CONVERTED if is_converted else WRONG_VALUE
            return Use(placeholder, match[0], value, outcome)
        if use.is_name and RUSSIAN.search(value):
            agrees = _case_agrees(value, literals[index])
            return Use(placeholder, match[0], value, WRONG_CASE if agrees is False else RIGHT, agrees is not None)
        return use

    values = _align(literals, restored, lambda index, value: judge(index, value).outcome in (RIGHT, INVENTED))
    # If the text around the placeholders changed, nothing in the reply is taken on trust.
    return [judge(index, value) for index, value in enumerate([""] * len(found) if values is None else values)]


def _kind_of(placeholder: str) -> str:
    return placeholder[1:].rpartition("_")[0]


def _placeholders_in(reply: str, issued: Collection[str]) -> list[tuple[str, re.Match[str]]]:
    """Whatever a reader would take for a placeholder, in any case, spacing or brackets."""
    kinds = {*KINDS, "NAME", *map(_kind_of, issued)}
    names = "|".join(kind.replace("_", r"(?:\\?_|[ -])?") for kind in sorted(kinds, key=len, reverse=True))
    shape = re.compile(
        rf"(?P<open>\\?[\[({{<【［]{{1,2}} ?)?(?<![^\W_])(?P<kind>{names})(?P<joint> ?\\?_ ?|[ -]?)(?P<number>\d+)"
        r"(?![0-9a-z])(?(open)(?:\.\d+)?(?P<form>\.[a-z][\w.]*)?(?: ?\\?[\])}>】］]{1,2})?)(?:[а-яё]{1,3}\b)?",
        re.IGNORECASE,
    )
    by_letters = {kind.replace("_", ""): kind for kind in kinds}
    found = []
    for match in shape.finditer(reply):
        kind = by_letters.get(re.sub(r"[\W_]", "", match["kind"]).upper())
        placeholder = f"[{kind}_{int(match['number'])}]"
        # A bare "date 12" is only prose, unless that very placeholder was issued.
        if placeholder in issued or "[" in (match["open"] or "") or "_" in match["joint"]:
            found.append((placeholder, match))
    return found


def _align(literals: Sequence[str], text: str, fits: Callable[[int, str], bool]) -> list[str] | None:
    """What stands between `literals` in `text`. Of several ways to cut, the one where most values fit."""
    if not text.startswith(literals[0]):
        return None
    best: dict[int, tuple[int, list[str]]] = {len(literals[0]): (0, [])}
    for index, literal in enumerate(literals[1:]):
        reached: dict[int, tuple[int, list[str]]] = {}
        for start, (score, values) in sorted(best.items(), key=lambda state: -state[1][0])[:8]:
            last = len(text) - len(literal)
            ends = [last] if index == len(literals) - 2 else range(start, min(last, start + _LONGEST_VALUE) + 1)
            for end in (end for end in ends if end > start and text.startswith(literal, end)):
                total = score + fits(index, text[start:end])
                if total > reached.get(end + len(literal), (-1, []))[0]:
                    reached[end + len(literal)] = (total, [*values, text[start:end]])
        best = reached
    return best[len(text)][1] if len(text) in best else None


def _same_value(value: str, wordings: Sequence[str], *, is_name: bool) -> bool:
    if value.strip(_BRACKETS) in (wording.strip(_BRACKETS) for wording in wordings):
        return True
    if not is_name:
        return False
    # A name may come back in another case or order, but as one whole wording and with nothing added.
    words = {lower_without_yo(word) for word in WORD.findall(value) if is_meaningful(word)}
    forms = [[case_forms(word) for word in WORD.findall(wording) if is_meaningful(word)] for wording in wordings]
    known = {form for wording in forms for word in wording for form in word}
    return bool(words) and words <= known and any(all(word & words for word in wording) for wording in forms)


def _case_agrees(name: str, before: str) -> bool | None:
    """None where the word before doesn't settle the case, or the dictionary knows no word of the name."""
    governor = _BEFORE.search(before[-40:])
    case = CASE_AFTER.get(lower_without_yo(governor[1])) if governor else None
    readings = [cases for word in WORD.findall(name) if len(word) > 1 and (cases := possible_cases(word))]
    return all(case in cases for cases in readings) if case and readings else None


def is_fluent_russian(reply: str, prompt: str) -> bool:
    """Ten words or more, nearly all in the dictionary, neither looping nor copied from the prompt."""
    words, asked = (re.findall(r"[^\W\d_]+", _ISSUED.sub(" ", lower_without_yo(text))) for text in (reply, prompt))
    triples, given = (list(zip(found, found[1:], found[2:], strict=False)) for found in (words, asked))
    known = sum(bool(RUSSIAN.fullmatch(word)) and is_dictionary_word(word) for word in words)
    return len(words) >= 10 and known >= 0.9 * len(words) and len(set(triples) - set(given)) >= 0.5 * len(triples)
