"""Each row is a text whose mentions are marked ‹letter:so›. One letter is one person."""

import re
from itertools import product

import pytest

from nymgate.detectors.identity import Identities
from nymgate.detectors.people import People
from nymgate.language.mentions import fullness
from nymgate.types import EDGE, Mention, Placeholder

MARK = re.compile("‹(\\w):([^›]+)›")


def mentions_of(marked):
    def plain(text):
        return MARK.sub(r"\2", text)

    return [
        (match[1], Mention(match[2], EDGE + plain(marked[: match.start()]), plain(marked[match.end() :]) + EDGE))
        for match in MARK.finditer(marked)
    ]


def groups(pairs):
    return sorted(sorted(i for i, (key, _) in enumerate(pairs) if key == one) for one in {key for key, _ in pairs})


def identify(people, mentions):
    order = sorted(range(len(mentions)), key=lambda index: fullness(mentions[index][1]), reverse=True)
    found = {index: people.identify(mentions[index][1]) for index in order}
    return [(found[index], mention) for index, (_, mention) in enumerate(mentions)]


ROWS = [
    # one person
    "‹a:Орехов Лев Ильич› спорил с ‹a:ОРЕХОВЫМ›, ко ‹a:Льву Ильичу›, от ‹a:Л. И. Орехова›, ‹a:Орехов Л.И.›",
    "‹a:Пётр Семёнов›, для ‹a:Петра Семенова›, скинь ‹a:семенову›",
    "‹a:Людмила Зимина› и потом с ‹a:Лдюмилой Зиминой›",
    "‹a:Тимофей Харитонов›, письмо от ‹a:Харитнова›",
    "‹a:Дмитрий Ветлугин›, он же ‹a:Дима›, к ‹a:Диме Ветлугину›",
    "‹a:Юрий Щукин› (‹a:Yury Shchukin›)",
    "‹a:Брайан Робсон›, без ‹a:Брайана Робсона›, к ‹a:Робсону›",
    "‹a:Игорь Коваль›, у ‹a:Коваля›",
    "‹a:Анна Петрова-Водкина›, у ‹a:Петровой-Водкиной›",
    "‹a:Orla› is unwell. ‹a:Orla Penhallow›, Ms ‹a:Penhallow›, ‹a:PENHALLOW, Orla›, ‹a:O. Penhallow›, ‹a:Orla P.›",
    "‹a:Denzil K. Trewick jr.›, ‹a:Denzil Trewick›, ‹a:denzil_trewick›, ‹a:Trewcik›",
    "‹a:Thomas Ferriby›, or ‹a:Tom›",
    # relatives and namesakes
    "Mr ‹a:Ian Rudd› and Mrs ‹b:Ann Rudd›; Mrs ‹b:Rudd›, Mr ‹a:Rudd›, ‹c:Rudd›, ‹c:Rudd›, Mr ‹a:Rudd›",
    "Mr ‹a:Rudd› and Mrs ‹b:Rudd› and Miss ‹c:Rudd›",
    "‹a:Ian Rudd› and Mrs ‹b:Rudd›",
    "‹a:Ian Rudd Sr› and ‹b:Ian Rudd Jr›",
    "‹a:Ian Ashford› and ‹b:Ian Ashfold›, ‹c:Ian Clark›, ‹d:Ian Clarke›",
    "‹a:James Thomas› and ‹b:Thomas James›",
    "‹a:Иванов Олег› и ‹b:Иванова Анна›: у ‹a:Иванова›, у ‹b:Ивановой›, а ‹b:Иванова› ушла",
    "‹a:Олег Иванов›. ‹b:Иванова› подписала акт",
    "‹a:Олег Иванов›, ‹b:Глеб Иванов›, ‹c:Иванов›, к ‹c:Иванову›, ‹b:Иванов Г.›",
    "‹a:Иванов А. П.›, ‹b:Иванов А. С.›, ‹c:Иванова А. П.› пришла",
    "‹a:Ольга Коваль› и ‹b:Игорь Коваль›, г-жа ‹a:Коваль›",
    "‹a:Иван Петров›, ‹b:Иван Ветров›, ‹c:Иван›",
    "‹a:Александр Зимин› и ‹b:Александра Зимина› пришли, а ‹c:Саша› нет",
    "‹a:Анна Петровна› и ‹b:Анна Зимина›",
    "‹a:Зимин Олег Ильич› и ‹b:Зимин Олег Петрович›",
    "‹a:А. Б.› и ‹b:В. Г.›, снова ‹a:А. Б.›",
]


@pytest.mark.parametrize("marked", ROWS)
def test_who_is_who(marked):
    mentions = mentions_of(marked)
    assert groups(identify(People(), mentions)) == groups(mentions)


@pytest.mark.parametrize("marked", ROWS)
def test_a_conversation_read_from_the_vault_knows_the_same_people(marked):
    mentions, people, numbers = mentions_of(marked), People(), {}
    for letter, mention in mentions:
        numbers[letter] = people.add(mention, numbers.get(letter))
    assert [people.identify(mention) for _, mention in mentions] == [numbers[letter] for letter, _ in mentions]


@pytest.mark.parametrize(
    "turns",
    [
        ["‹a:Orla› is unwell", "‹a:Orla Penhallow› saw her GP"],
        ["Mr ‹a:Rudd› and Mrs ‹b:Rudd›", "‹b:Ann Rudd› and ‹a:Ian Rudd›"],
        ["‹a:Олег Иванов›, ‹b:Глеб Иванов›, ‹c:Иванов›", "‹d:Пётр Иванов›"],
        ["‹a:Зимина Анна› и ‹b:Зимина Ольга›", "‹a:Зимина Анна Петровна›"],
    ],
)
def test_a_later_turn_may_give_the_fuller_name(turns):
    people, mentions = People(), [mentions_of(turn) for turn in turns]
    found = [pair for turn in mentions for pair in identify(people, turn)]
    assert groups(found) == groups([pair for turn in mentions for pair in turn])


def test_a_crowd_stays_apart_and_each_is_found_again():
    words = ["".join(letters) for letters in product("BDKLMN", "aeo", ["rtz", "sk"])]
    people, names = People(), [f"{first} {last}ov" for first, last in product(words, words)]
    assert [people.identify(Mention(name)) for name in names * 2] == [*range(len(names))] * 2


@pytest.mark.parametrize(
    "marked",
    [
        "‹a:ООО «Старый причал»›, ‹a:Старого причала›, ‹a:общество с ограниченной ответственностью «Старый причал»›",
        "‹a:ООО «Вектор»›, ‹b:АО «Вектор»›, ‹c:Вектор›, ‹c:Вектору›",
        "‹a:Tamar Joinery Ltd›, ‹a:Tamar Joinery Limited›, ‹a:Tamar›",
        "‹a:Tamar Joinery Ltd›, ‹b:Tamar Roofing Ltd›, ‹c:Tamar›",
        "‹a:Школа № 4›, ‹b:Школа № 5›",
    ],
)
def test_organisations(marked):
    mentions, live, stored = mentions_of(marked), Identities(), Identities()
    assert groups([(live.key("ORG", mention), mention) for _, mention in mentions]) == groups(mentions)
    for letter, mention in mentions:
        stored.recall(Placeholder("ORG", ord(letter)), mention)
    assert all(stored.placeholders[stored.key("ORG", m)].number == ord(letter) for letter, m in mentions)
