"""Search at the table: each move is played out in worlds drawn from the seat's belief.

With a model of play, the belief reads the earlier moves by it, every seat follows it in the playouts, and its move
stands unless another is clearly better. This is the single-agent search of Lerer and others (2020), "Improving Policies
via Search in Cooperative Partially Observable Games". With no model, the other seats move at random. Either way the
seat's own later moves depend only on its later views, so no plan relies on a card that it won't have seen.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import cycle
from math import ceil, log, log2, sqrt
from random import Random
from statistics import fmean, pstdev

from tablekit.bots.worlds import draw_worlds
from tablekit.core.errors import OutOfReach
from tablekit.core.policies import Mover, ask, at_random, odds, playout
from tablekit.core.protocol import Policy, State, View

WORLDS = 100
MOST_TRIES = 400
"""For one move in one round, however short the rest of the game is."""
MARGIN = 1.0
"""By how many standard errors a move must beat the usual one to replace it."""
RIVALS = 4
LONG_SHOT = 0.1
"""Search tries a model's likeliest few moves, and any other that has this share of its favourite's probability."""

Heuristic = Callable[[View, Random], str]


def search(view: View, rng: Random, budget: int, model: Policy | None = None, earlier: Policy | None = None) -> str:
    """The best move that about `budget` steps of playouts find. With no model, the game's greedy bot is the guide.

    The belief reads the earlier moves by the model too, unless `earlier` is another one for that.
    """
    moves = sorted(view.moves())
    if model is not None:
        chances = odds(model, view)
        (usual,) = rng.choices(list(chances), list(chances.values()))
        rng.shuffle(moves)
        ranked = sorted((move for move in moves if move != usual), key=lambda move: -chances[move])
        rivals = ranked[:RIVALS] + [m for m in ranked[RIVALS:] if chances[m] >= LONG_SHOT * max(chances.values())]
        with suppress(OutOfReach):
            movers = [_by_model(model)] * view.game.players
            return _challenge(Playouts(view, rng, movers, earlier or model), usual, rivals, budget)
        return usual
    greedy: Heuristic | None = getattr(view.game, "greedy", None)
    own = following(greedy) if greedy else Tree()
    playouts = Playouts(view, rng, [own if seat == view.seat else at_random for seat in view.game.seats], None)
    rng.shuffle(moves)
    if greedy is None:
        return _halve(playouts, moves, budget // ceil(log2(len(moves))))
    usual = str(greedy(view, rng))
    return _challenge(playouts, usual, [move for move in moves if move != usual], budget)


def _halve(playouts: Playouts, moves: list[str], share: int) -> str:
    """Sequential halving: each round has an equal share of the budget, and drops the worse half of the moves."""
    totals = dict.fromkeys(moves, 0.0)
    while len(moves) > 1:
        for payoffs in playouts.side_by_side(moves, share):
            for move, payoff in zip(moves, payoffs, strict=True):
                totals[move] += payoff
        moves = sorted(moves, key=lambda move: -totals[move])[: ceil(len(moves) / 2)]
    return moves[0]


def _challenge(playouts: Playouts, usual: str, rivals: list[str], budget: int) -> str:
    """The best of the rivals if it clearly beats the usual move, and otherwise the usual move."""
    share = budget // (ceil(log2(len(rivals))) + 2)
    best = _halve(playouts, rivals, share)
    # Fresh playouts, because the survivor's earlier ones were picked for being lucky.
    gains = [new - old for new, old in playouts.side_by_side([best, usual], 2 * share)]
    return best if fmean(gains) > MARGIN * pstdev(gains) / sqrt(len(gains)) else usual


def following(heuristic: Heuristic) -> Mover:
    """A mover that asks the heuristic wherever there is a choice."""

    def move(state: State, rng: Random) -> str:
        moves = state.moves()
        return moves[0] if len(moves) == 1 else heuristic(state.view(state.turn), rng)

    return move


def _by_model(model: Policy) -> Mover:
    if hasattr(model, "choose"):
        return following(model.choose)
    return lambda state, rng: ask(model, state, rng)


class Playouts:
    """Games played out from the seat's worlds. `earlier` is how the belief takes the others to have played."""

    def __init__(self, view: View, rng: Random, movers: Sequence[Mover], earlier: Policy | None) -> None:
        assert view.seat is not None
        self.seat = view.seat
        self.rng = rng
        self.movers = movers
        self.worlds = map(draw_worlds(view, WORLDS, rng.getrandbits(32), earlier), cycle(range(WORLDS)))

    def side_by_side(self, moves: Sequence[str], budget: int) -> Iterator[list[float]]:
        """The moves' payoffs in one world after another, until the budget is spent. All moves get the same luck."""
        own = self.movers[self.seat]
        for _ in range(MOST_TRIES):
            world = next(self.worlds)
            luck = self.rng.getrandbits(32)
            for seat in world.game.seats:
                if self.movers[seat] is not at_random:
                    world.view(seat)  # later views build on this one
            payoffs = []
            for move in moves:
                *before, end = playout(world.after(move), self.movers, Random(luck), Random(luck + 1))
                budget -= len(before) + 2
                payoffs.append(end.payoffs[self.seat])
                if isinstance(own, Tree):
                    own.learn(payoffs[-1])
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
        self.low = 0.0
        self.high = 0.0

    def __call__(self, state: State, rng: Random) -> str:
        if self.grown or len(state.moves()) == 1:
            return at_random(state, rng)
        view = state.view(state.turn)
        self.grown = view not in self.nodes
        node = self.nodes.setdefault(view, {move: [0, 0] for move in view.moves()})
        untried = [move for move, (tries, _) in node.items() if not tries]
        if untried:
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
        self.path = []
        self.grown = False
        self.low = min(self.low, payoff)
        self.high = max(self.high, payoff)
