"""Parts, formats and languages of a value. In each row the model writes `reply`, and the user must read `restored`."""

import pytest

from nymgate.app.masking.conversation import Conversation
from tests.app.masking.test_exact import mask, restore

ENGLISH = (
    "Ask ‹PERSON:Imogen Rose Calloway› of ‹ADDRESS:Flat 3, 27 Mill Lane, Ludlow SY8 1BG›, born ‹DOB:6 June 1991›, on "
    "‹PHONE:07700 900451› or ‹EMAIL:imogen@calloway.example› about the card ‹CARD:4539 1488 0343 6467› today."
)
RUSSIAN = (
    "Это заявление ‹PERSON:Лаптевой Инны Борисовны› из ‹ORG:Псковской областной библиотеки›, она живёт по адресу "
    "‹ADDRESS:г. Псков, ул. Труда, д. 5, кв. 12›, родилась ‹DOB:2 мая 1988 года›, паспорт ‹PASSPORT:58 11 304127›."
)


def check(source, reply, restored):
    conversation = Conversation(repr)
    mask(conversation, source)
    assert [restore(conversation, reply, size) for size in (1, 3, len(reply))] == [restored] * 3


@pytest.mark.parametrize(
    ("source", "reply", "restored"),
    [
        (ENGLISH, "[PERSON_1.last], [PERSON_1.first] [PERSON_1.middle]", "Calloway, Imogen Rose"),
        (ENGLISH, "[PERSON_1.first.lower].[PERSON_1.last.upper]@x", "imogen.CALLOWAY@x"),
        (
            ENGLISH,
            "[ADDRESS_1.city] / [ADDRESS_1.postcode] / [ADDRESS_1.street]",
            "Ludlow / SY8 1BG / Flat 3, 27 Mill Lane",
        ),
        (ENGLISH, "[DOB_1.iso] [DOB_1.year] [PHONE_1.e164] [CARD_1.last4]", "1991-06-06 1991 +447700900451 6467"),
        (ENGLISH, "[EMAIL_1.user] at [EMAIL_1.domain]", "imogen at calloway.example"),
        (RUSSIAN, "серия [PASSPORT_1.series], номер [PASSPORT_1.number]", "серия 58 11, номер 304127"),
        (RUSSIAN, "Подпись: [PERSON_1.initials]", "Подпись: Лаптева И. Б."),
        (RUSSIAN, "Напишите [PERSON_1.first] [PERSON_1.middle] сегодня.", "Напишите Инне Борисовне сегодня."),
        (RUSSIAN, "Логин для [PERSON_1.last.latin.lower]", "Логин для lapteva"),
        (RUSSIAN, "Вот: [PERSON_1.dat], [PERSON_1.last.ins]", "Вот: Лаптевой Инне Борисовне, Лаптевой"),
        (RUSSIAN, "Согласовано с [PERSON_1.initials].", "Согласовано с Лаптевой И. Б."),
        (RUSSIAN, "Она живёт в [ADDRESS_1.city], г. [ADDRESS_1.city]", "Она живёт в Пскове, г. Псков"),
        (RUSSIAN, "Из [ADDRESS_1.city] едем в [ADDRESS_1.city].", "Из Пскова едем в Псков."),
        (RUSSIAN, "[ADDRESS_1.street], д. [ADDRESS_1.house]", "ул. Труда, д. 5"),
        (ENGLISH, "At [ADDRESS_1.house] [ADDRESS_1.street].", "At 27 Mill Lane."),
        # what models really write
        (ENGLISH, "Thank you, [PERSON_1].first. [PERSON_1].last.upper!", "Thank you, Imogen. CALLOWAY!"),
        (ENGLISH, r"[PERSON_1.first_name] [PERSON_1.lastName] \[ADDRESS\_1.postal\_code\]", "Imogen Calloway SY8 1BG"),
        (ENGLISH, "PERSON_1.first, [PERSON_1].first], [PERSON_1.first", "Imogen, Imogen, Imogen"),
        (ENGLISH, "[PERSON_1.first_initial.lower][PERSON_1.last.lowercase] [PERSON_1.first.initial]", "icalloway I"),
        (RUSSIAN, "[PERSON_1.first.translit], [PERSON_1.first.dative]", "Inna, Инне"),
        (ENGLISH, "[ADDRESS_1.street].city, [DOB_1.year].iso", "Ludlow, 1991-06-06"),
        (ENGLISH, "[PERSON_1.first name], [PERSON_1.first middle last initials]", "Imogen, Imogen Rose Calloway"),
        # parts side by side
        ("Это ‹PERSON:Егор Савин›.", "К [PERSON_1.first] [PERSON_1.middle] [PERSON_1.last]", "К Егору Савину"),
        ("Это ‹PERSON:Егор Савин›.", "Ждём вас, [PERSON_1.first] [PERSON_1.middle]!", "Ждём вас, Егор!"),
        ("Это ‹PERSON:Савин›.", "От [PERSON_1.first] [PERSON_1.last]", "От Савина"),
        (RUSSIAN, "От [PERSON_1.last][PERSON_1.initials].", "От Лаптевой И. Б."),
        (RUSSIAN, "Подпись: [PERSON_1.initials] [PERSON_1.last]", "Подпись: И. Б. Лаптева"),
        (RUSSIAN, "[PERSON_1.last.upper] [PERSON_1.first]", "ЛАПТЕВА Инна"),
        (RUSSIAN, "г. [ADDRESS_1.city], [ADDRESS_1.postcode].", "г. Псков."),
        # what can't be worked out gives the whole value, and other words stay
        (ENGLISH, "So [PERSON_1.nickname], [PHONE_1.city].", "So Imogen Rose Calloway, 07700 900451."),
        ("Ask ‹PERSON:Imogen› now.", "So [PERSON_1.last] it is.", "So Imogen it is."),
        (ENGLISH, "[EMAIL_1].lower() [CARD_1].pdf", "imogen@calloway.example.lower() 4539 1488 0343 6467.pdf"),
        ("See ‹PERSON:Ann Lee›.last time", "See [PERSON_1].last time", "See Ann Lee.last time"),
    ],
)
def test_a_form_that_the_model_asks_for(source, reply, restored):
    check(source, reply, restored)


