"""Facts and reasons in the words of the table: zones and cards as they are called there."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from tablekit.core.cardgame import CardGame
from tablekit.core.facts import All, AnyOf, AtLeast, Common, Fact, Knows, Not
from tablekit.core.flow import Limit
from tablekit.core.narration import names, sentence
from tablekit.core.protocol import Game, seat_name
from tablekit.core.seating import listing, seat_list
from tablekit.core.state import TableState

BOUNDS = {1: "at least", 0: "exactly", -1: "at most"}


class Reason(NamedTuple):
    """One step of an argument. It was seen at `step`, or follows from the reasons numbered in `premises`, from 1.

    `cards` are the zones and cards that it speaks of. To check it: `clues` and the premises force its `limits`.
    """

    sentence: str
    step: int
    premises: tuple[int, ...] = ()
    cards: tuple[tuple[str, str], ...] = ()
    clues: tuple[int, ...] = ()
    limits: tuple[Limit, ...] = ()


def cells_of(fact: Fact) -> tuple[tuple[str, str], ...]:
    """The zones and cards that a fact speaks of."""
    atoms = (atom for atom in fact.walk() if isinstance(atom, AtLeast))
    return tuple(dict.fromkeys((zone, card) for atom in atoms for zone, card, _ in atom.terms))


def in_words(fact: Fact, game: Game) -> str:
    """A fact that has been given words of its own keeps them, but for the parts of it that they quote."""
    inner = fact.fact if isinstance(fact, Not) else fact
    if not isinstance(game, CardGame) or (fact.text and fact.text in game.facts()):
        return str(fact)
    if isinstance(inner, AtLeast) and len(inner.terms) == 1 and inner.terms[0][2] == 1 and inner.least > 0:
        ((zone, card, _),) = inner.terms
        sign, copies = (1, inner.least) if inner is fact else (-1, inner.least - 1)
        return holding(game, [zone], [card], sign, copies)
    match fact:
        case All((AtLeast(((zone, card, 1),) as terms, least), Not(AtLeast(same, beyond)))) if (same, beyond) == (
            terms,
            least + 1,
        ):
            return holding(game, [zone], [card], 0, least)
    if words := fact.text:
        for part in list(fact.walk())[1:]:
            if str(part) in words:
                words = words.replace(str(part), in_words(part, game))
        return words
    parts = [in_words(part, game) for part in fact.inner()]
    match fact:
        case All() | AnyOf() if parts:
            mixed = [isinstance(part, All | AnyOf) and type(part) is not type(fact) for part in fact.inner()]
            grouped = [f"({words})" if apart else words for words, apart in zip(parts, mixed, strict=True)]
            return (" and " if isinstance(fact, All) else " or ").join(grouped)
        case Not(Knows((seat,), known)):
            return f"{seat_name(seat)} does not know that {in_words(known, game)}"
        case Not():
            return f"it is not so that {parts[0]}"
        case Knows(seats):
            who = "everyone" if seats is None else listing([seat_name(seat) for seat in seats])
            return f"{who} {'know' if seats and seats[1:] else 'knows'} that {parts[0]}"
        case Common(seats):
            return f"it is common knowledge{'' if seats is None else f' among {seat_list(seats)}'} that {parts[0]}"
    return str(fact)


def whereabouts(state: TableState, zones: Iterable[str]) -> list[str]:
    """A sentence on what each of these zones holds."""
    return [sentence(f"{place_title(state.game, zone)}: {names(state.game, state.cards(zone))}") for zone in zones]


def place_title(game: CardGame, place: str) -> str:
    title, number = game.layout.zone(place).title, place.partition("#")[2]
    return f"card {number} of {title}" if number else title


@lru_cache(16)
def _single(game: CardGame) -> frozenset[str]:
    """The zones that are their one card, as a role is and a hand is not."""
    dealt = game.deal()
    zones = game.layout.zones.values()
    return frozenset(zone.name for zone in zones if len(dealt.cards(zone.name)) == 1 and zone.kind != "hand")


def holding(
    game: CardGame, places: Sequence[str], cards: Sequence[str], sign: int, copies: int, step: int | None = None
) -> str:
    """That each place holds so many, by a sign of `BOUNDS`, of each card, now or after a step."""
    subject = listing([place_title(game, place) for place in places])
    names = listing([game.card(card).name for card in cards], "and" if copies else "or")
    several = len(places) > 1 or ("#" not in places[0] and subject.endswith("s"))
    if copies == (sign > 0) and all("#" in place or place in _single(game) for place in places):
        verb = ("are" if several else "is") if step is None else ("were" if several else "was")
        words = f"{subject} {verb} {names}" if copies else f"{subject} {verb} not {names}"
    else:
        verb = "held" if step is not None else "hold" if several else "holds"
        amount = {(1, 1): "", (-1, 0): "no "}.get((sign, copies), f"{BOUNDS[sign]} {copies} ")
        words = f"{subject} {verb} {amount}{names}"
    return words if step is None else f"after step {step} {words}"
