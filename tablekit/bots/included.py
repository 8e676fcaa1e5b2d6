"""Bots. Each gets only a view, and its move depends only on that view and its seed."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from random import Random

from tablekit._util.arguments import whole
from tablekit.bots.choices import chances_of, fingerprint
from tablekit.bots.models import Model
from tablekit.bots.search import Heuristic, following, search
from tablekit.bots.trained import TRAINED, Trained, has_trained, trained
from tablekit.core.errors import unknown
from tablekit.core.policies import Mover, ask, at_random, legal, odds
from tablekit.core.protocol import Game, Policy, View

LEVELS = ("easy", "normal", "hard")
"""The bots that can play any game. Play and the class offer these."""
DEFAULT = "normal"
NAMES = (*LEVELS, "random", "greedy", "trained", "search")
QUICK_BUDGET = 500
"""What `normal` spends on a search, in a game with no quicker bot."""
BUDGET = 10_000
"""The moves that `search` plays out in its head for one decision."""
SLIPS = 0.1
"""How often, as a model of someone's play, a bot makes a random move in place of its own."""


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
        heuristic = self.heuristic(view.game)
        if len(moves) == 1:
            return moves[0]
        rng = Random(f"{self.seed} {fingerprint(view)}")
        if self.name == "easy" and rng.random() < 0.5:
            return rng.choice(sorted(moves))
        if heuristic:
            return legal(heuristic(view, rng), view)
        if self.name == "random":
            return rng.choice(sorted(moves))
        return search(view, rng, self.budget if self.name in ("search", "hard") else QUICK_BUDGET)

    def heuristic(self, game: Game) -> Heuristic | None:
        """The game's own way to choose, for the bots that have one. An error if this game lacks it."""
        name = usual_bot(game, "search") if self.name in ("easy", "normal") else self.name
        if name == "trained":
            return trained(game).choose
        return greedy_of(game) if name == "greedy" else None

    @property
    def policy(self) -> Callable[[View], dict[str, float]]:
        """Each move's probability for someone who plays like this bot. Give this to `belief(policy=...)`.

        No legal move has probability 0, so no real game contradicts it. The trained bot's are its own; the others'
        are for someone who also moves at random one time in ten.
        """
        return TRAINED if self.name == "trained" else self._slipping

    def _slipping(self, view: View) -> dict[str, float]:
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

    `random` picks evenly. `greedy` calls the game's own `greedy(view, rng)`. `trained` draws from the model of play
    that comes with the game. `search` plays each move out in worlds drawn from its belief, for about `budget` moves.
    """
    if name not in NAMES:
        raise ValueError(unknown("bot", name, NAMES))
    if budget is not None and name != "search":
        raise ValueError(f"only the search bot has a budget, not {name}")
    return Bot(name, whole("seed", seed), BUDGET if budget is None else whole("budget", budget, 1))


def as_bot(player: str | Policy, game: Game | None = None) -> Policy:
    """A bot from its name, or the user's own function. With a game, one that can't play it is refused at once."""
    if isinstance(player, str):
        player = bot(player)
    if game and isinstance(player, Bot):
        player.heuristic(game)
    if game and isinstance(player, Model):
        player.check(game)
    if not callable(player):
        raise ValueError(f"a bot is a name ({', '.join(NAMES)}) or a function from a view to a move, not {player!r}")
    return player


@cache
def _bot_named(name: str) -> Bot:
    return bot(name)


def policy_named(name: str, game: Game) -> Policy | None:
    """The model of play that a bot's name stands for in a `policy=` argument. None is even play."""
    if name in ("even", "random"):
        return None
    if name not in NAMES:
        raise ValueError(unknown("policy", name, ("even", *NAMES)))
    named = _bot_named(usual_bot(game, name) if name == "normal" else name)
    named.heuristic(game)
    return named.policy


def usual_bot(game: Game, otherwise: str) -> str:
    """The best of our quick bots that the game has."""
    return "trained" if has_trained(game) else "greedy" if hasattr(game, "greedy") else otherwise


def name_of(player: Policy) -> str:
    if isinstance(player, Bot):
        return player.name
    if isinstance(player, Model | Trained):
        return "trained" if player.name == TRAINED.name else "fitted"
    return str(getattr(player, "__name__", type(player).__name__)).strip("<>")


def greedy_of(game: Game) -> Heuristic:
    heuristic: Heuristic | None = getattr(game, "greedy", None)
    if heuristic is None:
        raise ValueError(
            f"{game.name} has no greedy bot: use 'search' or 'random', or give its class a method greedy(view, rng)"
        )
    return heuristic


def mover(player: Policy, game: Game) -> Mover:
    """A bot for many games. Ours draw from the game's generator, so they don't repeat themselves."""
    if isinstance(player, Model):
        return following(player.choose)
    if not isinstance(player, Bot):
        return partial(ask, player)
    if player.name in ("search", *LEVELS):
        return lambda state, rng: Bot(player.name, rng.getrandbits(64), player.budget)(state.view(state.turn))
    return following(heuristic) if (heuristic := player.heuristic(game)) else at_random
