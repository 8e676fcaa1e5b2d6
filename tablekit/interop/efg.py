"""Reading Gambit's .efg files."""

from __future__ import annotations

from fractions import Fraction
from itertools import zip_longest
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from tablekit.core.protocol import CHANCE, Result, seat_name
from tablekit.interop.efg_game import EfgGame, EfgInformationSet, EfgNode
from tablekit.interop.efg_tokens import Tokens
from tablekit.interop.phrases import distinct

ROUNDING = Fraction(1, 10**5)
"""Chance's probabilities may miss 1 by this much, as 0.333333 three times does. They are then scaled."""


class EfgOutcome(NamedTuple):
    name: str
    payoffs: tuple[Fraction, ...]


class OwnMove(NamedTuple):
    """A player's last move."""

    choice: EfgInformationSet
    move: str


def read_efg(path: str | PathLike[str], *, encoding: str | None = None) -> EfgGame:
    """Read the game in a Gambit extensive-form file.

    Gambit's player 1 is seat 0, and all numbers stay exact. Only the mover's view is defined. Moves are the file's
    labels, numbered where they are empty or repeated.

    Parameters
    ----------
    path : str or path
        A file that is malformed or lacks perfect recall raises a ValueError that gives the line.
    encoding : str, optional
        By default it is detected.

    Returns
    -------
    Game
        Its `names` are the players' names, and its `comment` is the file's description.

    Examples
    --------
    >>> tk.write_efg(tk.game("entry"), "entry.efg")
    >>> tk.read_efg("entry.efg").names
    ('Entrant', 'Incumbent')
    """
    return EfgReader(Path(path), encoding).game()


