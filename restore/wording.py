"""Chooses the words that stand in for a placeholder at one place in a reply."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial

from nymgate.language.forms import address_part
from nymgate.language.spelling import is_cyrillic
from nymgate.language.word_forms import is_russian_phrase
from nymgate.restore.echo import Echo, Lead
from nymgate.restore.forms import Form, has_parts, part_for_field, part_of, read_form
from nymgate.restore.greetings import is_greeted
from nymgate.restore.person import PersonWording, glued_ending
from nymgate.restore.place import Choice, Place
from nymgate.restore.structure import is_data_line, is_in_identifier
from nymgate.restore.things import address, organisation, term
from nymgate.restore.translation import languages_around, translated
from nymgate.types import KINDS, OWN_TEXT, Entity, Mention

_WORDED = frozenset({"PERSON", "ORG", "ADDRESS"})
"""The types whose words in prose depend on the sentence."""
_WORDS_TO_TELL_DATA = 2
_OPTIONAL_IN_AN_ADDRESS = ("postcode", "region", "country")

Worder = Callable[[Sequence[str], Place, Form], Choice | None]
"""Words a value for a place, from the user's wordings of it, the best first. None asks for more of what follows."""
_WORDERS: dict[str, Worder] = {"ORG": organisation, "ADDRESS": address}


class Wording:
    """The wording of one entity throughout one reply: the user's own where it is repeated, else a natural one."""

    def __init__(self, entity: Entity, everyone: Iterable[Entity]) -> None:
        self._kind = entity.placeholder.kind.removeprefix("PUBLIC_")
        self._echo = Echo(entity.mentions)
        self._person = PersonWording(entity, everyone) if self._kind == "PERSON" else None
        self._spellings = {str(mention.spelling): mention for mention in entity.mentions if mention.spelling}
        wordings = self._wordings = dict.fromkeys(mention.text for mention in entity.mentions)
        in_prose = [mention.text for mention in entity.mentions if not mention.spelling]
        self._fullest = max(wordings if self._kind in _WORDED else in_prose or wordings, key=len)
        self._has_variants = len({mention.source for mention in entity.mentions}) > 1
        self._declines = self._kind == "PERSON" and any(map(is_cyrillic, wordings))
        is_term = self._kind not in (*KINDS, OWN_TEXT) and is_russian_phrase(self._fullest)
        self._worder = self._person or _WORDERS.get(self._kind, term if is_term else partial(_as_written, self._kind))

    def has_spelling(self, number: str) -> bool:
        return number in self._spellings

    def is_asked_for(self, word: str, written: str) -> bool:
        """Whether a word after the closing bracket names a form. It doesn't if the user's text had `written` there."""
        is_form = read_form(self._kind, (word,)) != Form()
        return is_form and not any(mention.after.startswith(written) for mention in self._echo.mentions)

    def joined(self, suffix: tuple[str, ...], gap: str, following: tuple[str, ...]) -> tuple[str, ...]:
        """One suffix for two parts that stand side by side with `gap` between them. Empty if they stay apart."""
        one, other = read_form(self._kind, suffix), read_form(self._kind, following)
        if not (one.part and other.part):
            return ()
        if self._person:
            are_words = gap == " " or (not gap and "initials" in (one.part, other.part))
            return suffix + following if are_words and one[1:] == other[1:] else ()
        is_optional = self._kind == "ADDRESS" and other.part in _OPTIONAL_IN_AN_ADDRESS
        return suffix if is_optional and not any(address_part(text, other.part) for text in self._wordings) else ()

    def reads_field(self, suffix: Sequence[str], in_code: bool) -> bool:
        """Whether the key or label above the placeholder could change the wording."""
        is_exact = in_code and bool(suffix) and suffix[0] in self._spellings
        return has_parts(self._kind) and not is_exact

    def choose(self, place: Place, suffix: tuple[str, ...] = ()) -> Choice | None:
        """The words for this place, or None to see more of what follows (never when the place is final)."""
        exact, form = self._spellings.get(suffix[0]) if suffix else None, read_form(self._kind, suffix)
        if self._person and place.can_wait and (self._declines or place.is_russian) and not (exact and place.in_code):
            return None  # an ending may be glued on
        if form != Form():
            return self._natural(place, form, exact)
        if exact and _is_data(place):
            return Choice.exactly(exact)
        if exact and self._kind in _WORDED and not (place.is_final or place.after.count(" ") > _WORDS_TO_TELL_DATA):
            return None  # the rest of the line may show it to be data
        for lead in self._echo.leads(place.before, place.opens_json_string):
            is_other = exact and self._echo.mentions[lead.number].source != exact.source
            is_repeated = False if is_other else self._is_repeated(lead, place)
            if is_repeated is None:
                return None
            if is_repeated:
                mention = self._echo.follow(lead)
                return Choice(mention.text, escaped=mention.escaped, is_repeated=True)
        return self._natural(place, Form(part_for_field(self._kind, place.field) if place.field else ""), exact)

    def _natural(self, place: Place, form: Form, exact: Mention | None) -> Choice | None:
        """The value, or a form of it, as the reply's own sentence needs it."""
        value = exact.text if exact and self._kind not in _WORDED else self._fullest
        choice = self._worder([value, *self._wordings], place, form)
        if choice is None or (text := translated(self._kind, choice.text, place, self._written_in)) is None:
            return None
        if form.part.endswith("initials") and text.endswith(".") and not place.in_code:
            if place.can_wait:
                return None
            text = text[:-1] if place.after.startswith(".") else text  # the sentence's full stop serves for both
        return choice._replace(text=form.styled(self._kind, text))

    @cached_property
    def _written_in(self) -> set[str]:
        return languages_around(self._echo.mentions)

    def _is_repeated(self, lead: Lead, place: Place) -> bool | None:
        """A wrong guess costs a Russian name its case and a quotation its wording, so these look to the right too."""
        glued = glued_ending(place) if self._person else None
        if glued and not self._echo.mentions[lead.number].after.startswith(glued[0]):
            return False
        if lead.is_certain:
            return True
        if self._person and is_greeted(place) and not (lead.is_whole or lead.from_the_start):
            return False  # the user's "A and B" is not quoted by "Hi A and B"
        if self._declines or (place.in_json_string and self._has_variants):
            return self._echo.goes_on(lead, place.after, place.is_final) if not _is_a_field(lead, place) else False
        return lead.is_likely


def _as_written(kind: str, wordings: Sequence[str], _: Place, form: Form) -> Choice:
    """For values that no grammar changes, such as numbers."""
    parts = (part_of(kind, text, form.part) for text in wordings if form.part)
    return Choice(next(filter(None, parts), wordings[0]))


def _is_data(place: Place) -> bool:
    rest = place.after.partition("\n")[0]
    return place.in_code or is_in_identifier(place.line, rest) or is_data_line(f"{place.line}[X]{rest}")


def _is_a_field(lead: Lead, place: Place) -> bool:
    """A JSON string that holds only the value is no excerpt, though the source may have it in quotes too."""
    return place.is_whole_json_string and not lead.is_whole
