"""What `plot_worlds` draws: a node for each world, or for each part of a split, and who can't tell which apart."""

from __future__ import annotations

from collections.abc import Sequence
from math import cos, pi, sin
from typing import NamedTuple

from tablekit._util.progress import tracked
from tablekit.core.cardgame import TableState
from tablekit.core.errors import OutOfReach
from tablekit.core.facts import Fact
from tablekit.core.policies import Profile
from tablekit.core.protocol import CHANCE, State, View
from tablekit.core.seating import listing, named
from tablekit.core.seats import view_of
from tablekit.core.table.layout import HIDDEN
from tablekit.display.diagram import LETTER, Point, phrase
from tablekit.display.theme import plain
from tablekit.figures import worlds_layout
from tablekit.figures.plotting import HEIGHT, WIDTH, answer_colours, hover, paled, wrapped
from tablekit.knowledge.beliefs import belief
from tablekit.knowledge.estimates import Estimate, rough_percent
from tablekit.knowledge.nested import truth
from tablekit.language.topics import Outcome, the_rest

FONT = 13
TALLEST = HEIGHT - 125
LINE = 17
"""The height of a line of a label, in pixels."""
MOST_PARTS = 8
SAMPLES = 1600
KINDS = {True: "true", False: "false", None: "undecided"}


class WorldsAsked(NamedTuple):
    """The arguments of `plot_worlds`, checked."""

    moment: State | View
    fact: Fact | None
    seats: list[int]
    names: Sequence[str]
    policies: Profile
    seed: int


class WorldNode(NamedTuple):
    """A world or a part. Its `label` and `details` are ready for plotly, and its `kind` is its name in the legend."""

    place: Point
    label: str
    details: str
    weight: float
    kind: str
    number: str = ""
    colour: str = ""
    label_above: bool = False


class WorldsGraph(NamedTuple):
    nodes: list[WorldNode]
    alike: dict[int, list[list[int]]]
    """For each seat, the groups of nodes that look the same to it."""
    real: int | None
    notes: list[str]
    height: int
    largest: int
    """The diameter of the likeliest node, in pixels."""


def each_world(asked: WorldsAsked, most: int) -> WorldsGraph | None:
    """None if there are over `most` worlds, or too many to label."""
    widest = _widest_view(asked)
    worlds = _listed(widest, most)
    if not worlds:
        return None
    if isinstance(asked.moment, State) and asked.moment not in worlds:
        worlds.append(asked.moment)
    origins = _origins(worlds, most)
    numbers = {origin.history: at for at, origin in enumerate(origins)}
    cut = None if origins is worlds else len(origins[0].history)
    left = {numbers[world.history[:cut]]: world for world in worlds}

    # The labels and the height depend on the first worlds alone, so that none moves as others drop out.
    height = min(TALLEST, 100 + 45 * len(origins))
    labelling = _labels(origins, asked.names, height)
    if labelling is None:
        return None
    labels, key = labelling
    groups = [group for seat in asked.seats for group in _alike(dict(enumerate(origins)), seat)]
    size = _size(labels)
    places = worlds_layout.places(len(origins), groups, (WIDTH, height), size)

    weighed = belief(widest, policy=asked.policies)
    weights = dict(weighed.histories(most))
    latest = [left.get(at, origin) for at, origin in enumerate(origins)]
    details = _details(latest, asked.names)
    nodes = []
    for at, world in enumerate(tracked(latest, "Testing worlds", len(latest))):
        kind = "ruled out" if at not in left else "world" if asked.fact is None else KINDS[truth(asked.fact, world)]
        weight = weights.get(world, 0)
        x, y = places[at]
        label = "<br>".join(map(plain, labels[at]))
        pointed_at = hover(f"World {at + 1}: {rough_percent(Estimate(weight))}", *details[at])
        nodes.append(WorldNode((x, y + size[1] / 2 - 17), label, pointed_at, weight, kind, str(at + 1)))

    seen = (
        "has happened in public"
        if widest.seat is None
        else "the seat to move has seen; this game defines no other view"
    )
    count = "The one world that fits" if len(worlds) == 1 else f"All {len(worlds)} worlds that fit"
    is_even = max(weights.values()) - min(weights.get(world, 0) for world in worlds) < 1e-9
    sizes = "" if is_even else named(f"Area is probability if {weighed.model}.", asked.names)
    real = next((at for at, world in left.items() if world == asked.moment), None)
    alike = {seat: _alike(left, seat) for seat in asked.seats}
    return WorldsGraph(nodes, alike, real, [f"{count} what {seen}.", key, sizes], height, 22 if is_even else 30)


