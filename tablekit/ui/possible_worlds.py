"""A split of an information set, made ready for a screen: its parts with their colours, and a treemap of them."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from itertools import accumulate, groupby
from textwrap import wrap
from typing import NamedTuple

from tablekit.core.cardgame import CardGame, TableView
from tablekit.core.errors import OutOfReach
from tablekit.core.facts import All, AnyOf, Fact, count
from tablekit.core.policies import Policies
from tablekit.core.protocol import Game, State, View
from tablekit.core.table.layout import HIDDEN
from tablekit.display.faces import face_of
from tablekit.display.theme import GREY, seat_colour
from tablekit.knowledge.beliefs import Belief, belief
from tablekit.knowledge.splits import Part, Split
from tablekit.language.topics import Outcome, headed
from tablekit.ui.belief_frames import Area, ExamplePile, Tile

TREEMAP = Area(0, 0, 350, 140)
"""The size that a treemap is planned for. It is seldom drawn smaller, so words that fit at this size fit."""
LETTER = 6.5
LINE = 15
PADDING = 4
HEADING = 20
"""Pixels for a letter's width, a line's height, a tile's edge, and the strip that names a group of tiles."""
MOST_GROUPS = 14
MOST_IN_A_GROUP = 6
"""The least likely parts beyond these share one tile, which can be split further."""
WORLD_SAMPLES = 400
OTHER_COLOURS = ("#7d8fa3", "#b59a6d", "#8fae8b", "#a58aa8", "#6fa8b5", "#c08f84", "#9a9f66", "#8d8fc2")
"""For answers that point at no one player. They are duller than the seats' own."""


class Share(NamedTuple):
    """A part of a split, or several small ones together. It keeps none of the belief's samples alive."""

    label: str
    short: str
    fact: Fact
    probability: float
    exact: bool
    colour: str
    cards: tuple[tuple[str, str], ...] = ()
    children: tuple[Share, ...] = ()
    """The parts that a second question splits it into."""
    is_one_answer: bool = True

    @property
    def clause(self) -> str:
        """The label, to stand inside a sentence."""
        if not self.is_one_answer:
            return f"it is one of the {self.label}"
        if self.label == self.short:  # Such as "Nothing", which is no sentence.
            return f"the answer is “{self.label}”"
        return re.sub("^(The|It) ", lambda first: first[0].lower(), self.label).replace("; ", " and ")

    @property
    def figure(self) -> str:
        return percent(self.probability, self.exact)


def percent(probability: float, exact: bool) -> str:
    """No rounding makes an estimate look exact, or a possible part look settled."""
    if exact and probability in (0, 1):
        return f"{probability:.0%}"
    if not 0.01 <= probability <= 0.99:
        return "<1%" if probability < 0.5 else ">99%"
    return f"{'' if exact else '~'}{probability:.0%}"


class SeatChance(NamedTuple):
    """The chance that the answer names a seat."""

    seat: int
    figure: str


class Example(NamedTuple):
    """A table that lies in a part: the cards of each hidden place, or the whole `world` in a game without cards."""

    cards: tuple[tuple[str, tuple[str, ...]], ...]
    world: State | None = None


def examples_of(held: Belief, fact: Fact, wanted: int) -> list[Example]:
    """Up to so many different tables on which a fact is true."""
    part = _where(held, fact)
    if isinstance(held.view.game, CardGame):
        return [Example(tuple(table.items())) for table in part.tables(wanted)]
    return [Example((), world) for world in part.examples(wanted)]


def world_with(example: Example, view: View, policy: Policies) -> State:
    """A whole game that fits the view and ends with the example's cards. What others know depends on its moves too."""
    counts = [count(place, card) >= n for place, cards in example.cards for card, n in Counter(cards).items()]
    worlds = _where(belief(view, policy=policy, samples=WORLD_SAMPLES), All(tuple(counts))).examples(1)
    if not worlds:
        raise OutOfReach("no game was found that leads to this table: try another")
    return worlds[0]


