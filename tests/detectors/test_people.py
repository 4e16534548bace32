"""Each row is a text whose mentions are marked ‹letter:so›. One letter is one person."""

import re
from itertools import product

import pytest

from nymgate.detectors.identity import Identities
from nymgate.detectors.people import People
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
    found = [mention for _, mention in mentions]
    return list(zip(people.identify(found), found, strict=True))


ROWS = [
    # one person
    "‹a:Орехов Лев Ильич› спорил с ‹a:ОРЕХОВЫМ›, ко ‹a:Льву Ильичу›, от ‹a:Л. И. Орехова›, ‹a:Орехов Л.И.›",
    "‹a:Пётр Семёнов›, для ‹a:Петра Семенова›, скинь ‹a:семенову›",
    "‹a:Дмитрий Ветлугин› пришёл, спроси у ‹a:Димы›",
    "‹a:Дмитрий Ветлугин›, он же ‹a:Дима Ветлугин›, к ‹a:Диме Ветлугину›",
    "‹a:Catherine Jones› (known as ‹a:Kate Jones›) rang. Ring ‹a:Kate Jones› back.",
    "‹a:Лев Орехов› подписал: ‹a:Орехов Л. И.›",
    "‹a:Юрий Щукин› (‹a:Yury Shchukin›)",
    "‹a:Брайан Робсон›, без ‹a:Брайана Робсона›, к ‹a:Робсону›",
    "‹a:Игорь Коваль›, у ‹a:Коваля›",
    "‹a:Анна Петрова-Водкина›, у ‹a:Петровой-Водкиной›",
    "‹a:Orla Penhallow›, ‹a:Orla›, Ms ‹a:Penhallow›, ‹a:PENHALLOW, Orla›, ‹a:O. Penhallow›, ‹a:Orla P.›",
    "‹a:Denzil K. Trewick jr.›, ‹a:Denzil Trewick›, ‹a:denzil_trewick›",
    "‹a:Thomas Ferriby›, or ‹a:Tom›",
    # similar names
    "‹a:Feuil1›, ‹b:Feuil2›, ‹c:Feuil8›, ‹a:feuil1›",
    "‹a:Cheryl Baker› owes 10 and ‹b:Cheryl Barker› owes 900; ask ‹b:Barker›",
    "‹a:Mark Johnson› and ‹b:Mark Johnston›, ‹c:Marc Johnson›",
    "‹a:Mark Johnson› met Mr ‹b:Johnston›",
    "‹a:Catherine Jones› and ‹b:Kate Jones›; ask ‹b:Kate›",
    "‹a:Catherine Jones› and Ms Day, known as ‹b:Kate Jones›",
    "‹a:Ann Lee-Day› and ‹b:Ann Lee›",
    "‹a:Анна Ларина› и ‹b:Анна Ларкина›",
    "‹a:Людмила Зимина› и потом с ‹b:Лдюмилой Зиминой›",
    "‹a:Дмитрий Ветлугин› и ‹b:Дима Ветлугин›",
    "‹a:Natalia Orlova›, ‹a:Наталья Орлова›, ‹b:Наталия Орлова›",
    "‹a:Олег Андреев› and ‹b:Andrew›",
    "Пришли ‹a:Валентин Орлов› и ‹b:Валентина Орлова›.",
    "Участники:\n‹a:Евгений Иванов›\n‹b:Евгения Иванова›\n",
    # the rows of a table
    "1;‹a:Валентин Орлов›;10\n2;‹b:Валентина Орлова›;20\n3;‹a:Орлов Валентин›;30",
    "‹a:Ann Marie Lee›,10\n‹b:Ann Lee›,20\n‹c:Lee›,30\n‹a:Ann Marie Lee›,40",
    "| ‹a:Орехов Лев Ильич› | ‹a:Орехов Л. И.› |",
    "‹a:Ann Lee› wrote:\nThanks,\n‹a:Ann›,\nsent from my phone",
    # a fuller name that comes later
    "Попроси ‹a:Анну› позвонить клиентке ‹b:Анне Громовой›, ‹b:Громова› ждёт",
    "‹a:Orla› is unwell. ‹b:Orla Penhallow› saw her GP. ‹a:Orla› is back.",
    "Mr ‹a:Rudd› rang about ‹b:Ian Rudd›",
    "‹a:Орехов Л. И.› и ‹b:Орехов Лев Ильич›",
    "‹a:John Smith› and his son ‹b:John Smith Jr›",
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
    assert people.identify([mention for _, mention in mentions]) == [numbers[letter] for letter, _ in mentions]


@pytest.mark.parametrize(
    "turns",
    [
        ["‹a:Orla› is unwell", "‹b:Orla Penhallow› saw her GP", "Ms ‹b:Penhallow›"],
        ["‹a:Orla Penhallow› saw her GP", "‹a:Orla› is unwell"],
        ["‹a:Orla Penhallow›, or ‹a:Orla›", "‹b:Orla Day› rang", "ask ‹c:Orla›", "thank ‹c:Orla›"],
        ["Mr ‹a:Rudd› and Mrs ‹b:Rudd›", "‹c:Ann Rudd› and ‹d:Ian Rudd›"],
        ["‹a:Олег Иванов›, ‹b:Глеб Иванов›, ‹c:Иванов›", "‹d:Пётр Иванов›"],
        ["‹a:Зимина Анна› и ‹b:Зимина Ольга›", "‹c:Зимина Анна Петровна›"],
    ],
)
def test_a_later_turn_may_shorten_a_name_but_not_extend_it(turns):
    people, mentions = People(), [mentions_of(turn) for turn in turns]
    found = [pair for turn in mentions for pair in identify(people, turn)]
    assert groups(found) == groups([pair for turn in mentions for pair in turn])


def test_what_an_earlier_release_merged_keeps_its_placeholder_and_merges_no_more():
    stored, one, phone = Identities(), Placeholder("PERSON", 1), Placeholder("PHONE", 1)
    for name in ("Cheryl", "Cheryl Baker", "Cheryl Barker"):
        stored.recall(one, Mention(name))
    for number in ("+44 7912 345678", "+7 791 234 56 78"):
        stored.recall(phone, Mention(number))
    new = [("PERSON", "Cheryl Baker"), ("PERSON", "Cheryl Barker"), ("PHONE", "07912 345678"), ("PHONE", "87912345678")]
    keys = stored.keys([(kind, Mention(text)) for kind, text in new])
    assert [stored.placeholders.get(key) for key in keys] == [one, None, phone, None]


@pytest.mark.parametrize(
    ("kind", "marked"),
    [
        ("PHONE", "‹a:+44 7912 345678›, ‹b:+7 791 234 56 78›, ‹a:07912 345678›, ‹b:8 (791) 234-56-78›"),
        ("PHONE", "‹c:7912345678›, ‹a:+44 (0)7912 345678›, ‹b:+77912345678›"),
        ("PHONE", "‹a:912 345-67-89›, ‹a:+7 912 3456789›, ‹a:89123456789›"),
        ("PHONE", "‹a:01234 567890›, ‹b:+81 234567890›"),
        ("CADASTRE", "‹a:77:01:0001001:123›, ‹b:77:01:000100:1123›, ‹a:77 : 01 : 0001001 : 123›"),
        ("ID", "‹a:12/3456›, ‹b:123/456›, ‹a:12-3456›"),
        ("SNILS", "‹a:11223344595›, ‹a:112-233-445 95›, ‹a:112.233.445.95›"),
    ],
)
def test_numbers(kind, marked):
    mentions, stored = mentions_of(marked), Identities()
    typed = [(kind, mention) for _, mention in mentions]
    assert groups([(key, None) for key in Identities().keys(typed)]) == groups(mentions)
    for letter, mention in mentions:
        stored.recall(Placeholder(kind, ord(letter)), mention)
    assert [stored.placeholders[key].number for key in stored.keys(typed)] == [ord(letter) for letter, _ in mentions]


def test_a_crowd_stays_apart_and_each_is_found_again():
    words = ["".join(letters) for letters in product("BDKLMN", "aeo", ["rtz", "sk"])]
    people, names = People(), [f"{first} {last}ov" for first, last in product(words, words)]
    assert people.identify([Mention(name) for name in names * 2]) == [*range(len(names))] * 2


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
