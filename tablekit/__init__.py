"""Learn and study hidden-information games: rules written once, with views, beliefs, graphs and widgets."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from tablekit.core.cardgame import CardGame
from tablekit.core.errors import IllegalMove, OutOfReach
from tablekit.core.facts import Fact, common, count, everyone_knows, fact, holds, knows, knows_whether
from tablekit.core.policies import BotNames
from tablekit.core.protocol import CHANCE, Drawn, Game, Result, State, View
from tablekit.core.table.layout import Card, Zone
from tablekit.core.table.offers import Offer
from tablekit.games import game, list_games

__version__ = "0.1.0"

# Each name loads its module on first use, so that `import tablekit` needs no NumPy, plotly or ipywidgets.
_LAZY = {
    "belief": "knowledge.beliefs",
    "belief_records": "knowledge.records",
    "knowledge_records": "knowledge.records",
    "leak_records": "knowledge.records",
    "query": "language.queries",
    "in_words": "language.wording",
    "truth": "knowledge.nested",
    "Replay": "replay.tree",
    "ReplayError": "replay.errors",
    "FileChanged": "replay.errors",
    "Node": "replay.nodes",
    "Claim": "replay.nodes",
    "Question": "replay.nodes",
    "read": "replay.files",
    "read_efg": "interop.efg",
    "write_efg": "interop.efg_writer",
    "from_openspiel": "interop.openspiel",
    "state_graph": "solving.graphs",
    "equilibria": "solving.equilibrium.enumeration",
    "Equilibria": "solving.equilibrium.enumeration",
    "Equilibrium": "solving.equilibrium.enumeration",
    "check_equilibrium": "solving.equilibrium.verdicts",
    "EquilibriumCheck": "solving.equilibrium.verdicts",
    "Solution": "solving.equilibrium.solver",
    "Strategy": "solving.equilibrium.strategies",
    "StrategyTable": "solving.equilibrium.strategies",
    "Beliefs": "solving.equilibrium.strategies",
    "BestResponse": "solving.equilibrium.responses",
    "solve": "solving.equilibrium.solver",
    "verify": "verification.verifier",
    "TableState": "core.cardgame",
    "TableView": "core.cardgame",
    "Step": "core.table.events",
    "Count": "core.facts",
    "RulesCard": "games.reference",
    "Verification": "verification.verifier",
    "Fault": "verification.inspection",
    "bot": "bots.included",
    "simulate": "analysis.simulation",
    "train": "bots.training",
    "habits": "bots.habits",
    "Bot": "bots.included",
    "Model": "bots.models",
    "Habit": "bots.habits",
    "Habits": "bots.habits",
    "fairness": "analysis.fairness",
    "Fairness": "analysis.fairness",
    "Simulation": "analysis.simulation",
    "Comparison": "analysis.comparisons",
    "plot_fairness": "figures.wins_figure",
    "fit": "bots.fitting",
    "read_model": "bots.models",
    "review": "analysis.review.reviews",
    "Review": "analysis.review.reviews",
    "Decision": "analysis.review.decisions",
    "CriticalMoment": "analysis.review.moments",
    "PlayerReport": "analysis.review.reports",
    "TurningPoint": "analysis.review.reports",
    "watch": "ui.viewer.widget",
    "Viewer": "ui.viewer.widget",
    "play": "ui.play.widget",
    "Play": "ui.play.widget",
    "host": "ui.classroom.hosting",
    "Host": "ui.classroom.hosting",
    "Reveal": "ui.classroom.screens.reveal",
    "ClassPlay": "ui.classroom.screens.class_play",
    "explore": "ui.explorer.widget",
    "Explorer": "ui.explorer.widget",
    "win_probabilities": "solving.outcomes",
    "expected_payoffs": "solving.outcomes",
    "nash_conv": "solving.equilibrium.responses",
    "best_response": "solving.equilibrium.responses",
    "exploitability": "solving.equilibrium.responses",
    "compare": "analysis.comparisons",
    "rules_card": "games.reference",
    "small_game": "games",
    "small_scene": "games.scenes",
    "plot_belief": "figures.heatmap",
    "plot_tree": "figures.tree_figure",
    "plot_worlds": "figures.worlds_figure",
    "plot_uncertainty": "figures.timelines",
    "plot_fact": "figures.timelines",
    "plot_knowledge": "figures.timelines",
    "plot_leaks": "figures.leaks",
    "plot_information_set": "figures.information_set",
    "plot_whereabouts": "figures.information_set",
    "Belief": "knowledge.beliefs",
    "Why": "knowledge.proof.reasons",
    "Reason": "knowledge.proof.steps",
    "Odds": "knowledge.proof.telling.chances",
    "Estimate": "knowledge.estimates",
    "Part": "knowledge.splits",
    "Split": "knowledge.splits",
    "plot_review": "figures.review_figure",
    "plot_wins": "figures.wins_figure",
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

# Type checkers see real imports and no __getattr__, so they know each name's type and catch a misspelt one.
if TYPE_CHECKING:
    from tablekit.analysis.comparisons import Comparison as Comparison
    from tablekit.analysis.comparisons import compare as compare
    from tablekit.analysis.fairness import Fairness as Fairness
    from tablekit.analysis.fairness import fairness as fairness
    from tablekit.analysis.review.decisions import Decision as Decision
    from tablekit.analysis.review.moments import CriticalMoment as CriticalMoment
    from tablekit.analysis.review.reports import PlayerReport as PlayerReport
    from tablekit.analysis.review.reports import TurningPoint as TurningPoint
    from tablekit.analysis.review.reviews import Review as Review
    from tablekit.analysis.review.reviews import review as review
    from tablekit.analysis.simulation import Simulation as Simulation
    from tablekit.analysis.simulation import simulate as simulate
    from tablekit.bots.fitting import fit as fit
    from tablekit.bots.habits import Habit as Habit
    from tablekit.bots.habits import Habits as Habits
    from tablekit.bots.habits import habits as habits
    from tablekit.bots.included import Bot as Bot
    from tablekit.bots.included import bot as bot
    from tablekit.bots.models import Model as Model
    from tablekit.bots.models import read_model as read_model
    from tablekit.bots.training import train as train
    from tablekit.core.cardgame import TableState as TableState
    from tablekit.core.cardgame import TableView as TableView
    from tablekit.core.facts import Count as Count
    from tablekit.core.table.events import Step as Step
    from tablekit.figures.heatmap import plot_belief as plot_belief
    from tablekit.figures.information_set import plot_information_set as plot_information_set
    from tablekit.figures.information_set import plot_whereabouts as plot_whereabouts
    from tablekit.figures.leaks import plot_leaks as plot_leaks
    from tablekit.figures.review_figure import plot_review as plot_review
    from tablekit.figures.timelines import plot_fact as plot_fact
    from tablekit.figures.timelines import plot_knowledge as plot_knowledge
    from tablekit.figures.timelines import plot_uncertainty as plot_uncertainty
    from tablekit.figures.tree_figure import plot_tree as plot_tree
    from tablekit.figures.wins_figure import plot_fairness as plot_fairness
    from tablekit.figures.wins_figure import plot_wins as plot_wins
    from tablekit.figures.worlds_figure import plot_worlds as plot_worlds
    from tablekit.games import small_game as small_game
    from tablekit.games.reference import RulesCard as RulesCard
    from tablekit.games.reference import rules_card as rules_card
    from tablekit.games.scenes import small_scene as small_scene
    from tablekit.interop.efg import read_efg as read_efg
    from tablekit.interop.efg_writer import write_efg as write_efg
    from tablekit.interop.openspiel import from_openspiel as from_openspiel
    from tablekit.knowledge.beliefs import Belief as Belief
    from tablekit.knowledge.beliefs import belief as belief
    from tablekit.knowledge.estimates import Estimate as Estimate
    from tablekit.knowledge.nested import truth as truth
    from tablekit.knowledge.proof.reasons import Why as Why
    from tablekit.knowledge.proof.steps import Reason as Reason
    from tablekit.knowledge.proof.telling.chances import Odds as Odds
    from tablekit.knowledge.records import belief_records as belief_records
    from tablekit.knowledge.records import knowledge_records as knowledge_records
    from tablekit.knowledge.records import leak_records as leak_records
    from tablekit.knowledge.splits import Part as Part
    from tablekit.knowledge.splits import Split as Split
    from tablekit.language.queries import query as query
    from tablekit.language.wording import in_words as in_words
    from tablekit.replay.errors import FileChanged as FileChanged
    from tablekit.replay.errors import ReplayError as ReplayError
    from tablekit.replay.files import read as read
    from tablekit.replay.nodes import Claim as Claim
    from tablekit.replay.nodes import Node as Node
    from tablekit.replay.nodes import Question as Question
    from tablekit.replay.tree import Replay as Replay
    from tablekit.solving.equilibrium.enumeration import Equilibria as Equilibria
    from tablekit.solving.equilibrium.enumeration import Equilibrium as Equilibrium
    from tablekit.solving.equilibrium.enumeration import equilibria as equilibria
    from tablekit.solving.equilibrium.responses import BestResponse as BestResponse
    from tablekit.solving.equilibrium.responses import best_response as best_response
    from tablekit.solving.equilibrium.responses import exploitability as exploitability
    from tablekit.solving.equilibrium.responses import nash_conv as nash_conv
    from tablekit.solving.equilibrium.solver import Solution as Solution
    from tablekit.solving.equilibrium.solver import solve as solve
    from tablekit.solving.equilibrium.strategies import Beliefs as Beliefs
    from tablekit.solving.equilibrium.strategies import Strategy as Strategy
    from tablekit.solving.equilibrium.strategies import StrategyTable as StrategyTable
    from tablekit.solving.equilibrium.verdicts import EquilibriumCheck as EquilibriumCheck
    from tablekit.solving.equilibrium.verdicts import check_equilibrium as check_equilibrium
    from tablekit.solving.graphs import state_graph as state_graph
    from tablekit.solving.outcomes import expected_payoffs as expected_payoffs
    from tablekit.solving.outcomes import win_probabilities as win_probabilities
    from tablekit.ui.classroom.hosting import Host as Host
    from tablekit.ui.classroom.hosting import host as host
    from tablekit.ui.classroom.screens.class_play import ClassPlay as ClassPlay
    from tablekit.ui.classroom.screens.reveal import Reveal as Reveal
    from tablekit.ui.explorer.widget import Explorer as Explorer
    from tablekit.ui.explorer.widget import explore as explore
    from tablekit.ui.play.widget import Play as Play
    from tablekit.ui.play.widget import play as play
    from tablekit.ui.viewer.widget import Viewer as Viewer
    from tablekit.ui.viewer.widget import watch as watch
    from tablekit.verification.inspection import Fault as Fault
    from tablekit.verification.verifier import Verification as Verification
    from tablekit.verification.verifier import verify as verify
else:

    def __getattr__(name: str) -> Any:
        if name not in _LAZY:
            raise AttributeError(f"module 'tablekit' has no attribute {name!r}")
        globals()[name] = value = getattr(import_module(f"tablekit.{_LAZY[name]}"), name)
        return value


def __dir__() -> list[str]:
    return sorted(__all__)


Drawn.painter = staticmethod(lambda thing: import_module("tablekit.display.notebook").html(thing))
BotNames.policy = staticmethod(lambda name, game: import_module("tablekit.bots.included").policy_named(name, game))
