"""Learning a model by self-play, with the natural policy gradient.

Each round plays some games with the present model, many at a time so that NumPy can score their moves together. A
move's advantage is how much better things went after it than the critic expected (generalised advantage estimation).
The weights then take a natural gradient step towards the advantages, with a bonus for entropy that keeps mixed
strategies mixed. Play may still go round in circles, as bluffing and calling do, so the result is a second set of
weights, which follows the mean of the later rounds' play.
"""

from __future__ import annotations

from array import array
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from random import Random

import numpy as np
from scipy.sparse.linalg import LinearOperator, cg

from tablekit.bots.critic import Critic, Tokeniser
from tablekit.bots.logit import Array, Design, Ledger, Numbering
from tablekit.bots.models import Weights, describe
from tablekit.core.policies import Mover
from tablekit.core.protocol import CHANCE, Game, State

LEARNER = "the learner"
AMONG_ITSELF = 0.55
"""The share of games with the learner in every seat. In the rest it has company, so that it relies on no convention."""
LONGEST = 1000
"""A game that is still going after this many steps pays nothing."""
TRACE = 0.85
"""How much of the credit for a surprise goes back to the step before: the lambda of TD(lambda)."""
FORCED_TRACE = 0.5
"""The same after a turn with no choice. What follows that is mostly luck."""
STEP = (3.0, 1.2)
"""The step's size in the first and the last round. Advantages are scaled to a spread of 1."""
TEMPERATURE = (0.05, 0.012)
"""A move with this much more advantage than another is played e times as often, in the first and the last round."""
DUEL_STEP = (1.2, 0.4)
DUEL_TEMPERATURE = (0.15, 0.05)
"""Between two seats each move is answered directly, and bolder learning goes round in wider circles."""
DAMPING = 20.0
NARROW = 3.0
"""A weight moves at half speed if it has this much information in a round. One with a condition needs more."""
DECAY = 0.015
"""Each round shrinks the weights by this share, so that those which only noise has moved stay small."""
LARGEST_CHANGE = 0.15
"""In one round, as the mean Kullback-Leibler divergence of a decision."""
AVERAGED = 0.4
"""The share of the rounds whose play is averaged."""
FAINT = 0.02
"""Smaller weights are left out of the model."""
COMMON = 6
MOST_CONDITIONS = 4000
"""A condition gets weights once it has been met this often in one round, while there is room."""


@dataclass
class Episode:
    """One game, with what the critic and the learner need to remember of it."""

    state: State
    players: tuple[str, ...]
    moves: list[str] = field(default_factory=list)
    tokens: list[array[int]] = field(default_factory=list)
    """The critic's input at each seat's turn."""
    forced: list[bool] = field(default_factory=list)
    """Whether each of those turns had only one legal move."""
    decisions: list[tuple[int, int, int]] = field(default_factory=list)
    """For each of the learner's: its number in the ledger, its place in `tokens`, and its seat."""

    def make(self, move: str) -> None:
        self.moves.append(move)
        self.state = self.state.after(move)


