"""Tells the grounds of an inference: what was seen, which cards moved, and which rules count. Like ones go together."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from tablekit.core.observer.constraints import BALLOTS, Limit
from tablekit.core.protocol import seat_name
from tablekit.core.seating import listing
from tablekit.knowledge.proof.grounds import Basis, Ground, Inequality
from tablekit.knowledge.proof.inferences import Inference
from tablekit.knowledge.proof.piles import Pile
from tablekit.knowledge.proof.telling.clauses import Speaker
from tablekit.language.tenses import as_clause, for_several, in_the_past
from tablekit.language.vocabulary import plural
from tablekit.language.wording import in_letters

MOST_LISTED = 3
"""More steps or moves than this are summed up, and left to the details."""
RULES = 10**6
"""The time of a clause that states a rule, which puts it after all that was seen."""


class Remark(NamedTuple):
    """One clause of a step. `brief` is what the key idea says of it, if anything."""

    step: int
    text: str
    brief: str
    grounds: Sequence[Ground]


def at_steps(steps: Iterable[int]) -> str:
    numbers = [str(step) for step in sorted(set(steps))]
    if len(numbers) > MOST_LISTED:
        return f"from step {numbers[0]} to step {numbers[-1]}"
    return f"at {'steps' if numbers[1:] else 'step'} {listing(numbers)}"


def _bounds(grounds: Iterable[Ground]) -> list[Inequality]:
    return [part for ground in grounds for part in ground.statement.inequalities()]


def _number(ground: Ground) -> int:
    """The copies that an observation puts in its pile, or the negative of the most that it allows."""
    return _bounds([ground])[0].least


def _merged(remarks: Sequence[Remark]) -> list[Remark]:
    """ "p0 has three cards" and "p0 has no pair" are said together."""
    merged: list[Remark] = []
    for remark in remarks:
        found = re.match(r"p\d+ has ", remark.text)
        if found and merged and merged[-1].text.startswith(found[0]):
            text = f"{merged[-1].text} and {remark.text.removeprefix(found[0])}"
            merged[-1] = Remark(remark.step, text, text, [*merged[-1].grounds, *remark.grounds])
        else:
            merged.append(remark)
    return merged


class Remarks:
    """The clauses for some inferences that are told as one step."""

    def __init__(self, speaker: Speaker, inferences: Sequence[Inference]) -> None:
        self.speaker = speaker
        self.observed = speaker.piles.observed
        self.me = seat_name(speaker.view.seat)
        self.grounds = list(dict.fromkeys(ground for inference in inferences for ground in inference.grounds))
        self.claimed = self._piles(part for inference in inferences for part in inference.claim.inequalities())
        premises = [premise for inference in inferences for premise in inference.premises]
        self.cited = self._piles(part for premise in premises for part in premise.claim.inequalities())
        self._leasts = {part.least > 0 for inference in inferences for part in inference.claim.inequalities()}
        self._told: set[Ground] = set()
        self._closed: set[str] = set()
        """The zones of which it has been said that nothing else came or went."""

    def all(self) -> list[Remark]:
        """In the order of the game, with the rules last."""
        remarks = []
        for kind in (
            self._counted_out,
            self._sights,
            self._passed,
            self._clues,
            self._tests,
            self._shifts,
            self._moves,
            self._rules,
            self._empty,
            self._nothing_else,
            self._unchanged,
        ):
            for remark in kind():
                remarks.append(remark)
                self._told.update(remark.grounds)
        once: dict[str, Remark] = {}
        for remark in remarks:
            earlier = once.get(remark.text, remark._replace(grounds=()))
            once[remark.text] = earlier._replace(grounds=[*earlier.grounds, *remark.grounds])
        return _merged(sorted(once.values(), key=lambda remark: remark.step))

    def _piles(self, inequalities: Iterable[Inequality]) -> set[Pile]:
        return {self.speaker.piles.cells[count][0] for part in inequalities for count, _ in part.terms}

    def _untold(self, *rules: Basis) -> list[Ground]:
        return [ground for ground in self.grounds if ground.basis in rules and ground not in self._told]

    def _counted_out(self) -> Iterator[Remark]:
        """Cards of which every copy is in sight."""
        speaker = self.speaker
        alike: dict[tuple[int, tuple[str, ...]], list[Ground]] = {}
        for rule in self._untold(Basis.COPIES):
            sights = [one for one in self._untold(Basis.SIGHT) if one.card == rule.card and one.pile and one.pile.now]
            sights = [one for one in sights if _number(one) > 0]
            if _number(rule) < 0 and sum(map(_number, sights)) == -_number(rule):
                places = tuple(speaker.noun(one.pile) for one in sights if one.pile)
                alike.setdefault((-_number(rule), places), []).extend([rule, *sights])
        if len(alike) > MOST_LISTED:
            grounds = [ground for some in alike.values() for ground in some]
            cards = listing([speaker.every(card) for card in speaker.ordered(ground.card for ground in grounds)])
            yield Remark(
                speaker.last, f"{self.me} can see every copy of {cards}", "the other cards are in sight", grounds
            )
            return
        for (copies, places), grounds in alike.items():
            names = [speaker.name(card) for card in speaker.ordered(ground.card for ground in grounds)]
            if copies > 1:
                cards = f"{'both' if copies == 2 else f'all {in_letters(copies)}'} {listing([*map(plural, names)])} are"
            else:
                cards = f"the only {listing(names)} {'are' if names[1:] else 'is'}"
            text = f"{cards} in {listing(places)}"
            yield Remark(speaker.last, text, text, grounds)

    def _sights(self) -> Iterator[Remark]:
        speaker = self.speaker
        ways = self._ways()
        played = [one for one in self._untold(Basis.CLUE) if one.pile and one.pile.now and one.pile not in ways]
        played = [
            one for one in played if one.pile and None in speaker.layout.viewers[one.pile.zone] and not _number(one)
        ]
        sights = self._untold(Basis.SIGHT) + played
        face_up = [one for one in sights if one.pile and one.pile.now and None in speaker.layout.viewers[one.pile.zone]]
        looked_for = {one.card for one in self.grounds if one.basis is Basis.COPIES and _number(one) > 0}
        nowhere = looked_for - {one.card for one in face_up if _number(one)}
        absent = [one for one in face_up if one.card in nowhere]
        if len({ground.pile for ground in absent}) > 1:
            text = f"no {listing([speaker.name(card) for card in speaker.ordered(one.card for one in absent)], 'or')}"
            yield Remark(speaker.last, f"{text} lies face up", "", absent)
            sights = [ground for ground in sights if ground not in absent]
        for pile in dict.fromkeys(one.pile for one in sights if one.pile and one.pile.now and one.pile.size == 1):
            if speaker.words.is_one_card(pile.now):
                (card,) = speaker.view.cards(pile.now)
                (text,) = speaker.claims([Inequality(((pile.counts[card], 1),), 1)])
                yield Remark(0, text, text, [one for one in sights if one.pile is pile])
                sights = [ground for ground in sights if ground.pile is not pile]
        for step in sorted({ground.step for ground in sights}):
            same = [ground for ground in sights if ground.step == step]
            for text in speaker.claims(_bounds(same)):
                yield Remark(step, text, text, same)
        for ground in self._untold(Basis.SHARED):
            yield self._shared(ground)

    def _shared(self, ground: Ground) -> Remark:
        assert ground.pile
        who = listing([seat_name(seat) for seat in ground.seats])
        pile = ground.pile
        if pile.now and set(ground.seats) <= self.speaker.layout.viewers[pile.zone]:
            text = f"{who} can see {self.speaker.noun(pile)}"
        elif pile.zone and (not pile.bundle or pile.now or ground.step > pile.since):
            text = f"at step {ground.step} {who} saw {self.speaker.words.place(pile.now or pile.zone)}"
        else:
            text = f"{who} saw {self.speaker.noun(pile)}"
        return Remark(ground.step, text, text, [ground])

    def _passed(self) -> Iterator[Remark]:
        """Cards that came or went and were not the one in question, since they were seen or a rule forbids it."""
        speaker = self.speaker
        ways = self._ways()
        alike: dict[tuple[str, int], list[Ground]] = {}
        for ground in self._untold(Basis.CLUE):
            is_forbidden = ground.limit is not None and not ground.limit.least and ground.pile not in self.claimed
            if is_forbidden and ground.pile not in ways and (rule := self._rule_in(ground)):
                yield Remark(RULES, rule, rule, [ground])
            elif ground.pile in ways and ground.pile not in self.claimed and _number(ground) == 0 and ground.pile:
                is_seen = ground.limit is None or bool(ground.limit.least)
                why = "" if is_seen else self._rule_in(ground)
                if is_seen or why:
                    alike.setdefault((why, min(ways[ground.pile])), []).append(ground)
        for (why, sign), grounds in alike.items():
            piles = list(dict.fromkeys(ground.pile for ground in grounds if ground.pile))
            zones = list(dict.fromkeys(speaker.zone(ways[pile][sign]) for pile in piles))
            is_one = sum(pile.size for pile in piles) == 1
            where = listing(zones) if len(zones) <= 2 else "those places"
            moved = f"the {'card' if is_one else 'cards'} that {'left' if sign < 0 else 'came to'} {where}"
            moved += f" {at_steps(pile.since for pile in piles)}"
            cards = listing([speaker.one(card) for card in speaker.ordered(ground.card for ground in grounds)], "or")
            step = max(pile.since for pile in piles)
            if why:
                yield Remark(step, f"{moved} {'was' if is_one else 'were'} not {cards}, as {why}", why, grounds)
            elif is_one and (seen := piles[0].bundle and piles[0].bundle.cards):
                yield Remark(step, f"{moved} was {speaker.one(seen[0])}", "", grounds)
            else:
                yield Remark(step, f"{moved} {'was' if is_one else 'were'} seen not to be {cards}", "", grounds)

    def _ways(self) -> dict[Pile, dict[int, str]]:
        """For moving cards, the zone that they left, by -1, and that they came to, by 1, as far as it is cited."""
        ways: dict[Pile, dict[int, str]] = {}
        for ground in self.grounds:
            pile = ground.pile
            if pile and ground.basis is Basis.MOVED and pile.zone and len(pile.parts) == 2 and not pile.bundle:
                part, sign = pile.parts[1]
                ways.setdefault(part, {})[sign] = pile.zone
            elif pile and ground.basis is Basis.TAKEN and pile.source:
                ways.setdefault(pile, {})[-1] = pile.source
        return ways

    def _rule_in(self, ground: Ground) -> str:
        """The rule that a clue quotes in brackets."""
        found = ground.clue is not None and re.search(r"\((.+)\)\.$", self.observed.clues[ground.clue].sentence)
        return found[1] if found else ""

    def _clues(self) -> Iterator[Remark]:
        speaker = self.speaker
        pairless = {limit.clue for limit in self.observed.limits if not limit.least and set(limit.most.values()) == {1}}
        by_clue: dict[tuple[int | None, bool], list[Ground]] = {}
        without_pairs: dict[str, list[Ground]] = {}
        yield from self._never_shown()
        for ground in self._untold(Basis.CLUE):
            if ground.limit and ground.clue in pairless and ground.pile:
                without_pairs.setdefault("" if ground.pile.now else f"after step {ground.step} ", []).append(ground)
            else:
                by_clue.setdefault((ground.clue, ground.limit is None), []).append(ground)
        for when, grounds in without_pairs.items():
            holders = sorted({speaker.words.holder(ground.pile.zone) for ground in grounds if ground.pile})
            text = f"{when}{listing(holders)} {'had' if when else 'have' if holders[1:] else 'has'} no pair"
            yield Remark(grounds[0].step if when else RULES + 1, text, text, grounds)
        for (clue, _), grounds in by_clue.items():
            text = self._clue(grounds, clue in pairless)
            yield Remark(grounds[0].step, text, text, grounds)

    def _never_shown(self) -> Iterator[Remark]:
        """A card that was not among the cards shown together, each time that one player's were."""
        speaker = self.speaker
        mixed = [one for one in self._untold(Basis.CLUE) if one.limit and one.limit.least and not one.pile]
        absent = [one for one in mixed if _number(one) == 0 and speaker.layout.sort_of[one.card] != BALLOTS]
        owners = {speaker.owner(pile.zone) for pile in self.claimed}
        steps = {ground.step for ground in absent}
        if len(steps) > 1 and len({ground.card for ground in absent}) == len(owners) == 1:
            (owner,) = owners
            if all(owner in {speaker.giver(pile) for pile in self._piles(_bounds([ground]))} for ground in absent):
                text = f"no {speaker.name(absent[0].card)} turned up when {seat_name(owner)} put cards down"
                yield Remark(
                    max(steps),
                    f"{text}, {at_steps(steps)}",
                    text,
                    absent,
                )

    def _clue(self, grounds: Sequence[Ground], is_pairs: bool) -> str:
        speaker = self.speaker
        first = grounds[0]
        pile, limit, step = first.pile, first.limit, first.step
        piles = sorted(self._piles(_bounds(grounds)), key=lambda pile: pile.since)
        is_ballot = any(pile.sort == BALLOTS for pile in piles)
        if pile and is_pairs and _number(first) > 0:
            cards = [f"a pair of {plural(speaker.name(one.card))}" for one in grounds if _number(one) > 0]
            return f"at step {step} {speaker.words.holder(pile.source)} dropped {listing(cards)}"
        if pile and pile.bundle and not limit and not is_ballot and (pile.bundle.blind or _number(first) == 0):
            return listing(speaker.claims(_bounds(grounds)))
        if limit and not limit.least and not pile and len(piles) > 1:
            return f"{self._quoted(first)} and nobody else did"
        if not (limit and limit.least and limit.most and piles):
            return self._quoted(first) + self._whither(first)
        if is_ballot or not pile:
            return f"at step {step} {self._mixed(limit, grounds)}"
        if pile.zone and pile.zone not in speaker.layout.rows and pile.since <= step:
            seer = "" if speaker.view.seat in speaker.layout.viewers[pile.zone] else f"{self.me} saw that "
            return f"at step {step} {seer}{listing(list(speaker.seen(_bounds(grounds))))}"
        return self._quoted(first)

    def _mixed(self, limit: Limit, grounds: Sequence[Ground]) -> str:
        """Cards or choices that were shown together, without saying whose each was."""
        speaker = self.speaker
        parts = [part for part, _ in speaker.piles.split(limit.cards, grounds[0].step - 1)]
        givers = [seat_name(seat) for seat in sorted({speaker.giver(part) for part in parts})]
        cards = speaker.ordered(ground.card for ground in grounds)
        numbers = [limit.least.get(card, 0) for card in cards]
        is_ballot = parts[0].sort == BALLOTS
        verb = "chose" if is_ballot else "put down"
        if not any(numbers):
            nobody = f"neither {' nor '.join(givers)}" if len(givers) == 2 else f"none of {listing(givers)}"
            return f"{nobody} {verb} {listing([speaker.one(card) for card in cards], 'or')}"
        if len(cards) == 1 and (is_ballot or numbers == [speaker.layout.copies[cards[0]]] == [1]):
            who = "both" if numbers == [2] else "all" if numbers[0] > 1 else ""
            who = who if numbers == [len(givers)] else in_letters(numbers[0])
            return f"{who} of {listing(givers)} {verb} {speaker.one(cards[0])}"
        amounts = listing([speaker.exactly(card, number) for card, number in zip(cards, numbers, strict=True)])
        sizes = {part.size for part in parts}
        each = (
            f" ({in_letters(min(sizes))} cards each)" if len(sizes) == 1 and min(sizes) > 1 and max(numbers) > 2 else ""
        )
        return f"{listing(givers)} {verb} {amounts} between them{each}"

    def _whither(self, ground: Ground) -> str:
        """Where a card went, if the clue that names it doesn't say."""
        pile = ground.pile
        if not (pile and pile.target and ground.limit is None) or self._is_own_move(pile.source, pile.target):
            return ""
        holder = self.speaker.words.holder(pile.target)
        owner = self.speaker.owner(pile.target)
        is_said = (holder if owner is None else seat_name(owner)) in self._quoted(ground)
        return "" if is_said else f", and it went to {holder}"

    def _quoted(self, ground: Ground) -> str:
        if ground.clue is None:
            return "the cards of the row closed up"
        step, sentence = self.observed.clues[ground.clue]
        clause = as_clause(sentence)
        if not step:
            return clause
        if not sentence[1:2].isdigit() and (in_the_past(clause) == clause or re.search(r"\byou\b", clause)):
            return f"at step {step} it was announced: “{sentence.removesuffix('.')}”"
        return f"at step {step} {in_the_past(clause)}"

    def _tests(self) -> Iterator[Remark]:
        by_step: dict[int, list[Ground]] = {}
        for ground in self._untold(Basis.TEST):
            is_sealed = any(pile.sort == BALLOTS for pile in self._piles(_bounds([ground])))
            if is_sealed and (rule := self._rule_in(ground)):
                yield Remark(RULES, rule, rule, [ground])
            else:
                by_step.setdefault(ground.step, []).append(ground)
        for step, grounds in by_step.items():
            subjects: dict[str, list[str]] = {}
            for quoted in dict.fromkeys(self._quoted(ground) for ground in sorted(grounds, key=lambda g: g.clue or 0)):
                found = re.fullmatch(r"(?:at step \d+ )?(p\d+ (?!was))?(.*)", quoted)
                assert found
                subjects.setdefault(found[2], []).append((found[1] or "").strip())
            said = [f"{listing(who)} {predicate}".strip() for predicate, who in subjects.items()]
            text = (f"at step {step} " if step and grounds[0].clue is not None else "") + ", and ".join(said)
            yield Remark(step, text, self._denial(grounds) or text, grounds)

    def _denial(self, grounds: Sequence[Ground]) -> str:
        """Of a test that rules out several cards, only those that the step needs."""
        if not all(isinstance(one.statement, Inequality) and _number(one) == 0 for one in grounds):
            return ""
        terms = [term for part in _bounds(grounds) for term in part.terms]
        others = _bounds(ground for ground in self.grounds if ground not in grounds)
        used = {count for part in others for count, _ in part.terms}
        needed = [Inequality((term,), 0) for term in terms if term[0] in used]
        if any(weight > 0 for _, weight in terms) or not 0 < len(needed) < len(terms):
            return ""
        return f"{listing(self.speaker.claims(needed, grounds[0].step))} (step {grounds[0].step})"

    def _shifts(self) -> Iterator[Remark]:
        """Piles that changed places whole: a swapped hand, or a card of a row."""
        speaker = self.speaker
        chains: dict[Pile, list[Ground]] = {}
        for ground in sorted(self._untold(Basis.MOVED), key=lambda ground: ground.step):
            assert ground.pile
            part, sign = ground.pile.parts[-1]
            to = ground.pile.zone
            if sign < 0 or not (to and part.zone) or part.zone == to:
                continue
            if part.zone in speaker.layout.rows:
                text = f"at step {ground.step} {speaker.noun(part)} went to {speaker.zone(to)}"
                yield Remark(ground.step, text, text, [ground])
            elif not self._is_own_move(part.zone, to):
                chains.setdefault(ground.pile, chains.pop(part, [])).append(ground)
        for grounds in chains.values():
            piles = list(dict.fromkeys(ground.pile for ground in grounds if ground.pile))
            route = ", then to ".join(speaker.words.holder(pile.zone) for pile in piles)
            whole = speaker.zone(piles[0].parts[-1][0].zone)
            text = f"{at_steps(pile.since for pile in piles)} all of {whole} went to {route}"
            yield Remark(piles[0].since, text, text, grounds)

    def _is_own_move(self, source: str, target: str) -> bool:
        """Cards that stay with one player need no tracing."""
        is_owned = self.speaker.owner(source) is not None and target not in self.speaker.layout.rows
        return is_owned and self.speaker.owner(source) == self.speaker.owner(target)

    def _moves(self) -> Iterator[Remark]:
        """Unseen cards that may have been the one in question."""
        speaker = self.speaker
        moves = [ground for ground in self._untold(Basis.MOVED) if ground.pile and ground.pile.zone]
        told = self._piles(_bounds(ground for ground in self.grounds if ground.basis in (Basis.CLUE, Basis.SHARED)))
        unseen = []
        for pile, ways in self._ways().items():
            own = [ground for ground in moves if ground.pile and ground.pile.parts[-1][0] is pile]
            counts = set(pile.counts.values())
            may_be_it = any(count in counts and weight > 0 for part in _bounds(own) for count, weight in part.terms)
            is_said = (
                pile in told or (pile in self.claimed and not pile.now) or self._is_own_move(pile.source, pile.target)
            )
            if pile.bundle and not is_said and (len(ways) > 1 or may_be_it or pile in self.claimed):
                unseen.append((pile, own))
        if len(unseen) > MOST_LISTED:
            zones = sorted({speaker.zone(zone) for pile, _ in unseen for zone in (pile.source, pile.target) if zone})
            text = f"{at_steps(pile.since for pile, _ in unseen)} unseen cards passed between {listing(zones)}"
            yield Remark(min(pile.since for pile, _ in unseen), text, text, [one for _, own in unseen for one in own])
            return
        for pile, own in unseen:
            text = f"at step {pile.since} {self._unseen_move(pile)}"
            is_taken = any(ground.basis is Basis.TAKEN and ground.pile is pile for ground in self.grounds)
            if is_taken and own and len(self._ways()[pile]) == 1:
                text = f"{speaker.moving(pile)} was chosen before any card arrived"
            yield Remark(pile.since, text, "" if pile in self.cited else text, own)

    def _unseen_move(self, pile: Pile) -> str:
        cards = "a card" if pile.size == 1 else f"{in_letters(pile.size)} cards"
        if self.speaker.is_dealt(pile):
            return f"{self.speaker.words.holder(pile.zone)} was dealt {cards}"
        journey = self.speaker.journey(pile)
        if journey.startswith("went"):
            return f"{cards} {journey}"
        return re.sub(r"^(p\d+ (?:gave p\d+|put down|\w+))", rf"\1 {cards}", journey)

    def _rules(self) -> Iterator[Remark]:
        speaker = self.speaker
        starts = [ground for ground in self._untold(Basis.START) if ground.pile and ground.pile.zone]
        for text in speaker.claims(_bounds(starts)):
            yield Remark(0, text, text, starts)
        sizes: dict[tuple[int, str], list[Ground]] = {}
        for ground in self._untold(Basis.SIZE):
            if ground.pile and ground.pile.size > 1:
                sizes.setdefault((ground.pile.size, speaker.frame(ground.pile).verb), []).append(ground)
        for (size, verb), grounds in sizes.items():
            frames = list(dict.fromkeys(speaker.frame(ground.pile) for ground in grounds if ground.pile))
            if verb != "included":
                who = listing([f"{frame.when} {frame.subject}".strip() for frame in frames])
                verb = {"holds": "each have" if frames[1:] else "has", "held": "had"}.get(verb, verb)
                kind = (
                    speaker.layout.zones[grounds[0].pile.zone].kind if grounds[0].pile and grounds[0].pile.zone else ""
                )
                noun = kind if kind.endswith("s") and who.startswith("p") and "'s" not in who else "cards"
                verb = for_several(verb) if verb == "has" and speaker.words.is_plural(who) else verb
                text = f"{who} {verb} {in_letters(size)} {noun}"
                yield Remark(RULES, text, text, grounds)
        for card in dict.fromkeys(ground.card for ground in self._untold(Basis.KIT)):
            grounds = [ground for ground in self._untold(Basis.KIT) if ground.card == card]
            text = listing(list(dict.fromkeys(map(self._kit, grounds))))
            odd = re.fullmatch(r"(the [^,]+) starts with (?!no ).+ where the others have one", text)
            brief = f"only {odd[1]} starts with more than one {speaker.name(card)}" if odd else text
            yield Remark(RULES, text, brief, grounds)
        yield from self._of_a_kind()
        decks: dict[int, list[Ground]] = {}
        for ground in self._untold(Basis.COPIES):
            decks.setdefault(_number(ground), []).append(ground)
        for number, grounds in decks.items():
            text = self._copies(speaker.ordered(ground.card for ground in grounds), number)
            yield Remark(RULES + 2, text, text, grounds)

    def _of_a_kind(self) -> Iterator[Remark]:
        """The copies of some roles, counted together where the game has a word for them."""
        for is_all in True, False:
            grounds = [ground for ground in self._untold(Basis.COPIES) if (_number(ground) > 0) == is_all]
            cards = {ground.card for ground in grounds}
            words = (self.speaker.words.kind(pile.now, cards) for pile in self._piles(_bounds(grounds)))
            if len(cards) > 1 and (kind := next(filter(None, words), None)):
                number = in_letters(sum(self.speaker.layout.copies[card] for card in cards))
                text = f"{'' if is_all else 'only '}{number} players are {kind}"
                yield Remark(RULES + 2, text, text, grounds)

    def _kit(self, ground: Ground) -> str:
        assert ground.pile
        speaker, card = self.speaker, ground.card
        roles: dict[int, list[str]] = {}
        for role, kit in ground.pile.kits.items():
            roles.setdefault(kit.count(card), []).append(speaker.one(role))
        bound = _bounds([ground])[0]
        others = self._piles(_bounds(one for one in self.grounds if one.basis is not Basis.KIT))
        is_about_roles = any(pile.sort != ground.pile.sort for pile in others | self.cited | self.claimed)
        if len(bound.terms) == 1 or not is_about_roles:
            own = dict(bound.terms)[ground.pile.counts[card]]
            if own > 0:
                return f"everyone starts with at least {speaker.words.copies(card, min(roles))}"
            return f"nobody starts with more than {speaker.words.copies(card, max(roles))}"
        usual = max(roles, key=lambda number: len(roles[number]))
        odd = [
            f"{listing(who)} {'start' if who[1:] else 'starts'} with {speaker.words.copies(card, number)}"
            for number, who in roles.items()
            if number != usual
        ]
        if not odd:
            return f"everyone starts with {speaker.words.copies(card, usual)}"
        if not usual:
            return f"only {listing(odd)}".replace(f"one {speaker.name(card)}", speaker.one(card))
        return f"{listing(odd)} where the others have {in_letters(usual)}"

    def _copies(self, cards: Sequence[str], number: int) -> str:
        speaker = self.speaker
        copies = abs(number)
        if number == 1:
            return f"{listing([speaker.one(card) for card in cards])} must be somewhere"
        only = "only " if number < 0 else ""
        verb = "is" if copies == 1 else "are"
        if len(cards) == 1:
            return f"there {verb} {only}{speaker.words.copies(cards[0], copies)}"
        return f"there {verb} {only}{in_letters(copies)} each of {listing([speaker.name(card) for card in cards])}"

    def _empty(self) -> Iterator[Remark]:
        """Places that a card can't be in, for want of any cards."""
        speaker = self.speaker
        spent = [g.pile for g in self.grounds if g.basis is Basis.MOVED and g.pile and g.pile.zone and not g.pile.size]
        for pile in dict.fromkeys(spent):
            is_plural = speaker.words.is_plural(speaker.zone(pile.zone))
            verb = ("are" if is_plural else "is") if pile.now else f"at step {pile.since} became"
            yield Remark(
                pile.until, f"{speaker.zone(pile.zone)} {verb} empty", f"{speaker.zone(pile.zone)} {verb} empty", []
            )
        for ground in self.grounds:
            if ground.basis is Basis.COPIES and _number(ground) > 0 and ground.step == speaker.last:
                used = {
                    pile.zone
                    for pile in speaker.piles.all
                    if pile.zone and ground.card in pile.counts and not pile.is_start
                }
                lying = {pile.zone for pile in self._piles(_bounds([ground]))}
                if any(
                    speaker.owner(zone) is not None and zone.startswith(tuple(z.split(":")[0] for z in lying))
                    for zone in used - lying
                ):
                    yield Remark(
                        RULES + 1, "the other places for it are empty", "the other places for it are empty", []
                    )

    def _nothing_else(self) -> Iterator[Remark]:
        """A card that is followed from hand to hand can have gone no other way."""
        speaker = self.speaker
        links = [ground.pile for ground in self.grounds if ground.basis is Basis.MOVED and ground.pile]
        is_trace = all(ground.basis in (Basis.MOVED, Basis.TAKEN, Basis.CLUE, Basis.SIGHT) for ground in self.grounds)
        is_followed = any(ground.basis is Basis.MOVED for ground in self._told)
        if not (is_trace and is_followed and len(self._leasts) == 1 and all(pile.now for pile in self.claimed)):
            return
        (is_there,) = self._leasts
        looks = [ground for ground in self.grounds if ground.basis in (Basis.CLUE, Basis.SIGHT)]
        if is_there:
            is_forward = all(
                _number(one) == 0 or (_number(one) > 0 and one.step <= max(p.since for p in links)) for one in looks
            )
        else:
            is_forward = all(_number(one) == 0 for one in looks) and not self.cited
        zones = sorted({pile.zone for pile in links if pile.zone and len(pile.parts) == 2})
        if is_forward and zones and not any(one.pile and one.pile.now for one in looks if not is_there):
            self._closed.update(zones)
            places = listing([speaker.zone(zone) for zone in zones], "or") if len(zones) <= 2 else "those places"
            yield Remark(speaker.last, f"no other card {'left' if is_there else 'came to'} {places} on the way", "", [])

    def _unchanged(self) -> Iterator[Remark]:
        """Where an observation is carried through time because no card came to a zone, or none left it."""
        speaker = self.speaker
        links: dict[str, list[Pile]] = {}
        for ground in self.grounds:
            if ground.basis is Basis.MOVED and ground.pile and ground.pile.zone and len(ground.pile.parts) == 2:
                links.setdefault(ground.pile.zone, []).append(ground.pile)
        said = self._piles(_bounds(g for g in self._told if g.basis in (Basis.CLUE, Basis.SHARED, Basis.MOVED)))
        for zone, piles in links.items():
            piles.sort(key=lambda pile: (pile.since, len(pile.cards)))
            first, last = piles[0], piles[-1]
            sign = first.parts[1][1]
            between = [p for p in speaker.piles.all if p.zone == zone and first.since <= p.since <= last.since]
            is_one_way = all(len(pile.parts) == 2 and pile.parts[1][1] == sign for pile in between if not pile.bundle)
            is_said = any(pile.parts[1][0] in said | self.claimed | self.cited for pile in piles)
            if is_one_way and not is_said and zone not in self._closed and self._can_change(zone, -sign):
                start = max(first.parts[0][0].since, 1)
                way = "left" if sign > 0 else "come to" if last.now else "came to"
                text = f"no card has {way} {speaker.zone(zone)} since step {start}"
                if not last.now:
                    text = f"no card {way} {speaker.zone(zone)} between steps {start} and {max(last.until, last.since)}"
                yield Remark(speaker.last, text, "", [])
        earlier = Basis.CLUE, Basis.TEST, Basis.KIT, Basis.COPIES
        timed = [ground for ground in self.grounds if ground.basis in earlier and ground.step < speaker.last]
        kept = [pile for pile in self._piles(_bounds(timed)) & self.claimed if pile.now and pile.zone not in links]
        zones = sorted({p.zone for p in kept if p.zone not in speaker.layout.rows and self._can_change(p.zone, 0)})
        if any(ground.basis is Basis.COPIES for ground in timed):
            for pile in kept:
                if pile.zone in speaker.layout.rows:
                    text = f"{speaker.noun(pile)} has lain there since step {pile.since}"
                    yield Remark(RULES + 3, text, text, [])
        if zones:
            who = listing([speaker.zone(zone) for zone in zones])
            verb = "have" if zones[1:] or speaker.words.is_plural(who) else "has"
            text = f"{who} {verb} not changed since{' the start' if {g.basis for g in timed} == {Basis.KIT} else ''}"
            yield Remark(RULES + 3, text, "", [])

    def _can_change(self, zone: str, sign: int) -> bool:
        """Have cards ever come to a zone of this kind, by sign 1, or left it, by -1, or either, by 0?"""
        zones = self.speaker.layout.zones
        changed = [pile for pile in self.speaker.piles.all if pile.zone and len(pile.parts) == 2 and not pile.bundle]
        return any(zones[pile.zone].kind == zones[zone].kind and sign in (0, pile.parts[1][1]) for pile in changed)
