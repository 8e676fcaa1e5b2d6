"""Remarks that follow a card from place to place: what may have carried it, what can't have, and what stayed put."""

from __future__ import annotations

import re
from collections.abc import Iterator

from tablekit.core.protocol import seat_name
from tablekit.core.seating import listing
from tablekit.knowledge.proof.grounds import Basis, Ground
from tablekit.knowledge.proof.piles import Pile
from tablekit.knowledge.proof.telling.clauses import Speaker
from tablekit.knowledge.proof.telling.remarks import (
    MOST_LISTED,
    RULES,
    Citations,
    Remark,
    at_steps,
    bounds_of,
    number_in,
)
from tablekit.language.wording import in_letters


def other_cards(step: Citations) -> Iterator[Remark]:
    """Cards that came or went and were not the one in question, since they were seen or a rule forbids it."""
    speaker = step.speaker
    alike: dict[tuple[str, int], dict[Ground, Pile]] = {}
    for ground, pile in step.on_piles(Basis.CLUE):
        is_seen = ground.limit is None or bool(ground.limit.least)
        rule = "" if is_seen else step.rule_in(ground)
        if pile in step.claimed or number_in(ground) or not (is_seen or rule):
            continue
        if pile in step.ways:
            alike.setdefault((rule, min(step.ways[pile])), {})[ground] = pile
        elif rule:
            yield Remark.of(RULES, rule, [ground])
    for (rule, sign), grounds in alike.items():
        piles = list(dict.fromkeys(grounds.values()))
        zones = list(dict.fromkeys(speaker.zone(step.ways[pile][sign]) for pile in piles))
        is_one = sum(pile.size for pile in piles) == 1
        steps = {pile.since for pile in piles}
        # A stretch of steps may take in other moves, of which this is not true.
        within = [pile for pile in step.ways if min(steps) <= pile.since <= max(steps) and pile not in piles]
        other = "other " if len(steps) > MOST_LISTED and within else ""
        moved = f"the {other}{'card' if is_one else 'cards'} that {'left' if sign < 0 else 'came to'}"
        moved += f" {_few(zones, 'and')} {at_steps(steps)} {'was' if is_one else 'were'}"
        cards = listing([speaker.one_plain(card) for card in speaker.ordered(ground.card for ground in grounds)], "or")
        seen = piles[0].bundle.cards if piles[0].bundle else None
        if rule:
            text = f"{moved} not {cards}, as {rule}"
        else:
            text = f"{moved} {speaker.one(seen[0])}" if is_one and seen else f"{moved} seen not to be {cards}"
        yield Remark(max(pile.since for pile in piles), text, rule, list(grounds))


def shifts(step: Citations) -> Iterator[Remark]:
    """Piles that changed places whole: a swapped hand, or a card of a row."""
    speaker = step.speaker
    chains: dict[Pile, list[Pile]] = {}
    for pile in step.links:
        part, sign = pile.parts[-1]
        if sign < 0 or not part.zone or part.zone == pile.zone:
            continue
        if part.zone in speaker.layout.rows:
            text = f"at step {pile.since} {speaker.noun(part)} went to {speaker.zone(pile.zone)}"
            yield Remark.of(pile.since, text, _making(step, [pile]))
        elif not speaker.is_own_move(part.zone, pile.zone):
            chains[pile] = [*chains.pop(part, []), pile]
    for piles in chains.values():
        route = ", then to ".join(speaker.words.holder(pile.zone) for pile in piles)
        source = piles[0].parts[-1][0].zone
        whole = speaker.zone(source)
        same_step = [other for other in speaker.piles.all if other.since == piles[0].since and len(other.parts) == 2]
        is_rest = any(other.parts[0][0] is piles[0] and other.parts[1][0].source == source for other in same_step)
        text = f"{at_steps(pile.since for pile in piles)} {'the rest' if is_rest else 'all'} of {whole} went to {route}"
        yield Remark.of(piles[0].since, text, _making(step, piles))


