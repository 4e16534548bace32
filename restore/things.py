"""Words organisations and addresses, leaving out what the model has already written around the placeholder."""

import re
from collections.abc import Sequence

from nymgate.language.forms import address_part, organisation_in_case
from nymgate.language.government import choose_case
from nymgate.language.lexicon import CASE_GRAMMEMES, CASES, Case, entries
from nymgate.language.mentions import word_before
from nymgate.language.nouns import declined as town_cases
from nymgate.language.organisation_cases import as_a_place
from nymgate.language.organisations import LEGAL_FORM, QUOTES, legal_form
from nymgate.language.spelling import is_cyrillic, words_of
from nymgate.language.word_forms import likeliest_nominative
from nymgate.restore.forms import Form, part_for_field
from nymgate.restore.place import Choice, Place

_OPEN_QUOTE = re.compile(r"(?:[«“„]|(?<![\w.\]])\")\**\Z")
_QUOTED = re.compile(r"[«\"“„](.+)[»\"”“]", re.DOTALL)
_LEADING_WORD = re.compile(r"([^\W\d_]+(?:-[^\W\d_]+)?)(?:\. ?| )(?=\S)")
_FORM_AT_END = re.compile(rf"(?:{LEGAL_FORM.pattern.removeprefix('(?i)')})[ \xa0*]*\Z", re.IGNORECASE)
_KIND_OF_BUSINESS = re.compile(
    r"(?:компани|организаци|фирм|банк|магазин|завод|предприяти|клиник|агентств|салон|ресторан|студи|сервис)\w{0,2}"
)
_KIND_OF_TERM = re.compile(
    rf"{_KIND_OF_BUSINESS.pattern}|(?:проект|продукт|программ|систем|платформ|операци|объект|тариф|модул|названи)\w{{0,2}}"
)
_TOWARDS = re.compile(
    r"обра[тщ]|(?:на)?пи[сш]|(?:по)?звон|(?:на|от)прав|пода(?:[тйлнмё]|в|ди|е)|пере(?:да|ве|ез|ех|й|ш|чис)|поступ|устро"
    r"|(?:по|при|за|у|вы|съ)?(?:е[хзд]|йти|йд)|(?:при|по|за|у)ш[её]?л|ид[тиеу]|(?:с|при)?ход|верн|достав|(?:при|у|по)лет"
    r"|прин[яи]|запи[сш]|отн[ео]с|приглаш|приглас|жалоб|пожалов|письм|запрос|заявлени|претензи|билет|поездк|визит|добро"
)
"""How words begin that send or move something to a place, and so take «в» with the accusative."""
_IN_OR_ON = ("в", "во", "на")
_MOST_WORDS_TO_A_VERB = 6
_HOUSE_AFTER = re.compile(r",? (?:д\.|дом\b)")
_HALF_A_HOUSE = re.compile(r",? ?(?:д|до|дом)?")
_HOUSE_BEFORE = re.compile(r"\[ADDRESS_\d+\] \Z")
_PREFIXES = tuple(
    re.compile(spellings)
    for spellings in (
        r"ул|улиц\w+",
        r"г|гор|город\w*",
        r"д|дом\w{0,2}|деревн\w+",
        r"кв|квартир\w+",
        r"пр|пр-к?т|просп|проспект\w*",
        r"пер|переул\w+",
        r"пос|посел\w+",
        r"flat|apartment|apt",
        r"unit",
        r"the",
    )
)


def organisation(wordings: Sequence[str], place: Place, asked: Form) -> Choice | None:
    """A legal form that ends the name may follow the placeholder too, so such a name waits for one word."""
    name = wordings[0]
    quote = None if place.opens_json_string else _OPEN_QUOTE.search(place.before)
    before = place.before[: quote.start()] if quote else place.before
    if _FORM_AT_END.search(before) and (form := LEGAL_FORM.match(name)):
        name = name[form.end() :].lstrip() or name
    if (declined := _declined(name, place._replace(before=before), asked)) is None:
        return None
    name = declined
    if quote and (quoted := _QUOTED.fullmatch(name)):
        name = quoted[1] + "»" * (quoted[1].count("«") - quoted[1].count("»"))
    name = _without_prefix(name, place)
    form = _FORM_AT_END.search(name)
    if form and form.start() and form[0].isascii():
        following = place.after.lstrip(" ,")
        if not following and not place.is_final:
            return None
        if LEGAL_FORM.match(following) and legal_form(following) == legal_form(form[0]):
            name = name[: form.start()].rstrip(" ," + QUOTES)
    return Choice(name)


