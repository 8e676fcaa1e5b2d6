"""The table with no true cards on it. A seat's notes answer its verbs, and each answer becomes a constraint."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from copy import copy
from typing import Any, NamedTuple

from tablekit.core.epistemic.kripke import Announced
from tablekit.core.epistemic.reasoning import Moment, Reasoning
from tablekit.core.errors import IllegalMove, RulesError, Unwritten
from tablekit.core.facts import NEVER, Fact, count
from tablekit.core.narration import event_sentence, names
from tablekit.core.observer.ballots import open_ballots
from tablekit.core.observer.constraints import Bundle, CardSum, Limit, ObservedFact, PrivateObservation
from tablekit.core.observer.memory import Memory, Transfer, Unseen
from tablekit.core.table.events import (
    ASKED,
    Audience,
    Event,
    Found,
    Got,
    Observation,
    Pairs,
    Question,
    Read,
    Saw,
    Step,
    Told,
    onlookers,
    public_step,
    seen_step,
)
from tablekit.core.table.layout import HIDDEN, Zones, without
from tablekit.core.table.offers import Answer
from tablekit.core.table.together import SimultaneousChoice
from tablekit.core.table.verbs import Table, Workspace, pairs_in


class Unrevealed(Unwritten):
    """The notes end without all the cards that were laid open. They may: it leaves the result unknown."""


class StepSoFar(NamedTuple):
    """What rules that speak of knowledge need of a step. The last step's observations and zones are still changing."""

    question: Question
    move: str
    observations: Sequence[Observation]
    zones: Zones


