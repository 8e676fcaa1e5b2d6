"""The bots that come with tablekit, and the one reading of an argument that names a bot.

Each bot gets only a view, and its move depends only on that view and its seed.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from random import Random

from tablekit._util.arguments import whole
from tablekit.bots.choices import chances_of, fingerprint
from tablekit.bots.models import Model
from tablekit.bots.safety import safe_move
from tablekit.bots.search import Heuristic, following, search
from tablekit.bots.trained import TRAINED, Trained, for_beliefs, has_trained, trained
from tablekit.core.errors import OutOfReach, unknown
from tablekit.core.policies import Mover, Player, ask, at_random, legal, odds
from tablekit.core.protocol import Game, Policy, View

LEVELS = ("easy", "normal", "hard")
"""The bots that can play any game. Play and the class offer these."""
DEFAULT = "normal"
NAMES = (*LEVELS, "random", "greedy", "trained", "search")
SEARCHERS = ("hard", "search")
BUDGET = 10_000
"""The steps that a search plays out in its head for one decision."""
QUICK_BUDGET = 500
"""What `normal` spends on a search, in a game that has neither a model nor a greedy bot."""
EASY_SLIPS = 0.5
"""How often `easy` makes a random move."""
SLIPS = 0.1
"""How often, as a model of someone's play, a bot with no probabilities of its own is taken to move at random."""


@dataclass(frozen=True)
class Bot:
    """One of tablekit's bots, as `tk.bot` makes it. Call it with a view to get a move.

    Attributes
    ----------
    name : str
    seed : int
    budget : int
        How many steps a search plays out for one decision.
    model : policy or None
        The model of play that it goes by, if it was given one.

    Examples
    --------
    >>> view = tk.game("kuhn").deal().view(0)
    >>> tk.bot("random")(view) in view.moves()
    True
    """

    name: str
    seed: int = 0
    budget: int = BUDGET
    model: Policy | None = None

    def __call__(self, view: View) -> str:
        if not isinstance(view, View):
            raise ValueError(f"a bot takes a view, such as state.view(state.turn), not {view!r}")
        self.check(view.game)
        return self.choose(view, Random(f"{self.seed} {fingerprint(view)}"))

    def check(self, game: Game) -> None:
        """Raise a ValueError if this bot can't play the game."""
        if self.name == "greedy":
            greedy_of(game)
        if isinstance(self.model, Model):
            self.model.check(game)
        elif self.name == "trained" and self.model is None:
            trained(game)

    def choose(self, view: View, rng: Random) -> str:
        """A move, drawn with this generator in place of the bot's seed."""
        moves = view.moves()
        if len(moves) == 1:
            return moves[0]
        if self.name in ("random", "greedy"):
            return self.first_thought(view, rng)
        return safe_move(view, self.first_thought(view, rng), partial(self._ranked, view), rng)

    def first_thought(self, view: View, rng: Random) -> str:
        """Its move before the check that the move doesn't throw the game."""
        moves = sorted(view.moves())
        if self.name == "random" or (self.name == "easy" and rng.random() < EASY_SLIPS):
            return rng.choice(moves)
        model = self._model_for(view.game)
        if self.name == "search":
            return self._search(view, rng, self.budget)
        if self.name != "hard":
            if isinstance(model, Model):
                return model.choose(view, rng)
            if model is not None:
                chances = odds(model, view)
                return rng.choices(list(chances), list(chances.values()))[0]
        greedy = getattr(view.game, "greedy", None)
        if self.name == "hard" or greedy is None:
            with suppress(OutOfReach):
                return self._search(view, rng, self.budget if self.name == "hard" else QUICK_BUDGET)
        return legal(greedy(view, rng), view) if greedy else rng.choice(moves)

    def _search(self, view: View, rng: Random, budget: int) -> str:
        earlier = TRAINED if self.model is None and has_trained(view.game) else None
        return search(view, rng, budget, self._model_for(view.game), earlier)

    def _model_for(self, game: Game) -> Policy | None:
        if self.model is not None or self.name in ("random", "greedy"):
            return self.model
        return trained(game) if has_trained(game) else None

    def _ranked(self, view: View) -> list[str]:
        """The legal moves, the likeliest under its model first."""
        chances = odds(self._model_for(view.game), view)
        return sorted(chances, key=lambda move: (-chances[move], move))

    @property
    def policy(self) -> Callable[[View], dict[str, float]]:
        """Each move's probability for someone who plays like this bot, for `tk.belief(view, policy=...)`.

        No legal move has probability 0, so no real game contradicts it. A bot with no model of its own is taken to
        move at random one time in ten. For "trained" it is a model of people's play, which is less sure than the bot.

        Examples
        --------
        >>> tk.bot("random").policy(tk.game("kuhn").deal().view(0))
        {'check': 0.5, 'bet': 0.5}
        """
        return TRAINED if self.name == "trained" and self.model is None else self._chances

    def _chances(self, view: View) -> dict[str, float]:
        even = odds(None, view)
        if self.name == "random":
            return even
        model = self._model_for(view.game)
        slips = EASY_SLIPS if self.name == "easy" else SLIPS
        if self.name in SEARCHERS or (model is None and not hasattr(view.game, "greedy")):
            own: dict[str, float] = {self(view): 1}
        elif model is None:
            own = chances_of(lambda rng: legal(greedy_of(view.game)(view, rng), view))
        else:
            own = odds(model, view)
            if self.name != "easy" and min(own.values()) > 0:
                return own
        return {move: slips * p + (1 - slips) * own.get(move, 0) for move, p in even.items()}

    def __repr__(self) -> str:
        budget = f", budget={self.budget}" if self.budget != BUDGET else ""
        model = "" if self.model is None else f", model=<{name_of(self.model)}>"
        return f"bot({self.name!r}, seed={self.seed}{budget}{model})"


