"""Masks personal data before a language model sees it, and restores it in the reply.

The names in `__all__` are the whole public API. Every submodule is private.
"""

from typing import TYPE_CHECKING

from nymgate.types import KINDS, Detector, NymgateError, Span

if TYPE_CHECKING:
    from nymgate.app.gate import Gate

__all__ = ["KINDS", "Detector", "Gate", "NymgateError", "Span"]


def __getattr__(name: str) -> object:
    if name == "Gate":  # imported late, so that `nymgate --help` answers at once
        from nymgate.app.gate import Gate

        return Gate
    raise AttributeError(f"module 'nymgate' has no attribute '{name}'")
