"""The reason for a probability: where it started, the few moves that changed it, and the model of play."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import comb
from typing import NamedTuple

from tablekit.core.cardgame import TableView
from tablekit.core.facts import AtLeast, Fact
from tablekit.core.observer.constraints import CardSum
from tablekit.core.protocol import CHANCE, View, seat_name
from tablekit.core.table.events import notes_of
from tablekit.core.table.layout import HIDDEN
from tablekit.knowledge.estimates import Estimate, rough_percent
from tablekit.knowledge.policy.shifts import Shift
from tablekit.knowledge.proof.steps import Argument, Reason, cells_of, happening
from tablekit.language.tenses import as_clause
from tablekit.language.wording import in_words, wording

MOST_CHANGES = 3
SLIGHT = 0.03
WORK = 40_000
"""This over the square of the game's steps is how many earlier beliefs there is time for. Late ones cost the most."""
FEWEST_BELIEFS = 3
MOST_BELIEFS = 16


class Change(NamedTuple):
    """The moves after step `since`, up to and including `step`, took a probability from `before` to `after`."""

    step: int
    before: Estimate
    after: Estimate
    since: int

    @property
    def size(self) -> float:
        """How far it surely moved: sampling error alone is no change."""
        return max(self.after.low - self.before.high, self.before.low - self.after.high)


@dataclass(frozen=True)
class Odds:
    """How a probability came to be what it is.

    Attributes
    ----------
    now : Estimate
        The probability.
    start : Estimate
        What it was once the cards were dealt, after step `start_step`.
    start_step : int
        The last step of the opening deal.
    changes : tuple of Change
        The largest changes since, in the order of the game. Each has its `step`, `before` and `after`.
    model : str
        What the probabilities assume about how the others play.
    shifts : tuple of Shift
        The moves that this model reads more into than even play would.

    Examples
    --------
    >>> view = tk.game("monty-hall").reach(["deal car / goat / goat", "pick 1", "open 3"]).view(0)
    >>> chance = tk.belief(view).why("the car is behind door 2").chance
    >>> chance.start, [change.step for change in chance.changes], chance.now
    (0.333333, [3], 0.666667)
    """

    now: Estimate
    start: Estimate
    start_step: int
    changes: tuple[Change, ...]
    model: str
    shifts: tuple[Shift, ...] = ()


