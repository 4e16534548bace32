"""Masks personal data before a language model sees it, and restores it in the reply."""
