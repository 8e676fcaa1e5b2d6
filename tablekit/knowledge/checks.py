"""A fact that names no real zone, card or seat is refused, so that a slip never reads as "impossible"."""

from tablekit.core.facts import AtLeast, Common, Fact, Knows, as_fact
from tablekit.core.protocol import Game
from tablekit.knowledge.queries import check_card, query


def checked(thing: object, game: Game) -> Fact:
    """The fact that this is. Text is read as a query."""
    if isinstance(thing, str):
        return query(thing, game)
    fact = as_fact(thing)
    for part in fact.walk():
        if isinstance(part, Knows | Common):
            for seat in part.seats or ():
                game.check_seat(seat)
        elif isinstance(part, AtLeast):
            for zone, card, _ in part.terms:
                check_card(game, zone, card)
    return fact
