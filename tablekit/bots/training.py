"""`tk.train`: a model of play that a game teaches itself, from its rules alone.

A game whose whole tree is small is solved by counterfactual regret minimisation, which is nearly exact. Any other is
learned by the policy gradient of `self_play`.
"""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import cycle, islice
from math import exp, log
from random import Random
from typing import Any

from tablekit._util.arguments import whole
from tablekit._util.progress import listening, tracked
from tablekit.bots import memory as remembered
from tablekit.bots.habits import HabitCounter
from tablekit.bots.included import as_bot, mover, name_of
from tablekit.bots.models import Model
from tablekit.bots.self_play import LONGEST, SelfPlay
from tablekit.core.errors import OutOfReach, unknown
from tablekit.core.policies import Mover, Player, playout
from tablekit.core.protocol import Game, State
from tablekit.solving.equilibrium.solver import solve

NAME = "a model trained by self-play"
METHODS = ("auto", "regret", "gradient")
BUDGET = 75_000
TURNS_A_ROUND = 2500
FEWEST_ROUNDS = 10
MOST_ROUNDS = 120
FIRST_GAMES = 40
"""In the first round, which finds out how long a game is."""
ITERATIONS = 2000
RAREST = exp(-12)
"""A solved game's model gives every legal move at least this chance, so that no real game contradicts it."""
WATCHED = 30
"""A model's habits are counted in games of its own, which add one part in this many to the budget."""


def train(
    game: Game | Sequence[Game],
    seed: int = 0,
    budget: int = BUDGET,
    *,
    company: Sequence[Player] | None = None,
    memory: bool | None = None,
    method: str = "auto",
) -> Model:
    """Learn to play a game by self-play, paid only by the game's own payoffs.

    An interrupt ends the training early, with a warning, and keeps what was learned.

    Parameters
    ----------
    game : Game or list of Game
        With a list, such as one game for several numbers of players, one model learns them all.
    seed : int
        The same seed and budget give the same model.
    budget : int
        How many turns to play in all. The default takes about a minute, and more makes a stronger player.
    company : list of str or bots, optional
        Who else sits at the table in some of the games, so that the model doesn't count on others playing as it does.
        By default, with three or more seats, these are "random" and the game's greedy bot if it has one.
    memory : bool, optional
        Whether the model reads what its seat has seen so far, and not only the present table. Beliefs under a model
        with memory are slower. By default it does, unless the game has `features` of its own.
    method : {"auto", "regret", "gradient"}
        "regret" solves the whole tree, and "gradient" learns from sampled games. "auto" solves a single game if its
        tree fits the budget and neither `company` nor `memory` is given.

    Returns
    -------
    Model

    Examples
    --------
    >>> kuhn = tk.game("kuhn")
    >>> model = tk.train(kuhn)
    >>> tk.exploitability(kuhn, model) < 0.005
    True
    """
    games = _checked(game)
    seed = whole("seed", seed)
    budget = whole("budget", budget, 1)
    if method not in METHODS:
        raise ValueError(unknown("method", method, METHODS))
    solvable = len(games) == 1 and company is None and memory is None
    if method == "regret" and not solvable:
        raise ValueError("method='regret' solves one game as it is, so it takes no list of games, company or memory")
    model = None
    if method != "gradient" and solvable:
        with suppress(*[OutOfReach] * (method == "auto")):
            model = _solved(games[0], budget)
    if model is None:
        remembers = not hasattr(games[0], "features") if memory is None else bool(memory)
        model = _practised(games, SelfPlay(_company(company, games), remembers, seed), budget)
    return replace(model, habits=habits_of(model, games[0], budget // WATCHED, seed))


def _checked(given: Game | Sequence[Game]) -> list[Game]:
    games: list[Any] = list(given) if isinstance(given, list | tuple) else [given]
    if not games or not all(isinstance(game, Game) for game in games):
        raise ValueError(f"train takes a game, such as tk.game('leduc'), or a list of games, not {given!r}")
    if len({game.name for game in games}) > 1:
        raise ValueError("one model learns one game, with any players and options: these have different names")
    return games


def _company(given: Sequence[Player] | None, games: Sequence[Game]) -> dict[str, Mover]:
    game = games[0]
    if given is None:
        # Between two seats, what holds its own against itself holds its own against anyone.
        given = [] if game.players <= 2 else ["random", "greedy"] if hasattr(game, "greedy") else ["random"]
    players: Sequence[Any] = given if isinstance(given, list | tuple) else [given]
    bots = [as_bot(player, game) for player in players]
    return {f"{name_of(bot)} {number}": mover(bot, game) for number, bot in enumerate(bots)}


def _solved(game: Game, budget: int) -> Model:
    """The equilibrium as a model: each move has a weight of its own at each information set."""
    solution = solve(game, max_iterations=ITERATIONS, max_nodes=budget)
    weights: dict[str, dict[str, float]] = {}
    for view, chances in solution.policy.items():
        best = max(chances.values())
        for move, chance in chances.items():
            if chance < best:
                row = weights.setdefault(remembered.whole_move(view, move), {})
                row[remembered.information_set(view)] = round(log(max(chance / best, RAREST)), 4)
    source = (
        f"It went through the whole tree of {game!r} {solution.iterations:,} times, by regret minimisation, so it "
        f"knows only those players and options. Its exploitability is about {solution.exploitability:.2g}."
    )
    return Model(game.name, NAME, weights, source=source, memory=True)


def _practised(games: Sequence[Game], learner: SelfPlay, budget: int) -> Model:
    rounds = min(max(budget // TURNS_A_ROUND, FEWEST_ROUNDS), MOST_ROUNDS)
    lengths: dict[Game, float] = {}
    try:
        for number, game in tracked(enumerate(islice(cycle(games), rounds)), "Training", rounds):
            count = round(budget / rounds / lengths[game]) if game in lengths else min(FIRST_GAMES, budget // rounds)
            count = max(1, count)
            with listening(lambda *_: None):  # the company's searches are a small part of this work
                turns = learner.practise(game, count, number / (rounds - 1))
            lengths[game] = max(1, turns / count)
    except KeyboardInterrupt:
        warnings.warn(f"interrupted: the model has learned from {learner.games_played:,} games", stacklevel=3)
    source = f"It learned by playing {learner.games_played:,} games of {games[0].title}."
    return Model(games[0].name, NAME, learner.weights, source=source, memory=learner.memory)


def habits_of(model: Model, game: Game, turns: int, seed: int) -> list[str]:
    """What the model does in about so many turns against itself, in sentences."""
    counter = HabitCounter()
    rng = Random(f"{seed} habits")
    plays = mover(model, game)

    def watched(state: State, rng: Random) -> str:
        move = plays(state, rng)
        if len(state.moves()) > 1:
            counter.add(state.view(state.turn), move)
        return move

    while turns > 0:
        turns -= sum(1 for _ in islice(playout(game.start(), [watched] * game.players, rng), LONGEST))
    return counter.sentences("it")
