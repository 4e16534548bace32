"""Writes the notes that tell the model about placeholders, their forms, and people's genders."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, product

from nymgate.app.masking.draft import Text
from nymgate.app.proxy.facts import fact_about
from nymgate.app.settings import INSTRUCTION, Fact, Settings
from nymgate.language.lexicon import Gender
from nymgate.language.mentions import gender_of, readings_in_context
from nymgate.language.spelling import is_cyrillic
from nymgate.types import Mention, Placeholder
from nymgate.vault.records import Mark, Passage

_RUSSIAN = re.compile("[Rr]ussian|русск")
_GENDER_NAMES: dict[Gender, str] = {"m": "masculine", "f": "feminine"}
_FORMS = {
    "PERSON": "[@] is a full name. First name: [@.first], surname: [@.last], surname with initials: [@.initials].",
    "ADDRESS": "[@] is a whole address. Street: [@.street], town: [@.city], postcode: [@.postcode].",
    "DOB": "[@] is a date. As YYYY-MM-DD: [@.iso], year: [@.year], age: [@.age].",
    "PHONE": "If E.164 is asked for, [@] is [@.e164].",
    "PASSPORT": "The series of [@] is [@.series], and its number is [@.number].",
    "CARD": "The last four digits of [@] are [@.last4].",
    "EMAIL": "[@] has the parts [@.user] and [@.domain].",
}
"""Each is told with the request's first placeholder of its type. A small model copies a made-up example instead."""
_PATRONYMIC = " Patronymic: [@.middle]."
_ENDS = 1000  # what the user asks stands before or after a long pasted text
_STYLES = "To change a token's letters, add .lower, .upper or .latin inside its brackets."
_ASKS_FOR_A_STYLE = re.compile(
    r"(?i)log-?in|user ?name|slug|lower|upper|capitals|latin|translit"
    r"|логин|строчн|заглавн|прописн|регистр|латин|транслит"
)
"""A small model that is always told of these forms uses them where nobody asked."""


class Notes:
    """The notes for a history, which is added text by text. A history with no placeholder gets none.

    A note depends only on the items up to its own, so a longer history repeats it to the byte.
    """

    def __init__(self, settings: Settings, russian_from: int | None = None) -> None:
        self.russian_from = russian_from
        """The item that first asks for Russian, if any does."""
        self._settings = settings
        self._instruction: dict[int, str] = {}
        self._forms: dict[str, tuple[int, str]] = {}
        self._is_russian = False
        self._people: list[tuple[Placeholder, Mention]] = []
        """Mentions whose gender has not been read, since Russian is not spoken yet."""
        self._gendered: set[Placeholder] = set()
        self._genders: defaultdict[int, dict[Placeholder, Gender]] = defaultdict(dict)
        self._gender_notes: dict[int, str] = {}
        self._disclosed: set[tuple[Placeholder, Fact]] = set()
        self._facts: list[tuple[int, str]] = []
        self._withheld: list[tuple[int, str]] = []

    def add(self, item: int, passage: Passage, request: str = "") -> None:
        """`request` is the passage's text, if the user or the operator wrote it."""
        marks = [mark for mark in passage.marks if mark.swaps is None]
        if marks and self._settings.instruction and not self._instruction:
            self._instruction[item] = self._settings.instruction
        if marks and self._settings.instruction == INSTRUCTION:
            self._add_forms(item, marks, request)
        if passage.withheld:
            self._withheld.append((item + 1, _withheld_note(passage.withheld)))
        if not passage.by_model:  # the wording in a reply is ours, so it proves nothing
            mentions = [(mark.placeholder, mark.mention) for mark in marks if mark.mention]
            self._add_facts(item, mentions)
            if self._settings.gender_notes:
                self._add_genders(item, mentions)

    def by_item(self, last_item: int) -> dict[int, str]:
        """Each note by the item that first needs it."""
        if self.russian_from is not None:
            self._tell_genders(self.russian_from)
        withheld = [(item, sentence) for item, sentence in self._withheld if item <= last_item]
        notes: dict[int, str] = {}
        groups = self._instruction.items(), self._forms.values(), self._gender_notes.items(), self._facts, withheld
        for item, sentence in chain(*groups):
            notes[item] = f"{notes[item]} {sentence}" if item in notes else sentence
        return notes

    def _add_forms(self, item: int, marks: Sequence[Mark], request: str) -> None:
        for mark in marks:
            if (kind := mark.placeholder.kind) in _FORMS and kind not in self._forms and mark.mention:
                in_russian = kind == "PERSON" and is_cyrillic(mark.mention.before + mark.mention.after)
                note = _FORMS[kind] + _PATRONYMIC * in_russian
                self._forms[kind] = item, note.replace("@", str(mark.placeholder).strip("[]"))
        if _STYLES not in self._forms and _ASKS_FOR_A_STYLE.search(f"{request[:_ENDS]} {request[-_ENDS:]}"):
            self._forms[_STYLES] = item, _STYLES

    def _add_facts(self, item: int, mentions: Sequence[tuple[Placeholder, Mention]]) -> None:
        """Each disclosed fact once, at the first item that has the value."""
        for (placeholder, mention), fact in product(mentions, self._settings.disclose):
            if (placeholder, fact) not in self._disclosed and (
                said := fact_about(placeholder.kind, mention.text, fact)
            ):
                self._disclosed.add((placeholder, fact))
                self._facts.append((item, f"{placeholder} {said}."))

    def _add_genders(self, item: int, mentions: Sequence[tuple[Placeholder, Mention]]) -> None:
        """Each person once, at the first item where Russian is spoken and a mention has shown their gender."""
        if self.russian_from is not None and item >= self.russian_from:
            self._tell_genders(self.russian_from)
        self._people += [it for it in mentions if it[0].kind == "PERSON"]
        if self._is_russian or any(is_cyrillic(it.before + it.text + it.after) for _, it in mentions):
            self._tell_genders(item)

    def _tell_genders(self, item: int) -> None:
        for placeholder, mention in self._people:
            if placeholder not in self._gendered and (gender := gender_of(readings_in_context(mention))):
                self._gendered.add(placeholder)
                self._genders[item][placeholder] = gender
        if self._people and item in self._genders:
            self._gender_notes[item] = _gender_note(self._genders[item])
        self._people, self._is_russian = [], True


def notes_for(
    history: Sequence[tuple[int, Passage]], settings: Settings, russian_from: int | None = None
) -> dict[int, str]:
    notes = Notes(settings, russian_from)
    for item, passage in history:
        notes.add(item, passage)
    return notes.by_item(history[-1][0] if history else 0)


def first_asking_for_russian(history: Sequence[tuple[int, Text]]) -> int | None:
    """The first item in which the user or the operator names the language, as in "translate this into Russian"."""
    mentions = (it for it in history if "ussian" in it[1].value or "русск" in it[1].value)  # quicker than the pattern
    return next((max(item, 0) for item, text in mentions if text.is_the_users() and _RUSSIAN.search(text.value)), None)


def _withheld_note(placeholders: Sequence[Placeholder]) -> str:
    return (
        f"A link in your reply has {', '.join(map(str, placeholders))} as plain text, not the value, because the user "
        "has not named that host. Tell the user, who can name the host to allow it."
    )


def _gender_note(genders: dict[Placeholder, Gender]) -> str:
    lists = [
        f"{name} for {', '.join(people)}"
        for gender, name in _GENDER_NAMES.items()
        if (people := [str(placeholder) for placeholder in genders if genders[placeholder] == gender])
    ]
    return f"In Russian, words that agree with a name are {'; '.join(lists)}."
