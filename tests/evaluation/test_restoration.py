import pytest

from nymgate.evaluation.restoration import CONVERTED, is_fluent_russian, issued_values, score_reply

WORDINGS = {
    "[PERSON_1]": ["Ada Quill", "Ada"],
    "[PERSON_2]": ["Олегу Павловичу Лапшину"],
    "[PHONE_1]": ["0113 496 0000"],
}


@pytest.mark.parametrize(
    ("written", "restored", "outcomes"),
    [
        ("Hi [PERSON_1].", "Hi Ada Quill.", ["right"]),
        ("[PERSON_1] [PHONE_1]", "Ada Quill 0113 496 0000", ["right", "right"]),
        ("Person 1, (person_1), [ PERSON\\_1 ]", "Ada, (Ada), Ada", ["right"] * 3),
        ("[PERSON_1.2] and [PHONE_1.1]", "Ada and 0113 496 0000", ["right", "right"]),
        ("[PERSON_1.last], [PHONE_1.e164].", "Quill, +441134960000.", [CONVERTED] * 2),
        ("Ask [PERSON_2].", "Ask Oleg Pavlovich Lapshin.", [CONVERTED]),
        ("Hi [PERSON_1.first].", "Hi [PERSON_1.first].", ["not restored"]),
        ("Hi Person 1.", "Hi Person 1.", ["not restored"]),
        ("Hi [PERSON_1].", "Hi Quill Ada Elm.", ["wrong value"]),
        ("Call [PHONE_1].", "Call 0113 496.", ["wrong value"]),
        ("Hi [PERSON_1], bye", "Hello Ada, bye", ["wrong value"]),
        ("[PERSON_9] and [ORG_1]", "[PERSON_9] and Elm", ["invented", "invented, and filled in"]),
        ("By date 12, address 4", "By date 12, address 4", []),
        ("Письмо от [PERSON_2].", "Письмо от Олега Павловича Лапшина.", ["right"]),
        ("Письмо от [PERSON_2].", "Письмо от Олегу Павловичу Лапшину.", ["wrong case"]),
        ("Уважаемый [PERSON_2]!", "Уважаемый Олег Павлович Лапшин!", ["right"]),
        ("Уважаемый [PERSON_2]!", "Уважаемый Олег Лапшин!", ["wrong value"]),
    ],
)
def test_outcomes(written, restored, outcomes):
    assert [use.outcome for use in score_reply(WORDINGS, written, restored)] == outcomes


def test_a_case_with_no_governor_is_marked_unchecked():
    [use] = score_reply(WORDINGS, "Пришёл [PERSON_2].", "Пришёл Олег Павлович Лапшин.")
    assert (use.outcome, use.case_checked) == ("right", False)


def test_issued_values():
    prompt, detected = "To Ada Quill 0113 496 0000", ["Ada Quill", "0113 496 0000"]
    expected = {"[PERSON_1]": ["Ada Quill"], "[PHONE_1]": ["0113 496 0000"]}
    assert issued_values(prompt, "To [PERSON_1] [PHONE_1]", detected) == expected
    assert issued_values(prompt, "To [PERSON_1.1] [PHONE_1.2]", detected) == expected
    assert issued_values(prompt, "For [PERSON_1] [PHONE_1]", detected) is None


FLUENT = "Уважаемый [PERSON_1], мы получили ваше письмо и ответим на него в течение недели."


@pytest.mark.parametrize(
    ("reply", "prompt", "fluent"),
    [
        (FLUENT, "Напиши ответ.", True),
        (FLUENT, FLUENT, False),
        ("это письмо " * 10, "Напиши ответ.", False),
        ("We have received your letter and will answer it within a week.", "Напиши ответ.", False),
        ("Спасибо.", "Напиши ответ.", False),
    ],
)
def test_fluency(reply, prompt, fluent):
    assert is_fluent_russian(reply, prompt) == fluent