class SymbolicTable(Table):
    """The table as one seat follows it. Its zones are those of the seat's `Memory`."""

    _notes_absences = True

    def __init__(self, memory: Memory, work: Workspace) -> None:
        super().__init__(memory.game, work, {})
        self._memory = memory
        self._steps: list[Step] = []
        self._trail: list[StepSoFar] = []
        self._sound_tests = 0
        """How many of the tests were written before the constraints stopped being whole."""
        self._parted: dict[int, tuple[int, int, int]] = {}
        """For each choice of several unseen cards that moved in this step, how long the constraints were before."""

    # For the observer, which runs the rules

    def fork(self) -> tuple[SymbolicTable, Memory, Workspace]:
        """An equal table that can go on apart from this one, from the middle of a step."""
        work = Workspace(self._zones)
        work.observations += self._observations
        twin = copy(self)
        Table.__init__(twin, self._game, work, self.board)
        twin._memory = self._memory.copy(work.zones)
        twin._steps = self._steps.copy()
        twin._parted = self._parted.copy()
        twin._trail = self._trail[:-1]
        twin.open_step(self._trail[-1].question, self._trail[-1].move)
        return twin, twin._memory, work

    def open_step(self, question: Question, move: str) -> None:
        self._work.move = move
        self._trail.append(StepSoFar(question, move, self._observations, self._zones))

    def close_step(self) -> None:
        """This also ends what the rules do before their first step."""
        observed = self._memory.observed
        if not observed.whole:
            del observed.tests[self._sound_tests :]
        self._memory.notes.finish()
        while self._parted:
            observed.tell_apart(*self._parted.popitem())
        observed.history.append(observed.zones.copy())
        observed.sights_by_step.append(len(observed.sights))
        if self._trail:
            question, move, *_ = self._trail.pop()
            self._trail.append(StepSoFar(question, move, tuple(self._observations), self._zones.copy()))
            self._steps.append(seen_step(question, move, self._observations, self._memory.seat))

    @property
    def steps(self) -> Sequence[Step]:
        """Those that are closed, as the seat saw them."""
        return self._steps

    def look_at_leftovers(self, zone: str) -> None:
        """Those who see into a zone see what a deal left there. The notes may leave it out."""
        memory = self._memory
        seats = self._layout.viewers[zone]
        memory.observed.sights.append((seats, memory.observed.zones[zone]))
        if memory.seat in seats:
            cards = self._see(zone, memory.notes.cards("saw", zone, self._zones[zone], optional=True), seats)
            self._observations.append((Saw, zone, cards, onlookers(seats), seats))

    # Moving cards

    def _carry(self, card: Any, source: str, to: str, place: int | None, audience: Audience) -> str:
        memory = self._memory
        if isinstance(card, int):
            name, bundle = memory.lift_place(source, card - 1)
        else:
            name = HIDDEN if isinstance(card, Unseen) else str(card)
            bundle = self._unseen_bundle(card) if name == HIDDEN else self._named_bundle(name, source, to)
            if source in self._layout.rows:
                memory.lift_first(source, name, bundle)
            else:
                memory.lift(source, (name,), bundle)
        if memory.seat in audience:
            seen = memory.notes.cards("got", to, (name,), whole=True)
            if name == HIDDEN:
                memory.limit(bundle, seen, memory.clue_of(Got(to, seen, source)))
            (name,) = seen
        memory.lay(to, (name,), bundle, place)
        memory.transfers += (Transfer(source, to, (name,)),)
        return name

    def _unseen_bundle(self, card: Unseen) -> CardSum:
        observed = self._memory.observed
        if card.forgotten:
            raise IllegalMove("the card was seen, so it must be named", kind="unnamed", subject=HIDDEN)
        if card.among is not None:
            self._parted.setdefault(card.among, (len(observed.bundles), len(observed.limits), len(observed.tests)))
        return card.bundle

    def _named_bundle(self, card: str, source: str, to: str) -> CardSum:
        memory = self._memory
        picked = memory.picked.pop((source, card), ())
        if picked[:-1]:
            memory.picked[source, card] = picked[:-1]
        return picked[-1:] or memory.seen_bundle(source, (card,), memory.clue_of(Got(to, (card,), source)))

    def _carry_all(self, routes: Mapping[str, str]) -> None:
        moving = {source: self._memory.lift_all(source) for source in routes}
        for source, to in routes.items():
            cards, bundles = moving[source]
            self._memory.lay(to, cards, bundles)
            if cards:
                self._memory.transfers += (Transfer(source, to, cards),)

    def _carry_kit(self, zone: str, by: str, kits: Mapping[str, Sequence[str]], source: str) -> None:
        size, *other_sizes = {len(kit) for kit in kits.values()}
        if other_sizes:
            raise RulesError("kits of different sizes would show which one was taken")
        observed = self._memory.observed
        (role,) = self._zones[by]
        bundle = observed.add(Bundle(self._layout.zones[zone].sort, size, observed.zones[by], kits=kits))
        cards = (HIDDEN,) * size if role == HIDDEN else tuple(kits[role])
        self._memory.lift(source, cards, bundle)
        self._memory.lay(zone, cards, bundle)

    def _discard(
        self, kind: type[Event], zone: str, to: str, plain: tuple[str, ...], kinds: Collection[str] | None
    ) -> tuple[str, ...]:
        memory = self._memory
        cards, most_left = self._noted_discards(kind, zone, plain, kinds)
        asked = f" (asked for: {names(self._game, list(most_left))})" if kinds and most_left else ""
        clue = memory.clue(f"{event_sentence(self._game, kind(zone, cards))[:-1]}{asked}.", self._layout.everyone)
        if cards:
            bundle = memory.seen_bundle(zone, cards, clue)
            memory.lift(zone, cards, bundle)
            memory.lay(to, cards, bundle)
        memory.observed.limits.append(Limit(memory.observed.zones[zone], {}, most_left, clue))
        return cards

    def _noted_discards(
        self, kind: type[Event], zone: str, plain: tuple[str, ...], kinds: Collection[str] | None
    ) -> tuple[tuple[str, ...], dict[str, int]]:
        """The cards that the notes say were discarded, and the most copies of each card that the zone can have kept."""
        notes = self._memory.notes
        held = self._zones[zone]
        if kind is Pairs:
            cards = notes.discards(kind.word, zone, held, plain)
            if pairs_in(cards) != cards:
                raise IllegalMove(f"write both cards of each pair, as in 'pairs {zone} {cards[0]} {cards[0]}'")
            return cards, dict.fromkeys(self._layout.kinds(zone), 1)
        if kinds is None:
            return notes.cards(kind.word, zone, held, whole=True), {}
        cards = notes.discards(kind.word, zone, held, plain)
        strays = [card for card in cards if card not in kinds]
        if strays:
            raise IllegalMove(f"{names(self._game, strays)} is not among the cards to discard now")
        return cards, {card: 0 for card in kinds if card in self._layout.copies}

    # Showing cards

    def _look(self, zone: str, seats: Audience) -> tuple[str, ...]:
        memory = self._memory
        memory.observed.sights += [
            (seats, cards) for cards in memory.observed.places(zone, memory.observed.zones[zone])
        ]
        if memory.seat not in seats:
            return self._zones[zone]
        own = memory.seat in self._layout.viewers[zone]
        return self._see(zone, memory.notes.cards("saw", zone, self._zones[zone], whole=own), seats)

    def _see(self, zone: str, cards: tuple[str, ...], seats: Audience) -> tuple[str, ...]:
        memory = self._memory
        clue = memory.clue_of(Saw(zone, cards, onlookers(seats)), self._layout.everyone if None in seats else ())
        bundles = memory.observed.zones[zone]
        if zone in self._layout.rows:
            for place, card in enumerate(cards):
                memory.limit(bundles[place : place + 1], (card,), clue)
        else:
            memory.limit(bundles, cards, clue)
        self._zones[zone] = cards
        return cards

    def _lay_open(self, zones: Sequence[str]) -> dict[str, tuple[str, ...]]:
        notes = self._memory.notes
        return {
            zone: self._see(zone, notes.cards("saw", zone, self._zones[zone], optional=True), self._layout.everyone)
            for zone in dict.fromkeys(zones)
        }

    def _need(self, shown: Mapping[str, tuple[str, ...]]) -> None:
        for zone, cards in shown.items():
            if HIDDEN in cards:
                raise Unrevealed(str(Saw(zone, cards)))

    def _look_mixed(self, name: str, zones: Sequence[str], known: tuple[str, ...]) -> tuple[str, ...]:
        memory = self._memory
        cards = memory.notes.cards("saw", name, known, whole=True, like=zones[0]) if zones else ()
        bundles = sum((memory.observed.zones[zone] for zone in zones), ())
        memory.limit(bundles, cards, memory.clue_of(Saw(name, cards), self._layout.everyone))
        return cards

    def _read(self, zone: str, attribute: str, seats: Audience) -> Sequence[str]:
        memory = self._memory
        observed = memory.observed
        bundles = observed.zones[zone]
        step = len(observed.templates) - 1
        observed.private_observations.append(PrivateObservation(seats, step, {zone: bundles}, attribute=attribute))
        if memory.seat not in seats:
            return ()
        kinds = self._layout.kinds(zone)
        value_of = dict(zip(kinds, self._values(zone, attribute, kinds), strict=True))
        known = self._values(zone, attribute, self._zones[zone])
        in_order = zone in self._layout.rows
        values = memory.notes.words(
            ("read", zone, attribute), known, dict.fromkeys(value_of.values()), in_order=in_order
        )
        clue = memory.clue_of(Read(zone, (attribute, *values), onlookers(seats)), seats)
        by_place = [(value,) for value in values] if in_order else [values]
        for cards, seen in zip(observed.places(zone, bundles), by_place, strict=True):
            observed.limits.append(Limit(cards, {}, {kind: 0 for kind in kinds if value_of[kind] not in seen}, clue))
            for value, copies in Counter(seen).items() if len(set(seen)) > 1 else ():
                alike = [kind for kind in kinds if value_of[kind] == value]
                observed.tests.append(ObservedFact(count(zone, alike) >= copies, {zone: cards}, clue))
        return values

    def _locate(self, card: str, zones: Iterable[str]) -> list[str]:
        memory = self._memory
        observed = memory.observed
        seats = {f"p{self._layout.zones[zone].owner}": zone for zone in zones}
        sure = [seat for seat, zone in seats.items() if card in self._zones[zone]]
        holder = memory.notes.holder(
            card, sure or [seat for seat, zone in seats.items() if HIDDEN in self._zones[zone]]
        )
        zone = seats[holder]
        elsewhere = sum((observed.zones[other] for other in seats.values() if other != zone), ())
        clue = memory.clue_of(Found(card, (holder,)), self._layout.everyone)
        observed.limits.append(Limit(observed.zones[zone], {card: 1}, {}, clue))
        observed.limits.append(Limit(elsewhere, {}, {card: 0}, clue))
        if not sure:
            self._zones[zone] = tuple(sorted((card, *without(self._zones[zone], [HIDDEN]))))
        return [zone]

    def _test(self, name: str, fact: Fact, yes: str, no: str, seats: Audience) -> bool | None:
        memory = self._memory
        observed = memory.observed
        zones = observed.snapshot(fact.zones)
        in_public = None in seats
        if not in_public:
            observed.private_observations.append(PrivateObservation(seats, len(observed.templates) - 1, zones, fact))
        answer = memory.notes.answer(name, memory.evident(fact)) if memory.seat in seats else None
        if answer is None:
            if in_public:
                raise memory.notes.unanswered(name)
            return None
        if answer:
            memory.learn(fact)
            observed.tests.append(ObservedFact(fact, zones, memory.clue_of(Told(name, ("yes",), yes), seats), no))
        else:
            observed.tests.append(ObservedFact(~fact, zones, memory.clue_of(Told(name, ("no",), no), seats), yes))
        return answer

    def _known(self, facts: tuple[Fact, ...]) -> list[Fact]:
        reasoning = self._game.reasoning
        assert isinstance(reasoning, Reasoning)
        seat = self._memory.seat
        observed = self._memory.observed
        *steps, step = [public_step(*passed, self._layout) for passed in self._trail]
        model = reasoning.model(Moment(tuple(steps), step, self._observations.count(ASKED), facts))
        question, move, observations, _ = self._trail[-1]
        alike = model.alike(seat, (tuple(self._steps), seen_step(question, move, observations, seat)))
        if not alike:
            raise IllegalMove("no deal explains what was seen up to here")
        plain: list[Fact] = []
        for fact in facts:
            true = model.true(fact)
            evident = True if true.issuperset(alike) else False if true.isdisjoint(alike) else None
            false_in = model.described(model.everywhere - true)
            true_in = model.described(true)
            if false_in is None or true_in is None:
                false_in = true_in = NEVER
                if observed.whole:
                    observed.whole = False
                    self._sound_tests = len(observed.tests)
            plain.append(Announced(false_in, true_in, evident, fact, model, text=str(fact)))
        return plain

    def _unseal(self, asked: SimultaneousChoice, answers: list[Any]) -> list[Answer]:
        return open_ballots(self._memory, asked, answers, self.board)