def unseen_cards(step: Citations) -> Iterator[Remark]:
    """Cards that moved unseen, and so may have been the one in question."""
    speaker = step.speaker
    looked_at = step.piles_of(ground for ground in step.grounds if ground.basis in (Basis.CLUE, Basis.SHARED))
    taken = {ground.pile for ground in step.grounds if ground.basis is Basis.TAKEN}
    unseen: dict[Pile, list[Ground]] = {}
    for pile, ways in step.ways.items():
        own = _making(step, [link for link in step.links if link.parts[-1][0] is pile])
        counts = set(pile.counts.values())
        may_be_it = any(count in counts and weight > 0 for part in bounds_of(own) for count, weight in part.terms)
        is_said = pile in looked_at or (pile in step.claimed and not pile.now)
        matters = len(ways) > 1 or may_be_it or pile in step.claimed
        if pile.bundle and matters and not is_said and not speaker.is_own_move(pile.source, pile.target):
            unseen[pile] = own
    if len(unseen) > MOST_LISTED:
        zones = sorted({speaker.zone(zone) for pile in unseen for zone in (pile.source, pile.target) if zone})
        text = f"{at_steps(pile.since for pile in unseen)} unseen cards passed between {listing(zones)}"
        yield Remark.of(min(pile.since for pile in unseen), text, [one for own in unseen.values() for one in own])
        return
    for pile, own in unseen.items():
        text = f"at step {pile.since} {_move(speaker, pile)}"
        if pile in taken and own and len(step.ways[pile]) == 1:
            text = f"{speaker.moving(pile)} was chosen before any card arrived"
        yield Remark(pile.since, text + _which_card(step, pile), "" if pile in step.cited else text, own)


def _which_card(step: Citations, pile: Pile) -> str:
    """What an unseen card must have been, where the step works that out on the way to its claim."""
    speaker = step.speaker
    if pile.size > 1 or pile in step.cited | step.claimed:
        return ""
    for card in step.cards:
        if card in pile.counts and step.shown.least(pile, card):
            sources = [link.parts[0][0] for link in step.links if link.parts[-1] == (pile, -1)]
            owner = speaker.owner(pile.source)
            is_only = speaker.layout.copies[card] > 1 and any(step.shown.most(one, card) == 1 for one in sources)
            what = f"{seat_name(owner)}'s only {speaker.name(card)}" if is_only and owner is not None else ""
            return f", and it must have been {what or speaker.one(card)}"
    return ""


def _move(speaker: Speaker, pile: Pile) -> str:
    cards = "a card" if pile.size == 1 else f"{in_letters(pile.size)} cards"
    if speaker.is_dealt(pile):
        return f"{speaker.words.holder(pile.zone)} was dealt {cards}"
    journey = speaker.journey(pile)
    if journey.startswith("went"):
        return f"{cards} {journey}"
    return re.sub(r"^(p\d+ (?:gave p\d+|put down|\w+))", rf"\1 {cards}", journey)


def emptied(step: Citations) -> Iterator[Remark]:
    """A zone whose cards have all gone."""
    for pile in step.links:
        if not pile.size:
            zone = step.speaker.zone(pile.zone)
            verb = "are" if step.speaker.words.is_plural(zone) else "is"
            yield Remark.of(pile.until, f"{zone} {verb if pile.now else f'at step {pile.since} became'} empty")


def nothing_else(step: Citations) -> Iterator[Remark]:
    """What did not happen: a followed card can have gone no other way, and an old observation still holds."""
    followed = _followed(step)
    if followed:
        sign = -1 if step.claims[0].least > 0 else 1
        way = "left" if sign < 0 else "came to"
        places = _few([step.speaker.zone(zone) for zone in followed], "or")
        yield Remark(step.speaker.last, f"no other card {way} {places} on the way{_own_moves(step, sign)}", "", ())
    for zone in dict.fromkeys(pile.zone for pile in step.links):
        if zone not in followed and (text := _one_way(step, zone)):
            yield Remark(step.speaker.last, text, "", ())
    yield from _unchanged(step)


def _own_moves(step: Citations, sign: int) -> str:
    """Cards that stay with one player are not told one by one, so "no other card" must allow for them."""
    speaker = step.speaker
    said = step.piles_of(ground for ground in step.said if ground.basis is Basis.CLUE)
    untold = [pile for pile, ways in step.ways.items() if sign in ways and pile not in said]
    own = [pile for pile in untold if speaker.is_own_move(pile.source, pile.target)]
    zones = sorted({speaker.zone(pile.target if sign < 0 else pile.source) for pile in own})
    return f", except {'to go to' if sign < 0 else 'from'} {listing(zones, 'or')}" if zones else ""


