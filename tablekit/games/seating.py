"""Seats round a table, the names of their zones, and the choices that several games share."""

from functools import cache

from tablekit.core.menus import Menu, Offer

MOST_SEATS = 16


def zones(kind: str) -> tuple[str, ...]:
    """One zone name for each seat, so that rules can write `HAND[seat]`."""
    return tuple(f"{kind}:p{seat}" for seat in range(MOST_SEATS))


HAND = zones("hand")


@cache
def others(seat: int, players: int) -> tuple[int, ...]:
    """The other seats, going left."""
    return tuple((seat + step) % players for step in range(1, players))


@cache
def going_left(seat: int, playing: tuple[int, ...]) -> tuple[int, ...]:
    """The other seats still playing, from the left round to the right."""
    return tuple(other for other in others(seat, MOST_SEATS) if other in playing)


def seat_list(seats: tuple[int, ...] | list[int]) -> str:
    names = [f"p{seat}" for seat in seats]
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else "".join(names) or "nobody"


@cache
def pick_menu(seat: int, *targets: int) -> Menu:
    return Menu(seat, *(f"pick p{target}" for target in sorted(targets)))


@cache
def give_menu(seat: int, *seen_by: int) -> Menu:
    return Menu(seat, Offer("give", HAND[seat], secret=True, seen_by=seen_by))
