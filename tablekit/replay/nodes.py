"""One step of a replay, with all that is written about it and the steps that may follow."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from textwrap import dedent
from typing import Any, Final, Literal, NamedTuple

from tablekit.core.cardgame import TableState, TableView
from tablekit.core.errors import IllegalMove, Unwritten
from tablekit.core.observer.constraints import Clue
from tablekit.core.protocol import CHANCE, Game, State, View, seat_name
from tablekit.language.checks import read_seat

MARKS = ("!", "?", "!!", "??", "!?", "?!")
STAND_INS = ("bot", "timer", "simulated")
"""What may move in a person's place: a bot, a class's timer, or a made-up student in a rehearsal."""
PUBLIC: Final = "public"
SPECTATOR: Final = "spectator"
OPEN: Final = "open"
OPEN_TAG = "all cards open"
Audience = int | Literal["public", "open"] | None
"""Whom an annotation is for. A seat's shows only from that seat or with all cards open, and an OPEN one only with
all cards open. The other two show from every seat, but only what is PUBLIC goes into another's copy of the game."""
Onlooker = int | Literal["spectator"] | None
"""A seat. None and SPECTATOR both mean a spectator."""


class Claim(NamedTuple):
    """A statement that is said to be true once its node's move is made. `tablekit check` judges it.

    Parameters
    ----------
    text : str
        A query.
    audience : int or str, optional
        Whom it is for, as with a comment.

    Examples
    --------
    >>> tk.Claim("p1 knows p2 holds criminal").audience is None
    True
    """

    text: str
    audience: Audience = None


class Question(NamedTuple):
    """Asks the reader to guess the move that comes after a node.

    Parameters
    ----------
    prompt : str
    answers : tuple of str
        Moves in notation. Any of them is right.

    Examples
    --------
    >>> tk.Question("What now?", ("bet",)).answers
    ('bet',)
    """

    prompt: str
    answers: tuple[str, ...]


class Unread(NamedTuple):
    """Lines of a file that don't fit where they stand, kept as text."""

    text: str
    cause: str
    clashes: tuple[Clue, ...] = ()
    """If no deal explains them, the few observations that can't all be true, each with its step."""


