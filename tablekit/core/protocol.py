"""What every game offers. Graphs, the solver and the widgets need nothing more.

A `Game` is a set of rules, a `State` is one moment of play, and a `View` is what one seat has seen of it.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from enum import IntEnum
from fractions import Fraction
from functools import cached_property
from random import Random
from typing import Any, ClassVar, NamedTuple, Self

from tablekit.core.errors import IllegalMove, unknown


class ChanceTurn(IntEnum):
    """Whose turn it is at a chance step. It is a number, as a seat is, and prints as its name."""

    CHANCE = -1

    def __repr__(self) -> str:
        return self.name

    __str__ = __repr__


CHANCE = ChanceTurn.CHANCE


class Result(NamedTuple):
    """How a game came out.

    Parameters
    ----------
    payoffs : tuple of float
        One for each seat. Those with a positive payoff are the `winners`.
    ending : str, optional
        A short name for this way of ending, to count games by.
    reason : str, optional
        Why the game ended so, in sentences.

    Examples
    --------
    >>> tk.Result((1, -1), "fold").winners
    (0,)
    """

    payoffs: tuple[float, ...]
    ending: str = ""
    reason: str = ""

    @property
    def winners(self) -> tuple[int, ...]:
        return tuple(seat for seat, payoff in enumerate(self.payoffs) if payoff > 0)


class Drawn:
    """Draws itself in Jupyter. The package supplies the painter, so that `core` imports no drawing code."""

    __slots__ = ()
    painter: ClassVar[Callable[[Any], str | None]] = staticmethod(lambda thing: None)

    def _repr_html_(self) -> str | None:
        return Drawn.painter(self)


class Game(Drawn, ABC):
    """A set of rules, with its number of players and its options fixed.

    Most games subclass `CardGame`. One that has no cards subclasses this, and writes `start` and its own
    `State`.

    Parameters
    ----------
    players : int, optional
        The number of seats. By default it is the class's `players`.
    **options
        The game's own settings. They are kept in `options`, and saved in replays.

    Examples
    --------
    >>> game = tk.game("kuhn")
    >>> game.title, list(game.seats)
    ('Kuhn poker', [0, 1])
    """

    name: str = ""
    title: str = ""
    players: int = 2
    options: Mapping[str, Any] = {}

    def __init__(self, players: int | None = None, **options: Any) -> None:
        self.name = self.name or type(self).__name__.lower()
        self.title = self.title or self.name
        self.players = self.players if players is None else players
        self.options = options

    @abstractmethod
    def start(self) -> State:
        """The state before anything has happened.

        Returns
        -------
        State

        Examples
        --------
        >>> tk.game("kuhn").start().turn
        CHANCE
        """

    @cached_property
    def seats(self) -> range:
        return range(self.players)

    @property
    def history_matters(self) -> bool:
        """True once the rules are found to act on what the seats know. From then on no two histories merge."""
        return False

    def reach(self, moves: Iterable[str]) -> State:
        """The state that some moves lead to from the start.

        Parameters
        ----------
        moves : iterable of str
            Every move, those of chance too.

        Returns
        -------
        State

        Examples
        --------
        >>> tk.game("kuhn").reach(["deal k / j", "bet", "fold"]).winners
        (0,)
        """
        state = self.start()
        for move in move_list(moves):
            state = state.after(move)
        return state

    # A game's views may be of its own class, so these take any.
    def aim(self, view: Any) -> str:
        """What a seat is trying to do now.

        Parameters
        ----------
        view : View

        Returns
        -------
        str
            By default, the first paragraph of the game's docstring.

        Examples
        --------
        >>> game = tk.game("cluedo")
        >>> game.aim(game.deal().view(0))
        'Be the first to name...'
        """
        return " ".join((type(self).__doc__ or "End with the highest payoff.").split("\n\n")[0].split())

    def prompt(self, view: Any) -> str:
        """What the seat whose turn it is must decide.

        Parameters
        ----------
        view : View
            That seat's view.

        Returns
        -------
        str

        Examples
        --------
        >>> game = tk.game("cluedo")
        >>> game.prompt(game.deal().view(0))
        'Your turn: suggest...'
        """
        return "Your turn: choose a move."

    def label(self, move: str) -> str:
        """A move or a verb as a button names it, in words that can be typed back in.

        Parameters
        ----------
        move : str

        Returns
        -------
        str

        Examples
        --------
        >>> tk.game("cluedo").label("show pipe")
        'Show Lead Pipe'
        """
        return move

    def effect(self, view: Any, move: str) -> str:
        """What a move will do.

        Parameters
        ----------
        view : View
            The mover's view.
        move : str
            A legal move, or just its verb.

        Returns
        -------
        str
            Empty if the move's label says it all.

        Examples
        --------
        >>> game = tk.game("cluedo")
        >>> game.effect(game.deal().view(0), "pass")
        'End your turn.'
        """
        return ""

    def warning(self, view: Any, move: str) -> str:
        """What a screen says of a move that can end the mover's game, before it asks whether they mean it.

        Parameters
        ----------
        view : View
            The mover's view.
        move : str

        Returns
        -------
        str
            Empty for any other move.

        Examples
        --------
        >>> game = tk.game("cluedo")
        >>> game.warning(game.deal().view(0), "skip")
        ''
        """
        return ""

    def check_seat(self, seat: object) -> None:
        """Refuse anything but a seat's number, or None for a spectator."""
        if isinstance(seat, str):
            raise ValueError(f"there is no seat {seat!r}: here a seat is a number from 0 to {self.players - 1}")
        if seat is not None and (isinstance(seat, bool | float) or seat not in self.seats):
            raise ValueError(unknown("seat", seat, map(str, self.seats)))

    def check_player(self, seat: object) -> None:
        """A seat that plays, so not the spectator's None."""
        self.check_seat("None" if seat is None else seat)

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Game)
            and type(self) is type(other)
            and (self.name, self.players, self.options) == (other.name, other.players, other.options)
            and _shares_settings(self, other)
            and _shares_settings(other, self)
        )

    def __hash__(self) -> int:
        return hash((self.name, self.players))

    def __repr__(self) -> str:
        options = "".join(f", {name}={value!r}" for name, value in self.options.items())
        return f"{type(self).__name__}(players={self.players}{options})"


