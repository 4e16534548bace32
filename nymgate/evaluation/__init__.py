"""Measures what leaks and what comes back. Needs the `eval` extra."""
