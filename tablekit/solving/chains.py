"""The expected score at the end of a Markov chain, with cycles or without."""

from fractions import Fraction
from heapq import heapify, heappop, heappush

import networkx as nx
import numpy as np

from tablekit._util.progress import tracked
from tablekit.solving.profiles import Number

Chain = list[dict[int, Number]]
"""For each node, the probability of each next node."""
Vector = list[Number]

EXACT_STEPS = 1_000_000
"""The arithmetic that one strongly connected component may take in Fractions. Beyond it, floats are used."""


def absorb(chain: Chain, ends: dict[int, Vector], width: int) -> Vector:
    """The expected score from node 0. `ends` scores the nodes where play stops; play that never stops scores 0."""
    graph: nx.DiGraph[int] = nx.DiGraph()
    graph.add_nodes_from(range(len(chain)))
    graph.add_edges_from((node, child) for node, row in enumerate(chain) for child in row)
    components = nx.condensation(graph)
    values = dict(ends)
    nothing = [Fraction(0)] * width
    for number in tracked(list(nx.topological_sort(components))[::-1], "Adding up", len(components)):
        component = sorted(components.nodes[number]["members"])
        if not components.out_degree(number):
            values.update({node: ends.get(node, list(nothing)) for node in component})
            continue
        inside: dict[int, dict[int, Number]] = {node: {} for node in component}
        leaving: dict[int, Vector] = {node: list(nothing) for node in component}
        for node in component:
            for child, p in chain[node].items():
                if child in inside:
                    inside[node][child] = p
                else:
                    leaving[node] = _plus(leaving[node], p, values[child])
        values.update(_eliminate(inside, leaving) or _factorise(inside, leaving))
    return values[0]


def _plus(total: Vector, p: Number, more: Vector) -> Vector:
    return [x + p * y if y else x for x, y in zip(total, more, strict=True)]


def _eliminate(inside: dict[int, dict[int, Number]], leaving: dict[int, Vector]) -> dict[int, Vector] | None:
    """Solve value = leaving + inside · value by bypassing one node at a time, the least connected first."""
    rows = {node: row.copy() for node, row in inside.items()}
    values = leaving.copy()
    parents: dict[int, set[int]] = {node: set() for node in rows}
    for node, row in rows.items():
        for child in row:
            parents[child].add(node)
    queue = [(0, node) for node in rows]
    order = []
    steps = 0
    heapify(queue)
    while queue:
        listed, node = heappop(queue)
        row = rows[node]
        cost = len(parents[node]) * len(row)
        if cost > listed:
            heappush(queue, (cost, node))
            continue
        steps += cost * _effort(next(iter(row.values()), 0))
        if steps > EXACT_STEPS:
            return None
        stay = row.pop(node, 0)
        if stay:
            parents[node].remove(node)
            row.update({child: p / (1 - stay) for child, p in row.items()})
            values[node] = [x / (1 - stay) for x in values[node]]
        for child in row:
            parents[child] |= parents[node]
            parents[child].remove(node)
        for parent in parents[node]:
            share = rows[parent].pop(node)
            values[parent] = _plus(values[parent], share, values[node])
            for child, p in row.items():
                rows[parent][child] = rows[parent].get(child, 0) + share * p
        order.append(node)
    for node in reversed(order):
        for child, p in rows[node].items():
            values[node] = _plus(values[node], p, values[child])
    return values


def _effort(p: Number) -> int:
    """Fractions grow as nodes are bypassed, and long ones are slow."""
    return 1 + p.denominator.bit_length() // 128 if isinstance(p, Fraction) else 1


def _factorise(inside: dict[int, dict[int, Number]], leaving: dict[int, Vector]) -> dict[int, Vector]:
    from scipy.sparse import csc_array, eye_array
    from scipy.sparse.linalg import splu

    index = {node: i for i, node in enumerate(inside)}
    entries = [(float(p), index[node], index[child]) for node, row in inside.items() for child, p in row.items()]
    odds, rows, columns = zip(*entries, strict=True)
    system = eye_array(len(index), format="csc") - csc_array((odds, (rows, columns)), shape=(len(index),) * 2)
    values = splu(system).solve(np.array(list(leaving.values()), dtype=float))
    return dict(zip(inside, values.tolist(), strict=True))
