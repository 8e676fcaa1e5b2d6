"""Bots and models of play. Each gets only its seat's view."""
