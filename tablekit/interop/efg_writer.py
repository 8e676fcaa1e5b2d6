"""Writing a game as an .efg file that both Gambit and OpenSpiel read."""

from __future__ import annotations

import unicodedata
from collections.abc import Hashable, Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import islice
from os import PathLike

from tablekit._util import files
from tablekit._util.arguments import whole
from tablekit.core import walks
from tablekit.core.errors import RulesError
from tablekit.core.protocol import CHANCE, Game, State
from tablekit.interop.efg_game import EfgGame
from tablekit.interop.phrases import distinct

ADVICE = "Take a game with a small, finite tree, such as tk.small_game('embalming')"
LONGEST_NAME = 200


def write_efg(game: Game, path: str | PathLike[str], *, max_nodes: int = walks.MOST_NODES) -> None:
    """Write a game's whole tree in Gambit's format, with exact probabilities and labels in plain ASCII.

    Parameters
    ----------
    game : Game
    path : str or path
        An existing file is replaced only if it is an .efg file.
    max_nodes : int
        A tree that is larger, or infinite, raises OutOfReach and leaves any file at `path` as it was.

    Returns
    -------
    None

    Examples
    --------
    >>> tk.write_efg(tk.game("kuhn"), "kuhn.efg")
    >>> len(tk.state_graph(tk.read_efg("kuhn.efg")))
    55
    """
    if not isinstance(game, Game):
        raise ValueError(f"write_efg takes a game and then a path, not {repr(game)[:60]}")
    path = files.output(path, ".efg game", [b"EFG"])
    limit = whole("max_nodes", max_nodes, 1)
    walks.survey(game.start(), limit, ADVICE)
    files.write(path, "\n".join([*EfgWriter(game, limit).lines(), ""]))


class EfgWriter:
    """Every node repeats its description in full, and only leaves have outcomes, as OpenSpiel requires."""

    def __init__(self, game: Game, limit: int) -> None:
        self.game = game
        self.limit = limit
        self.sets: list[dict[Hashable, tuple[str, tuple[str, ...]]]] = [{} for _ in game.seats]
        self.outcomes: dict[tuple[float, ...], str] = {}
        self.chance_nodes = 0
        self.moves: tuple[str, ...] = ()
        """Those of the node just written, for the walk to follow."""

    def lines(self) -> Iterator[str]:
        game = self.game
        names = tuple(getattr(game, "names", None) or (f"p{seat}" for seat in game.seats))
        yield f'EFG 2 R "{plain(game.title)}" {{ {" ".join(_quoted(names))} }}'
        yield f'"{plain(game.comment if isinstance(game, EfgGame) else repr(game))}"'
        yield ""
        for state, _ in walks.walk(game.start(), None, self.branches, self.limit, ADVICE):
            if state.turn is None:
                yield self.leaf(state)
            else:
                yield self.chance(state) if state.turn == CHANCE else self.choice(state, state.turn)

    def branches(self, state: State, _: None) -> list[tuple[str, None]]:
        return [(move, None) for move in self.moves]

    def leaf(self, state: State) -> str:
        if state.payoffs not in self.outcomes:
            number = len(self.outcomes) + 1
            payoffs = " ".join(str(Fraction(str(x))) for x in state.payoffs)
            self.outcomes[state.payoffs] = f't "" {number} "outcome {number}" {{ {payoffs} }}'
        return self.outcomes[state.payoffs]

    def chance(self, state: State) -> str:
        odds = dict(islice(walks.outcomes(state, self.limit, ADVICE), self.limit))
        if len(odds) == self.limit:
            raise walks.too_large(state, self.limit, ADVICE)
        total = sum(map(Fraction, odds.values()), Fraction(0))
        if abs(total - 1) > 1e-9:
            raise RulesError(f"after {state.history} chance's probabilities sum to {total}, not 1")
        self.moves = tuple(odds)
        self.chance_nodes += 1
        pairs = zip(_quoted(self.moves), odds.values(), strict=True)
        return f'c "" {self.chance_nodes} "" {{ {" ".join(f"{move} {Fraction(p) / total}" for move, p in pairs)} }} 0'

    def choice(self, state: State, seat: int) -> str:
        view = state.view(seat)
        sets = self.sets[seat]
        if view.key not in sets:
            number = len(sets) + 1
            moves = view.moves()
            # The number keeps names apart that plain ASCII would make alike.
            name = plain(f"{plain(view.label)[:LONGEST_NAME]} [{number}]")
            sets[view.key] = f'p "" {seat + 1} {number} "{name}" {{ {" ".join(_quoted(moves))} }} 0', moves
        line, self.moves = sets[view.key]
        if set(self.moves) != set(view.moves()):
            raise RulesError(f"p{seat}'s legal moves at {view.label!r} depend on something that it can't see")
        return line


@lru_cache(4096)
def _quoted(labels: tuple[str, ...]) -> list[str]:
    return [f'"{label}"' for label in distinct(map(plain, labels))]


def plain(text: str) -> str:
    """Printable ASCII on one line, with no quote or backslash. Accents go, and other letters become their codes."""
    letters = (c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    text = " ".join("".join(letters).split()).replace('"', "'").replace("\\", "/")
    return "".join(c if " " <= c <= "~" else f"U+{ord(c):04X}" for c in text)
