"""The key idea of an argument: the fullest telling of its last step that is still one short sentence."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tablekit.core.narration import sentence
from tablekit.core.seating import listing
from tablekit.knowledge.proof.grounds import Basis, Ground, Statement
from tablekit.knowledge.proof.inferences import Inference
from tablekit.knowledge.proof.telling.clauses import Speaker
from tablekit.knowledge.proof.telling.remarks import RULES, Remark, number_in
from tablekit.language.tenses import as_if

SHORT_IDEA = 24
LONGEST_IDEA = 34


@dataclass
class ToldStep:
    """Inferences of one kind that are told as one step."""

    inferences: list[Inference]
    remarks: list[Remark]
    claim: str
    premises: list[ToldStep]
    number: int

    @property
    def grounds(self) -> list[Ground]:
        return [ground for inference in self.inferences for ground in inference.grounds]

    @property
    def briefs(self) -> list[str]:
        return list(dict.fromkeys(remark.brief for remark in self.remarks if remark.brief))


def key_idea(speaker: Speaker, last: ToldStep) -> str:
    ideas = list(_refutations(speaker, last) if last.inferences[0].refuted else _ideas(speaker, last))
    return sentence(next((idea for idea in ideas if length(idea) <= LONGEST_IDEA), min(ideas, key=length)))


def length(*texts: str) -> int:
    return sum(len(text.split()) for text in texts)


def _ideas(speaker: Speaker, last: ToldStep) -> Iterator[str]:
    """From the fullest to the barest."""
    claims = [_gist(speaker, premise) for premise in last.premises]
    if not last.briefs and not claims:
        yield f"{last.claim}, by the rules alone"
        return
    if len(claims) == 1 and claims[0] == last.premises[0].claim and not last.premises[0].inferences[0].refuted:
        (only,) = last.premises
        if causes := [*(_gist(speaker, premise) for premise in only.premises), *only.briefs]:
            chain = f"{_so(causes, only.claim)}; and {_so(last.briefs, last.claim)}"
            if last.briefs and length(chain) <= SHORT_IDEA:
                yield chain
    if not last.briefs:
        # The last step only gathers its premises, so the idea is in them.
        deeper = [_gist(speaker, one) for told in last.premises for one in told.premises if one not in last.premises]
        if causes := list(dict.fromkeys([*deeper, *(brief for told in last.premises for brief in told.briefs)])):
            yield _so(causes, last.claim)
    is_absent = all(part.least == 0 for one in last.inferences for part in one.claim.inequalities())
    is_followed = any(ground.basis is Basis.MOVED for remark in last.remarks for ground in remark.grounds)
    if is_absent and is_followed and not claims and (trace := _trace(speaker, last)):
        yield _so([trace], last.claim)
    # Of a search through every place, what the moves and answers showed is the news.
    is_search = any(ground.basis is Basis.COPIES and number_in(ground) > 0 for ground in last.grounds)
    news = [one.brief for one in last.remarks if any(ground.basis is Basis.TEST for ground in one.grounds)]
    if is_search and news and length(*claims, *last.briefs, last.claim) > SHORT_IDEA:
        yield f"{_and([*news, *claims, 'no other place is left'])}, so {last.claim}"
    yield _so([*claims, *last.briefs], last.claim)
    for summary in _summaries(speaker, last):
        if claims and not any(claim in summary for claim in claims):
            yield _so([*claims, summary], last.claim)
        yield _so([summary], last.claim)


def _gist(speaker: Speaker, told: ToldStep) -> str:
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


def _summaries(speaker: Speaker, last: ToldStep) -> Iterator[str]:
    """What a long step comes to."""
    sums = [remark.text for remark in last.remarks if not remark.grounds and remark.step == RULES]
    if any(" count" in text for text in sums):
        yield _and(sums)
    if trace := _trace(speaker, last):
        yield trace
    rules = [remark.brief for remark in last.remarks if remark.step >= RULES and remark.brief]
    if len({ground.card for ground in last.grounds if ground.basis is Basis.COPIES}) > 1:
        tests = [one.brief for one in last.remarks if any(ground.basis is Basis.TEST for ground in one.grounds)]
        yield _and(list(dict.fromkeys(_trimmed([*tests, *rules]))))
    for ground in last.grounds:
        is_all = number_in(ground) > 0
        if ground.basis is Basis.COPIES:
            is_one = speaker.layout.copies[ground.card] == 1
            cards = speaker.one(ground.card) if is_one else f"the {speaker.every(ground.card)}"
            elsewhere = f"{cards} must be elsewhere" if is_one else f"{cards} are accounted for elsewhere"
            yield f"every other place is ruled out for {cards}" if is_all else elsewhere
        elif ground.basis is Basis.SIZE and ground.pile and (is_all or ground.pile.size > 1):
            place = speaker.noun(ground.pile)
            if ground.pile.size == 1:
                yield f"every other card is ruled out for {place}"
            else:
                yield f"too few other cards can be in {place}" if is_all else f"other cards fill {place}"
        elif ground.basis in (Basis.KIT, Basis.TEST):
            yield next((remark.text for remark in last.remarks if ground in remark.grounds), "the clues settle it")


def _trace(speaker: Speaker, last: ToldStep) -> str:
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
    looks = [one for one in last.remarks if one.brief and any(g.basis is not Basis.MOVED for g in one.grounds)]
    if not is_there:
        places = listing(sorted({speaker.noun(pile) for pile, _ in cells}), "or")
        anchors = [one.brief for one in looks[:1]] or [premise.claim for premise in last.premises[:1]]
        return _and([*anchors, f"no move can have brought {card} to {places}"])
    found = [one for one in looks if any(_is_lower(ground.statement) for ground in one.grounds)]
    anchors = [told.claim for told in last.premises if all(_is_lower(one.claim) for one in told.inferences)]
    anchors = [one.brief for one in found[:1]] or anchors[:1]
    stops = [pile.zone for pile in sorted(moves, key=lambda pile: pile.since)] + [pile.zone for pile, _ in cells]
    route = [speaker.words.holder(zone) for zone in dict.fromkeys(stops) if zone]
    if len(route) == 1 and not all(
        pile.parts[-1][0].zone in ("", pile.zone) or pile.parts[-1][1] < 0 for pile in moves
    ):
        return ""
    if len(route) == 1:
        return _and([*anchors, f"none of the cards that have left {speaker.zone(stops[0])} since can be {card}"])
    dead_ends = [one.brief for one in looks if one not in found and one.brief == one.text]
    return _and([*anchors, f"it can only have passed between {listing(route)} since", *dead_ends])


def _is_lower(statement: Statement) -> bool:
    return all(part.least > 0 for part in statement.inequalities())


def _refutations(speaker: Speaker, last: ToldStep) -> Iterator[str]:
    refuted = last.inferences[0].refuted
    assert refuted
    opening = f"if {as_if(speaker.supposition(refuted.statement))}"
    following = [one.claim for one in last.premises if refuted in one.inferences[0].suppositions]
    against = [one.claim for one in last.premises if refuted not in one.inferences[0].suppositions] + last.briefs
    for ground in last.grounds:
        is_all = number_in(ground) > 0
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
        tests = [one.brief for one in last.remarks if any(ground.basis is Basis.TEST for ground in one.grounds)]
        yield f"{opening}, it could not be that {_and(_trimmed(tests) if tests else against)}"
    counted = [speaker.every(card) for card in speaker.ordered(ground.card for ground in last.grounds)]
    if last.briefs:
        yield f"{opening}, it could not be that {last.briefs[0]}"
    clash = f"the count of {listing(counted[:3])} would not come out" if counted else "the clues would clash"
    yield f"{opening}, {clash}"


def _so(causes: Sequence[str], claim: str) -> str:
    """Causes and what follows. If that is long, the causes lose their steps and the rules quoted in brackets."""
    causes = [cause for cause in causes if " is " not in cause or cause.replace(" is ", " is the only ") not in causes]
    if len(causes) > 1 and length(*causes, claim) > SHORT_IDEA:
        causes = _trimmed(causes)
    joined = _and(causes)
    return f"{joined}{';' if '; ' in joined or ': ' in joined else ','} so {claim}"


def _trimmed(causes: Sequence[str]) -> list[str]:
    """Players who did the same are then named together: "p1 and p3 signalled"."""
    doers: dict[str, list[str]] = {}
    for cause in causes:
        bare = re.sub(r" \([^)]{5,}[a-z]\)| \(steps? \d+[^)]*\)", "", cause)
        if sum("step " in other for other in causes) > 1 and re.match(
            r"at steps? [\d, and]+ p\d+ (?!held|saw|had no)", bare
        ):
            bare = re.sub(r"^at steps? [\d, and]+ (?=p\d)", "", bare)
        found = re.fullmatch(r"(p\d+) (\w+ed\b.*|gave .*)", bare)
        doers.setdefault(found[2] if found else bare, []).extend([found[1]] if found else [])
    return [f"{listing(list(dict.fromkeys(who)))} {deed}".strip() for deed, who in doers.items()]


def _and(clauses: Sequence[str]) -> str:
    """Clauses in a list, with semicolons between them if they hold lists themselves."""
    mark = ";" if len(clauses) > 2 and any(", " in clause for clause in clauses) else ","
    return f"{f'{mark} '.join(clauses[:-1])}{mark} and {clauses[-1]}" if clauses[1:] else "".join(clauses)
