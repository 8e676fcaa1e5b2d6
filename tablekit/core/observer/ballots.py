"""Sealed choices in a flow. Each is a card of a sort of its own, named after its move, in a pack of one."""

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
from tablekit.core.observer.constraints import BALLOTS, Choice, Limit, Pack, Slot, Sum, Test
from tablekit.core.table.events import Event
from tablekit.core.table.layout import HIDDEN, Layout
from tablekit.core.table.offers import Answer, Offer, both, includes
from tablekit.core.table.together import Ballot, Group

if TYPE_CHECKING:
    from tablekit.core.observer.symbolic_table import Sketch


class Sealed(NamedTuple):
    """A ballot in the flow, with its move if the seat knows it."""

    menu: Ballot
    pack: int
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


def seal(sketch: Sketch, menu: Ballot, move: str) -> tuple[Slot, Sealed]:
    """A seat makes its choice: `move`, or `?` if it is not this seat."""
    flow, layout = sketch.flow, sketch.game.layout
    legal = conditions(menu, layout)
    moves, zones = {card(move): move for move in legal}, flow.snapshot(menu.reads)
    picked = flow.add(Pack(BALLOTS, 1, flow.supply(BALLOTS, tuple(moves))))
    flow.sights.append(((menu.turn,), picked))
    if guarded := {move: fact for move, fact in legal.items() if fact is not None}:
        rules = "; ".join(dict.fromkeys(offer.why for offer in menu.offers if offer.why))
        sentence = move_sentence(sketch.game, menu.turn, HIDDEN)
        clue = sketch.clue(f"{sentence[:-1]} ({rules})." if rules else sentence, layout.everyone)
        allowed = both(*[~holds(HIDDEN, card(move)) | fact for move, fact in guarded.items()])
        flow.tests.append(Test(allowed, zones | {HIDDEN: picked}, clue))
    step, pack = len(flow.slots) - 1, picked[0][0]
    flow.choices.append(Choice(menu.distinct(layout), (Offer(HIDDEN),), zones, picked, step))
    flow.slots[step] = Slot(f"sealed {HIDDEN}", (pack,), lambda packs: moves[packs[0][0]])
    sealed = Sealed(menu, pack, len(flow.choices) - 1, move)
    if move != HIDDEN:
        _settle(sketch, sealed, move, sketch.clue(move_sentence(sketch.game, menu.turn, move), (menu.turn,)))
    return flow.slots[step], sealed


def _settle(sketch: Sketch, sealed: Sealed, move: str, clue: int) -> None:
    """From here on the flow is as if the move had been seen when it was made."""
    flow, choice = sketch.flow, sketch.flow.choices[sealed.choice]
    flow.packs[sealed.pack] = replace(flow.packs[sealed.pack], cards=(card(move),), clue=clue)
    flow.choices[sealed.choice] = choice._replace(offers=(Offer(move),), picked=())
    flow.slots[choice.step] = Slot(move)
    if (fact := conditions(sealed.menu, sketch.game.layout)[move]) is not None:
        flow.tests.append(Test(fact, choice.zones, clue))


def open_ballots(sketch: Sketch, group: Group, ballots: Sequence[Sealed]) -> list[Answer]:
    """The moves and their answers, from the note that opens the ballots."""
    layout, by_seat = sketch.game.layout, group.show == "seats"
    possible = [conditions(ballot.menu, layout) for ballot in ballots]
    named = {group.word(move): move for legal in possible for move in legal}
    known = [HIDDEN if ballot.move == HIDDEN else group.word(ballot.move) for ballot in ballots]
    words = sketch.notes.words((group.kind, group.verb or "moves"), known, named, in_order=by_seat)
    moves = [named[word] for word in words]
    clue = sketch.clue(event_sentence(sketch.game, Event(*group.opened(moves))), layout.everyone)
    if not by_seat:
        packs: Sum = tuple((ballot.pack, 1) for ballot in ballots)
        counts = Counter(map(card, moves))
        sketch.flow.limits.append(Limit(packs, counts, {card(m): counts[card(m)] for m in named.values()}, clue))
        return [(move, ()) for move in moves]
    for ballot, move, legal in zip(ballots, moves, possible, strict=True):
        if move not in legal:
            raise IllegalMove(f"p{ballot.menu.turn} can't have chosen {move!r}", list(legal))
        if ballot.move == HIDDEN:
            _settle(sketch, ballot, move, clue)
    return [ballot.menu.answer(move, layout) for ballot, move in zip(ballots, moves, strict=True)]
