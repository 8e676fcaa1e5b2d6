"""Weighted worlds under a model of play. Start with `posterior`."""
