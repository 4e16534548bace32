"""Russian terms, allowed phrases and corrections hold in every grammatical case."""

import pytest

from nymgate.app.visit import Visit
from tests.rig import content_of, say

TERMS = {"PROJECT": ["Ласточка", "Северный ветер", "Зорбик", "Кварзия", "Александр", "Александра"]}


def test_the_forms_of_a_term_share_a_placeholder_and_an_echo_is_exact(start, upstream):
    text = "О Ласточке забыли. Ласточка ждёт, а по проекту „Северный ветер“ и Зорбику срок. У Северного ветра Зорбик."
    reply = start(terms=TERMS, detectors=["rules"]).chat(text)
    assert upstream.texts == [
        "О [PROJECT_1] забыли. [PROJECT_1] ждёт, а по проекту „[PROJECT_2]“ и [PROJECT_3] срок. "
        "У [PROJECT_2] [PROJECT_3]."
    ]
    assert content_of(reply) == text


def test_two_terms_are_not_taken_for_forms_of_one(start, upstream):
    start(terms=TERMS, detectors=["rules"]).chat("Александр и Александра")
    assert upstream.texts == ["[PROJECT_1] и [PROJECT_2]"]


@pytest.mark.parametrize(
    ("text", "written", "restored"),
    [
        ("Что с Ласточкой?", "[PROJECT_1] готова.", "Ласточка готова."),
        ("Ласточка готова?", "Работа над [PROJECT_1] идёт.", "Работа над Ласточкой идёт."),
        ("Что у Северного ветра?", "Срок по проекту «[PROJECT_1]» вышел.", "Срок по проекту «Северный ветер» вышел."),
        ("Зорбик готов?", "Для [PROJECT_1] нет денег.", "Для Зорбика нет денег."),
        ("Что с Кварзией? Где Кварзия?", "Итак, [PROJECT_1] готова.", "Итак, Кварзия готова."),
    ],
)
def test_a_reply_declines_a_term(start, upstream, text, written, restored):
    upstream.script = say(written)
    assert content_of(start(terms=TERMS, detectors=["rules"]).chat(text)) == restored


def test_corrections_hold_in_every_case(start, upstream):
    proxy = start(terms={"PROJECT": ["Ласточка"]}, detectors=["rules"])
    proxy.service.corrections.add(Visit(), "mask", "Тихая Зюзябь", "CODE")
    proxy.service.corrections.add(Visit(), "allow", "Ласточка", "PROJECT")
    text = "Сравни Ласточку с Тихой Зюзябью"
    assert content_of(proxy.chat(text)) == text
    assert upstream.texts == ["Сравни Ласточку с [CODE_1]"]


def test_an_allowed_phrase_stays_in_every_case(start, upstream):
    start(terms=TERMS, allow=["Ласточка"], detectors=["rules"]).chat("О Ласточке и Зорбике")
    assert upstream.texts == ["О Ласточке и [PROJECT_1]"]
