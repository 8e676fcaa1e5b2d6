"""Kripke models, for rules that speak of what the seats know, as those of the muddy children do.

Start with `kripke`, which says in which worlds a fact is true. `reasoning` lists those worlds for a moment of a game.
"""
