from itertools import pairwise
from random import Random

import pytest

from tablekit.display.tree_layout import lanes, tree_rows


@pytest.mark.parametrize("seed", range(20))
def test_a_random_tree_is_tidy(seed):
    rng, children = Random(seed), {}
    for node in range(1, 150):
        children.setdefault(rng.randrange(max(0, node - 12), node), []).append(node)
    rows, level = tree_rows(0, children), [0]
    assert min(rows.values()) == 0
    while level:
        assert all(rows[b] - rows[a] >= 1 - 1e-9 for a, b in pairwise(level))
        level = [child for node in level for child in children.get(node, ())]
    for node, below in children.items():
        assert rows[node] == pytest.approx((rows[below[0]] + rows[below[-1]]) / 2)


def test_depth_needs_no_recursion():
    assert set(tree_rows(0, {node: [node + 1] for node in range(2000)}).values()) == {0}


def test_spans_share_a_lane_only_if_apart():
    found = lanes({"a": (0, 5), "b": (1, 2), "c": (3, 7), "d": (6, 6), "e": (5, 5)})
    assert found == {"a": 0, "b": 1, "c": 1, "e": 2, "d": 0}