def bot(name: str = DEFAULT, seed: int = 0, *, budget: int | None = None, model: Player | None = None) -> Bot:
    """Make one of tablekit's bots: a function from a view to a move.

    Except for "random" and "greedy", none makes a move that it knows loses at once while another doesn't.

    Parameters
    ----------
    name : str
        "normal" plays by the game's trained model, or else by its greedy rule, or else by a short search. "easy" makes
        half of its moves at random, and "hard" searches. These three play any game. "random" picks evenly, "greedy"
        calls the game's own ``greedy(view, rng)``, "trained" insists on a model, and "search" insists on searching.
    seed : int
        The same seed and view always give the same move.
    budget : int, optional
        For "hard" and "search": how many steps to play out for one decision. The default is 10,000.
    model : Model, function or str, optional
        The model of play to go by, such as one from `tk.train`, in place of the one that comes with the game.

    Returns
    -------
    Bot

    Examples
    --------
    >>> view = tk.game("kuhn").reach(["deal j / k", "bet"]).view(1)
    >>> tk.bot("hard", budget=200)(view)
    'call'
    """
    if name not in NAMES:
        raise ValueError(unknown("bot", name, NAMES))
    if budget is not None and name not in SEARCHERS:
        raise ValueError(f"only the search bots ('hard' and 'search') have a budget, not {name}")
    if model is not None and name in ("random", "greedy"):
        raise ValueError(f"the {name} bot goes by no model: use 'normal' or 'search' with one")
    if isinstance(model, str):
        model = bot(model).policy
    if model is not None and not callable(model):
        raise ValueError(f"a model is what tk.train or tk.fit gives, or a function of a view, not {model!r}")
    return Bot(name, whole("seed", seed), BUDGET if budget is None else whole("budget", budget, 1), model)


def as_bot(player: Player, game: Game | None = None) -> Policy:
    """A bot from its name, or the user's own function. With a game, one that can't play it is refused at once."""
    if isinstance(player, str):
        player = bot(player)
    if game and isinstance(player, Bot | Model):
        player.check(game)
    if not callable(player):
        raise ValueError(f"a bot is a name ({', '.join(NAMES)}) or a function from a view to a move, not {player!r}")
    return player


def policy_named(name: str, game: Game) -> Policy | None:
    """The model of play that a bot's name stands for in a `policy=` argument. None is even play."""
    if name in ("even", "random"):
        return None
    if name not in NAMES:
        raise ValueError(unknown("policy", name, ("even", *NAMES)))
    if name == DEFAULT and has_trained(game):
        return trained(game)
    named = _shared_bot(name)
    named.check(game)
    return named.policy


_shared_bot = cache(bot)
"""One bot for each name, so that the policies of two seats, or of two calls, compare equal."""


def usual_bot(game: Game, otherwise: str) -> str:
    """The best of our quick bots that the game has."""
    if has_trained(game):
        return "trained"
    return "greedy" if hasattr(game, "greedy") else otherwise


def name_of(player: Policy) -> str:
    """A word for a bot, in tables and as a seat's name."""
    owner = getattr(player, "__self__", player)  # a bot's policy is a method of it
    if isinstance(owner, Bot):
        return owner.name
    if isinstance(player, Model | Trained):
        return "trained" if "trained" in player.name else "fitted"
    return str(getattr(player, "__name__", type(player).__name__)).strip("<>")


def greedy_of(game: Game) -> Heuristic:
    heuristic: Heuristic | None = getattr(game, "greedy", None)
    if heuristic is None:
        raise ValueError(
            f"{game.name} has no greedy bot: use 'normal' or 'random', or give its class a method greedy(view, rng)"
        )
    return heuristic


def mover(player: Policy, game: Game) -> Mover:
    """A bot for the many playouts of a review or a training run. Ours skip their check for a thrown game.

    "trained" moves as its policy has it, so that the playouts agree with a belief under that policy.
    """
    if isinstance(player, Model):
        return following(player.choose)
    if not isinstance(player, Bot):
        return partial(ask, player)
    if player.policy is TRAINED:
        return following(for_beliefs(game).choose)
    return at_random if player.name == "random" else following(player.first_thought)


def contestant(player: Policy, game: Game) -> Mover:
    """A bot as it plays at a table, for many games. Ours draw from the game's generator, so no game repeats."""
    if isinstance(player, Bot) and player.name != "random":
        return following(player.choose)
    return mover(player, game)
