import hashlib
import json
import re
from functools import cache
from itertools import combinations, pairwise

import pytest
from stdnum import iban, luhn
from stdnum.gb import nhs, utr
from stdnum.ru import inn

from nymgate.evaluation.generator import generate
from nymgate.evaluation.generator.russian import latin
from nymgate.types import KINDS, STRICT_KINDS, NymgateError

SPLITS = ("train", "validation", "test")
FOREIGN = {"ru": {"NHS", "NINO", "UTR"}, "en": {"SNILS", "INN", "OGRNIP", "OMS", "CADASTRE"}}


@cache
def sample(lang, split):
    return list(generate(lang, 300, 1, split))


def values_of(row, kind=None):
    return [row["text"][e["start"] : e["end"]] for e in row["entities"] if kind in (None, e["type"])]


@pytest.fixture
def own(tmp_path):
    """Rows of one template of the user's, which outnumbers the built-in ones."""

    def rows(lang, body, style="data", values="[unused]\nx", count=300):
        (tmp_path / "t.txt").write_text(
            "".join(f"=== {lang} own{n} test {style}\n{body}\n" for n in range(99)), "utf-8"
        )
        (tmp_path / "v.txt").write_text(values, "utf-8")
        made = generate(lang, count, 1, templates=[tmp_path / "t.txt"], values=[tmp_path / "v.txt"])
        return [row for row in made if "/own" in row["template"]]

    return rows


@pytest.mark.parametrize("split", SPLITS)
@pytest.mark.parametrize("lang", FOREIGN)
def test_labels_are_exact_and_cover_every_type(lang, split):
    rows = sample(lang, split)
    assert len({row["id"] for row in rows}) == 300
    assert {e["type"] for row in rows for e in row["entities"]} == set(KINDS) - STRICT_KINDS - FOREIGN[lang]
    for row in rows:
        assert all(a["end"] < b["start"] for a, b in pairwise(row["entities"]))
        assert all(value and value == value.strip() for value in values_of(row))
        assert all(word in row["text"] for word in row["keep"])
        assert not re.search(r"[‹›]|<\w+>|\{[\w~=]", row["text"])
        assert not any(re.match(r"(?i)(mrs?|ms|miss|dr|серия) ", value) for value in values_of(row))
        assert all(("nominative" in e) == ("person_id" in e) == (e["type"] == "PERSON") for e in row["entities"])


@pytest.mark.parametrize("lang", FOREIGN)
def test_splits_share_no_template(lang):
    used = {split: {row["template"] for row in sample(lang, split)} for split in SPLITS}
    total = sum(map(len, used.values()))
    assert not any(a & b for a, b in combinations(used.values(), 2))
    assert total >= 60
    assert 0.28 < len(used["test"]) / total < 0.4


def test_added_templates_move_no_other(tmp_path):
    path = tmp_path / "more.txt"
    path.write_text("".join(f"=== en more{n}\nHello {{p1}}\n" for n in range(20)))
    for split in SPLITS:
        after = {row["template"] for row in generate("en", 100, 1, split, [path])}
        assert {name for name in after if "/more" not in name} == {row["template"] for row in sample("en", split)}


@pytest.mark.parametrize(("lang", "digest"), [("ru", "a3f7c3ba13b0"), ("en", "38b1c686decc")])
def test_a_seed_gives_the_same_rows_everywhere(lang, digest):
    # The digest changes with the built-in templates and values, and must change with nothing else.
    assert hashlib.sha256(json.dumps(sample(lang, "test")).encode()).hexdigest()[:12] == digest
    assert list(generate(lang, 5, 1)) == sample(lang, "test")[:5]
    assert next(generate(lang, 1, 2))["text"] != sample(lang, "test")[0]["text"]


def weighted(digits, weights):
    return sum(int(digit) * weight for digit, weight in zip(digits, weights, strict=False))


def vin_is_valid(vin):
    digits = vin.translate(str.maketrans("ABCDEFGHJKLMNPRSTUVWXYZ", "12345678123457923456789"))
    return "0123456789X"[weighted(digits, [8, 7, 6, 5, 4, 3, 2, 10, 0, *range(9, 1, -1)]) % 11] == vin[8]


@pytest.mark.parametrize(
    ("lang", "slots", "is_valid"),
    [
        ("ru", "{p1.inn}", lambda n: len(n) == 12 and inn.is_valid(n)),
        ("ru", "{o1.inn}", lambda n: len(n) == 10 and inn.is_valid(n)),
        ("ru", "{snils}", lambda n: weighted(n, range(9, 0, -1)) % 101 % 100 == int(n[9:])),
        ("ru", "{ogrnip}", lambda n: len(n) == 15 and str(int(n[:14]) % 13)[-1] == n[14]),
        ("ru", "{oms}", lambda n: len(n) == 16 and luhn.is_valid(n)),
        ("ru", "{p1.bik} {p1.account}", lambda n: len(n) == 29 and weighted(n[6:], [7, 1, 3] * 8) % 10 == 0),
        ("ru", "{card}", luhn.is_valid),
        ("ru", "{iban}", iban.is_valid),
        ("ru", "{vin}", vin_is_valid),
        ("en", "{vin}", vin_is_valid),
        ("en", "{iban}", iban.is_valid),
        ("en", "{nhs}", nhs.is_valid),
        ("en", "{chi}", nhs.is_valid),
        ("en", "{utr}", utr.is_valid),
    ],
)
def test_unlabelled_numbers_have_valid_checksums(own, lang, slots, is_valid):
    assert {is_valid(re.sub(r"\W", "", row["text"])) for row in own(lang, slots, count=100)} == {True}


