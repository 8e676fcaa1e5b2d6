"""The models of play that come with tablekit. `scripts/train_bots.py` makes them with `tk.train` and `tk.fit`."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from tablekit.bots.models import Model, read_model
from tablekit.core.facts import Fact
from tablekit.core.protocol import Game, View

WEIGHTS = Path(__file__).with_name("weights")
"""GAME.json was trained by self-play, and GAME-people.json was fitted to people's games."""
SHARPNESS = 2.5
"""A trained model still tries doubtful moves, as it did to learn, and that suits a belief about people. The bot raises
the model's odds to this power, and so keeps closer to the best moves."""


@cache
def _files() -> dict[str, Path]:
    return {file.stem: file for file in WEIGHTS.glob("*.json")}


_read = cache(read_model)


def has_trained(game: Game) -> bool:
    """A game of one's own that only shares a name with ours lacks the features that the weights are for."""
    return game.name in _files() and hasattr(game, "features")


def trained(game: Game) -> Model:
    """The model that the game's trained bot plays by."""
    return _sharpened(_file(game, game.name))


def for_beliefs(game: Game) -> Model:
    """The best model that we have of how people play the game: one fitted to their games, or else the trained one."""
    people = f"{game.name}-people"
    return _read(_file(game, people if people in _files() else game.name))


def _file(game: Game, stem: str) -> Path:
    if not has_trained(game):
        raise ValueError(f"{game.name} has no trained bot: use 'normal', or make one with tk.train(game)")
    return _files()[stem]


@cache
def _sharpened(file: Path) -> Model:
    model = _read(file)
    rows = model.weights.items()
    return replace(model, weights={feature: {met: SHARPNESS * w for met, w in row.items()} for feature, row in rows})


class Trained:
    """The policy "trained". It stands for `for_beliefs` of whichever game it is shown."""

    name = "the trained model"

    def __call__(self, view: View) -> dict[str, float]:
        return for_beliefs(view.game)(view)

    def terms(self, view: View, moves: Sequence[str]) -> dict[Fact | None, list[float]]:
        return for_beliefs(view.game).terms(view, moves)

    def __repr__(self) -> str:
        return "bot('trained').policy"


TRAINED = Trained()
