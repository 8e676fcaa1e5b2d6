"""Checks that a game keeps the protocol's promises."""
