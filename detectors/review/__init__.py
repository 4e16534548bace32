"""Corrects what the built-in detectors found, by the structure of the text.

The tagger reads a few words at a time, so it can't see that a cell is in a column of towns or that a word is part of a
link. What a team's own terms, patterns and other detectors find is never changed.
"""

from collections.abc import Callable, Mapping
from itertools import chain

from nymgate.detectors import sections
from nymgate.detectors.known_names import SEEN_ELSEWHERE
from nymgate.detectors.review.columns import Columns
from nymgate.detectors.review.extents import fit_to_kinds
from nymgate.detectors.review.languages import outside_language_names
from nymgate.detectors.review.machine_text import outside_machine_text
from nymgate.detectors.scripts import has_unreadable_script
from nymgate.detectors.tables import Table
from nymgate.detectors.view import View
from nymgate.types import STRICT_KINDS, Span

__all__ = ["RULES", "TAGGER", "review", "review_known"]

RULES, TAGGER = "rules", "tagger"


def review(text: str, by_detector: Mapping[str, list[Span]], tables: Callable[[], list[Table]]) -> list[Span]:
    """The spans of all detectors in their order, corrected, and then the cells of private columns.

    `tables` finds those of the text, which most texts never need.
    """
    ruled, guessed = by_detector.get(RULES, []), by_detector.get(TAGGER, [])
    has_values = any(span.kind not in STRICT_KINDS for span in chain(ruled, guessed))
    # Only its column shows a name in a row that the tagger has skipped, or in a script that it can't read.
    if not has_values and not (RULES in by_detector and (len(text) > sections.LONGEST or has_unreadable_script(text))):
        return list(chain.from_iterable(by_detector.values()))
    columns = Columns(text, tables())
    guessed = outside_language_names(text, outside_machine_text(text, columns.cut(guessed)))
    guessed = fit_to_kinds(text, guessed, ruled)
    ruled, guessed, cells = columns.judge(ruled, guessed)
    return [*chain.from_iterable({**by_detector, RULES: ruled, TAGGER: guessed}.values()), *cells]


def review_known(view: View, spans: list[Span]) -> list[Span]:
    """The spans, less the known names and numbers that an ordinary column holds by chance: Mr York, and the town."""
    if not any(span.source == SEEN_ELSEWHERE for span in spans):
        return spans
    columns = Columns(view.text, view.tables)
    return [span for span in spans if span.source != SEEN_ELSEWHERE or not columns.is_coincidence(span)]