def _where(held: Belief, fact: Fact) -> Part:
    return next(part for part in held.split(fact) if part.answers[0].short == "Yes")


def shares_of(split: Split, game: Game) -> tuple[Share, ...]:
    """A share for each answer to the first question, with children for any second one."""
    shares = []
    for answer, group in groupby(split, lambda part: part.answers[0]):
        parts = list(group)
        colour = colour_of(answer, game)
        children = [_share(part, colour) for part in parts] if len(parts[0].answers) > 1 else []
        chance = sum(part.probability for part in parts) if len(parts) < len(split) else 1
        exact = len(parts) == len(split) or all(part.probability.exact for part in parts)
        kept = _with_others(children, MOST_IN_A_GROUP, colour)
        shares.append(Share(answer.label, answer.short, answer.fact, chance, exact, colour, answer.cards, kept))
    return _with_others(shares, MOST_GROUPS, GREY)


def seat_chances(split: Split, game: Game) -> tuple[SeatChance, ...]:
    """Where the answers are too many to draw and each names some players, the chance that each player is named."""
    if not isinstance(game, CardGame) or len({part.answers[0].label for part in split}) <= MOST_GROUPS:
        return ()
    chances: dict[int, float] = defaultdict(float)
    for part in split:
        owners = {game.layout.zone(zone).owner for zone, _ in part.answers[0].cards}
        seats = {owner for owner in owners if owner is not None}
        if part.probability and (not seats or seats != owners):
            return ()
        for seat in seats:
            chances[seat] += float(part.probability)
    exact = all(part.probability.exact for part in split)
    likeliest = sorted(chances, key=lambda seat: -chances[seat])
    return tuple(SeatChance(seat, percent(round(chances[seat], 12), exact)) for seat in likeliest if likeliest[1:])


def colour_of(answer: Outcome, game: Game) -> str:
    """A player's own colour for their hand or role, a paler one for their other piles, and otherwise a dull one."""
    if not (answer.cards and isinstance(game, CardGame)):
        return OTHER_COLOURS[sum(answer.short.encode()) % len(OTHER_COLOURS)]
    layout = game.layout
    if answer.seat is not None:
        is_own = layout.zone(answer.cards[0][0]).kind in ("hand", "role")
        return seat_colour(answer.seat) if is_own else _paler(seat_colour(answer.seat))
    zones = list(layout.zones)
    cards = list(layout.copies)
    number = sum(zones.index(layout.zone(zone).name) + cards.index(card) for zone, card in answer.cards)
    return OTHER_COLOURS[number % len(OTHER_COLOURS)]


def ink_on(colour: str) -> str:
    """Black or white, whichever reads better on this colour."""
    red, green, blue = ((part / 255) ** 2.2 for part in bytes.fromhex(colour[1:]))
    return "#111" if 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.19 else "#fff"


def share_at(shares: Sequence[Share], path: tuple[int, ...]) -> tuple[tuple[int, ...], Share]:
    """As much of a path as there is, and the share at its end."""
    at = path[0] if path[0] < len(shares) else 0
    share = shares[at]
    if len(path) > 1 and path[1] < len(share.children):
        return (at, path[1]), share.children[path[1]]
    return (at,), share


def piles_of(
    example: Example, share: Share, view: View, names: Sequence[str], minds: Sequence[int]
) -> list[ExamplePile]:
    """An example's zones in which the seat doesn't see every card, of the sorts that the question is about."""
    if not isinstance(view, TableView):
        return []
    layout = view.game.layout
    sorts = {layout.zone(zone).sort for zone in share.fact.zones}
    zones: dict[str, list[str]] = {}
    for place, held in example.cards:
        zones.setdefault(layout.zone(place).name, []).extend(held)
    piles = []
    named_owners = set()
    # Each player's piles stand together, under one name.
    for name in sorted(zones, key=lambda name: (layout.zones[name].owner is None, layout.zones[name].owner or 0)):
        zone = layout.zones[name]
        if HIDDEN not in view.cards(name) or (sorts and zone.sort not in sorts):
            continue
        owner = "" if zone.owner is None or zone.owner in named_owners else names[zone.owner]
        named_owners.add(zone.owner)
        label = "" if zone.kind in ("hand", "role") and owner else re.sub(r"^(the|p\d+'s) ", "", zone.title)
        faces = [(face_of(view.game, card), (name, card) in share.cards) for card in zones[name]]
        piles.append(ExamplePile(owner, f"mind {zone.owner}" if owner and zone.owner in minds else "", label, faces))
    return piles


