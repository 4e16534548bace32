"""Masks and restores documents. A format lists its texts in a `Texts`, and writes itself once they are edited."""

from nymgate.app.files.readers import text_of

__all__ = ["text_of"]
