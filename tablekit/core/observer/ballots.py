"""Sealed choices in the constraints. Each is a card of a sort of its own, named after its move, in a bundle of one."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import combinations_with_replacement
from typing import TYPE_CHECKING, NamedTuple

from tablekit.core.errors import IllegalMove
from tablekit.core.facts import AnyOf, Fact, holds
from tablekit.core.narration import event_sentence, move_sentence
from tablekit.core.observer.constraints import BALLOTS, Bundle, CardSum, Choice, Limit, MoveTemplate, ObservedFact
from tablekit.core.table.events import Event
from tablekit.core.table.layout import HIDDEN, Layout
from tablekit.core.table.offers import Answer, Offer, both, includes
from tablekit.core.table.together import Ballot, Group

if TYPE_CHECKING:
    from tablekit.core.observer.symbolic_table import SymbolicTable


class Sealed(NamedTuple):
    """A ballot in the constraints, with its move if the seat knows it."""

    menu: Ballot
    bundle: int
    choice: int
    move: str


@lru_cache(256)
def conditions(menu: Ballot, layout: Layout) -> dict[str, Fact | None]:
    """Each move that a ballot may hold, and when it is legal: always, if None."""
    ways: dict[str, list[Fact | None]] = {}
    for offer in menu.offers:
        for pick in combinations_with_replacement(sorted(layout.kinds(offer.zone)) if offer.zone else (), offer.count):
            if pick not in offer.but:
                legal = both(offer.when, includes(offer.zone, pick)) if pick else offer.when
                ways.setdefault(offer.move(pick), []).append(legal)
    facts = {move: tuple(way for way in some if way is not None) for move, some in ways.items()}
    return {m: None if len(f) < len(ways[m]) else f[0] if len(f) == 1 else AnyOf(f) for m, f in facts.items()}


def card(move: str) -> str:
    """No real card has a space in its name."""
    return f"( {move} )"


def seal(symbolic: SymbolicTable, menu: Ballot, move: str) -> tuple[MoveTemplate, Sealed]:
    """A seat makes its choice: `move`, or `?` if it is not this seat."""
    observed, layout = symbolic.observed, symbolic.game.layout
    legal = conditions(menu, layout)
    moves, zones = {card(move): move for move in legal}, observed.snapshot(menu.reads)
    picked = observed.add(Bundle(BALLOTS, 1, observed.supply(BALLOTS, tuple(moves))))
    observed.sights.append(((menu.turn,), picked))
    if guarded := {move: fact for move, fact in legal.items() if fact is not None}:
        rules = "; ".join(dict.fromkeys(offer.why for offer in menu.offers if offer.why))
        sentence = move_sentence(symbolic.game, menu.turn, HIDDEN)
        clue = symbolic.clue(f"{sentence[:-1]} ({rules})." if rules else sentence, layout.everyone)
        allowed = both(*[~holds(HIDDEN, card(move)) | fact for move, fact in guarded.items()])
        observed.tests.append(ObservedFact(allowed, zones | {HIDDEN: picked}, clue))
    step, bundle = len(observed.templates) - 1, picked[0][0]
    observed.choices.append(Choice(menu.distinct(layout), (Offer(HIDDEN),), zones, picked, step))
    observed.templates[step] = MoveTemplate(f"sealed {HIDDEN}", (bundle,), lambda bundles: moves[bundles[0][0]])
    sealed = Sealed(menu, bundle, len(observed.choices) - 1, move)
    if move != HIDDEN:
        _settle(symbolic, sealed, move, symbolic.clue(move_sentence(symbolic.game, menu.turn, move), (menu.turn,)))
    return observed.templates[step], sealed


def _settle(symbolic: SymbolicTable, sealed: Sealed, move: str, clue: int) -> None:
    """From here on the constraints is as if the move had been seen when it was made."""
    observed, choice = symbolic.observed, symbolic.observed.choices[sealed.choice]
    observed.bundles[sealed.bundle] = replace(observed.bundles[sealed.bundle], cards=(card(move),), clue=clue)
    observed.choices[sealed.choice] = choice._replace(offers=(Offer(move),), picked=())
    observed.templates[choice.step] = MoveTemplate(move)
    if (fact := conditions(sealed.menu, symbolic.game.layout)[move]) is not None:
        observed.tests.append(ObservedFact(fact, choice.zones, clue))


def open_ballots(symbolic: SymbolicTable, group: Group, ballots: Sequence[Sealed]) -> list[Answer]:
    """The moves and their answers, from the note that opens the ballots."""
    layout, by_seat = symbolic.game.layout, group.show == "seats"
    possible = [conditions(ballot.menu, layout) for ballot in ballots]
    named = {group.word(move): move for legal in possible for move in legal}
    known = [HIDDEN if ballot.move == HIDDEN else group.word(ballot.move) for ballot in ballots]
    words = symbolic.notes.words((group.kind, group.verb or "moves"), known, named, in_order=by_seat)
    moves = [named[word] for word in words]
    clue = symbolic.clue(event_sentence(symbolic.game, Event(*group.opened(moves))), layout.everyone)
    if not by_seat:
        bundles: CardSum = tuple((ballot.bundle, 1) for ballot in ballots)
        counts = Counter(map(card, moves))
        symbolic.observed.limits.append(
            Limit(bundles, counts, {card(m): counts[card(m)] for m in named.values()}, clue)
        )
        return [(move, ()) for move in moves]
    for ballot, move, legal in zip(ballots, moves, possible, strict=True):
        if move not in legal:
            raise IllegalMove(f"p{ballot.menu.turn} can't have chosen {move!r}", list(legal))
        if ballot.move == HIDDEN:
            _settle(symbolic, ballot, move, clue)
    return [ballot.menu.answer(move, layout) for ballot, move in zip(ballots, moves, strict=True)]
