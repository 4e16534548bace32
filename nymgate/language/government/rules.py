"""The places where the case is certain: after a preposition that has only one, and in a labelled field."""

_PREPOSITIONS = {
    "gen": "от ото для у без из из-за из-под до кроме вместо около возле насчет ради среди помимо вокруг",
    "dat": "к ко согласно вопреки навстречу",
    "acc": "про через сквозь",
    "ins": "над перед между",
    "loc": "о об обо при",
}
_FIELDS = {
    "nom": "фио кто",
    "gen": "от для",
    "dat": "кому",
    "ins": "кем",
}
_BY_PREPOSITION = {word: case for case, words in _PREPOSITIONS.items() for word in words.split()}
_BY_FIELD = {word: case for case, words in _FIELDS.items() for word in words.split()}


def firm_case(left: list[str]) -> str | None:
    """The case that the last tokens demand, if any. `left` ends with the name's own token."""
    *_, previous, last = ["", *(token.lower().replace("ё", "е") for token in left[:-1])]
    return _BY_FIELD.get(previous) if last == ":" else _BY_PREPOSITION.get(last)
