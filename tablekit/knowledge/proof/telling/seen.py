"""Remarks on what was seen: the cards in sight, each look at some cards, and what moves and answers showed."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from tablekit.core.observer.constraints import BALLOTS, Limit
from tablekit.core.protocol import seat_name
from tablekit.core.seating import listing
from tablekit.knowledge.proof.grounds import Basis, Ground, Inequality
from tablekit.knowledge.proof.piles import Pile
from tablekit.knowledge.proof.telling.clauses import FEW_CARDS
from tablekit.knowledge.proof.telling.remarks import (
    MOST_LISTED,
    RULES,
    Citations,
    Remark,
    at_steps,
    bounds_of,
    number_in,
)
from tablekit.language.tenses import as_clause, in_the_past
from tablekit.language.vocabulary import plural
from tablekit.language.wording import in_letters


def counted_out(step: Citations) -> Iterator[Remark]:
    """Cards of which every copy is in sight."""
    speaker = step.speaker
    alike: dict[tuple[int, tuple[str, ...]], list[Ground]] = {}
    for rule in step.unsaid(Basis.COPIES):
        sights = {one: pile for one, pile in step.on_piles(Basis.SIGHT) if one.card == rule.card and pile.now}
        sights = {one: pile for one, pile in sights.items() if number_in(one) > 0}
        if sum(map(number_in, sights)) == -number_in(rule):
            places = tuple(pile.now for pile in sights.values())
            alike.setdefault((-number_in(rule), places), []).extend([rule, *sights])
    if len(alike) > MOST_LISTED:
        grounds = [ground for some in alike.values() for ground in some]
        cards = listing([speaker.every(card) for card in speaker.ordered(ground.card for ground in grounds)])
        yield Remark(speaker.last, f"{step.me} can see every copy of {cards}", "the other cards are in sight", grounds)
        return
    for (copies, places), grounds in alike.items():
        same = speaker.ordered(ground.card for ground in grounds)
        names = [speaker.name(card) for card in same]
        where = listing([speaker.words.place(place) for place in places])
        if copies > 1:
            every = "both" if copies == 2 else f"all {in_letters(copies)}"
            text = f"{every} {listing([plural(name) for name in names])} are in {where}"
        elif speaker.words.is_one_card(places[0]):
            text = f"{speaker.words.holder(places[0])} is the only {names[0]}"
        else:
            noun = " card" if speaker.view.game.card(same[-1]).proper and not names[1:] else ""
            text = f"the only {listing(names)}{noun} {'are' if names[1:] else 'is'} in {where}"
        yield Remark.of(speaker.last, text, grounds)


def in_sight(step: Citations) -> Iterator[Remark]:
    """What lies in the zones that the seat sees into, or lay there."""
    speaker = step.speaker
    played = [(one, pile) for one, pile in step.on_piles(Basis.CLUE) if pile not in step.ways and not number_in(one)]
    face_up = {
        one: pile
        for one, pile in step.on_piles(Basis.SIGHT) + played
        if pile.now and None in speaker.layout.viewers[pile.zone]
    }
    sights = dict(step.on_piles(Basis.SIGHT)) | face_up
    looked_for = {rule.card for rule in step.grounds if rule.basis is Basis.COPIES and number_in(rule) > 0}
    public = [zone for zone in speaker.layout.zones if None in speaker.layout.viewers[zone]]
    nowhere = looked_for - {card for zone in public for card in speaker.view.cards(zone)}
    absent = [one for one in face_up if one.card in nowhere]
    if len({face_up[one] for one in absent}) > 1:
        cards = listing([speaker.plain(card) for card in speaker.ordered(one.card for one in absent)], "or")
        yield Remark(RULES - 1, f"no {cards} lies face up", "", absent)
    for pile in dict.fromkeys(sights.values()):
        if pile.now and speaker.words.is_one_card(pile.now):
            (card,) = speaker.view.cards(pile.now)
            (text,) = speaker.claims([Inequality(((pile.counts[card], 1),), 1)])
            yield Remark.of(0, text, [one for one in sights if sights[one] is pile and one not in step.said])
    times = {one: speaker.last if pile.now else one.step for one, pile in sights.items() if one not in step.said}
    for time in sorted(set(times.values())):
        same = [one for one in times if times[one] == time]
        for text in speaker.claims(bounds_of(same)):
            yield Remark.of(time, text.replace(" at most ", " only "), same)


def seen_by_others(step: Citations) -> Iterator[Remark]:
    speaker = step.speaker
    for ground, pile in step.on_piles(Basis.SHARED):
        who = listing([seat_name(seat) for seat in ground.seats])
        if pile.now and set(ground.seats) <= speaker.layout.viewers[pile.zone]:
            text = f"{who} can see {speaker.noun(pile)}"
        elif pile.zone and (not pile.bundle or pile.now or ground.step > pile.since):
            text = f"at step {ground.step} {who} saw {speaker.words.place(pile.now or pile.zone)}"
        else:
            text = f"{who} saw {speaker.noun(pile)}"
        yield Remark.of(ground.step, text, [ground])


def never_shown(step: Citations) -> Iterator[Remark]:
    """A card that was not among the cards shown together, each time that one player's were."""
    speaker = step.speaker
    mixed = [one for one in step.unsaid(Basis.CLUE) if one.limit and one.limit.least and not one.pile]
    absent = [one for one in mixed if not number_in(one) and speaker.layout.sort_of[one.card] != BALLOTS]
    owners = {speaker.owner(pile.zone) for pile in step.claimed}
    steps = {ground.step for ground in absent}
    if len(steps) > 1 and len({ground.card for ground in absent}) == len(owners) == 1:
        (owner,) = owners
        if all(owner in {speaker.giver(pile) for pile in step.piles_of([ground])} for ground in absent):
            text = f"no {speaker.plain(absent[0].card)} turned up when {seat_name(owner)} put cards down"
            yield Remark.of(max(steps), f"{text} ({at_steps(steps).removeprefix('at ')})", absent)


