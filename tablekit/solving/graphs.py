"""A game as a networkx graph: the tree of its histories, its positions, or the information sets of one seat."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from random import Random
from typing import Any

import networkx as nx

from tablekit._util.arguments import whole
from tablekit.core import walks
from tablekit.core.errors import OutOfReach
from tablekit.core.policies import Policies, Profile, profile
from tablekit.core.protocol import CHANCE, Game, State, View, seat_name
from tablekit.core.seats import player_names
from tablekit.language.checks import read_seat
from tablekit.solving.graph_words import as_plain_data
from tablekit.solving.positions import Positions, restarting
from tablekit.solving.profiles import Number, first_state, model, move_odds
from tablekit.solving.seat_graphs import seat_graph

MOST_HISTORIES = 100_000
MOST_POSITIONS = 50_000
SPECTATOR = "spectator"
ADVICE = (
    "Ask for the game as one seat sees it, with seen_by=0; or for a part, with max_nodes=1000, or with depth=3 and "
    "samples=3; start from a later state, such as game.deal(seed=0); browse it with tk.explore; or take a game from "
    "tk.small_game, with merge=True"
)


def state_graph(
    start: Game | State | View,
    *,
    seen_by: int | str | None = None,
    merge: bool = False,
    depth: int | None = None,
    max_nodes: int | None = None,
    samples: int | None = None,
    seed: int = 0,
    policy: Policies = None,
    names: Sequence[str] | None = None,
    plain: bool = False,
) -> nx.DiGraph[int]:
    """Build the graph of what can follow, from the start of a game, from a state or from a seat's view.

    By default this is the tree of histories. Nodes are numbered breadth first from 0, the root.

    Parameters
    ----------
    start : Game, State or View
        A view gives the game as its seat sees it.
    seen_by : int or str, optional
        A seat, a player's name or "spectator". The nodes are then that seat's information sets, and the edges what it
        observes. A graph that is too large to give whole is cut near the present.
    merge : bool
        Let equal positions share a node. The result is a MultiDiGraph, which may have cycles.
    depth, max_nodes : int, optional
        Cut the graph there. Without them, histories or positions that are endless or too many raise OutOfReach.
    samples : int, optional
        Show only so many outcomes of a chance step or, for one seat, of one move.
    seed : int
        It fixes every sample.
    policy : function, bot's name, list or dict, optional
        The model of play behind the edges' probabilities. By default every seat plays evenly.
    names : list of str, optional
        The players' names.
    plain : bool
        Give only text, numbers and booleans as attributes, so that networkx can write the graph as GraphML, GEXF or
        node-link JSON.

    Returns
    -------
    networkx.DiGraph
        A node has `turn`, `payoffs`, `depth`, `options` (its number of edges) and `frontier` (whether some are left
        out). It has its `state`, except in one seat's graph, and an `information_set`, except among merged positions.
        An edge has `move`, `probability` and `sampled`. The manual's page on graphs describes them all.

    Examples
    --------
    >>> kuhn = tk.game("kuhn")
    >>> len(tk.state_graph(kuhn))
    55
    >>> graph = tk.state_graph(kuhn, seen_by=0)
    >>> [graph.nodes[node]["information_set"].label for node in graph[0]]
    ['j', 'k', 'q']
    """
    game = start.game if isinstance(start, View) else first_state(start).game
    names = player_names(game, names)
    policies = profile(policy, game, names)
    depth = None if depth is None else whole("depth", depth, 0)
    samples = None if samples is None else whole("samples", samples, 1)
    max_nodes = None if max_nodes is None else whole("max_nodes", max_nodes, 1)
    seed = whole("seed", seed)

    if seen_by is None and not isinstance(start, View):
        graph = _graph_of_states(first_state(start), policies, merge, depth, max_nodes, samples, seed)
        graph.graph["seen_by"] = None
        kind = "positions" if merge else "histories"
    else:
        seat = _onlooking_seat(start, seen_by, game, names)
        if merge:
            raise ValueError("a seat remembers how it came to a position, so its graph can't be merged")
        graph = seat_graph(start, seat, policies, depth=depth, max_nodes=max_nodes, samples=samples, seed=seed)
        graph.graph["seen_by"] = SPECTATOR if seat is None else seat
        kind = f"as {seat_name(seat)} sees it"

    for node, options in graph.out_degree:
        graph.nodes[node]["options"] = options
    frontier = sum(here["frontier"] for here in graph.nodes.values())
    name = f"{game.name}: {kind}" + (f", cut: moves are left out at {frontier:,} of the nodes" if frontier else "")
    graph.graph.update(game=game, root=0, merged=bool(merge), cut=frontier > 0, model=model(policies), name=name)
    if plain:
        return as_plain_data(graph, names)
    graph.graph.update(names=names, policy=policies if any(policies) else None)
    return graph


def whole_graph(start: State, most: int, policy: Policies = None) -> nx.DiGraph[int] | None:
    """All that can follow, if it has at most so many nodes: the tree, or the positions if play can go round a loop."""
    for merge in False, True:
        graph = state_graph(start, merge=merge, max_nodes=most, policy=policy)
        if not graph.graph["cut"]:
            return None if merge and nx.is_directed_acyclic_graph(graph) else graph
    return None


def _onlooking_seat(
    start: Game | State | View, seen_by: int | str | None, game: Game, names: Sequence[str]
) -> int | None:
    seat = None if seen_by == SPECTATOR else read_seat(seen_by, game, names)
    if not isinstance(start, View):
        return seat
    if seen_by is not None and seat != start.seat:
        raise ValueError(f"this is the view of {seat_name(start.seat)}, which can't say what {seat_name(seat)} sees")
    return start.seat


@restarting
def _graph_of_states(
    root: State,
    policies: Profile,
    merge: bool,
    depth: int | None,
    max_nodes: int | None,
    samples: int | None,
    seed: int,
) -> nx.DiGraph[int]:
    limit = max_nodes or (MOST_POSITIONS if merge else MOST_HISTORIES)
    graph: nx.DiGraph[int] = nx.MultiDiGraph() if merge else nx.DiGraph()
    graph.add_node(0, **state_node(root, 0, merge))
    found = Positions(root, limit, merge)
    rng = Random(seed)
    may_be_endless = max_nodes is None and not merge
    check_at = 8
    for node, state in found.walk("Building the graph"):
        here = graph.nodes[node]
        if state.turn is None:
            continue
        if here["depth"] == depth or (len(graph) == max_nodes and not merge):
            here["frontier"] = True
            continue
        if may_be_endless and depth is None and here["depth"] > check_at:
            walks.check_line(list(_line(graph, node)), f"Join equal positions with merge=True. {ADVICE}")
            check_at = min(2 * check_at, walks.DEEPEST)
        whole_step = state.turn == CHANCE and max_nodes is None and samples is None
        branches = walks.outcomes(state, limit, ADVICE) if whole_step else _branches(state, policies, samples, rng)
        for move, probability in branches:
            after = state.after(move)
            child = found.add(after)
            if child is None:
                if max_nodes is None:
                    raise OutOfReach(f"the graph of {root.game.name} is over the limit of {limit:,} nodes. {ADVICE}")
                here["frontier"] = True
                break
            if child == len(graph):
                graph.add_node(child, **state_node(after, here["depth"] + 1, merge))
            graph.add_edge(node, child, move=move, probability=probability, sampled=probability is None)
            here["frontier"] |= probability is None
            if may_be_endless and samples is None and child == walks.SURVEY_AT:
                walks.survey(root, limit, ADVICE, depth)
    return graph


def state_node(state: State, depth: int, merge: bool = False) -> dict[str, Any]:
    node: dict[str, Any] = {"state": state, "turn": state.turn, "payoffs": state.payoffs}
    node |= {"depth": depth, "frontier": False}
    if not merge:
        node["information_set"] = None if state.turn in (None, CHANCE) else state.view(state.turn)
    return node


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