class EfgReader:
    def __init__(self, path: Path, encoding: str | None) -> None:
        self.path = path
        self.tokens = Tokens(path, encoding)
        self.names: list[str] = []
        self.nodes: list[EfgNode] = []
        self.lines: list[int] = []
        self.sets: dict[tuple[int, int], EfgInformationSet] = {}
        self.outcomes: dict[int, tuple[EfgOutcome, int]] = {}

    def game(self) -> EfgGame:
        title, comment = self.header()
        # Each branch still to be read: its parent, its move and the payoffs gathered on the way.
        waiting = [(-1, "", (Fraction(0),) * len(self.names))]
        while waiting:
            parent, move, paid = waiting.pop()
            paid = self.node(parent, move, paid)
            if choice := self.nodes[-1].choice:
                waiting += [(len(self.nodes) - 1, move, paid) for move in reversed(choice.moves)]
        # Gambit ignores whatever follows the tree, but a spare node means that a move was left out.
        if self.tokens.take() in ("c", "p", "t") and self.tokens.at_label():
            raise self.tokens.error("the tree is already complete, so this node belongs to no move")
        self.check_recall()
        return EfgGame(self.path.stem, title, self.names, comment, self.nodes)

    def header(self) -> tuple[str, str]:
        tokens = self.tokens
        if tokens.next.text == "NFG":
            raise tokens.error("this is a game in strategic form (.nfg); only extensive-form files are read")
        tokens.expect("EFG", "the file to begin with EFG 2 R")
        tokens.expect("2", "the format's version, 2")
        if not tokens.skip("D"):
            tokens.expect("R", "R or D")
        title = _one_line(tokens.label("the title"))
        tokens.expect("{", "{ and the players' names")
        while not (self.names and tokens.skip("}")):
            self.names.append(_one_line(tokens.label("a player's name")) or f"Player {len(self.names) + 1}")
        return title, tokens.label("a comment").strip() if tokens.at_label() else ""

    def node(self, parent: int, move: str, paid: tuple[Fraction, ...]) -> tuple[Fraction, ...]:
        tokens = self.tokens
        if tokens.next.text not in ("c", "p", "t"):
            raise tokens.expected(
                "a node (c, p or t)" + (f" for {move!r} of line {self.lines[parent]}" if move else "")
            )
        self.lines.append(tokens.next.line)
        kind = tokens.take()
        name = _one_line(tokens.label("the node's name"))
        choice = None if kind == "t" else self.information_set(CHANCE if kind == "c" else self.seat())
        if outcome := self.outcome():
            paid = tuple(x + y for x, y in zip(paid, outcome.payoffs, strict=True))
        payoffs: tuple[Any, ...] = tuple(x.numerator if x.denominator == 1 else x for x in paid)
        result = None if choice else Result(payoffs, outcome.name if outcome else "")
        if choice:
            choice.members.append(len(self.nodes))
        if parent >= 0:
            self.nodes[parent].children.append(len(self.nodes))
        self.nodes.append(EfgNode(name, parent, move, choice, result, []))
        return paid

    def seat(self) -> int:
        player = self.tokens.integer("the player's number")
        if not 1 <= player <= len(self.names):
            raise self.tokens.error(f"there is no player {player}: they go from 1 to {len(self.names)}", self.lines[-1])
        return player - 1

    def information_set(self, turn: int) -> EfgInformationSet:
        tokens = self.tokens
        line = self.lines[-1]
        number = tokens.integer("the information set's number")
        known = self.sets.get((turn, number))
        what = f"information set {number} of {'chance' if turn == CHANCE else self.names[turn]}"
        name = _one_line(tokens.label("its name")) if tokens.at_label() else ""
        if known and tokens.next.text != "{":
            return known
        tokens.expect("{", f"{{ and the moves of {what}")
        labels = list[str]()
        odds = list[Fraction]()
        while not (labels and tokens.skip("}")):
            labels.append(tokens.label("} or a move's label" if labels else "a move's label"))
            if turn == CHANCE:
                odds.append(tokens.number("the move's probability"))
        total = sum(odds, Fraction(0))
        if odds and (min(odds) < 0 or abs(total - 1) > ROUNDING):
            raise tokens.error(f"probabilities must be 0 or more and sum to 1, not {' + '.join(map(str, odds))}", line)
        found = EfgInformationSet(turn, number, name, distinct(labels), tuple(p / total for p in odds))
        if known and (known.moves, known.odds) != (found.moves, found.odds):
            differs = "moves" if known.moves != found.moves else "probabilities"
            raise tokens.error(f"{what} has other {differs} here than on line {self.lines[known.members[0]]}", line)
        return self.sets.setdefault((turn, number), found)

    def outcome(self) -> EfgOutcome | None:
        tokens = self.tokens
        line = self.tokens.next.line
        number = tokens.integer("the outcome's number (0 for none)")
        name = _one_line(tokens.label("its name")) if tokens.at_label() else ""
        if tokens.next.text != "{" and (number == 0 or number in self.outcomes):
            return self.outcomes[number][0] if number else None
        if not tokens.skip("{"):
            raise tokens.error(f"outcome {number} is new, so it needs a name and {{ payoffs }}", line)
        if number == 0:
            raise tokens.error("outcome 0 means none, so it can't have payoffs: give it another number", line)
        payoffs = []
        while not tokens.skip("}"):
            if tokens.next.text in ("c", "p", "t"):
                raise tokens.error("the payoffs lack their closing }", line)
            payoffs.append(tokens.number("a payoff"))
        if len(payoffs) != len(self.names):
            raise tokens.error(f"{len(self.names)} players need as many payoffs, not {len(payoffs)}", line)
        if max(map(abs, payoffs)) > 10**300:
            raise tokens.error("a payoff is too large to compute with", line)
        known, first = self.outcomes.setdefault(number, (EfgOutcome(name, tuple(payoffs)), line))
        if known.payoffs != tuple(payoffs):
            raise tokens.error(f"outcome {number} has other payoffs here than on line {first}", line)
        return known

    def check_recall(self) -> None:
        """Recall is perfect if the mover comes to all nodes of an information set by the same last move of its own."""
        last: list[dict[int, OwnMove]] = []
        for number, node in enumerate(self.nodes):
            above = self.nodes[node.parent].choice if number else None
            last.append({**last[node.parent], above.turn: OwnMove(above, node.move)} if above else {})
            if (choice := node.choice) and choice.turn != CHANCE:
                first = choice.members[0]
                if last[first].get(choice.turn) != last[number].get(choice.turn):
                    raise self.tokens.error(
                        f"the game lacks perfect recall: at information {choice.label} (lines {self.lines[first]} and "
                        f"{self.lines[number]}), player {choice.turn + 1}, {self.names[choice.turn]!r} "
                        f"({seat_name(choice.turn)}), forgets {self.forgotten(first, number, choice.turn)}",
                        self.lines[number],
                    )

    def forgotten(self, node: int, twin: int, seat: int) -> str:
        """The first difference between the seat's own pasts at two nodes."""
        pasts = zip_longest(self.own_moves(node, seat), self.own_moves(twin, seat))
        one, other = next(pair for pair in pasts if pair[0] != pair[1])
        if one is None or other is None:
            own = one or other
            return f"whether it has already played {own.move!r} at {self.place(own)}"
        if one.choice is other.choice:
            return f"whether it played {one.move!r} or {other.move!r} at {self.place(one)}"
        return f"what it knew: whether it was at {self.place(one)} or at {self.place(other)}"

    def own_moves(self, number: int, seat: int) -> list[OwnMove]:
        moves = []
        node = self.nodes[number]
        while node.parent >= 0:
            move = node.move
            node = self.nodes[node.parent]
            if node.choice and node.choice.turn == seat:
                moves.append(OwnMove(node.choice, move))
        return moves[::-1]

    def place(self, own: OwnMove) -> str:
        return f"its {own.choice.label} (line {self.lines[own.choice.members[0]]})"


def _one_line(label: str) -> str:
    return " ".join(label.split())
