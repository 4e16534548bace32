"""The records of a conversation's log, and their encoding."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import orjson

from nymgate.types import Mention, Placeholder, Swap

_UNSET = re.compile(rb',"(?:swaps":null|spelt":null|spelling":0|withheld":\[\]|is_corrected":false)')


@dataclass(frozen=True, slots=True)
class Mark:
    """The model sees `sent` in place of `text[start:end]`."""

    start: int
    end: int
    sent: str
    placeholder: Placeholder
    mention: Mention | None
    """None for a value that is redacted for good. Its placeholder has the number 0."""
    swaps: tuple[Swap, ...] | None = None
    """Set if `sent` is a stand-in and not the placeholder: the swaps that this entity had not used before."""
    is_corrected: bool = False
    """A correction found it, so it is masked in later texts only while that correction stands."""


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
    spelt: tuple[str, ...] | None = None
    """Likewise, its words that could be chosen as stand-ins."""
    withheld: tuple[Placeholder, ...] = ()
    """In a reply, the placeholders that were not restored because they stand in a link."""


def encode(passages: Sequence[Passage]) -> bytes:
    """Optional fields that are unset are left out. Inside a JSON string a quote is escaped, so only fields match."""
    return _UNSET.sub(b"", orjson.dumps(passages))


def decode(record: bytes) -> list[Passage]:
    return list(map(_passage, orjson.loads(record)))


def _passage(fields: dict[str, Any]) -> Passage:
    fields["marks"] = tuple(map(_mark, fields["marks"]))
    for name in ("reserved", "withheld"):
        fields[name] = tuple(Placeholder(**placeholder) for placeholder in fields.get(name, ()))
    if "spelt" in fields:
        fields["spelt"] = tuple(fields["spelt"])
    return Passage(**fields)


def _mark(fields: dict[str, Any]) -> Mark:
    fields["placeholder"] = Placeholder(**fields["placeholder"])
    fields["mention"] = fields["mention"] and Mention(**fields["mention"])
    if "swaps" in fields:
        fields["swaps"] = tuple(Swap(it["topic"], tuple(it["real"]), tuple(it["fake"])) for it in fields["swaps"])
    return Mark(**fields)