def looks(step: Citations) -> Iterator[Remark]:
    """Each other clue that names cards, or rules some out."""
    speaker = step.speaker
    without_pairs: dict[str, list[Ground]] = {}
    for ground, pile in step.on_piles(Basis.CLUE):
        if ground.limit and ground.clue in step.pairless:
            without_pairs.setdefault(_while_it_lay(step, pile), []).append(ground)
    for when, grounds in without_pairs.items():
        holders = sorted({speaker.words.holder(pile.zone) for pile in step.piles_of(grounds)})
        text = f"{when}{listing(holders)} {'had' if when else 'have' if holders[1:] else 'has'} no pair"
        card, *others = {ground.card for ground in grounds}
        if not others:
            text += f" (so at most {speaker.words.copies(card, 1)}{' each' if holders[1:] else ''})"
        yield Remark.of(grounds[0].step if when else RULES + 1, text, grounds)
    by_clue: dict[tuple[int | None, bool], list[Ground]] = {}
    for ground in step.unsaid(Basis.CLUE):
        by_clue.setdefault((ground.clue, ground.limit is None), []).append(ground)
    for (clue, _), grounds in by_clue.items():
        first = grounds[0]
        text = _look(step, grounds, clue in step.pairless)
        rule = step.rule_in(first) if first.limit and not first.limit.least else ""
        yield Remark(first.step, text, rule or text, grounds)


def _while_it_lay(step: Citations, pile: Pile) -> str:
    """A pile is dated by the move that changed it next, since that is the move which the step goes on to."""
    if pile.now:
        return ""
    lasted = pile in step.speaker.piles.tables[pile.until][pile.zone]
    return f"just before step {pile.until + 1} " if lasted else f"during step {pile.until} "


