"""An opening deal in which some cards go where a user wants them, and the rest fall at random."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from random import Random
from typing import TypeVar

from tablekit.core.errors import IllegalMove, unknown
from tablekit.core.protocol import move_list
from tablekit.core.table.chance import Chance, Deal, Draw, shuffled
from tablekit.core.table.history import History
from tablekit.core.table.layout import Layout
from tablekit.core.table.offers import tidy
from tablekit.core.table.rulebook import Rulebook

MOST_SHUFFLES = 50_000
H = TypeVar("H", bound=History)
Wanted = list[tuple[int | str, str]]
"""Cards that are still to be placed, each after the seat or zone that it is for."""


def play_opening(state: H, cards: Mapping[int | str, Sequence[str]], chance: Sequence[str], rng: Random) -> H:
    """Play the chance steps up to the first decision, with these cards placed and these steps fixed."""
    layout = state.game.layout
    wanted = [(owner, card) for owner, listed in cards.items() for card in _checked(state.game, owner, listed)]
    fixed = {tidy(move).partition(" ")[0]: move for move in move_list(chance)}
    while isinstance(question := state.question, Chance):
        if question.verb in fixed:
            state = state.after(fixed.pop(question.verb))
        elif isinstance(question, Deal) and (placed := _claim(layout, question.sizes, wanted)):
            state = _deal(state, question, placed, rng)
        elif isinstance(question, Draw) and (placed := _claim(layout, [question.to], wanted)):
            card, *later = placed[question.to]
            wanted += [(question.to, other) for other in later]
            state = state.after(f"{question.verb} {card}")
        else:
            state = state.after(state.roll(rng))
    for owner, card in wanted:
        raise ValueError(f"the opening deal can't give {card} to {owner!r}")
    for move in fixed.values():
        raise ValueError(f"{move!r} is not one of the opening chance steps")
    return state


def _checked(game: Rulebook, owner: int | str, cards: Sequence[str]) -> Sequence[str]:
    if isinstance(owner, str):
        game.layout.zone(owner)
    else:
        game.check_seat(owner)
    cards = cards.split() if isinstance(cards, str) else [str(card) for card in cards]
    for card in cards:
        if card not in game.layout.copies:
            raise ValueError(unknown("card", card, game.layout.copies) + " in this game's deck")
    return cards


def _claim(layout: Layout, zones: Iterable[str], wanted: Wanted) -> dict[str, list[str]]:
    """Take out of `wanted` the cards that can be dealt to these zones."""
    placed: dict[str, list[str]] = {}
    for zone in map(layout.zone, zones):
        for owner, card in list(wanted):
            if owner in (zone.name, zone.owner) and layout.sort_of[card] == zone.sort:
                placed.setdefault(zone.name, []).append(card)
                wanted.remove((owner, card))
    return placed


def _deal(state: H, deal: Deal, placed: Mapping[str, list[str]], rng: Random) -> H:
    pool = Counter(deal.pool(state.zones))
    asked = Counter(card for hand in placed.values() for card in hand)
    for card in asked - pool:
        raise ValueError(f"{asked[card]} of {card} can't be placed: there are {pool[card]}")
    for zone, hand in placed.items():
        if len(hand) > deal.sizes[zone]:
            raise ValueError(f"{zone} is dealt {deal.sizes[zone]} cards, so {len(hand)} can't be placed there")
    # The rules may discard at once, and a card that was asked for alone should still be there.
    single = [(zone, card) for zone, hand in placed.items() for card in hand if hand.count(card) == 1]
    rest = list((pool - asked).elements())
    hands = [(placed.get(zone, []), size) for zone, size in deal.sizes.items()]
    for _ in range(MOST_SHUFFLES):
        cards = shuffled(rest, rng)
        dealt = [[*hand, *(cards.pop() for _ in range(size - len(hand)))] for hand, size in hands]
        if all(map(deal.allows, dealt)):
            after = state.after(deal.write(dealt))
            if all(card in after.cards(zone) for zone, card in single):
                return after
    raise IllegalMove(f"no deal that stands was found with these cards placed, in {MOST_SHUFFLES:,} shuffles")
