from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nymgate import Span
from nymgate.detectors import registry
from nymgate.detectors.tagger import Tagger
from nymgate.detectors.tagger.lexicon import Entry, Lexicon, Listed, full_name, lexicon_key, pair
from nymgate.detectors.tagger.pieces import UNKNOWN_PIECE, Pieces
from nymgate.detectors.tagger.scores import LABELS, THRESHOLDS, Calibration, Evidence, Thresholds
from nymgate.detectors.tagger.spans import Guess, decode, find_candidates
from nymgate.detectors.tagger.vetoes import is_meant_to_stay
from nymgate.detectors.tagger.words import WINDOW, WORD, Reader
from nymgate.pacing import Stopped, paced_by
from nymgate.types import STRICT_KINDS, NymgateError
from tests.marking import mark, remark

PROMPTS = Path(__file__).parents[2] / "training" / "prompts"
DATA = files("nymgate.detectors.tagger") / "data"
LEXICON = Lexicon.of(
    {
        "isaac newton": Entry(listed=Listed.FAMOUS),
        "table": Entry(listed=Listed.DICTIONARY),
        "ian": Entry(listed=Listed.GIVEN_NAME),
        "monzo": Entry(listed=Listed.BRAND),
        "first direct": Entry(listed=Listed.THING),
    }
)
AS_IT_IS = Calibration(Evidence(log_odds=1, constant=0))


def row(scores):
    return [1 - sum(scores.values()), *(scores.get(label, 0) for label in LABELS[1:]), 0]


def candidates(text, scores):
    """`scores` holds each word's probabilities, or one set for all."""
    words = list(WORD.finditer(text))
    each = scores if isinstance(scores, list) else [scores] * len(words)
    guesses = [Guess(at, *word.span(), row(it)) for at, (word, it) in enumerate(zip(words, each, strict=True)) if it]
    return list(find_candidates(text, guesses, LEXICON))


@pytest.fixture(scope="module")
def tagger():
    return Tagger()


@pytest.mark.parametrize(
    "marked",
    [
        # people
        "‹PERSON:June Whitlock› starts in June.",
        "Mr ‹PERSON:Ian Rudd› and Mrs ‹PERSON:Ann Rudd› have signed.",
        "My name is ‹PERSON:Denzil K. Trewick›",
        "‹PERSON:Martin Hale› agrees.",
        "Thank ‹PERSON:Helen Churchill›.",
        "Is this ‹PERSON:Orla Penhallow›'s coat?",
        "can you tell ‹PERSON:priya› that i'm running late",
        "Это заявление ‹PERSON:Сайфутдиновой Раисы Глебовны›.",
        "Выдана ‹PERSON:Орехову Льву Ильичу›",
        "скинь договор ‹PERSON:глебу ветлугину›",
        "Согласовано с ‹PERSON:ОРЕХОВЫМ Л. И.›",
        # a first name alone is no celebrity
        "A poem for ‹PERSON:Oliver›",
        "Скучаю по ‹PERSON:Тане›",
        # a field makes any name private
        "ФИО: ‹PERSON:Лев Толстой›",
        "Name: ‹PERSON:Isaac Newton›",
        "surname: ‹PERSON:Table›",
        # organisations, addresses and labelled values
        "I work at ‹ORG:Harrowgate Tiling Ltd› as a fitter.",
        "Счёт выставлен ‹ORG:ООО «Ромашка-Снаб»› вчера.",
        "Send it to ‹ADDRESS:Flat 2, 14 Alder Row, Leeds LS6 2QT›, please.",
        "Живу по адресу: ‹ADDRESS:г. Тверь, ул. Вагжанова, д. 7, кв. 12›.",
        "She was born on ‹DOB:4 March 1987› and joined on 2 May 2021.",
        # other languages
        "Bitte schreib Frau ‹PERSON:Annegret Wendland›, dass der Termin ausfällt.",
        "Napisz do pana ‹PERSON:Marka Zielińskiego›, że faktura jest gotowa.",
        # clean text
        "Who was Isaac Newton?",
        "О чём роман Льва Толстого «Война и мир»?",
        "Use Bash and Grep. Never push to main.",
        "Claude reads CLAUDE.md first (e.g. with Opus or Sonnet).",
        "What are the early signs of Parkinson's disease?",
        "MAX_TOKENS = 4096\napi_key = settings.api_key\nname.split()",
        "11/04 09:12:44 WARN offset -0.37 row 7204418",
        "Can I take Nurofen with Sertraline?",
        "Можно ли пить Нимесил вместе с Омезом?",
        "Wie lange muss der Teig mit Hefe und Milch gehen?",
        "Сторона 1 обязуется оплатить товар.",
        "",
        " \n",
    ],
)
def test_default_profile(tagger, marked):
    assert remark(marked, tagger.find) == marked


