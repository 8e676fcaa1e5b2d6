"""`check_equilibrium`: is a student's answer a perfect Bayesian equilibrium, and if not, where does it fail?"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

from tablekit._util.progress import tracked
from tablekit.core.errors import unknown
from tablekit.core.policies import Policies, profile
from tablekit.core.protocol import Game, State, View
from tablekit.core.seats import player_names
from tablekit.solving.equilibrium.bayes import BayesRule, Weights
from tablekit.solving.equilibrium.game_tree import GameTree, History, check_game
from tablekit.solving.equilibrium.solver import TOLERANCE
from tablekit.solving.equilibrium.strategies import Beliefs, StrategyTable, information_set_text, node_labels
from tablekit.solving.profiles import Number, checked_tolerance, exact, number_text

MOST_NODES = 200_000
SHOWN = 8

NodeName = State | History | str
GivenBeliefs = Callable[[View], Mapping[Any, Number] | None] | Mapping[Any, Mapping[Any, Number]]


@dataclass(frozen=True)
class BetterMove:
    """At the information set `view`, the mover would `gain` so much by playing `move`."""

    view: View
    move: str
    gain: Number
    whatever_it_believes: bool = False
    """Whether the belief there was free, and none was found that makes the policy rational from there on."""

    def __str__(self) -> str:
        text = f"{information_set_text(self.view)} would gain {number_text(self.gain)} by playing “{self.move}”."
        if self.whatever_it_believes:
            text += " That is with the belief that suits the policy best: no belief makes it rational."
        return text


@dataclass(frozen=True)
class WrongBelief:
    """At the information set `view`, the belief in `history` is `given`, but Bayes' rule makes it `required`."""

    view: View
    history: History
    given: Number
    required: Number

    def __str__(self) -> str:
        return (
            f"{information_set_text(self.view)} puts {number_text(self.given)} on “{', '.join(self.history)}”, "
            f"but Bayes' rule gives {number_text(self.required)}."
        )


@dataclass(frozen=True, repr=False, eq=False)
class EquilibriumCheck:
    """What `check_equilibrium` found. It is true if there are no faults, and prints them in sentences.

    Attributes
    ----------
    faults : list
        Each has the information set as its `view`. A better move also has `move` and `gain`. A belief that breaks
        Bayes' rule has `history`, `given` and `required`.
    beliefs : Beliefs
        Those that were given, with the rest filled in.
    tolerance : float

    Examples
    --------
    >>> check = tk.check_equilibrium(tk.game("entry"), [lambda view: "stay", lambda view: "fight"])
    >>> bool(check), check.faults[0].move, check.faults[0].gain
    (False, 'share', Fraction(2, 1))
    """

    faults: list[BetterMove | WrongBelief]
    beliefs: Beliefs
    tolerance: float

    def __bool__(self) -> bool:
        return not self.faults

    def _lines(self) -> list[str]:
        if not self.faults:
            within = f", to within {self.tolerance:g}" if self.tolerance else ""
            return [f"This is a perfect Bayesian equilibrium{within}."]
        more = [f"{len(self.faults) - SHOWN:,} more are in .faults."] if len(self.faults) > SHOWN else []
        return ["This is not a perfect Bayesian equilibrium.", *map(str, self.faults[:SHOWN]), *more]

    def __repr__(self) -> str:
        return "\n".join(self._lines())

    def _repr_html_(self) -> str | None:
        return StrategyTable([], "", self._lines())._repr_html_()


def check_equilibrium(
    game: Game,
    policy: Policies,
    beliefs: GivenBeliefs | None = None,
    *,
    tolerance: float | None = None,
    max_nodes: int = MOST_NODES,
) -> EquilibriumCheck:
    """Check whether a policy and beliefs are a perfect Bayesian equilibrium, and say where they are not.

    Parameters
    ----------
    game : Game
    policy : function, list or dict
        A function from a view to a move or to `{move: probability}`: one for all, or one for each seat.
    beliefs : function or dict, optional
        For each information set, `{node: probability}`. Give a function of the mover's view, or a dict whose keys are
        views or their labels. A node is a state, a tuple of moves, or words that only its history has, such as
        "weak". Leave out any set at which Bayes' rule decides the belief. With no beliefs at all, the check looks for
        some that support the policy.
    tolerance : float, optional
        How large a gain, or an error in a belief, may pass. By default none may if every probability and payoff is a
        whole number or a Fraction, and otherwise 0.001.
    max_nodes : int
        A tree that is larger, or infinite, raises OutOfReach.

    Returns
    -------
    EquilibriumCheck
        It is true or false, and its `faults` name each better move and each belief that breaks Bayes' rule.

    Examples
    --------
    >>> tk.check_equilibrium(tk.game("entry"), [lambda view: "stay", lambda view: "fight"])
    This is not a perfect Bayesian equilibrium.
    Incumbent at “enter” would gain 2 by playing “share”.
    """
    check_game(game)
    policies = profile(policy, game, player_names(game))
    tree = GameTree(game, max_nodes)
    odds = tree.profile_of(policies)
    given = {} if beliefs is None else _read_beliefs(tree, beliefs)
    floats = any(isinstance(p, float) for belief in given.values() for p in belief.values())
    if tolerance is None:
        tolerance = TOLERANCE if floats or odds.dtype != object or not tree.has_exact_payoffs else 0
    tolerance = checked_tolerance(tolerance)
    allowed = exact(tolerance)

    rule = BayesRule(tree, odds)
    faults: list[BetterMove | WrongBelief] = []
    for number, point in enumerate(tracked(tree.points, "Checking", len(tree.points))):
        hopeless = False
        if number in given:
            belief = given[number]
            faults += _wrong_beliefs(rule, number, belief, allowed)
        else:
            support = rule.support(number, allowed / 2)
            if support.ranges and beliefs is not None and len(point.moves) > 1:
                raise ValueError(
                    f"give a belief for {information_set_text(point.view)}: play never goes there, so Bayes' rule "
                    "doesn't decide it. Or give no beliefs at all, and the check looks for some"
                )
            belief = support.belief
            hopeless = bool(support.ranges) and not support.found
        rule.hold(number, belief)
        gains = rule.gains(number, belief)
        if max(gains) > allowed:
            faults.append(BetterMove(point.view, point.moves[gains.index(max(gains))], max(gains), hopeless))
    return EquilibriumCheck(faults, Beliefs(tree, rule.beliefs), tolerance)


