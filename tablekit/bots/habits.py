"""How players behave, as a player would say it: by role, and as rates.

A habit is a kind of move, such as any that submits a Vacation. Its rate is how often the players made such a move, out
of the times when they could have made one and could also have made another.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from functools import lru_cache
from math import log
from typing import TYPE_CHECKING, NamedTuple

from tablekit._util.records import Records
from tablekit._util.text import printable
from tablekit.bots.features import seat_of
from tablekit.bots.recorded import Games, as_replays, recorded_moves
from tablekit.core.cardgame import CardGame
from tablekit.core.policies import Player, as_policy, odds
from tablekit.core.protocol import Game, Policy, View
from tablekit.knowledge.estimates import wilson

if TYPE_CHECKING:
    import pandas as pd

MOST_HABITS = 10
FEWEST_CHANCES = 5
"""With fewer, a rate is not worth a sentence."""
TELLING = 8
"""The log likelihood ratio that it takes to say that holding some card changes a habit."""
ANOTHER = "another player"


@dataclass(frozen=True)
class Habit:
    """How often some players made one kind of move, out of the times when they had the choice.

    Attributes
    ----------
    who : str
        Such as "As the Lazy bone" or "Holding the King", or empty for all players.
    deed : str
        Such as "submits a Vacation".
    count, chances : int
    rate, low, high : float
        The rate, with its 95% interval.
    beside : float or None
        The rate that another model of play would have had at the same decisions.

    Examples
    --------
    >>> games = [tk.game("kuhn").reach(["deal k / j", "bet", "fold"])] * 5
    >>> print(tk.habits(games)[0])
    Holding the King, a player bets more than 9 times in 10.
    """

    who: str
    deed: str
    count: int
    chances: int
    rate: float
    low: float
    high: float
    beside: float | None = None

    def sentence(self, subject: str = "a player") -> str:
        """The habit in words, as in "As the Lazy bone, it submits a Vacation 7 times in 10."."""
        deed = self.deed.replace("themselves", "itself") if subject == "it" else self.deed
        start = f"{self.who}, {subject}" if self.who else subject.capitalize()
        return f"{start} {deed} {in_ten(self.rate)}."

    def __str__(self) -> str:
        return self.sentence()


class Habits(list[Habit]):
    """What `tk.habits` gives: a list of `Habit`, the most striking first, with each role in turn.

    Examples
    --------
    >>> games = [tk.game("kuhn").reach(["deal k / j", "bet", "fold"])] * 5
    >>> tk.habits(games).records[0]["count"]
    5
    """

    @property
    def records(self) -> Records:
        """One dict for each habit."""
        return Records(map(asdict, self))

    def to_frame(self) -> pd.DataFrame:
        """The `records` as a table. This needs pandas.

        Returns
        -------
        pandas.DataFrame

        Examples
        --------
        >>> games = [tk.game("kuhn").reach(["deal k / j", "bet", "fold"])] * 5
        >>> tk.habits(games).to_frame()["rate"].tolist()
        [1.0, 1.0]
        """
        return self.records.to_frame()

    def __repr__(self) -> str:
        lines = []
        for habit in self[:MOST_HABITS]:
            beside = "" if habit.beside is None else f" The model would do so {in_ten(habit.beside)}."
            lines.append(f"{habit.sentence()[:-1]} ({habit.count:,} of {habit.chances:,}).{beside}")
        return printable("\n".join(lines) or f"No choice came up {FEWEST_CHANCES} times: give more games.")


def habits(replays: Games, beside: Player | None = None) -> Habits:
    """Count how the players of some games behaved, by role and as rates.

    Parameters
    ----------
    replays : list of Replay or State
        Games with the same rules. As in `tk.fit`, moves that are marked as a bot's or the timer's are left out.
    beside : str or policy, optional
        A model of play, such as "trained". Each habit then also has the rate that it would have had in the players'
        places.

    Returns
    -------
    Habits

    Examples
    --------
    >>> games = [tk.game("kuhn").reach(["deal k / j", "bet", "fold"])] * 5
    >>> tk.habits(games, beside="random")[0].beside
    0.5
    """
    games = as_replays(replays, "habits")
    model = None if beside is None else as_policy(beside, games[0].game) or (lambda view: odds(None, view))
    counter = HabitCounter(model)
    for decision in recorded_moves(games):
        counter.add(decision.view, decision.move)
    return counter.habits()


def in_ten(rate: float) -> str:
    """A rate as a player would say it. Rounding never makes it look certain."""
    times = round(10 * rate)
    return {0: "less than 1 time in 10", 1: "1 time in 10", 10: "more than 9 times in 10"}.get(
        times, f"{times} times in 10"
    )


@dataclass
class _HabitCount:
    chances: int = 0
    count: int = 0
    even: float = 0
    """The count that even play would expect."""
    beside: float = 0


class _Group(NamedTuple):
    """Some of the players, in words. A role parts the players; the holders of one card among several don't."""

    who: str
    is_role: bool


