"""The argument of a puzzle: what is said rules out some of a few worlds, until only those with the fact are left.

A statement about knowledge is told as people tell it: "If I were clean, Ben would see no mud and would step forward."
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import combinations_with_replacement, islice
from typing import NamedTuple

from tablekit.core.epistemic.kripke import Announced, KripkeModel
from tablekit.core.facts import All, AnyOf, Fact, Knows, Not
from tablekit.core.narration import sentence
from tablekit.core.observer.constraints import ObservedFact
from tablekit.core.protocol import seat_name
from tablekit.core.seating import listing
from tablekit.core.table.offers import includes
from tablekit.knowledge.proof.grounds import Inequality
from tablekit.knowledge.proof.piles import Pile
from tablekit.knowledge.proof.steps import Argument, Cells, Reason, cells_of
from tablekit.knowledge.proof.telling.clauses import FEW_CARDS, Speaker
from tablekit.language.tenses import as_clause, as_if, in_the_past, would
from tablekit.language.wording import in_words

MOST_WORLDS = 5000
MOST_NAMED = 6
"""More worlds than this are counted in a sentence, and not named."""
MOST_TOLD = 2
"""The suppositions that a step spells out. Others like them go into its details."""
World = tuple[tuple[str, ...], ...]
"""The cards in each of the places."""


class Entailment(NamedTuple):
    """What a step claims, and the clues that it adds to those of its premises."""

    claim: Fact
    clues: tuple[int, ...]
    in_sight: bool = False


class Objection(NamedTuple):
    """What would be so in a world, unlike what happened, and the worlds that must be out of the way for that."""

    words: str
    needs: frozenset[World] = frozenset()
    knower: int | None = None
    """The seat that must have ruled those worlds out."""


def by_elimination(speaker: Speaker, fact: Fact) -> Argument | None:
    """None unless the worlds are few, and what was said about the cards as they now lie settles the fact."""
    puzzle = Puzzle(speaker, fact)
    return puzzle.argument() if puzzle.worlds else None


class Puzzle:
    def __init__(self, speaker: Speaker, fact: Fact) -> None:
        self.speaker = speaker
        self.view = speaker.view
        self.observed = speaker.piles.observed
        self.fact = fact
        self.tests = [
            test
            for test in self.observed.tests
            if test.clue is not None and all(self._lies(zone, test) for zone in test.fact.zones)
        ]
        asked = {zone for one in (fact, *(test.fact for test in self.tests)) for zone in one.zones}
        current = [pile for pile in speaker.piles.all if pile.now and pile.size]
        viewers = speaker.layout.viewers
        self.piles = [
            pile for pile in current if pile.now in asked or (viewers[pile.zone] and None not in viewers[pile.zone])
        ]
        self.places = [pile.now for pile in self.piles]
        is_small = self.tests and all(zone in self.places or not self.view.size(zone) for zone in asked)
        worlds = list(islice(self._fillings(0, Counter()), MOST_WORLDS + 1)) if is_small else []
        self.worlds = worlds if len(worlds) <= MOST_WORLDS else []

    def _lies(self, zone: str, test: ObservedFact) -> bool:
        return zone.partition("#")[0] in self.observed.zones and test.zones[zone] == self.observed.now(zone)

    def _fillings(self, at: int, used: Counter[str]) -> Iterator[World]:
        if at == len(self.piles):
            yield ()
            return
        pile = self.piles[at]
        copies = self.speaker.layout.copies
        cards = sorted(
            card for card, count in pile.counts.items() if self.speaker.piles.most[count] and used[card] < copies[card]
        )
        for hand in combinations_with_replacement(cards, pile.size):
            now_used = used + Counter(hand)
            if all(now_used[card] <= copies[card] for card in hand):
                yield from ((hand, *rest) for rest in self._fillings(at + 1, now_used))

    def _is_true(self, fact: Fact, world: World) -> bool:
        held = dict(zip(self.places, world, strict=True))
        return fact.test(lambda zone: held.get(zone, ()))

    # What a seat sees

    def _sight(self, seat: int | None, world: World) -> tuple[object, ...]:
        """All that the seat has seen of a world: whole places, and attributes of others."""
        seen: list[object] = [cards for pile, cards in zip(self.piles, world, strict=True) if self._sees(seat, pile)]
        return (*seen, *self._readings(seat, world))

    def _sees(self, seat: int | None, pile: Pile) -> bool:
        return seat in self.speaker.layout.viewers[pile.zone]

    def _readings(self, seat: int | None, world: World) -> list[tuple[str, tuple[object, ...]]]:
        readings = []
        for one in self.observed.private_observations:
            for zone in one.zones if one.attribute and seat in one.seats else ():
                if zone in self.places:
                    values = self._values[one.attribute]
                    readings.append((one.attribute, tuple(values.get(card) for card in world[self.places.index(zone)])))
        return readings

    @cached_property
    def _values(self) -> dict[str, Mapping[str, object]]:
        attributes = {one.attribute for one in self.observed.private_observations if one.attribute}
        return {attribute: self.view.game.values_of(attribute) for attribute in attributes}

    def _seeing(self, seat: int | None, world: World) -> str:
        """What the seat would have to go on, after "would"."""
        seen = [at for at, pile in enumerate(self.piles) if self._sees(seat, pile)]
        parts = [f"be told only that the {name} is {_values(values)}" for name, values in self._readings(seat, world)]
        if seen:
            text = self._describe([world], seen)
            parts.append(
                text.replace(f"{seat_name(seat)} holds", "hold")
                if self.speaker.owner(self.piles[seen[0]].zone) == seat
                else f"see that {text}"
            )
        return listing(parts)

    @cached_property
    def _mine(self) -> list[World]:
        """The worlds that fit what this seat has seen for itself, or all of them if that is no help with the fact."""
        seat = self.view.seat
        limits = [
            (at, limit)
            for limit in self.observed.limits
            for at, pile in enumerate(self.piles)
            if limit.cards == pile.cards and not self._sees(seat, pile)
        ]
        seen = [(at, self.view.cards(pile.now)) for at, pile in enumerate(self.piles) if self._sees(seat, pile)]
        mine = [
            world
            for world in self.worlds
            if all(world[at] == cards for at, cards in seen)
            and all(
                world[at].count(card) <= limit.most.get(card, MOST_WORLDS) for at, limit in limits for card in world[at]
            )
        ]
        is_help = any(not self._is_true(self.fact, world) for world in set(self.worlds).difference(mine))
        return mine if is_help else self.worlds

    # The argument

    def argument(self) -> Argument | None:
        wrong = [world for world in self._mine if not self._is_true(self.fact, world)]
        ruled_out: dict[int, dict[World, Objection]] = {}
        waiting = list(wrong)
        for world in waiting:
            number = self._first_against(world)
            if number is None:
                return None
            objection = self._objection(self.tests[number], world)
            ruled_out.setdefault(number, {})[world] = objection
            waiting += sorted(objection.needs.difference(waiting))
        if not wrong:
            return None
        steps = self._own_sight()
        sight = set(range(1, len(steps) + 1))
        told: dict[World, int] = {}
        ideas: list[tuple[ObservedFact, str]] = []
        for number, objections in sorted(ruled_out.items()):
            test = self.tests[number]
            premises = {told[world] for objection in objections.values() for world in objection.needs}
            step, idea = self._narrowing(test, objections, wrong, sight) or self._step(
                test, objections, wrong, premises
            )
            is_last = len(ruled_out) == len(steps) - len(sight) + 1 and not ideas
            if not is_last and any(objection.words for objection in objections.values()):
                step = replace(step, sentence=f"{step.sentence} {self._upshot(list(objections), ruled_out)}")
            steps.append(step)
            told |= dict.fromkeys(objections, len(steps))
            if not set(objections).isdisjoint(wrong):
                ideas.append((test, idea))
        claim = in_words(self.fact, self.view.game)
        cited = sorted(sight | {told[world] for world in wrong})
        conclusion = Entailment(self.fact, ())
        if len(ideas) == 1:
            last = steps.pop()
            before = tuple(sorted({*last.premises, *sight}))
            logic = (*last.logic, conclusion)
            so = "With (1), that means that" if sight - set(last.premises) else "So"
            steps.append(replace(last, sentence=f"{last.sentence} {so} {claim}.", premises=before, logic=logic))
        else:
            left = f"by {listing([f'({number})' for number in cited])}, no other possibility is left: {claim}"
            steps.append(
                Reason(sentence(left), self.speaker.last, cells_of(self.fact), tuple(cited), logic=(conclusion,))
            )
        return Argument(self._idea(ideas, claim), tuple(steps))

    def _upshot(self, worlds: Sequence[World], ruled_out: Mapping[int, Mapping[World, Objection]]) -> str:
        """What a step on the way rules out, and for whom, if another seat's knowledge hangs on it."""
        later = [objection for objections in ruled_out.values() for objection in objections.values()]
        knowers = sorted({seat_name(one.knower) for one in later if not one.needs.isdisjoint(worlds)})
        if len(worlds) > MOST_NAMED:
            what = f"those {len(worlds)} cases"
        else:
            what = f"that {self._describe(worlds, self._telling if knowers else self._varying)}"
        return (
            f"So {listing(knowers)}, reasoning like this, can rule out {what}."
            if knowers
            else f"That rules out {what}."
        )

    def _first_against(self, world: World) -> int | None:
        return next((number for number, test in enumerate(self.tests) if not self._is_true(test.fact, world)), None)

    def _own_sight(self) -> list[Reason]:
        seat = self.view.seat
        world = self._mine[0]
        me = seat_name(seat)
        seen = [at for at, pile in enumerate(self.piles) if self._sees(seat, pile)]
        parts = [f"was told that the {name} is {_values(values)}" for name, values in self._readings(seat, world)]
        if seen:
            text = self._describe([world], seen)
            parts.append(text.removeprefix(f"{me} ") if text.startswith(f"{me} ") else f"sees that {text}")
        if len(self._mine) == len(self.worlds):
            return []
        cells = tuple((self.places[at], card) for at in seen for card in world[at])
        logic = Entailment(AnyOf(tuple(map(self._as_fact, self._mine))), (), in_sight=True)
        words = f"{me} {listing(parts)}" if parts else f"{me} has seen that {self._describe(self._mine, self._varying)}"
        return [Reason(sentence(words), self.speaker.last, cells, logic=(logic,))]

    def _narrowing(
        self, test: ObservedFact, objections: Mapping[World, Objection], wrong: Sequence[World], sight: set[int]
    ) -> tuple[Reason, str] | None:
        """A plain statement that leaves few worlds is told by those that it leaves."""
        assert test.clue is not None
        left = [world for world in self._mine if self._is_true(test.fact, world)]
        is_plain = not any(objection.words for objection in objections.values()) and set(objections) <= set(wrong)
        if not is_plain or len(left) > min(MOST_NAMED, len(objections)):
            return None
        shown = self._enough(self._mine, test.fact)
        ways = self._describe(left, shown)
        cited = "With (1), that" if sight else "That"
        words = f"{sentence(self._heard(test))} {cited} can be true only if {ways}."
        logic = Entailment(AnyOf(tuple(map(self._as_fact, left))), (test.clue,))
        step = self.observed.clues[test.clue].step
        idea = f"{self._heard(test)}, which {'with the cards in sight ' if sight else ''}means that {ways}"
        return Reason(words, step, self._cells(left, shown), tuple(sight), logic=(logic,)), idea

    def _step(
        self, test: ObservedFact, objections: Mapping[World, Objection], wrong: Sequence[World], premises: set[int]
    ) -> tuple[Reason, str]:
        """The worlds that one statement rules out, and the same in one sentence if it can be."""
        assert test.clue is not None
        step = self.observed.clues[test.clue].step
        shown = self._varying if set(objections) <= set(wrong) else self._telling
        alike: dict[str, list[World]] = {}
        for world, objection in objections.items():
            alike.setdefault(self._without_echo(objection.words, world, shown), []).append(world)

        def described(worlds: Sequence[World]) -> str:
            is_all = len(worlds) > MOST_TOLD and set(worlds) == set(wrong)
            return in_words(~self.fact, self.view.game) if is_all else self._describe(worlds, shown)

        heard = self._heard(test)
        suppositions = [f"if {as_if(described(worlds))}, {words}" for words, worlds in alike.items() if words]
        details = tuple(Reason(sentence(one), step) for one in suppositions[MOST_TOLD:])
        if not suppositions:
            words = f"{sentence(heard)} That rules out that {described(list(objections))}."
            idea = f"{heard}, which rules out that {described(list(objections))}"
        else:
            words = " ".join(map(sentence, suppositions[:MOST_TOLD]))
            if premises:
                cited = listing([f"({number})" for number in sorted(premises)])
                words = words.replace(", and so would know", f", and so by {cited} would know")
                words += "" if cited in words else f" That takes {cited} into account."
            if details:
                rest = [world for worlds in list(alike.values())[MOST_TOLD:] for world in worlds]
                words += f" It would be much the same if {as_if(described(rest))}."
            words += f" {sentence(f'but {heard}')}"
            brief = re.sub(r", and so would know [^,]*, and would", " and would", suppositions[0])
            brief = re.sub(r"would be told only that [^,]*, and so ", "", brief)
            idea = f"{brief}; but {heard}" if len(suppositions) == 1 else ""
        logic = Entailment(~AnyOf(tuple(map(self._as_fact, objections))), (test.clue,))
        return Reason(
            words, step, self._cells(objections, shown), tuple(sorted(premises)), details, logic=(logic,)
        ), idea

    def _without_echo(self, words: str, world: World, shown: Sequence[int]) -> str:
        """ "If Anne held these cards, she would hold these cards" is said once."""
        for at in shown:
            owner = self.speaker.owner(self.piles[at].zone)
            if owner is not None and self._sees(owner, self.piles[at]):
                words = words.replace(f" would {self._seeing(owner, world)}, and so", ", seeing only that hand,", 1)
        return words

    def _cells(self, worlds: Iterable[World], places: Sequence[int]) -> Cells:
        return tuple(dict.fromkeys((self.places[at], card) for world in worlds for at in places for card in world[at]))

    def _idea(self, ideas: Sequence[tuple[ObservedFact, str]], claim: str) -> str:
        (test, idea), *others = ideas
        if others:
            steps = sorted({self.observed.clues[test.clue or 0].step for test, _ in ideas})
            when = listing([str(step) for step in steps], "or")
            return sentence(f"in any other case something else would have been said or done at step {when}, so {claim}")
        return sentence(f"{idea}, so {claim}" if idea else f"{self._heard(test)}, which can only be because {claim}")

    def _heard(self, test: ObservedFact) -> str:
        assert test.clue is not None
        step, words = self.observed.clues[test.clue]
        words = re.sub(r" \([^)]*\)\.$", ".", words)
        if words[1:2].isdigit():
            return f"at step {step} {in_the_past(as_clause(words))}"
        return f"at step {step} it was announced: “{words.removesuffix('.')}”"

    # Why a statement about knowledge is false in a world

    def _objection(self, test: ObservedFact, world: World) -> Objection:
        announced = [
            part for part in test.fact.walk() if isinstance(part, Announced) and not self._is_true(part, world)
        ]
        if not announced or (number := self._in_model(announced[0].model).get(world)) is None:
            return Objection("")
        objection = self._because(announced[0].asked, False, announced[0].model, number)
        words = objection.words
        if words and (deed := would(test.otherwise)):
            words += f", and {deed.partition(' ')[2]}" if words.startswith(deed.partition(" ")[0]) else f", and {deed}"
        return objection._replace(words=words)

    def _because(self, fact: Fact, is_true: bool, model: KripkeModel, number: int) -> Objection:
        """What would be so in one of the model's worlds, which makes the fact true there, or false."""
        world = self._world(model, number)
        parts = fact.inner() if isinstance(fact, AnyOf) else (fact,)
        knowers = {part.seats if isinstance(part, Knows) else None for part in parts}
        if len(knowers) == 1 and (seats := knowers.pop()) and len(seats) == 1:
            (seat,) = seats
            seeing = self._seeing(seat, world)
            opening = f"{seat_name(seat)} would {seeing}, and so" if seeing else seat_name(seat)
            alike = model.alike(seat, model.worlds[number].seen(seat))
            if is_true:
                known = next(part.inner()[0] for part in parts if number in model.true(part))
                others = [other for other in self.worlds if self._sight(seat, other) == self._sight(seat, world)]
                needs = [other for other in others if known.about_cards and not self._is_true(known, other)]
                words = would(in_words(fact, self.view.game)) or f"{seat_name(seat)} would know it"
                return Objection(f"{opening} {words.partition(' ')[2]}", frozenset(needs), seat)
            inner = parts[0].inner()[0]
            if not inner.about_cards:
                other = next(other for other in alike if other not in model.true(inner))
                there = self._because(inner, False, model, other)
                case = self._describe([self._world(model, other)], self._telling)
                return there._replace(words=f"{opening} could not rule out that {case}, in which case {there.words}")
            if len(parts) > 1:
                rivals = list(dict.fromkeys(self._world(model, other) for other in alike))
                return Objection(f"{opening} could not tell whether {self._describe(rivals, self._telling)}")
            return Objection(f"{opening} could not be sure that {in_words(inner, self.view.game)}")
        if isinstance(fact, Not):
            return self._because(fact.fact, not is_true, model, number)
        if isinstance(fact, All | AnyOf) and not fact.about_cards:
            deciding = [part for part in fact.facts if (number in model.true(part)) == is_true]
            if isinstance(fact, All) != is_true or len(deciding) == 1:
                return self._because(deciding[0], is_true, model, number)
            if is_true and len(knowing := [part for part in deciding if isinstance(part, Knows)]) == 1:
                # Of "doesn't know this, but knows that", the knowledge is the news.
                news = self._because(knowing[0], is_true, model, number)
                return news._replace(words=f"{news.words}, and so would have said something else")
        return Objection(f"it would be {str(is_true).lower()} that {in_words(fact, self.view.game)}")

    def _world(self, model: KripkeModel, number: int) -> World:
        return tuple(model.layout.read(model.worlds[number].zones, place) for place in self.places)

    def _in_model(self, model: KripkeModel) -> dict[World, int]:
        if model not in self._models:
            self._models[model] = {self._world(model, number): number for number in reversed(range(len(model.worlds)))}
        return self._models[model]

    @cached_property
    def _models(self) -> dict[KripkeModel, dict[World, int]]:
        return {}

    # Worlds in words

    @cached_property
    def _varying(self) -> list[int]:
        """The places that this seat is in doubt about, less any that holds just what the others leave."""
        return self._enough(self._mine, self.fact)

    @cached_property
    def _telling(self) -> list[int]:
        return self._enough(self.worlds, self.fact)

    def _enough(self, worlds: Sequence[World], about: Fact) -> list[int]:
        """Few places that tell the worlds apart, by preference the small ones that a fact is about."""
        kept = list(range(len(self.piles)))
        asked = {at for at in kept if self.places[at] in about.zones and self.piles[at].size <= FEW_CARDS}
        for at in sorted(kept, key=lambda at: (at in asked, -self.piles[at].size, -at)):
            fewer = [other for other in kept if other != at]
            if fewer and len({tuple(world[other] for other in fewer) for world in worlds}) == len(worlds):
                kept = fewer
        return kept

    def _describe(self, worlds: Sequence[World], places: Sequence[int]) -> str:
        """That one of these worlds is the real one, as far as these places go."""
        if len(worlds) > MOST_NAMED:
            return f"{self._describe(worlds[:1], places)}, or any of {len(worlds) - 1} other ways for the cards to lie"
        speaker = self.speaker
        if len(places) == 1 and len(worlds) > 1:
            pile = self.piles[places[0]]
            hands = sorted(
                {world[places[0]] for world in worlds}, key=lambda hand: [pile.counts[card] for card in hand]
            )
            subject, verb, _ = speaker.frame(pile)
            ways = [speaker.one(hand[0]) if pile.size == 1 else "-".join(map(speaker.name, hand)) for hand in hands]
            return f"{subject} {verb} {listing(ways, 'or')}"
        ways = []
        for world in worlds:
            held = [(self.piles[at].counts[card], n) for at in places for card, n in Counter(world[at]).items()]
            ways.append(listing(speaker.claims(Inequality(((count, 1),), n) for count, n in held)))
        return ", or ".join(ways)

    def _as_fact(self, world: World) -> Fact:
        return All(tuple(includes(place, cards) for place, cards in zip(self.places, world, strict=True)))


def _values(values: Sequence[object]) -> str:
    return listing([str(value).capitalize() for value in values])
