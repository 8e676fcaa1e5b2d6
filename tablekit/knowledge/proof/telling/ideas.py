"""The key idea of an argument: the fullest telling of its last step that is still one short sentence."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tablekit.core.narration import sentence
from tablekit.core.seating import listing
from tablekit.knowledge.proof.grounds import Basis, Ground, Inequality, Statement
from tablekit.knowledge.proof.inferences import Inference
from tablekit.knowledge.proof.piles import Pile
from tablekit.knowledge.proof.telling.clauses import Speaker
from tablekit.knowledge.proof.telling.remarks import RULES, Remark, Shown, bounds_of, number_in
from tablekit.language.tenses import as_if
from tablekit.language.wording import in_letters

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
    tally: str = ""
    """What the step's count comes to, if it argues by elimination."""

    @property
    def is_absence(self) -> bool:
        """Does it claim "none", and not some other bound?"""
        return all(part.least == 0 for part in _claims(self))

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
    if last.tally:
        is_by_size = any(ground.basis is Basis.SIZE and number_in(ground) > 0 for ground in last.grounds)
        yield _so([last.tally, *(last.briefs if is_by_size else ())], last.claim)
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
    is_followed = any(ground.basis is Basis.MOVED for remark in last.remarks for ground in remark.grounds)
    if last.is_absence and is_followed and not claims and (trace := _trace(speaker, last)):
        yield _so([trace], last.claim)
    # Of a search through every place, what the moves and answers showed is the news.
    is_search = {number_in(one) for one in last.grounds if one.basis is Basis.COPIES and number_in(one) > 0} == {1}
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
    if is_counted_out and told.is_absence and all(None in speaker.layout.viewers[zone] for zone in zones):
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
    claimed = {speaker.piles.cells[count][1] for one in last.inferences for count in one.counts}
    for ground in last.grounds:
        is_all = number_in(ground) > 0
        if ground.basis is Basis.COPIES and ground.card in claimed:
            cards = speaker.every(ground.card)
            if speaker.layout.copies[ground.card] == 1:
                yield f"every other place is ruled out for {cards}" if is_all else f"{cards} must be elsewhere"
            elif is_all:
                yield f"the other places can't hold all the {cards}"
            else:
                yield f"{'' if last.is_absence else 'enough of '}the {cards} are accounted for elsewhere"
        elif ground.basis is Basis.SIZE and ground.pile and (is_all or ground.pile.size > 1):
            place = speaker.noun(ground.pile)
            if ground.pile.size == 1:
                yield f"every other card is ruled out for {place}"
            elif is_all:
                yield f"too few other cards can be in {place}"
            else:
                yield f"other cards fill {'' if last.is_absence else 'enough of '}{place}"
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
    (traced,) = cards
    card = speaker.one_plain(traced)
    shown = Shown(speaker.piles, last.inferences)
    came, left = (_moved(moves, traced, sign) for sign in (1, -1))
    is_there = all(part.least > 0 for inference in last.inferences for part in inference.claim.inequalities())
    looks = [one for one in last.remarks if one.brief and any(g.basis is not Basis.MOVED for g in one.grounds)]
    if not is_there:
        stated = [*bounds_of(last.grounds), *(part for one in last.premises for part in _claims(one))]
        arrivals = [part for part, zone in came.items() if zone in {pile.zone for pile, _ in cells}]
        if not last.is_absence or any(part.least for part in stated) or any(shown.most(p, traced) for p in arrivals):
            return ""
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
    gone = [part for part in left if part not in came and part not in {pile for pile, _ in cells}]
    lost = sum(shown.most(part, traced) for part in gone)
    if len(route) == 1:
        share = f"at most {in_letters(lost)}" if lost else "none"
        which = card if lost < 2 else speaker.every(traced)
        return _and([*anchors, f"{share} of the cards that have left {speaker.zone(stops[0])} since can be {which}"])
    if lost:
        return ""
    dead_ends = [one.brief for one in looks if one not in found and one.brief == one.text]
    return _and([*anchors, f"it can only have passed between {listing(route)} since", *dead_ends])


def _moved(piles: Sequence[Pile], card: str, sign: int) -> dict[Pile, str]:
    """The cards that came to make these piles, by sign 1, or that left, by -1, each with the zone."""
    return {pile.parts[-1][0]: pile.zone for pile in piles if pile.parts[-1][1] == sign and card in pile.counts}


def _claims(told: ToldStep) -> list[Inequality]:
    return [part for one in told.inferences for part in one.claim.inequalities()]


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
            if following and against and not is_all:
                yield f"{opening}, it would follow that {_and(following)}; but {_and(against)}"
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
