"""Finds personal data in a string, and tells which mentions are one entity."""
