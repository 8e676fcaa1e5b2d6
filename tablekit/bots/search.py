"""Information-set Monte Carlo search: each move is played out in worlds drawn from the seat's belief.

The other seats move at random, as the belief assumes. The seat's own later moves depend only on its later views,
so no plan relies on a card that it won't have seen.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import cycle
from math import ceil, log, log2, sqrt
from random import Random
from statistics import fmean, pstdev

from tablekit._util.progress import listening
from tablekit.core.policies import Mover, at_random, playout
from tablekit.core.protocol import Policy, State, View
from tablekit.core.table.view import TableView

WORLDS = 100
MOST_TRIES = 400
"""For one move in one round, however short the rest of the game is."""
MARGIN = 1.0
"""By how many standard errors a move must beat the greedy one to replace it."""
SAMPLES_A_WORLD = 8
"""A belief draws its worlds from this many times as many samples, so that they are close to independent."""

Heuristic = Callable[[View, Random], str]


def search(view: View, rng: Random, budget: int) -> str:
    """Halve the moves round by round. The last one left must then beat the game's greedy move, if it has one."""
    heuristic = getattr(view.game, "greedy", None)
    trials = Trials(view, rng, following(heuristic) if heuristic else Tree())
    usual = str(heuristic(view, rng)) if heuristic else None
    moves = [move for move in sorted(view.moves()) if move != usual]
    rng.shuffle(moves)
    share = budget // (ceil(log2(len(moves))) + 2 * (usual is not None))
    totals = dict.fromkeys(moves, 0.0)
    while len(moves) > 1:
        for payoffs in trials.rounds(moves, share):
            for move, payoff in zip(moves, payoffs, strict=True):
                totals[move] += payoff
        moves = sorted(moves, key=lambda move: -totals[move])[: ceil(len(moves) / 2)]
    if usual is None:
        return moves[0]
    # Fresh trials, because the survivor's earlier ones were picked for being lucky.
    gains = [new - old for new, old in trials.rounds([moves[0], usual], 2 * share)]
    return moves[0] if fmean(gains) > MARGIN * pstdev(gains) / sqrt(len(gains)) else usual


def following(heuristic: Heuristic) -> Mover:
    def move(state: State, rng: Random) -> str:
        moves = state.moves()
        return moves[0] if len(moves) == 1 else heuristic(state.view(state.turn), rng)

    return move


def draw_worlds(view: View, n: int, seed: int, policy: Policy | None = None, first: int = 0) -> Callable[[int], State]:
    """`n` worlds from the view's belief, by number. Those after the `first` few are made only if one is asked for."""
    from tablekit.knowledge.beliefs import belief  # needs NumPy, which the other bots don't
    from tablekit.knowledge.sampling.posterior import MOST_SAMPLES

    # Under a policy, finding out whether the worlds can be listed takes longer than sampling them.
    method = "sample" if policy and isinstance(view, TableView) else "auto"
    with listening(lambda *_: None):  # a small part of longer work, which has its own progress
        believed = belief(view, method, policy, seed=seed, samples=min(SAMPLES_A_WORLD * n, MOST_SAMPLES))

    @cache
    def drawn(size: int) -> list[State]:
        with listening(lambda *_: None):
            return Random(seed).sample(believed.worlds(size), size)

    drawn(first or n)
    return lambda number: drawn(first if number < first else n)[number]


class Trials:
    def __init__(self, view: View, rng: Random, own: Mover) -> None:
        assert view.seat is not None
        self.seat, self.rng, self.own = view.seat, rng, own
        self.movers = [own if seat == view.seat else at_random for seat in view.game.seats]
        self.worlds = map(draw_worlds(view, WORLDS, rng.getrandbits(32)), cycle(range(WORLDS)))

    def rounds(self, moves: Sequence[str], budget: int) -> Iterator[list[float]]:
        """The moves' payoffs in one world after another, until the budget is spent. All moves get the same luck."""
        for _ in range(MOST_TRIES):
            world, luck, payoffs = next(self.worlds), self.rng.getrandbits(32), []
            world.view(self.seat)  # later views build on this one
            for move in moves:
                *before, end = playout(world.after(move), self.movers, Random(luck))
                budget -= len(before) + 2
                payoffs.append(end.payoffs[self.seat])
                if isinstance(self.own, Tree):
                    self.own.learn(payoffs[-1])
            yield payoffs
            if budget <= 0:
                return


class Tree:
    """The seat's later moves in a game with no greedy bot: UCB1 at each view met before, and one new view a trial."""

    def __init__(self) -> None:
        self.nodes: dict[View, dict[str, list[float]]] = {}
        """For each move at a view, its tries and their total payoff."""
        self.path: list[list[float]] = []
        self.grown = False
        self.low = self.high = 0.0

    def __call__(self, state: State, rng: Random) -> str:
        if self.grown or len(state.moves()) == 1:
            return at_random(state, rng)
        view = state.view(state.turn)
        self.grown = view not in self.nodes
        node = self.nodes.setdefault(view, {move: [0, 0] for move in view.moves()})
        if untried := [move for move, (tries, _) in node.items() if not tries]:
            move = rng.choice(untried)
        else:
            reach = (self.high - self.low) * sqrt(log(sum(tries for tries, _ in node.values())) / 2)
            move = max(node, key=lambda move: node[move][1] / node[move][0] + reach / sqrt(node[move][0]))
        self.path.append(node[move])
        return move

    def learn(self, payoff: float) -> None:
        for totals in self.path:
            totals[0] += 1
            totals[1] += payoff
        self.path, self.grown = [], False
        self.low, self.high = min(self.low, payoff), max(self.high, payoff)
