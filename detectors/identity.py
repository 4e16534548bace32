"""Decides which mentions in a conversation refer to the same entity."""

import re
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import replace
from itertools import accumulate

from nymgate import pacing
from nymgate.detectors.people import People
from nymgate.detectors.phrases import Phrases
from nymgate.detectors.view import plain
from nymgate.language import mentions
from nymgate.language.organisations import legal_form, short_names, stems
from nymgate.language.spelling import WORD, fold, words_of
from nymgate.language.word_forms import are_two_words, is_russian_phrase
from nymgate.types import KINDS, OWN_TEXT, Mention, Placeholder

_EXACT_KINDS = frozenset({"SECRET", OWN_TEXT})
_SIGNS_MATTER = frozenset({"EMAIL", "USERNAME", "IP"})
_WORDY_KINDS = frozenset({"ADDRESS", "DOB", "DATE"})
_NATIONAL_PREFIX = re.compile(r"^(?:(?:00)?(?:440?|7)|8|0)(?=\d{10}$)")
_DIGIT_GROUP = re.compile(r"\d+")
_PUNCTUATED_DIGITS = re.compile(r"\d ?[:/.-] ?\d")


def fullness(kind: str, mention: Mention) -> tuple[int, ...]:
    """A sort key that is higher for a more complete mention."""
    return mentions.fullness(mention) if kind == "PERSON" else (len(mention.text.split()),)


class Identities:
    """Maps the mentions of one conversation to entity keys, and the keys to placeholders."""

    def __init__(self) -> None:
        self.placeholders: dict[Hashable, Placeholder] = {}
        self._people = People()
        self._organisations = _Organisations()
        self._values = _Values()
        self._terms = _Terms()
        self._first_keys: dict[Placeholder, Hashable] = {}

    def keys(self, mentions: Sequence[tuple[str, Mention]]) -> list[Hashable]:
        """The entity key of each new mention of a request. Each comes with its type, in the order of the text."""
        names = {index: _plain_name(mention) for index, (kind, mention) in enumerate(mentions) if kind == "PERSON"}
        found: dict[int, Hashable] = dict(zip(names, self._people.identify([*names.values()]), strict=True))

        def completeness(index: int) -> tuple[object, ...]:
            kind, mention = mentions[index]
            return kind != "ORG" and bool(_variant(kind, mention.text)), fullness(kind, mention)

        for index in sorted((it for it in range(len(mentions)) if it not in names), key=completeness, reverse=True):
            pacing.checkpoint()
            found[index] = self.key(*mentions[index])
        return [found[index] for index in range(len(mentions))]

    def key(self, kind: str, mention: Mention) -> Hashable:
        """The entity key of one new mention, which follows all earlier ones."""
        if kind == "PERSON":
            return self._people.identify([_plain_name(mention)])[0]
        if kind == "ORG":
            return self._organisations.key(plain(mention.text))
        return self._values.key(kind, self._terms.first_form(kind, mention.text))

    def bind(self, key: Hashable, placeholder: Placeholder) -> None:
        self.placeholders.setdefault(key, placeholder)
        self._first_keys.setdefault(placeholder, key)

    def recall(self, placeholder: Placeholder, mention: Mention) -> None:
        """Registers a mention that was loaded from the vault with its placeholder."""
        known = self._first_keys.get(placeholder)
        if placeholder.kind == "PERSON":
            person = known if isinstance(known, int) else None
            self.bind(self._people.add(_plain_name(mention), person), placeholder)
        elif placeholder.kind == "ORG":
            self.bind(self._organisations.add(plain(mention.text), known), placeholder)
        else:
            value = self._terms.first_form(placeholder.kind, mention.text)
            self.bind(self._values.add(placeholder.kind, value, known), placeholder)


def _plain_name(mention: Mention) -> Mention:
    text = plain(mention.text)
    return mention if text == mention.text else replace(mention, text=text)


