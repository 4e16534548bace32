"""Gives the spans of one request's texts, from a cache if they were searched lately."""

from collections.abc import Iterable, Mapping

from nymgate.app.masking.draft import Text
from nymgate.caches import MEGABYTE, Cache
from nymgate.detectors.pipeline import SPAN_BYTES, Pipeline, Subject
from nymgate.detectors.view import View
from nymgate.types import Span

SpanCache = Cache[tuple[str, str], list[Span]]
"""Spans by the digest of a text and the fingerprint of the pipeline."""


def new_span_cache() -> SpanCache:
    return Cache(24 * MEGABYTE, lambda spans: SPAN_BYTES * len(spans))


class Detection:
    """Texts are known by their digests, which differ from caller to caller."""

    def __init__(self, cache: SpanCache, pipeline: Pipeline, caller: str, texts: Mapping[str, Text]) -> None:
        self._cache, self._pipeline, self._caller, self._texts = cache, pipeline, caller, texts
        self._found: dict[str, list[Span]] = {}

    def __call__(self, digest: str) -> list[Span]:
        if digest not in self._found:
            self.prepare([digest])
        return self._found[digest]

    def prepare(self, digests: Iterable[str]) -> None:
        """Searches these texts together, which is quicker than one by one. If it is stopped, what was done is kept."""
        fingerprint, missing = self._pipeline.fingerprint, []
        for digest in dict.fromkeys(it for it in digests if it not in self._found):
            if (spans := self._cache.get((digest, fingerprint))) is None:
                missing.append(digest)
            else:
                self._found[digest] = spans
        subjects = (Subject(View(text.value), text.label) for text in map(self._texts.__getitem__, missing))
        for digest, spans in zip(missing, self._pipeline.find_many(subjects, self._caller), strict=True):
            self._found[digest] = self._cache.put((digest, fingerprint), spans)