def history(
    view: View, fact: Fact, now: Estimate, earlier: Callable[[View], Estimate]
) -> tuple[int, Estimate, list[Change]]:
    """The step and the probability at the start, and the largest changes since.

    A belief at every step would take too long, so the stretch of the game with the largest change is halved in turn.
    """
    if not isinstance(view, TableView):
        return 0, now, []
    last = len(view.steps)
    first = next((number for number, step in enumerate(view.steps) if step.turn != CHANCE), last)
    views = [*_views(view), view]
    while first < last and not any(views[first].size(zone) for zone in fact.zones):
        first += 1
    if first == last:
        return last, now, []
    chances = {first: earlier(views[first]), last: now}

    def changes() -> list[Change]:
        found = [Change(b, chances[a], chances[b], a) for a, b in pairwise(sorted(chances))]
        return sorted(found, key=lambda change: -change.size)

    for _ in range(min(max(WORK // last**2, FEWEST_BELIEFS), MOST_BELIEFS)):
        large = [change for change in changes()[:MOST_CHANGES] if change.size > SLIGHT]
        long = next((change for change in large if change.step - change.since > 1), None)
        if long is None:
            break
        middle = (long.since + long.step) // 2
        chances[middle] = earlier(views[middle])
    return first, chances[first], sorted(change for change in changes()[:MOST_CHANGES] if change.size > SLIGHT)


def _views(view: TableView) -> list[TableView]:
    """The seat's view at the start and after each step."""
    start = view.game.start().view(view.seat)
    assert isinstance(start, TableView)
    views = [start]
    for step in view.steps[:-1]:
        views.append(views[-1].after(step.move, notes_of(step)))
    return views


def tell(view: View, fact: Fact, chance: Odds) -> Argument:
    """The key idea and the steps."""
    model = f"This assumes that {chance.model}."
    if not isinstance(view, TableView):
        return Argument(f"The chance is {rough_percent(chance.now)}, if {chance.model}.", ())
    cells = cells_of(fact)
    last = len(view.steps)
    share = _even_share(_views(view)[chance.start_step] if chance.start_step < last else view, fact, chance.start)
    start = f"{_start(view, chance).capitalize()}, the chance was {rough_percent(chance.start)}{share}."
    steps = [Reason(start, chance.start_step, cells)] if chance.start_step < last else []
    tables = view.constraints().history if chance.changes else []
    for change in chance.changes:
        moved = f"{'raised' if change.after > change.before else 'lowered'} it from {rough_percent(change.before)} to"
        if change.step - change.since > 1:
            words = f"Steps {change.since + 1} to {change.step} together {moved} {rough_percent(change.after)}."
        else:
            told = " ".join(happening(view, change.step))
            words = f"Step {change.step}: {told} {_cause(tables, fact, change)} {moved} {rough_percent(change.after)}."
        steps.append(Reason(words, change.step, cells))
    reached = chance.changes[-1].after if chance.changes else chance.start
    skipped = [
        abs(one.before - other)
        for one, other in zip(chance.changes, [chance.start, *(c.after for c in chance.changes)], strict=False)
    ]
    if max([abs(reached - chance.now), *skipped]) >= 0.015:
        steps.append(
            Reason(f"With the smaller changes at other steps, it is {rough_percent(chance.now)} now.", last, cells)
        )
    read = tuple(Reason(str(shift), shift.step, cells) for shift in chance.shifts)
    if read:
        model += f" Compared with even play, it reads most into step {read[0].step}."
    steps.append(Reason(model, read[0].step if read else last, cells, details=read))
    return Argument(_idea(view, fact, chance, share), tuple(steps))


def _cause(tables: Sequence[Mapping[str, CardSum]], fact: Fact, change: Change) -> str:
    """A step changes a chance by moving the cards in question, or else as evidence, by Bayes's rule."""
    before, after = tables[change.since], tables[change.step]
    zones = {zone.partition("#")[0] for zone in fact.zones}
    if any(before[zone] != after[zone] for zone in zones) or {change.before, change.after} & {0, 1}:
        return "That"
    ratio = change.after / (1 - change.after) * (1 - change.before) / change.before
    about = "" if change.before.exact and change.after.exact else "about "
    times = f"{about}{max(ratio, 1 / ratio):.2g} times as likely"
    return f"That is {times} if it is {'true as if it is false' if ratio > 1 else 'false as if it is true'}, which"


def _start(view: TableView, chance: Odds) -> str:
    is_deal = all(step.turn == CHANCE for step in view.steps[: chance.start_step])
    return "after the deal" if is_deal else f"when the first card came there at step {chance.start_step}"


def _idea(view: TableView, fact: Fact, chance: Odds, share: str) -> str:
    now = f"The chance that {in_words(fact, view.game)} is {rough_percent(chance.now)}"
    then = f"it was {rough_percent(chance.start)} {_start(view, chance)}"
    if not chance.changes:
        if abs(chance.now - chance.start) < 0.005 and chance.start_step == len(view.steps):
            return f"{now}{share}."
        return f"{now}: {then}, and no one move has changed it much."
    most = max(chance.changes, key=lambda change: change.size)
    cause = f"steps {most.since + 1} to {most.step}"
    if most.step - most.since == 1:
        step = view.steps[most.step - 1]
        is_in_the_move = HIDDEN not in step.move and not any(event.kind == "told" for event in step.events)
        cause = f"step {most.step} ({as_clause(happening(view, most.step)[: 1 if is_in_the_move else 2][-1])})"
    return f"{now}: {then}, and moved most at {cause}."


def _even_share(view: TableView, fact: Fact, chance: Estimate) -> str:
    """The cause, where the chance is what an even spread of the unseen cards would give."""
    match fact:
        case AtLeast(((zone, card, 1),), 1):
            layout = view.game.layout
        case _:
            return ""
    alike = [name for name, its in layout.zones.items() if its.sort == layout.sort_of.get(card)]
    lying: Sequence[str] = [held for name in alike for held in view.cards(name)]
    unseen = lying.count(HIDDEN)
    here = view.cards(zone).count(HIDDEN)
    copies = layout.copies[card] - lying.count(card)
    is_one_deck = any(list(its.cards).count(card) == layout.copies[card] for its in layout.zones.values())
    if not 0 < copies <= unseen or not here or not is_one_deck:
        return ""
    even = 1 - comb(unseen - copies, here) / comb(unseen, here)
    if not chance.low - 1e-9 <= even <= chance.high + 1e-9:
        return ""
    words = wording(view.game)
    place = words.place(zone)
    among = words.card(card) if layout.copies[card] == 1 else words.copies(card, copies)
    return (
        f", since {seat_name(view.seat)} could not see {unseen} cards, with {among} among them, "
        f"and {f'one of them was {place}' if words.is_one_card(zone) else f'{here} of them lay in {place}'}"
    )
