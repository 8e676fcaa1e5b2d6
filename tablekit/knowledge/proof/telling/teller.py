"""Tells an inference as numbered steps, with its key idea in one sentence."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tablekit.core.facts import AtLeast, Fact
from tablekit.core.narration import sentence
from tablekit.core.protocol import seat_name
from tablekit.core.seating import listing
from tablekit.knowledge.proof.grounds import Basis, Ground, Inequality
from tablekit.knowledge.proof.inferences import Inference
from tablekit.knowledge.proof.piles import Pile
from tablekit.knowledge.proof.steps import Argument, Cells, Reason
from tablekit.knowledge.proof.telling.clauses import Speaker
from tablekit.knowledge.proof.telling.evidence import RULES, Remark, Remarks
from tablekit.knowledge.proof.telling.sums import added_up
from tablekit.language.tenses import as_if
from tablekit.language.wording import in_words

ONE_BREATH = 30
"""The words that one sentence of a step may have."""
LONGEST_IDEA = 42


@dataclass
class Told:
    """Inferences of one kind that are told as one step."""

    inferences: list[Inference]
    remarks: list[Remark]
    claim: str
    premises: list[Told]
    number: int = 0


def tell(speaker: Speaker, inference: Inference, conclusion: str = "", knowers: Sequence[int | None] = ()) -> Argument:
    """For an argument that some `knowers` can follow too, the `conclusion` that they know replaces the last claim."""
    return Teller(speaker, conclusion, knowers).argument(inference)


class Teller:
    def __init__(self, speaker: Speaker, conclusion: str, knowers: Sequence[int | None]) -> None:
        self.speaker = speaker
        self.conclusion = conclusion
        self.knowers = knowers
        self.steps: list[Reason] = []
        self._told: dict[Inference, Told] = {}
        self._supposing: list[Ground] = []

    def argument(self, inference: Inference) -> Argument:
        last = self._tell(self._last_step(inference), inference)
        return Argument(self._idea(last), tuple(self.steps))

    def _last_step(self, inference: Inference) -> list[Inference]:
        """A conclusion that only gathers claims of one kind is told with them."""
        premises = inference.premises
        is_gathering = not inference.grounds and not inference.refuted and not _is_sum(inference.fact)
        claims = {part for premise in premises for part in premise.claim.inequalities()}
        is_same = {count for part in claims for count, _ in part.terms} == {
            count for part in inference.claim.inequalities() for count, _ in part.terms
        }
        if is_gathering and is_same and len(self._alike(premises)) == 1:
            return premises
        return [inference]

    def _alike(self, inferences: Sequence[Inference]) -> list[list[Inference]]:
        """Those still untold, in groups of one kind. What hangs on no supposition comes first."""
        groups: dict[object, list[Inference]] = {}
        for inference in sorted(inferences, key=lambda one: len(one.suppositions)):
            if inference not in self._told:
                is_needed = any(inference in _ancestors(other) for other in inferences if other is not inference)
                key = id(inference) if inference.refuted or is_needed else self._kind(inference)
                groups.setdefault(key, []).append(inference)
        return list(groups.values())

    def _kind(self, inference: Inference) -> object:
        """Rules that count merge whatever they count. Traces merge only if they follow the same clues."""
        rules = frozenset(ground.basis for ground in inference.grounds)
        counting = rules & {Basis.COPIES, Basis.KIT}
        telling = [ground for ground in inference.grounds if ground.clue is not None and ground.cost > 0.5]
        is_lower = all(weight > 0 for part in inference.claim.inequalities() for _, weight in part.terms)
        is_simple = counting and Basis.MOVED not in rules
        clues = frozenset() if is_simple else frozenset(ground.clue for ground in telling)
        return counting, is_lower, clues, inference.suppositions, Basis.SIZE in rules

    def _tell(self, group: list[Inference], final: Inference | None = None) -> Told:
        premises = list(dict.fromkeys(premise for inference in group for premise in inference.premises))
        while untold := self._alike(premises):
            self._tell(
                min(
                    untold,
                    key=lambda some: any(p in premises for one in some for p in _ancestors(one) if p not in self._told),
                )
            )
        cited = sorted({self._told[one].number: self._told[one] for one in premises}.items())
        remarks = Remarks(self.speaker, group).all()
        step = self._step(remarks)
        if final and final.fact is not None:
            claim = self.conclusion or in_words(final.fact, self.speaker.view.game)
            remarks += [Remark(RULES, text, text, ()) for text in added_up(self.speaker, final)]
            remarks += [Remark(RULES, text, text, ()) for text in self._witnessed(final)]
        elif len(group) == 1:
            fact = group[0].fact
            claim = (
                in_words(fact, self.speaker.view.game)
                if fact is not None
                else self.speaker.statement(group[0].claim, step)
            )
        else:
            claim = listing(self.speaker.claims([part for one in group for part in one.claim.inequalities()], step))
        told = Told(group, remarks, claim, [one for _, one in cited], len(self.steps) + 1)
        self._told |= dict.fromkeys(group, told)
        first = group[0]
        standing = [*first.suppositions, *([first.refuted] if first.refuted else [])]
        opening = [self._suppose(ground) for ground in standing if ground not in self._supposing]
        self._supposing = list(first.suppositions) if standing else self._supposing
        words = " ".join([*opening, self._sentence(told)])
        numbers = tuple(number for number, _ in cited)
        logic = (*group, final) if final and final not in group else tuple(group)
        depth = len(first.suppositions)
        self.steps.append(Reason(words, step, self._cells(group, step), numbers, self._details(group), depth, logic))
        return told

    def _witnessed(self, final: Inference) -> Iterator[str]:
        """That the knowers saw what the argument uses, where no step has said so."""
        shared = [ground for ground in final.grounds if ground.basis is Basis.SHARED]
        who = listing([seat_name(seat) for seat in self.knowers])
        if len(self.knowers) == self.speaker.view.game.players > 2:
            who = "everyone"
        if self.knowers and not (shared and len(final.premises) <= 1):
            yield f"{who} saw all of that{' together' if self.knowers[1:] else ''}"

    def _suppose(self, ground: Ground) -> str:
        return sentence(f"suppose that {self.speaker.statement(ground.statement)}")

    def _sentence(self, told: Told) -> str:
        texts = [remark.text for remark in told.remarks]
        cited = listing([f"({one.number})" for one in told.premises])
        first = told.inferences[0]
        if first.refuted:
            clash = f"{cited} can't {'all ' if told.premises[2:] else 'both ' if told.premises[1:] else ''}be true"
            if texts:
                clash = f"that can't be{f', given {cited}' if cited else ''}"
                clash = f"but {self._joined(texts)}. {clash.capitalize()}"
            return f"{sentence(clash)} {sentence(f'so {told.claim}')}"
        if self._is_seen(told):
            return sentence(self._seen(told))
        if not texts:
            return sentence(f"by {cited}, {told.claim}" if cited else f"{told.claim}, by the rules alone")
        if cited:
            return f"{sentence(self._joined(texts))} With {cited}, that means that {told.claim}."
        if len(texts) <= 2 and _length(*texts, told.claim) <= ONE_BREATH:
            return sentence(f"{', and '.join(texts)}, so {told.claim}")
        return f"{sentence(self._joined(texts))} So {told.claim}."

    def _joined(self, texts: Sequence[str]) -> str:
        if len(texts) == 2 and _length(*texts) <= ONE_BREATH:
            return ", and ".join(texts)
        return " ".join([f"{texts[0]}.", *map(sentence, texts[1:])]).removesuffix(".")

    def _is_seen(self, told: Told) -> bool:
        """Is the claim no more than what is in sight?"""
        grounds = [ground for one in told.inferences for ground in one.grounds]
        is_in_sight = all(ground.basis is Basis.SIGHT and ground.pile and ground.pile.now for ground in grounds)
        return (
            bool(grounds)
            and is_in_sight
            and not self.knowers
            and not told.premises
            and not any(_is_sum(i.fact) for i in told.inferences)
        )

    def _seen(self, told: Told) -> str:
        me = seat_name(self.speaker.view.seat)
        piles = [ground.pile for one in told.inferences for ground in one.grounds if ground.pile]
        places = list(dict.fromkeys(self.speaker.zone(pile.zone).replace(f"{me}'s", "their own") for pile in piles))
        grounds = [ground for one in told.inferences for ground in one.grounds]
        if len(grounds) == 1 and (least := next(grounds[0].statement.inequalities()).least) in (0, 1):
            card = self.speaker.one(grounds[0].card)
            if self.speaker.words.is_one_card(piles[0].now):
                return f"{me} can see {places[0]}, and {told.claim}"
            is_only = self.speaker.layout.copies[grounds[0].card] == 1
            absent = f"{card} is not there" if is_only else f"there is no {self.speaker.name(grounds[0].card)} there"
            return f"{me} can see {places[0]}, and {f'{card} is there' if least else absent}"
        return f"{me} can see {listing(places)}, and {listing([remark.text for remark in told.remarks])}"

    def _step(self, remarks: Sequence[Remark]) -> int:
        """The move that says most: the last that was observed, or else now."""
        telling = [
            remark.step for remark in remarks if remark.brief and remark.grounds and remark.step < self.speaker.last
        ]
        return max(telling, default=self.speaker.last)

    def _cells(self, group: Sequence[Inference], step: int) -> Cells:
        telling = [g.statement for one in group for g in one.grounds if g.basis in _SHOWN and g.cost > 0.1]
        statements = [*(one.claim for one in group), *telling]
        return self._lit([part for statement in statements for part in statement.inequalities()], step)

    def _lit(self, inequalities: Sequence[Inequality], step: int) -> Cells:
        cells = [self.speaker.piles.cells[count] for part in inequalities for count, _ in part.terms]
        real = self.speaker.view.game.layout.copies
        lit = [(place, card) for pile, card in cells if card in real for place in self._places(pile, step)]
        return tuple(dict.fromkeys(lit))

    def _places(self, pile: Pile, step: int) -> Iterator[str]:
        """Where a pile is to be looked for on the table after a step."""
        if pile.zone in self.speaker.layout.rows:
            row = self.speaker.piles.tables[step][pile.zone]
            yield f"{pile.zone}#{row.index(pile) + 1}" if pile in row else pile.zone
        else:
            yield from filter(None, [pile.zone] if pile.zone else [pile.source, pile.target])

    def _details(self, group: Sequence[Inference]) -> tuple[Reason, ...]:
        """Each clue and each move that the step stands on, as the game's log has it."""
        view, observed = self.speaker.view, self.speaker.piles.observed
        lines: dict[tuple[int, str], list[Inequality]] = {}
        for ground in (ground for one in group for ground in one.grounds):
            if ground.clue is not None:
                lines.setdefault(observed.clues[ground.clue], []).extend(ground.statement.inequalities())
        noted = {step for step, _ in lines}
        for ground in (ground for one in group for ground in one.grounds):
            if ground.basis in (Basis.MOVED, Basis.TAKEN, Basis.SHARED) and ground.step and ground.step not in noted:
                told = [line for line in view.game.tell(view.steps[ground.step - 1]) if not line.startswith("Its text")]
                lines.setdefault((ground.step, " ".join(told[:2])), []).extend(ground.statement.inequalities())
        return tuple(
            Reason(f"Step {step}: {line}" if step else line, step, self._lit(parts, step))
            for (step, line), parts in sorted(lines.items())
        )

    def _idea(self, last: Told) -> str:
        """The fullest telling that is still one short sentence."""
        if self._is_seen(last):
            return sentence(self._seen(last))
        ideas = list(self._refutations(last) if last.inferences[0].refuted else self._ideas(last))
        return sentence(next((idea for idea in ideas if _length(idea) <= LONGEST_IDEA), min(ideas, key=_length)))

    def _ideas(self, last: Told) -> Iterator[str]:
        briefs = _briefs(last)
        claims = [self._gist(one) for one in last.premises]
        if not briefs and not claims:
            yield f"{last.claim}, by the rules alone"
            return
        if len(last.premises) == 1 and claims[0] == last.premises[0].claim:
            (only,) = last.premises
            rest = f"and {_and(briefs)}, " if briefs else ""
            for causes in [*map(self._gist, only.premises), *_briefs(only)], [*map(self._gist, only.premises)]:
                if causes and not only.inferences[0].refuted:
                    yield f"{_and(causes)}, so {only.claim}; {rest}so {last.claim}"
        yield f"{_and([*claims, *briefs])}, so {last.claim}"
        if summary := self._summary(last):
            yield f"{summary}, so {last.claim}"
        if briefs[2:] and not claims:
            yield f"{briefs[0]}, and the moves since then lead to this: {last.claim}"

    def _gist(self, told: Told) -> str:
        """A premise as the key idea says it. Cards that are all in sight are said by those that are left."""
        speaker = self.speaker
        grounds = [ground for one in told.inferences for ground in one.grounds]
        gone = {ground.card for ground in grounds}
        zones = {ground.pile.zone for ground in grounds if ground.pile}
        is_counted_out = {ground.basis for ground in grounds} == {Basis.COPIES, Basis.SIGHT} and not told.premises
        if is_counted_out and all(None in speaker.layout.viewers[zone] for zone in zones):
            left = [card for card in speaker.layout.kinds(min(zones)) if card not in gone]
            if len(left) < len(gone) and all(
                part.least == 0 for i in told.inferences for part in i.claim.inequalities()
            ):
                return f"only {listing([speaker.every(card) for card in left])} are left"
        return told.claim

    def _summary(self, last: Told) -> str:
        """What a long step comes to."""
        speaker = self.speaker
        counting = [g for one in last.inferences for g in one.grounds if g.basis in (Basis.COPIES, Basis.SIZE)]
        for ground in counting[:1]:
            is_all = next(ground.statement.inequalities()).least > 0
            if ground.basis is Basis.COPIES:
                cards = speaker.every(ground.card)
                cards = cards if speaker.layout.copies[ground.card] == 1 else f"the {cards}"
                return f"no other place has room for {cards}" if is_all else f"{cards} can be placed elsewhere"
            if ground.pile:
                place = speaker.noun(ground.pile)
                return f"too few other cards can be in {place}" if is_all else f"other cards fill {place}"
        sums = [remark.text for remark in last.remarks if not remark.grounds and remark.step == RULES]
        return _and(sums)

    def _refutations(self, last: Told) -> Iterator[str]:
        refuted = last.inferences[0].refuted
        assert refuted
        opening = f"if {as_if(self.speaker.statement(refuted.statement))}"
        following = [one.claim for one in last.premises if refuted in one.inferences[0].suppositions]
        standing = [one.claim for one in last.premises if refuted not in one.inferences[0].suppositions]
        against = [*standing, *_briefs(last)]
        if following and against:
            yield f"{opening}, it would follow that {_and(following)}, but {_and(against)}"
        elif following:
            yield f"{opening}, it would follow that {_and(following)}, which can't be"
        else:
            yield f"{opening}, it could not be that {_and(against)}"
        cards = {ground.card for one in last.inferences for ground in one.grounds if ground.card}
        counted = listing([self.speaker.every(card) for card in self.speaker.ordered(cards)][:3])
        yield f"{opening}, {f'the count of {counted} would not come out' if counted else 'the clues would clash'}"


_SHOWN = (Basis.SIGHT, Basis.CLUE, Basis.TEST, Basis.SHARED)


def _ancestors(inference: Inference) -> set[Inference]:
    found = list(inference.premises)
    for premise in found:
        found += [earlier for earlier in premise.premises if earlier not in found]
    return set(found)


def _is_sum(fact: Fact | None) -> bool:
    atoms = [part for part in fact.walk() if isinstance(part, AtLeast)] if fact is not None else []
    return any(abs(weight) > 1 for atom in atoms for _, _, weight in atom.terms)


def _briefs(told: Told) -> list[str]:
    return [remark.brief for remark in told.remarks if remark.brief]


def _and(clauses: Sequence[str]) -> str:
    """Clauses in a list. They often hold lists themselves, so the last "and" has a comma."""
    return f"{', '.join(clauses[:-1])}, and {clauses[-1]}" if clauses[1:] else "".join(clauses)


def _length(*texts: str) -> int:
    return sum(len(text.split()) for text in texts)
