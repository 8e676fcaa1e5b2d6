"""A seat's answer to a question, made ready for a screen: the verdict, the reason, and the cards that it points at."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from tablekit.core.cardgame import TableState, TableView
from tablekit.core.facts import AtLeast, Fact, knows
from tablekit.core.protocol import State, View
from tablekit.display.frames import Button
from tablekit.knowledge import nested
from tablekit.knowledge.beliefs import Belief
from tablekit.language.queries import query
from tablekit.language.wording import in_words
from tablekit.ui.belief_frames import AnswerFrame, ReasonLine
from tablekit.ui.possible_worlds import Share

TRUTHS = {True: "true", False: "false", None: "undecided"}
CASES = {"false": "A table where it is false", "true": "One where it is true"}


class Citation(NamedTuple):
    """A step of a reason, with the move that it rests on and the zones and cards that it speaks of.

    `number` is empty for a detail, which is folded under the step before it.
    """

    number: str
    sentence: str
    step: int
    cards: tuple[tuple[str, str], ...]
    depth: int


class Answer(NamedTuple):
    """`worlds` holds a possible world in which the fact is "false", and one in which it is "true"."""

    reading: str
    verdict: str
    idea: str
    truth: str
    cited: Sequence[Citation]
    worlds: dict[str, State]


def answer(held: Belief, fact: Fact, names: Sequence[str], real: State | None) -> Answer:
    """All comes from the belief, except that the fact's truth in a `real` state is added."""
    why = held.why(fact, names)
    cited = []
    for number, reason in enumerate(why.steps, 1):
        cited.append(Citation(str(number), reason.sentence, reason.step, reason.cards, reason.depth))
        cited += [Citation("", detail.sentence, detail.step, detail.cards, reason.depth) for detail in reason.details]
    truth = "" if real is None else f"On the real table it is {TRUTHS[is_true(fact, real)]}."
    cases = {"false": why.world, "true": why.example} if why.status == "unknown" else {}
    worlds = {case: world for case, world in cases.items() if world}
    return Answer(why.reading, why.verdict, why.idea, truth, cited, worlds)


def frame(found: Answer, current: int | None, *, linked: bool) -> AnswerFrame:
    """The answer with the `current` step of its reason marked. Where a screen can step, each is `linked`."""
    lines: list[ReasonLine] = []
    details: list[ReasonLine] = []
    for at, cited in enumerate(found.cited):
        link = f"step {cited.step}" if linked and cited.step else ""
        line = ReasonLine(
            f"reason {at}" if linked else "", cited.number, cited.sentence, link, cited.depth, at == current, []
        )
        if cited.number:
            details = []
            lines.append(line._replace(details=details))
        else:
            details.append(line)
    buttons = [Button(f"case {truth}", CASES[truth]) for truth in found.worlds] if linked else []
    return AnswerFrame(found.reading, found.verdict, found.idea, found.truth, lines, buttons)


def suggestions(shares: Sequence[Share], view: View, names: Sequence[str]) -> list[str]:
    """Questions to try, made from the likeliest answers to the game's natural question."""
    facts = [share.fact for share in shares[:2] if share.cards]
    others = [seat for seat in view.game.seats if seat != view.seat]
    facts += [knows(seat, fact) for fact in facts[:1] for seat in others[-1:]]
    texts = []
    for fact in facts:
        with suppress(ValueError):
            text = in_words(fact, view.game, names)
            query(text, view.game, names)
            texts.append(text)
    return texts


def is_true(fact: Fact, state: State) -> bool | None:
    """A fact's truth on one table."""
    return fact.test(state.cards) if fact.about_cards else nested.truth(fact, state)


def places(fact: Fact) -> list[tuple[str, str]]:
    """Each zone and card that a fact speaks of."""
    return [(zone, card) for atom in fact.walk() if isinstance(atom, AtLeast) for zone, card, _ in atom.terms]


def spots(shown: State | View, cards: Iterable[tuple[str, str]]) -> list[str]:
    """Where to light these cards in these zones: the card if it shows there, and otherwise the zone."""
    if not isinstance(shown, TableState | TableView):
        return []
    rows = shown.game.layout.rows
    return [
        f"{zone}/{card}" if "#" not in zone and zone not in rows and card in shown.cards(zone) else zone
        for zone, card in cards
    ]


def difference(world: State, fact: Fact) -> list[tuple[str, str]]:
    """The zones that a fact speaks of, and the places that its cards have in a world."""
    if not isinstance(world, TableState):
        return []
    asked = places(fact)
    cards = {card for _, card in asked}
    layout = world.game.layout
    return asked + [
        (f"{zone}#{at}" if zone in layout.rows else zone, card)
        for zone in layout.zones
        for at, card in enumerate(world.cards(zone), 1)
        if card in cards
    ]
