"""Why one set of playouts does better than another: the fact that tells them apart, and the rule that decides them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Sequence
from itertools import chain
from math import sqrt
from statistics import correlation, fmean
from typing import Generic, NamedTuple, TypeVar

from tablekit.analysis import rates
from tablekit.analysis.review.playouts import Playout, estimate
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
COMMON_WORDS = {"with", "that", "have", "hold", "when", "from", "thi", "their", "would", "doe", "left"}
HELD_AT_THE_END = "{} at the end"
SO_AT_THE_END = "{} when the game ends"
SOON = "{} soon afterwards"
HEARD = "the table hears “{}”"
T = TypeVar("T", bound=Hashable)
Trial = tuple[Sequence[T], float]
"""What was true in a trial, and how well it went."""


class Difference(NamedTuple, Generic[T]):
    """A fact, and how often it was true in each of two sets of trials."""

    fact: T
    first: Estimate
    second: Estimate


class Circumstance(NamedTuple):
    """That a zone holds a card. With no card, `subject` is one of the game's own facts."""

    subject: str
    card: str = ""

    def words(self, game: Game) -> str:
        return in_words(holds(self.subject, self.card), game) if self.card else self.subject.removesuffix(" now")


class Consequence(NamedTuple):
    """Something that followed a move, as a clause, and the form of words that says when or how."""

    clause: str
    form: str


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
    sentences += [*_abilities(view, better, race.played)[:1], _change(race, better, f"{won} {lost}".strip(), words)]
    if bad and lost and lost != won:
        more, less = (
            words.share(_lost_by(race, move, bad.ending, race.trials(better))) for move in (race.played, better)
        )
        sentences.append(
            f"The danger is another rule: {lost}. The move played loses that way in {more} of playouts, "
            f"and the better move in {less}."
        )
    elif not won and good and bad and good.reason != bad.reason:
        sentences.append(f"In a typical deal the better move ends “{good.reason}” The move played ends “{bad.reason}”")
    return words.say(" ".join(sentences))


def _lost_by(race: Race, move: str, ending: str, trials: int) -> Estimate:
    """How often a move led to this ending, with no gain for the seat."""
    outcomes = race.outcomes[move][:trials]
    return estimate([float(its.ending == ending and its.payoffs[race.seat] <= 0) for its in outcomes])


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


def _change(race: Race, better: str, rules: str, words: Commentator) -> str:
    """A sentence on the fact that accounts for most of the gap between two moves, or nothing.

    It must bear on the `rules` that decide the game, if they are known.
    """
    moves = (better, race.played)
    trials = range(min(race.trials(better), MOST_RETOLD))
    cards = decisive_cards(words.game, (outcome for move in moves for outcome in race.outcomes[move]))
    seen = [[(_sequel(race, move, n, cards), race.payoffs(move)[n]) for n in trials] for move in moves]
    for fact, with_better, with_played in differences(*seen):
        is_relevant = not rules or _keywords(rules) & _keywords(fact.clause)
        if not is_relevant or not _explains(fact, with_better > with_played, [*chain(*seen)]):
            continue
        more, less = sorted([with_better, with_played], reverse=True)
        move, other = ("better move", "move played") if with_better > with_played else ("move played", "better move")
        often = f"{words.share(more)} of playouts, against {words.share(less)} after the {other}"
        return f"After the {move}, {fact.form.format(fact.clause)} in {often}."
    return ""


def _explains(fact: Consequence, is_good: bool, trials: Sequence[Trial[Consequence]]) -> bool:
    """False for a fact that is only another way to say who won, and for one whose worth the endings belie."""
    if fact.form in (HELD_AT_THE_END, HEARD):
        return len({(fact in facts) == (payoff > 0) for facts, payoff in trials}) > 1
    lasting = [payoff for facts, payoff in trials if Consequence(fact.clause, HELD_AT_THE_END) in facts]
    edge = fmean(lasting) - fmean(payoff for _, payoff in trials) if lasting else 0
    return not edge or (edge > 0) == is_good


def _keywords(text: str) -> set[str]:
    """The stems of the longer words. Most short ones say nothing of what a sentence is about."""
    return {word.removesuffix("s")[:6] for word in re.findall(r"\w{4,}", text.lower())} - COMMON_WORDS


def _sequel(race: Race, move: str, trial: int, cards: Collection[str]) -> list[Consequence]:
    """What came of a move: the game's facts and the seat's cards at the end and at its next turn, and what was said."""
    line = race.line(move, trial)
    end = line[-1]
    soon = next((state for state in line if state.turn == race.seat), end)
    if not isinstance(end, TableState) or not isinstance(soon, TableState):
        return []
    game = end.game
    own = sorted(filter(None, {wording(game).own_zone(race.seat, game.layout.sort_of[card]) for card in cards}))
    found = [
        Consequence(its.words(game), HELD_AT_THE_END if its.card else SO_AT_THE_END) for its in lie_of(end, cards, own)
    ]
    found += [Consequence(its.words(game), SOON) for its in lie_of(soon, cards, own) if its.card]
    held = sum(len(soon.cards(zone)) for zone in own)
    found += [Consequence(f"p{race.seat} has {n} cards or more", SOON) for n in range(2, held + 1)]
    steps = end.view(race.seat).steps[len(race.world(trial).history) :]
    said = dict.fromkeys(event.subject for step in steps for event in step.events if event.kind == "said")
    # A sentence with a number, such as a score, is of one passing moment, and says little out of its place.
    return found + [Consequence(text, HEARD) for text in said if not re.search(r"\b[0-9]", text)]
