"""OpenSpiel's turn-based games as tablekit games."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator
from fractions import Fraction
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from typing import Any
from uuid import uuid4

from tablekit.core.errors import IllegalMove, unknown
from tablekit.core.protocol import CHANCE, Game, Result, State, View, seat_name, status
from tablekit.interop.phrases import distinct, find

Trail = tuple[tuple[str, str], ...]
"""What a seat knew at each of its turns so far, and the move that it made."""

MERGED = {
    "breakthrough",
    "clobber",
    "connect_four",
    "dots_and_boxes",
    "hex",
    "mnk",
    "nim",
    "othello",
    "tic_tac_toe",
    "y",
}
"""The games whose printed board decides all that follows. Others may have rules about repetition, as Go has."""
FROM_FILES = ("efg_game", "nfg_game")

_phrases = lru_cache(4096)(distinct)


def from_openspiel(game: Any, /, **parameters: Any) -> SpielGame:
    """Make a tablekit game of a turn-based OpenSpiel game. This needs the `openspiel` extra.

    Moves are OpenSpiel's action strings. A seat's view is its information state along with its own earlier turns, so
    recall is always perfect.

    Parameters
    ----------
    game : str or pyspiel.Game
        The game, or its name in OpenSpiel.
    **parameters
        With a name, the game's parameters.

    Returns
    -------
    Game

    Examples
    --------
    >>> tk.from_openspiel("kuhn_poker", players=3).players  # doctest: +SKIP
    3
    """
    pyspiel = _pyspiel()
    if isinstance(game, str):
        name = game.partition("(")[0]
        types = {kind.short_name: kind for kind in pyspiel.registered_games()}
        if name not in types:
            raise ValueError(unknown("OpenSpiel game", name, types))
        for parameter in parameters:
            if parameter not in types[name].parameter_specification:
                raise ValueError(f"{name}: {unknown('parameter', parameter, types[name].parameter_specification)}")
        try:
            given = {**pyspiel.game_parameters_from_string(game), **parameters}
            if name in FROM_FILES and not Path(given.get("filename", "")).is_file():
                raise ValueError(f"it reads its game from a file: give filename= the path of an .{name[:3]} file")
            game = pyspiel.load_game(given.pop("name"), given)
        except (RuntimeError, TypeError, LookupError, ValueError) as error:
            raise ValueError(f"OpenSpiel can't load {game!r}: {error}") from None
    elif parameters or not isinstance(game, pyspiel.Game):
        raise ValueError("from_openspiel takes a game's name and its parameters, or a pyspiel.Game alone")
    return SpielGame(game)


def _pyspiel() -> Any:
    try:
        import pyspiel
    except ImportError:
        raise ImportError("from_openspiel needs OpenSpiel: pip install 'open_spiel>=2'") from None
    return pyspiel


def _load_again(module: str, name: str) -> SpielGame:
    import_module(module)  # A game written in Python is registered by its module.
    return SpielGame(_pyspiel().load_game(name))


class SpielGame(Game):
    def __init__(self, game: Any) -> None:
        kind = game.get_type()
        kinds = _pyspiel().GameType
        self.name = kind.short_name
        self.title = kind.long_name
        super().__init__(game.num_players())
        self.options = {name: value for name, value in game.get_parameters().items() if name != "players"}
        self._game = game
        self._open = kind.information == kinds.Information.PERFECT_INFORMATION
        self._remembers = kind.provides_information_state_string
        unloadable = set(re.findall(r"(?:^|game=)(\w+)\(", str(game))) - set(_pyspiel().registered_names())
        self._named = not unloadable and not any(f"{name}()" in str(game) for name in FROM_FILES)
        # Games are equal if their settings are, and this one tells apart those that a name and parameters don't.
        paths = map(Path, re.findall(r"filename=([^,)]+)", str(game)))
        self._source = str([path.read_bytes() for path in paths if path.is_file()]) if self._named else uuid4().hex
        if kind.chance_mode == kinds.ChanceMode.SAMPLED_STOCHASTIC:
            raise ValueError(f"{self.name} keeps its chance to itself, so its outcomes can't be listed or replayed")
        if kind.action_structs_only:
            raise ValueError(f"{self.name} doesn't list its legal moves")
        turn_based = kind.dynamics == kinds.Dynamics.SEQUENTIAL
        if not ((self._open and turn_based) or self._remembers or kind.provides_observation_string):
            raise ValueError(f"{self.name} doesn't put what a seat sees into words, so it has no views")
        if not turn_based:
            wrapped = f"from_openspiel({f'turn_based_simultaneous_game(game={game})'!r})"
            hint = f"; try {wrapped if self._named else 'pyspiel.convert_to_turn_based(game)'}"
            raise ValueError(f"{self.name} is not turn-based{hint if kind.dynamics.name == 'SIMULTANEOUS' else ''}")

    def start(self) -> SpielState:
        return SpielState(self, self._game.new_initial_state(), None, "")

    def __reduce__(self) -> tuple[Any, ...]:
        if not self._named:
            raise ValueError(
                f"OpenSpiel can't load this {self.name} again by name, so it can't be pickled or sent to workers: "
                "simulate it with workers=1, or save it with tk.write_efg and open that with tk.read_efg"
            )
        return _load_again, (type(self._game).__module__, str(self._game)), {"options": self.options}

    def __repr__(self) -> str:
        return f"from_openspiel({str(self._game)!r})"


class SpielState(State):
    __slots__ = ("_actions", "_before", "_move", "_moves", "_state", "_texts", "game", "result", "turn")
    game: SpielGame

    def __init__(self, game: SpielGame, state: Any, before: SpielState | None, move: str) -> None:
        self.game = game
        self._state = state
        self._before = before
        self._move = move
        self._actions: list[int] = []
        self._moves: tuple[str, ...] | None = None
        self._texts: dict[int | None, str] = {}
        player = state.current_player()
        self.turn = player if player >= 0 else CHANCE if player == CHANCE else None
        self.result = Result(tuple(map(_plain_number, state.returns()))) if self.turn is None else None

    def _line(self) -> list[SpielState]:
        """The states from the start to this one."""
        line = [self]
        while (before := line[-1]._before) is not None:
            line.append(before)
        return line[::-1]

    @property
    def history(self) -> tuple[str, ...]:
        return tuple(state._move for state in self._line()[1:])

    @property
    def position(self) -> Hashable:
        """OpenSpiel has no such notion, so most games have a position for each history."""
        state = self._state
        if self.game.name not in MERGED:
            return tuple(state.history())
        return self.turn, state.move_number(), str(state), self._legal(), tuple(state.returns())

    def _legal(self) -> tuple[str, ...]:
        if self._moves is None:
            state = self._state
            self._actions = state.legal_actions()
            player = state.current_player()
            self._moves = _phrases(tuple([state.action_to_string(player, action) for action in self._actions]))
        return self._moves

    def moves(self) -> tuple[str, ...]:
        if self.turn == CHANCE:
            raise IllegalMove("chance moves now: use chances() or roll(rng)")
        return self._legal()

    def chances(self) -> Iterator[tuple[str, Fraction]]:
        if self.turn != CHANCE:
            raise IllegalMove(f"this is no chance step: {status(self.turn)}")
        moves = self._legal()
        odds = dict(self._state.chance_outcomes())
        return zip(moves, _fractions(tuple([odds.get(action, 0) for action in self._actions])), strict=True)

    def after(self, move: str) -> SpielState:
        legal = self._legal()
        place = find(move, legal, self.turn)
        return SpielState(self.game, self._state.child(self._actions[place]), self, legal[place])

    def view(self, seat: int | None) -> SpielView:
        self.game.check_seat(seat)
        legal = self._legal() if seat is not None and seat == self.turn else ()
        view = SpielView(self.game, seat, self.turn, self._text(seat), self._trail(seat), legal)
        view._board = str(self) if self.game._open else ""
        return view

    def _trail(self, seat: int | None) -> Trail:
        trail = []
        state = self
        while (before := state._before) is not None:
            if before.turn == seat:
                trail.append((before._text(seat), state._move))
            state = before
        return tuple(reversed(trail))

    def _text(self, seat: int | None) -> str:
        """All that the seat has seen, in OpenSpiel's words."""
        if seat not in self._texts:
            if self.game._open:
                text = ", ".join(self.history)
            elif seat is None:
                raise ValueError(f"OpenSpiel defines no spectator's view of {self.game.name}: choose a seat")
            elif self.game._remembers:
                text = self._state.information_state_string(seat)
            else:
                text = "\n".join(state._state.observation_string(seat) for state in self._line())
            self._texts[seat] = text
        return self._texts[seat]

    def __str__(self) -> str:
        return str(self._state).rstrip() or "The start"