def parts_of_split(asked: WorldsAsked, by: Fact | str | None) -> WorldsGraph:
    """What all have seen, split on a question. A seat's own view says which parts it can't rule out."""
    moment = asked.moment
    names = asked.names
    public = belief(_widest_view(asked), policy=asked.policies, seed=asked.seed, samples=SAMPLES)
    question = by if by is not None else asked.fact
    parts = public.split(*([] if question is None else [question]), names=names)
    answers = [part.answers[0] for part in parts]
    shares = [part.probability for part in parts]
    if len(parts) > MOST_PARTS:
        rest = the_rest(answers[: MOST_PARTS - 1])
        answers[MOST_PARTS - 1 :] = [rest]
        shares[MOST_PARTS - 1 :] = [public.probability(rest.fact)]

    open_to = {}
    for seat in asked.seats:
        view = view_of(moment, seat) if isinstance(moment, State) else moment if moment.seat == seat else None
        if view:
            own = belief(view, seed=asked.seed, samples=SAMPLES)
            open_to[seat] = [at for at, answer in enumerate(answers) if not own.knows(~answer.fact)]
    colours = answer_colours(answers)
    height = TALLEST - 20
    nodes = []
    for at, (answer, share) in enumerate(zip(answers, shares, strict=True)):
        sure = [names[seat] for seat, possible in open_to.items() if possible == [at]]
        x, y = _on_circle(at, len(answers), height)
        colour = paled(colours[answer.short], 0.7)
        details = hover(answer.label, f"Probability: {share}")
        nodes.append(
            WorldNode((x, y), _part_label(answer, share, sure), details, share, "part", "", colour, y > height / 2)
        )

    notes = [
        f"Each circle is all the worlds with one answer to “{parts.questions[0]}”",
        named(f"Area is an onlooker's probability if {public.model}.", names),
        "A seat's line joins the answers that it can't rule out.",
    ]
    is_real = [isinstance(moment, State) and truth(answer.fact, moment) for answer in answers]
    alike = {seat: [possible] for seat, possible in open_to.items() if len(possible) > 1}
    return WorldsGraph(nodes, alike, is_real.index(True) if True in is_real else None, notes, height, 64)


def _part_label(answer: Outcome, share: Estimate, sure: Sequence[str]) -> str:
    lines = [f"<b>{wrapped(answer.label, 32)}</b>", rough_percent(share)]
    if sure:
        lines[1] += plain(f" · {listing(sure)} {'knows' if len(sure) == 1 else 'know'} it")
    return "<br>".join(lines)


def _on_circle(at: int, count: int, height: int) -> Point:
    angle = pi * (1 - (2 * at + (count > 2)) / count)
    radius = count > 1
    return WIDTH / 2 + radius * (WIDTH / 2 - 130) * cos(angle), height / 2 + radius * (height / 2 - 90) * sin(angle)


def _widest_view(asked: WorldsAsked) -> View:
    """A spectator's, or in a game that defines no such view, the mover's."""
    moment = asked.moment
    state = moment if isinstance(moment, State) else belief(moment, seed=asked.seed, samples=SAMPLES).worlds(1)[0]
    view = view_of(state, None) or (view_of(state, state.turn) if state.turn in state.game.seats else None)
    if view is None:
        raise ValueError(f"{state.game.name} defines only the view of the seat to move, so pick a seat's turn")
    return view


