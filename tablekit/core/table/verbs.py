"""The verbs through which rules touch cards. Each records what it shows, and to whom."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Callable, Collection, Generator, Iterable, Mapping, Sequence
from functools import lru_cache
from operator import index
from types import FunctionType
from typing import TYPE_CHECKING, Any, get_args

from tablekit.core.epistemic.reasoning import ASKED, Stopped
from tablekit.core.errors import RulesError, unknown
from tablekit.core.facts import REMEMBERED, All, AnyOf, Fact
from tablekit.core.protocol import Result
from tablekit.core.table.chance import Chance, Deal, Draw, Lot, Roll
from tablekit.core.table.layout import HIDDEN, MOST_DICE, Outcomes, joined, without
from tablekit.core.table.menus import Menu, menu_from, menu_of
from tablekit.core.table.offers import Answer, Offer
from tablekit.core.table.slips import check_facts, misuse, names_exist
from tablekit.core.table.together import Group, Shown, Together, group

if TYPE_CHECKING:
    from tablekit.core.table.run import Run

Question = Menu | Chance
Then = Result | tuple[Any, ...]
"""What a rule returns: the result, or the next rule with its arguments."""
Rule = Generator[Question, Any, Then]
Part = Generator[Question, Any, None]
"""A piece of a rule, for `yield from`."""
Offers = Callable[[], Iterable[Offer | str]]
Record = tuple[str, str, tuple[str, ...], str, Collection[int | None]]
"""An event's fields, then its audience."""

ROW_IN_ORDER = "a row keeps its order, so move cards to it one by one"
TRUTHS = AnyOf(()), All(())

_draw = lru_cache(4096)(Draw)
_lot = lru_cache(256)(Lot)


