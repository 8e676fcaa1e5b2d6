"""Bots. Each gets only a view, and its move depends only on that view and its seed."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from random import Random

from tablekit.bots.choices import chances_of, fingerprint
from tablekit.core.arguments import whole
from tablekit.core.errors import IllegalMove, unknown
from tablekit.core.protocol import Game, Policy, State, View, odds

NAMES = ("random", "greedy", "search")
BUDGET = 10_000
"""The moves that `search` plays out in its head for one decision."""
SLIPS = 0.1
"""How often, as a model of someone's play, a bot makes a random move in place of its own."""

Heuristic = Callable[[View, Random], str]


@dataclass(frozen=True)
class Bot:
    """Call it with a view to get a move."""

    name: str
    seed: int = 0
    budget: int = BUDGET

    def __call__(self, view: View) -> str:
        if not isinstance(view, View):
            raise ValueError(f"a bot takes a view, such as state.view(state.turn), not {view!r}")
        moves = view.moves()
        heuristic = greedy_of(view.game) if self.name == "greedy" else None
        if len(moves) == 1:
            return moves[0]
        rng = Random(f"{self.seed} {fingerprint(view)}")
        if heuristic:
            return legal(heuristic(view, rng), view)
        if self.name == "random":
            return rng.choice(sorted(moves))
        from tablekit.bots.search import search

        return search(view, rng, self.budget)

    def policy(self, view: View) -> dict[str, float]:
        """Each move's probability for someone who plays like this bot, but moves at random one time in ten.

        Give this to `belief(policy=...)`. No legal move has probability 0, so no real game contradicts it.
        """
        uniform = odds(None, view)
        if self.name == "random":
            return uniform
        if self.name == "greedy":
            heuristic = greedy_of(view.game)
            own = chances_of(lambda rng: legal(heuristic(view, rng), view))
        else:
            own = {self(view): 1}
        return {move: SLIPS * p + (1 - SLIPS) * own.get(move, 0) for move, p in uniform.items()}

    def __repr__(self) -> str:
        return f"bot({self.name!r}, seed={self.seed}{f', budget={self.budget}' if self.budget != BUDGET else ''})"


def bot(name: str, seed: int = 0, *, budget: int | None = None) -> Bot:
    """A function from a view to a move.

    `random` picks evenly. `greedy` calls the game's own `greedy(view, rng)`. `search` plays each move out in worlds
    drawn from its belief, for about `budget` moves in all.
    """
    if name not in NAMES:
        raise ValueError(unknown("bot", name, NAMES))
    if budget is not None and name != "search":
        raise ValueError(f"only the search bot has a budget, not {name}")
    return Bot(name, whole("seed", seed), BUDGET if budget is None else whole("budget", budget, 1))


def as_bot(player: str | Policy) -> Policy:
    """A bot from its name, or the user's own function."""
    if isinstance(player, str):
        return bot(player)
    if not callable(player):
        raise ValueError(f"a bot is a name ({', '.join(NAMES)}) or a function from a view to a move, not {player!r}")
    return player


def name_of(player: Policy) -> str:
    if isinstance(player, Bot):
        return player.name
    return str(getattr(player, "__name__", type(player).__name__)).strip("<>")


def greedy_of(game: Game) -> Heuristic:
    heuristic: Heuristic | None = getattr(game, "greedy", None)
    if heuristic is None:
        raise ValueError(
            f"{game.name} has no greedy bot: use 'search' or 'random', or give its class a method greedy(view, rng)"
        )
    return heuristic


def legal(move: object, view: View) -> str:
    if str(move) not in view.moves():
        raise IllegalMove(f"the game's greedy bot plays {move!r}, which p{view.seat} can't", view.moves())
    return str(move)


def ask(player: Policy, state: State, rng: Random) -> str:
    """The move of whoever's turn it is. Where the bot answers with probabilities, `rng` draws from them."""
    view = state.view(state.turn)
    answer = player(view)
    if not isinstance(answer, Mapping):
        return str(answer)
    chances = odds(lambda _: answer, view)
    return rng.choices(list(chances), list(chances.values()))[0]