EVERYONE = _Group("", False)


class HabitCounter:
    """Counts habits one decision at a time."""

    def __init__(self, beside: Policy | None = None) -> None:
        self._beside = beside
        self._tallies: dict[tuple[_Group, str], _HabitCount] = {}

    def add(self, view: View, made: str) -> None:
        moves = view.moves()
        doing: dict[str, list[str]] = {}
        for move in moves:
            for deed in _deeds(view.game, view.seat, move):
                doing.setdefault(deed, []).append(move)
        chances = odds(self._beside, view)
        groups = list(_groups(view))
        for deed, some in doing.items():
            if len(some) < len(moves):
                beside = sum(chances[move] for move in some)
                for group in groups:
                    tally = self._tallies.setdefault((group, deed), _HabitCount())
                    tally.chances += 1
                    tally.count += made in some
                    tally.even += len(some) / len(moves)
                    tally.beside += beside

    def habits(self) -> Habits:
        """All that came up often enough. Each group's most striking habit comes before any group's second."""
        kept = [key for key, tally in self._tallies.items() if tally.chances >= FEWEST_CHANCES]
        kept = [key for key in kept if key[0].is_role or key[0] == EVERYONE or self._evidence(*key) > TELLING]
        kept.sort(key=lambda key: (-round(self._evidence(*key), 6), -self._tallies[key].count))
        places: dict[tuple[_Group, str], int] = {}
        told: dict[object, list[_HabitCount]] = {}
        for group, deed in kept:
            tally = self._tallies[group, deed]
            earlier = told.setdefault(group if group.is_role else group == EVERYONE, [])
            if not any(_mirror(tally, other) for other in earlier):
                places[group, deed] = len(earlier)
                earlier.append(tally)
        return Habits(self._habit(*key) for key in sorted(places, key=places.__getitem__))

    def sentences(self, subject: str) -> list[str]:
        """The most striking habits, with each role's together."""
        first = self.habits()[:MOST_HABITS]
        order = list(dict.fromkeys(habit.who for habit in first))
        return [habit.sentence(subject) for habit in sorted(first, key=lambda habit: order.index(habit.who))]

    def _evidence(self, group: _Group, deed: str) -> float:
        """How strongly the counts differ from even play, or for a card's holders from all players' play."""
        tally = self._tallies[group, deed]
        usual = tally.even / tally.chances
        if group != EVERYONE and not group.is_role:
            everyone = self._tallies[EVERYONE, deed]
            usual = (everyone.count + 1) / (everyone.chances + 2)
        outcomes = (tally.count, usual), (tally.chances - tally.count, 1 - usual)
        return sum(times * log(times / tally.chances / p) for times, p in outcomes if times)

    def _habit(self, group: _Group, deed: str) -> Habit:
        tally = self._tallies[group, deed]
        rate = wilson(tally.count / tally.chances, tally.chances, 1.96)
        beside = tally.beside / tally.chances if self._beside else None
        return Habit(group.who, deed, tally.count, tally.chances, float(rate), rate.low, rate.high, beside)


