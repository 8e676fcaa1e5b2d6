"""Bots, and the models of play that they go by. Whatever acts for a seat gets only that seat's view.

Start with `included`, which has `tk.bot` and says how each bot picks its move. It leans on `search`, which plays moves
out in `worlds` drawn from the seat's belief, and on `safety`, which stops a bot from throwing a game.

A model (`models`) scores each move by its `features`, and by those of `memory` if it has one. `training` makes a model
from the rules alone, through `self_play` and its `critic`. `fitting` makes one from `recorded` games. Both do their
arithmetic in `logit`, and `habits` puts the result into words. `trained` finds the models that come with tablekit.
"""
