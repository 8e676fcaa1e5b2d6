"""Learn and study hidden-information games: rules written once, with views, beliefs, graphs and widgets."""

from importlib import import_module
from typing import Any

from tablekit.core.cardgame import CardGame
from tablekit.core.errors import IllegalMove, OutOfReach
from tablekit.core.facts import Fact, common, count, everyone_knows, fact, holds, knows, knows_whether
from tablekit.core.layout import Card, Zone
from tablekit.core.menus import Offer
from tablekit.core.protocol import CHANCE, Drawn, Game, Result, State, View
from tablekit.games import game, list_games

__version__ = "0.1.0"

# Each name loads its module on first use, so that `import tablekit` needs no NumPy, plotly or ipywidgets.
_LAZY = {
    "belief": "knowledge.beliefs",
    "belief_records": "knowledge.records",
    "query": "knowledge.queries",
    "truth": "knowledge.nested",
    "Replay": "replay.tree",
    "ReplayError": "replay.errors",
    "read": "replay.files",
    "read_efg": "bridges.efg",
    "write_efg": "bridges.efg_writer",
    "from_openspiel": "bridges.openspiel",
    "state_graph": "analysis.graphs",
    "solve": "analysis.solver",
    "verify": "analysis.verification",
    "bot": "analysis.bots",
    "simulate": "analysis.simulation",
    "review": "analysis.reviews",
    "watch": "show.viewer",
    "play": "show.playing",
    "explore": "show.explorer",
    "win_probabilities": "analysis.outcomes",
    "expected_payoffs": "analysis.outcomes",
    "nash_conv": "analysis.responses",
    "best_response": "analysis.responses",
    "exploitability": "analysis.responses",
    "compare": "analysis.comparisons",
    "rules_card": "games.reference",
    "small_game": "games",
    "plot_belief": "show.heatmap",
    "plot_tree": "show.tree_figure",
    "plot_worlds": "show.worlds_figure",
    "plot_uncertainty": "show.timelines",
    "plot_fact": "show.timelines",
    "plot_knowledge": "show.timelines",
    "plot_review": "show.review_figure",
    "plot_wins": "show.wins_figure",
}

__all__ = [
    "CHANCE",
    "Card",
    "CardGame",
    "Fact",
    "Game",
    "IllegalMove",
    "Offer",
    "OutOfReach",
    "Result",
    "State",
    "View",
    "Zone",
    "common",
    "count",
    "everyone_knows",
    "fact",
    "game",
    "holds",
    "knows",
    "knows_whether",
    "list_games",
]
__all__ += list(_LAZY)


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'tablekit' has no attribute {name!r}")
    globals()[name] = value = getattr(import_module(f"tablekit.{_LAZY[name]}"), name)
    return value


def __dir__() -> list[str]:
    return sorted(__all__)


Drawn.painter = staticmethod(lambda thing: import_module("tablekit.show.display").html(thing))
