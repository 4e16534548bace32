"""Puts values back into a reply as it streams. No I/O."""