class SelfPlay:
    """Call `practise` for each round, and then read the `weights`."""

    def __init__(self, company: Mapping[str, Mover], memory: bool, seed: int) -> None:
        self.company = company
        self.memory = memory
        self.games_played = 0
        self._rng = Random(f"{seed} self-play")
        self._generator = np.random.default_rng(self._rng.getrandbits(64))
        self._critic = Critic(self._generator)
        self._numbering = Numbering()
        self._tokenisers: dict[Game, Tokeniser] = {}
        self._ledger = Ledger()
        self._newly_met: Counter[str] = Counter()
        self._weights: Array = np.zeros((0, 0), np.float32)
        """A row for each condition and a column for each feature, with room to spare."""
        self._average = self._weights.copy()
        self._rounds_averaged = 0
        self._payoff_scale = 0.0

    def practise(self, game: Game, games: int, progress: float) -> int:
        """Play so many games and learn from them. `progress` runs from 0 to 1. Gives the number of turns played."""
        self._ledger.clear()
        self._newly_met.clear()
        episodes = [Episode(game.start(), self._line_up(game)) for _ in range(games)]
        chosen = self._play(game, episodes)
        self.games_played += games
        if chosen:
            self._improve(np.array(chosen), self._advantages(game, episodes), progress, game.players == 2)
        return sum(len(episode.tokens) for episode in episodes)

    @property
    def weights(self) -> Weights:
        mean = self._average
        conditions, features = np.nonzero(abs(mean) >= FAINT)
        return self._ledger.named(features, conditions, mean[conditions, features])

    def _line_up(self, game: Game) -> tuple[str, ...]:
        """Who sits where. With company, the learner has one seat for sure, and some others now and then."""
        if not self.company or self._rng.random() < AMONG_ITSELF:
            return (LEARNER,) * game.players
        other = self._rng.choice(list(self.company))
        players = [other if self._rng.random() < 0.75 else LEARNER for _ in game.seats]
        players[self._rng.choice(game.seats)] = LEARNER
        return tuple(players)

    def _play(self, game: Game, episodes: Sequence[Episode]) -> list[int]:
        """Play the episodes out side by side. Gives the place of the move made at each decision in the ledger."""
        if game not in self._tokenisers:
            self._tokenisers[game] = Tokeniser(game, self._numbering)
        tokenise = self._tokenisers[game]
        chosen: list[int] = []
        while True:
            episodes = [episode for episode in episodes if self._reach_decision(episode, tokenise)]
            if not episodes:
                return chosen
            choices = self._ledger.choices(len(chosen))
            self._make_room()
            # The largest of the scores plus Gumbel noise is a draw from their softmax.
            noisy = choices.scores(self._weights) + self._generator.gumbel(size=choices.moves.shape[0])
            for episode, scores in zip(episodes, np.split(noisy, choices.starts[1:]), strict=True):
                chosen.append(int(scores.argmax()))
                episode.make(episode.state.moves()[chosen[-1]])

    def _reach_decision(self, episode: Episode, tokenise: Tokeniser) -> bool:
        """Play on until the learner has a choice, and write that in the ledger. False if the game ends first."""
        while episode.state.turn is not None and len(episode.moves) < LONGEST:
            state = episode.state
            seat = state.turn
            assert seat is not None
            if seat == CHANCE:
                episode.make(state.roll(self._rng))
                continue
            episode.tokens.append(tokenise(state, episode.players, episode.moves[-2:]))
            moves = state.moves()
            episode.forced.append(len(moves) == 1)
            if len(moves) == 1:
                episode.make(moves[0])
            elif episode.players[seat] != LEARNER:
                episode.make(self.company[episode.players[seat]](state, self._rng))
            else:
                view = state.view(seat)
                described, conditions = describe(view, moves, self.memory)
                episode.decisions.append((len(self._ledger), len(episode.tokens) - 1, seat))
                self._ledger.add(view, described, filter(self._is_common, conditions))
                return True
        return False

    def _is_common(self, condition: str) -> bool:
        known = self._ledger.conditions
        if condition in known:
            return True
        self._newly_met[condition] += 1
        return self._newly_met[condition] >= COMMON and len(known) < MOST_CONDITIONS

    def _make_room(self) -> None:
        needed = len(self._ledger.conditions), len(self._ledger.features)
        extra = [
            (0, want + want // 8 - have if want > have else 0)
            for want, have in zip(needed, self._weights.shape, strict=True)
        ]
        if any(more for _, more in extra):
            self._weights = np.pad(self._weights, extra)
            self._average = np.pad(self._average, extra)

    def _advantages(self, game: Game, episodes: Sequence[Episode]) -> Array:
        """For each decision in the ledger. The critic learns from the games only after it has judged them."""
        payoffs = np.array([episode.state.payoffs or [0] * game.players for episode in episodes], float)
        self._payoff_scale = self._payoff_scale or float(payoffs.std())
        payoffs /= self._payoff_scale or 1
        states = [tokens for episode in episodes for tokens in episode.tokens]
        forced = np.array([forced for episode in episodes for forced in episode.forced])
        lengths = np.array([len(episode.tokens) for episode in episodes])
        values = self._critic.values(states, game.players)
        self._critic.learn(states, _returns(values, payoffs, lengths, np.full(len(states), TRACE)))
        surprises = _returns(values, payoffs, lengths, np.where(forced, FORCED_TRACE, TRACE)) - values
        advantages = np.zeros(len(self._ledger))
        for episode, start in zip(episodes, np.cumsum(lengths) - lengths, strict=True):
            for number, place, seat in episode.decisions:
                advantages[number] = surprises[start + place, seat]
        return np.asarray((advantages - advantages.mean()) / (advantages.std() + 0.05))

    def _improve(self, chosen: Array, advantages: Array, progress: float, duel: bool) -> None:
        """Move the policy towards the advantages, and the average towards the policy."""
        design = Design(self._ledger.choices())
        choices = design.choices
        met = design.conditions, design.features
        free = design.informative(self._ledger.facts)
        policy = Softmax(design, self._weights[met], free)
        if progress < 1 - AVERAGED:
            self._average = self._weights.copy()
        else:
            self._rounds_averaged += 1
            average = Softmax(design, self._average[met], free)
            pull = policy.probabilities - average.probabilities
            self._average[met] += average.natural_step(pull, 2 / (self._rounds_averaged + 1), DAMPING / 3)
        slopes = -policy.probabilities * choices.each(advantages)
        slopes[choices.starts + chosen] += advantages
        slopes -= _between(DUEL_TEMPERATURE if duel else TEMPERATURE, progress) * policy.centred(policy.logs)
        step = policy.natural_step(slopes, _between(DUEL_STEP if duel else STEP, progress), DAMPING)
        self._weights *= 1 - DECAY
        self._weights[met] += step


class Softmax:
    """The probabilities that some weights give to a round's moves, and how to change them."""

    def __init__(self, design: Design, weights: Array, free: Array) -> None:
        self.design = design
        self.free = free
        self.logs = design.log_probabilities(weights)
        self.probabilities: Array = np.exp(self.logs)

    def centred(self, values: Array) -> Array:
        """Each move's value less its decision's mean, times its probability."""
        choices = self.design.choices
        return np.asarray(self.probabilities * (values - choices.each(choices.total(self.probabilities * values))))

    def natural_step(self, slopes: Array, size: float, damping: float) -> Array:
        """A change of the weights, from the slope by each move's score. It is solved by conjugate gradients."""
        design = self.design
        ridge = np.where(design.conditions == 0, damping, damping * NARROW)
        diagonal = design.information(self.probabilities) + ridge

        def fisher(direction: Array) -> Array:
            return np.asarray(design.gradient(self.centred(design.scores(direction))) * self.free + ridge * direction)

        shape = len(ridge), len(ridge)
        rough_inverse = LinearOperator(shape, lambda slope: slope / diagonal, dtype=float)
        gradient = design.gradient(slopes) * self.free
        step = size * cg(LinearOperator(shape, fisher, dtype=float), gradient, M=rough_inverse, maxiter=10)[0]
        shift = design.scores(step)
        divergence = (self.centred(shift) * shift).sum() / 2 / len(design.choices.widths)
        return np.asarray(step / max(1, divergence / LARGEST_CHANGE) ** 0.5)


def _between(ends: tuple[float, float], progress: float) -> float:
    """From the first value to the last, by equal ratios."""
    return float(ends[0] * (ends[1] / ends[0]) ** progress)


def _returns(values: Array, payoffs: Array, lengths: Array, traces: Array) -> Array:
    """For each turn of each game, a blend of the later values and the payoffs: the lambda-return.

    `values` has a row for each turn, game after game. A turn's trace is how much of its own value gives way to what
    followed it.
    """
    returns = np.zeros_like(values)
    following = payoffs.copy()
    ends = np.cumsum(lengths)
    for back in range(1, lengths.max() + 1):
        going = lengths >= back
        rows = ends[going] - back
        returns[rows] = following[going]
        following[going] = values[rows] + traces[rows, None] * (returns[rows] - values[rows])
    return returns