def test_labelled_numbers_get_every_kind_of_noise(own):
    numbers = [values_of(row)[0] for row in own("en", "NHS number {nhs}", "prose", count=1000)]
    for noise in (r"\d\n\d", r"\d-\d", r"^\d{10}$", "[０-９]", "seven", "\u200b"):
        assert any(re.search(noise, number) for number in numbers), noise
    plain = [number for number in numbers if re.fullmatch("[0-9 ]+", number)]
    assert 0.02 < sum(not nhs.is_valid(number) for number in plain) / len(plain) < 0.12


def test_a_persons_facts_agree(own):
    for row in own("ru", "{p1?он|она}|{p1.middle}|{p1.last}|{p1.last:dat}|{p1.email}|{p1.first}"):
        pronoun, middle, last, _, email, first = row["text"].lower().split("|")
        assert middle.endswith("на" if pronoun == "она" else "ич")
        assert latin(last).replace("-", "") in email or latin(first) in email
        assert row["entities"][1] | {"start": 0, "end": 0} == row["entities"][2] | {"start": 0, "end": 0}


def test_a_family_shares_a_surname_and_home(own):
    for row in own("en", "{m1.last}|{m1.address}\n{f1.last}|{f1.address}\n{c1.last}|{c1.address}"):
        assert len(set(row["text"].lower().split("\n"))) == 1
        assert len({e["person_id"] for e in row["entities"] if e["type"] == "PERSON"}) == 3


def test_postcodes_belong_to_their_town(own):
    homes = {tuple(row["text"].split("|")) for row in own("en", "{p1.city}|{p1.post_code}")}
    assert {postcode[:2] for town, postcode in homes if town == "Leeds"} == {"LS"}


def test_own_values(own):
    values = "[en badge: ID]\nbadge ‹B\\#\\;##›\n[ru badge: ID]\nx\n[room: keep]\nRoom 7"
    row = own("en", "{{{p1.badge}} {room} {=Party A} {~hi}", values=values)[0]
    assert re.fullmatch(r"\{badge B#;\d\d\} Room 7 Party A hi", row["text"])
    assert row["entities"] == [{"type": "ID", "start": 7, "end": 12}]
    assert row["keep"] == ["Room 7", "Party A"]


def test_bom_and_crlf_change_nothing(tmp_path):
    def rows(encoding, newline):
        (tmp_path / "t").write_text("=== ru own test\nДля {p1:gen}\n\n{tag}\n", encoding, newline=newline)
        (tmp_path / "v").write_text("[tag: ID]\nЖ-##\n", encoding, newline=newline)
        return list(generate("ru", 40, 1, "test", [tmp_path / "t"], [tmp_path / "v"]))

    assert rows("utf-8", "\n") == rows("utf-8-sig", "\r\n")


@pytest.mark.parametrize(
    ("option", "content", "error"),
    [
        ("templates", b"", "line 1: no template"),
        ("templates", b"Hello", "line 1: text before"),
        ("templates", b"=== fr a\nx", "line 1: expected"),
        ("templates", b"=== en a loud\nx", "line 1: the options"),
        ("templates", b"=== en a\n\n", "line 1: the template has no text"),
        ("templates", b"=== en a\nx\n=== en a\ny", "line 3: another template"),
        ("templates", b"=== en a\n\nHi {p1.full", "line 3: the slot at column 4 is not closed"),
        ("templates", b"=== en a\n{p1.snils}", "line 2: .* 'snils'"),
        ("templates", b"=== en a\n{o1.first}", "line 2: .* 'first'"),
        ("templates", b"=== en a\n{p1:gen}", "line 2: .* wrong case"),
        ("templates", b"=== en a\n{p1?he}", "line 2: .* not of the form"),
        ("templates", b"=== en a\ncaf\xe9", "line 2: not UTF-8"),
        ("values", b"", "line 1: no .list."),
        ("values", b"x", "line 1: a value before"),
        ("values", b"[Big]\nx", "line 1: expected"),
        ("values", b"[a: NAME]\nx", "line 1: unknown type"),
        ("values", b"[a]\n;", "line 1: the list has no values"),
        ("values", b"[card: CARD]\n1", "line 1: .* reserved"),
        ("values", b"[sortcode]\n1", "line 1: .* reserved"),
        ("values", b"[email: ID]\nx", "line 1: .* another type"),
        ("values", b"[towns]\nYork", "line 2: expected town"),
        ("values", b"[a]\nx\n<b>", "line 3: <b> is no list"),
        ("values", b"[a]\n<a>", "line 2: .* circle"),
        ("values", b"[brand]\n<email>", "line 2: .* circle"),
        ("values", b"[org_address]\n<address>", "line 2: .* circle"),
        ("values", "[a]\n‹x".encode(), "line 2: .* pairs"),
        ("values", "[a]\n‹x›\n[b]\n<a>".encode(), "line 4: .* marks"),
    ],
)
def test_a_bad_file_is_reported_with_its_line(tmp_path, option, content, error):
    (tmp_path / "bad.txt").write_bytes(content)
    with pytest.raises(NymgateError, match=f"bad.txt, {error}"):
        generate("en", 1, 1, **{option: [tmp_path / "bad.txt"]})


def test_a_missing_file(tmp_path):
    with pytest.raises(NymgateError, match="gone: cannot be read"):
        generate("en", 1, 1, values=[tmp_path / "gone"])


@pytest.mark.parametrize(
    ("arguments", "error"), [(("de", 1, 1), "language"), (("en", -1, 1), "count"), (("en", 1, 1, "dev"), "split")]
)
def test_bad_arguments(arguments, error):
    with pytest.raises(NymgateError, match=error):
        generate(*arguments)