def _listed(view: View, most: int) -> list[State]:
    """Empty if there are too many."""
    try:
        return sorted((world for world, _ in belief(view).histories(most)), key=lambda world: world.history)
    except OutOfReach:
        return []


def _origins(worlds: list[State], most: int) -> list[State]:
    """The worlds after the last hidden deal, or as soon after as they are few enough, and none has split since."""
    state = worlds[0]
    if not isinstance(state, TableState):
        return worlds
    steps = state.view(None).steps
    dealt = [depth for depth, step in enumerate(steps, 1) if step.turn == CHANCE and HIDDEN in step.move.split()]
    for depth in range(max(dealt, default=0), len(steps)):
        apart = len({world.history[:depth] for world in worlds}) == len(worlds)
        if apart and (origins := _listed(state.game.reach(state.history[:depth]).view(None), most)):
            return origins
    return worlds


def _alike(worlds: dict[int, State], seat: int) -> list[list[int]]:
    groups: dict[View, list[int]] = {}
    for number, world in worlds.items():
        if view := view_of(world, seat):
            groups.setdefault(view, []).append(number)
    return [group for group in groups.values() if len(group) > 1]


def _differences(worlds: list[State]) -> tuple[list[str], list[list[str]]]:
    """What differs between the worlds, and each one's share of it: zones if any do, or else moves."""
    tables = [world for world in worlds if isinstance(world, TableState)]
    layout = tables[0].game.layout if tables else None
    zones = [name for name in (layout.zones if layout else ()) if len({table.cards(name) for table in tables}) > 1]
    if not (layout and zones):
        shared = set.intersection(*(set(enumerate(world.history)) for world in worlds))
        own = [[move for step, move in enumerate(world.history) if (step, move) not in shared] for world in worlds]
        return [], [moves or ["the only world"] for moves in own]
    # What nobody sees mostly follows from the rest, and then it is left out.
    seen = [name for name in zones if layout.viewers[name]]
    if len({tuple(map(table.cards, seen)) for table in tables}) == len({table.position for table in tables}):
        zones = seen
    card = tables[0].game.card
    shares = [[" ".join(card(its).name for its in table.cards(name)) or "–" for name in zones] for table in tables]
    return [layout.zones[name].title for name in zones], shares


def _details(worlds: list[State], names: Sequence[str]) -> list[list[str]]:
    """Each world in full, for pointing at."""
    titles, shares = _differences(worlds)
    found = []
    for world, share in zip(worlds, shares, strict=True):
        lines = [f"{title}: {cards}" for title, cards in zip(titles, share, strict=False)]
        found.append([phrase(world.game, line, names) for line in [*lines, f"History: {', '.join(world.history)}"]])
    return found


def _labels(worlds: list[State], names: Sequence[str], height: int) -> tuple[list[list[str]], str] | None:
    """The lines of each world's label, in the fullest form that has room, and a key to them."""
    titles, shares = _differences(worlds)
    key = named(f"Labels: {' / '.join(titles)}.", names) if titles else ""
    forms = [([[" / ".join(share)] for share in shares], key), (shares, key)]
    words = sorted({word for share in shares for word in share})
    if titles and len({word[0] for word in words}) == len(words):
        meanings = ", ".join(f"{word[0]} is {word}" for word in words)
        forms.append(([["".join(word[0] for word in share)] for share in shares], f"{key} {meanings}."))
    for labels, its_key in forms:
        wide, high = _size(labels)
        spare = 1 if labels is forms[-1][0] else 2
        if (WIDTH // wide) * (height // high) >= spare * len(worlds):
            return labels, its_key
    return None


def _size(labels: Sequence[Sequence[str]]) -> Point:
    """The room that the largest of these takes, with its node."""
    letters = max(len(line) + sum(map(str.isupper, line)) * 0.45 for lines in labels for line in lines)
    return max(44, letters * LETTER * FONT + 8), 28 + LINE * max(map(len, labels))
