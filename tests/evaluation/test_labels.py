import pytest

from nymgate import KINDS, NymgateError
from nymgate.evaluation.labels import BRANCH_OF, Mapper, hierarchy, hipaa_coverage
from tests.evaluation.marked import sentence


@pytest.mark.parametrize(
    ("label", "kind", "severity"),
    [
        ("PER", "PERSON", "info"),
        ("B-first name", "PERSON", "info"),
        ("U-Phone-Number", "PHONE", "info"),
        ("E-MAIL", "EMAIL", "info"),
        ("снилс", "SNILS", "info"),
        ("UK_NHS", "NHS", "info"),
        ("US_DRIVER_LICENSE", "LICENCE", "info"),
        ("GERMANY_PASSPORT_NUMBER", "PASSPORT", "info"),
        ("PL_PESEL", "ID", "warning"),
        ("ORGANIZATON", "ORG", "warning"),
        ("SHOE_SIZE", "SHOE_SIZE", "error"),
        ("???", "???", "error"),
    ],
)
def test_resolve(label, kind, severity):
    note = Mapper().resolve(label)
    assert (note.kind, note.severity) == (kind, severity)


def test_hierarchy_holds_every_kind_and_no_name_twice():
    assert KINDS.keys() <= BRANCH_OF.keys()
    for _, kind, aliases in hierarchy():
        assert {Mapper().resolve(name).kind for name in (kind, *aliases)} == {kind}


def test_hipaa():
    coverage = {name: (kinds, detected) for name, kinds, detected in hipaa_coverage()}
    assert len(coverage) == 18
    assert all(kinds and set(kinds) <= BRANCH_OF.keys() for kinds, _ in coverage.values())
    assert coverage["Full-face photographs"][1] == []


@pytest.mark.parametrize(
    ("level", "tags"),
    [("binary", ["B-PII", "B-PII"]), ("branch", ["B-FINANCE", "B-SHOE"]), ("detailed", ["B-CARD", "B-SHOE"])],
)
def test_levels_keep_an_unresolved_label(level, tags):
    mapped = Mapper().apply([sentence("‹CREDIT_CARD 1› ‹SHOE 2›")])
    assert mapped.at(level)[0].annotation == tags
    assert (mapped.notes[0].severity, mapped.notes[0].label) == ("error", "SHOE")


def test_overrides():
    mapped = Mapper({"shoe": "id", "PER": "O"}).apply([sentence("‹PER 1› ‹SHOE 2›")])
    assert mapped.at("detailed")[0].annotation == ["O", "B-ID"]
    with pytest.raises(NymgateError, match="Can't map to BOOT"):
        Mapper({"SHOE": "BOOT"})


@pytest.mark.parametrize(("other", "scored_as"), [("ID", "B-ID"), ("NHS", "B-NINO")])
def test_a_prediction_is_no_finer_than_the_labels(other, scored_as):
    mapped = Mapper().apply([sentence(f"‹ID «UK_NINO:1»› ‹{other} 2›")])
    assert mapped.at("detailed")[0].prediction[0] == scored_as
