"""What a game is, and the card table that games are written on. It needs only the standard library.

Start with `protocol`, which has the `Game`, `State` and `View` that every other room works with, and then `cardgame`,
which implements them for card games. A card game's rules are written once and run twice: on the true cards in `table`,
and on what one seat saw in `observer`. Where a rule speaks of what the seats know, `epistemic` gives the answer.
"""
