"""Where possible worlds go: linked ones close together, and none on top of another."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import combinations, product
from math import ceil, sqrt

import networkx as nx
import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from tablekit.display.diagram import Point


def places(count: int, groups: Iterable[list[int]], room: Point, size: Point) -> list[Point]:
    """A middle for each world, of `size` with its label. Each connected part gets a cell of a grid over `room`."""
    graph: nx.Graph[int] = nx.empty_graph(count)
    graph.add_edges_from(pair for group in groups for pair in combinations(group, 2))
    parts = sorted(map(sorted, nx.connected_components(graph)))
    across = ceil(sqrt(len(parts)))
    cell = np.array(room) / [across, ceil(len(parts) / across)]
    edge = np.minimum(np.maximum(np.array(size) / 2, [50, 0]), cell / 2)
    points = np.zeros((count, 2))
    for at, part in enumerate(parts):
        shape = _shape(graph.subgraph(part), part)
        extent = np.ptp(shape, axis=0)
        unit = np.where(extent > 1e-6, (shape - shape.min(axis=0)) / np.maximum(extent, 1e-6), 0.5)
        points[part] = cell * [at % across, at // across] + edge + unit * (cell - 2 * edge)
    if (cdist(points / size, points / size, "chebyshev") < 0.99).sum() > count:
        sides = (np.linspace(one / 2, all_ - one / 2, int(all_ / one)) for all_, one in zip(room, size, strict=True))
        grid = np.array(list(product(*sides)))
        points = grid[linear_sum_assignment(cdist(points, grid, "sqeuclidean"))[1]]
    return [(round(x, 1), round(y, 1)) for x, y in points.tolist()]


def _shape(graph: nx.Graph[int], part: list[int]) -> NDArray[np.float64]:
    """In columns by distance from the first world, if no link would lie within one. So a cube has no link hidden."""
    found: dict[int, object]
    if nx.is_bipartite(graph):
        columns = [sorted(layer) for layer in nx.bfs_layers(graph, part[0])]
        found = {world: (x, len(c) / 2 - y) for x, c in enumerate(columns) for y, world in enumerate(c)}
    else:
        found = dict(nx.kamada_kawai_layout(graph, pos=nx.spring_layout(graph, seed=0)))
    return np.array([found[world] for world in part], dtype=float)
