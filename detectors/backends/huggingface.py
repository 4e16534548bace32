"""Any Hugging Face token classifier."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping
from threading import Lock
from typing import Any, NamedTuple

from nymgate.detectors.backends import loading
from nymgate.detectors.backends.labels import Kind, kind_of
from nymgate.detectors.backends.windows import CHARACTERS_A_TOKEN, find_in_windows
from nymgate.types import NymgateError, Span

_OUTSIDE = "O"
_PREFIX = re.compile(r"^[BIESLU]-")
_WORD = re.compile(r"\w+|\S")


class Tag(NamedTuple):
    label: str
    kind: str
    opens: bool


class HuggingFace:
    @loading.checks_options
    def __init__(self, *, model: str, labels: dict[str, Kind] | None = None, device: loading.Device = "auto") -> None:
        self._torch = loading.require("torch", "nymgate[huggingface]")
        library = loading.require("transformers", "nymgate[huggingface]")
        place = loading.choose_device(device)

        def load(source: str, offline: bool) -> tuple[Any, Any]:
            options = {"local_files_only": offline, "trust_remote_code": False}
            tokenizer = library.AutoTokenizer.from_pretrained(source, **options)
            loading.check_vocabulary(tokenizer)
            network, report = library.AutoModelForTokenClassification.from_pretrained(
                source, output_loading_info=True, **options
            )
            if report["missing_keys"]:  # transformers would fill them with random numbers
                raise NymgateError(f"The model '{model}' is not a trained token classifier: some weights are missing.")
            if not tokenizer.is_fast:
                raise NymgateError(f"The model '{model}' has no fast tokenizer, so its tokens have no offsets.")
            return tokenizer, network.to(place).eval()

        self._tokenizer, self._model = loading.cached_first(model, load)
        self._tags = read_tags(self._model.config.id2label, labels or {})
        self._limit = loading.token_limit(self._tokenizer, self._model.config)
        self._lock = Lock()  # a tokenizer keeps its settings between calls, so it can't be shared

    def find(self, text: str) -> list[Span]:
        return find_in_windows(text, self._limit * CHARACTERS_A_TOKEN, self._fits, self._find)

    def _fits(self, window: str) -> bool:
        with self._lock:
            return len(self._tokenizer(window, verbose=False).input_ids) <= self._limit

    def _find(self, window: str) -> list[Span]:
        with self._lock, self._torch.inference_mode():
            tokens = self._tokenizer(window, return_offsets_mapping=True, return_tensors="pt")
            offsets = tokens.pop("offset_mapping")[0].tolist()
            best = self._model(**tokens.to(self._model.device)).logits[0].argmax(-1).tolist()
        tagged = zip(offsets, best, strict=True)
        return whole_words(window, [(start, end, self._tags[n]) for (start, end), n in tagged if n in self._tags])


def read_tags(names: Mapping[int, str], kinds: Mapping[str, str]) -> dict[int, Tag]:
    """The meaning of each of the model's classes that marks something."""
    labels = {number: _PREFIX.sub("", name) for number, name in names.items()}
    listed = ", ".join(sorted(set(labels.values())))
    if unknown := kinds.keys() - labels.values():
        raise NymgateError(f"The model has no label {', '.join(sorted(unknown))}. It has: {listed}.")
    tags = {
        number: Tag(label, kinds.get(label) or kind_of(label), names[number].startswith(("B-", "S-", "U-")))
        for number, label in labels.items()
    }
    if all(tag.kind != _OUTSIDE for tag in tags.values()):
        raise NymgateError(f"In the option labels, map the label for ordinary text to O. The model has: {listed}.")
    return {number: tag for number, tag in tags.items() if tag.kind != _OUTSIDE}


def whole_words(text: str, tokens: Iterable[tuple[int, int, Tag]]) -> list[Span]:
    """Spans from tagged tokens, given in order. A word has the tag of its first tagged token."""
    words = list(_WORD.finditer(text))
    tags: dict[int, Tag] = {}
    for start, end, tag in tokens:
        for index in range(bisect_right(words, start, key=re.Match.end), bisect_left(words, end, key=re.Match.start)):
            tags.setdefault(index, tag)
    spans: list[Span] = []
    for index, tag in tags.items():
        start, end = words[index].span()
        if spans and spans[-1].kind == tag.kind:
            before = tags.get(index - 1)
            # A first name and a surname each open an entity of their own label, yet are one person.
            continues = before is not None and not (tag.opens and before.label == tag.label)
            hyphenated = spans[-1].end >= start - 1 and "-" in (text[start - 1], text[start])
            if continues or hyphenated:
                start = spans.pop().start
        spans.append(Span(start, end, tag.kind))
    return spans