def _shares_settings(game: Game, other: Game) -> bool:
    """A subclass may keep its settings on `self` rather than in `options`."""
    return all(getattr(other, name, None) == value for name, value in list(vars(game).items()) if _is_data(value))


def _is_data(value: object) -> bool:
    if isinstance(value, tuple | list):
        return all(map(_is_data, value))
    return isinstance(value, str | int | float | Fraction | range)


class State(Drawn, ABC):
    """One moment of a game, with its history. It never changes: a move is a phrase, and `after` gives the next
    state.

    Attributes
    ----------
    game : Game
    turn : int or None
        The seat that moves next, `CHANCE`, or None once the game is over.
    result : Result or None
        How the game ended, once it has.

    Examples
    --------
    >>> state = tk.game("kuhn").reach(["deal k / j"])
    >>> state.turn, state.after("bet").turn
    (0, 1)
    """

    __slots__ = ()
    game: Game
    turn: int | None
    """A seat, CHANCE, or None once the game is over."""
    result: Result | None

    @property
    @abstractmethod
    def history(self) -> tuple[str, ...]:
        """Every move so far, those of chance too."""

    @abstractmethod
    def moves(self) -> Sequence[str]:
        """The legal moves of the seat whose turn it is. At a chance step this is an error: use `chances`.

        Returns
        -------
        sequence of str

        Examples
        --------
        >>> tk.game("kuhn").reach(["deal k / j"]).moves()
        ('check', 'bet')
        """

    @abstractmethod
    def chances(self) -> Iterator[tuple[str, Fraction]]:
        """The outcomes of a chance step. They come one at a time, as a deal may have very many.

        Returns
        -------
        iterator of (str, Fraction)
            Each move with its probability.

        Examples
        --------
        >>> dict(tk.game("kuhn").start().chances())["deal k / j"]
        Fraction(1, 6)
        """

    @abstractmethod
    def after(self, move: str) -> Self:
        """The state that follows a move. If there is none, `IllegalMove` says why.

        Parameters
        ----------
        move : str

        Returns
        -------
        State

        Examples
        --------
        >>> tk.game("kuhn").reach(["deal k / j"]).after("bet").history
        ('deal k / j', 'bet')
        """

    @abstractmethod
    def view(self, seat: int | None) -> View:
        """All that a seat has seen.

        Parameters
        ----------
        seat : int or None
            None is a spectator.

        Returns
        -------
        View

        Examples
        --------
        >>> tk.game("kuhn").reach(["deal k / j"]).view(1).cards("hand:p0")
        ('?',)
        """

    @property
    def waiting(self) -> tuple[int, ...]:
        """The seat whose turn it is, and any that are still to choose at the same moment."""
        return () if self.turn is None or self.turn == CHANCE else (self.turn,)

    def view_to_choose(self, seat: int) -> View:
        """The view in which a seat makes a choice that others make at the same moment.

        It is the same whatever the seats before it pick.

        Parameters
        ----------
        seat : int
            One of those that are `waiting`.

        Returns
        -------
        View

        Examples
        --------
        >>> state = tk.game("avalon").deal(chance=["first p0"]).after("team p0 p1")
        >>> state.view_to_choose(3).moves()
        ('vote yes', 'vote no')
        """
        if seat not in self.waiting:
            raise IllegalMove(f"{seat_name(seat)} has no move now: {status(self.turn)}")
        state = self
        while state.turn != seat:
            state = state.after(state.moves()[0])
        return state.view(seat)

    def roll(self, rng: Random) -> str:
        """One outcome of a chance step, drawn with its probability.

        Parameters
        ----------
        rng : random.Random

        Returns
        -------
        str
            A move for `after`.

        Examples
        --------
        >>> from random import Random
        >>> tk.game("kuhn").start().roll(Random(0))
        'deal ...'
        """
        moves, odds = zip(*self.chances(), strict=True)
        return str(rng.choices(moves, odds)[0])

    def cards(self, zone: str) -> tuple[str, ...]:
        """The true cards of a zone, in a game on the card table.

        Parameters
        ----------
        zone : str
            A zone, or a place in a row such as "embalming#2".

        Returns
        -------
        tuple of str

        Examples
        --------
        >>> tk.game("kuhn").reach(["deal k / j"]).cards("hand:p0")
        ('k',)
        """
        raise ValueError(f"{self.game.name} is not played on the card table, so it has no zone {zone!r}")

    @property
    def position(self) -> Hashable:
        """Equal for two states only if play goes on alike from both, however they were reached."""
        return self.history

    @property
    def payoffs(self) -> tuple[float, ...]:
        """One for each seat; empty until the game is over."""
        return self.result.payoffs if self.result else ()

    @property
    def winners(self) -> tuple[int, ...]:
        """The seats with a positive payoff; empty until the game is over."""
        return self.result.winners if self.result else ()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, State) and self.game == other.game and self.history == other.history

    def __hash__(self) -> int:
        return hash(self.history)

    def __reduce__(self) -> tuple[Any, ...]:
        return self.game.reach, (self.history,)

    def __repr__(self) -> str:
        return f"<{self.game.name} after {len(self.history)} steps: {status(self.turn)}>"


