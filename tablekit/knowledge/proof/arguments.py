"""A known fact about the cards as a short chain of steps: what was seen, and what follows from it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence

from tablekit._util.progress import tracked
from tablekit.core.facts import Fact, holds
from tablekit.core.narration import sentence
from tablekit.core.observer.constraints import CardSum, Limit
from tablekit.core.protocol import seat_name
from tablekit.core.seating import listing, seat_list
from tablekit.core.table.view import TableView
from tablekit.knowledge.proof.announcements import announced, by_elimination
from tablekit.knowledge.proof.bounds import Bound, Bounds, Lots
from tablekit.knowledge.sampling.posterior import UniformPosterior
from tablekit.language.wording import Reason, cells_of, holding, in_words, place_title

MOST_CASES, MOST_APART = 16, 2
"""Lemmas to try by cases, and moves of other cards to tell one by one."""


def argument(view: TableView, posterior: UniformPosterior, fact: Fact) -> tuple[Reason, ...]:
    observed, layout = posterior.observed, view.game.layout
    heard = {test.clue for test in observed.tests if announced(test.fact)}
    zones, cards = observed.snapshot(fact.zones), {card for _, card in cells_of(fact)}
    places = [place for zone in layout.zones if view.seat in layout.viewers[zone] for place in _places(view, zone)]
    in_sight = {observed.now(place): view.cards(place) for place in places}
    # Most facts need only the cards that they name, and then every clue can compete for the simplest argument.
    lots = Lots(observed, [card for card in layout.copies if card in cards])
    if end := Bounds(lots, set(range(len(observed.clues))) - heard, in_sight).spread(fact, zones):
        return _Writer(view, lots).reasons(end, fact)
    if heard.intersection(clues := least_clues(posterior, fact)):
        return by_elimination(view, observed, fact, clues)
    lots = Lots(observed, list(observed.layout.copies))
    bounds = Bounds(lots, clues, in_sight)
    end = bounds.spread(fact, zones)
    # Suppose that a fact about several cells is false, and much follows at once. One cell is clearer by lemmas.
    clash = bounds.rule_out(~fact, zones) if not end and len(cells_of(fact)) > 1 else None
    for lemmas in () if end or clash else _lemmas(view, posterior, fact):
        # Each is tried without the others, so that those with the same grounds can be told together.
        sides = {(lots.numbers[observed.now(zone)], card, -1): holds(zone, card) for zone, card in lemmas}
        untried = {side: held for side, held in sides.items() if bounds.value(side)}
        clashes = [bounds.rule_out(held, observed.snapshot(held.zones)) for held in untried.values()]
        for side, found in zip(untried, clashes, strict=True):
            if found:
                bounds.conclude(side, found)
        if end := bounds.spread(fact, zones):
            break
    if end is None:
        clash = clash or bounds.rule_out(~fact, zones)
        end = Bound(None, 0, "cases", (clash,) if clash else tuple(Bound(None, 0, "clue", clue=n) for n in clues))
    return _Writer(view, lots).reasons(end, fact)


def least_clues(posterior: UniformPosterior, fact: Fact, first: Collection[int] = ()) -> list[int]:
    """Few clues that force the fact, none of them needless. Those in `first` are kept by preference."""
    observed = posterior.observed
    used = {limit.clue for limit in observed.limits} | {test.clue for test in observed.tests}
    used |= {bundle.clue for bundle in observed.bundles if bundle.cards is not None}
    candidates = sorted(clue for clue in used if clue is not None)

    def forces(clues: Sequence[int]) -> bool:
        return posterior.program.solve(~fact, clues) == "impossible"

    def least(kept: list[int], doubtful: list[int]) -> list[int]:
        """Junker's QuickXplain."""
        if len(doubtful) <= 1:
            return doubtful
        early, late = doubtful[: len(doubtful) // 2], doubtful[len(doubtful) // 2 :]
        if forces(kept + early):
            return least(kept, early)
        late = least(kept + early, late)
        return late if forces(kept + late) else least(kept + late, early) + late

    if forces([]):
        return []
    # The latest evidence is often the most direct, but not always.
    orders = [sorted(candidates, key=lambda clue: clue not in first)] if first else [candidates, candidates[::-1]]
    found = min((least([], order) for order in tracked(orders, "reasons", len(orders))), key=len)
    return sorted(found)


def _places(view: TableView, zone: str) -> list[str]:
    size = view.size(zone)
    return [f"{zone}#{place}" for place in range(1, size + 1)] if zone in view.game.layout.rows else [zone][:size]


def _lemmas(view: TableView, posterior: UniformPosterior, fact: Fact) -> Iterator[list[tuple[str, str]]]:
    """Where the fact's cards are known not to be; then what its zones are known not to hold."""
    layout, cards = view.game.layout, {card for _, card in cells_of(fact)}
    hidden = [place for zone in layout.zones if view.seat not in layout.viewers[zone] for place in _places(view, zone)]
    elsewhere = [(zone, card) for zone in hidden for card in layout.kinds(zone) if card in cards]
    others = [(zone, card) for zone in hidden if zone in fact.zones for card in layout.kinds(zone) if card not in cards]
    for cells in elsewhere, others:
        absent = posterior.knows_each([~holds(*cell) for cell in cells])
        yield [cell for cell, known in zip(cells, absent, strict=True) if known and ~holds(*cell) != fact][:MOST_CASES]


class _Writer:
    """Turns bounds into reasons. What only carries a card from one moment to the next is left unsaid."""

    def __init__(self, view: TableView, lots: Lots) -> None:
        self.view, self.game, self.lots, self.observed = view, view.game, lots, lots.observed
        self.now = len(view.steps)
        self.written: list[Reason] = []
        self.numbers: dict[Bound, int] = {}
        self.names: dict[int, tuple[str, int]] = {}
        """A lot's zone or place, and a step after which it lay there: now, or else the first."""
        for step, table in [(self.now, lots.tables[-1]), *enumerate(lots.tables)]:
            for zone, held in table.items():
                for place, lot in enumerate(held, 1):
                    name = f"{zone}#{place}" if zone in self.game.layout.rows else zone
                    self.names.setdefault(lots.numbers[lot], (name, step))

    def reasons(self, end: Bound, fact: Fact) -> tuple[Reason, ...]:
        if end.rule == "moved" and len(end.premises) == 1:
            (end,) = end.premises
        if end.rule in ("clue", "sight"):
            return (self._seen([end]),)
        while end.rule == "moved" and len(end.premises) == 1 and end.premises[0].rule not in ("clue", "sight"):
            (end,) = end.premises
        grounds, rules = self._grounds(end, deep=end.rule == "cases")
        if end.rule == "cases" and not rules:
            rules = ["no other placing of the unseen cards fits"]
        elif end.rule == "moved" and end.side and not rules:
            rules = ["it got there and can't have left" if end.side[2] > 0 else "no such card can have come there"]
        premises = self._write(grounds)
        return (
            *self.written,
            Reason(self._so(in_words(fact, self.game), premises, rules), self.now, premises, cells_of(fact)),
        )

    def _grounds(self, bound: Bound, deep: bool) -> tuple[list[Bound], list[str]]:
        """The bounds to be told before this one, and the rules that lead from them. `deep` tells no conclusions."""
        told: dict[Bound, None] = {}
        rules, met = [bound], {bound}
        for one in rules:
            if one.clue is not None and one.rule == "test":
                told[Bound(None, 0, "clue", clue=one.clue)] = None
            for premise in one.premises:
                if premise.rule in ("clue", "sight") or premise in self.numbers or self._worth_telling(premise, deep):
                    told[premise] = None
                elif premise not in met:
                    met.add(premise)
                    rules.append(premise)
        return list(told), self._rules(rules)

    def _worth_telling(self, bound: Bound, deep: bool) -> bool:
        if bound.rule == "cases" or deep or bound.side is None or bound.side[0] not in self.names:
            return bound.rule == "cases"
        if bound.rule == "moved":
            return bound.value > 0 and len(bound.premises) > 1
        return bound.observed

    def _write(self, bounds: Sequence[Bound]) -> tuple[int, ...]:
        """Tell each bound that is still untold, like ones together. Gives the numbers of their reasons."""
        alike: dict[object, list[Bound]] = {}
        used: dict[object, dict[str, None]] = {}
        passing = {bound.clue for bound in bounds if self._passing(bound)}
        for bound in bounds:
            if bound.rule == "clue":
                alike.setdefault(
                    "passing" if self._passing(bound) and len(passing) > MOST_APART else bound.clue, []
                ).append(bound)
            elif bound.rule == "sight":
                alike.setdefault("sight", []).append(bound)
            elif bound not in self.numbers:
                grounds, rules = self._grounds(bound, deep=bound.rule == "cases")
                alike.setdefault(premises := self._write(grounds), []).append(bound)
                used.setdefault(premises, {}).update(dict.fromkeys(rules))
        for key, group in sorted(alike.items(), key=lambda item: (isinstance(item[0], tuple), item[1][0].clue or 0)):
            if group := [bound for bound in group if bound not in self.numbers]:
                self._add(
                    self._concluded(group, key, list(used[key])) if isinstance(key, tuple) else self._seen(group), group
                )
        return tuple(sorted({self.numbers[bound] for bound in bounds}))

    def _add(self, reason: Reason, bounds: list[Bound]) -> None:
        told = [one.clues for one in self.written]
        if not (reason.clues and reason.clues in told):
            self.written.append(reason)
        number = told.index(reason.clues) + 1 if len(told) == len(self.written) else len(self.written)
        self.numbers |= dict.fromkeys(bounds, number)

    def _passing(self, bound: Bound) -> bool:
        """Does it say only that what moved was another card?"""
        if bound.rule != "clue" or bound.side is None or bound.side[0] >= len(self.observed.bundles):
            return False
        return bound.value == 0 and (
            self.lots.sizes[bound.side[0]] == 1 or not self.observed.bundles[bound.side[0]].blind
        )

    def _seen(self, bounds: list[Bound]) -> Reason:
        if bounds[0].rule == "sight":
            words = sentence(f"{seat_name(self.view.seat)} can see that {self._claims(bounds)}")
            return Reason(words, self.now, (), self._cells(bounds), limits=self._limits(bounds))
        numbers = sorted({bound.clue for bound in bounds if bound.clue is not None})
        if not numbers:
            return Reason(sentence(f"by the rules, {self._claims(bounds)}"), 0, limits=self._limits(bounds))
        first, *later = (self.observed.clues[number] for number in numbers)
        words = str(first)
        sides = [bound.side for bound in bounds if bound.side]
        if later:
            steps = [str(step) for step in sorted({clue.step for clue in later})]
            cards = listing(list(dict.fromkeys(self.game.card(card).name for _, card, _ in sides)), "or")
            words += f" Nor did {cards} move at {'steps' if steps[1:] else 'step'} {listing(steps)}."
        elif sides and len(seats := self._givers(sides[0][0])) > 1:
            words += f" They came from {seat_list(seats)}."
        return Reason(words, first.step, (), self._cells(bounds), tuple(numbers))

    def _concluded(self, bounds: list[Bound], premises: tuple[int, ...], rules: Sequence[str]) -> Reason:
        step = min(self._name(bound.side[0])[1] for bound in bounds if bound.side)
        words = self._so(self._claims(bounds), premises, rules)
        return Reason(words, step, premises, self._cells(bounds), limits=self._limits(bounds))

    def _so(self, claim: str, premises: Sequence[int], rules: Sequence[str]) -> str:
        because = f", since {listing(rules)}" if rules else ""
        if not premises:
            return sentence(f"{claim}{because or ', by the rules and the numbers of cards moved'}")
        just_told = list(premises) == list(range(premises[0], len(self.written) + 1))
        cited = "" if just_told else f", by {listing([f'({n})' for n in premises])},"
        return sentence(f"so{cited} {claim}{because}")

    def _rules(self, bounds: Sequence[Bound]) -> list[str]:
        words: dict[str, None] = {}
        counted: dict[int, dict[str, None]] = {}
        for bound in bounds:
            if bound.rule == "copies" and bound.card in self.lots.dealt:
                counted.setdefault(self.game.layout.copies[bound.card], {})[self.game.card(bound.card).name] = None
            elif bound.rule == "kit":
                words[self._kit(self.observed.bundles[bound.lot].kits or {}, bound.card)] = None
            elif bound.rule == "size" and bound.lot in self.names and (size := self.lots.sizes[bound.lot]) > 1:
                zone, step = self.names[bound.lot]
                words[
                    f"there {'are' if step == self.now else 'were'} {size} cards in {place_title(self.game, zone)}"
                ] = None
        for copies, cards in counted.items():
            which = f"each of {listing(sorted(cards))}" if len(cards) > 1 else next(iter(cards))
            words[f"there is only one {which}" if copies == 1 else f"there are {copies} copies of {which}"] = None
        if bounds[0].rule == "copies" and bounds[0].side and bounds[0].side[2] > 0:
            words["no other place is left"] = None
        return list(words)

    def _kit(self, kits: Mapping[str, Sequence[str]], card: str) -> str:
        copies = {self.game.card(role).name: kit.count(card) for role, kit in kits.items()}
        usual, name = Counter(copies.values()).most_common(1)[0][0], self.game.card(card).name
        odd = listing([f"the {role} starts with {n or 'no'} {name}" for role, n in copies.items() if n != usual])
        if not odd:
            return f"each starts with {usual} {name}"
        if not usual and len(roles := [role for role, n in copies.items() if n]) == 1:
            return f"only the {roles[0]} starts with {name}"
        return f"{odd} (the others with {usual or 'none'})"

    def _claims(self, bounds: list[Bound]) -> str:
        """Zones of which the same is said are named together, and so are cards."""
        said: dict[tuple[int, int, int], list[str]] = {}
        for bound in bounds:
            if bound.side:
                said.setdefault((bound.side[0], bound.side[2], bound.value), []).append(bound.side[1])
        zones: dict[tuple[int, int, int, tuple[str, ...]], list[str]] = {}
        for (lot, sign, value), cards in said.items():
            zone, step = self._name(lot)
            zones.setdefault((step, sign, value, tuple(cards)), []).append(zone)
        return "; ".join(
            holding(self.game, places, cards, sign, abs(value), None if step == self.now else step)
            for (step, sign, value, cards), places in zones.items()
        )

    def _name(self, lot: int) -> tuple[str, int]:
        """A zone within a step goes by the name that it had before."""
        return self.names.get(lot) or next(self._named_parts(lot), (next(iter(self.observed.zones)), self.now))

    def _named_parts(self, lot: int) -> Iterator[tuple[str, int]]:
        if lot in self.names:
            yield self.names[lot]
        elif lot >= len(self.observed.bundles):
            yield from (name for part, sign in self.lots.parts(lot) if sign > 0 for name in self._named_parts(part))

    def _givers(self, lot: int) -> list[int]:
        """The seats that chose the cards of a lot that is no zone, as when several are opened together."""
        bundles = [self.observed.bundles[bundle] for bundle, _ in self.lots.sums[lot]]
        if lot in self.names or any(bundle.blind or not bundle.source for bundle in bundles):
            return []
        zones = {self._name(self.lots.numbers[bundle.source or ()])[0] for bundle in bundles}
        return sorted(owner for zone in zones if (owner := self.game.layout.zone(zone).owner) is not None)

    def _zones(self, lot: int) -> list[str]:
        return list(dict.fromkeys(zone for zone, _ in self._named_parts(lot)))

    def _cells(self, bounds: list[Bound]) -> tuple[tuple[str, str], ...]:
        sides = [bound.side for bound in bounds if bound.side]
        return tuple(dict.fromkeys((zone, card) for lot, card, _ in sides for zone in self._zones(lot)))

    def _limits(self, bounds: list[Bound]) -> tuple[Limit, ...]:
        return tuple(_limit(self.lots.sums[b.side[0]], b.side[1], b.side[2], b.value) for b in bounds if b.side)


def _limit(cards: CardSum, card: str, sign: int, value: int) -> Limit:
    return Limit(cards, {card: value}, {}, None) if sign > 0 else Limit(cards, {}, {card: -value}, None)
