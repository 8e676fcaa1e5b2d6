"""The key idea of an argument: the fullest telling of its last step that is still one short sentence."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tablekit.core.narration import sentence
from tablekit.core.seating import listing
from tablekit.knowledge.proof.grounds import Basis, Ground
from tablekit.knowledge.proof.inferences import Inference
from tablekit.knowledge.proof.telling.clauses import Speaker
from tablekit.knowledge.proof.telling.evidence import RULES, Remark
from tablekit.language.tenses import as_if

LONGEST_IDEA = 42


@dataclass
class Told:
    """Inferences of one kind that are told as one step."""

    inferences: list[Inference]
    remarks: list[Remark]
    claim: str
    premises: list[Told]
    number: int

    @property
    def grounds(self) -> list[Ground]:
        return [ground for inference in self.inferences for ground in inference.grounds]

    @property
    def briefs(self) -> list[str]:
        return list(dict.fromkeys(remark.brief for remark in self.remarks if remark.brief))


def key_idea(speaker: Speaker, last: Told) -> str:
    ideas = list(_refutations(speaker, last) if last.inferences[0].refuted else _ideas(speaker, last))
    return sentence(next((idea for idea in ideas if length(idea) <= LONGEST_IDEA), min(ideas, key=length)))


def length(*texts: str) -> int:
    return sum(len(text.split()) for text in texts)


def _ideas(speaker: Speaker, last: Told) -> Iterator[str]:
    """From the fullest to the barest."""
    claims = [_gist(speaker, premise) for premise in last.premises]
    if not last.briefs and not claims:
        yield f"{last.claim}, by the rules alone"
        return
    if len(claims) == 1 and claims[0] == last.premises[0].claim and not last.premises[0].inferences[0].refuted:
        (only,) = last.premises
        if causes := [*(_gist(speaker, premise) for premise in only.premises), *only.briefs]:
            if last.briefs:
                yield f"{_so(causes, only.claim)}; and {_so(last.briefs, last.claim)}"
            else:
                yield f"{_so(causes, only.claim)}, and so {last.claim}"
    is_absent = all(part.least == 0 for one in last.inferences for part in one.claim.inequalities())
    is_followed = any(ground.basis is Basis.MOVED for remark in last.remarks for ground in remark.grounds)
    if is_absent and is_followed and not claims and (trace := _trace(speaker, last)):
        yield _so([trace], last.claim)
    yield _so([*claims, *last.briefs], last.claim)
    for summary in _summaries(speaker, last):
        if claims and not any(claim in summary for claim in claims):
            yield _so([*claims, summary], last.claim)
        yield _so([summary], last.claim)


def _gist(speaker: Speaker, told: Told) -> str:
    """A premise as the key idea says it. Cards that are all in sight are said by those that are left."""
    gone = {ground.card for ground in told.grounds}
    zones = {ground.pile.zone for ground in told.grounds if ground.pile}
    is_counted_out = {ground.basis for ground in told.grounds} == {Basis.COPIES, Basis.SIGHT} and not told.premises
    is_absent = all(part.least == 0 for one in told.inferences for part in one.claim.inequalities())
    if is_counted_out and is_absent and all(None in speaker.layout.viewers[zone] for zone in zones):
        left = [card for card in speaker.layout.kinds(min(zones)) if card not in gone]
        if len(left) < len(gone):
            return f"only {listing([speaker.every(card) for card in left])} are left"
    return told.claim


def _summaries(speaker: Speaker, last: Told) -> Iterator[str]:
    """What a long step comes to."""
    sums = [remark.text for remark in last.remarks if not remark.grounds and remark.step == RULES]
    if any(" count" in text for text in sums):
        yield _and(sums)
    if trace := _trace(speaker, last):
        yield trace
    for ground in last.grounds:
        is_all = next(ground.statement.inequalities(), (0, 0))[1] > 0
        if ground.basis is Basis.COPIES:
            is_one = speaker.layout.copies[ground.card] == 1
            cards = speaker.one(ground.card) if is_one else f"the {speaker.every(ground.card)}"
            elsewhere = f"{cards} must be elsewhere" if is_one else f"too many of {cards} must be elsewhere"
            yield f"every other place is ruled out for {cards}" if is_all else elsewhere
        elif ground.basis is Basis.SIZE and ground.pile and (is_all or ground.pile.size > 1):
            place = speaker.noun(ground.pile)
            if ground.pile.size == 1:
                yield f"every other card is ruled out for {place}"
            else:
                yield f"too few other cards can be in {place}" if is_all else f"other cards fill {place}"
        elif ground.basis in (Basis.KIT, Basis.TEST):
            yield next((remark.text for remark in last.remarks if ground in remark.grounds), "the clues settle it")


def _trace(speaker: Speaker, last: Told) -> str:
    """Where a card was seen, and where it can have gone."""
    moves = [ground.pile for ground in last.grounds if ground.basis is Basis.MOVED and ground.pile]
    counts = {count for inference in last.inferences for count in inference.counts}
    cells = [speaker.piles.cells[count] for count in counts]
    cards = {card for _, card in cells}
    is_counting = any(
        ground.basis in (Basis.KIT, Basis.COPIES) or (ground.basis is Basis.SIZE and ground.cost >= 1)
        for ground in last.grounds
    )
    if not moves or len(cards) > 1 or is_counting:
        return ""
    card = speaker.one(cards.pop())
    is_there = all(part.least > 0 for inference in last.inferences for part in inference.claim.inequalities())
    seen = [one.brief for one in last.remarks if one.brief and any(g.basis is not Basis.MOVED for g in one.grounds)]
    anchors = seen[:1] or [premise.claim for premise in last.premises[:1]]
    if not is_there:
        places = listing(sorted({speaker.noun(pile) for pile, _ in cells}), "or")
        return _and([*anchors, f"no move can have brought {card} to {places}"])
    stops = [pile.zone for pile in sorted(moves, key=lambda pile: pile.since) if pile.zone]
    route = [speaker.words.holder(zone) for zone in dict.fromkeys(stops)]
    if len(route) == 1:
        return _and([*anchors, f"none of the cards that have left {speaker.zone(stops[0])} since can be {card}"])
    return _and([*anchors, f"{card} can only have passed between {listing(route)} since"])


def _refutations(speaker: Speaker, last: Told) -> Iterator[str]:
    refuted = last.inferences[0].refuted
    assert refuted
    opening = f"if {as_if(speaker.statement(refuted.statement))}"
    following = [one.claim for one in last.premises if refuted in one.inferences[0].suppositions]
    against = [one.claim for one in last.premises if refuted not in one.inferences[0].suppositions] + last.briefs
    for ground in last.grounds:
        is_all = next(ground.statement.inequalities(), (0, 0))[1] > 0
        if ground.basis is Basis.COPIES and len(last.premises) > 1:
            copies = speaker.layout.copies[ground.card]
            cards = speaker.one(ground.card) if copies == 1 else f"all the {speaker.every(ground.card)}"
            too_many = f"have to be more than {speaker.words.copies(ground.card, copies)}"
            yield f"{opening}, there would {f'be no place left for {cards}' if is_all else too_many}"
        elif ground.basis is Basis.SIZE and ground.pile and ground.pile.size > 1:
            yield f"{opening}, too {'few' if is_all else 'many'} cards would be left for {speaker.noun(ground.pile)}"
    if following and against:
        yield f"{opening}, it would follow that {_and(following)}; but {_and(against)}"
        yield f"{opening}, it would follow that {_and(following)}, which can't be"
    elif following:
        yield f"{opening}, it would follow that {_and(following)}, which can't be"
    else:
        yield f"{opening}, it could not be that {_and(against)}"
    counted = [speaker.every(card) for card in speaker.ordered(ground.card for ground in last.grounds)]
    if last.briefs:
        yield f"{opening}, it could not be that {last.briefs[0]}"
    clash = f"the count of {listing(counted[:3])} would not come out" if counted else "the clues would clash"
    yield f"{opening}, {clash}"


def _so(causes: Sequence[str], claim: str) -> str:
    joined = _and(causes)
    return f"{joined}{';' if '; ' in joined else ','} so {claim}"


def _and(clauses: Sequence[str]) -> str:
    """Clauses in a list, with semicolons between them if they hold lists themselves."""
    mark = ";" if len(clauses) > 2 and any(", " in clause for clause in clauses) else ","
    return f"{f'{mark} '.join(clauses[:-1])}{mark} and {clauses[-1]}" if clauses[1:] else "".join(clauses)
