"""Runs the chosen detectors over texts, applies the policy, and merges the spans that they find."""

import secrets
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from hashlib import blake2b

from nymgate import pacing
from nymgate.caches import MEGABYTE, Cache
from nymgate.detectors import sections
from nymgate.detectors.name_spans import regroup_names
from nymgate.detectors.policy import CORRECTED, Policy
from nymgate.detectors.review import RULES, TAGGER, review, review_known
from nymgate.detectors.review.settled import without_settled_rows
from nymgate.detectors.rules import Rules
from nymgate.detectors.spans import merge
from nymgate.detectors.tables import Table, find_tables
from nymgate.detectors.view import View
from nymgate.language.spelling import is_cyrillic
from nymgate.types import KIND_NAME, Detector, NymgateError, Span

SPAN_BYTES = 150
"""About how much memory a cached span takes."""

_RULES_CONTEXT, _TAGGER_CONTEXT = 400, 100
"""How many characters these two read on each side of a section of a long text. Other detectors get the whole text."""
_BATCH_CHARACTERS, _BATCH_TEXTS = 8000, 128

_by_section: Cache[bytes, list[Span]] = Cache(12 * MEGABYTE, lambda spans: SPAN_BYTES * len(spans))


class DetectorError(NymgateError):
    """A detector failed, so the text can't be called masked."""


class Subject:
    """A text to search. `label` is the name of the field that holds it."""

    def __init__(self, view: View, label: str = "") -> None:
        self.view, self.label = view, label
        self.text = f"{label}: {view.text}" if label else view.text
        """What the detectors read."""
        self._tables: list[Table] | None = None

    @property
    def tables(self) -> list[Table]:
        if self._tables is None:
            self._tables = find_tables(self.text) if self.label else self.view.tables
        return self._tables


class Pipeline:
    def __init__(self, detectors: Mapping[str, Detector], policy: Policy, fingerprint: str) -> None:
        self.policy = policy
        self.fingerprint = fingerprint
        """Changes whenever the same text could give other spans."""
        self.always_masked = detectors.get(CORRECTED)
        self._detectors = detectors
        self._cache_key = secrets.token_bytes()

    def corrected(self, detector: Detector, excused: Iterable[str], version: str) -> "Pipeline":
        """A copy that also hides what `detector` finds, and leaves the `excused` phrases visible."""
        corrected = copy(self)  # It shares the cached sections.
        corrected.policy, corrected.fingerprint = self.policy.excusing(excused), f"{self.fingerprint}/{version}"
        corrected.always_masked, corrected._detectors = detector, {CORRECTED: detector, **self._detectors}
        return corrected

    def find(self, view: View, label: str = "") -> list[Span]:
        """Sorted, disjoint spans of the view's source. `label` is the name of the field that holds the text."""
        [spans] = self.find_many([Subject(view, label)])
        return spans

    def find_many(self, subjects: Iterable[Subject], caller: str = "") -> Iterator[list[Span]]:
        """What `find` gives for each text. Short texts are read in batches, and long ones by section.

        Callers share no cached sections: a quick answer would tell one caller what another has sent.
        """
        for batch in _batches(subjects):
            pacing.checkpoint()
            if len(batch[0].text) > sections.LONGEST:
                yield self._finish(batch[0], self._read_long(batch[0], caller))
                continue
            found = {name: self._run(name, [subject.text for subject in batch]) for name in self._detectors}
            for index, subject in enumerate(batch):
                yield self._finish(subject, {name: each[index] for name, each in found.items()})

    def select(self, view: View, found: Iterable[Span]) -> list[Span]:
        """Those spans of a view that the policy hides, as spans of its source."""
        if not (spans := list(found)):
            return []
        hidden = self.policy.select(view.text, regroup_names(view.text, review_known(view, spans)))
        return [part for span in hidden for part in view.to_source(span)]

    def _read_long(self, subject: Subject, caller: str) -> dict[str, list[Span]]:
        """Each detector's spans in a long text."""
        text, cuts = subject.text, sections.find_cuts(subject.text)
        found = {name: self._run(name, [text])[0] for name in self._detectors if name not in (RULES, TAGGER)}
        if RULES in self._detectors:
            parts = sections.split(text, sections.outside_tables(cuts, subject.tables), _RULES_CONTEXT)
            found[RULES] = self._read_sections(RULES, parts, caller, beside_russian=is_cyrillic(text))
        if TAGGER in self._detectors:
            if RULES in found:
                text = without_settled_rows(text, subject.tables, found[RULES], self.policy)
            found[TAGGER] = self._read_sections(TAGGER, sections.split(text, cuts, _TAGGER_CONTEXT), caller)
        return {name: found[name] for name in self._detectors}

    def _read_sections(
        self, name: str, parts: Iterable[sections.Section], caller: str, beside_russian: bool = False
    ) -> list[Span]:
        found: list[Span] = []
        for section in parts:
            described = f"{name} {caller} {beside_russian} {section.text}".encode(errors="surrogatepass")
            key = blake2b(described, digest_size=16, key=self._cache_key).digest()
            if (spans := _by_section.get(key)) is None:
                pacing.checkpoint()
                spans = _by_section.put(key, self._run(name, [section.text], beside_russian)[0])
            found += section.place(spans)
        return list(dict.fromkeys(found))

    def _finish(self, subject: Subject, by_detector: Mapping[str, list[Span]]) -> list[Span]:
        found = review(subject.text, by_detector, lambda: subject.tables)
        if shift := len(subject.text) - len(subject.view.text):
            found = [
                Span(max(0, it.start - shift), it.end - shift, it.kind, it.source) for it in found if it.end > shift
            ]
        return merge(self.select(subject.view, found))

    def _run(self, name: str, texts: Sequence[str], beside_russian: bool = False) -> list[list[Span]]:
        """One detector's spans for each text."""
        try:
            found = [list(spans) for spans in self._ask(self._detectors[name], texts, beside_russian)]
            is_valid = all(
                0 <= span.start < span.end <= len(text) and KIND_NAME.fullmatch(span.kind)
                for text, spans in zip(texts, found, strict=True)
                for span in spans
            )
        except NymgateError as error:
            raise DetectorError(str(error)) from None
        except Exception as error:  # its message may quote the text, so only its type is kept
            raise DetectorError(f"The detector '{name}' failed with {type(error).__name__}.") from None
        if not is_valid:
            raise DetectorError(f"The detector '{name}' gave a span outside the text, or a malformed type.")
        return [[it if it.source else Span(it.start, it.end, it.kind, name) for it in spans] for spans in found]

    def _ask(self, detector: Detector, texts: Sequence[str], beside_russian: bool) -> Iterator[Iterable[Span]]:
        if hasattr(detector, "find_many"):
            yield from detector.find_many(texts)
            return
        with_dates = self.policy.action("DATE") != "keep"
        for text in texts:
            pacing.checkpoint()
            if isinstance(detector, Rules):
                yield detector.find(text, with_dates=with_dates, beside_russian=beside_russian)
            else:
                yield detector.find(text)


def _batches(subjects: Iterable[Subject]) -> Iterator[list[Subject]]:
    """The subjects in order, a few milliseconds of work at a time. A long text is a batch of its own."""
    batch: list[Subject] = []
    size = 0
    for subject in subjects:
        length = len(subject.text)
        weight = _BATCH_CHARACTERS + 1 if length > sections.LONGEST else length
        if batch and (size + weight > _BATCH_CHARACTERS or len(batch) == _BATCH_TEXTS):
            yield batch
            batch, size = [], 0
        batch.append(subject)
        size += weight
    if batch:
        yield batch
