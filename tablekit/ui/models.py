"""The models of play that a screen offers."""

from __future__ import annotations

from tablekit.bots.trained import TRAINED, has_trained
from tablekit.core.policies import Policies, profile
from tablekit.core.protocol import Game

EVEN = "Even play"


def models_of(game: Game, own: Policies | str = None) -> dict[str, Policies]:
    """By label, the one to start with first. `own` is "even", "trained", or a policy such as a fitted model."""
    usual: dict[str, Policies] = {EVEN: None, "Trained": TRAINED} if has_trained(game) else {EVEN: None}
    if isinstance(own, str):
        for label, model in usual.items():
            if own.lower() in (label.lower(), label.lower().split()[0]):
                return {label: model, **usual}
        words = " or ".join(repr(label.lower().split()[0]) for label in usual)
        raise ValueError(f"for {game.name}, model is {words}, or a policy such as tk.fit(replays), not {own!r}")
    profile(own, game)
    return usual if own is None else {"Trained" if own is TRAINED else "Your model": own, **usual}
