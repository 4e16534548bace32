import pytest

from nymgate.language.government.gender import shown_gender
from nymgate.types import EDGE


@pytest.mark.parametrize(
    ("text", "case", "gender"),
    [
        # A noun in apposition.
        ("Позвоните сотруднице @.", "dat", "f"),
        ("Заявление покупательницы @ принято.", "gen", "f"),
        ("Передайте вашему брату @ привет.", "dat", "m"),
        ("Поздравьте свою сестру, @, с праздником.", "acc", "f"),
        ("У моей сестры @ день рождения.", "gen", "f"),
        ("Напишите нашей коллеге @.", "dat", "f"),
        ("Напишите нашему коллеге @.", "dat", "m"),
        ("Напишите коллеге @.", "dat", None),
        ("Запишитесь к врачу @.", "dat", None),
        # An adjective.
        ("Врачи лечат 40-летнюю @.", "acc", "f"),
        ("Скажите спасибо нашему @.", "dat", "m"),
        ("Женщина, которой @ не сказали.", "dat", None),
        # A noun for someone else.
        ("У сестры @ день рождения.", "gen", None),
        ("Позвоните жене @.", "gen", None),
        ("Пригласите Анну, @ и Олега.", "acc", None),
        # A predicate.
        ("@ уже не пришла.", "nom", "f"),
        ("@ обязан заплатить.", "nom", "m"),
        ("Акт подписала вчера @.", "nom", "f"),
        ("@ придёт завтра.", "nom", None),
        ("Жена @ пришла.", "gen", None),
        # A pronoun.
        ("Скажите @, что она права.", "dat", "f"),
        ("Поздравьте @: у неё юбилей.", "acc", "f"),
        ("Не торопите @. Ему нужно время.", "acc", "m"),
        ("Отправьте @ справку, она готова.", "dat", None),
        ("Спросите у мамы @, удобно ли ей.", "gen", None),
        ("[PERSON_2] пишет @, что она занята.", "dat", None),
        ("@", "nom", None),
    ],
)
def test_shown_gender(text, case, gender):
    before, after = f"{EDGE}{text}{EDGE}".split("@")
    assert shown_gender(before, after, case) == gender
