"""Chooses the argument for a fact that a seat knows: of all that are found, the one that is shortest to tell."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from tablekit.core.cardgame import TableView
from tablekit.core.facts import All, AnyOf, AtLeast, Common, Fact, Knows, Not, knows
from tablekit.core.narration import sentence
from tablekit.core.protocol import State, seat_name
from tablekit.core.seating import listing
from tablekit.knowledge import nested
from tablekit.knowledge.proof import others
from tablekit.knowledge.proof.believer import FEW_SAMPLES, Believer, world_in_sentences
from tablekit.knowledge.proof.grounds import is_announcement
from tablekit.knowledge.proof.piles import Piles
from tablekit.knowledge.proof.search import Search
from tablekit.knowledge.proof.steps import Argument, Conclusion, Reason, cells_of
from tablekit.knowledge.proof.telling.announcements import by_elimination
from tablekit.knowledge.proof.telling.clauses import Speaker
from tablekit.knowledge.proof.telling.teller import tell
from tablekit.language.wording import in_words

SHORT = 40
"""An argument of this many words is taken at once."""
MOST_PARTS = 8
MOST_CHAINS = 16
"""How many ways for common knowledge to fail are tried, such as that one seat doesn't know that another knows."""


class Arguer:
    """The arguments of one seat, in a game on the card table."""

    def __init__(self, belief: Believer) -> None:
        view = belief.view
        posterior = belief.information_set.posterior
        assert isinstance(view, TableView)
        assert posterior
        self.belief = belief
        self.view = view
        self.piles = Piles(posterior.observed)
        self.speaker = Speaker(view, self.piles)
        self.search = Search(view, self.piles)

    @cached_property
    def _world(self) -> State:
        """One of the games that the seat thinks possible."""
        return self.belief.worlds(1)[0]

    def _doubt(self, seat: int | None, fact: Fact) -> State | None:
        """A game without the fact, which that seat can't tell from one that this seat thinks possible."""
        theirs = self.belief if seat == self.view.seat else self.belief.of_view(self._world.view(seat), FEW_SAMPLES)
        return theirs.counter_example(fact)

    def argument(self, fact: Fact) -> Argument | None:
        """None if no argument was found."""
        if not fact.about_cards:
            return self._about_knowledge(fact)
        found = _shortest(self._about_cards(fact))
        return found and found.concluding(Conclusion(fact, "cards", self.view))

    def _about_cards(self, fact: Fact) -> Iterator[Argument]:
        tests = self.piles.observed.tests
        is_puzzle = any(is_announcement(test.fact) for test in tests)
        is_found = False
        for inference in self.search.arguments(fact, take_cases=not is_puzzle):
            is_found = True
            yield tell(self.speaker, inference)
        if (is_puzzle or not is_found or len(tests) == 1) and (found := by_elimination(self.speaker, fact)):
            yield found

    def _about_knowledge(self, fact: Fact) -> Argument | None:
        match fact:
            case Knows() | Common():
                return self._that_they_know(fact)
            case Not(Knows((seat,), inner)):
                return self._that_they_dont(fact, seat, inner)
            case Not(Knows(_, inner) | Common(_, inner)) if self.belief.knows(~inner):
                return self._that_they_dont(fact, None, inner)
            case Not(Common(among, inner)):
                return self._not_common(fact, among or self.view.game.seats, inner)
            case Not(Knows(seats, inner)):
                return self._any_of(fact, [~knows(seat, inner) for seat in seats or self.view.game.seats])
            case AnyOf(parts):
                return self._that_they_can_answer(fact) or self._any_of(fact, parts)
            case Not(All(parts)):
                return self._any_of(fact, [~part for part in parts])
            case All(parts):
                return self._that_they_can_answer(fact) or self._all_of(fact, parts)
            case Not(AnyOf(parts)):
                return self._that_they_cant_tell(fact, parts) or self._all_of(fact, [~part for part in parts])
        return None

    def _that_they_know(self, fact: Knows | Common) -> Argument | None:
        seats, inner = others.knowers(fact, self.view.game)
        if seats == (self.view.seat,):
            found = self.argument(inner)
            return found and found.concluding(Conclusion(fact, "logic", self.view))
        if not inner.about_cards:
            return self._all_saw_them_look(fact, inner)
        found = self._as_they_see_it(fact, self._words(fact)) or self._in_public(fact, inner)
        if found is None and isinstance(fact, Knows) and fact.depth == 1 and len(seats) > 1:
            return self._all_of(fact, [knows(seat, inner) for seat in seats])
        return found

    def _as_they_see_it(self, fact: Fact, claim: str) -> Argument | None:
        """The knowers can argue for the fact themselves. The argument ends in the words of `claim`."""
        seats, inner = others.knowers(fact, self.view.game)
        search = others.as_they_see_it(self.search, seats)
        found = _shortest(tell(self.speaker, inference, claim, seats) for inference in search.arguments(inner))
        return found and found.concluding(Conclusion(fact, "shared", self.view))

    def _all_saw_them_look(self, fact: Fact, question: Fact) -> Argument | None:
        """Who has seen which cards is no secret, even where the cards are."""
        found = self._that_they_can_tell(question)
        words = f"everyone knows who has seen which cards, so {self._words(fact)}"
        return found and self._then([found], words, f"{found.idea.rstrip('.')}; and everyone knows that", fact)

    def _that_they_have_the_answer(self, fact: Fact) -> Argument | None:
        """A seat knows whether, who or which, if this seat knows the answer and that they can work it out."""
        questions = self._questions(fact)
        knowers = {seats for seats, _ in questions}
        if len(knowers) != 1 or fact.depth > 1:
            return None
        answers = [next((one for one in (asked, ~asked) if self.belief.knows(one)), None) for _, asked in questions]
        known = [answer for answer in answers if answer is not None]
        if len(known) < len(answers):
            return None
        cards = {card for _, card in cells_of(fact)}
        if len(cards) == 1 and self.speaker.layout.copies[cards.pop()] == 1:
            # Whoever knows where the only copy is knows where it is not.
            known = next(([answer] for answer in known if isinstance(answer, AtLeast)), known)
        knowing = Knows(knowers.pop(), All(tuple(known)) if known[1:] else known[0])
        found = self._as_they_see_it(knowing, self._words(fact))
        return found and found.concluding(Conclusion(fact, "logic", self.view))

    def _in_public(self, fact: Fact, inner: Fact) -> Argument | None:
        """What a spectator can work out, everyone can."""
        public = nested.Reasoner(self._world, record=self.view).public
        if not (public and public.posterior and public.knows(inner)):
            return None
        found = Arguer(self.belief.of_view(public.view, FEW_SAMPLES)).argument(inner)
        words = f"all of that happened in the open, so {self._words(fact)}"
        return found and self._then(
            [found], words, f"{found.idea.rstrip('.')}; and all of that happened in the open", fact
        )

    def _not_common(self, fact: Fact, seats: Sequence[int], inner: Fact) -> Argument | None:
        """Common knowledge fails where one chain of "knows that" does."""
        chains = [inner]
        for chain in chains:
            if len(chains) < MOST_CHAINS:
                chains += [knows(seat, chain) for seat in seats if getattr(chain, "seats", None) != (seat,)]
        if found := self._any_of(fact, [~chain for chain in chains[1 : 1 + len(seats)]]):
            return found
        broken = next((chain for chain in chains if nested.truth(chain, self._world) is False), None)
        if broken is None:
            return None
        me = seat_name(self.view.seat)
        idea = sentence(
            f"common knowledge takes every chain of “knows that”, and in each game that {me} thinks possible one breaks"
        )
        step = Reason(f"In one of them, for instance, {self._words(~broken)}.", self.speaker.last, cells_of(fact))
        argument = Argument(idea, (step,)).concluding(Conclusion(~broken, "doubt", self.view, (self._world,)))
        return argument.concluding(Conclusion(fact, "logic", self.view))

    def _that_they_dont(self, fact: Fact, seat: int | None, inner: Fact) -> Argument | None:
        if self.belief.knows(~inner):
            found = self.argument(~inner)
            words = f"nobody can know what is false, so {self._words(fact)}"
            return found and self._then([found], words, f"{self._words(~inner)}, and {words}", fact)
        return self._in_doubt(fact, seat, [inner], f"rules out that {self._words(~inner)}")

    def _that_they_cant_tell(self, fact: Fact, parts: Sequence[Fact]) -> Argument | None:
        knowers = {part.seats if isinstance(part, Knows) else None for part in parts}
        seats = knowers.pop() if len(knowers) == 1 else None
        if not seats or len(seats) > 1:
            return None
        return self._in_doubt(fact, seats[0], [part.inner()[0] for part in parts], "settles it")

    def _in_doubt(self, fact: Fact, seat: int | None, inner: Sequence[Fact], what: str) -> Argument | None:
        """Ignorance is shown by tables that look the same to the seat."""
        who = seat_name(seat)
        doubts = [(one, world) for one in inner[:MOST_PARTS] if (world := self._doubt(seat, one))]
        tables = dict.fromkeys(filter(None, (" ".join(world_in_sentences(world, seat, one)) for one, world in doubts)))
        if not tables:
            return None
        idea = sentence(f"nothing that {who} {'has' if seat == self.view.seat else 'can have'} seen {what}")
        opening = sentence(f"for all that {who} can tell, the cards may lie so")
        if seat not in (self.view.seat, None):
            me = seat_name(self.view.seat)
            opening = f"For instance, in one game that {me} thinks possible, {who} can't rule this out."
        last = self.speaker.last
        cells = cells_of(fact)
        steps = [Reason(f"{opening} {table}", last, cells) for table in list(tables)[:2]]
        worlds = self._world, *(world for _, world in doubts)
        return Argument(idea, tuple(steps)).concluding(Conclusion(fact, "doubt", self.view, worlds))

    def _that_they_can_answer(self, fact: Fact) -> Argument | None:
        return self._that_they_can_tell(fact) or self._that_they_have_the_answer(fact)

    def _that_they_can_tell(self, fact: Fact) -> Argument | None:
        """Whoever has seen all the cards that a question is about knows the answer, whatever it is."""
        asked = [part for part in fact.walk() if isinstance(part, Knows | Common)]
        knowers = {part.seats for part in asked}
        seats = knowers.pop() if len(knowers) == 1 else None
        if not seats or len(seats) > 1 or fact.depth > 1 or not self._questions(fact):
            return None
        observed = self.piles.observed
        speaker = self.speaker
        piles = [pile for zone in fact.zones for pile, _ in self.piles.at(zone, observed.now(zone), speaker.last)]
        seen = others.sightings(self.piles, seats[0], piles)
        if not seen:
            return None
        who = seat_name(seats[0])
        places = listing([speaker.words.place(zone) for zone in fact.zones])
        looks = [
            (pile, step)
            for pile, step in seen
            if seats[0] not in speaker.layout.viewers[pile.zone or pile.source or pile.target]
        ]
        words = f"{who} can see {places}"
        if looks:
            first, *rest = sorted(looks, key=lambda look: look[1])
            what = speaker.zone(first[0].zone) if first[0].zone else speaker.noun(first[0])
            words = f"at step {first[1]} {who} saw {what}"
            words += (
                f", and {who} has seen every card that came to {places} or left since"
                if rest or not first[0].now
                else ""
            )
        elif not all(pile.now for pile, _ in seen):
            words = f"{who} has seen every card that is in {places}"
        idea = sentence(f"{words}, so whichever way the cards lie, {self._words(fact)}")
        step = Reason(idea, min((step for _, step in looks), default=speaker.last), cells_of(fact))
        return Argument(idea, (step,)).concluding(Conclusion(fact, "sight", self.view))

    def _questions(self, fact: Fact) -> list[tuple[others.Seats | None, Fact]]:
        """Who knows whether what, if the fact is one "knows whether" or several."""
        match fact:
            case AnyOf((Knows(seats, yes), Knows(same, no))) if seats == same and no == ~yes:
                return [(seats, yes)]
            case All(parts) if all(each := [self._questions(part) for part in parts]):
                return [question for questions in each for question in questions]
        return []

    def _any_of(self, fact: Fact, parts: Sequence[Fact]) -> Argument | None:
        known = next((part for part in parts if self.belief.knows(part)), None)
        found = None if known is None else self.argument(known)
        return found and self._then([found], f"so {self._words(fact)}", found.idea, fact)

    def _all_of(self, fact: Fact, parts: Sequence[Fact]) -> Argument | None:
        found = [one for part in parts[:MOST_PARTS] if (one := self.argument(part))]
        if len(found) < len(parts):
            return None
        idea = f"{listing([self._words(part) for part in parts])}, each for the reason below"
        return self._then(found, f"so {self._words(fact)}", idea, fact)

    def _then(self, arguments: Sequence[Argument], words: str, idea: str, fact: Fact) -> Argument:
        """Some arguments one after another, and a step that joins their conclusions."""
        steps: list[Reason] = []
        ends = []
        for argument in arguments:
            before = len(steps)
            steps += [step.renumbered(before) for step in argument.steps]
            ends.append(len(steps))
        last = Reason(sentence(words), self.speaker.last, cells_of(fact), tuple(ends))
        joined = replace(arguments[0], idea=sentence(idea), steps=(*steps, last))
        return joined.concluding(Conclusion(fact, "logic", self.view))

    def _words(self, fact: Fact) -> str:
        return in_words(fact, self.view.game)


def _shortest(arguments: Iterator[Argument]) -> Argument | None:
    best = None
    for argument in arguments:
        if best is None or argument.length < best.length:
            best = argument
        if best.length <= SHORT:
            break
    return best
