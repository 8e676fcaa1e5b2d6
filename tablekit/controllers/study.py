"""A replay being studied: where the reader is, from which seat, and the edits that can be taken back."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Final, Literal

from tablekit.core.cardgame import CardGame
from tablekit.core.errors import unknown
from tablekit.core.protocol import CHANCE, State, View
from tablekit.replay.spelling import fold
from tablekit.replay.tree import SPECTATOR, Audience, Node, Question, Replay, shows

OPEN: Final = "open"
Perspective = int | Literal["open"] | None
"""A seat, None for a spectator, or OPEN for all cards open."""
UNDO_DEPTH = 200


def perspective(replay: Replay, seat: object) -> Perspective:
    """The perspective that a seat's number, a player's name, "p2", "spectator" or "open" stands for."""
    if not isinstance(seat, str):
        replay.game.check_seat(seat)
        return None if seat is None else int(seat)  # type: ignore[call-overload]
    words: dict[str, Perspective] = {f"p{n}": n for n in replay.game.seats}
    words |= {SPECTATOR: None, OPEN: OPEN} | {fold(name): n for n, name in enumerate(replay.names)}
    if fold(seat) not in words:
        raise ValueError(unknown("seat", seat, words))
    return words[fold(seat)]


def visible(audience: Audience, seat: Perspective) -> bool:
    return seat == OPEN or shows(audience, seat)


def branches(node: Node, seat: Perspective) -> list[Node]:
    """The steps after this one that show from a perspective, its own line first."""
    return [child for at, child in enumerate(node.children) if not at or visible(child.audience, seat)]


def question_for(node: Node, seat: Perspective) -> Question | None:
    return node.question if node.turn not in (None, CHANCE) and seat in (OPEN, node.turn) else None


def shown(node: Node, seat: Perspective) -> State | View:
    """All that may be drawn of a step."""
    return node.state if seat == OPEN else seen(node, seat)


class Undefined(View):
    """Stands in where a game defines no view, as an .efg game doesn't for a seat that is waiting."""

    label = "This game doesn't say what this seat sees at this step."


def seen(node: Node, seat: int | None) -> View:
    try:
        return node.view(seat)
    except ValueError:
        if isinstance(node.state.game, CardGame):
            raise
        return Undefined(node.state.game, seat, node.turn, None)


class Study:
    """`line` runs from the start through `node` to an end. It lies in the replay, or in a possible world of it."""

    def __init__(self, replay: Replay, seat: Perspective) -> None:
        self.replay, self.node, self.line = replay, replay.root, replay.main_line
        self.seat = seat
        self.believer = 0 if seat == OPEN else seat
        """Whose beliefs are drawn. With all cards open, it is the seat that was last watched from."""
        self.world = ""
        """What kind of possible world is showing, if one is."""
        # A view works out its remembered cards once, so the same one must serve as the next step's "before".
        self.shown = lru_cache(64)(shown)
        self._home = self.node, self.line, self.seat
        self._undo: list[tuple[Replay, tuple[int, ...]]] = []
        self._saved = replay.copy()

    @property
    def now(self) -> State | View:
        return self.shown(self.node, self.seat)

    @property
    def before(self) -> State | View | None:
        return self.shown(self.node.parent, self.seat) if self.node.parent else None

    def view(self, node: Node | None = None) -> View:
        """The view whose beliefs are drawn."""
        node = node or self.node
        view = self.shown(node, self.believer)
        if isinstance(view, Undefined) and self.seat == OPEN and node.turn != CHANCE:
            view = self.shown(node, node.turn)
        assert isinstance(view, View)
        return view

    @property
    def may_see_choices(self) -> bool:
        """Would the moves on offer give nothing away? A seat's legal moves tell of its cards."""
        return self.one_chair or self.seat == OPEN or self.node.turn in (self.seat, None) and self.seat is not None

    @property
    def one_chair(self) -> bool:
        return self.replay.chair is not None and not self.world

    @property
    def in_variation(self) -> bool:
        return any(node.starts_variation for node in self.node.line())

    def go(self, node: Node) -> None:
        self.node, self.line = node, node.line()[:-1] + node.onward()

    def step(self, steps: int) -> None:
        self.go(self.line[max(0, min(self.node.depth + steps, len(self.line) - 1))])

    def sidestep(self, steps: int) -> None:
        """To another move that could have been made in place of this one."""
        if self.node.parent:
            others = branches(self.node.parent, self.seat)
            self.go(others[(others.index(self.node) + steps) % len(others)])

    def sit(self, seat: Perspective) -> None:
        """Change perspective, and leave any variation that doesn't show from there."""
        self.seat, self.believer = seat, self.believer if seat == OPEN else seat
        for node in self.line:
            if node.parent and node not in branches(node.parent, seat):
                return self.go(min(node.parent, self.node, key=lambda node: node.depth))
        return None

    def visit(self, world: State, words: str, seat: Perspective) -> None:
        """Show a possible world, at the same step."""
        line = Replay.from_moves(world.game, world.history, names=self.replay.names).main_line
        if not self.world:
            self._home = self.node, self.line, self.seat
        self.world, self.line, self.node = words, line, line[min(self.node.depth, len(line) - 1)]
        self.sit(seat)

    @property
    def home(self) -> tuple[Node, list[Node], Perspective]:
        """The step, line and perspective in the replay itself."""
        return self._home if self.world else (self.node, self.line, self.seat)

    def leave(self) -> None:
        self.node, self.line, seat = self.home
        self.world = ""
        self.sit(seat)

    @contextmanager
    def editing(self) -> Iterator[Node]:
        """One edit that `undo` takes back. If it fails it must have changed nothing."""
        if self.world:
            raise ValueError("a possible world can't be edited: go back to the game first")
        earlier = self.replay.copy(), self.node.path
        yield self.node
        if earlier[0] != self.replay:
            self._undo = [*self._undo[1 - UNDO_DEPTH :], earlier]
        self.go(self.node)

    def add(self, move: str, notes: tuple[str, ...] = ()) -> None:
        with self.editing() as node:
            child = node.add(move, notes)
            if child not in branches(node, self.seat):
                raise ValueError("that move starts a variation tied to another seat: open it from there")
            self.node = child

    def delete(self) -> None:
        with self.editing() as node:
            node.delete()
            self.node = node.parent or node

    def adopt(self, other: Replay, path: tuple[int, ...]) -> None:
        """Take over another replay's content. The object stays the same, as the notebook may hold it."""
        mine = self.replay
        mine.root, mine.title, mine.date, mine.event = other.root, other.title, other.date, other.event
        self.go(mine.at(path))
        self.sit(self.seat)

    @property
    def can_undo(self) -> bool:
        return bool(self._undo)

    def undo(self) -> None:
        self.leave()
        if self._undo:
            self.adopt(*self._undo.pop())

    @property
    def unsaved(self) -> bool:
        return self._saved != self.replay

    def save(self, path: Path, overwrite: bool) -> None:
        self.replay.save(path, overwrite=overwrite)
        self._saved = self.replay.copy()

    def name(self, seat: Perspective) -> str:
        if seat is None or seat == OPEN:
            return "all cards open" if seat else "a spectator"
        return "chance" if seat == CHANCE else self.replay.names[seat]
