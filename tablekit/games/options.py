"""Checks that refuse, with the reason, options that can't make a game."""

from collections import Counter
from collections.abc import Collection, Mapping

from tablekit.core.errors import unknown


def flag(option: str, value: object) -> bool:
    if not isinstance(value, bool):
        raise ValueError(f"{option} must be True or False, not {value!r}")
    return value


def one_of(option: str, value: object, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{option}: {unknown('choice', value, choices)}")
    return value


def cards_from(option: str, value: object, box: Mapping[str, int]) -> list[str]:
    """A list of cards, in the box's order, with no more copies of one than the box has."""
    if not isinstance(value, list | tuple):
        raise ValueError(f"{option} must be a list of cards, not {value!r}")
    copies = Counter(str(card) for card in value)
    for card, n in copies.items():
        if card not in box:
            raise ValueError(f"{option}: {unknown('card', card, box)}")
        if n > box[card]:
            raise ValueError(f"{option} holds {n} of {card}, and the box has only {box[card]}")
    return [card for card in box for _ in range(copies[card])]