@pytest.mark.parametrize(
    "marked",
    [
        "Did ‹PUBLIC_PERSON:Isaac Newton› ever visit ‹LOCATION:Paris›?",
        "Сколько людей работает в ‹PUBLIC_ORG:ООН›?",
    ],
)
def test_well_known_names_have_kinds_of_their_own(tagger, marked):
    assert remark(marked, tagger.find, strict=True) == marked


@pytest.mark.parametrize("filler", ["and so on ", "a,b;c", "x" * 50, "\n", "字", "\ud800"])
def test_nothing_is_cut_off(tagger, filler):
    text = filler * 700 + "\nPlease ring Mrs Orla Penhallow today."
    assert "Mrs ‹Orla Penhallow› today" in mark(text, tagger.find(text))


def test_a_name_is_whole_wherever_windows_meet(tagger):
    for count in range(WINDOW - 45, WINDOW + 5):
        text = "so " * count + "ask Orla Penhallow about it" + " then" * 60
        assert [text[span.start : span.end] for span in tagger.find(text)] == ["Orla Penhallow"]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.text(max_size=6) | st.sampled_from(["Mr Rudd", "ООО «Луч»", "password: ", "'s", "\n"])).map("".join))
def test_spans_are_ordered_and_inside_the_text(tagger, text):
    spans = tagger.find(text)
    assert all(0 <= span.start < span.end <= len(text) for span in spans)
    assert all(first.end <= second.start for first, second in pairwise(spans))


def test_threads_share_one_tagger(tagger):
    texts = [f"Ask Mr Rudd {'again ' * count}about Anna Orlova." for count in range(0, 400, 25)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(tagger.find, texts)) == [tagger.find(text) for text in texts]


@pytest.mark.parametrize("lines", [3, 84, 85, 86, 200])
def test_a_name_is_found_anywhere_in_code(tagger, lines):
    code = "total = add(total, items[index + 1])\n"
    text = code * lines + "# ask Orla Penhallow about it\n" + code * 30
    assert [text[span.start : span.end] for span in tagger.find(text)] == ["Orla Penhallow"]


def test_a_batch_gives_what_each_text_gives_alone(tagger):
    texts = ["Dear Mr", "", "table", "Ask Mr Rudd " + "again " * 400 + "about Anna Orlova.", "Скучаю по Тане", " "] * 5
    assert tagger.find_many(texts) == [tagger.find(text) for text in texts]
    assert tagger.find_many([]) == []


def test_a_long_text_can_be_stopped_midway(tagger):
    left = [1, 2]

    def pace():
        if not left:
            raise Stopped
        left.pop()

    with paced_by(pace), pytest.raises(Stopped):
        tagger.find("and so on " * 2000)


def test_the_settings_name_a_folder_as_text():
    tagger = registry.load("tagger", {"folder": str(DATA)})
    assert remark("Thank ‹Helen Churchill›.", tagger.find) == "Thank ‹Helen Churchill›."


def test_a_folder_without_a_model_is_named(tmp_path):
    with pytest.raises(NymgateError, match=tmp_path.name):
        Tagger(tmp_path)


