import pytest
from endings import Ruin

import tablekit as tk
from tablekit.core.walks import survey


def test_a_survey_is_close_and_spares_a_tree_that_just_fits():
    start = tk.game("leduc").start()
    nodes = len(tk.state_graph(start))
    assert survey(start, nodes, "") == nodes
    assert survey(start, 10**6, "") == pytest.approx(nodes, rel=0.2)
    with pytest.raises(tk.OutOfReach, match="by a sample"):
        survey(start, nodes // 2, "")


def test_a_survey_stops_at_the_depth_asked_for():
    assert survey(Ruin().start(), 1000, "", depth=5) == len(tk.state_graph(Ruin(), depth=5))