def _look(step: Citations, grounds: Sequence[Ground], is_pairs: bool) -> str:
    speaker = step.speaker
    first = grounds[0]
    pile = first.pile
    limit = first.limit
    piles = step.piles_of(grounds)
    is_ballot = any(one.sort == BALLOTS for one in piles)
    if pile and is_pairs and number_in(first) > 0:
        pairs = [f"a pair of {plural(speaker.name(one.card))}" for one in grounds if number_in(one) > 0]
        return f"at step {first.step} {speaker.words.holder(pile.source)} dropped {listing(pairs)}"
    if pile and pile.bundle and not limit and not is_ballot and (pile.bundle.blind or not number_in(first)):
        return listing(speaker.claims(bounds_of(grounds)))
    if limit and not limit.least and not pile and len(piles) > 1:
        return f"{_quoted(step, first)} and nobody else did"
    if not (limit and limit.least and limit.most and piles):
        return _quoted(step, first) + _whither(step, first)
    if is_ballot or not pile:
        return f"at step {first.step} {_mixed(step, limit, grounds)}"
    if pile.zone and pile.zone not in speaker.layout.rows and pile.since <= first.step:
        seer = "" if speaker.view.seat in speaker.layout.viewers[pile.zone] else f"{step.me} saw that "
        return f"at step {first.step} {seer}{listing(list(speaker.seen(bounds_of(grounds))))}"
    if len(grounds) == 1 and pile.source and pile.since < first.step and pile not in step.claimed:
        # The argument is about where the card came from, which the clue doesn't say.
        card = f"{'' if number_in(first) > 0 else 'not '}{speaker.one(first.card)}"
        return f"{speaker.moving(pile)} was {card}, as {step.me} saw at step {first.step}"
    return _quoted(step, first)


def _mixed(step: Citations, limit: Limit, grounds: Sequence[Ground]) -> str:
    """Cards or choices that were shown together, without saying whose each was."""
    speaker = step.speaker
    parts = [part for part, _ in speaker.piles.split(limit.cards, grounds[0].step - 1)]
    givers = [seat_name(seat) for seat in sorted({speaker.giver(part) for part in parts})]
    cards = speaker.ordered(ground.card for ground in grounds)
    numbers = [limit.least.get(card, 0) for card in cards]
    is_ballot = parts[0].sort == BALLOTS
    verb = "chose" if is_ballot else "put down"
    if any(limit.most.get(card, number) > number for card, number in zip(cards, numbers, strict=True)):
        # A record gives only some of the choices.
        told = [ground.card for ground in grounds if number_in(ground) > 0] or list(limit.least)
        who = listing(givers)
        return listing([f"at least {in_letters(limit.least[c])} of {who} {verb} {speaker.one(c)}" for c in told])
    if not any(numbers):
        nobody = f"neither {' nor '.join(givers)}" if len(givers) == 2 else f"none of {listing(givers)}"
        return f"{nobody} {verb} {listing([speaker.one_plain(card) for card in cards], 'or')}"
    if len(cards) == 1 and (is_ballot or numbers == [speaker.layout.copies[cards[0]]] == [1]):
        share = in_letters(numbers[0]) if numbers[0] < len(givers) else "each"
        return f"{share} of {listing(givers)} {verb} {speaker.one(cards[0])}"
    amounts = listing([speaker.exactly(card, number) for card, number in zip(cards, numbers, strict=True)])
    sizes = {part.size for part in parts}
    is_crowded = len(sizes) == 1 and min(sizes) > 1 and max(numbers) > 2
    each = f" ({in_letters(min(sizes))} cards each)" if is_crowded else ""
    return f"{listing(givers)} {verb} {amounts} between them{each}"


def _whither(step: Citations, ground: Ground) -> str:
    """Where a card went, if the clue that names it doesn't say."""
    speaker = step.speaker
    pile = ground.pile
    if not pile or not pile.target or ground.limit or speaker.is_own_move(pile.source, pile.target):
        return ""
    holder = speaker.words.holder(pile.target)
    owner = speaker.owner(pile.target)
    is_said = (holder if owner is None else seat_name(owner)) in _quoted(step, ground)
    return "" if is_said else f", and it went to {holder}"


