"""Gives the spans of one request's texts, from a cache if they were searched lately."""

from collections.abc import Mapping

from nymgate.app.masking.draft import Text
from nymgate.caches import MEGABYTE, Cache
from nymgate.detectors.pipeline import SPAN_BYTES, Pipeline, Subject
from nymgate.detectors.view import View
from nymgate.types import Span

SpanCache = Cache[tuple[str, str], list[Span]]
"""Spans by the digest of a text and the fingerprint of the pipeline."""


def new_span_cache() -> SpanCache:
    return Cache(6 * MEGABYTE, lambda spans: SPAN_BYTES * len(spans))


class Detection:
    """Texts are known by their digests, which differ from caller to caller."""

    def __init__(self, cache: SpanCache, pipeline: Pipeline, caller: str, texts: Mapping[str, Text]) -> None:
        self._cache, self._pipeline, self._caller, self._texts = cache, pipeline, caller, texts
        self._found: dict[str, list[Span]] = {}

    def __call__(self, digest: str) -> list[Span]:
        if digest not in self._found:
            self.prepare({digest: None})
        return self._found[digest]

    def prepare(self, views: Mapping[str, View | None]) -> None:
        """Searches these texts together, which is quicker than one by one. Each comes with its view, if it has one yet.

        If the work is stopped, what was done is kept.
        """
        fingerprint, missing = self._pipeline.fingerprint, []
        for digest in (it for it in views if it not in self._found):
            if (spans := self._cache.get((digest, fingerprint))) is None:
                missing.append(digest)
            else:
                self._found[digest] = spans
        subjects = (Subject(views[it] or View(self._texts[it].value), self._texts[it].label) for it in missing)
        for digest, spans in zip(missing, self._pipeline.find_many(subjects, self._caller), strict=True):
            self._found[digest] = self._cache.put((digest, fingerprint), spans)
