"""A replay: a game's moves as a tree of nodes, with who played and what was written about it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from copy import copy
from os import PathLike
from pathlib import Path
from typing import Any

from tablekit.core.protocol import Game, State, View, move_list
from tablekit.core.view import TableView
from tablekit.replay.nodes import MARKS, PUBLIC, SPECTATOR, Audience, Claim, Node, Onlooker, Question, one_line, shows
from tablekit.replay.spelling import fold

__all__ = ["MARKS", "PUBLIC", "SPECTATOR", "Audience", "Claim", "Node", "Question", "Replay", "shows"]
LONGEST_NAME = 100


class Replay:
    """A recorded game, finished or not. `Replay(game)` is an empty one: `replay.root.add(move)` starts it.

    `chair` is None where all cards are known. In a one-chair record it is a seat, or "spectator".
    """

    def __init__(
        self,
        game: Game,
        *,
        names: Sequence[str] | None = None,
        chair: Onlooker = None,
        title: str = "",
        date: str = "",
        event: str = "",
    ) -> None:
        if not isinstance(game, Game):
            raise ValueError(f"a replay takes a game, such as tk.game('baba'), not {game!r}; tk.read opens a file")
        self.game = game
        self.names = checked_names(game, names)
        self.chair = chair
        self.title, self.date, self.event = title, str(date), event
        self.root = Node(game.start() if chair is None else _first_view(game, self.chair_seat))
        self.remarks: dict[str, list[str]] = {}
        """The file's own # comments that go with no move: by the header key that they stand above, or "end"."""
        self.path: Path | None = None
        """The file that this was last read from or saved to."""
        # Copies share this, so that undoing an edit doesn't make our own save look like someone else's change.
        self._on_disk: dict[Path, bytes] = {}

    @classmethod
    def from_moves(cls, game: Game, moves: Iterable[str], *, names: Sequence[str] | None = None) -> Replay:
        """A replay of these moves, those of chance too."""
        replay = cls(game, names=names)
        node = replay.root
        for move in move_list(moves):
            node = node.add(move)
        return replay

    @classmethod
    def from_text(cls, text: str, *, game: Game | None = None) -> Replay:
        """The replay in a file's text. `game` supplies a game of your own."""
        from tablekit.replay.reader import parse

        return parse(text, game).replay

    def to_text(self) -> str:
        """The text that `save` writes."""
        from tablekit.replay.writer import write

        return write(self)

    def save(self, path: str | PathLike[str] | None = None, *, overwrite: bool = False) -> None:
        """Write the file, all or nothing; by default to `self.path`.

        FileChanged if the file has changed since this replay read or saved it, unless `overwrite`.
        """
        from tablekit.replay.files import save

        save(self, path, overwrite)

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
        """The states along the main line, the start first. A one-chair record has none."""
        return [node.state for node in self.main_line]

    def views(self, seat: Onlooker) -> list[View]:
        """A seat's views along the main line, the start first. A one-chair record has only its chair's."""
        return [node.view(seat) for node in self.main_line]

    def at(self, path: Iterable[int]) -> Node:
        """The node with this `path`."""
        node = self.root
        for index in path:
            node = node.children[index]
        return node

    def seen_by(self, seat: Onlooker) -> tuple[Replay, list[str]]:
        """A one-chair record of only what a seat saw, with its own and the public annotations; and what is left out."""
        from tablekit.replay.masking import mask

        return mask(self, SPECTATOR if seat is None else seat)

    def copy(self) -> Replay:
        """An equal replay that can be edited apart from this one."""
        twin = copy(self)
        twin.remarks = {key: lines.copy() for key, lines in self.remarks.items()}
        twin.root = self.root._copy(None)
        waiting = [(self.root, twin.root)]
        while waiting:
            node, its_twin = waiting.pop()
            its_twin.children = [child._copy(its_twin) for child in node.children]
            waiting += zip(node.children, its_twin.children, strict=True)
        return twin

    def _content(self) -> tuple[Any, ...]:
        texts = [one_line(str(text)) for text in (self.title, self.date, self.event, *self.names)]
        remarks = {key: [one_line(line) for line in lines] for key, lines in self.remarks.items() if lines}
        return self.game, self.chair, texts, remarks, [node._content() for node in self.root.walk()]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Replay) and self._content() == other._content()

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
