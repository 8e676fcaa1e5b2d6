"""Puts reasons into words. Start with `teller`, which makes numbered steps of an inference; `ideas` finds its key idea.

`clauses` says what a step concludes. What it stands on is said in `remarks`, which `seen`, `moves` and `rules` make,
and `sums` adds up a row. `announcements` tells a puzzle by ruling out worlds, and `chances` tells how a probability
came about.
"""
