import pytest

from nymgate.detectors.review.languages import outside_language_names
from nymgate.types import Span


@pytest.mark.parametrize(
    ("marked", "is_masked"),
    [
        ("Translate into ‹Russian›: the meeting is off", False),
        ("translate to ‹German› - the meeting is off", False),
        ("Say it in ‹Welsh›", False),
        ("‹Brazilian Portuguese›: bom dia", False),
        ("‹English›: hello\nFrench: bonjour", False),
        ("Переведи на ‹иврит›: привет", False),
        ("Send the parcel to ‹French›", True),
        ("Translate this for Mr ‹Welsh›", True),
        ("Translate this for ‹Ann French›", True),
    ],
)
def test_a_language_is_not_taken_for_a_person(marked, is_masked):
    span = Span(marked.index("‹"), marked.index("›") - 1, "PERSON")
    assert outside_language_names(marked.replace("‹", "").replace("›", ""), [span]) == [span] * is_masked
