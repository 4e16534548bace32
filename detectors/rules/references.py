"""Company, court case and application numbers, which only the strict profile masks."""

import re
from collections.abc import Iterator

from nymgate.detectors.rules.checksums import is_ogrn
from nymgate.detectors.rules.page import Page
from nymgate.detectors.rules.shapes import Shape, find_shapes
from nymgate.types import Span

_CASE = r"""(?x)(?<![\w/.-])(?:
      [АA]\d\d-\d{1,6}/(?:20)?\d\d | \d\d?[а-я]?-\d{1,6}(?:/\d{1,3})?/20\d\d    # Russian courts
    | \d{1,7}/\d\d/\d{5}-ИП | \d\d[A-Z]{2}\d{4}-\d\d-\d{4}-\d{6}-\d\d           # enforcement, a case's UID
    | [A-Z]{2}-20\d\d-\d{6} | \d{7}/20\d\d | \d\d/\d{4,5}/[A-Z]{2,5}            # UK courts, tribunals, planning
    | \d{3,5}/\d\d                                                              # Strasbourg
    | (?:SC|NI|OC)\d{6}                                                         # Companies House
)(?![\w/])"""


def _is_case(page: Page, match: re.Match[str]) -> bool:
    """A tax year and a blood pressure look like a short application number."""
    return not re.fullmatch(r"(?:(?:19|20)\d\d|\d{3})/\d\d", match[0]) or "no" in page.before(match.start(), 6)


_SHAPES = (
    Shape(
        "OGRN", "REFERENCE", "[0-9][0-9]{12}", r"\b\d{13}\b", lambda page, match: page.has_russian and is_ogrn(match[0])
    ),
    Shape("case number", "REFERENCE", r"[0-9](?:/\d\d|\d{5})", _CASE, _is_case),
)


def find(page: Page) -> Iterator[Span]:
    """Each reference with a shape of its own."""
    return find_shapes(page, _SHAPES)
