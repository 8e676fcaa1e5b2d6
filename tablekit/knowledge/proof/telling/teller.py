"""Tells an inference as numbered steps. Inferences of one kind become one step, and suppositions nest."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from tablekit.core.narration import sentence
from tablekit.core.protocol import seat_name
from tablekit.core.seating import listing
from tablekit.knowledge.proof.grounds import Basis, Ground, Inequality
from tablekit.knowledge.proof.inferences import Inference
from tablekit.knowledge.proof.piles import Pile
from tablekit.knowledge.proof.steps import Argument, Cells, Reason, happening
from tablekit.knowledge.proof.telling import moves, rules, seen
from tablekit.knowledge.proof.telling.clauses import Speaker
from tablekit.knowledge.proof.telling.ideas import ToldStep, key_idea, length
from tablekit.knowledge.proof.telling.remarks import RULES, Citations, Remark
from tablekit.knowledge.proof.telling.sums import added_up, is_sum
from tablekit.knowledge.proof.telling.tallies import tally
from tablekit.language.wording import in_words

REMARKS = (
    seen.counted_out,
    seen.in_sight,
    seen.seen_by_others,
    moves.other_cards,
    seen.never_shown,
    seen.looks,
    seen.tests,
    moves.shifts,
    moves.unseen_cards,
    rules.starting_cards,
    rules.sizes,
    rules.copies,
    rules.lack_of_room,
    moves.emptied,
    moves.nothing_else,
)
"""Each says the grounds of its kind that those before it have left."""
ONE_BREATH = 30
"""The words that one sentence of a step may have."""
LIGHT = 0.1
"""The cost of a ground that hardly needs saying."""


def tell(speaker: Speaker, inference: Inference, conclusion: str = "", knowers: Sequence[int | None] = ()) -> Argument:
    """For an argument that some `knowers` can follow too, the `conclusion` that they know replaces the last claim."""
    return Teller(speaker, inference, conclusion, knowers).argument()


class Teller:
    """Writes the steps of one argument, each after those that it cites."""

    def __init__(self, speaker: Speaker, final: Inference, conclusion: str, knowers: Sequence[int | None]) -> None:
        self.speaker = speaker
        self.final = final
        self.conclusion = conclusion
        self.knowers = knowers
        self.steps: list[Reason] = []
        self._told: dict[Inference, ToldStep] = {}
        self._supposed: list[Ground] = []
        self._said_supposed = 0

    def argument(self) -> Argument:
        last = self._tell(self._last_step(), is_last=True)
        if self._is_seen(last):
            return Argument(self.steps[0].sentence, tuple(self.steps))
        idea = key_idea(self.speaker, last)
        if len(self.steps) == 1 and all(remark.text.lower() in idea.lower() for remark in last.remarks):
            self.steps[0] = replace(self.steps[0], sentence=idea)
        return Argument(idea, tuple(self.steps))

    def _last_step(self) -> list[Inference]:
        """A conclusion that only gathers claims of one kind is told with them."""
        final = self.final
        is_gathering = not final.grounds and not final.refuted and not is_sum(final.fact)
        gathered = {count for premise in final.premises for count in premise.counts}
        if is_gathering and gathered == final.counts and len(self._alike(final.premises)) == 1:
            return final.premises
        return [final]

    def _alike(self, inferences: Iterable[Inference]) -> list[list[Inference]]:
        """Those still untold, in groups of one kind. Those that build on the least come first."""
        groups: dict[object, list[Inference]] = {}
        for inference in sorted(inferences, key=lambda one: one.height):
            if inference not in self._told:
                groups.setdefault(_kind(inference), []).append(inference)
        return list(groups.values())

    def _tell_all(self, inferences: Sequence[Inference]) -> None:
        while groups := self._alike(inferences):
            group = groups[0]
            if not group[0].premises and Basis.COPIES in group[0].bases:
                # Cards are counted out all at once, wherever the argument will need them.
                group = next(alike for alike in self._alike(self.final.ancestors()) if group[0] in alike)
            self._tell(group)

    def _tell(self, group: list[Inference], is_last: bool = False) -> ToldStep:
        refuted = group[0].refuted
        if refuted:
            outside = [one for one in group[0].ancestors() if set(one.suppositions) <= set(self._supposed)]
            self._tell_all([one for one in outside if not any(one in other.premises for other in outside)])
            self._supposed.append(refuted)
        premises = list(dict.fromkeys(premise for inference in group for premise in inference.premises))
        self._tell_all(premises)
        cited = {self._told[premise].number: self._told[premise] for premise in premises}
        remarks = Citations(self.speaker, group).remarks(REMARKS)
        step = self._step(remarks)
        if is_last:
            closing = *added_up(self.speaker, self.final), *self._no_cards(), *self._seen_too()
            remarks += [Remark.of(RULES, text) for text in closing]
        claim = self._claim(group, step, is_last)
        counted = tally(self.speaker, group)
        if any(counted in one.claim for one in cited.values()) or counted == claim:
            counted = ""
        earlier = [cited[number] for number in sorted(cited)]
        told = ToldStep(group, remarks, claim, earlier, len(self.steps) + 1, counted)
        self._told |= dict.fromkeys(group, told)
        supposing = [self.speaker.supposition(ground.statement) for ground in self._supposed[self._said_supposed :]]
        opening = f"Suppose that {', and also that '.join(supposing)}. " if supposing else ""
        if refuted:
            self._supposed.pop()
        self._said_supposed = len(self._supposed)
        logic = (*group, self.final) if is_last and self.final not in group else tuple(group)
        cells = self._cells(group, step)
        words = (opening + self._sentence(told)).replace("..", ".")
        self.steps.append(
            Reason(words, step, cells, tuple(sorted(cited)), self._details(group), len(self._supposed), logic)
        )
        return told

    def _claim(self, group: Sequence[Inference], step: int, is_last: bool) -> str:
        fact = self.final.fact if is_last else group[0].fact if len(group) == 1 else None
        if is_last and self.conclusion:
            return self.conclusion
        if fact is not None:
            return in_words(fact, self.speaker.view.game)
        if all(isinstance(one.claim, Inequality) for one in group):
            return listing(self.speaker.claims([part for one in group for part in one.claim.inequalities()], step))
        return listing([self.speaker.statement(one.claim, step) for one in group])

    def _no_cards(self) -> Iterator[str]:
        zones = () if self.final.fact is None or is_sum(self.final.fact) else self.final.fact.zones
        for zone in zones:
            if not self.speaker.view.size(zone):
                yield f"there is no {'' if '#' in zone else 'card in '}{self.speaker.zone(zone)}"

    def _seen_too(self) -> Iterator[str]:
        """That the knowers saw what the argument uses, unless its last step says just that."""
        who = listing([seat_name(seat) for seat in self.knowers])
        if len(self.knowers) == self.speaker.view.game.players > 2:
            who = "everyone"
        if self.knowers and not (Basis.SHARED in self.final.bases and len(self.final.premises) <= 1):
            yield f"{who} saw all of that{' together' if self.knowers[1:] else ' too'}"

    # Sentences

    def _sentence(self, told: ToldStep) -> str:
        texts = [remark.text for remark in told.remarks]
        cited = listing([f"({one.number})" for one in told.premises])
        if told.inferences[0].refuted:
            if texts:
                return f"But {_joined(texts)}. That can't be{f', given {cited}' if cited else ''}. So {told.claim}."
            if told.inferences[0].refuted in told.grounds:
                return (
                    f"But {cited} {'go' if told.premises[1:] else 'goes'} against what was supposed. So {told.claim}."
                )
            return f"But {cited} can't {'all' if told.premises[2:] else 'both'} be true. So {told.claim}."
        if self._is_seen(told):
            return sentence(self._seen(told))
        claim = self._in_short(told)
        if texts and told.tally:
            opening = f"With {cited}, that" if cited else "That"
            return f"{sentence(_joined(texts))} {opening} means that {told.tally}. So {claim}."
        if not texts:
            return sentence(f"by {cited}, {claim}" if cited else f"{claim}, by the rules alone")
        if cited:
            return f"{sentence(_joined(texts))} With {cited}, that means that {claim}."
        if len(texts) <= 2 and length(*texts, claim) <= ONE_BREATH:
            return sentence(f"{', and '.join(texts)}, so {claim}")
        return f"{sentence(_joined(texts))} So {claim}."

    def _in_short(self, told: ToldStep) -> str:
        """A long list of cards that were just counted out is not said again."""
        cells = [self.speaker.piles.cells[count] for one in told.inferences for count in one.counts]
        piles = {pile for pile, _ in cells}
        is_counted_out = all(one.bases == {Basis.COPIES, Basis.SIGHT} and not one.premises for one in told.inferences)
        is_absent = all(part.least == 0 for one in told.inferences for part in one.claim.inequalities())
        cards = {card for _, card in cells}
        is_same_list = len(cards) > 2 and len(set(cells)) == len(cards) * len(piles)
        if is_counted_out and is_absent and is_same_list and " only " not in told.claim:
            return f"none of them is in {listing(sorted(map(self.speaker.noun, piles)), 'or')}"
        return told.claim

    def _is_seen(self, told: ToldStep) -> bool:
        """Is the claim no more than what is in sight?"""
        grounds = told.grounds
        is_in_sight = all(ground.basis is Basis.SIGHT and ground.pile and ground.pile.now for ground in grounds)
        is_more = self.knowers or told.premises or any(is_sum(one.fact) for one in told.inferences)
        return bool(grounds) and is_in_sight and not is_more

    def _seen(self, told: ToldStep) -> str:
        speaker = self.speaker
        me = seat_name(speaker.view.seat)
        piles = [ground.pile for ground in told.grounds if ground.pile]
        places = listing(list(dict.fromkeys(speaker.zone(pile.zone).replace(f"{me}'s", "their own") for pile in piles)))
        first = told.grounds[0]
        least = next(first.statement.inequalities()).least
        if len(told.grounds) > 1 or least not in (0, 1):
            return f"{me} can see {places}, and {listing([remark.text for remark in told.remarks])}"
        if speaker.words.is_one_card(piles[0].now):
            return f"{me} can see {places}, and {told.claim}"
        if least or speaker.layout.copies[first.card] == 1:
            return f"{me} can see {places}, and {speaker.one(first.card)} is {'' if least else 'not '}there"
        return f"{me} can see {places}, and there is no {speaker.name(first.card)} there"

    # What a screen shows

    def _step(self, remarks: Sequence[Remark]) -> int:
        """The move that says most: the last that was observed, or else now."""
        last = self.speaker.last
        return max((one.step for one in remarks if one.brief and one.grounds and one.step < last), default=last)

    def _cells(self, group: Sequence[Inference], step: int) -> Cells:
        shown = Basis.SIGHT, Basis.CLUE, Basis.TEST, Basis.SHARED
        grounds = [ground for one in group for ground in one.grounds if ground.basis in shown and ground.cost > LIGHT]
        statements = [*(one.claim for one in group), *(ground.statement for ground in grounds)]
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
        grounds = [ground for one in group for ground in one.grounds]
        clues = self.speaker.piles.observed.clues
        noted = {ground.step for ground in grounds if ground.clue is not None}
        lines: dict[tuple[int, str], list[Inequality]] = {}
        for ground in grounds:
            if ground.clue is not None:
                line = clues[ground.clue].sentence
            elif ground.basis in (Basis.MOVED, Basis.TAKEN, Basis.SHARED) and ground.step and ground.step not in noted:
                line = " ".join(happening(self.speaker.view, ground.step))
            else:
                continue
            lines.setdefault((ground.step, line), []).extend(ground.statement.inequalities())
        return tuple(
            Reason(f"Step {step}: {line}" if step else line, step, self._lit(parts, step))
            for (step, line), parts in sorted(lines.items())
        )


def _kind(inference: Inference) -> object:
    """Rules that count merge whatever they count. Traces merge only if they follow the same clues."""
    if inference.refuted:
        return inference
    counting = inference.bases & {Basis.COPIES, Basis.KIT}
    is_lower = all(weight > 0 for part in inference.claim.inequalities() for _, weight in part.terms)
    clues = frozenset(ground.step for ground in inference.grounds if ground.clue is not None and ground.cost > LIGHT)
    if counting and Basis.MOVED not in inference.bases and Basis.TEST not in inference.bases:
        clues = frozenset()
    return counting, is_lower, clues, inference.suppositions, Basis.SIZE in inference.bases, inference.height


def _joined(texts: Sequence[str]) -> str:
    if len(texts) == 2 and length(*texts) <= ONE_BREATH:
        return ", and ".join(texts)
    return " ".join([f"{texts[0].rstrip('.')}.", *map(sentence, texts[1:])]).removesuffix(".")
