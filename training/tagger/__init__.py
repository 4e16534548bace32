"""Trains the tagger. See training/README.md."""
