"""A fact that names no real zone, card or seat is refused, so that a slip never reads as "impossible"."""

from tablekit.core.cardgame import CardGame
from tablekit.core.errors import unknown
from tablekit.core.facts import AtLeast, Common, Fact, Knows, as_fact
from tablekit.core.protocol import Game


def checked(thing: object, game: Game) -> Fact:
    """The fact that this is. Text is read as a query."""
    if isinstance(thing, str):
        from tablekit.knowledge.queries import query

        return query(thing, game)
    fact = as_fact(thing)
    for part in fact.walk():
        if isinstance(part, Knows | Common):
            for seat in part.seats or ():
                game.check_seat(seat)
        elif isinstance(part, AtLeast):
            for zone, card, _ in part.terms:
                _check(game, zone, card)
    return fact


def _check(game: Game, zone: str, card: str) -> None:
    if not isinstance(game, CardGame):
        raise ValueError(f"{game.name} is not played on the card table, so it has no zones: use tk.fact(predicate)")
    layout = game.layout
    sort = layout.zone(zone).sort
    if not isinstance(card, str):
        raise ValueError(f"a card is one word in quotes, not {card!r}; for several, use tk.count or join facts with |")
    if card not in layout.copies and card not in game.faces:
        raise ValueError(unknown("card", card, layout.kinds(zone)))
    if layout.sort_of.get(card, sort) != sort:
        owner = layout.zone(zone).owner
        homes = [z for z in layout.zones.values() if z.sort == layout.sort_of[card]]
        home = min(homes, key=lambda z: z.owner != owner)
        raise ValueError(f"{card} never lies in {zone}; did you mean {home.name!r}?")
