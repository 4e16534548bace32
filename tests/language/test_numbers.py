import pytest

from nymgate.language.numbers import find_spoken, to_digits


@pytest.mark.parametrize(
    ("phrase", "digits"),
    [
        ("oh seven seven double oh nine", "077009"),
        ("treble four", "444"),
        ("twenty-one forty two", "2142"),
        ("nine hundred and six, twelve", "90612"),
        ("oh eight hundred", "0800"),
        ("two thousand five hundred", "2500"),
        ("two thousand twenty four", "2024"),
        ("NINETEEN EIGHTY", "1980"),
        ("восемь девятьсот шестнадцать сто двадцать три", "8916123"),
        ("сорок пять ноль один", "4501"),
        ("двести ноль пять", "20005"),
        ("сто два два", "1022"),
        ("семь три нуля пять", "70005"),
        ("две тысячи сто один", "2101"),
        ("no number here", ""),
    ],
)
def test_to_digits(phrase, digits):
    assert to_digits(phrase) == digits


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("One two, call me", [("One two", "12")]),
        ("İzmir: пять шесть и семь", [("пять шесть", "56"), ("семь", "7")]),
        ("someone phoned; стол, семья", []),
        ("a double room", []),
    ],
)
def test_find_spoken(text, found):
    assert [(text[start:end], digits) for start, end, digits in find_spoken(text)] == found
