"""Answers that come from walking a game: its state graphs, its exact outcomes and its equilibria.

Start with `graphs.py`, which builds the networkx graph of a game's histories or positions, and `seat_graphs.py`, which
gives the game as one seat sees it. `outcomes.py` works out win probabilities. The solver is in `equilibrium/`.
"""
