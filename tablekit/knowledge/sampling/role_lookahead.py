"""A sharper look-ahead for games in which each role comes with its own starting cards, its *kit*.

A node of the lattice follows one kind of card, so it doesn't know the roles, and must allow whatever any kit would.
Once a world's roles are dealt, a kind's future depends only on how many copies of it each kit brought. A kind has few
such cases, so each gets a look-ahead of its own.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from tablekit.knowledge.sampling.factor_graph import Array, CountRange, KindCounts, SignedSum
from tablekit.knowledge.sampling.lattice import Lattice, Layer, hash_weights

MOST_ENTRIES = 20_000_000


class RoleLookahead(NamedTuple):
    """For each later layer, the look-ahead by case and node; and the case of each kind in each world."""

    ahead: dict[int, Array]
    cases: Array


def dealt_at(lattice: Lattice) -> int | None:
    """The first time at which all the roles are known, if there are kits."""
    roles = [KindCounts("", role, tally.known) for tally in _with_kits(lattice, 0) for role, _ in tally.kits]
    return lattice.time(roles) if roles else None


def build(lattice: Lattice, time: int, nodes: Array) -> RoleLookahead | None:
    """The look-ahead from this time on. None if no kit matters any more, or if the cases are too many."""
    kits = {_name(role, kit): (role, kit) for tally in _with_kits(lattice, time) for role, kit in tally.kits}
    if not kits:
        return None
    nothing = np.zeros(len(next(iter(kits.values()))[1]), np.int16)
    here = lattice.layers[time]
    brought = np.array([lattice.counts(KindCounts("", (), nothing, (kit,)), here, nodes) for kit in kits.values()])
    keys = np.einsum("i,ikw->kw", hash_weights(len(brought)), brought)
    found = [np.unique(row, return_index=True, return_inverse=True)[1:] for row in keys]
    size = max(len(first) for first, _ in found)
    if size * sum(len(layer.kind) for layer in lattice.layers[time:]) > MOST_ENTRIES:
        return None
    samples = np.array([np.resize(first, size) for first, _ in found]).T
    copies = dict(zip(kits, brought[:, np.arange(len(found)), samples], strict=True))

    def held(tally: KindCounts, layer: Layer) -> Array:
        extra = tally.known[lattice.rows] + sum(copies[_name(*kit)] for kit in tally.kits)
        return np.asarray(extra[:, layer.kind] + (layer.counts[layer.columns[tally.form]] if tally.form else 0))

    def fits(layer: Layer) -> Array:
        fit = np.ones((size, len(layer.kind) + 1), bool)
        for bound in _bounds(lattice, layer):
            count = held(bound.tally, layer)
            kinds = lattice.rows[layer.kind]
            fit[:, :-1] &= (count >= bound.least[kinds]) & (count <= bound.most[kinds])
        return fit

    ahead = {len(lattice.edges): lattice.ahead[-1] * fits(lattice.layers[-1])}
    for at in range(len(lattice.edges) - 1, time, -1):
        layer = lattice.layers[at]
        edges = lattice.edges[at]
        source = edges.unknown.source
        blind = edges.unknown.blind
        takes = np.clip(held(source, layer), 0, None if blind else 1) if source.kits else 1
        ahead[at] = lattice.back(layer, edges, ahead[at + 1], takes) * fits(layer)
    return RoleLookahead(ahead, np.array([cases for _, cases in found], np.int32))


def _name(role: SignedSum, kit: Array) -> tuple[SignedSum, bytes]:
    return role, kit.tobytes()


def _bounds(lattice: Lattice, layer: Layer) -> list[CountRange]:
    checks = [lattice.component.factors[number] for number in layer.checks]
    return [check for check in checks if isinstance(check, CountRange)]


def _with_kits(lattice: Lattice, time: int) -> list[KindCounts]:
    """Those that bear on the unseen cards after this time."""
    bounded = [bound.tally for layer in lattice.layers[time + 1 :] for bound in _bounds(lattice, layer)]
    return [tally for tally in bounded + [edges.unknown.source for edges in lattice.edges[time:]] if tally.kits]
