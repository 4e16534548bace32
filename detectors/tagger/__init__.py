"""A small neural network that weighs each word's spelling, lexicon entry and context."""

from nymgate.detectors.tagger.model import Tagger

__all__ = ["Tagger"]
