"""Trains the network that chooses the case of a Russian name."""
