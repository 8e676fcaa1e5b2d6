"""Remake the weights of `tk.bot("trained")`.

    python scripts/train_bots.py embalming jinrou baba
    python scripts/train_bots.py --avalon games.jsonl.gz

The three games are learned from nothing, by natural policy gradient with a bonus for entropy. The learner sits at
tables of its own kind, and alone among random and greedy players, so that it doesn't rely on its partners. Avalon is
fitted to people's games, in the form that `real_avalon.py` reads.
"""

import argparse
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from random import Random
from typing import NamedTuple

import numpy as np
from scipy.sparse.linalg import LinearOperator, cg

import tablekit as tk
from tablekit.bots.features import features
from tablekit.bots.included import mover
from tablekit.bots.logit import Ledger
from tablekit.bots.models import Model
from tablekit.bots.trained import TRAINED, WEIGHTS
from tablekit.core.policies import playout
from tablekit.games.jinrou.cards import DILIGENT

BURDEN = {"vacation": 0.3, "romance": 0.5}
"""What it is worth to a diligent seat of Jinrou to be rid of each card."""


def payoff(line):
    """What a decision earns, from the states that begin with it and end with the game."""
    return line[-1].payoffs[line[0].turn]


def own_aim(line):
    """Jinrou's diligent team wins too seldom at first to learn how, so it is paid at once for each part of its aim.

    The Temp and the Secretary, to whom the project is nothing, are paid a little for working as if they cared. A win as
    the Secretary's partner counts for little, or everyone would give up their own aim for romance.
    """
    now, end, seat = line[0], line[-1], line[0].turn
    (role,) = now.cards(f"role:p{seat}")
    if role == "lazy":
        return payoff(line)
    won = payoff(line) * (0.2 if role != "secretary" and end.result.ending == "romance" else 1)
    after = next((state for state in line if state.board["led"] != now.board["led"]), end)
    progress = after.board["marker"] - now.board["marker"]
    worn = sum(picks >= 3 for picks in after.board["picks"]) - sum(picks >= 3 for picks in now.board["picks"])
    if role not in DILIGENT:
        return won + 0.25 * progress - 0.3 * worn * (role == "secretary")
    kept, left = (sum(BURDEN.get(card, 0) for card in state.cards(f"hand:p{seat}")) for state in (now, end))
    late = end.result.ending in ("finished", "unrested", "unfinished")
    return 2 * won + 0.35 * progress + 0.8 * late - 0.4 * worn + kept - left


class Course(NamedTuple):
    players: tuple[int, ...]
    company: tuple[str, ...]
    """Who else sits at the table, drawn afresh for each game."""
    attends: tuple[str, ...]
    """A condition gets weights if it has one of these words. The rest would only add noise."""
    temperature: float
    """A move that wins this much more often than another is played e times as often."""
    rounds: int
    games: int = 450
    """In each round."""
    reward: Callable = payoff


MIXED = ("self", "self", "random", "greedy")
COURSES = {
    "embalming": Course(
        (4, 4, 4, 4, 3, 5, 6),
        MIXED,
        ("[infected]", "[criminal]", "[alien]", "[accomplice]", "[lady]", "2 cards", "3 cards"),
        temperature=0.015,
        rounds=42,
    ),
    "jinrou": Course(
        (5, 5, 5, 5, 6, 7),
        ("self", "self", *MIXED),
        ("role", "[vacation] in their hand"),
        temperature=0.05,
        rounds=34,
        reward=own_aim,
    ),
    "baba": Course((3, 4, 4, 5, 6), MIXED, ("[baba]", "1 card in their hand"), temperature=0.015, rounds=30),
}
STEP, DAMPING, DECAY = 8.0, 30.0, 0.01
FAINT = 0.03
"""Smaller weights are left out."""


def play_round(model, games, course, ledger, rng):
    """Note the learner's decisions. Gives the payoff and the company for each, and how games of its own kind ended."""
    payoffs, companies, endings = [], [], Counter()

    def learner(state, rng):
        if len(moves := state.moves()) == 1:
            return moves[0]
        view = state.view(state.turn)
        described = features(view, moves)
        (chosen,) = rng.choices(range(len(moves)), model.odds(view, described))
        ledger.add(view, described, chosen)
        decided.add(id(state))
        return moves[chosen]

    for _ in range(course.games):
        game, company, decided = rng.choice(games), rng.choice(course.company), set()
        movers = [learner if company == "self" else mover(tk.bot(company), game)] * game.players
        movers[rng.randrange(game.players)] = learner
        line = list(playout(game.start(), movers, rng))
        payoffs += [course.reward(line[at:]) for at, state in enumerate(line) if id(state) in decided]
        companies += [f"{company} {game.players}"] * len(decided)
        endings[line[-1].result.ending] += company == "self"
    return np.array(payoffs, float), np.array(companies), +endings


