"""What a conversation remembers, and its stored form."""

from collections.abc import Sequence
from dataclasses import dataclass

import orjson

from nymgate.types import Mention, Placeholder


@dataclass(frozen=True, slots=True)
class Mark:
    """The model sees `sent` in place of `text[start:end]`."""

    start: int
    end: int
    sent: str
    placeholder: Placeholder
    mention: Mention | None
    """None for a value that is redacted for good. Its placeholder has the number 0."""


@dataclass(frozen=True, slots=True)
class Passage:
    """How one text is masked. Only its values and their contexts are kept, not the text."""

    digest: str
    marks: tuple[Mark, ...]
    by_model: bool = False
    """The text is a restored reply, and its marks lead back to what the model wrote."""
    fingerprint: str = ""
    """Of the policy and detectors that found the marks."""
    masked_digest: str = ""
    reserved: tuple[Placeholder, ...] = ()
    """Placeholders that the text itself spells, which must never be issued."""


def encode(passages: Sequence[Passage]) -> bytes:
    return orjson.dumps(passages)


def decode(record: bytes) -> list[Passage]:
    return [
        Passage(
            **passage
            | {
                "marks": tuple(
                    Mark(
                        **mark
                        | {
                            "placeholder": Placeholder(**mark["placeholder"]),
                            "mention": mark["mention"] and Mention(**mark["mention"]),
                        }
                    )
                    for mark in passage["marks"]
                ),
                "reserved": tuple(Placeholder(**placeholder) for placeholder in passage["reserved"]),
            }
        )
        for passage in orjson.loads(record)
    ]