@pytest.mark.parametrize(
    ("text", "scores", "marked"),
    [
        ("Rudd", {"PERSON": 0.12, "ORG": 0.11}, "‹PERSON:Rudd›"),  # no label wins alone, but their sum counts
        ("Rudd", {"PERSON": 0.04}, "Rudd"),
        ("Newton", {"PERSON": 0.5, "PUBLIC_PERSON": 0.1}, "‹PERSON:Newton›"),
        ("Newton", {"PERSON": 0.05, "PUBLIC_PERSON": 0.9}, "‹PUBLIC_PERSON:Newton›"),
        ("Isaac Newton", {"PERSON": 1}, "‹PERSON:Isaac Newton›"),
        ("Table", {"ORG": 0.35}, "‹PUBLIC_ORG:Table›"),  # which only the strict profile hides
        ("Dear Mr Rudd", {"PERSON": 1}, "Dear Mr ‹PERSON:Rudd›"),
        ("Уважаемая Майя", {"PERSON": 1}, "Уважаемая ‹PERSON:Майя›"),
        ("Погуляй Иван", {"PERSON": 1}, "‹PERSON:Погуляй Иван›"),
        ("Mr Dear", {"PERSON": 1}, "Mr ‹PERSON:Dear›"),
        ("5432", {"ID": 0.35}, "5432"),
        ("(Ian Rudd's,", {"PERSON": 1}, "(‹PERSON:Ian Rudd›'s,"),
        ("Орехов Л.И.", {"PERSON": 1}, "‹PERSON:Орехов Л.И.›"),
        ("ООО «Луч»,", {"ORG": 1}, "‹ORG:ООО «Луч»›,"),
        ("#hunter2!", {"SECRET": 1}, "‹SECRET:#hunter2!›"),
        ("Ask Rudd", [{"PERSON": 0.05}, {"PERSON": 1}], "Ask ‹PERSON:Rudd›"),
        ("Salt and Sage", [{"ORG": 1}, {"ORG": 0.05}, {"ORG": 1}], "‹ORG:Salt and Sage›"),
        ("--", {"PERSON": 1}, "--"),
    ],
)
def test_decoding(text, scores, marked):
    assert mark(text, decode(candidates(text, scores), AS_IT_IS, Thresholds(0.2, 0.4)), kinds=True) == marked


@pytest.mark.parametrize(
    ("text", "label", "field"),
    [
        ("Ian Newton", "PERSON", "unlisted_full_name"),
        ("Isaac Newton", "PERSON", "listed_full_name"),
        ("Ian", "PERSON", "first_name"),
        ("Monzo", "ORG", "listed_thing"),
        ("First Direct", "ORG", "listed_thing"),
        ("Table", "ORG", "everyday_word"),
        ("5432", "ID", "everyday_word"),
        ("Rudd", "PERSON", None),
    ],
)
def test_the_lexicon_gives_evidence(text, label, field):
    [candidate] = candidates(text, {label: 0.5})
    kind = {"person": label == "PERSON", "organisation": label == "ORG"}
    assert candidate.evidence == Evidence(**kind, **({field: 1} if field else {}))


def test_other_values_in_the_text_are_evidence():
    first, second = candidates("Rudd and Orla", [{"PERSON": 0.25, "PUBLIC_PERSON": 0.75}, None, {"PERSON": 1}])
    assert (first.evidence.private_context, first.evidence.public_context) == (1, 0)
    assert (second.evidence.private_context, second.evidence.public_context) == (0.25, 0.75)


def test_a_saved_calibration_weighs_the_evidence(tmp_path):
    Calibration(Evidence(log_odds=0.5, person=2, constant=-1)).save(tmp_path / "calibration.json")
    calibration = Calibration.load(tmp_path / "calibration.json")
    assert calibration.probability(Evidence(log_odds=-2, person=1)) == 0.5
    assert calibration.probability(Evidence(log_odds=2, person=1)) == pytest.approx(0.881, abs=1e-3)


def test_a_higher_sensitivity_hides_more():
    text = (PROMPTS / "en-wild-01.txt").read_text(encoding="utf-8").translate(dict.fromkeys(map(ord, "‹›")))
    taggers = [Tagger(sensitivity=sensitivity) for sensitivity in THRESHOLDS]
    low, normal, high = ({span for span in it.find(text) if span.kind not in STRICT_KINDS} for it in taggers)
    assert low < normal < high


