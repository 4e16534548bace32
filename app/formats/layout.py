"""Describes where things are in a format's requests, as sets of paths."""

import re
from dataclasses import dataclass, fields
from functools import cached_property

from nymgate.caches import remembered


class Paths:
    """A set of places in a request, written as `messages/*/content`, with spaces between them.

    An item of a list is `@`, with its role or type if it has one: `messages/@tool/name`.
    `a|b` is either key, `*` any key or item or any part of one, and `**` any number of them.
    """

    def __init__(self, patterns: str) -> None:
        self.names = frozenset(re.split(r"[\s/|]+", patterns))
        paths = ("".join(map(_step_pattern, path.split("/"))) for path in patterns.split())
        self._match = remembered(1024)(re.compile("|".join(paths) or "(?!)").fullmatch)

    def __contains__(self, path: str) -> bool:
        return self._match(path) is not None


def _step_pattern(step: str) -> str:
    if step == "**":
        return "(?:/[^/]*)*"
    return "/(?:{})".format("|".join("[^/]*".join(map(re.escape, key.split("*"))) for key in step.split("|")))


def under(roots: str, paths: str) -> str:
    """Each of the paths below each of the roots."""
    return " ".join(f"{root}/{path}" for root in roots.split() for path in paths.split())


NOWHERE = Paths("")


@dataclass(frozen=True)
class Layout:
    """Whatever is not listed is masked, with its key as evidence. A test checks that the SDKs have no such field."""

    history: Paths
    """The top-level fields that hold the conversation."""
    structural: Paths
    """Strings and numbers that the provider must read, such as ids and tools' names. They pass unchanged."""
    prose: Paths
    """Running text, whose key says nothing about it."""
    preamble: Paths = NOWHERE
    """The top-level fields that the model reads ahead of the conversation."""
    keywords: Paths = NOWHERE
    """Choices from a fixed list. These paths may be broad, because only a lower-case word passes there."""
    opaque: Paths = NOWHERE
    """Signed or encrypted values, and credentials for the provider's own calls. They pass whole."""
    signable: Paths = NOWHERE
    """Lists of blocks that pass whole if one of them is signed or encrypted."""
    media: Paths = NOWHERE
    """Pictures, sound and files, given whole or by reference, which can't be masked."""
    arguments: Paths = NOWHERE
    """JSON that a program will parse, as a string or as an object."""
    code: Paths = NOWHERE
    """Code, commands, patches and tools' results. Their key says nothing about them."""
    data: Paths = NOWHERE
    """Fields whose key is evidence, and the application's own structures. Nothing at any depth in them passes."""
    schemas: Paths = NOWHERE
    """JSON Schemas."""
    grammars: Paths = NOWHERE
    """Grammars and regular expressions that constrain the reply."""
    identifiers: Paths = NOWHERE
    """Strings that may not hold brackets."""
    sessions: Paths = NOWHERE
    """A client's own bookkeeping. Its UUIDs pass, since providers keep a prompt cache by them; the rest is masked."""
    by_model: Paths = NOWHERE
    """Texts that an earlier reply supplied."""
    instructions: Paths = NOWHERE
    """System prompts."""

    @cached_property
    def names(self) -> frozenset[str]:
        """The keys that the format itself has, which are never personal data."""
        return frozenset().union(*(getattr(self, field.name).names for field in fields(self)))