def treemap(shares: Sequence[Share], chosen: tuple[int, ...], is_true: Callable[[Share], bool]) -> list[Tile]:
    """A tile for each share, whose area is its probability. `chosen` is the path to one of them."""
    tiles = []
    for at, (share, area) in enumerate(zip(shares, _areas(shares, TREEMAP), strict=True)):
        children = []
        if share.children and area.height > HEADING + LINE + PADDING and area.width > 6 * LETTER:
            inside = Area(0, 0, area.width, area.height - HEADING)
            for place, (child, room) in enumerate(zip(share.children, _areas(share.children, inside), strict=True)):
                children.append(_tile(child, (at, place), room, room.height, chosen, is_true(child)))
        height = HEADING if children else area.height
        is_marked = is_true(share) and not children
        tiles.append(_tile(share, (at,), area, height, chosen, is_marked)._replace(children=children))
    return tiles


def _share(part: Part, colour: str) -> Share:
    last = part.answers[-1]
    cards = tuple(card for answer in part.answers for card in answer.cards)
    return Share(part.label, last.short, part.fact, float(part.probability), part.probability.exact, colour, cards)


def _with_others(shares: Sequence[Share], most: int, colour: str) -> tuple[Share, ...]:
    if len(shares) <= most:
        return tuple(shares)
    rest = shares[most - 1 :]
    fact = AnyOf(tuple(share.fact for share in rest))
    chance = sum(share.probability for share in rest)
    exact = all(share.exact for share in rest)
    return (
        *shares[: most - 1],
        Share(f"{len(rest)} other answers", f"{len(rest)} others", fact, chance, exact, colour, is_one_answer=False),
    )


def _paler(colour: str) -> str:
    return "#" + bytes((part + 2 * 225) // 3 for part in bytes.fromhex(colour[1:])).hex()


def _areas(shares: Sequence[Share], area: Area) -> list[Area]:
    """Cut the area in two across its longer side, as near the middle as the shares allow, and go on with each half."""
    if len(shares) == 1:
        return [area]
    sums = list(accumulate(share.probability + 1e-9 for share in shares))
    cut = min(range(1, len(shares)), key=lambda at: abs(sums[at - 1] / sums[-1] - 0.5))
    first = sums[cut - 1] / sums[-1]
    left, top, width, height = area
    # Words run across, so a wide tile is worth more than a tall one.
    if width > 1.7 * height:
        halves = Area(left, top, width * first, height), Area(left + width * first, top, width * (1 - first), height)
    else:
        halves = Area(left, top, width, height * first), Area(left, top + height * first, width, height * (1 - first))
    return _areas(shares[:cut], halves[0]) + _areas(shares[cut:], halves[1])


def _tile(share: Share, path: tuple[int, ...], area: Area, height: float, chosen: tuple[int, ...], true: bool) -> Tile:
    letters = int((area.width - 2 * PADDING) / LETTER)
    lines = int((height - PADDING) / LINE)
    last_answer = share.label.rpartition("; ")[2]
    words = ""
    for candidate in headed(last_answer), share.short:
        wrapped = wrap(f"{'● ' * true}{candidate} {share.figure}", max(letters, 1), break_long_words=False)
        if not words and len(wrapped) <= lines and max(map(len, wrapped)) <= letters:
            words = candidate
    click = " ".join(["part", *map(str, path)])
    return Tile(click, share.label, share.short, words, share.figure, share.colour, area, path == chosen, true)
