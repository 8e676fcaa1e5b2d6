"""Is a claim true where it stands? It is proved, refuted with a counter-example, or left undecided."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from tablekit.core.cardgame import CardGame
from tablekit.core.errors import OutOfReach
from tablekit.core.facts import All, Common, Fact, Knows, Not, conjunction, disjunction, negation
from tablekit.core.narration import names
from tablekit.core.protocol import State, View, seat_name
from tablekit.core.seating import named
from tablekit.knowledge.beliefs import Belief, belief
from tablekit.knowledge.nested import is_own, truth
from tablekit.language.queries import query
from tablekit.language.wording import in_words, wording
from tablekit.replay.nodes import Claim, Node
from tablekit.replay.tree import Replay

NO_PROOF = "neither a proof nor a counter-example was found"


class Verdict(NamedTuple):
    """`true` is None where the claim is undecided. Unless it is proved, `reasons` say why not, a line each."""

    true: bool | None
    reading: str
    """The claim as it was read, in the table's words."""
    reasons: tuple[str, ...] = ()


def judge(replay: Replay, node: Node, claim: Claim) -> Verdict:
    """A ValueError if the claim is no query. In a one-chair record, it must hold in every deal that fits."""
    fact = query(claim.text, replay.game, replay.names, seat=None if replay.chair is None else replay.chair_seat)
    try:
        if replay.chair is None:
            true = truth(fact, node.state)
            reasons = [] if true else [NO_PROOF] if true is None else list(_because(fact, False, node.state))
        else:
            true, reasons = _from_chair(fact, node.view(replay.chair))
    except OutOfReach as error:
        true = None
        reasons = [str(error)]
    return Verdict(true, str(fact), tuple(named(reason, replay.names) for reason in dict.fromkeys(reasons)))


def _from_chair(fact: Fact, view: View) -> tuple[bool | None, list[str]]:
    believed = belief(view)
    own = is_own(fact, view.seat)
    if known := _own_truth(fact, believed) if own else believed.knows(fact):
        return True, []
    if known is False if own else believed.knows(~fact):
        if fact.about_cards:
            return False, ["the record proves the opposite", *(f"  {clue}" for clue in believed.why(~fact).clues)]
        return False, list(_because(fact, False, believed.worlds(1)[0], "in one deal that fits the record"))
    if known is False and (lines := believed.why(fact).otherwise):
        return None, [
            "the record doesn't prove it: it is false in this game, which fits too",
            *(f"  {line}" for line in lines),
        ]
    return None, [NO_PROOF]


def _own_truth(fact: Fact, believed: Belief) -> bool | None:
    """What the chair itself knows is the same in every deal that fits, so no deal need be drawn."""
    if isinstance(fact, Knows):
        return believed.knows(fact.fact)
    if isinstance(fact, Not):
        return negation(_own_truth(fact.fact, believed))
    return (conjunction if isinstance(fact, All) else disjunction)(_own_truth(part, believed) for part in fact.inner())


def _because(fact: Fact, true: bool, state: State, where: str = "in fact") -> Iterator[str]:
    """Why the fact has this truth in this history."""
    if fact.about_cards:
        yield f"{where}, {_cards(fact, state)}"
    elif isinstance(fact, Not):
        yield from _because(fact.fact, not true, state, where)
    elif not isinstance(fact, Knows | Common):
        for part in fact.inner():
            if truth(part, state) is true:
                yield from _because(part, true, state, where)
    elif not true and truth(fact.fact, state) is False:
        yield from _because(fact.fact, False, state, where)
    else:
        yield from _knowers(fact, true, state)


def _knowers(fact: Knows | Common, true: bool, state: State) -> Iterator[str]:
    inner = fact.fact
    words = in_words(fact.fact, state.game)
    for seat in state.game.seats if fact.seats is None else fact.seats:
        why = belief(state.view(seat)).why(inner)
        if true:
            yield f"{seat_name(seat)} does know that {words}"
            yield from (f"  {clue}" for clue in why.clues)
        elif why.world is not None:
            yield f"to {seat_name(seat)} this game looks the same, and in it '{words}' is false"
            yield from (f"  {line}" for line in why.otherwise)
            return
    if not true:
        yield f"a chain of games, each of which some seat can't tell from the next, leads to one without '{words}'"


def _cards(fact: Fact, state: State) -> str:
    game = state.game
    assert isinstance(game, CardGame)
    return "; ".join(f"{wording(game).place(zone)}: {names(game, state.cards(zone))}" for zone in fact.zones)
