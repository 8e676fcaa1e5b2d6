"""Gambit's public files against the figures that pygambit gives for them."""

import json
from fractions import Fraction
from pathlib import Path

import pytest

import tablekit as tk
from tablekit.solving.outcomes import expected_payoffs

FOLDER = Path(__file__).resolve().parents[3] / "shared" / "efg"
if not FOLDER.is_dir():
    pytest.skip("Gambit's files are not in ../shared/efg", allow_module_level=True)
EXPECTED = json.loads((FOLDER / "expected.json").read_text(encoding="utf-8"))


def figures(game):
    tree = tk.state_graph(game)
    return {
        "players": game.players,
        "nodes": len(tree),
        "information_sets": len({view for _, view in tree.nodes(data="information_set")} - {None}),
        "uniform_payoffs": list(map(str, expected_payoffs(game))),
    }


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.efg")), ids=lambda path: path.stem)
def test_file_matches_its_expected_figures(path, tmp_path):
    expected = dict(EXPECTED[path.name])
    if not expected.pop("perfect_recall"):
        with pytest.raises(ValueError, match=r"line \d+: the game lacks perfect recall: .* player \d.* forgets "):
            tk.read_efg(path)
        return
    game, value = tk.read_efg(path), expected.pop("value", None)
    assert figures(game) == expected
    tk.write_efg(game, tmp_path / "copy.efg")
    assert figures(tk.read_efg(tmp_path / "copy.efg")) == expected
    if value is not None:
        solution = tk.solve(game, tolerance=1e-6)
        assert solution.converged
        assert solution.constant_sum
        assert solution.values[0] == pytest.approx(float(Fraction(value)), abs=1e-6)
