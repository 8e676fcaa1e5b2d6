"""A game's rules, run again on only what one seat saw. What comes out is a set of constraints on the unseen cards.

Start with `constraints`, which is what beliefs and proofs are worked out from, and then `observer`, which makes them
step by step. The rules run on a `symbolic_table`, whose verbs take their answers from the seat's `notes` and keep the
cards in its `memory`. What a seat's choice shows about its cards is in `evidence`, or in `ballots` if it is sealed.
"""
