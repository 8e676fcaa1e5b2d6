"""Sealed choices as constraints. Each is treated as an unseen card, of a sort of its own, named after its move."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

from tablekit.core.errors import IllegalMove
from tablekit.core.facts import ALWAYS, holds
from tablekit.core.narration import move_sentence
from tablekit.core.observer.constraints import BALLOTS, Bundle, CardSum, Choice, Limit, MoveTemplate, ObservedFact
from tablekit.core.observer.memory import Memory
from tablekit.core.table.layout import HIDDEN
from tablekit.core.table.menus import Menu
from tablekit.core.table.offers import Answer, Offer, both
from tablekit.core.table.together import Ballot, SimultaneousChoice

_possible_moves = lru_cache(256)(Menu.possible_moves)


class Sealed(NamedTuple):
    """A ballot that has been cast: the numbers of its bundle and its choice, and its move if the seat knows it."""

    menu: Ballot
    bundle: int
    choice: int
    move: str


def card(move: str) -> str:
    """The card that stands for a sealed move. No real card has a space in its name."""
    return f"( {move} )"


def seal(memory: Memory, menu: Ballot, move: str) -> tuple[MoveTemplate, Sealed]:
    """A seat makes its choice, which is `?` if the observer doesn't know it."""
    observed = memory.observed
    possible = _possible_moves(menu, memory.layout)
    if move != HIDDEN and move not in possible:
        raise IllegalMove(f"p{menu.turn} can't {move!r}: the game has no such cards", list(possible))
    moves = {card(its): its for its in possible}
    zones = observed.snapshot(menu.reads)
    picked = observed.add(Bundle(BALLOTS, 1, observed.supply(BALLOTS, tuple(moves))))
    observed.sights.append(((menu.turn,), picked))
    guards = [~holds(HIDDEN, card(its)) | fact for its, fact in possible.items() if fact is not ALWAYS]
    if guards:
        rules = "; ".join(dict.fromkeys(offer.why for offer in menu.offers if offer.why))
        sentence = move_sentence(memory.game, menu.turn, HIDDEN)
        clue = memory.clue(f"{sentence[:-1]} ({rules})." if rules else sentence, memory.layout.everyone)
        observed.tests.append(ObservedFact(both(*guards), zones | {HIDDEN: picked}, clue))
    step = len(observed.templates) - 1
    ((bundle, _),) = picked
    observed.choices.append(Choice(menu.distinct(memory.layout), (Offer(HIDDEN),), zones, picked, step))
    observed.templates[step] = MoveTemplate(f"sealed {HIDDEN}", (bundle,), lambda bundles: moves[bundles[0][0]])
    sealed = Sealed(menu, bundle, len(observed.choices) - 1, move)
    if move != HIDDEN:
        _settle(memory, sealed, move, memory.clue(move_sentence(memory.game, menu.turn, move), (menu.turn,)))
    return observed.templates[step], sealed


def _settle(memory: Memory, sealed: Sealed, move: str, clue: int) -> None:
    """Rewrite the constraints as if the move had been seen when it was made."""
    observed = memory.observed
    choice = observed.choices[sealed.choice]
    observed.bundles[sealed.bundle] = replace(observed.bundles[sealed.bundle], cards=(card(move),), clue=clue)
    observed.choices[sealed.choice] = choice._replace(offers=(Offer(move),), picked=())
    observed.templates[choice.step] = MoveTemplate(move)
    fact = _possible_moves(sealed.menu, memory.layout)[move]
    if fact is not ALWAYS:
        observed.tests.append(ObservedFact(fact, choice.zones, clue))


def open_ballots(
    memory: Memory, asked: SimultaneousChoice, ballots: Sequence[Sealed], board: Mapping[str, Any]
) -> list[Answer]:
    """The moves and their answers, from the note that opens the ballots."""
    by_seat = asked.show == "seats"
    possible = [_possible_moves(ballot.menu, memory.layout) for ballot in ballots]
    named = {asked.word(move): move for legal in possible for move in legal}
    known = [HIDDEN if ballot.move == HIDDEN else asked.word(ballot.move) for ballot in ballots]

    def is_enough(words: Sequence[str]) -> bool:
        return not by_seat and memory.game.is_count_enough(board, Counter(named.get(word, HIDDEN) for word in words))

    head = asked.kind.word, asked.verb or "moves"
    words = memory.notes.words(head, known, named, in_order=by_seat, is_enough=is_enough)
    moves = [named.get(word, HIDDEN) for word in words]
    clue = memory.clue_of(asked.opened(moves), memory.layout.everyone)
    if not by_seat:
        bundles: CardSum = tuple((ballot.bundle, 1) for ballot in ballots)
        counts = Counter(card(move) for move in moves if move != HIDDEN)
        most = {card(move): counts[card(move)] + moves.count(HIDDEN) for move in named.values()}
        memory.observed.limits.append(Limit(bundles, counts, most, clue))
        return [(move, ()) for move in moves]
    for ballot, move, legal in zip(ballots, moves, possible, strict=True):
        if move not in legal:
            raise IllegalMove(f"p{ballot.menu.turn} can't have chosen {move!r}", list(legal))
        if ballot.move == HIDDEN:
            _settle(memory, ballot, move, clue)
    return [ballot.menu.answer(move, memory.layout) for ballot, move in zip(ballots, moves, strict=True)]
