import pytest

from nymgate.detectors.known import KnownValues
from nymgate.detectors.word_index import WordIndex
from tests.marking import remark


def knowing(kind, value):
    known = KnownValues()
    known.learn(kind, value)

    def find(text):
        """Also checks that the index of words would lead to each value that is found."""
        spans, index = list(known.find(text)), WordIndex()
        for span in spans:
            index.add(str(span), text[span.start : span.end])
        index.add("other", "Nothing of the kind. Ничего подобного, 20 раз.")
        assert known.texts_to_search(index) == set(map(str, spans))
        return spans

    return find


@pytest.mark.parametrize(
    ("name", "marked"),
    [
        # any form, any letter case, as one span
        ("Орехов Лев Ильич", "с ‹ОРЕХОВЫМ›, ‹льву ильичу›, о ‹Льве Орехове›, ‹Л. И. Орехову›, ‹Орехов Л.И.› тут"),
        ("Фортунату Орехову", "‹Фортунат› и семья ‹Ореховых›, его жена ‹Орехова›"),
        ("Пётр Семёнов", "к ‹Петру› и к ‹Семенову›"),
        ("Наталья Зимина", "‹Наташ›, передай ‹Наташе›"),
        ("Анна Петрова-Водкина", "у ‹Петровой-Водкиной›"),
        ("Orla Penhallow", "‹Orla›'s GP, the ‹Penhallows›, ‹penhallow›, ‹O. Penhallow›"),
        ("Sean O'Brien", "‹O'Brien› and ‹O’BRIEN›"),
        ("Ian McKay", "‹McKay› or ‹MCKAY›"),
        ("Anna van der Berg", "‹van der Berg› drives a van"),
        ("Wei Li", "Dr ‹Li› and ‹Wei Li› write <li>"),
        # file names and identifiers
        ("June Whitlock", "‹june_whitlock›_cv.pdf, ‹Whitlock›CV.docx, /home/‹jwhitlock›, ‹JuneWhitlock›2"),
        ("Mark Brown", "‹mark.brown› sent ‹Brown›_CV.pdf"),
        ("Олег Андреев", "‹Andreyev› met Andrew"),
        ("Харитонов Денис", "‹Д. С. Харитонов› М. П. Зимина"),
        # typos and transliteration
        ("Тимофей Харитонов", "от ‹Харитнова›, ‹Хаиртонов›"),
        ("Orla Penhallow", "‹Penhalow›, ‹Pnehallow›, ‹Penhellow›"),
        ("Ann Hardey", "Hardly a harder test"),
        ("Юрий Харитонов", "‹Yury Kharitonov›, ‹haritonov›_akt.pdf"),
        ("Elena Zimina", "передай ‹Елене Зиминой›"),
        # everyday words
        ("June Whitlock", "‹June Whitlock› starts in June, on 3 June. Ask ‹June›."),
        ("Mark Brown", "Mark the task, mark it brown. ‹Mark› agreed, so tell ‹mark›."),
        ("Will Baker", "Will you ask the baker? ‹Will› will."),
        ("Max Ferriby", "max_tokens, MAX_TOKENS, maxSize, Max(a), max 3, but ‹Max› knows"),
        ("Вера Зимина", "вера в успех. Вера в себя важна. ‹Вера› в отпуске, спроси у ‹Веры›"),
        ("Роман Ли", "читал ли он роман? ‹Роман Ли› читал"),
        ("Анна Сергеевна Зимина", "говорил с ‹Зиминой›, а ‹Зимина› с ним"),
        ("Ann Rudd", "aGxAnnQ9z and annual"),
    ],
)
def test_names(name, marked):
    assert remark(marked, knowing("PERSON", name)) == marked


@pytest.mark.parametrize(
    ("kind", "value", "marked"),
    [
        ("ORG", "ООО «Старый причал»", "долг ‹Старого причала›, в «‹Старом причале›», но старый причал сгнил"),
        ("ORG", "ООО «Ромашка»", "письмо ‹Ромашке›, ‹ооо ромашка›, а в поле ромашка"),
        ("ORG", "АО «Велтрон Сервис»", "с ‹Велтроном› и ‹велтрону›, но сервис плох"),
        ("ORG", "Tamar Joinery Ltd", "‹Tamar› does joinery; ‹tamar joinery›"),
        ("ORG", "Leeds General Infirmary", "in Leeds, at ‹Leeds General Infirmary›"),
        ("USERNAME", "admin", "Admin rights for the admin"),
        ("USERNAME", "kferriby", "/home/‹kferriby›"),
        ("PHONE", "+7 912 345-67-89", "‹8 (912) 3456789›"),
        ("DOB", "4 March 1985", "‹04.03.1985›, ‹1985-03-04›T00:00, ‹4/3/85›, ‹03/04/1985›, ‹19850304›, ‹04031985›"),
        ("DOB", "04.03.1985", "on the ‹4th of March, 1985›, ‹March 4, 1985›, ‹04-MAR-85›, ‹4 марта 1985› года"),
        (
            "DOB",
            "4 марта 1985 г.",
            "cv_‹1985_03_04›.pdf, but 05.03.1985, 03.04.1985, 4 March 2025, v1.4.3.85, 4.3.85.1",
        ),
        ("SECRET", "hunter-22", "‹hunter-22› but not Hunter-22"),
    ],
)
def test_values(kind, value, marked):
    assert remark(marked, knowing(kind, value)) == marked


def test_since_holds_only_the_newer_values():
    known = KnownValues()
    known.learn("PERSON", "Orla")
    known.learn("PERSON", "Denzil")
    assert remark("Orla and ‹Denzil›", known.since(1).find) == "Orla and ‹Denzil›"
