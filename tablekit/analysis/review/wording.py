"""A review's figures and moves as the table would say them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from tablekit.core.cardgame import CardGame, TableView
from tablekit.core.narration import move_sentence
from tablekit.core.protocol import Game, View
from tablekit.core.seating import named
from tablekit.knowledge.estimates import Estimate

CHANCE_OF_WINNING = "chance of winning"
MEAN_PAYOFF = "mean payoff"


@dataclass(frozen=True)
class Commentator:
    """Puts one review into words. `model` is the name of its bot, and `measure` is what its figures are."""

    game: Game
    names: Sequence[str]
    model: str
    measure: str

    def figure(self, value: Estimate, *, interval: bool = False) -> str:
        """A chance or a payoff."""
        return self._rough(value, "+.2f" if self.measure == MEAN_PAYOFF else ".0%", interval)

    def share(self, value: Estimate) -> str:
        """A probability, whatever the review measures."""
        return self._rough(value, ".0%", interval=False)

    def _rough(self, value: Estimate, form: str, interval: bool) -> str:
        """Playouts prove nothing, so an estimate never reads 0% or 100%."""
        text = f"{value:{form}}"
        if value.exact:
            return text
        rough = f"near {text}" if text in ("0%", "100%") else f"about {text}"
        return f"{rough} ({value.low:{form}} to {value.high:{form}})" if interval else rough

    def say(self, text: str) -> str:
        """Some text on one line, with the players' names in place of p0, p1 and so on."""
        return " ".join(named(text, self.names).split())

    def move(self, seat: int, move: str) -> str:
        """A seat's own move, with no full stop."""
        told = move_sentence(self.game, seat, move) if isinstance(self.game, CardGame) else f"p{seat}: {move}"
        return self.say(told).rstrip(".")

    def step(self, view: View) -> str:
        """The last step of a view as its seat saw it, with no full stop. Nothing, off the card table."""
        return self.say(view.game.tell(view.steps[-1])[0]).rstrip(".") if isinstance(view, TableView) else ""

    @property
    def basis(self) -> str:
        """What every figure assumes."""
        return (
            f"Each figure is a {self.measure} from what the player knew then. It assumes that the others have played "
            f"like the {self.model} bot so far, and that this bot makes every later move."
        )
