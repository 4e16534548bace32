"""Grammar rules that limit a name's case after a preposition, a form of address or a field's label."""

import re

from nymgate.language.lexicon import CASES
from nymgate.language.spelling import fold
from nymgate.types import EDGE

_EVERY_CASE: frozenset[str] = frozenset(CASES)

# The cases, and the last one or two tokens before the name that allow only those.
_RULES = {
    "nom": "уважаемый, уважаемая, господин, госпожа, г-н, г-жа, фио :, кто :",
    "gen": """от, ото, для, у, без, из, из-за, из-под, до, кроме, вместо, около, возле, насчет, ради, среди, помимо,
        вокруг, после, касательно, ввиду, наподобие, госпожи, г-жи, от :, для :, в отношении, в пользу, в адрес, в лице,
        в честь, в интересах, от имени, на имя, по поводу, по словам, по мнению, с помощью, за исключением""",
    "dat": "к, ко, по, согласно, вопреки, навстречу, благодаря, подобно, уважаемому, господину, г-ну, кому :",
    "acc": "про, через, сквозь, включая, уважаемую, госпожу, г-жу, несмотря на",
    "ins": """над, перед, между, уважаемым, господином, госпожой, г-ном, г-жой, кем :, вместе с, вместе со, рядом с,
        рядом со, наряду с, совместно с, связи с, сравнению с, вслед за""",
    "loc": "о, об, обо, при, ком :",
    "gen acc": "уважаемого, господина, г-на, кого :",
    "gen ins": "с, со",
    "dat loc": "госпоже, г-же",
    "acc ins": "за, под",
    "acc loc": "в, во, на",
}
_ALLOWED = {
    tuple(phrase.split()): frozenset(cases.split())
    for cases, phrases in _RULES.items()
    for phrase in phrases.split(",")
}
_LEGAL_FORMS = frozenset("ооо ао пао оао зао нко ано фгуп гуп муп гбу гбуз гбоу мбоу мбдоу тсж снт ук".split())
_COMPANY = re.compile(r"компани(?:я|и|ю|ей)|фирм(?:а|ы|е|у|ой)")
_TAKE_THE_PREPOSITIONAL = frozenset("о об обо при в во на".split())


def follows_a_legal_form(left: list[str]) -> bool:
    """Whether an organisation's name stands after a word such as «ООО» or «фирма», where it is not declined."""
    word = fold(left[-2])
    return word in _LEGAL_FORMS or bool(_COMPANY.fullmatch(word))


def allowed_cases(left: list[str]) -> frozenset[str]:
    """The cases that the name may be in. `left` ends with the name's own token."""
    tokens = tuple(map(fold, left[:-1]))
    if cases := _ALLOWED.get(tokens[-2:]) or _ALLOWED.get(tokens[-1:]):
        return cases
    is_whole_sentence = tokens[0] == EDGE
    return _EVERY_CASE - {"loc"} if is_whole_sentence and _TAKE_THE_PREPOSITIONAL.isdisjoint(tokens) else _EVERY_CASE
