"""Why one set of playouts does better than another: the fact that tells them apart, and the rule that decides them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Sequence
from math import sqrt
from statistics import correlation, fmean
from typing import Generic, NamedTuple, TypeVar

from tablekit.analysis import rates
from tablekit.analysis.review.playouts import Playout
from tablekit.analysis.review.races import Race
from tablekit.analysis.review.wording import Commentator
from tablekit.core.cardgame import CardGame, TableState
from tablekit.core.facts import holds
from tablekit.core.protocol import Game, State, View
from tablekit.knowledge.estimates import Estimate, wilson
from tablekit.language.wording import in_words, wording

CLEAR = 2.0
"""By how many standard errors a fact's two frequencies must differ."""
MOST_RETOLD = 40
"""So many trials of each move are played again to see what happened in them."""
T = TypeVar("T", bound=Hashable)
Trial = tuple[Sequence[T], float]
"""What was true in a trial, and how well it went."""


class Difference(NamedTuple, Generic[T]):
    """A fact, and how often it was true in each of two sets of trials."""

    fact: T
    first: Estimate
    second: Estimate


class Circumstance(NamedTuple):
    """That a zone holds a card. With no card, `subject` is one of the game's own facts, or something that it said."""

    subject: str
    card: str = ""

    def words(self, game: Game) -> str:
        return in_words(holds(self.subject, self.card), game) if self.card else self.subject.removesuffix(" now")


class Announcement(NamedTuple):
    """A sentence that the rules said at the table, such as that a quest fails."""

    text: str


def differences(first: Sequence[Trial[T]], second: Sequence[Trial[T]]) -> list[Difference[T]]:
    """The facts that account for the gap between two sets of trials, the most telling first.

    Such a fact is clearly commoner in one set, and goes with the way that this set's trials went.
    """
    both = [*first, *second]
    values = [value for _, value in both]
    gap = fmean(values[: len(first)]) - fmean(values[len(first) :])
    counts = [Counter(fact for facts, _ in trials for fact in facts) for trials in (first, second)]
    ranked = []
    for fact, total in (counts[0] + counts[1]).items() if gap else ():
        one = counts[0][fact] / len(first)
        other = counts[1][fact] / len(second)
        pooled = total / len(both)
        if abs(one - other) > CLEAR * sqrt(pooled * (1 - pooled) * (1 / len(first) + 1 / len(second))):
            link = correlation([float(fact in facts) for facts, _ in both], values)
            if link * (one - other) * gap > 0:
                shares = wilson(one, len(first), rates.Z), wilson(other, len(second), rates.Z)
                ranked.append((round(abs(link) * abs(one - other) ** 0.25, 9), Difference(fact, *shares)))
    return [difference for _, difference in sorted(ranked, key=lambda pair: -pair[0])]


def decisive_cards(game: Game, outcomes: Iterable[Playout]) -> set[str]:
    """The cards that the rules name in deciding these playouts, or all of them if they name none.

    Among so many cards, some go with winning by mere coincidence, so a reason speaks only of these.
    """
    if not isinstance(game, CardGame):
        return set()
    results = {outcome.result for outcome in outcomes if outcome.result}
    text = " ".join(game.ending_rules.get(result.ending) or result.reason for result in results)
    named = {card for card in game.layout.copies if re.search(rf"\b{re.escape(game.card(card).name)}s?\b", text)}
    return named or set(game.layout.copies)


def lie_of(world: State, cards: Collection[str], zones: Iterable[str] | None = None) -> list[Circumstance]:
    """Where these cards lie in a world, among some zones or all; and those of the game's own facts that are true."""
    if not isinstance(world, TableState):
        return []
    places = world.zones if zones is None else zones
    held = [Circumstance(zone, card) for zone in places for card in sorted(set(world.zones[zone])) if card in cards]
    facts = world.game.facts().items()
    return held + [Circumstance(text) for text, fact in facts if fact.about_cards and fact.test(world.cards)]


def reason(race: Race, better: str, view: View, words: Commentator) -> str:
    """Why a move is better than the played one: the seat's way to win, what the move changes, and how it is lost."""
    game = view.game
    trial = typical_trial(race, better)
    good, bad = (race.outcomes[move][trial].result for move in (better, race.played))
    rules = game.ending_rules if isinstance(game, CardGame) else {}
    won, lost = (rules.get(result.ending, "") if result else "" for result in (good, bad))
    sentences = [f"p{race.seat}'s best hope is this rule: {won}." if won else f"The aim: “{game.aim(view)}”"]
    sentences += [*_abilities(view, better, race.played)[:1], _change(race, better, game, words)]
    if lost and lost != won:
        sentences.append(f"The move played mostly loses by another: {lost}.")
    elif not won and good and bad and good.reason != bad.reason:
        sentences.append(f"In a typical deal the better move ends “{good.reason}” The move played ends “{bad.reason}”")
    return words.say(" ".join(sentences))


def typical_trial(race: Race, better: str) -> int:
    """A trial in which the better move gains, with the commonest pair of endings, and the shortest of those."""
    good = race.outcomes[better]
    bad = race.outcomes[race.played]
    gaining = [trial for trial, gain in enumerate(race.gains(better)) if gain > 0]
    endings = {trial: (good[trial].ending, bad[trial].ending) for trial in gaining}
    common = Counter(endings.values())
    return max(endings, key=lambda trial: (common[endings[trial]], -len(good[trial].moves)))


def _abilities(view: View, *moves: str) -> list[str]:
    """The text of each card whose ability one of these moves uses."""
    game = view.game
    if not isinstance(game, CardGame):
        return []
    used = [(game.card(word), game.effect(view, move)) for move in moves for word in move.split()[1:]]
    return [f"{card.name}: “{card.text}”" for card, effect in used if card.text and card.text == effect]


def _change(race: Race, better: str, game: Game, words: Commentator) -> str:
    """A sentence on the fact that accounts for most of the gap between two moves, or nothing."""
    moves = (better, race.played)
    trials = range(min(race.trials(better), MOST_RETOLD))
    cards = decisive_cards(game, (outcome for move in moves for outcome in race.outcomes[move]))
    seen = [[(_sequel(race, move, n, cards), race.payoffs(move)[n]) for n in trials] for move in moves]
    for fact, with_better, with_played in differences(*seen)[:1]:
        more, less = sorted([with_better, with_played], reverse=True)
        move, other = ("better move", "move played") if with_better > with_played else ("move played", "better move")
        what = f"the table hears “{fact.text}”" if isinstance(fact, Announcement) else f"{fact.words(game)} at the end"
        often = f"{words.share(more)} of playouts, against {words.share(less)} after the {other}"
        return f"After the {move}, {what} in {often}."
    return ""


def _sequel(race: Race, move: str, trial: int, cards: Collection[str]) -> list[Circumstance | Announcement]:
    """What came of a move: the seat's cards and the game's facts at the end, and what the rules said on the way."""
    end = race.ending(move, trial)
    if not isinstance(end, TableState):
        return []
    own = {wording(end.game).own_zone(race.seat, end.game.layout.sort_of[card]) for card in cards}
    steps = end.view(race.seat).steps[len(race.world(trial).history) :]
    said = dict.fromkeys(event.subject for step in steps for event in step.events if event.kind == "said")
    return [*lie_of(end, cards, sorted(filter(None, own))), *map(Announcement, said)]
