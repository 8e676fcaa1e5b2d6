"""All that a game's rules need, in one import. The games that come with tablekit are written with it."""

from tablekit._util.arguments import whole
from tablekit.core.cardgame import CardGame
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
from tablekit.core.narration import latest
from tablekit.core.protocol import Result
from tablekit.core.scene import Badge, Scene, Tally, Token, Track, pot
from tablekit.core.seating import listing, others, per_seat, seat_list
from tablekit.core.table.events import Step
from tablekit.core.table.layout import Card, Zone
from tablekit.core.table.offers import Offer
from tablekit.core.table.verbs import Part, Rule, Table, Then
from tablekit.core.table.view import TableView

__all__ = ["Card", "CardGame", "Offer", "Zone", "whole"]
__all__ += ["Badge", "Scene", "Tally", "Token", "Track", "pot"]  # for drawing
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
