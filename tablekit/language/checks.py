"""A fact that names no real zone, card or seat is refused, so that a slip never reads as "impossible"."""

from collections.abc import Sequence

from tablekit.core.facts import AtLeast, Common, Fact, Knows, as_fact
from tablekit.core.protocol import Game
from tablekit.language.queries import check_card, query


def checked(thing: object, game: Game, names: Sequence[str] = (), seat: int | None = None) -> Fact:
    """The fact that an argument stands for: a fact, a function of a state, or a query's text as `seat` asks it."""
    if isinstance(thing, str):
        return query(thing, game, names, seat=seat)
    fact = as_fact(thing)
    for part in fact.walk():
        if isinstance(part, Knows | Common):
            for seat in part.seats or ():
                game.check_seat(seat)
        elif isinstance(part, AtLeast):
            for zone, card, _ in part.terms:
                check_card(game, zone, card)
    return fact
