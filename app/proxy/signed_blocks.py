"""Finds the signed thinking blocks that the upstream would reject, so that they can be dropped. No I/O.

A provider signs a block together with all that came before it. The conversation keeps a digest of each block as the
model wrote it, and of the proxy's edits to the history before it. A block whose digest is unknown has lost its context.
"""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Mapping

from nymgate.app.formats.base import Json, WireFormat
from nymgate.app.masking.draft import Text
from nymgate.app.masking.masker import MaskedTexts
from nymgate.vault.records import Passage


def block_digest(edits_digest: str, content: str) -> str:
    return _extend(edits_digest, content)


def find_stale_blocks(
    wire: WireFormat, request: Json, masked: MaskedTexts, texts: Iterable[tuple[int, Text]], notes: Mapping[int, str]
) -> tuple[list[int], str]:
    """The numbers of the request's signed blocks that are no longer valid, and the digest of all its edits."""
    blocks: defaultdict[int, list[tuple[int, str]]] = defaultdict(list)
    for number, (item, _, content) in enumerate(wire.signed_blocks(request)):
        blocks[item].append((number, content))
    changes = defaultdict(list, {item - 1: [note] for item, note in notes.items()})
    for item, text in texts:
        # Mapping the model's own words back changes nothing, and clients trim old thinking.
        passage = masked.passages[text]
        if passage.marks and not _is_as_written(passage):
            changes[item] += [f"{passage.digest} {mark.start} {mark.sent}" for mark in passage.marks]
    edits_digest, stale = "", []
    for item in sorted({*blocks, *changes}):
        for number, content in blocks[item]:
            if not masked.knows_signed_block(block_digest(edits_digest, content)):
                stale.append(number)
                changes[item].append(content)
        for change in sorted(changes[item]):
            edits_digest = _extend(edits_digest, change)
    return stale, edits_digest


def _is_as_written(passage: Passage) -> bool:
    """A reply gets a fingerprint only once more has been masked in it."""
    return passage.by_model and not passage.fingerprint


def _extend(digest: str, text: str) -> str:
    return hashlib.sha256(f"{digest} {text}".encode(errors="surrogatepass")).hexdigest()