@pytest.mark.parametrize(
    ("source", "reply", "restored"),
    [
        (ENGLISH, '{"givenName": "§", "surname": "§"}', '{"givenName": "Imogen", "surname": "Calloway"}'),
        (ENGLISH, '{"name": "§", "last": "§"}', '{"name": "Imogen Rose Calloway", "last": "Imogen Rose Calloway"}'),
        (ENGLISH, '```json\n{"billing_town": "[ADDRESS_1]"}\n```', '```json\n{"billing_town": "Ludlow"}\n```'),
        (ENGLISH, "- **Last name:** §\n- Post code: [ADDRESS_1]", "- **Last name:** Calloway\n- Post code: SY8 1BG"),
        (
            ENGLISH,
            "| Surname | Town |\n|---|---|\n| § | [ADDRESS_1] |",
            "| Surname | Town |\n|---|---|\n| Calloway | Ludlow |",
        ),
        (ENGLISH, "| Field | Value |\n|-|-|\n| First name | § |", "| Field | Value |\n|-|-|\n| First name | Imogen |"),
        (ENGLISH, "first_name,zip\n§,[ADDRESS_1]", "first_name,zip\nImogen,SY8 1BG"),
        (ENGLISH, "First name and surname: §", "First name and surname: Imogen Rose Calloway"),
        (ENGLISH, "Hey §, I asked §.", "Hey Imogen, I asked Imogen Rose Calloway."),
        (RUSSIAN, "Имя: §\nФамилия: §\nОтчество: §", "Имя: Инна\nФамилия: Лаптева\nОтчество: Борисовна"),
        (RUSSIAN, "Имя: §\nГород: [ADDRESS_1]", "Имя: Лаптева Инна Борисовна\nГород: Псков"),
        (RUSSIAN, "Фамилия, имя, отчество: §", "Фамилия, имя, отчество: Лаптева Инна Борисовна"),
        (ENGLISH, '{"first": "§", "last": "§"}', '{"first": "Imogen", "last": "Calloway"}'),
        (ENGLISH, "Forename(s): §\nHer surname is §.", "Forename(s): Imogen\nHer surname is Calloway."),
        (RUSSIAN, "Имя: §\nОтчество (если есть): §", "Имя: Инна\nОтчество (если есть): Борисовна"),
        (ENGLISH, "Surname: §\nName: §", "Surname: Calloway\nName: Imogen"),
        ("Справка для ‹PERSON:Дроздова Павла›.", "Фамилия заявителя: §", "Фамилия заявителя: Дроздов"),
        (RUSSIAN, "Фамилия и инициалы: §", "Фамилия и инициалы: Лаптева И. Б."),
        (RUSSIAN, "Серия: [PASSPORT_1]\nНомер: [PASSPORT_1]", "Серия: 58 11\nНомер: 304127"),
        (RUSSIAN, "Серия и номер: [PASSPORT_1]", "Серия и номер: 58 11 304127"),
        (RUSSIAN, "серии [PASSPORT_1] № [PASSPORT_1]", "серии 58 11 № 304127"),
        (RUSSIAN, "Документ серии [PASSPORT_1] утерян.", "Документ серии 58 11 304127 утерян."),
        (ENGLISH, '{"name": "§", "surname": "§"}', '{"name": "Imogen", "surname": "Calloway"}'),
        (ENGLISH, "Name: §\nHer surname is rare.", "Name: Imogen Rose Calloway\nHer surname is rare."),
        (ENGLISH, '{"first": "§", "lasting": 1}', '{"first": "Imogen Rose Calloway", "lasting": 1}'),
        (ENGLISH, "first-name: §\nlname: §", "first-name: Imogen\nlname: Calloway"),
        (
            ENGLISH,
            "INSERT INTO t (id, note, surname) VALUES (1, 'a, b', '§'),\n  (2, '§', '§');",
            "INSERT INTO t (id, note, surname) VALUES (1, 'a, b', 'Calloway'),\n"
            "  (2, 'Imogen Rose Calloway', 'Calloway');",
        ),
        (ENGLISH, "The card ending in [CARD_1].", "The card ending in 6467."),
        (ENGLISH, "Username: [EMAIL_1]", "Username: imogen@calloway.example"),
        (
            RUSSIAN,
            "Фамилия И. О.: §\nИмя и отчество: §",
            "Фамилия И. О.: Лаптева И. Б.\nИмя и отчество: Инна Борисовна",
        ),
        (
            ENGLISH,
            'Surname:\n§\n<input name="forename" value="§">',
            'Surname:\nCalloway\n<input name="forename" value="Imogen">',
        ),
        (RUSSIAN, "Фамилия §\nОтчество §", "Фамилия Лаптева\nОтчество Борисовна"),
        (ENGLISH, "> Hi **§**,\n\nHi § and §!", "> Hi **Imogen**,\n\nHi Imogen and Imogen!"),
        (
            ENGLISH,
            "§, a quick thank-you.\n§, a nurse, left.",
            "Imogen, a quick thank-you.\nImogen Rose Calloway, a nurse, left.",
        ),
        (
            RUSSIAN,
            "§, пожалуйста отправь отчёт.\n§, врач",
            "Инна, пожалуйста отправь отчёт.\nЛаптева Инна Борисовна, врач",
        ),
        ("Text ‹PERSON:Ann Lee› and ‹PERSON:Tom Ray› now.", "Hi § and [PERSON_2],", "Hi Ann and Tom,"),
        (RUSSIAN, "§, желаю тебе удачи!", "Инна, желаю тебе удачи!"),
        (RUSSIAN, "Дорогая §!", "Дорогая Инна Борисовна!"),
        (RUSSIAN, "Привет, §! Здравствуйте, §!", "Привет, Инна! Здравствуйте, Инна Борисовна!"),
    ],
)
def test_a_bare_placeholder_takes_the_part_that_its_place_asks_for(source, reply, restored):
    check(source, reply.replace("§", "[PERSON_1]"), restored)


