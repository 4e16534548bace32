import pytest

from nymgate.evaluation.generator.russian import CASES, decline_given, decline_surname, feminine_patronymic, latin


@pytest.mark.parametrize(
    ("female", "forms"),
    [
        (False, "Иван Ивана Ивану Ивана Иваном Иване"),
        (False, "Матвей Матвея Матвею Матвея Матвеем Матвее"),
        (False, "Юрий Юрия Юрию Юрия Юрием Юрии"),
        (False, "Игорь Игоря Игорю Игоря Игорем Игоре"),
        (False, "Павел Павла Павлу Павла Павлом Павле"),
        (False, "Лев Льва Льву Льва Львом Льве"),
        (False, "Илья Ильи Илье Илью Ильёй Илье"),
        (False, "Никита Никиты Никите Никиту Никитой Никите"),
        (False, "Миша Миши Мише Мишу Мишей Мише"),
        (False, "Гиви Гиви Гиви Гиви Гиви Гиви"),
        (False, "Петрович Петровича Петровичу Петровича Петровичем Петровиче"),
        (False, "Кузьмич Кузьмича Кузьмичу Кузьмича Кузьмичом Кузьмиче"),
        (True, "Ольга Ольги Ольге Ольгу Ольгой Ольге"),
        (True, "Мария Марии Марии Марию Марией Марии"),
        (True, "Наталья Натальи Наталье Наталью Натальей Наталье"),
        (True, "Зоя Зои Зое Зою Зоей Зое"),
        (True, "Любовь Любови Любови Любовь Любовью Любови"),
        (True, "Мариам Мариам Мариам Мариам Мариам Мариам"),
        (True, "Львовна Львовны Львовне Львовну Львовной Львовне"),
    ],
)
def test_given_names(female, forms):
    assert [decline_given(forms.split()[0], female, case) for case in CASES] == forms.split()


@pytest.mark.parametrize(
    ("surname", "man", "woman"),
    [
        ("Сычёв", "- -а -у -а -ым -е", "-а -ой -ой -у -ой -ой"),
        ("Курицын", "- -а -у -а -ым -е", "-а -ой -ой -у -ой -ой"),
        ("Ржевск|ий", "-ий -ого -ому -ого -им -ом", "-ая -ой -ой -ую -ой -ой"),
        ("Лугов|ой", "-ой -ого -ому -ого -ым -ом", "-ая -ой -ой -ую -ой -ой"),
        ("Подгорн|ый", "-ый -ого -ому -ого -ым -ом", "-ая -ой -ой -ую -ой -ой"),
        ("Рыж|ий", "-ий -его -ему -его -им -ем", "-ая -ей -ей -ую -ей -ей"),
        ("Шевчук", "- -а -у -а -ом -е", "- - - - - -"),
        ("Маркевич", "- -а -у -а -ем -е", "- - - - - -"),
        ("Бондар|ь", "-ь -я -ю -я -ем -е", "-ь -ь -ь -ь -ь -ь"),
        ("Гайда|й", "-й -я -ю -я -ем -е", "-й -й -й -й -й -й"),
        ("Глинк|а", "-а -и -е -у -ой -е", "-а -и -е -у -ой -е"),
        ("Седых", "- - - - - -", "- - - - - -"),
        ("Бойко", "- - - - - -", "- - - - - -"),
        ("Беридзе", "- - - - - -", "- - - - - -"),
    ],
)
def test_surnames(surname, man, woman):
    stem = surname.partition("|")[0]
    for female, endings in ((False, man), (True, woman)):
        forms = [decline_surname(surname.replace("|", ""), female, case) for case in CASES]
        assert forms == endings.replace("-", stem).split()


def test_both_halves_of_a_double_surname_change():
    assert decline_surname("Вьюгин-Ржевский", True, "acc") == "Вьюгину-Ржевскую"


@pytest.mark.parametrize("pair", ["Юрьевич Юрьевна", "Ильич Ильинична", "Никитич Никитична", "Кузьмич Кузьминична"])
def test_feminine_patronymics(pair):
    assert feminine_patronymic(pair.split()[0]) == pair.split()[1]


def test_latin():
    assert latin("Щепкина Ульяна") == "shchepkina ulyana"
