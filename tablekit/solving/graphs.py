"""A game as a networkx graph: the tree of its histories, or its positions."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from random import Random
from typing import Any

import networkx as nx

from tablekit._util.arguments import whole
from tablekit.core import walks
from tablekit.core.errors import OutOfReach
from tablekit.core.policies import Policies, Profile, profile
from tablekit.core.protocol import CHANCE, Game, State
from tablekit.solving.positions import Positions, restarting
from tablekit.solving.profiles import Number, first_state, model, move_odds

MOST_HISTORIES = 100_000
MOST_POSITIONS = 50_000
ADVICE = (
    "Ask for a part with max_nodes=1000, or with depth=3 and samples=3; start from a later state, such as "
    "game.deal(seed=0); browse it with tk.explore; or take a game from tk.small_game, with merge=True"
)


@restarting
def state_graph(
    start: Game | State,
    *,
    merge: bool = False,
    depth: int | None = None,
    max_nodes: int | None = None,
    samples: int | None = None,
    seed: int = 0,
    policy: Policies = None,
) -> nx.DiGraph[int]:
    """The states that can follow from the start of a game, or from a state.

    This is the tree of histories, a DiGraph. With `merge`, equal positions share a node: a MultiDiGraph, which may
    have cycles. Nodes are numbered breadth first from 0, the root, and edges come in the order of the moves.

    `depth` and `max_nodes` cut the graph. With `samples`, a chance step that has more outcomes shows only that many,
    drawn by `seed`. Without `max_nodes`, a graph that is infinite or very large raises OutOfReach.

    Each node has
        state            the State; when merged, the first one found
        turn             a seat, CHANCE, or None when the game is over
        payoffs          one for each seat; () until the game is over
        depth            steps from the root
        frontier         whether some of its moves are left out
        information_set  in the tree only: the mover's View, which has a `label`; None where no seat moves
    Each edge has
        move             its phrase
        probability      chance's, or the mover's under `policy`, by default uniform; None if sampled
        sampled          whether it is one of a sample of chance's outcomes
    `graph.graph` has `game`, `root`, `merged`, `cut`, `model` (the policy in words) and `name`, which tells of a cut.

    >>> len(state_graph(tk.game("kuhn"), depth=1))
    7
    """
    root = first_state(start)
    policies = profile(policy, root.game)
    depth = None if depth is None else whole("depth", depth, 0)
    samples = None if samples is None else whole("samples", samples, 1)
    most = MOST_POSITIONS if merge else MOST_HISTORIES
    limit = most if max_nodes is None else whole("max_nodes", max_nodes, 1)

    graph: nx.DiGraph[int] = nx.MultiDiGraph() if merge else nx.DiGraph()
    graph.add_node(0, **_attributes(root, 0, merge))
    found = Positions(root, limit, merge)
    rng, guarded = Random(seed), max_nodes is None and not merge
    unsurveyed, check_at = guarded and samples is None, 8
    for node, state in found.walk("Building the graph"):
        here = graph.nodes[node]
        if state.turn is None:
            continue
        if here["depth"] == depth or (len(graph) == max_nodes and not merge):
            here["frontier"] = True
            continue
        if guarded and depth is None and here["depth"] > check_at:
            walks.check_line(list(_line(graph, node)), f"Join equal positions with merge=True. {ADVICE}")
            check_at = min(2 * check_at, walks.DEEPEST)
        whole_step = state.turn == CHANCE and max_nodes is None and samples is None
        branches = walks.outcomes(state, limit, ADVICE) if whole_step else _branches(state, policies, samples, rng)
        for move, probability in branches:
            after = state.after(move)
            if (child := found.add(after)) is None:
                if max_nodes is None:
                    raise OutOfReach(f"the graph of {root.game.name} is over the limit of {limit:,} nodes. {ADVICE}")
                here["frontier"] = True
                break
            if child == len(graph):
                graph.add_node(child, **_attributes(after, here["depth"] + 1, merge))
            graph.add_edge(node, child, move=move, probability=probability, sampled=probability is None)
            here["frontier"] |= probability is None
            if unsurveyed and child == walks.SURVEY_AT:
                walks.survey(root, limit, ADVICE, depth)

    frontier = sum(here["frontier"] for here in graph.nodes.values())
    name = f"{root.game.name}: {'positions' if merge else 'histories'}"
    name += f", cut: moves are left out at {frontier:,} of the nodes" if frontier else ""
    graph.graph.update(game=root.game, root=0, merged=merge, cut=frontier > 0, model=model(policies), name=name)
    return graph


def _attributes(state: State, depth: int, merge: bool) -> dict[str, Any]:
    found: dict[str, Any] = {"state": state, "turn": state.turn, "payoffs": state.payoffs}
    found |= {"depth": depth, "frontier": False}
    if not merge:
        found["information_set"] = None if state.turn in (None, CHANCE) else state.view(state.turn)
    return found


def _branches(state: State, policies: Profile, samples: int | None, rng: Random) -> Iterator[tuple[str, Number | None]]:
    if state.turn != CHANCE:
        yield from move_odds(policies, state).items()
    elif samples is None or len(list(islice(state.chances(), samples + 1))) <= samples:
        yield from state.chances()
    else:
        drawn: dict[str, None] = {}
        for _ in range(20 * samples):
            if len(drawn) < samples:
                drawn[state.roll(rng)] = None
        yield from drawn.items()


def _line(tree: nx.DiGraph[int], node: int) -> Iterator[State]:
    while True:
        yield tree.nodes[node]["state"]
        if node == 0:
            return
        (node,) = tree.predecessors(node)
