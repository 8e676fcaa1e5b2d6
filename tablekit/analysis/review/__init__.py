"""Reviewing a game: where it turned for each player, which moves were mistakes, and why.

Start with `reviews.py`, which has `review` and the `Review` that it returns. A review plays moves out (`playouts.py`)
side by side (`races.py`) at each of a seat's decisions (`decisions.py`), within a fixed amount of work (`budgets.py`).
`moments.py` finds where the game turned, `causes.py` says why a move is better, and `caveats.py` checks whether a
verdict hangs on the model of play. `reports.py` has the results as plain data, and `annotations.py` writes them into
a replay.
"""
