"""Labelled documents made from templates and invented values. See docs/generator.md."""

from nymgate.evaluation.generator.documents import generate

__all__ = ["generate"]