class _Organisations:
    """Joins an organisation's declined and short names, unless legal forms differ or a short name fits two."""

    def __init__(self) -> None:
        self._forms: dict[Hashable, str] = {}
        self._named: defaultdict[tuple[str, ...], dict[str, Hashable]] = defaultdict(dict)
        self._shortened: defaultdict[tuple[str, ...], set[Hashable]] = defaultdict(set)

    def key(self, name: str) -> Hashable:
        core, form = stems(name) or (fold(name),), legal_form(name)
        named = self._named.get(core, {})
        if form in named:
            return named[form]
        keys = set(named.values()) or self._shortened.get(core, set())
        key = next(iter(keys)) if len(keys) == 1 else None
        return self.add(name, None if form and self._forms.get(key) not in ("", form) else key)

    def add(self, name: str, key: Hashable | None) -> Hashable:
        core, form = stems(name) or (fold(name),), legal_form(name)
        key = key or ("ORG", form, core)
        self._forms[key] = self._forms.get(key) or form
        self._named[core].setdefault(form, key)
        for short in short_names(name):
            self._shortened[stems(short)].add(key)
        return key


class _Terms:
    """Joins the case forms of a Russian term whose type is a team's own."""

    def __init__(self) -> None:
        self._seen: defaultdict[str, Phrases] = defaultdict(lambda: Phrases(declined=True))

    def first_form(self, kind: str, value: str) -> str:
        """The form in which the term first occurred, or else the value itself."""
        if kind in KINDS or kind == OWN_TEXT or not is_russian_phrase(value):
            return value
        seen, words = self._seen[kind], words_of(plain(value))
        earlier = [it for it in seen.listed_as(plain(value)) if not any(map(are_two_words, it.split(), words))]
        if len(earlier) == 1:
            return earlier[0]
        seen.add(plain(value), kind)
        return value


class _Values:
    """Joins the formattings of a value, but not numbers whose countries or groups of digits differ."""

    def __init__(self) -> None:
        self._variants: defaultdict[tuple[str, str], dict[str, Hashable]] = defaultdict(dict)
        """For values with the same letters and digits, the key of each variant (see `_variant`)."""

    def key(self, kind: str, value: str) -> Hashable:
        """A number that shows no variant joins one that does, if there is only one."""
        variants, variant = self._variants[_value_key(kind, value)], _variant(kind, value)
        if variant in variants:
            return variants[variant]
        if len(variants) == 1 and not variant:
            return next(iter(variants.values()))
        return self.add(kind, value, variants.pop("") if variants.keys() == {""} else None)

    def add(self, kind: str, value: str, key: Hashable | None) -> Hashable:
        """Records a value of the entity with this key, or of a new one."""
        common, variant = _value_key(kind, value), _variant(kind, value)
        variants = self._variants[common]
        if key is not None and variants.get("") == key:
            del variants[""]
        if key is not None and key in variants.values():
            return key  # an earlier release may have given two variants one placeholder
        return variants.setdefault(variant, key or ((*common, variant) if variants else common))


def _variant(kind: str, value: str) -> str:
    """What distinguishes numbers with the same digits: a phone's country, or else where punctuation cuts the digits."""
    value = plain(value)
    if kind == "PHONE":
        prefix = _NATIONAL_PREFIX.match("".join(_DIGIT_GROUP.findall(value)))
        written = prefix[0] if prefix else ""
        if "+" in value and written not in ("7", "44", "440"):
            return "other"
        return "" if not written else "RU" if written[-1] in "78" else "GB"
    if kind in _EXACT_KINDS | _SIGNS_MATTER | _WORDY_KINDS or not _PUNCTUATED_DIGITS.search(value):
        return ""
    return " ".join(map(str, accumulate(map(len, _DIGIT_GROUP.findall(value)))))


def _value_key(kind: str, value: str) -> tuple[str, str]:
    if kind in _EXACT_KINDS:
        return kind, value
    folded = fold(plain(value))
    words = WORD.findall(folded)
    if kind in _SIGNS_MATTER or not words:
        return kind, folded
    if kind in _WORDY_KINDS:
        return kind, " ".join(words)
    compact = "".join(words)
    return kind, _NATIONAL_PREFIX.sub("", compact) if kind == "PHONE" else compact
