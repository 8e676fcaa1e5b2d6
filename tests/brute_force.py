"""Knowledge straight from its definition, over every history of one length."""

from collections import defaultdict
from fractions import Fraction

import tablekit as tk
from tablekit.core.facts import All, AnyOf, Common, Knows, Not


def histories(view):
    """Every history with this view, and its probability under even play, through the protocol alone."""
    states = [(view.game.start(), Fraction(1))]
    for _ in view.steps:
        states = [(state.after(move), p * q) for state, p in states for move, q in branches(state)]
        states = [(state, p) for state, p in states if view.may_follow(state)]
    total = sum(p for _, p in states)
    return [(state, p / total) for state, p in states]


def branches(state):
    if state.turn == tk.CHANCE:
        return state.chances()
    return [(move, Fraction(1, len(state.moves()))) for move in state.moves()]


def where_true(fact, states):
    """The indices of the states, all with the same public steps, in which a fact is true."""
    everything = set(range(len(states)))
    if isinstance(fact, Not):
        return everything - where_true(fact.fact, states)
    if isinstance(fact, All | AnyOf):
        parts = [where_true(part, states) for part in fact.facts]
        return everything.intersection(*parts) if isinstance(fact, All) else set().union(*parts)
    if not isinstance(fact, Knows | Common):
        return {n for n, state in enumerate(states) if fact.test(state.cards)}
    cells = defaultdict(set)
    for n, state in enumerate(states):
        for seat in state.game.seats if fact.seats is None else fact.seats:
            cells[state.view(seat)].add(n)
    true = where_true(fact.fact, states)
    while True:
        known = true.difference(*(cell for cell in cells.values() if not cell <= true))
        if isinstance(fact, Knows) or known == true:
            return known
        true = known
