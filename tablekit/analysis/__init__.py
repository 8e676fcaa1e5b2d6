"""What many games, or one game played out many times, can tell.

Start with `simulation`, which plays the `matches` between bots, on `workers` if it has any, and gives their `rates`.
`comparisons` sets two simulations side by side, and `fairness` turns one into a report for a game's designer. The
folder `review` weighs the decisions of a single game.
"""