class SpielView(View):
    game: SpielGame
    _board = ""
    """The printed state, in a game where nothing is hidden."""

    def __init__(
        self, game: SpielGame, seat: int | None, turn: int | None, text: str, trail: Trail, legal: tuple[str, ...]
    ) -> None:
        super().__init__(game, seat, turn, (turn, text, trail), legal)
        self._text = text
        self._trail = trail

    @property
    def label(self) -> str:
        return " ".join(self._text.split())

    def may_follow(self, state: State) -> bool:
        if not isinstance(state, SpielState):
            return False
        if self.game._open or not self.game._remembers:
            return self._text.startswith(state._text(self.seat))
        # An information state can be compared only whole, so the seat's own turns are the checkpoints.
        trail = state._trail(self.seat)
        if trail != self._trail[: len(trail)]:
            return False
        if state.turn != self.seat:
            return True
        known = self._trail[len(trail)][0] if len(trail) < len(self._trail) else self._text
        return state._text(self.seat) == known

    def __str__(self) -> str:
        return self._board or f"{seat_name(self.seat)} has seen:\n{self._text.rstrip() or 'nothing yet'}"


@lru_cache(1024)
def _fractions(odds: tuple[float, ...]) -> list[Fraction]:
    """The simple fractions that these floats stand for, scaled to sum to exactly 1."""
    fractions = [Fraction(p).limit_denominator(10**7) for p in odds]
    if any(abs(near - p) > 1e-14 * p for near, p in zip(fractions, odds, strict=True)):
        fractions = [Fraction(p) for p in odds]
    total = sum(fractions)
    return [p / total for p in fractions]


def _plain_number(number: float) -> float:
    return int(number) if float(number).is_integer() else float(number)