def _mirror(one: _HabitCount, other: _HabitCount) -> bool:
    """To vote yes 7 times in 10 and to vote no 3 times in 10 are one habit."""
    same = one.count == other.count and abs(one.even - other.even) < 1e-6
    opposite = one.count + other.count == one.chances and abs(one.even + other.even - one.chances) < 1e-6
    return one.chances == other.chances and (same or opposite)


def _groups(view: View) -> Iterable[_Group]:
    """The mover's role, or the one card that it holds. With a hand of cards and no role, it is in several groups."""
    game = view.game
    if not isinstance(game, CardGame):
        return [EVERYONE]
    own = [game.layout.zones[name] for zones in seat_of(view).private.values() for name in zones]
    cards = [(zone, card) for zone in own if zone.owner == view.seat for card in view.cards(zone.name)]  # type: ignore[attr-defined]
    roles = [_Group(f"As {_card(game, card)}", True) for zone, card in cards if zone.kind == "role"]
    if roles:
        return roles
    alone = len(cards) == 1 and len(game.layout.copies) <= MOST_HABITS
    holding = dict.fromkeys(_Group(f"Holding {_card(game, card)}", alone) for _, card in cards)
    return holding if alone else [EVERYONE, *holding]


def _card(game: CardGame, card: str) -> str:
    name = game.card(card).name
    if game.card(card).proper:
        return name
    if game.layout.copies[card] == 1:
        return f"the {name}"
    return f"an {name}" if name[0] in "AEIOU8" else f"a {name}"


@lru_cache(20_000)
def _deeds(game: Game, seat: int, move: str) -> tuple[str, ...]:
    """The kinds of move that this one is, each in words that can follow "it"."""
    if not isinstance(game, CardGame):
        return (f"chooses {move!r}",)
    return tuple(dict.fromkeys(_card_table_deeds(game, f"p{seat}", move)))


def _card_table_deeds(game: CardGame, mover: str, move: str) -> Iterator[str]:
    verb, *words = move.split()
    seats = [word for word in words if re.fullmatch("p[0-9]+", word)]
    # A number that comes before a card may be a place or an amount, even where the cards are numbers too.
    cards = [word for word in words[:-1] if word in game.layout.copies and not word.isdecimal()]
    cards += [word for word in words[-1:] if word in game.layout.copies]
    vague = [ANOTHER if word in seats else "N" if word.isdecimal() else word for word in words]
    vague = ["a card" if word in game.layout.copies else word for word in vague]
    yield _worded(game, verb, vague, "a card" if cards else " ".join(dict.fromkeys(vague)))
    for card in cards:
        name = game.card(card).name
        shown = [*vague[:-1], name] if card == words[-1] else [name if w == card else "a card" for w in words]
        yield _worded(game, verb, shown if len(cards) == 1 else [name], _card(game, card))
    if mover in seats and seats == words and len(words) > 1:
        yield f"includes themselves in the {verb}"
    elif mover in seats:
        shown = ["themselves" if word == mover else its for word, its in zip(words, vague, strict=True)]
        yield _worded(game, verb, shown, " ".join(shown))
    if words and not cards and not seats:
        yield _worded(game, verb, words, " ".join(words))


def _worded(game: CardGame, verb: str, words: list[str], thing: str) -> str:
    """The game's own phrase for a verb without its subject, if it has one that begins with the mover."""
    phrase = game.phrases.get(verb, "")
    if phrase.startswith("{mover} "):
        text = phrase.removeprefix("{mover} ").format(*words, *["a card"] * 9, card=thing, cards=thing, mover="it")
        text = re.sub(r"\bp[0-9]+\b", ANOTHER, text)
        return re.sub(r"\b(?:a|the) a card(?: card)?", "a card", text).rstrip(".")
    return f"chooses “{' '.join([verb, *words])}”"