def _followed(step: Citations) -> list[str]:
    """The zones through which the step follows a card, or its absence, forward to now."""
    looks = [ground for ground in step.grounds if ground.basis in (Basis.CLUE, Basis.SIGHT)]
    is_trace = all(ground in looks or ground.basis in (Basis.MOVED, Basis.TAKEN) for ground in step.grounds)
    has_moves = any(ground.basis is Basis.MOVED for ground in step.said)
    if not (is_trace and has_moves and all(pile.now for pile in step.claimed)):
        return []
    if all(part.least > 0 for part in step.claims):
        last = max(pile.since for pile in step.links)
        is_forward = all(number_in(one) == 0 or (number_in(one) > 0 and one.step <= last) for one in looks)
    else:
        is_absent = all(part.least == 0 for part in [*step.claims, *bounds_of(looks)])
        is_forward = is_absent and not step.cited and not any(pile.now for pile in step.piles_of(looks))
    return sorted({pile.zone for pile in step.links if len(pile.parts) == 2}) if is_forward else []


def _one_way(step: Citations, zone: str) -> str:
    """That no card came to a zone, where the step passes over only cards that left it, or the other way round."""
    speaker = step.speaker
    piles = [pile for pile in step.links if pile.zone == zone and len(pile.parts) == 2]
    said = step.piles_of(ground for ground in step.said if ground.basis in (Basis.CLUE, Basis.SHARED, Basis.MOVED))
    # "At most one, and one left" comes to none only if no other has come.
    capped = step.piles_of(one for one in step.grounds if one.basis is Basis.CLUE and number_in(one) < 0)
    is_subtraction = any(pile.parts[0][0] in capped and pile.parts[1][1] < 0 for pile in piles)
    is_told = any(pile.parts[1][0] in said | step.claimed | step.cited for pile in piles)
    if not piles or (is_told and not is_subtraction):
        return ""
    first, last = piles[0], piles[-1]
    sign = first.parts[1][1]
    between = [pile for pile in speaker.piles.all if pile.zone == zone and first.since <= pile.since <= last.since]
    is_one_way = all(len(pile.parts) == 2 and pile.parts[1][1] == sign for pile in between if not pile.bundle)
    if not is_one_way or not _can_change(speaker, zone, -sign):
        return ""
    start = max(first.parts[0][0].since, 1)
    if last.now:
        return f"no card has {'left' if sign > 0 else 'come to'} {speaker.zone(zone)} since step {start}"
    return f"no card {'left' if sign > 0 else 'came to'} {speaker.zone(zone)} between steps {start} and {last.until}"


def _unchanged(step: Citations) -> Iterator[Remark]:
    """Piles that an earlier observation was about, and that lie there still."""
    speaker = step.speaker
    earlier = Basis.CLUE, Basis.TEST, Basis.KIT, Basis.COPIES
    timed = [ground for ground in step.grounds if ground.basis in earlier and ground.step < speaker.last]
    # That a hand still has no pair is said in the present.
    timed = [one for one in timed if not (one.limit and one.clue in step.pairless and one.pile and one.pile.now)]
    bases = {ground.basis for ground in timed}
    linked = {pile.zone for pile in step.links}
    kept = sorted((pile for pile in step.piles_of(timed) & step.claimed if pile.now), key=lambda pile: pile.now)
    zones = []
    for pile in kept:
        if pile.zone in speaker.layout.rows and Basis.COPIES in bases:
            yield Remark(RULES + 3, f"{speaker.noun(pile)} has lain there since step {pile.since}", "", ())
        elif pile.zone not in {*speaker.layout.rows, *linked} and _can_change(speaker, pile.zone, 0):
            zones.append(speaker.zone(pile.zone))
    if zones:
        verb = "have" if zones[1:] or speaker.words.is_plural(zones[0]) else "has"
        text = f"{listing(zones)} {verb} not changed since"
        yield Remark.of(RULES + 3, f"{text} the start") if bases == {Basis.KIT} else Remark(RULES + 3, text, "", ())


def _can_change(speaker: Speaker, zone: str, sign: int) -> bool:
    """Have cards ever come to a zone of this kind, by sign 1, or left it, by -1, or either, by 0?"""
    zones = speaker.layout.zones
    changed = [pile for pile in speaker.piles.all if pile.zone and len(pile.parts) == 2 and not pile.bundle]
    return any(zones[pile.zone].kind == zones[zone].kind and sign in (0, pile.parts[1][1]) for pile in changed)


def _making(step: Citations, piles: list[Pile]) -> list[Ground]:
    return [ground for ground in step.grounds if ground.basis is Basis.MOVED and ground.pile in piles]


def _few(places: list[str], join: str) -> str:
    return listing(places, join) if len(places) <= 2 else "those places"