class Table:
    """The true cards, as a rule gets them.

    A rule yields `choose`, `deal`, `roll`, `draw` or `lot` for each step of the game and gets the answer back.
    It may pass an unseen card on to `move`, but may look at one only through `reveal`, `ask`, `find` and the like.
    `board` holds what all can see besides cards, as hashable values.
    """

    def __init__(self, run: Run[Any]) -> None:
        self._game, self._layout = run.game, run.game.layout
        self._zones, self._records, self._made = run.zones, run.records, run.made
        self._asking = run.asking
        self.board: dict[str, Any] = {}

    def choose(
        self, seat: int, *offers: Offer | str | Offers, any_order: bool = False, meanwhile: Sequence[int] = ()
    ) -> Menu:
        """A step: the seat picks one offer. The answer is the verb, seats and places as numbers, then the cards.

        In place of the offers, a function may give them. It is called once for each set of values that it uses.
        `meanwhile` lists the seats that are asked next and needn't wait, as they will see nothing of this pick.
        """
        if len(offers) == 1 and type(make := offers[0]) is FunctionType:
            menu = menu_from(make, seat, any_order, tuple(meanwhile), self._layout.menus)
        else:
            menu = menu_of(seat, offers, any_order, tuple(meanwhile))
        if menu.sound_in is not self._game:
            menu.check(self._game)
        if menu.knowing:
            menu = menu_of(seat, menu.guarded(self._plain(menu.knowing)), any_order, menu.waiting[1:])
        self._made.append(menu)
        return menu

    def together(self, offers: Mapping[int, Iterable[Offer | str]], show: Shown = "seats") -> Together:
        """Steps, for `yield from`: these seats each pick one of their offers, in secret and at the same moment.

        Then all see the moves by "seats", or only their "count", or "nothing". The answer is each seat's, as from
        `choose`, or a Counter of the moves.
        """
        if show not in get_args(Shown):
            raise misuse("together", unknown("way to show", show, get_args(Shown)))
        if any(isinstance(some, str) for some in offers.values()):
            raise misuse("together")
        menus = [menu_of(seat, tuple(offers[seat])) for seat in sorted(offers)]
        for menu in menus:
            if menu.sound_in is not self._game:
                menu.check(self._game)
        if knowing := [fact for menu in menus for fact in menu.knowing]:
            plain = self._plain(knowing)
            menus = [menu_of(menu.turn, menu.guarded(plain)) for menu in menus]
        asked = group(show, *menus)
        asked.check(self._layout)
        return Together(asked, self._made, self._open)

    def deal(self, source: str | Sequence[str], sizes: Mapping[str, int], verb: str = "deal") -> Deal:
        """A step: shuffle, and deal so many cards to each zone."""
        if not isinstance(sizes, Mapping) or min(map(index, sizes.values()), default=0) < 0:
            raise misuse("deal")
        deal = Deal(source, sizes, verb)
        if stray := self._stray(*deal.sources, *sizes):
            raise misuse("deal", stray)
        self._made.append(deal)
        return deal

    def roll(self, sizes: Mapping[str, int], verb: str = "roll") -> Roll:
        """A step: each of these zones loses what it held, and gets so many freshly rolled dice."""
        if stray := self._stray(*sizes.keys()):
            raise misuse("roll", stray)
        sort, *others = {self._layout.zones[zone].sort for zone in sizes} or {""}
        if others or sort not in self._layout.dice or not self._layout.rows.isdisjoint(sizes):
            raise misuse("roll", "roll takes zones for one kind of dice, and no row")
        kept = sum(
            len(self._zones[z]) for z, zone in self._layout.zones.items() if zone.sort == sort and z not in sizes
        )
        if min(map(index, sizes.values())) < 0 or kept + sum(sizes.values()) > MOST_DICE:
            raise misuse("roll", f"the table takes from 0 to {MOST_DICE} dice of a kind")
        self._made.append(roll := Roll(self._layout.dice[sort], sizes, verb))
        return roll

    def draw(self, source: str, to: str, verb: str = "card") -> Draw:
        """A step: a blind card goes from one zone to another. The answer is the card."""
        if source not in self._zones or to not in self._zones or not verb.islower():
            raise misuse("draw", self._stray(source, to))
        self._made.append(draw := _draw(source, to, verb))
        return draw

    def lot(self, verb: str, outcomes: Outcomes) -> Lot:
        """A step: chance picks an outcome in public, evenly or by their weights. A seat comes back as a number."""
        lot = Lot(verb, outcomes) if isinstance(outcomes, Mapping) else _lot(verb, tuple(outcomes))
        if not (lot.odds and isinstance(verb, str)):
            raise misuse("lot")
        self._made.append(lot)
        return lot

    def size(self, zone: str) -> int:
        return len(self._zones[zone])

    def face_up(self, zone: str) -> tuple[str, ...]:
        """The cards of a zone that all see into."""
        if None not in self._layout.viewers[zone]:
            raise RulesError(f"{zone} is hidden: test it with ask, find or reveal")
        return self._zones[zone]

    def move(self, card: str | int, source: str, to: str, place: int | None = None) -> None:
        """Move a card, or the card at a place in a row, to a zone: in a row, to the end or to `place`."""
        zones, layout = self._zones, self._layout
        cards = zones[source]
        try:
            if isinstance(card, int):
                at = range(1, len(cards) + 1).index(card)
                card = cards[at]
            else:
                at = cards.index(card)
        except ValueError:
            raise misuse("move", f"the rules move {card!r} from {source}, which doesn't hold it") from None
        zones[source] = cards[:at] + cards[at + 1 :]
        cards = zones[to]
        at = bisect(cards, card) if to not in layout.rows else len(cards) if place is None else place - 1
        zones[to] = cards[:at] + (card,) + cards[at:] if at < len(cards) else cards + (card,)
        if (viewers := layout.viewers[to]) and (audience := viewers - layout.viewers[source]):
            self._records.append(("got", to, (card,), source, audience))

    def shift(self, routes: Mapping[str, str]) -> None:
        """All at once, the whole of each zone goes to the zone that it maps to."""
        zones, viewers = self._zones, self._layout.viewers
        if not self._layout.rows.isdisjoint(routes.values()):
            raise RulesError(ROW_IN_ORDER)
        moving = {source: zones[source] for source in routes}
        zones.update(dict.fromkeys(routes, ()))
        for source, to in routes.items():
            zones[to] = tuple(sorted(zones[to] + moving[source]))
        for source, to in routes.items():
            if viewers[to] != viewers[source]:
                self._look(to, viewers[to] - viewers[source])

    def equip(self, zone: str, by: str, kits: Mapping[str, Sequence[str]], source: str) -> None:
        """The zone gets from `source` the kit that goes with the one card in the zone `by`."""
        role, *others = self._zones[by]
        if others or role not in kits:
            raise misuse("equip", f"equip needs one card in {by}, and a kit for it")
        self._zones[source] = without(self._zones[source], kits[role])
        self._zones[zone] = tuple(sorted([*self._zones[zone], *kits[role]]))
        for changed in zone, source:
            self._look(changed, self._layout.viewers[changed] - self._layout.viewers[by])

    def show(self, zone: str, *seats: int, attribute: str = "") -> None:
        """These seats look at a zone, or learn only one attribute of each of its cards."""
        self._check_seats("show", seats)
        if attribute:
            self._read(zone, attribute, seats)
        else:
            self._look(zone, seats)

    def reveal(self, *zones: str) -> dict[str, tuple[str, ...]]:
        """All see these zones, so the rules may too."""
        everyone, shown = self._layout.everyone, {zone: self._zones[zone] for zone in zones}
        self._records += [("saw", zone, cards, "", everyone) for zone, cards in shown.items()]
        return shown

    def reveal_mixed(self, name: str, *zones: str) -> tuple[str, ...]:
        """All see the cards of these zones shuffled together, under a name of one word. The cards stay put."""
        if not isinstance(name, str) or (name in self._zones and not zones):
            raise misuse("reveal_mixed", "reveal_mixed takes a name first")
        cards = tuple(sorted([card for zone in zones for card in self._zones[zone]]))
        self._records.append(("saw", name, cards, "", self._layout.everyone))
        return cards

    def shed(self, zone: str, to: str, kinds: Collection[str] | None = None) -> tuple[str, ...]:
        """The zone discards, face up, every card of these kinds, or all that it holds."""
        cards, kinds = self._zones[zone], (kinds,) if isinstance(kinds, str) else kinds
        return self._drop("shed", zone, to, cards if kinds is None else tuple([c for c in cards if c in kinds]))

    def shed_pairs(self, zone: str, to: str) -> tuple[str, ...]:
        """The zone discards its pairs face up. Of three alike, one stays."""
        cards = self._zones[zone]
        return () if len(set(cards)) == len(cards) else self._drop("pairs", zone, to, pairs_in(cards))

    def find(self, card: str, zones: Iterable[str]) -> int:
        """All learn which seat's zone holds a card that lies in exactly one of these."""
        holders = [self._layout.zones[zone].owner for zone in zones if card in self._zones[zone]]
        if len(holders) != 1 or holders[0] is None:
            raise misuse("find", f"find needs {card} in exactly one seat's zone")
        self._records.append(("found", card, (f"p{holders[0]}",), "", self._layout.everyone))
        return holders[0]

    def ask(self, name: str, fact: Fact, yes: str = "", no: str = "") -> bool:
        """All learn whether a fact is true; `yes` and `no` say so in sentences."""
        if not (fact in self._layout.sound and fact.about_cards):
            (fact,) = self._checked("ask", [(name, fact)])
        return self._answer(name, fact, yes, no, self._layout.everyone)

    def ask_together(self, *questions: tuple[str, Fact] | tuple[str, Fact, str, str]) -> list[bool]:
        """As `ask` for each, but what the seats know is what they knew before any of the answers."""
        facts = self._checked("ask_together", [(question[0], question[1]) for question in questions])
        return [self.ask(asked[0], fact, *asked[2:]) for asked, fact in zip(questions, facts, strict=True)]

    def tell(self, name: str, fact: Fact, *seats: int, yes: str = "", no: str = "") -> None:
        """These seats learn whether a fact is true, and all know that they did. The rules don't learn it."""
        self._check_seats("tell", seats)
        if not (fact in self._layout.sound and fact.about_cards):
            (fact,) = self._checked("tell", [(name, fact)])
        self._answer(name, fact, yes, no, seats)

    def say(self, sentence: str) -> None:
        """Put into words something that all already know."""
        if not isinstance(sentence, str):
            raise misuse("say")
        self._records.append(("said", sentence, (), "", self._layout.everyone))

    def win(self, winners: Iterable[int], ending: str = "", reason: str = "") -> Result:
        """A result with payoff 1 for the winners and 0 for the rest."""
        if isinstance(winners, Mapping):
            raise misuse("win")
        winners = list(winners)
        self._check_seats("win", winners)
        return Result(tuple([int(seat in winners) for seat in self._game.seats]), ending, reason)

    def pay(self, payoffs: Iterable[float], ending: str = "", reason: str = "") -> Result:
        """A result with a payoff for each seat."""
        if isinstance(payoffs, Mapping):
            raise misuse("pay")
        return Result(tuple(payoffs), ending, reason)

    def _stray(self, *zones: str) -> str:
        return next((unknown("zone", zone, self._zones) for zone in zones if zone not in self._zones), "")

    def _check_seats(self, verb: str, seats: Iterable[int]) -> None:
        for seat in seats:
            if seat not in self._game.seats:
                raise misuse(verb, f"{verb} takes seats as numbers from 0 to {self._game.players - 1}, not {seat!r}")

    def _cards(self, zone: str) -> tuple[str, ...]:
        return self._zones[zone] if zone in self._zones else self._layout.read(self._zones, zone)

    def _checked(self, verb: str, questions: Sequence[tuple[str, Fact]]) -> list[Fact]:
        """The facts of some questions, made plain."""
        for name, fact in questions:
            if not isinstance(name, str):
                raise misuse(verb, f"{verb} takes a name first")
            if fact not in self._layout.sound:
                check_facts(self._game, verb, [fact])
                if names_exist(self._game, f"the question {name!r}", [fact], depth=4):
                    if len(self._layout.sound) > REMEMBERED:
                        self._layout.sound.clear()
                    self._layout.sound.add(fact)
        plain = self._plain([fact for _, fact in questions if not fact.about_cards])
        return [plain.get(fact, fact) for _, fact in questions]

    def _plain(self, facts: Sequence[Fact]) -> dict[Fact, Fact]:
        """For each fact about knowledge, one about the cards that is as true just now."""
        plain = {fact: self._game.reasoning.simplified(fact, not self._asking.move) for fact in facts}
        if hard := {fact: simple for fact, simple in plain.items() if not simple.about_cards}:
            plain.update(zip(hard, self._known(tuple(hard.values())), strict=True))
            self._records.append(ASKED)
        return plain

    def _known(self, facts: tuple[Fact, ...]) -> list[Fact]:
        truths = self._asking.truths(self._game, Stopped(facts, self._records, self._zones))
        return [TRUTHS[truth] for truth in truths]

    def _answer(self, name: str, fact: Fact, yes: str, no: str, seats: Collection[int | None]) -> bool:
        answer = fact.test(self._cards)
        self._records.append(("told", name, ("yes",), yes, seats) if answer else ("told", name, ("no",), no, seats))
        return answer

    def _open(self, asked: Group, answers: list[Any]) -> list[Answer]:
        self._records.append((*asked.opened([move for move, _ in answers]), self._layout.everyone))
        return answers

    def _values(self, zone: str, attribute: str, cards: Iterable[str]) -> list[str]:
        """An attribute of each card as a word, with `?` for an unseen card."""
        try:
            return [card if card == HIDDEN else str(self._game.card(card).attributes[attribute]) for card in cards]
        except KeyError:
            raise misuse("show", f"each card that {zone} may hold needs the attribute {attribute!r}") from None

    def _read(self, zone: str, attribute: str, seats: Collection[int | None]) -> None:
        values = self._values(zone, attribute, self._zones[zone])
        shown = (attribute, *(values if zone in self._layout.rows else sorted(values)))
        self._records.append(("read", zone, shown, onlookers(seats), seats))

    def _look(self, zone: str, seats: Collection[int | None]) -> None:
        if seats:
            self._records.append(("saw", zone, self._zones[zone], onlookers(seats), seats))

    def _drop(self, kind: str, zone: str, to: str, cards: tuple[str, ...]) -> tuple[str, ...]:
        if cards:
            if to in self._layout.rows:
                raise RulesError(ROW_IN_ORDER)
            self._zones[zone] = without(self._zones[zone], cards)
            self._zones[to] = joined(self._zones[to], cards)
            self._records.append((kind, zone, cards, "", self._layout.everyone))
        return cards


def pairs_in(cards: Sequence[str]) -> tuple[str, ...]:
    """The cards of a sorted hand that pair up."""
    paired: list[str] = []
    last = None
    for card in cards:
        if card == last:
            paired += card, card
            last = None
        else:
            last = card
    return tuple(paired)


def onlookers(seats: Collection[int | None]) -> str:
    return "" if None in seats else " and ".join(sorted([f"p{seat}" for seat in seats]))
