"""Checks the steps of a reason that speak of what seats know. `step_checker` checks those about cards.

A step that only joins others is put to a truth table, in which each fact about knowledge is a letter, tied to the
others only by the laws of knowledge. A step that says what a seat saw is checked against that seat's own view, in
games that the reason's seat thinks possible.
"""

from itertools import combinations, product

import tablekit as tk
from tablekit.core.facts import All, AnyOf, AtLeast, Common, Knows, Not
from tablekit.knowledge.proof.grounds import Basis
from tablekit.knowledge.proof.inferences import Inference
from tablekit.knowledge.proof.others import knowers
from tablekit.knowledge.proof.steps import Conclusion

WORLDS = 3


def check(conclusion, cited, view):
    """`cited` is the logic of the cited steps and of this one so far, and `view` is that of the whole reason."""
    claim = conclusion.claim
    if conclusion.by == "logic":
        premises = [part for part in cited if isinstance(part, Conclusion)]
        assert follows(claim, premises, view), f"does not follow: {claim}"
    elif conclusion.by == "shared":
        check_shared(claim, [part for part in cited if isinstance(part, Inference)][-1], view)
    elif conclusion.by == "sight":
        for world in tk.belief(view, samples=200).worlds(WORLDS):
            assert tk.truth(claim, world), f"the knower did not see enough: {claim}"
    elif conclusion.by == "doubt":
        check_doubt(claim, conclusion.worlds, view)


def check_shared(claim, last, view):
    """All that the argument uses is a rule, or something that the knowers saw."""
    seats, inner = knowers(claim, view.game)
    observed = view.constraints()
    waiting = [last]
    for inference in waiting:
        for ground in inference.grounds:
            if ground.basis is Basis.SHARED:
                assert set(seats) <= set(ground.seats), f"they did not see {ground}"
        if Basis.SHARED in inference.bases:
            continue  # What a pile held, the reason's own seat may work out in any way.
        for ground in inference.grounds:
            audience = observed.audiences.get(ground.clue, ()) if ground.clue is not None else seats
            if ground.basis is Basis.SIGHT and ground.pile:
                audience = observed.layout.viewers[ground.pile.zone]
            assert set(seats) <= set(audience), f"they did not see {ground}"
        waiting += inference.premises
    for world, seat in product(tk.belief(view, samples=200).worlds(WORLDS), seats):
        assert tk.belief(world.view(seat), samples=200).knows(inner), f"p{seat} did not see enough: {claim}"


def check_doubt(claim, worlds, view):
    """The first world is one that the reason's seat thinks possible. The knower can't tell the others from it."""
    first, *others = worlds
    assert first.view(view.seat) == view
    if not others:
        assert tk.truth(claim, first)
    for knowing in (claim.fact.inner() if isinstance(claim.fact, AnyOf) else [claim.fact]) if others else ():
        (seat,) = knowing.seats
        alike = [world for world in others if world.view(seat) == first.view(seat)]
        assert any(tk.truth(knowing.fact, world) is False for world in alike), f"no example against {knowing}"


def follows(claim, premises, view):
    """Is the claim true in every row of the truth table in which the premises and the laws are?"""
    if any(_is_open_to_all(premise) and knowers(claim, view.game)[1] == premise.claim for premise in premises):
        return True
    given = [premise.claim for premise in premises]
    given += [tk.knows(view.seat, premise.claim) for premise in premises if premise.by != "doubt"]
    letters = _letters([claim, *given])
    rules = [*given, *_laws(letters, view.game), ~claim]
    return not _is_satisfiable(rules, _letters(rules), {})


def _is_open_to_all(premise):
    """What a spectator can prove is common knowledge, and so is who has seen which cards."""
    return premise.by == "sight" or (premise.by == "cards" and premise.view.seat is None)


def _letters(facts):
    parts = [part for fact in facts for part in fact.walk()]
    return list(dict.fromkeys(part for part in parts if not isinstance(part, Not | All | AnyOf)))


def _laws(letters, game):
    knowing = [letter for letter in letters if isinstance(letter, Knows | Common)]
    for fact in knowing:
        seats = fact.seats or game.seats
        yield ~fact | fact.fact
        each = All(tuple(tk.knows(seat, fact.fact) for seat in seats))
        yield ~fact | each
        if isinstance(fact, Knows):
            yield fact | ~each
    for one, other in product(knowing, knowing):
        # Knowledge passes to what follows from it, and common knowledge to every chain among its seats.
        is_same_knower = type(one) is type(other) and one.seats == other.seats
        if is_same_knower and one.fact.about_cards and _implies(one.fact, other.fact, game):
            yield ~one | other
        if isinstance(one, Common) and _is_a_chain(other, one.fact, one.seats or game.seats, game):
            yield ~one | other


def _is_a_chain(fact, end, seats, game):
    while isinstance(fact, Knows) and fact != end and set(fact.seats or game.seats) <= set(seats):
        fact = fact.fact
    return fact == end


def _implies(one, other, game):
    """By the truth table, and since a card of which there is one copy lies in one place."""
    letters = _letters([one, other])
    places = [fact for fact in letters if isinstance(fact, AtLeast) and (len(fact.terms), fact.least) == (1, 1)]
    apart = [
        ~(here & there)
        for here, there in combinations(places, 2)
        if here.terms[0][1] == there.terms[0][1] and game.layout.copies[here.terms[0][1]] == 1
    ]
    return not _is_satisfiable([one, ~other, *apart], letters, {})


def _is_satisfiable(facts, letters, row):
    values = [_value(fact, row) for fact in facts]
    if False in values or None not in values:
        return False not in values
    letter, *rest = letters
    return any(_is_satisfiable(facts, rest, {**row, letter: value}) for value in (True, False))


def _value(fact, row):
    """True, False, or None while it hangs on a letter that the row leaves open."""
    if isinstance(fact, Not):
        value = _value(fact.fact, row)
        return None if value is None else not value
    if not isinstance(fact, All | AnyOf):
        return row.get(fact)
    values = [_value(part, row) for part in fact.facts]
    deciding = isinstance(fact, AnyOf)
    return deciding if deciding in values else None if None in values else not deciding
