"""A game whose tree is written out in full, as in an .efg file."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from hashlib import sha256
from typing import NamedTuple

from tablekit.core.errors import IllegalMove
from tablekit.core.protocol import CHANCE, Game, Result, State, View, seat_name, status
from tablekit.interop.phrases import find


@dataclass(eq=False)
class EfgInformationSet:
    turn: int
    number: int
    name: str
    moves: tuple[str, ...]
    odds: tuple[Fraction, ...]
    members: list[int] = field(default_factory=list)

    @property
    def label(self) -> str:
        return f"set {self.number}: {self.name}" if self.name else f"set {self.number}"


class EfgNode(NamedTuple):
    """Nodes are numbered in the order of the file, so those below a node follow it in one run."""

    name: str
    parent: int
    move: str
    """The move from its parent."""
    choice: EfgInformationSet | None
    result: Result | None
    children: list[int]


class EfgGame(Game):
    """End with the highest payoff.

    `names` has the players' names, and `comment` the file's own description.
    """

    def __init__(self, name: str, title: str, names: Sequence[str], comment: str, nodes: list[EfgNode]) -> None:
        self.name = name
        self.title = title
        super().__init__(len(names))
        self.names = tuple(names)
        self.comment = comment
        self._nodes = nodes
        self._last = list(range(len(nodes)))
        digest = sha256()
        for number, node in reversed(list(enumerate(nodes))):
            if choice := node.choice:
                self._last[number] = self._last[node.children[-1]]
            what = (int(choice.turn), choice.number, choice.odds) if choice else node.result
            digest.update(ascii((node.move, node.parent, what)).encode())
        self._digest = digest.digest()

    def start(self) -> EfgState:
        return EfgState(self, 0)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, EfgGame) and self._digest == other._digest

    def __hash__(self) -> int:
        return hash(self._digest)

    def __repr__(self) -> str:
        return f"<.efg game {self.title!r}: {self.players} players, {len(self._nodes):,} nodes>"


class EfgState(State):
    __slots__ = ("_node", "_number", "game", "result", "turn")
    game: EfgGame

    def __init__(self, game: EfgGame, number: int) -> None:
        self.game = game
        self._number = number
        self._node = node = game._nodes[number]
        self.turn = node.choice.turn if node.choice else None
        self.result = node.result

    @property
    def history(self) -> tuple[str, ...]:
        moves = []
        node = self._node
        while node.parent >= 0:
            moves.append(node.move)
            node = self.game._nodes[node.parent]
        return tuple(reversed(moves))

    @property
    def position(self) -> int:
        return self._number

    def moves(self) -> tuple[str, ...]:
        if self.turn == CHANCE:
            raise IllegalMove("chance moves now: use chances() or roll(rng)")
        return self._node.choice.moves if self._node.choice else ()

    def chances(self) -> Iterator[tuple[str, Fraction]]:
        """Every outcome in the file, those of probability 0 too."""
        choice = self._node.choice
        if choice is None or choice.turn != CHANCE:
            raise IllegalMove(f"this is no chance step: {status(self.turn)}")
        return zip(choice.moves, choice.odds, strict=True)

    def after(self, move: str) -> EfgState:
        legal = self._node.choice.moves if self._node.choice else ()
        place = find(move, legal, self.turn)
        return EfgState(self.game, self._node.children[place])

    def view(self, seat: int | None) -> EfgView:
        self.game.check_seat(seat)
        if self._node.choice is None or seat != self.turn:
            raise ValueError(
                f"in an .efg game only the mover's view is defined, so {seat_name(seat)} has none now: "
                f"{status(self.turn)}"
            )
        return EfgView(self.game, self._node.choice)

    def __str__(self) -> str:
        lines = [f"Node: {self._node.name}"] if self._node.name else []
        lines.append(f"Moves so far: {', '.join(self.history) or 'none'}")
        if self.result:
            paid = zip(self.game.names, self.payoffs, strict=True)
            lines.append(f"{self.result.ending or 'The game is over'}: " + ", ".join(f"{n} gets {x}" for n, x in paid))
        elif self.turn == CHANCE:
            lines.append("Chance moves: " + ", ".join(f"{move} with probability {p}" for move, p in self.chances()))
        else:
            lines.append(str(self.view(self.turn)))
        return "\n".join(lines)


class EfgView(View):
    game: EfgGame

    def __init__(self, game: EfgGame, choice: EfgInformationSet) -> None:
        super().__init__(game, choice.turn, choice.turn, choice.number, choice.moves)
        self._choice = choice

    @property
    def label(self) -> str:
        return self._choice.label

    def may_follow(self, state: State) -> bool:
        if not isinstance(state, EfgState):
            return False
        members = self._choice.members
        at = bisect_left(members, state._number)
        return at < len(members) and members[at] <= self.game._last[state._number]

    def __str__(self) -> str:
        choice = self._choice
        nodes = "1 node" if len(choice.members) == 1 else f"{len(choice.members)} nodes"
        mover = self.game.names[choice.turn]
        return f"{mover} is at information {self.label} ({nodes}) and chooses from: {', '.join(choice.moves)}"
