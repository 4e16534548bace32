import pytest

from nymgate.detectors.phrases import Phrases
from tests.marking import remark


def listing(*terms, declined=True):
    phrases = Phrases(declined=declined)
    for term in terms:
        phrases.add(term, "TERM")
    return phrases.find


@pytest.mark.parametrize(
    ("term", "marked"),
    [
        ("Ласточка", "‹Ласточка›, о ‹Ласточке›, ‹ЛАСТОЧКОЙ›, ‹ласточку›, но ласточкино гнездо и ласточкам"),
        ("Ласточке", "‹Ласточка› и ‹Ласточку›"),
        ("Северный ветер", "проекту „‹Северный ветер›“, с ‹Северным ветром›, у ‹Северного ветра›, но северная ветка"),
        ("проект «Северный ветер»", 'к ‹проекту „Северный ветер“› и о ‹проекте "Северный ветер"›'),
        ("Банк России", "в ‹Банке России›"),
        ("Белые ночи", "о ‹Белых ночах›, нет ‹Белых ночей›"),
        ("Орёл", "с ‹Орлом›"),
        ("Лев", "ко ‹Льву›, но левый"),
        ("Пламя", "в ‹Пламени›"),
        ("Альфа-Щит 2", "с ‹Альфа-Щитом 2›, но Альфа-Щит 3"),
        # in no dictionary
        ("Зорбик", "‹Зорбика›, ‹Зорбику›, ‹Зорбиком›, но зорбиковый"),
        ("Кварзия", "‹Кварзии›, ‹Кварзию›, ‹Кварзией›"),
        ("Шмурёк", "у ‹Шмурька›"),
        ("Тырмец", "с ‹Тырмцом›"),
        ("Зюзябинская верфь", "на ‹Зюзябинской верфи›"),
        ("Брумсель", "в ‹Брумселе›, с ‹Брумселем›"),
        # other words
        ("Иванова", "‹Ивановой›, но Иван"),
        ("Лена", "‹Лене›, но лень и лента"),
        ("ИНН", "‹ИНН›, но Инна"),
        ("Blue Heron", "‹blue-heron›, but Blue Herons and skyblue heron"),
    ],
)
def test_a_term_matches_in_every_case(term, marked):
    assert remark(marked, listing(term)) == marked
    assert remark(marked, listing(term, *(f"слово{'ж' * size}" for size in range(40)))) == marked


def test_phrases_that_are_not_declined_match_as_written():
    marked = "‹Ласточка› и Ласточке"
    assert remark(marked, listing("Ласточка", declined=False)) == marked