def advantages(choices, payoffs, companies):
    """Each payoff less what the mover's cards and company led one to expect."""
    expected = np.zeros_like(payoffs)
    for company in set(companies):
        met, own = choices.met[companies == company].astype(float), payoffs[companies == company]
        expected[companies == company] = met @ np.linalg.solve(met.T @ met + 5 * np.eye(met.shape[1]), met.T @ own)
    return payoffs - expected


def natural_gradient(choices, weights, free, gains, temperature):
    logs = choices.log_probabilities(weights)
    odds = np.exp(logs)

    def centred(values):
        return odds * (values - choices.each(choices.total(odds * values)))

    def curved(direction):
        step = np.zeros_like(weights)
        step[free] = direction
        return choices.gradient(centred(choices.scores(step)))[free] + DAMPING * direction

    slopes = -odds * choices.each(gains) - temperature * centred(logs)
    slopes[choices.made] += gains
    shape, diagonal = (free.sum(),) * 2, choices.information(weights)[free] + DAMPING
    fisher, guess = LinearOperator(shape, curved), LinearOperator(shape, lambda slope: slope / diagonal)
    return cg(fisher, choices.gradient(slopes)[free], M=guess, maxiter=15)[0]


def grown(weights, shape):
    return np.pad(weights, [(0, new - old) for old, new in zip(weights.shape, shape, strict=True)])


class Learner:
    def __init__(self, name, course):
        self.name, self.course, self.ledger, self.rng = name, course, Ledger(), Random(0)
        self.games = [tk.game(name, players=players) for players in course.players]
        self.weights = self.mean = np.zeros((0, 0))
        self.rounds = 0

    def practise(self):
        """Play a round of games, and learn from it."""
        ledger, course = self.ledger, self.course
        model = Model(self.name, TRAINED.name, ledger.table(self.weights))
        ledger.clear()
        payoffs, companies, endings = play_round(model, self.games, course, ledger, self.rng)
        choices, shape = ledger.choices(), (len(ledger.features), len(ledger.conditions))
        attended = [not n or any(word in c for word in course.attends) for c, n in ledger.conditions.items()]
        free, self.weights = choices.telling(ledger.facts) & attended, grown(self.weights, shape) * (1 - DECAY)
        gains = advantages(choices, payoffs, companies)
        self.weights[free] += STEP * natural_gradient(choices, self.weights, free, gains, course.temperature)
        self.rounds += 1
        # The mean over the last third is free of one round's luck.
        self.mean = grown(self.mean, shape)
        self.mean += (self.weights - self.mean) / max(1, self.rounds - 2 * course.rounds // 3)
        print(self.rounds, *(f"{ending} {n / endings.total():.0%}" for ending, n in endings.most_common()), sep="  ")

    def model(self):
        weights, game = np.where(abs(self.mean) < FAINT, 0, self.mean), self.games[0]
        habits = self.ledger.habits(weights, self.ledger.choices(), game)
        source = f"It learned by playing {self.rounds * self.course.games:,} games of {game.title}."
        return Model(self.name, TRAINED.name, self.ledger.table(weights), habits, source=source)


def self_play(name, course):
    learner = Learner(name, course)
    for _ in range(course.rounds):
        learner.practise()
    return learner.model()


def from_people(path):
    from real_avalon import records

    # Large tables have hundreds of teams to choose from, so a third of their games is plenty.
    kept = [(game, moves) for n, (game, moves, _) in enumerate(records(path)) if game.players < 7 or n % 3 == 0]
    model = tk.fit(tk.Replay.from_moves(game, moves) for game, moves in kept)
    credit = "that people played on avalongame.online, from the public collection WhoaWhoa/avalonlogs"
    return replace(model, name=TRAINED.name, source=f"It learned from {len(kept):,} games {credit}.")


def keep(model):
    print(model, f"Wrote {model.save(WEIGHTS / f'{model.game}.json')}", sep="\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("games", nargs="*", help=", ".join(COURSES))
    parser.add_argument("--avalon", metavar="FILE")
    args = parser.parse_args()
    for name in args.games:
        keep(self_play(name, COURSES[name]))
    if args.avalon:
        keep(from_people(args.avalon))


if __name__ == "__main__":
    main()
