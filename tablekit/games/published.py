"""What the three published games add to a card game: a manual for the rules card, and a greedy bot."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from random import Random
from typing import Literal, NamedTuple

from tablekit.toolkit import CardGame, TableView

Mark = Literal["found", "ruling", "ours"]


class Point(NamedTuple):
    """Something that tablekit plays and the rulebook doesn't say."""

    mark: Mark
    topic: str
    text: str


ALL_SHOWN = Point("ruling", "End", "When the game ends, all hands, roles and face-down rows are turned up.")


class Manual(NamedTuple):
    """`cards` and `options` describe each by its name."""

    credit: str
    rules: Mapping[str, str]
    cards: Mapping[str, str] = {}
    options: Mapping[str, str] = {}
    points: Sequence[Point] = ()


class Published(CardGame):
    @abstractmethod
    def manual(self) -> Manual:
        """The words of the rules card."""

    @staticmethod
    @abstractmethod
    def score(view: TableView, move: str) -> float:
        """The greedy bot's rule of thumb."""

    def greedy(self, view: TableView, rng: Random) -> str:
        """A move with the highest score. Ties are broken at random."""
        scores = {move: self.score(view, move) for move in view.moves()}
        top = max(scores.values())
        return rng.choice(sorted([move for move in scores if scores[move] == top]))
