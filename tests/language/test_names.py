import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nymgate.detectors.known import KnownValues
from nymgate.detectors.people import People
from nymgate.language.declension import lemmas, paradigms
from nymgate.language.lexicon import CASES
from nymgate.language.mentions import read_person
from nymgate.language.names import LINE_WRAP, readings
from nymgate.language.spelling import TypoIndex, phonetic_key, typo_kind
from nymgate.types import EDGE, Mention


@pytest.mark.parametrize(
    ("role", "gender", "forms"),
    [
        ("given", "m", "игорь игоря игорю игоря игорем игоре"),
        ("given", "m", "дмитрий дмитрия дмитрию дмитрия дмитрием дмитрии"),
        ("given", "m", "миша миши мише мишу мишей мише"),
        ("given", "f", "любовь любови любови любовь любовью любови"),
        ("given", "f", "зульфия зульфии зульфие зульфию зульфией зульфие"),
        ("given", "f", "николь николь николь николь николь николь"),
        ("patronymic", "m", "ильич ильича ильичу ильича ильичом ильиче"),
        ("patronymic", "f", "ильинична ильиничны ильиничне ильиничну ильиничной ильиничне"),
        ("surname", "m", "зимин зимина зимину зимина зиминым зимине"),
        ("surname", "m", "грин грина грину грина грином грине"),
        ("surname", "m", "боровой борового боровому борового боровым боровом"),
        ("surname", "m", "цой цоя цою цоя цоем цое"),
        ("surname", "m", "коломиец коломийца коломийцу коломийца коломийцем коломийце"),
        ("surname", "m", "швец швеца швецу швеца швецем швеце"),
        ("surname", "m", "гарсиа гарсиа гарсиа гарсиа гарсиа гарсиа"),
        ("surname", "f", "ивинская ивинской ивинской ивинскую ивинской ивинской"),
        ("surname", "f", "сорока сороки сороке сороку сорокой сороке"),
    ],
)
def test_declension_goes_both_ways(role, gender, forms):
    forms = tuple(forms.split())
    assert paradigms(forms[0], role, gender)[0] == forms
    assert all((forms, role, gender, True) in lemmas(form, (role,)) for form in forms)


@pytest.mark.parametrize(
    ("text", "roles", "gender"),
    [
        ("Егор Фомич Третьяков", "given patronymic surname", "m"),
        ("Фомич Анна Глебовна", "surname given patronymic", "f"),
        ("Зиминой М.П.", "surname initial initial", "f"),
        ("Исаева Нигяр Фазиль кызы", "surname given patronymic particle", "f"),
        ("Шевченко", "surname", None),
        ("Mrs A. Rudd", "title initial surname", "f"),
        ("Denzil K. Trewick jr.", "given initial surname suffix", "m"),
        ("RUDD, Ann", "surname given", "f"),
        ("Zimina Maya Petrovna", "surname given given", "f"),
        ("Sam Ferriby", "given surname", None),
    ],
)
def test_parts_and_gender(text, roles, gender):
    person = read_person([Mention(text)])
    assert (" ".join(word.role for word in person.names[0].words), person.gender) == (roles, gender)


@pytest.mark.parametrize(
    ("marked", "nominative"),
    [
        # A common name beats a rare one that the dictionary has too.
        ("Напиши ‹Кристине› про отчёт", "Кристина"),
        ("Приказ о назначении ‹Олега Дубины› готов", "Олег Дубина"),
        ("Поблагодари ‹Нину Гроза› за помощь", "Нина Гроза"),
        ("Напиши ‹Косте› про отчёт", "Костя"),
        ("Пришло письмо от ‹Юли›.", "Юля"),
        ("Напиши ‹Лене› про отчёт", "Лена"),
        ("Напиши ‹Лёне› про отчёт", "Лёня"),
        ("Расскажи о ‹Шамиле›.", "Шамиль"),
        ("Напиши ‹Нурие Маратовне› про отчёт", "Нурия Маратовна"),
        # A surname that no dictionary has.
        ("Напиши ‹Олегу Янке› про отчёт", "Олег Янке"),
        ("Напиши ‹Ольге Лободе› про отчёт", "Ольга Лобода"),
        ("Пришло письмо от ‹Олега Шульги›.", "Олег Шульга"),
        ("Пришло письмо от ‹Олега Лесного›.", "Олег Лесной"),
    ],
)
def test_nominative_of_an_oblique_mention(marked, nominative):
    before, text, after = marked.replace("›", "‹").split("‹")
    assert read_person([Mention(text, before, after)]).names[0].inflect("nom") == nominative


def test_another_mention_settles_a_reading():
    person = read_person([Mention("Валентина Зимина"), Mention("Зиминым")])
    assert (person.names[0].inflect("nom"), person.gender) == ("Валентин Зимин", "m")


@pytest.mark.parametrize(
    "spellings", ["харитонов kharitonov haritonov", "щукина shchukina schukina", "алексей alexey aleksei"]
)
def test_transliterations_sound_alike(spellings):
    assert len(set(map(phonetic_key, spellings.split()))) == 1


def test_every_slip_inside_a_word_is_found():
    word, slips = "penhalow", TypoIndex()
    slips.add(word)
    for at in range(1, len(word) - 1):
        head, letter, tail = word[:at], word[at], word[at + 1 :]
        for typo in (head + tail, f"{head}x{tail}", f"{head}x{letter}{tail}", head + tail[0] + letter + tail[1:]):
            assert slips.suspects([typo]) == [typo]
            assert slips.meant(typo) == [word]


@pytest.mark.parametrize("other", ["ветров", "петрова", "петрол", "петров"])
def test_the_ends_of_a_word_never_slip(other):
    assert typo_kind("петров", other) is None


PIECES = [*"аеийоуыьъяёвнкчИЁaeyMcİßǅ²中 -.,'’_1\n", *"ов ич ец Анна Лев оглы ИП Mr Jr van 's дж".split(), " ", " "]


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(st.lists(st.sampled_from(PIECES), min_size=1, max_size=12).map("".join), min_size=1, max_size=3))
def test_any_text_is_a_name_that_reads_back_as_written(texts):
    people, known = People(), KnownValues()
    for text in texts:
        for name in readings(text):
            one_line = LINE_WRAP.sub(" ", text)
            assert all(name.inflect(case) == one_line for bit, case in enumerate(CASES) if name.cases >> bit & 1)
        assert people.identify([Mention(text)]) == people.identify([Mention(text)])
        known.learn("PERSON", text)
        known.learn("ORG", text)
    joined = " ".join(texts)
    assert all(0 <= span.start < span.end <= len(joined) for span in known.find(joined))
    assert read_person(list(map(Mention, texts))).names[0].text in texts


@pytest.mark.parametrize(
    ("before", "name", "after", "gender"),
    [
        ("Наша коллега ", "Женя Коваль", " уходит в отпуск.", "f"),
        ("", "Саша Ким", " опаздывает, что ей сказать?", "f"),
        ("", "Саша Ким", " опаздывает, что ему сказать?", "m"),
        ("", "Саша Ким", " опаздывает.", None),
    ],
)
def test_the_sentence_settles_a_gender_that_the_name_leaves_open(before, name, after, gender):
    assert read_person([Mention(name, EDGE + before, after + EDGE)]).gender == gender
