"""A fact that names no real zone, card or seat is refused, so that a slip never reads as "impossible"."""

from collections.abc import Sequence

from tablekit.core.errors import unknown
from tablekit.core.facts import AtLeast, Common, Fact, Knows, as_fact
from tablekit.core.protocol import Game, seat_name
from tablekit.language.queries import check_card, query
from tablekit.language.vocabulary import Vocabulary


def checked(thing: object, game: Game, names: Sequence[str] = (), seat: int | None = None) -> Fact:
    """The fact that an argument stands for: a fact, a function of a state, or a query's text as `seat` asks it."""
    if isinstance(thing, str):
        return query(thing, game, names, seat=seat)
    fact = as_fact(thing)
    for part in fact.walk():
        if isinstance(part, Knows | Common):
            for knower in part.seats or ():
                game.check_seat(knower)
        elif isinstance(part, AtLeast):
            for zone, card, _ in part.terms:
                check_card(game, zone, card)
    return fact


def read_seat(seat: int | str | None, game: Game, names: Sequence[str] = ()) -> int | None:
    """The seat that an argument stands for: its number, "p1", a player's name, or None for a spectator."""
    if not isinstance(seat, str):
        game.check_seat(seat)
        return seat
    found = list(names).index(seat) if seat in names else Vocabulary(game, names).seat(seat)
    if found is None:
        raise ValueError(unknown("player", seat, names or map(seat_name, game.seats)))
    return found
