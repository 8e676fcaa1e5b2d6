"""Choices that several seats make at the same moment: a step for each seat, by rising seat, and then the opening."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Generator, Sequence
from functools import cached_property, lru_cache
from typing import Any, Literal

from tablekit.core.errors import RulesError
from tablekit.core.table.events import Chose, Counted, Opened
from tablekit.core.table.layout import HIDDEN, Layout, Zones
from tablekit.core.table.menus import Menu
from tablekit.core.table.offers import Answer, Offer, Pick

Shown = Literal["seats", "count", "nothing"]


class Ballot(Menu):
    """One seat's sealed choice. Until it is opened, the others see `?`."""

    group: SimultaneousChoice

    def audience(self, offer: Offer, layout: Layout) -> Collection[int | None]:
        return (self.turn,)

    def mask(self, move: str, seat: int | None, zones: Zones, layout: Layout) -> str:
        return move if seat == self.turn else HIDDEN

    def public(self, move: str, layout: Layout) -> str:
        return HIDDEN

    def answer(self, move: str, layout: Layout, reading: tuple[Offer, Pick] | None = None) -> Answer:
        """The move stays whole, for the opening."""
        return move, super().answer(move, layout, reading)


class SimultaneousChoice:
    """The menus of one moment, and how the choices are then shown."""

    def __init__(self, show: Shown, *asked: Menu) -> None:
        self.show = show
        self.seats = tuple(menu.turn for menu in asked)
        kind = Menu if show == "nothing" else Ballot
        self.menus = [kind(menu.turn, *menu.offers, meanwhile=self.seats[n:]) for n, menu in enumerate(asked, 1)]
        for menu in self.menus:
            if isinstance(menu, Ballot):
                menu.group = self
        self.kind = Chose if show == "seats" else Counted
        self.who = " ".join(f"p{seat}" for seat in self.seats)

    @cached_property
    def verb(self) -> str:
        """The first word of every move, if they share it and each says more."""
        offers = [offer for menu in self.menus for offer in menu.offers]
        verbs = {offer.words[0] if len(offer.words) + offer.count > 1 else "" for offer in offers}
        return verbs.pop() if len(verbs) == 1 else ""

    def word(self, move: str) -> str:
        """A move as one word of the note that opens the choices."""
        return move if move == HIDDEN else move[len(self.verb) :].strip().replace(" ", "-")

    def opened(self, moves: Sequence[str]) -> Opened:
        """The event of the opening."""
        words = [self.word(move) for move in moves]
        return self.kind(self.verb or "moves", tuple(words if self.show == "seats" else sorted(words)), self.who)

    def check(self, layout: Layout) -> None:
        """Choices that stay hidden are ordinary secret picks, so those that come later must learn nothing of them."""
        for menu in self.menus if self.show == "nothing" else ():
            seen = {seat for offer in menu.offers for seat in menu.audience(offer, layout)} & {*self.seats}
            if seen - {menu.turn} or len({offer.masked() for offer in menu.offers}) > 1:
                raise RulesError('with show="nothing", a seat\'s offers must be secret and look alike to the others')


simultaneous_choice = lru_cache(4096)(SimultaneousChoice)


class Together:
    """What `t.together` gives, for `yield from`."""

    def __init__(
        self,
        asked: SimultaneousChoice,
        made: list[Any],
        open_up: Callable[[SimultaneousChoice, list[Any]], list[Answer]],
    ) -> None:
        self.group = asked
        self._made = made
        self._open = open_up
        made.append(self)

    def __repr__(self) -> str:
        return "t.together(...)"

    def __iter__(self) -> Generator[Menu, Any, Any]:
        self._made.remove(self)
        asked = self.group
        answers = []
        for menu in asked.menus:
            answers.append((yield menu))  # noqa: PERF401 (a comprehension can't yield)
        if asked.show == "nothing":
            return dict(zip(asked.seats, answers, strict=True))
        opened = self._open(asked, answers)
        if asked.show == "count":
            return Counter(sorted([move for move, _ in opened]))
        return {seat: answer for seat, (_, answer) in zip(asked.seats, opened, strict=True)}
