"""What a replay holds: a game's moves as a tree of nodes, with who played and what was written about it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from copy import copy
from pathlib import Path
from typing import Any, Self, TypeVar

from tablekit.core.cardgame import TableView
from tablekit.core.protocol import Game, State, View, move_list
from tablekit.language.vocabulary import fold
from tablekit.replay.nodes import SPECTATOR, Node, Onlooker, one_line, seat_or_spectator

LONGEST_NAME = 100
R = TypeVar("R", bound="Record")


class Record:
    """All of `Replay` that needs neither the parser nor the writer, so that those two can import it."""

    def __init__(
        self,
        game: Game,
        *,
        names: Sequence[str] | None = None,
        chair: int | str | None = None,
        title: str = "",
        date: str = "",
        event: str = "",
    ) -> None:
        if not isinstance(game, Game):
            raise ValueError(f"a replay takes a game, such as tk.game('baba'), not {game!r}; tk.read opens a file")
        self.game = game
        names = checked_names(game, names)
        seat = seat_or_spectator(chair, game, names)
        self.chair: Onlooker = SPECTATOR if seat is None and chair is not None else seat
        self.title = title
        self.date = str(date)
        self.event = event
        self.root = Node(game.start() if chair is None else _first_view(game, self.chair_seat))
        self.names = names
        self.remarks: dict[str, list[str]] = {}
        """The file's own # comments that go with no move: by the header key that they stand above, or "end"."""
        self.warnings: list[str] = []
        """Where the text that was read may not mean what its writer meant."""
        self.path: Path | None = None
        """The file that this was last read from or saved to."""
        self.digests: dict[Path, bytes] = {}
        """Of each file as it was read or saved. Copies share them, so that an undo doesn't disown our own save."""

    @classmethod
    def from_moves(cls, game: Game, moves: Iterable[str], *, names: Sequence[str] | None = None) -> Self:
        """Make a replay from a list of moves.

        Parameters
        ----------
        game : Game
        moves : list of str
            Every step in notation, those of chance too, such as a state's `history`.
        names : list of str, optional
            The players' names in seat order.

        Returns
        -------
        Replay

        Examples
        --------
        >>> tk.Replay.from_moves(tk.game("kuhn"), ["deal k / j", "bet"], names=["Aki", "Ben"])
        <replay of kuhn: Aki, Ben; 2 steps>
        """
        replay = cls(game, names=names)
        node = replay.root
        for move in move_list(moves):
            node = node.add(move)
        return replay

    @property
    def names(self) -> tuple[str, ...]:
        """The players' names in seat order. The root keeps them, so that any node can look one up."""
        return self.root.names

    @names.setter
    def names(self, names: Sequence[str]) -> None:
        self.root.names = tuple(names)

    @property
    def chair_seat(self) -> int | None:
        """In a one-chair record, the chair as `view` takes it: a seat, or None for a spectator."""
        return None if self.chair == SPECTATOR else self.chair

    @property
    def main_line(self) -> list[Node]:
        """The root, then a node for each step."""
        return self.root.onward()

    @property
    def moves(self) -> list[str]:
        """The main line, every step."""
        return [node.move for node in self.main_line[1:]]

    def states(self) -> list[State]:
        """The states along the main line. A one-chair record has none.

        Returns
        -------
        list of State
            The start of the game, then the state after each step.

        Examples
        --------
        >>> replay = tk.Replay.from_moves(tk.game("kuhn"), ["deal k / j", "bet"], names=["Aki", "Ben"])
        >>> [state.turn for state in replay.states()[1:]]
        [0, 1]
        """
        return [node.state for node in self.main_line]

    def views(self, seat: int | str | None) -> list[View]:
        """What one seat saw along the main line. A one-chair record has only its chair's views.

        Parameters
        ----------
        seat : int, str or None
            A seat or a player's name. None is a spectator.

        Returns
        -------
        list of View
            The start of the game, then the view after each step.

        Examples
        --------
        >>> replay = tk.Replay.from_moves(tk.game("kuhn"), ["deal k / j", "bet"], names=["Aki", "Ben"])
        >>> replay.views("Ben")[-1].cards("hand:p0")
        ('?',)
        """
        seat = seat_or_spectator(seat, self.game, self.names)
        return [node.view(seat) for node in self.main_line]

    def at(self, path: Iterable[int]) -> Node:
        """Find a node by its `path`, which is the same in every copy of a replay.

        Parameters
        ----------
        path : list of int
            Which child to take at each step.

        Returns
        -------
        Node

        Examples
        --------
        >>> replay = tk.Replay.from_moves(tk.game("kuhn"), ["deal k / j", "bet"], names=["Aki", "Ben"])
        >>> replay.at([0, 0])
        <step 2: bet>
        """
        node = self.root
        for index in path:
            node = node.children[index]
        return node

    def copy(self) -> Self:
        """An equal replay that can be edited apart from this one.

        Returns
        -------
        Replay

        Examples
        --------
        >>> replay = tk.Replay.from_moves(tk.game("kuhn"), ["deal k / j", "bet"], names=["Aki", "Ben"])
        >>> replay.copy() == replay
        True
        """
        twin = copy(self)
        twin.remarks = {key: lines.copy() for key, lines in self.remarks.items()}
        twin.root = self.root.copy()
        return twin

    def _content(self) -> tuple[Any, ...]:
        texts = [one_line(str(text)) for text in (self.title, self.date, self.event, *self.names)]
        remarks = {key: [one_line(line) for line in lines] for key, lines in self.remarks.items() if lines}
        return self.game, self.chair, texts, remarks, [node.content() for node in self.root.walk()]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Record) and self._content() == other._content()

    def __repr__(self) -> str:
        title = f" {self.title!r}" if self.title else ""
        whose = "a spectator" if self.chair_seat is None else self.names[self.chair_seat]
        chair = "" if self.chair is None else f", from {whose}'s chair"
        return f"<replay{title} of {self.game.name}: {', '.join(self.names)}; {len(self.moves)} steps{chair}>"


def checked_names(game: Game, names: Sequence[str] | None) -> tuple[str, ...]:
    """One name for each seat, which can't be taken for another's."""
    if names is None:
        return tuple(f"p{seat}" for seat in game.seats)
    if isinstance(names, str) or len(names) != game.players:
        raise ValueError(f"this game needs a list of {game.players} names, one for each seat, not {names!r}")
    tidied = tuple(one_line(str(name)) for name in names)
    folded = [fold(name) for name in tidied]
    for seat, name in enumerate(tidied):
        if not 0 < len(name) <= LONGEST_NAME:
            raise ValueError(f"the name for p{seat} must have 1 to {LONGEST_NAME} characters")
        if folded[seat] in folded[:seat]:
            raise ValueError(f"two players are called {name!r}: tell them apart, as with an initial")
        if re.fullmatch(r"p\d+", folded[seat]) and folded[seat] != f"p{seat}":
            raise ValueError(f"{name!r} can't be the name for p{seat}: it means another seat, as seats count from p0")
    return tidied


def _first_view(game: Game, seat: int | None) -> TableView:
    view = game.start().view(seat)
    if not isinstance(view, TableView):
        raise ValueError(f"{game.name} is not played on the card table, so it can't be recorded from one chair")
    return view
