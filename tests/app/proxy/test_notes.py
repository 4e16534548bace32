import pytest

from nymgate.app.proxy.notes import notes_for
from nymgate.app.settings import INSTRUCTION, Settings
from nymgate.types import Mention, Placeholder
from nymgate.vault.records import Mark, Passage
from tests.rig import ANN

NO_INSTRUCTION = Settings(instruction="")
AGREE = "In Russian, words that agree with a name are "


def said(*mentions, by_model=False):
    """A passage of (number, words before, name) mentions."""
    marks = tuple(Mark(0, 1, "", Placeholder("PERSON", n), Mention(name, before)) for n, before, name in mentions)
    return Passage("digest", marks, by_model)


def notes(*passages, settings=NO_INSTRUCTION):
    return notes_for(list(enumerate(passages)), settings)


def test_the_instruction_comes_with_the_first_placeholder():
    settings = Settings(instruction="Copy them.")
    assert notes(said(), settings=settings) == {}
    assert notes(said(), said((1, "Ask ", "Ian Rudd")), settings=settings) == {1: "Copy them."}
    assert notes(said((1, "", "Глеб")), settings=settings) == {0: f"Copy them. {AGREE}masculine for [PERSON_1]."}


def test_each_person_is_told_once_and_earlier_notes_never_change():
    history = [
        said((1, "Пишет ", "Майя Зимина"), (2, "и ", "Шевченко"), (3, "к ", "Глебу")),
        said((2, "", "Шевченко Олег"), by_model=True),
        said((1, "у ", "Зиминой")),
        said((2, "г-жа ", "Шевченко")),
    ]
    expected = {0: f"{AGREE}masculine for [PERSON_3]; feminine for [PERSON_1].", 3: f"{AGREE}feminine for [PERSON_2]."}
    for length in range(len(history) + 1):
        assert notes(*history[:length]) == {item: note for item, note in expected.items() if item < length}


def test_gender_is_told_only_once_russian_is_spoken():
    english = said((1, "Ask Mrs ", "Rudd"))
    assert notes(english) == {}
    assert notes(english, said((1, "Напиши ", "Rudd"))) == {1: f"{AGREE}feminine for [PERSON_1]."}


@pytest.mark.parametrize("name", ["Шевченко", "Саша", "Коваль А. П."])
def test_an_unknown_gender_is_not_guessed(name):
    assert notes(said((1, "ФИО: ", name))) == {}


def test_it_can_be_switched_off():
    assert notes(said((1, "", "Глеб")), settings=Settings(instruction="", gender_notes=False)) == {}


def test_the_default_instruction_teaches_each_types_forms_once_with_a_real_placeholder():
    mail = Passage("digest", (Mark(0, 1, "", Placeholder("EMAIL", 4), Mention("a@example.org")),))
    told = notes(said((2, "Ask ", "Ian Rudd")), said((3, "Ask ", "Amy Bell")), mail, settings=Settings())
    assert told.keys() == {0, 2}
    assert told[0].startswith(INSTRUCTION) and "[PERSON_2.first]" in told[0] and "EMAIL" not in told[0]
    assert told[2] == "[EMAIL_4] has the parts [EMAIL_4.user] and [EMAIL_4.domain]."


@pytest.mark.parametrize(
    ("words", "is_taught"), [("Make a login for", True), ("Латиницей:", True), ("Write to", False)]
)
def test_letter_case_is_taught_only_when_it_is_asked_for(proxy, upstream, words, is_taught):
    proxy.chat(f"{words} {ANN}")
    assert (".lower" in upstream.last) == is_taught
