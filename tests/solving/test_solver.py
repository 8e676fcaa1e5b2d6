import pickle
from fractions import Fraction
from itertools import product

import pytest
from endings import Ruin

import tablekit as tk
from tablekit._util import progress
from tablekit.solving.equilibrium.responses import nash_conv
from tablekit.solving.outcomes import expected_payoffs

KUHN, LEDUC = tk.game("kuhn"), tk.game("leduc")


@pytest.fixture(scope="module")
def kuhn():
    return tk.solve(KUHN, tolerance=1e-8)


def test_kuhn_is_worth_minus_one_eighteenth(kuhn):
    assert kuhn.converged
    assert kuhn.constant_sum
    assert kuhn.exploitability == kuhn.nash_conv / 2
    assert kuhn.values == pytest.approx((-1 / 18, 1 / 18), abs=1e-8)
    assert kuhn.policy(KUHN.reach(["deal j / q", "bet"]).view(1))["call"] == pytest.approx(1 / 3, abs=1e-6)


def test_leduc_has_its_published_value():
    solution = tk.solve(LEDUC, tolerance=1e-5)
    assert solution.converged
    assert solution.values[0] == pytest.approx(-0.085606, abs=1e-6)
    assert nash_conv(LEDUC, solution.policy) == pytest.approx(solution.nash_conv, abs=1e-12)
    assert expected_payoffs(LEDUC, solution.policy) == pytest.approx(solution.values)


def test_uniform_play_has_the_published_gaps():
    assert nash_conv(KUHN) == Fraction(11, 12) == 2 * tk.exploitability(KUHN)
    assert float(nash_conv(LEDUC)) == pytest.approx(4.747222, abs=1e-6)


@pytest.mark.parametrize("seat", [0, 1])
def test_best_response_is_the_best_of_all_pure_strategies(seat):
    def other(view):
        share = Fraction(1 + len(view.label) % 3, 5)
        return dict(zip(view.moves(), (share, 1 - share), strict=True))

    def earned(policy):
        return expected_payoffs(KUHN, {seat: policy, 1 - seat: other})[seat]

    views = list({view for _, view in tk.state_graph(KUHN).nodes(data="information_set") if view and view.seat == seat})
    pure = (dict(zip(views, moves, strict=True)) for moves in product(*(view.moves() for view in views)))
    best = tk.best_response(KUHN, seat, other)
    assert best.value == max(earned(strategy.get) for strategy in pure) == earned(best.policy)
    assert best.gain == best.value - earned(other)


def test_an_unfinished_run_is_not_called_an_equilibrium():
    game = tk.game("kuhn", players=3)
    solution = tk.solve(game, max_iterations=3)
    assert (solution.converged, solution.iterations) == (False, 3)
    assert solution.nash_conv == pytest.approx(nash_conv(game, solution.policy))
    assert "equilibrium" not in repr(solution) + solution._repr_html_()
    assert "Other equilibria may pay differently" in repr(tk.solve(game))


def test_payoffs_far_apart_do_not_trap_a_seat(tmp_path):
    (tmp_path / "far.efg").write_text("""EFG 2 R "" { "a" "b" }
        p "" 1 1 "" { "safe" "greedy" } 0
        t "" 1 "" { 1 -1 }
        p "" 2 1 "" { "blunder" "refute" } 0 t "" 2 "" { 1e18 -1e18 } t "" 3 "" { 0 0 }""")
    solution = tk.solve(tk.read_efg(tmp_path / "far.efg"))
    assert solution.converged
    assert solution.values == (1, -1)


def test_a_solution_survives_pickling_and_serves_as_a_policy(kuhn):
    policy = pickle.loads(pickle.dumps(kuhn)).policy
    view = KUHN.reach(["deal q / j", "check", "bet"]).view(0)
    assert policy(view) == kuhn.policy(view)
    # p1 bets a King always, and a Jack one time in three.
    assert tk.belief(view, policy=policy).probability(tk.holds("hand:p1", "k")) == pytest.approx(3 / 4, abs=1e-6)
    wins = tk.simulate(KUHN, [policy, policy], games=400, seed=0).wins
    assert wins[0] / 400 == pytest.approx(tk.win_probabilities(KUHN, policy)[0], abs=0.08)


def test_a_strategy_refuses_views_that_it_does_not_cover(kuhn):
    with pytest.raises(ValueError, match="is for"):
        kuhn.policy(LEDUC.deal().view(0))
    with pytest.raises(ValueError, match="no move now"):
        kuhn.policy(KUHN.deal().view(1))
    with pytest.raises(ValueError, match="no move for p0"):
        tk.best_response(KUHN, 1).policy(KUHN.deal().view(0))


def test_the_table_lists_filters_and_says_what_it_leaves_out(kuhn):
    assert kuhn._repr_html_().count("<tr>") == 13
    assert repr(kuhn.policy.table(1, containing="q, bet")) == "p1  q, bet  fold 66.7%, call 33.3%"
    assert "10 more" in repr(kuhn.policy.table(rows=2))
    assert sum(row["probability"] for row in kuhn.policy.records()) == pytest.approx(12)


def test_a_files_labels_stay_text_in_the_table(tmp_path):
    (tmp_path / "x.efg").write_text('EFG 2 R "<i>" { "a" } p "" 1 1 "<i>" { "<i>" "b" } 0 t "" 1 "" { 1 } t "" 0')
    html = tk.solve(tk.read_efg(tmp_path / "x.efg"))._repr_html_()
    assert "<i>" not in html
    assert html.count("&lt;i&gt;") == 3


@pytest.mark.parametrize(
    ("game", "options", "why"),
    [(Ruin(), {}, "infinite"), (tk.game("embalming"), {}, "over 2,000,000|too large"), (KUHN, {"max_nodes": 54}, "54")],
)
def test_infinite_and_oversized_trees_are_refused(game, options, why):
    with pytest.raises(tk.OutOfReach, match=why):
        tk.solve(game, **options)


def test_bad_arguments_are_explained():
    with pytest.raises(ValueError, match="hidden cards"):
        tk.solve(KUHN.deal())
    with pytest.raises(ValueError, match="tolerance"):
        tk.solve(KUHN, tolerance=float("nan"))
    with pytest.raises(ValueError, match="no seat 2"):
        tk.best_response(KUHN, 2)
    with pytest.raises(ValueError, match="each of the 2 seats"):
        tk.exploitability(KUHN, [None])


def test_building_and_solving_report_progress():
    labels = set()
    with progress.listening(lambda label, done, total: labels.add(label)):
        tk.solve(KUHN)
    assert labels == {"Walking the tree", "Solving"}