@pytest.mark.parametrize(
    ("source", "reply", "restored"),
    [
        (RUSSIAN, "[PERSON_1] was born on [DOB_1].", "Lapteva Inna Borisovna was born on 2 May 1988."),
        (RUSSIAN, "@support [PERSON_1.first], здравствуйте!", "@support Инна, здравствуйте!"),
        (RUSSIAN, "She lives in [ADDRESS_1.city] now.", "She lives in Pskov now."),
        (RUSSIAN, '{"name": "[PERSON_1]"}', '{"name": "Лаптева Инна Борисовна"}'),
        (RUSSIAN, "Sie wurde am [DOB_1] geboren.", "Sie wurde am 2 мая 1988 года geboren."),
        (
            ENGLISH,
            "Она родилась [DOB_1], её зовут [PERSON_1].",
            "Она родилась 6 июня 1991 года, её зовут Imogen Rose Calloway.",
        ),
        (ENGLISH, "Она родилась [DOB_1] года.", "Она родилась 6 июня 1991 года."),
        ("Please ask ‹PERSON:Инна Лаптева› to sign.", "I asked [PERSON_1] today.", "I asked Инна Лаптева today."),
        (RUSSIAN, "Обратитесь в [ORG_1] завтра.", "Обратитесь в Псковскую областную библиотеку завтра."),
        (RUSSIAN, "Директору [ORG_1]", "Директору Псковской областной библиотеки"),
        (RUSSIAN, "CEO [PERSON_1] подписала акт.", "CEO Лаптева Инна Борисовна подписала акт."),
        ("Я в «‹ORG:Ромашке›».", "От «[ORG_1]» и от ООО «[ORG_1]».", "От «Ромашки» и от ООО «Ромашка»."),
        ("Я в ‹ORG:«Ромашке»›.", "Спор с фирмой [ORG_1].", "Спор с фирмой «Ромашка»."),
        ("Это ‹ORG:ООО «Ясень»›.", "Письмо из [ORG_1] пришло.", "Письмо из ООО «Ясень» пришло."),
        (
            "Это ‹PERSON:Инна Лаптева›.",
            "Речь о [PERSON_1]. О [PERSON_1.last] и о том",
            "Речь об Инне Лаптевой. О Лаптевой и о том",
        ),
        ("Это ‹PERSON:Нина Лаптева›.", "Речь об [PERSON_1], а не о", "Речь о Нине Лаптевой, а не о"),
        (
            "Это ‹PERSON:Лев Жуков›.",
            "С [PERSON_1], к **[PERSON_1]**, обо [PERSON_1] и с ним",
            "Со Львом Жуковым, ко **Льву Жукову**, о Льве Жукове и с ним",
        ),
        ("Адрес: ‹ADDRESS:г. Владимир, ул. Мира, д. 3›.", "Вы живёте в [ADDRESS_1.city].", "Вы живёте во Владимире."),
        ("Это ‹ORG:ВТБ›.", "Счёт открыт в [ORG_1].", "Счёт открыт в ВТБ."),
        (RUSSIAN, "# [PERSON_1.last]\n\nLibrarian", "# Lapteva\n\nLibrarian"),
        ("Я работаю в ‹ORG:Омском речном порту›.", "Письмо из [ORG_1].", "Письмо из Омского речного порта."),
        ("Это ‹ORG:Детский сад № 5›.", "Она работает в [ORG_1].", "Она работает в Детском саду № 5."),
        (RUSSIAN, "[PERSON_1.first] (Inna) уже здесь.", "Инна (Inna) уже здесь."),
        ("Он говорил мне вчера о ‹PERSON:Инне›.", "Он говорил мне вчера о [PERSON_1].", "Он говорил мне вчера о Инне."),
    ],
)
def test_a_value_follows_the_language_and_grammar_of_the_reply(source, reply, restored):
    check(source, reply, restored)


@pytest.mark.parametrize("size", [1, 2, 3, 99])
def test_a_preposition_follows_the_name_behind_a_stand_in(size):
    conversation = Conversation(repr)
    masked, [(_, stand_in)] = mask(conversation, "Я вчера говорил с ‹PERSON:Станиславом›.", "substitute")
    assert restore(conversation, masked, size) == "Я вчера говорил с Станиславом."
    assert restore(conversation, f"Поспорьте с {stand_in}!", size) == "Поспорьте со Станиславом!"
