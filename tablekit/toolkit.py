"""All that a game's rules need, in one import. The games that come with tablekit are written with it."""

from tablekit._util.arguments import whole
from tablekit.core.cardgame import CardGame, TableView
from tablekit.core.facts import (
    All,
    AnyOf,
    Fact,
    common,
    count,
    everyone_knows,
    holds,
    knows,
    knows_whether,
    knows_which,
)
from tablekit.core.protocol import Result, seat_name
from tablekit.core.scene import Badge, Scene, Token, Track, ZoneSum, pot
from tablekit.core.seating import listing, others, per_seat, seat_list
from tablekit.core.table.events import Chose, Counted, Event, Found, Got, Pairs, Read, Said, Saw, Shed, Step, Told
from tablekit.core.table.layout import Card, Zone
from tablekit.core.table.menus import Menu
from tablekit.core.table.offers import Offer
from tablekit.core.table.verbs import Part, Rule, Table, Then

__all__ = ["Card", "CardGame", "Menu", "Offer", "Zone", "whole"]
__all__ += ["Badge", "Scene", "ZoneSum", "Token", "Track", "pot"]  # for drawing
__all__ += ["Part", "Result", "Rule", "Step", "Table", "TableView", "Then"]  # for annotations
__all__ += [
    "All",
    "AnyOf",
    "Fact",
    "common",
    "count",
    "everyone_knows",
    "holds",
    "knows",
    "knows_whether",
    "knows_which",
]
__all__ += ["latest", "listing", "others", "per_seat", "seat_list"]
__all__ += ["Chose", "Counted", "Event", "Found", "Got", "Pairs", "Read", "Said", "Saw", "Shed", "Told"]  # of a step


def latest(view: TableView, verb: str) -> tuple[str, str]:
    """The last move with some verb, which a prompt may name as its cause.

    Parameters
    ----------
    view : TableView
    verb : str

    Returns
    -------
    tuple of str
        Who made the move, and the rest of its words.

    Examples
    --------
    >>> latest(tk.game("cluedo").deal().after("suggest plum rope hall").view(1), "suggest")
    ('p0', 'plum rope hall')
    """
    step = next(step for step in reversed(view.steps) if step.move.split()[0] == verb)
    return seat_name(step.turn), step.move.partition(" ")[2]