def test_an_unknown_sensitivity_is_refused():
    with pytest.raises(NymgateError, match="low, normal, high"):
        Tagger(sensitivity="extreme")


def test_a_pair_of_words_has_one_key_in_any_russian_case():
    assert pair("анна", "ахматова") == pair("анной", "ахматовой") != pair("анна", "ахмадулина")


@pytest.mark.parametrize(
    ("name", "key"),
    [
        ("Isaac Newton", ("isaac", "newton")),
        ("Пётр Ильич ЧАЙКОВСКИЙ", ("петр", "чайковский")),
        ("I. Newton", None),
        ("O'Neill", None),
    ],
)
def test_full_names(name, key):
    assert full_name(name) == key


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("O'Neill-Smith", ["O", "'", "Neill", "-", "Smith"]),
        ("联系Anna吧", ["联系", "Anna", "吧"]),
        (r"Hi,\nAnna C:\nina", ["Hi", ",", r"\n", "Anna", "C", ":", "\\", "nina"]),
        ("кв12 ----", ["кв12", "----"]),
    ],
)
def test_words(text, words):
    assert [match[0] for match in WORD.finditer(text)] == words


def test_the_likeliest_pieces_win():
    pieces = Pieces({"a": -3.0, "b": -3.0, "ab": -7.0, "ba": -4.0, "bbbbbb": -9.0})
    assert pieces.split("ab?ba") == (2, 3, UNKNOWN_PIECE, 5)
    assert pieces.split("abbbbbba") == (2, 6, 2)


def test_each_text_of_a_batch_has_its_own_places_and_context():
    words = Reader(DATA).read(["a;Isaac", "", " Newton\tb\nIsaac Newton"])
    assert words.bounds == [0, 3, 3, 7]
    assert (words.starts.tolist(), words.ends.tolist()) == ([0, 1, 2, 1, 8, 10, 16], [1, 2, 7, 7, 9, 15, 22])
    gaps, columns, pairs = words.contexts.T.tolist()
    assert (gaps, columns, pairs) == ([7, 0, 0, 7, 3, 4, 1], [0, 1, 1, 0, 1, 0, 0], [0, 0, 0, 0, 0, 0, 1])


def test_a_saved_lexicon_knows_its_words_in_any_spelling(tmp_path):
    Lexicon.of({"семен": Entry(3, Listed.GIVEN_NAME), "zoe": Entry(0, 1, 47)}).save(tmp_path / "lexicon.npz")
    lexicon = Lexicon.load(tmp_path / "lexicon.npz")
    found = [lexicon.look_up(lexicon_key(word)) for word in ("СЕМЁН", "Zoë", "table")]
    assert found == [(3, Listed.GIVEN_NAME, 0), (0, 1, 47), (0, 0, 0)]


@pytest.mark.parametrize(
    ("before", "written", "kind", "stays"),
    [
        ("корр. счёт ", "30101810400000000225", "ID", True),
        ("КПП: ", "770101001", "ID", True),
        ("Company No. ", "01234567", "ID", True),
        ("ОГРНИП ", "304500116000157", "ID", False),
        ("БИК 044525225, счёт ", "40817810099910004312", "ID", False),
        ("Name;", "NHS", "PERSON", True),
        ("MR ", "CHI", "PERSON", False),
        ("ask ", "Chi", "PERSON", False),
        ("Объём, ", "л", "PERSON", True),
        ("dr ", "k", "PERSON", False),
    ],
)
def test_labels_and_bank_codes_stay(before, written, kind, stays):
    assert is_meant_to_stay(before + written, Span(len(before), len(before + written), kind)) == stays


@pytest.mark.parametrize(
    ("text", "names"),
    [("Как извиниться перед Гришей?", ["Гришей"]), ("send(`Напомните Анне Громовой`)", ["Анне Громовой"])],
)
def test_a_plain_name_in_a_short_text_is_found_without_the_verb_before_it(text, names):
    assert [text[span.start : span.end] for span in Tagger().find(text) if span.kind == "PERSON"] == names
