"""The game as one seat sees it: a node for each of its information sets, and an edge for each thing that it observes.

All the deals and hidden moves that the seat can't tell apart are one node, so near the present this graph is small in a
game of any size. It is built from the seat's view alone, and so depends on nothing that the seat can't see.
"""

from __future__ import annotations

from collections import Counter
from fractions import Fraction
from typing import Any

import networkx as nx

from tablekit._util.progress import tracked
from tablekit.core import walks
from tablekit.core.cardgame import TableView
from tablekit.core.errors import OutOfReach
from tablekit.core.policies import Profile
from tablekit.core.protocol import CHANCE, Game, State, View
from tablekit.core.table.events import notes_of
from tablekit.solving.observations import ADVICE, Observation, Onlooker, Situation

MOST_HISTORIES = 50_000
"""The graph is given whole if the histories behind it are no more than this."""
NEAR_DEPTH = 4
NEAR_NODES = 60
NEAR_SAMPLES = 4


def seat_graph(
    start: Game | State | View,
    seat: int | None,
    policies: Profile,
    *,
    depth: int | None,
    max_nodes: int | None,
    samples: int | None,
    seed: int,
) -> nx.DiGraph[int]:
    """With no limit given, the whole graph if it is small, and otherwise the part that is near the present."""
    onlooker = Onlooker(seat, policies, seed)
    root = _first_situation(start, onlooker)
    enough = None
    if depth is None and max_nodes is None and not _is_small(root, onlooker):
        depth = NEAR_DEPTH
        enough = NEAR_NODES

    graph: nx.DiGraph[int] = nx.DiGraph()
    graph.add_node(0, **seat_node(root, 0))
    situations = [root]
    for node, situation in tracked(enumerate(situations), "Building the graph"):
        here = graph.nodes[node]
        if situation.turn is None:
            continue
        if here["depth"] == depth or len(graph) >= (max_nodes or enough or MOST_HISTORIES):
            here["frontier"] = True
            continue
        found, complete = onlooker.next_observations(situation)
        situation.histories = None
        most = samples or (NEAR_SAMPLES if enough or not complete else len(found))
        kept = _thinned(found, most, situation)[: max_nodes and max_nodes - len(graph)]
        here["frontier"] = not complete or len(kept) < len(found)
        for observation in kept:
            child = len(graph)
            situations.append(observation.situation)
            graph.add_node(child, **seat_node(observation.situation, here["depth"] + 1))
            graph.add_edge(node, child, **_edge(observation))
    return graph


def seat_node(situation: Situation, depth: int) -> dict[str, Any]:
    return {
        "information_set": situation.view,
        "turn": situation.turn,
        "payoffs": situation.payoffs,
        "depth": depth,
        "frontier": False,
    }


def _edge(observation: Observation) -> dict[str, Any]:
    view = observation.situation.view
    return {
        "move": observation.move,
        "notes": tuple(notes_of(view.steps[-1])) if isinstance(view, TableView) else (),
        "probability": observation.probability,
        "sampled": observation.sampled,
    }


def _first_situation(start: Game | State | View, onlooker: Onlooker) -> Situation:
    if isinstance(start, View):
        return onlooker.situation_of(start)
    if isinstance(start, State) and start.history:
        return onlooker.situation_of(start.view(onlooker.seat))
    opening = start.start() if isinstance(start, Game) else start
    situation = onlooker.situation(opening)
    situation.histories = [(opening, Fraction(1))]
    return situation


def _is_small(root: Situation, onlooker: Onlooker) -> bool:
    try:
        root.histories = onlooker.histories(root)
        for state, _ in root.histories[:: 1 + len(root.histories) // 3]:
            walks.survey(state, MOST_HISTORIES // len(root.histories), ADVICE)
    except OutOfReach:
        return False
    return True


def _thinned(found: list[Observation], most: int, situation: Situation) -> list[Observation]:
    """At most so many observations for each move. A deal counts as one move, whatever the seat gets."""
    view = situation.view
    is_deal = isinstance(view, TableView) and situation.turn == CHANCE and len(view.expected()) == 1
    moves = ["" if is_deal else observation.move for observation in found]
    totals = Counter(moves)
    taken = Counter[str]()
    kept = []
    for move, observation in zip(moves, found, strict=True):
        taken[move] += 1
        if taken[move] <= most:
            kept.append(observation._replace(sampled=observation.sampled or totals[move] > most))
    return kept
