"""What the games that come with tablekit add to a card game."""

from inspect import getdoc
from typing import Any

from tablekit.core.cardgame import CardGame
from tablekit.games.reference import Manual


class Included(CardGame):
    def _manual(self) -> Manual:
        """The words of the rules card. A classic is short enough for its docstring."""
        return Manual(rules={"Rules": " ".join((getdoc(self) or "").split())})

    def __repr__(self) -> str:
        """The call that makes this game, without the options that it doesn't need."""
        if not type(self).__module__.startswith(f"{__package__}."):
            return super().__repr__()
        needed = {name: value for name, value in self.options.items() if not self._is_default(name)}
        options = "".join(f", {name}={value!r}" for name, value in needed.items())
        return f"tk.game({self.name!r}, players={self.players}{options})"

    def _is_default(self, option: str) -> bool:
        rest: dict[str, Any] = {name: value for name, value in self.options.items() if name != option}
        try:
            return type(self)(self.players, **rest) == self
        except ValueError:
            return False
