"""Company, court case and application numbers, which only the strict profile masks."""

import re
from collections.abc import Iterator

from nymgate.types import Span

from .checksums import is_ogrn
from .page import Page, Shape

_SHAPES = (
    Shape("OGRN", "REFERENCE", re.compile(r"\b[15]\d{12}\b"), lambda page, match: page.has_russian and is_ogrn(match[0])),
    Shape(
        "case number",
        "REFERENCE",
        re.compile(
            r"""(?<![\w/.-])(?:
                [АA]\d\d-\d{1,6}/(?:20)?\d\d | \d\d?[а-я]?-\d{1,6}(?:/\d{1,3})?/20\d\d    # Russian courts
              | \d+/\d\d/\d{5}-ИП | \d\d[A-Z]{2}\d{4}-\d\d-\d{4}-\d{6}-\d\d               # enforcement, a case's UID
              | [A-Z]{2}-20\d\d-\d{6} | \d{7}/20\d\d | \d\d/\d{4,5}/[A-Z]{2,5}            # UK courts, planning
              | \d{3,5}/\d\d                                                              # Strasbourg
              | (?:SC|NI|OC)\d{6}                                                         # Companies House
            )(?![\w/])""",
            re.VERBOSE,
        ),
        lambda page, match: not re.fullmatch(r"(?:19|20)\d\d/\d\d|\d{3}/\d\d", match[0]) or "no" in page.before(match.start(), 6),
    ),
)


def find(page: Page) -> Iterator[Span]:
    """Each reference with a shape of its own."""
    for shape in _SHAPES:
        yield from shape.find(page, page.near_digits)
