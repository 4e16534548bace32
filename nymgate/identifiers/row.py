"""The fields of one row in the table of identifiers."""

from collections.abc import Callable
from dataclasses import dataclass

Checksum = Callable[[str], bool]
"""Takes a value in capitals, without its separators."""

SIX_DIGITS = "[0-9][0-9]{5}"
"""An anchor that many layouts share."""


@dataclass(frozen=True)
class Digits:
    """A form of an identifier that is digits alone, with any separators.

    Near its label, any number of one of the `lengths` is masked, since a bad checksum there is a typo.
    """

    lengths: tuple[int, ...]
    is_valid: Checksum | None = None
    """With no label, a number is masked if it passes this."""
    grouping: str = "(?!)"
    """A pattern for a way of grouping the digits that nothing else uses, so that it needs no checksum."""
    hints: tuple[str, ...] = ()
    """For a checksum that chance often passes: a label of one of these topics must be nearby."""
    telling_groups: tuple[int, ...] = (3, 3, 4)
    """Groups of these sizes count as a hint."""
    is_russian: bool | None = None
    """For a checksum that needs hints: whether it holds only among Russian words, or only away from them."""
    language: str = ""
    """If it is set, the checksum counts only among words of this language, such as "pl"."""
    needs_russian: bool = False
    """In a text with no Russian, unbroken digits need the identifier's label within a few sentences."""
    yields_to_phones: str = "(?!)"
    """A pattern for the start of the numbers that are taken for a phone instead, if they can be one."""
    russian_phones: str = "(?!)"
    """A pattern for the start of the numbers whose `grouping` is a phone's among Russian words."""


@dataclass(frozen=True)
class Layout:
    """A form of an identifier that a pattern describes: the whole match, or its groups named `value...`.

    Every match holds the `anchor`, a pattern that is cheap to search for, and lies within `reach` characters before
    and after it. `name` is shown as the reason for the mask.
    """

    name: str
    anchor: str
    pattern: str
    reach: tuple[int, int] = (30, 30)
    is_valid: Checksum | None = None
    label_within: int = 0
    """If it is not 0, the identifier's label must stand at most this far before the value, or just after it."""
    needs: str = ""
    """If the anchor has a lookaround: a pattern without one, which every text with a value has."""


@dataclass(frozen=True)
class Recipe:
    """How to make a stand-in for the values that fit `shape`: random signs in the same layout."""

    shape: str
    start: str = ""
    """What the stand-in begins with: a range that is set aside for tests, or a group of `shape` that names nobody."""
    is_valid: Checksum = bool
    split: int = 0
    """Where it falls into two numbers that are also quoted alone."""
    digit_at: int | None = None
    """The place of a check digit, where the real value may have a letter."""


@dataclass(frozen=True)
class Identifier:
    """One kind of number or code."""

    kind: str
    """Its type, which its placeholders show."""
    meaning: str
    titles: tuple[str, str]
    """What the page calls it, in English and in Russian."""
    labels: str
    """The words that announce it, in the notation of `detectors/rules/vocabulary.py`."""
    digits: tuple[Digits, ...] = ()
    layouts: tuple[Layout, ...] = ()
    stand_ins: tuple[Recipe, ...] = ()
    """The first that fits is used. With none, a stand-in has the same layout and no check digit."""
    is_quoted_by_ending: bool = False
    """Whether people refer to it by its last four digits."""
    fewest_spoken: int = 6
    """How many digits a value in words needs after its label."""
    fewest_digits: int = 5
    """How many digits a value needs straight after a label that has no word for "number"."""
    marks_a_person: bool = False
    """Whether its label shows a record or a table to be about people."""
    branch: str = "ID"
    """Its group in the evaluation's hierarchy of labels."""
    aliases: tuple[str, ...] = ()
    """What other tools and data sets call it."""
    hipaa: str = ""
    """The identifier of HIPAA's Safe Harbor rule that it counts as."""
