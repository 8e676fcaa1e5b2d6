"""Games from other programs, and ours for them: Gambit's .efg files, and OpenSpiel.

Each becomes an ordinary `Game`, so that graphs, the solver and the widgets work on it. Start with `efg_game.py`, the
simplest game that doesn't use the card table. `efg.py` reads such a game from a file, and `efg_writer.py` writes any.
"""
