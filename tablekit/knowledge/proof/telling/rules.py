"""Remarks on the rules that a step counts by: the starting cards, the size of a pile, and the copies in the deck."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from tablekit.core.protocol import seat_name
from tablekit.core.seating import listing
from tablekit.knowledge.proof.grounds import Basis, Ground
from tablekit.knowledge.proof.piles import Pile
from tablekit.knowledge.proof.telling.clauses import Speaker
from tablekit.knowledge.proof.telling.remarks import RULES, Citations, Remark, bounds_of, number_in
from tablekit.language.tenses import for_several
from tablekit.language.wording import in_letters


def starting_cards(step: Citations) -> Iterator[Remark]:
    starts = [ground for ground, pile in step.on_piles(Basis.START) if pile.zone]
    for text in step.speaker.claims(bounds_of(starts)):
        yield Remark.of(0, text, starts)
    for ground, pile in step.on_piles(Basis.KIT):
        yield Remark(RULES, *_kit(step, ground, pile), [ground])


def _kit(step: Citations, ground: Ground, pile: Pile) -> tuple[str, str]:
    """How many of a card each role starts with, in full and in brief."""
    speaker = step.speaker
    card = ground.card
    roles: dict[int, list[str]] = {}
    for role, kit in pile.kits.items():
        roles.setdefault(kit.count(card), []).append(speaker.one(role))
    (bound,) = bounds_of([ground])
    others = step.piles_of(one for one in step.grounds if one.basis is not Basis.KIT)
    is_about_roles = any(other.sort != pile.sort for other in others | step.cited | step.claimed)
    usual = max(roles, key=lambda number: len(roles[number]))
    odd = {number: who for number, who in roles.items() if number != usual}
    starts = [f"{listing(who)} {'start' if who[1:] else 'starts'} with" for who in odd.values()]
    if not odd:
        text = f"everyone starts with {speaker.exactly(card, usual)}"
    elif len(bound.terms) == 1 or not is_about_roles:
        text = f"nobody starts with more than {speaker.words.copies(card, max(roles))}"
        if dict(bound.terms)[pile.counts[card]] > 0:
            text = f"everyone starts with at least {speaker.words.copies(card, min(roles))}"
    else:
        text = listing([f"{start} {speaker.exactly(card, number)}" for start, number in zip(starts, odd, strict=True)])
        text = f"{text} where the others have {in_letters(usual)}" if usual else f"only {text}"
        if usual and len(odd) == 1 and min(odd) > usual:
            return text, f"only {starts[0]} more than {speaker.words.copies(card, usual)}"
    return text, text


def sizes(step: Citations) -> Iterator[Remark]:
    speaker = step.speaker
    alike: dict[tuple[int, str], dict[Ground, Pile]] = {}
    for ground, pile in step.on_piles(Basis.SIZE):
        verb = speaker.frame(pile).verb
        if verb != "included" if pile.size > 1 else verb in ("holds", "held"):
            alike.setdefault((pile.size, verb), {})[ground] = pile
    for (size, _), grounds in alike.items():
        yield Remark.of(RULES, _size(speaker, list(grounds.values()), "only " if size == 1 else ""), list(grounds))


def _size(speaker: Speaker, piles: Sequence[Pile], only: str = "") -> str:
    """That piles of one size and one framing have so many cards."""
    frames = list(dict.fromkeys(speaker.frame(pile) for pile in piles))
    who = listing([f"{frame.when} {frame.subject}".strip() for frame in frames])
    verb = {"holds": "has", "is": "has", "held": "had", "was": "had"}.get(frames[0].verb, frames[0].verb)
    if frames[1:] or speaker.words.is_plural(who):
        verb = f"{'each ' if frames[1:] else ''}{for_several(verb)}"
    noun = _noun(speaker, piles[0].zone)
    return f"{who} {verb} {only}{in_letters(piles[0].size)} {noun if piles[0].size > 1 else noun.removesuffix('s')}"


def _noun(speaker: Speaker, zone: str) -> str:
    """What a player has in a zone: "items" in a zone of that name, and otherwise "cards"."""
    kind = speaker.layout.zones[zone].kind if zone else ""
    is_own = speaker.owner(zone) is not None and speaker.words.holder(zone) == seat_name(speaker.owner(zone))
    return kind if is_own and kind.endswith("s") else "cards"


def lack_of_room(step: Citations) -> Iterator[Remark]:
    """Where a step looks everywhere for a card, the places that have too few cards to matter."""
    speaker = step.speaker
    for rule in step.grounds:
        if rule.basis is not Basis.COPIES or number_in(rule) <= 0:
            continue
        lying = step.piles_of([rule])
        spoken_of = (
            step.claimed | step.cited | step.piles_of(one for one in step.grounds if one.basis is not Basis.COPIES)
        )
        for pile in sorted(lying - spoken_of, key=lambda pile: pile.zone):
            if not speaker.piles.most[pile.counts[rule.card]]:
                continue
            if speaker.words.is_one_card(pile.now or pile.zone):
                yield Remark.of(RULES + 3, f"{speaker.frame(pile).subject} can be only one of them")
            elif pile.zone not in speaker.layout.rows:
                yield Remark.of(RULES + 1, _size(speaker, [pile], "only "))
        once_held = {pile.zone for pile in speaker.piles.all if pile.zone and rule.card in pile.counts}
        owners = {zone: speaker.owner(zone) for zone in once_held - {pile.zone for pile in lying}}
        empty = sorted(zone for zone, owner in owners.items() if speaker.words.holder(zone) == seat_name(owner))
        if empty and rule.step == speaker.last:
            who = listing([speaker.words.holder(zone) for zone in empty])
            yield Remark.of(RULES + 1, f"{who} {'have' if empty[1:] else 'has'} no {_noun(speaker, empty[0])} left")


def copies(step: Citations) -> Iterator[Remark]:
    """How many of a card there are. Roles are counted together where the game has a word for them."""
    speaker = step.speaker
    for is_all in True, False:
        grounds = [ground for ground in step.unsaid(Basis.COPIES) if (number_in(ground) > 0) == is_all]
        cards = speaker.ordered(ground.card for ground in grounds)
        only = "" if is_all else "only "
        kinds = {speaker.words.kind(pile.now, cards) for pile in step.piles_of(grounds)} - {None}
        if kinds and len(cards) > 1:
            number = in_letters(sum(speaker.layout.copies[card] for card in cards))
            yield Remark.of(RULES + 2, f"{only}{number} players are {kinds.pop()}", grounds)
            continue
        for each in sorted({speaker.layout.copies[card] for card in cards}):
            same = [card for card in cards if speaker.layout.copies[card] == each]
            there = f"there {'is' if each == 1 else 'are'} {only}"
            if is_all and each == 1:
                text = f"{listing([speaker.one(card) for card in same])} must be somewhere"
            elif len(same) == 1:
                text = there + speaker.words.copies(same[0], each)
            else:
                text = f"{there}{in_letters(each)} each of {listing([speaker.name(card) for card in same])}"
            yield Remark.of(RULES + 2, text, [ground for ground in grounds if ground.card in same])