def _wrong_beliefs(rule: BayesRule, point: int, belief: Weights, tolerance: Number) -> list[WrongBelief]:
    """The node at which a belief is furthest from Bayes' rule, if it breaks the rule."""
    tree = rule.tree
    explanations = rule.explanations(point)
    shares = [sum(belief.get(node, 0) for node in explanation) for explanation in explanations]
    if not any(shares):
        shares = [exact(1)] * len(shares)
    required: Weights = dict.fromkeys(tree.members[point], exact(0))
    for explanation, share in zip(explanations, shares, strict=True):
        required |= {node: p * share / sum(shares) for node, p in explanation.items()}
    worst = max(required, key=lambda node: belief.get(node, 0) - required[node])
    if belief.get(worst, 0) - required[worst] <= tolerance:
        return []
    return [WrongBelief(tree.points[point].view, tree.history(worst), belief[worst], required[worst])]


def _read_beliefs(tree: GameTree, beliefs: GivenBeliefs) -> dict[int, Weights]:
    """The beliefs that were given, by decision point."""
    if isinstance(beliefs, Mapping):
        answers = {_find_point(tree, key): belief for key, belief in beliefs.items()}
    elif callable(beliefs):
        asked = [number for number, nodes in enumerate(tree.members) if len(nodes) > 1]
        answers = {number: belief for number in asked if (belief := beliefs(tree.points[number].view)) is not None}
    else:
        raise ValueError(f"beliefs are a function of a view, or a dict by information set, not {repr(beliefs)[:60]}")
    return {number: _read_belief(tree, number, belief) for number, belief in answers.items()}


def _find_point(tree: GameTree, key: object) -> int:
    found = [number for number, point in enumerate(tree.points) if key in (point.view, point.view.label)]
    found = [number for number in found if len(tree.members[number]) > 1] or found[:1]
    if len(found) > 1:
        raise ValueError(f"several seats have an information set {key!r}: use the view itself as the key")
    if not found:
        labels = [point.view.label for point, nodes in zip(tree.points, tree.members, strict=True) if len(nodes) > 1]
        raise ValueError(unknown("information set", key, labels))
    return found[0]


def _read_belief(tree: GameTree, point: int, belief: object) -> Weights:
    where = information_set_text(tree.points[point].view)
    if not isinstance(belief, Mapping) or not all(isinstance(p, Real) for p in belief.values()):
        raise ValueError(f"the belief of {where} must be {{node: probability}}, not {repr(belief)[:60]}")
    if min(belief.values(), default=0) < 0 or not abs(sum(belief.values()) - 1) <= 1e-3:
        raise ValueError(f"the belief of {where} must have probabilities of 0 or more that sum to 1, not {belief}")
    nodes = {tree.history(node): node for node in tree.members[point]}
    weights: Weights = {}
    for name, p in belief.items():
        fitting = [node for history, node in nodes.items() if _spells(name, history)]
        fitting = fitting or [node for history, node in nodes.items() if _has_words(name, history)]
        if len(fitting) != 1:
            choices = ", ".join(map(repr, node_labels(nodes).values()))
            raise ValueError(f"{name!r} fits {len(fitting) or 'none'} of the nodes of {where}, which are {choices}")
        weights[fitting[0]] = weights.get(fitting[0], 0) + exact(p)
    return weights


def _spells(name: NodeName, history: History) -> bool:
    return (name.history if isinstance(name, State) else name) in (history, ", ".join(history))


def _has_words(name: NodeName, history: History) -> bool:
    if not isinstance(name, str):
        return False
    phrases = [" ".join(phrase.lower().split()) for phrase in name.replace(" then ", ",").split(",")]
    return all(any(f" {phrase} " in f" {move.lower()} " for move in history) for phrase in phrases)
