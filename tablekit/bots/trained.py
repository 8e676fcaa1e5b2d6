"""The models of play that come with tablekit. `scripts/train_bots.py` makes their weights."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from tablekit.bots.models import Model, read_model
from tablekit.core.facts import Fact
from tablekit.core.protocol import Game, View

WEIGHTS = Path(__file__).with_name("weights")


@cache
def _files() -> dict[str, Path]:
    return {file.stem: file for file in WEIGHTS.glob("*.json")}


_read = cache(read_model)


def has_trained(game: Game) -> bool:
    """A game of one's own that only shares a name with ours lacks the features that the weights are for."""
    return game.name in _files() and hasattr(game, "features")


def trained(game: Game) -> Model:
    if not has_trained(game):
        raise ValueError(f"{game.name} has no trained bot: use 'search' or 'random', or make one with tk.fit(replays)")
    return _read(_files()[game.name])


class Trained:
    """The trained model of whichever game it is shown."""

    name = "the trained model"

    def __call__(self, view: View) -> dict[str, float]:
        return trained(view.game)(view)

    def terms(self, view: View, moves: Sequence[str]) -> dict[Fact | None, list[float]]:
        return trained(view.game).terms(view, moves)

    def __repr__(self) -> str:
        return "bot('trained').policy"


TRAINED = Trained()
