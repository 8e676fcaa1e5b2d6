"""What a seat is called and what it sees, in any game."""

from collections.abc import Sequence

from tablekit.core.protocol import Game, State, View, seat_name


def player_names(game: Game, names: Sequence[str] | None = None) -> tuple[str, ...]:
    """The names given, or the game's own, as an .efg file has them, or else p0, p1 and so on."""
    names = names or getattr(game, "names", None) or [seat_name(seat) for seat in game.seats]
    if isinstance(names, str) or len(names) != game.players:
        raise ValueError(f"names must be a list of {game.players}, one for each seat, not {names!r}")
    return tuple(map(str, names))


def view_of(state: State, seat: int | None) -> View | None:
    """The seat's view, or None in a game that defines only the mover's."""
    try:
        return state.view(seat)
    except ValueError:
        if seat is not None and seat == state.turn:
            raise
        return None
