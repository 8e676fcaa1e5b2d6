"""What a seat can say of one fact: whether it is known and why, or else how likely it is and what moved that."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tablekit.core.errors import OutOfReach
from tablekit.core.facts import Fact
from tablekit.core.policies import Policies
from tablekit.core.protocol import State, View
from tablekit.core.seating import named
from tablekit.core.table.state import TableState
from tablekit.core.table.view import TableView
from tablekit.display.grids import percent
from tablekit.knowledge import nested
from tablekit.knowledge.beliefs import belief
from tablekit.knowledge.proof.steps import Reason
from tablekit.ui.models import shifted


class Answer(NamedTuple):
    """`reasons` are the steps of the argument for what is `known`, or else the moves that shifted its chance."""

    known: bool
    verdict: str
    details: list[str]
    reasons: Sequence[Reason]
    worlds: dict[str, State]
    """A possible world in which the fact is "true", and one in which it is "false"."""


def answer(view: View, fact: Fact, names: Sequence[str], policy: Policies, real: State | None) -> Answer:
    """All comes from the view, except that the fact's truth in a `real` state is added."""
    held, who = belief(view), "A spectator" if view.seat is None else names[view.seat]
    whys = {"false": held.why(fact, names)}
    if not whys["false"].known:
        whys["true"] = held.why(~fact, names)
    details = []
    if real is not None:
        truth = {True: "true", False: "false", None: "undecided"}[nested.truth(fact, real)]
        details.append(f"On this table it is {truth}.")
    if proof := next((why for why in whys.values() if why.known), None):
        verdict = f"{who} knows that this is {'true' if proof is whys['false'] else 'false'}."
        return Answer(True, verdict, [*details, proof.idea], proof.steps, {})
    shifts = []
    try:
        held = belief(view, policy=policy) if policy else held
        details.insert(0, named(f"The chance is {percent(held.probability(fact))}, if {held.model}.", names))
        shifts = shifted(held, fact, names) if policy else []
    except OutOfReach as error:
        details.append(named(f"The chance is out of reach: {error}.", names))
    details += [sentence for step, sentence in shifts if not step]
    undecided = None in (why.known for why in whys.values())
    verdict = f"{who} may or may not know: that is undecided." if undecided else f"{who} doesn't know."
    worlds = {truth: why.world for truth, why in whys.items() if why.world}
    return Answer(False, verdict, details, [Reason(sentence, step) for step, sentence in shifts if step], worlds)


def spots(shown: State | View, cards: Iterable[tuple[str, str]]) -> list[str]:
    """Where to light these cards in these zones: the card if it shows there, and otherwise the zone."""
    if not isinstance(shown, TableState | TableView):
        return []
    rows = shown.game.layout.rows
    return [
        f"{zone}/{card}" if "#" not in zone and zone not in rows and card in shown.cards(zone) else zone
        for zone, card in cards
    ]


def difference(world: State, fact: Fact) -> list[tuple[str, str]]:
    """The zones that a fact speaks of, and the places that its cards have in a world."""
    if not isinstance(world, TableState):
        return []
    terms = [(term[0], term[1]) for atom in fact.walk() for term in getattr(atom, "terms", ())]
    cards, layout = {card for _, card in terms}, world.game.layout
    return terms + [
        (f"{zone}#{at}" if zone in layout.rows else zone, card)
        for zone in layout.zones
        for at, card in enumerate(world.cards(zone), 1)
        if card in cards
    ]
