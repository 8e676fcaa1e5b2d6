"""Arguments about what other seats know. They know what follows from the things that they are sure to have seen."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from tablekit.core.facts import Common, Fact, Knows
from tablekit.core.protocol import Game
from tablekit.knowledge.proof.bounds import Bounds
from tablekit.knowledge.proof.grounds import Basis, Ground, Grounds
from tablekit.knowledge.proof.piles import Pile, Piles
from tablekit.knowledge.proof.search import Search

Seats = tuple[int | None, ...]


def knowers(fact: Fact, game: Game) -> tuple[Seats, Fact]:
    """All the seats in a chain of "knows that", and the fact at its end."""
    seats: dict[int | None, None] = {}
    while isinstance(fact, Knows | Common):
        seats |= dict.fromkeys(game.seats if fact.seats is None else fact.seats)
        fact = fact.fact
    return tuple(seats), fact


def seen_by(piles: Piles, seats: Seats) -> dict[Pile, int]:
    """The piles that each of these seats has seen, with the step by which all had."""
    observed = piles.observed
    each: list[dict[Pile, int]] = []
    for seat in seats:
        seen = {pile: pile.since for pile in piles.all if pile.zone and seat in piles.layout.viewers[pile.zone]}
        for step, end in enumerate(observed.sights_by_step):
            for who, cards in observed.sights[observed.sights_by_step[step - 1] if step else 0 : end]:
                if seat in who and (pile := piles.find(cards, step)):
                    seen.setdefault(pile, step)
        each.append(seen)
    return {pile: max(seen[pile] for seen in each) for pile in each[0] if all(pile in seen for seen in each)}


def as_they_see_it(own: Search, seats: Seats) -> Search:
    """A search that uses only what these seats saw together. What one of their piles held, this seat must know."""
    piles = own.piles
    audiences = piles.observed.audiences
    clues = {None, *(clue for clue, audience in audiences.items() if all(seat in audience for seat in seats))}
    shared = seen_by(piles, seats)

    def observe(grounds: Grounds, bounds: Bounds) -> None:
        for ground in *grounds.of_clues(clues), *grounds.in_sight([None]):
            bounds.add(ground)
        mine = own.bounds(grounds.cards)
        mine.spread()
        for (count, _), bound in mine.known.items():
            pile, card = piles.cells[count]
            if pile in shared:
                sight = Ground(bound.inequality, Basis.SHARED, shared[pile], 0.5, pile=pile, card=card, seats=seats)
                bounds.add(sight, (bound,))

    return Search(own.view, piles, observe, own.inferences)


def sightings(piles: Piles, seat: int | None, asked: Sequence[Pile]) -> list[tuple[Pile, int]] | None:
    """The piles that the seat saw, and when, from which it can add up these. None if those are not enough."""
    seen = seen_by(piles, (seat,))

    def made_of(pile: Pile) -> Iterator[Pile]:
        waiting = [pile]
        for part in waiting:
            is_public = (
                part.bundle and part.bundle.cards and None in piles.observed.audiences.get(part.bundle.clue or -1, ())
            )
            if part in seen or not part.parts:
                yield from () if is_public or part.is_start else (part,)
            else:
                waiting += [earlier for earlier, _ in part.parts]

    found = list(dict.fromkeys(part for pile in asked for part in made_of(pile)))
    return [(pile, seen[pile]) for pile in found] if all(pile in seen for pile in found) else None
