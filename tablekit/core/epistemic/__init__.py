"""Kripke models, for rules that speak of what the seats know. Start with `kripke`."""
