"""Replays: a game's moves as a tree, with comments, claims and variations, and the text file that holds them.

Start with `tree.py`, which has `Replay`, and `nodes.py`, which has one step of it. `files.py` opens a file through the
`parser` package, and `saving.py` writes one through `writer.py`. `masking.py` cuts a replay down to what one seat saw,
`claims.py` judges its claims, and `contradictions.py` finds where a one-chair record can't be true. The viewer's editor
reads single moves with `typed_moves.py`, and changes a step in place with `mending.py`.
"""