def term(wordings: Sequence[str], place: Place, asked: Form) -> Choice | None:
    """A Russian term of a team's own type declines like an organisation, but not after «проект» and its like."""
    name = likeliest_nominative(wordings)
    if name[:1].isupper():
        is_named = _KIND_OF_TERM.fullmatch(word_before(_OPEN_QUOTE.sub("", place.before)))
        asked = asked._replace(case=asked.case or "nom") if is_named else asked
    return organisation([name], place, asked)


def _declined(name: str, place: Place, asked: Form) -> str | None:
    """The name in the case of the sentence, where Russian declines it. None to see more of what follows."""
    forms = {case: organisation_in_case(name, case) or name for case in CASES} if is_cyrillic(name) else {}
    if len(set(forms.values())) < 2:
        return name
    if asked.case or "latin" in asked.styles or place.is_russian is False or place.is_whole_json_string:
        return forms[asked.case or "nom"]
    previous = word_before(place.before) if place.before[-2:-1].isalpha() else ""
    is_a_title = name.lstrip(QUOTES) != name or name.istitle()
    if is_a_title and (_FORM_AT_END.search(place.before) or _KIND_OF_BUSINESS.fullmatch(previous)):
        return forms["nom"]  # «с компанией «Ромашка»»
    is_after_a_noun = any("NOUN" in it.grammemes and "anim" in it.grammemes for it in entries(previous)[:1])
    case = _case_of_thing(place)
    if is_after_a_noun and case and any(CASE_GRAMMEMES[CASES.index(case)] in it.grammemes for it in entries(previous)):
        case = "gen"  # «врачу больницы»: unlike a person's name, it is not the same one as the noun
    if case == "loc" and previous in _IN_OR_ON and forms[case] != forms["nom"]:
        return as_a_place(forms[case])
    return forms[case] if case else None


def _case_of_thing(place: Place) -> Case | None:
    """The model of cases has learnt from people's names, which seldom follow «в» or «на», so a verb decides there."""
    if word_before(place.before) in _IN_OR_ON:
        clause = re.split(r"[,.;:!?\n]", place.before)[-1]
        for word in reversed(words_of(clause)[-_MOST_WORDS_TO_A_VERB:]):
            if _TOWARDS.match(word):
                return "acc"
            if any(it.grammemes & {"VERB", "INFN", "PRTS"} for it in entries(word)[:1]):
                return "loc"
    return choose_case(place.before, place.after, place.is_final, None, is_organisation=True)


def address(wordings: Sequence[str], place: Place, asked: Form) -> Choice | None:
    parts = (_address_part(text, asked, place) for text in wordings if asked.part)
    text = next((part for part in parts if part != ""), wordings[0])
    return None if text is None else Choice(_without_prefix(text, place))


def _address_part(address: str, form: Form, place: Place) -> str | None:
    """A part of an address as the reply needs it, or an empty string if it has none. None to see what follows."""
    part = form.part
    if part == "street":
        if not place.is_final and _HALF_A_HOUSE.fullmatch(place.after):
            return None
        has_own_house = _HOUSE_AFTER.match(place.after) or _HOUSE_BEFORE.search(place.before)
        part = "street_name" if has_own_house or part_for_field("ADDRESS", place.field) == "street_name" else part
    value = address_part(address, part) or ""
    if part != "city" or not is_cyrillic(value) or "latin" in form.styles or place.in_code:
        return value
    is_governed = any("PREP" in it.grammemes for it in entries(word_before(place.before))[:1])
    case = form.case or (_case_of_thing(place) if is_governed and place.before[-2:-1].isalpha() else "nom")
    return town_cases(value)[CASES.index(case)] if case else None


def _without_prefix(value: str, place: Place) -> str:
    """The value without a first word such as "ул.", if the reply has just said it."""
    if first := _LEADING_WORD.match(value):
        said = word_before(place.before)
        if any(prefix.fullmatch(said) and prefix.fullmatch(first[1].lower()) for prefix in _PREFIXES):
            return value[first.end() :]
    return value