def _quoted(step: Citations, ground: Ground) -> str:
    """A clue in the game's own words."""
    if ground.clue is None:
        return "the cards of the row closed up"
    sentence = step.speaker.piles.observed.clues[ground.clue].sentence
    clause = as_clause(sentence)
    if not ground.step:
        return clause
    is_a_fact = clause in step.speaker.words.phrases.values()
    is_speech = not sentence[1:2].isdigit() and (in_the_past(clause) == clause or re.search(r"\byou\b", clause))
    if is_a_fact or is_speech:
        return f"at step {ground.step} it was announced: “{sentence.removesuffix('.')}”"
    return f"at step {ground.step} {in_the_past(clause)}"


def tests(step: Citations) -> Iterator[Remark]:
    """What moves and answers showed. Players who did the same are named together, and so are those it was done to."""
    alike: dict[tuple[str, str], list[tuple[Ground, str]]] = {}
    for ground in sorted(step.unsaid(Basis.TEST), key=lambda ground: ground.clue or 0):
        rule = step.rule_in(ground)
        if rule and any(pile.sort == BALLOTS for pile in step.piles_of([ground])):
            yield Remark.of(RULES, rule, [ground])
            continue
        said = re.sub(r"^at step \d+ ", "", _quoted(step, ground))
        if found := re.fullmatch(r"(p\d+ was .*) (p\d+)", said):
            alike.setdefault((found[1], ""), []).append((ground, found[2]))
        elif found := re.fullmatch(r"(p\d+) (?!was )(.*)", said):
            alike.setdefault(("", found[2]), []).append((ground, found[1]))
        else:
            alike.setdefault((said, ""), []).append((ground, ""))
    for (before, after), some in alike.items():
        grounds = [ground for ground, _ in some]
        seats = listing(list(dict.fromkeys(seat for _, seat in some)), "or" if " not " in before else "and")
        when = at_steps(ground.step for ground in grounds) if grounds[0].step and grounds[0].clue is not None else ""
        text = " ".join(filter(None, [when, before, seats, after]))
        yield Remark(grounds[-1].step, text + _upshot(step, grounds), _denial(step, grounds) or text, grounds)


def _upshot(step: Citations, grounds: Sequence[Ground]) -> str:
    """What a quoted rule shows of other cards than those in question, which the claim would leave unsaid."""
    speaker = step.speaker
    denials = _denials(grounds)
    cards = {speaker.piles.cells[count][1] for part in denials for count, _ in part.terms}
    is_held = all(pile.zone and pile.zone not in speaker.layout.rows for pile in step.piles(denials))
    if is_held and step.rule_in(grounds[0]) and 0 < len(cards) <= FEW_CARDS and cards.isdisjoint(step.cards):
        return f", which shows that {listing(list(speaker.seen(denials)))}"
    return ""


def _denials(grounds: Sequence[Ground]) -> list[Inequality]:
    """That each count is none, if that is all that the grounds say."""
    terms = [term for part in bounds_of(grounds) for term in part.terms]
    is_denial = all(isinstance(one.statement, Inequality) and not number_in(one) for one in grounds)
    return [Inequality((term,), 0) for term in terms] if is_denial and all(weight < 0 for _, weight in terms) else []


def _denial(step: Citations, grounds: Sequence[Ground]) -> str:
    """Of a test that rules out several cards, only those that another test names."""
    denials = _denials(grounds)
    others = [one for one in step.grounds if one not in grounds and one.basis in (Basis.TEST, Basis.COPIES)]
    used = {count for part in bounds_of(others) for count, _ in part.terms}
    needed = [part for part in denials if part.terms[0][0] in used]
    if not 0 < len(needed) < len(denials):
        return ""
    when = at_steps(ground.step for ground in grounds).removeprefix("at ")
    return f"{listing(step.speaker.claims(needed, grounds[0].step))} ({when})"
