"""The part of a game tree that has been opened so far. It grows on request, so the whole may be of any size."""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction
from itertools import islice
from random import Random

from tablekit.core.errors import OutOfReach
from tablekit.core.protocol import CHANCE, State, View
from tablekit.display.diagram import set_of
from tablekit.knowledge.beliefs import belief

MOST_OUTCOMES, MOST_MOVES, SAMPLES, TRIES = 30, 60, 4, 20
LISTED, BELIEF_SAMPLES = 12, 400
FIRST_NODES, MOST_NODES = 64, 3000


@dataclass(eq=False)
class Branch:
    state: State
    parent: Branch | None = None
    move: str = ""
    sample: bool = False
    """Whether it was drawn at random from more than can be shown."""
    odds: Fraction | None = None
    children: dict[str, Branch] = field(default_factory=dict)
    opened: bool = False
    whole: bool = False
    """Whether all its moves are among the children."""
    _sets: dict[int | None, View | None] = field(default_factory=dict)

    def set_of(self, seat: int | None) -> View | None:
        if seat not in self._sets:
            self._sets[seat] = set_of(self.state, seat)
        return self._sets[seat]

    def child(self, move: str, sample: bool = False) -> Branch:
        if move not in self.children:
            self.children[move] = Branch(self.state.after(move), self, move, sample)
        return self.children[move]

    def walk(self) -> list[Branch]:
        """This branch and all that is drawn below it, level by level."""
        for branch in (found := [self]):
            found += branch.children.values()
        return found

    def grow(self, rng: Random) -> None:
        """Add its moves, or the next lot of them. Chance with too many outcomes gives a few samples."""
        state, self.opened = self.state, True
        if state.turn == CHANCE:
            odds = dict(islice(state.chances(), MOST_OUTCOMES + 1))
            if len(odds) > MOST_OUTCOMES:
                wanted = len(self.children) + SAMPLES
                for _ in range(SAMPLES * TRIES):
                    if len(self.children) < wanted:
                        self.child(state.roll(rng), sample=True)
                return
            for move, p in odds.items():
                self.child(move).odds = p
            moves = list(odds)
        else:
            moves = list(state.moves()) if state.turn is not None else []
            for move in [move for move in moves if move not in self.children][:MOST_MOVES]:
                self.child(move)
        self.children = {move: self.children[move] for move in moves if move in self.children}
        self.whole = len(self.children) == len(moves)
        for child in self.children.values():
            child.sample = False

    def fold(self) -> None:
        self.children, self.opened, self.whole = {}, False, False


class OpenTree:
    """It has its root at the start of the game, since an information set reaches outside any one subtree."""

    def __init__(self, state: State, seed: int, sample: bool = False) -> None:
        self.root, self._rng = Branch(state.game.start()), Random(seed)
        self.first = self.graft(state, sample)
        self._found: dict[View, bool] = {}
        """For each set that was looked for, whether all its histories were found."""
        level = [self.first]
        while level:
            for branch in level:
                branch.grow(self._rng)
            if level != [self.first] and len(self.first.walk()) > FIRST_NODES:
                for branch in level:
                    branch.fold()
                break
            level = [child for branch in level if branch.whole for child in branch.children.values()]

    def graft(self, state: State, sample: bool = False) -> Branch:
        """The branch of a state, with the path to it. A sample is marked where it leaves what was drawn."""
        branch = self.root
        for move in state.history:
            new = move not in branch.children
            branch, sample = branch.child(move, sample), sample and not new
        return branch

    def grow(self, branch: Branch) -> None:
        self._check_room()
        branch.grow(self._rng)

    def fold(self, branch: Branch) -> None:
        branch.fold()
        self._found.clear()

    def find_alike(self, view: View) -> None:
        """Graft the rest of an information set, or if it is large, a few more samples from it."""
        self._check_room()
        held = belief(view, seed=self._rng.getrandbits(32), samples=BELIEF_SAMPLES)
        try:
            states, complete = [state for state, _ in held.histories(LISTED)], True
        except OutOfReach:
            states, complete = held.worlds(SAMPLES), False
        for state in states:
            self.graft(state, sample=not complete)
        self._found[view] = complete

    def has_all(self, view: View) -> bool | None:
        """Is the whole set drawn? None until it has been looked for."""
        return all(branch.whole or branch.state.turn is None for branch in self.root.walk()) or self._found.get(view)

    def _check_room(self) -> None:
        if len(self.root.walk()) > MOST_NODES:
            raise OutOfReach(f"over {MOST_NODES:,} nodes are open: fold some before opening more")