class View(Drawn):
    """All that one seat has seen. Two views are equal exactly if they are of one information set.

    A view has no link to the state that it came from, so whatever is given one can't cheat.

    Parameters
    ----------
    game : Game
    seat : int or None
        Whose view it is. None is a spectator.
    turn : int or None
        Who moves next.
    key : hashable
        All that the seat has seen. Views are compared by it.
    legal : sequence of str, optional
        The seat's moves, if it is its turn.

    Examples
    --------
    >>> game = tk.game("kuhn")
    >>> game.reach(["deal k / j"]).view(0) == game.reach(["deal k / q"]).view(0)
    True
    """

    def __init__(
        self, game: Game, seat: int | None, turn: int | None, key: Hashable, legal: Sequence[str] = ()
    ) -> None:
        self.game = game
        self.seat = seat
        self.turn = turn
        self.key = key
        self._legal = tuple(legal)

    def moves(self) -> tuple[str, ...]:
        """The seat's legal moves. It is an error to ask when it is not the seat's turn.

        Returns
        -------
        tuple of str

        Examples
        --------
        >>> tk.game("kuhn").reach(["deal k / j"]).view(0).moves()
        ('check', 'bet')
        """
        if self.seat is None or self.seat != self.turn:
            raise IllegalMove(f"{seat_name(self.seat)} has no move now: {status(self.turn)}")
        return self._legal

    def may_follow(self, state: State) -> bool:
        """Could play from `state` lead to this view? A search for the view's histories skips the states that can't."""
        return True

    @property
    def label(self) -> str:
        """The information set in one line, for tables and figures."""
        return str(self.key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, View) and (self.seat, self.key, self.game) == (other.seat, other.key, other.game)

    def __hash__(self) -> int:
        return hash((self.seat, self.key))

    def __repr__(self) -> str:
        return f"<{self.game.name} as {seat_name(self.seat)} sees it: {status(self.turn)}>"


Policy = Callable[[View], "str | Mapping[str, float]"]
"""A model of play: from a view to a move, or to each move's probability."""


def move_list(moves: Iterable[str]) -> Iterable[str]:
    """One text is one move, not a move for each letter."""
    return [moves] if isinstance(moves, str) else moves


def seat_name(seat: int | None) -> str:
    return "a spectator" if seat is None else "chance" if seat == CHANCE else f"p{seat}"


def status(turn: int | None) -> str:
    return "the game is over" if turn is None else f"{seat_name(turn)} to move"