class Node:
    """One step of a replay: the game after a move, with all that is written about it.

    To annotate a step, set `mark` or `question`, or change `comments` or `claims`.

    Attributes
    ----------
    move : str
        In notation, and empty at the root.
    parent : Node or None
    children : list of Node
        The first goes on with this line, and the others are variations.
    mark : str
        One of ``! ? !! ?? !? ?!``, or nothing.
    by : str
        "bot", "timer" or "simulated" if no person made the move.
    comments : dict
        Markdown by its audience: None, "public", "open" for all cards open, or a seat's number.
    claims : list of Claim
    question : Question or None

    Examples
    --------
    >>> node = tk.Replay.from_moves(tk.game("kuhn"), ["deal j / k", "bet"]).main_line[-1]
    >>> node.mark = "!?"
    >>> node.comments[0] = "A bluff."
    >>> node
    <step 2: bet [!?]>
    """

    def __init__(self, at: State | TableView, parent: Node | None = None, move: str = "") -> None:
        self.at = at
        """The state, or in a one-chair record the chair's view."""
        self.parent = parent
        self.move = move
        """Empty at the root. In a one-chair record it is as the chair saw it, with `?` for unseen cards."""
        self.notes: tuple[str, ...] = ()
        """In a one-chair record, the lines that say what else the chair saw in this step."""
        self.assumed: tuple[str, ...] = ()
        """The notes that such a step could have had. Without them, nothing was discarded or learnt."""
        self.names: tuple[str, ...] = ()
        """At the root, the players' names."""
        self.depth: int = parent.depth + 1 if parent else 0
        self.children: list[Node] = []
        self.mark = ""
        self.by = ""
        """What made this move for its seat: one of STAND_INS, or nothing for a person."""
        self.comments: dict[Audience, str] = {}
        self.claims: list[Claim] = []
        self.question: Question | None = None
        self.audience: Audience = None
        """Whom the variation that starts here is for."""
        self.remarks: list[str] = []
        """The file's own # comments above this move."""
        self.aside = ""
        """The file's own # comment on this move's line."""
        self.unread: list[Unread] = []
        """In a record that was opened for mending, what comes after this move and doesn't fit."""

    @property
    def turn(self) -> int | None:
        """Who moves next: a seat, CHANCE, or None once the game is over."""
        return self.at.turn

    @property
    def mover(self) -> int | None:
        """Who made this move; None at the root."""
        return self.parent.turn if self.parent else None

    @property
    def state(self) -> State:
        if isinstance(self.at, TableView):
            raise ValueError(f"{self._one_chair()}, so it has views but no states; a belief's worlds are possible ones")
        return self.at

    def view(self, seat: int | str | None) -> View:
        """What one seat has seen up to this node.

        Parameters
        ----------
        seat : int, str or None
            A seat or a player's name. None is a spectator. A one-chair record has only its chair's view.

        Returns
        -------
        View

        Examples
        --------
        >>> node = tk.Replay.from_moves(tk.game("kuhn"), ["deal k / j"], names=["Aki", "Ben"]).main_line[1]
        >>> node.view("Aki").cards("hand:p0")
        ('k',)
        """
        if isinstance(seat, str):
            seat = seat_or_spectator(seat, self.at.game, self.line()[0].names)
        if isinstance(self.at, State):
            return self.at.view(seat)
        self.at.game.check_seat(seat)
        if seat != self.at.seat:
            raise ValueError(f"{self._one_chair()}, so what {seat_name(seat)} saw is not known")
        return self.at

    def _one_chair(self) -> str:
        assert isinstance(self.at, TableView)
        return f"this game was recorded from {seat_name(self.at.seat)}'s chair"

    def choices(self) -> tuple[str, ...]:
        """The moves that may come next, as far as the chair can tell; none at a chance step with all cards known."""
        if isinstance(self.at, TableView):
            return self.at.expected()
        return () if self.turn in (CHANCE, None) else tuple(self.at.moves())

    def add(self, move: str, notes: Iterable[str] = ()) -> Node:
        """Make a move after this node. If the node has a child already, the move starts a variation.

        Parameters
        ----------
        move : str
            In notation. An illegal one raises `IllegalMove` and changes nothing.
        notes : list of str, optional
            In a one-chair record, the lines that say what else the chair saw.

        Returns
        -------
        Node
            The child that has this move already, or else a new last child.

        Examples
        --------
        >>> node = tk.Replay.from_moves(tk.game("kuhn"), ["deal k / j"], names=["Aki", "Ben"]).main_line[1]
        >>> node.add("bet"), node.add("check").starts_variation
        (<step 2: bet>, True)
        """
        new = self.following(move, notes)
        for child in self.children:
            if (child.move, child.notes) == (new.move, new.notes):
                return child
        self.children.append(new)
        return new

    def following(self, move: str, notes: Iterable[str] = ()) -> Node:
        """The node that a move would lead to, not yet among the children."""
        at = self.at
        notes = [notes] if isinstance(notes, str) else list(notes)
        if isinstance(at, TableView):
            view = at.after(move, notes)
            node = Node(view, self, view.steps[-1].move)
            node.notes = tuple(view.notes()[-1]) if notes or view.missing else ()
            node.assumed = tuple(view.assumed())
            return node
        if notes:
            raise ValueError("notes belong in a one-chair record: with all cards known, the rules say what was seen")
        state = at.after(move)
        # A table state knows its last move; its history would take a walk back to the start.
        return Node(state, self, state.move if isinstance(state, TableState) else state.history[-1])

    def promote(self) -> None:
        """Make the variation that this node is in change places with the line that it branches from.

        Examples
        --------
        >>> node = tk.Replay.from_moves(tk.game("kuhn"), ["deal k / j"], names=["Aki", "Ben"]).main_line[1]
        >>> bet, check = node.add("bet"), node.add("check")
        >>> check.promote()
        >>> node.children
        [<step 2: check>, <step 2: bet>]
        """
        for node in reversed(self.line()):
            if node.parent and node.starts_variation:
                node.parent.children.remove(node)
                node.parent.children.insert(0, node)
                node.audience = None
                return

    def delete(self) -> None:
        """Take this move, and all that follows it, out of the replay.

        Examples
        --------
        >>> node = tk.Replay.from_moves(tk.game("kuhn"), ["deal k / j"], names=["Aki", "Ben"]).main_line[1]
        >>> node.add("bet").delete()
        >>> node.children
        []
        """
        if self.parent is None:
            raise ValueError("the start of a game can't be deleted")
        self.parent.children.remove(self)
        for heir in self.parent.children[:1]:
            heir.audience = None

    @property
    def starts_variation(self) -> bool:
        return self.parent is not None and self.parent.children[0] is not self

    @property
    def path(self) -> tuple[int, ...]:
        """Which child leads here at each step. `Replay.at` finds the same place in a copy."""
        return tuple(node.parent.children.index(node) for node in self.line() if node.parent)

    def line(self) -> list[Node]:
        """The nodes from the root to this one."""
        nodes = [self]
        while parent := nodes[-1].parent:
            nodes.append(parent)
        return nodes[::-1]

    def onward(self) -> list[Node]:
        """This node, and the rest of its line."""
        nodes = [self]
        while children := nodes[-1].children:
            nodes.append(children[0])
        return nodes

    def walk(self) -> Iterator[Node]:
        """This node and all below it, each line before its variations."""
        waiting = [self]
        while waiting:
            yield (node := waiting.pop())
            waiting += reversed(node.children)

    def copy(self) -> Node:
        """This node and all below it, to be edited apart."""
        waiting = [top := copy(self)]
        while waiting:
            twin = waiting.pop()
            twin.comments = twin.comments.copy()
            twin.claims = twin.claims.copy()
            twin.remarks = twin.remarks.copy()
            twin.unread = twin.unread.copy()
            twin.children = [copy(child) for child in twin.children]
            for child in twin.children:
                child.parent = twin
            waiting += twin.children
        return top

    def content(self) -> tuple[Any, ...]:
        """All that a file keeps of this node, in the form that it keeps it."""
        return (
            (self.move, self.notes, self.mark, self.by),
            (len(self.children), self.audience if self.starts_variation else None),
            {audience: paragraphs(text) for audience, text in self.comments.items() if text.strip()},
            [(one_line(text), audience) for text, audience in self.claims],
            self.question and (one_line(self.question.prompt), tuple(self.question.answers)),
            [one_line(remark) for remark in (*self.remarks, self.aside)],
            [lines.text for lines in self.unread],
        )

    def __repr__(self) -> str:
        return f"<step {self.depth}: {self.move}{self.mark and f' [{self.mark}]'}>" if self.parent else "<the start>"


def seat_or_spectator(seat: int | str | None, game: Game, names: Sequence[str]) -> int | None:
    """Read a replay's seat argument: a number, "p1" or a player's name; or None or "spectator", which give None."""
    return None if seat == SPECTATOR else read_seat(seat, game, names)


def shows(audience: Audience, seat: Onlooker) -> bool:
    """Does an annotation for this audience show from this seat?"""
    return audience in (None, PUBLIC, seat)


def lines_of(text: str) -> list[str]:
    # str.splitlines also breaks at characters where no editor does, which would put line numbers out.
    return re.split(r"\r\n|\r|\n", text)


def paragraphs(text: str) -> str:
    """A comment without the spaces round it, which a file doesn't keep."""
    return dedent("\n".join(line.rstrip() for line in lines_of(text))).strip("\n")


def one_line(text: str) -> str:
    return " ".join(text.split())


def supposed(parent: Node, move: str) -> Node | None:
    """The node of a move that was never made. From one chair, None if it shows cards that the chair doesn't know."""
    try:
        try:
            return parent.following(move)
        except Unwritten as sight:
            return parent.following(move, [sight.line])
    except IllegalMove:
        return None
