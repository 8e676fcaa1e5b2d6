"""Counts of cards in piles, said as people say them: "Ben or Chie holds the Criminal", "Bo started with two Blues"."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from tablekit.core.cardgame import TableView
from tablekit.core.observer.constraints import BALLOTS
from tablekit.core.protocol import CHANCE, seat_name
from tablekit.core.seating import listing
from tablekit.knowledge.proof.grounds import Inequality, Junction, Statement
from tablekit.knowledge.proof.piles import Pile, Piles
from tablekit.language.tenses import for_several
from tablekit.language.vocabulary import plural
from tablekit.language.wording import in_letters, wording

FEW_CARDS = 4
"""A longer list of cards that are absent is turned round into the cards that are left, if those are no more."""


class Framing(NamedTuple):
    """How a pile is the subject of a clause, as in "at step 3" + "Ben" + "held"."""

    subject: str
    verb: str
    when: str = ""

    @property
    def is_one_card(self) -> bool:
        return self.verb in ("is", "was", "chose")


class Speaker:
    """Words the statements of one view. Seats stay `p0`, `p1` and so on, for names to replace."""

    def __init__(self, view: TableView, piles: Piles) -> None:
        self.view = view
        self.piles = piles
        self.layout = piles.layout
        self.words = wording(view.game)
        self.last = len(view.steps)

    # Cards

    def name(self, card: str) -> str:
        return f"“{card.strip('( )')}”" if self.layout.sort_of[card] == BALLOTS else self.words.name(card)

    def one(self, card: str) -> str:
        return self.name(card) if self.layout.sort_of[card] == BALLOTS else self.words.card(card)

    def plain(self, card: str) -> str:
        """The name, as "plain Blue" where there is a "Blue x2" too."""
        name = self.name(card)
        has_variants = any(self.name(other).startswith(f"{name} ") for other in self.layout.copies)
        return f"plain {name}" if has_variants else name

    def one_plain(self, card: str) -> str:
        """ "a plain Blue", for a denial that a "Blue x2" would seem to contradict."""
        return self.one(card) if self.plain(card) == self.name(card) else f"a {self.plain(card)}"

    def every(self, card: str) -> str:
        """ "the Baba", or "Aces" where there are several."""
        return self.one(card) if self.layout.copies[card] == 1 else plural(self.name(card))

    def some(self, card: str, number: int) -> str:
        return self.one(card) if number == 1 else self.words.copies(card, number)

    def exactly(self, card: str, number: int) -> str:
        if self.layout.sort_of[card] == BALLOTS:
            return f"{in_letters(number)} {self.name(card)}"
        return self.one(card) if self.layout.copies[card] == number == 1 else self.words.copies(card, number)

    def ordered(self, cards: Iterable[str]) -> list[str]:
        chosen = set(cards)
        return [card for card in self.layout.copies if card in chosen]

    # Piles

    def owner(self, zone: str) -> int | None:
        return self.layout.zones[zone].owner if zone else None

    def zone(self, zone: str) -> str:
        return self.words.place(zone)

    def chooser(self, pile: Pile) -> int:
        """The seat whose move took the pile, or chance."""
        return self.view.steps[pile.since - 1].turn if pile.since else CHANCE

    def giver(self, pile: Pile) -> int:
        """The seat whose cards these were."""
        owner = self.owner(pile.source or pile.zone)
        return self.chooser(pile) if owner is None else owner

    def is_own_move(self, source: str, target: str) -> bool:
        """Cards that stay with one player need no tracing."""
        return (
            self.owner(source) is not None
            and self.owner(source) == self.owner(target)
            and target not in self.layout.rows
        )

    def is_dealt(self, pile: Pile) -> bool:
        """Did a shuffle give these cards to a player, at the start or later?"""
        if not (pile.bundle and pile.bundle.blind and pile.zone and self.owner(pile.zone) is not None):
            return False
        return pile.size > 1 or self.owner(pile.source) is None or "/" in self.view.steps[pile.since - 1].move

    def _dealt_when(self, pile: Pile) -> str:
        is_opening = all(step.turn == CHANCE for step in self.view.steps[: pile.since])
        return "" if is_opening else f"at step {pile.since}"

    def _in_sight(self, pile: Pile) -> bool:
        return self.view.seat in self.layout.viewers[pile.zone]

    def frame(self, pile: Pile, step: int | None = None) -> Framing:
        """`step` is the time that the argument is at, which may be any while the pile lay there."""
        if pile.sort == BALLOTS:
            return Framing(seat_name(self.chooser(pile)), "chose", f"at step {pile.since}")
        if pile.now and not pile.kits and not (pile.is_start and not self._in_sight(pile)):
            return Framing(self.words.holder(pile.now), "is" if self.words.is_one_card(pile.now) else "holds")
        if pile.bundle and (pile.bundle.kits or pile.is_start) and pile.zone:
            return Framing(self.words.holder(pile.zone), "started with")
        if self.is_dealt(pile):
            return Framing(self.words.holder(pile.zone), "was dealt", self._dealt_when(pile))
        if pile.bundle or not pile.zone or pile.zone in self.layout.rows:
            return Framing(self.noun(pile), "was" if pile.size == 1 else "included")
        is_between = pile.since <= (step or 0) <= pile.until + 1
        when = f"after step {pile.since}" if not is_between or step == pile.since else f"at step {step}"
        return Framing(self.words.holder(pile.zone), "was" if self.words.is_one_card(pile.zone) else "held", when)

    def noun(self, pile: Pile) -> str:
        if pile.now:
            return self.words.place(pile.now)
        if pile.sort == BALLOTS:
            return f"{seat_name(self.chooser(pile))}'s choice at step {pile.since}"
        if pile.bundle and pile.zone and (pile.bundle.kits or pile.is_start or self.is_dealt(pile)):
            return f"{self.zone(pile.zone)} {'at the start' if pile.is_start or pile.bundle.kits else 'as dealt'}"
        if len(pile.parts) == 1 and pile.zone in self.layout.rows:
            return self.noun(pile.parts[0][0])
        if not pile.bundle:
            return f"{self.zone(pile.zone)} after step {pile.since}"
        return self.moving(pile)

    def moving(self, pile: Pile) -> str:
        cards = "the card" if pile.size == 1 else f"the {in_letters(pile.size)} cards"
        return f"{cards} that {self.journey(pile)} at step {pile.since}"

    def journey(self, pile: Pile) -> str:
        """What became of moving cards, with the cards left out: "p1 drew from p0's hand"."""
        giver = self.owner(pile.source)
        taker = self.owner(pile.target)
        source = f" from {self.zone(pile.source)}" if pile.source else ""
        if pile.bundle and pile.bundle.blind:
            if taker is not None and pile.target not in self.layout.rows:
                return f"{seat_name(taker)} drew{source}"
            return f"went{source}" + (f" to {self.zone(pile.target)}" if pile.target else "")
        mover = self.chooser(pile)
        if not pile.target:
            return f"{seat_name(mover)} chose{'' if giver == mover else source}"
        if giver is None or giver != mover:
            return f"went{source} to {self.zone(pile.target)}"
        if taker not in (None, giver) and self.words.holder(pile.target) == seat_name(taker):
            return f"{seat_name(giver)} gave {seat_name(taker)}"
        if taker == giver:
            return f"{seat_name(giver)} put down"
        return f"{seat_name(giver)} put in {self.zone(pile.target)}"

    # Statements

    def statement(self, statement: Statement, step: int | None = None) -> str:
        if isinstance(statement, Inequality):
            return listing(self.claims([statement], step))
        if statement.is_all and all(isinstance(part, Inequality) for part in statement.parts):
            return listing(self.claims(list(statement.inequalities()), step))
        return listing([self.statement(part, step) for part in statement.parts], "and" if statement.is_all else "or")

    def seen(self, inequalities: Sequence[Inequality]) -> Iterator[str]:
        """What one look at a zone showed, in the past and with no time."""
        alike: dict[tuple[Pile, int, int], list[str]] = {}
        for ((count, sign),), least in inequalities:
            pile, card = self.piles.cells[count]
            alike.setdefault((pile, sign, abs(least)), []).append(card)
        for (pile, sign, number), cards in alike.items():
            verb = "was" if self.words.is_one_card(pile.zone) else "held"
            yield self._each([self.words.holder(pile.zone)], verb, pile, self.ordered(cards), sign, number)

    def supposition(self, statement: Statement) -> str:
        """What follows "suppose that". One with both "and" and "or" in it is only ever the opposite of the question."""
        is_mixed = isinstance(statement, Junction) and any(isinstance(part, Junction) for part in statement.parts)
        return "it is not so" if is_mixed else self.statement(statement)

    def claims(self, inequalities: Iterable[Inequality], step: int | None = None) -> list[str]:
        """A clause for each. Cards of which the same is said go together, and then so do piles."""
        by_pile: dict[tuple[tuple[Pile, ...], int, int], set[str]] = {}
        said = []
        for inequality in dict.fromkeys(inequalities):
            cells = [self.piles.cells[count] for count, _ in inequality.terms]
            piles = tuple(dict.fromkeys(pile for pile, _ in cells))
            cards = {card for _, card in cells}
            weights = {weight for _, weight in inequality.terms}
            if weights not in ({1}, {-1}):
                said.append(self._weighed(inequality))
                continue
            (sign,) = weights
            number = sign * inequality.least
            is_each = number == 0 or (sign > 0 and len(cards) == 1 and number == sum(pile.size for pile in piles))
            if is_each or len(cells) == 1:
                for pile in piles:
                    by_pile.setdefault(((pile,), sign, min(number, pile.size)), set()).update(cards)
            else:
                said.append(self._total(piles, self.ordered(cards), sign, number, step))
        alike: dict[tuple[str, str, int, int, tuple[str, ...]], list[Pile]] = {}
        for ((pile,), sign, number), cards in by_pile.items():
            frame = self.frame(pile, step)
            key = frame.verb, frame.when, sign, number, tuple(self.ordered(cards))
            alike.setdefault(key, []).append(pile)
        for (verb, when, sign, number, same), group in alike.items():
            subjects = self._subjects(group, step)
            if (verb, sign, number) == ("holds", -1, 0) and (places := self._of_each_owner(group)):
                said.append(f"no {listing([self.plain(card) for card in same], 'or')} is in {places}")
                continue
            said.append(f"{when} {self._each(subjects, verb, group[0], same, sign, number)}".strip())
        return said

    def _of_each_owner(self, piles: Sequence[Pile]) -> str:
        """ "p0's or p1's hand or used cards", where the piles are the same few zones of each of some players."""
        owners = [self.owner(pile.zone) for pile in piles]
        kinds = dict.fromkeys(self.zone(pile.zone).partition("'s ")[2] for pile in piles)
        if None in owners or len(kinds) < 2 or len(piles) != len(kinds) * len(set(owners)):
            return ""
        whose = [f"{seat_name(owner)}'s" for owner in sorted(set(owners), key=lambda owner: owner or 0)]
        return f"{listing(whose, 'or')} {listing(list(kinds), 'or')}"

    def _subjects(self, piles: Sequence[Pile], step: int | None) -> list[str]:
        """Players first, in the order of their seats."""
        subjects = list(dict.fromkeys(self.frame(pile, step).subject for pile in piles))
        return sorted(
            subjects, key=lambda subject: int(subject[1:]) if re.fullmatch(r"p\d+", subject) else len(subject) + 99
        )

    def _agree(self, verb: str, subjects: Sequence[str]) -> str:
        return for_several(verb) if len(subjects) > 1 or self.words.is_plural(subjects[0]) else verb

    def _each(self, subjects: list[str], verb: str, pile: Pile, cards: Sequence[str], sign: int, number: int) -> str:
        is_one_card = Framing("", verb).is_one_card
        who = listing(subjects)
        if sign < 0 and number == 0:
            left = [card for card, count in pile.counts.items() if self.piles.most[count] and card not in cards]
            if left and len(left) <= FEW_CARDS < len(cards):
                kinds = listing(
                    [self.one(c) if is_one_card else self.every(c) for c in left], "or" if is_one_card else "and"
                )
                could = {"is": "can only be", "holds": "can hold only", "was": "could only be"}.get(
                    verb, f"{verb} only"
                )
                return f"{who} {could} {kinds}"
            what = self._complement(pile, cards)
            if len(subjects) > 1:
                none = f"neither {' nor '.join(subjects)}" if len(subjects) == 2 else f"none of {who}"
                return f"{none} {verb} {what}"
            if verb == "chose":
                return f"{who} did not choose {what}"
            if is_one_card or verb == "was dealt":
                first, _, rest = self._agree(verb, subjects).partition(" ")
                return f"{who} {first} not {f'{rest} {what}'.strip()}"
            if all(self.layout.copies[card] == 1 for card in cards):
                denial = {"holds": "does not hold", "held": "did not hold", "included": "did not include"}
                return f"{who} {self._agree(denial.get(verb, 'did not start with'), subjects)} {what}"
            return f"{who} {self._agree(verb, subjects)} no {listing([self.plain(card) for card in cards], 'or')}"
        if sign > 0 and is_one_card:
            what = self._complement(pile, cards)
        elif sign > 0:
            what = ("at least " if number > 1 else "") + listing([self.some(card, number) for card in cards])
        else:
            what = f"at most {listing([self.words.copies(card, number) for card in cards])}"
        if len(subjects) > 1:
            verb = self._agree(verb, subjects)
            if self.words.kind(pile.now, cards):
                return f"{who} {verb} {what}"
            return f"{who} {verb} each {what}" if verb in ("are", "were") else f"{who} each {verb} {what}"
        return f"{who} {self._agree(verb, subjects)} {what}"

    def _total(self, piles: Sequence[Pile], cards: Sequence[str], sign: int, number: int, step: int | None) -> str:
        frames = [self.frame(pile, step) for pile in piles]
        subjects = self._subjects(piles, step)
        _, verb, when = frames[0]
        bound = f"{'at least' if sign > 0 else 'at most'} {in_letters(number)}"
        kinds = f"of {listing([self.every(card) for card in cards])}"
        if len(cards) == 1:
            kinds = self.name(cards[0]) if number == 1 else plural(self.name(cards[0]))
        what = self._complement(piles[0], cards)
        if len({frame.verb for frame in frames}) > 1 or len(subjects) < len(piles):
            nouns = [self.noun(pile) for pile in piles]
            if (sign, number) == (1, 1):
                return f"{what} {'is' if any(pile.now for pile in piles) else 'was'} in {listing(nouns, 'or')}"
            return f"{listing(nouns)} have {bound} {kinds} between them"
        if len({frame.when for frame in frames}) > 1:
            when = f"at step {max(pile.since for pile in piles)}"
        if (sign, number) == (1, 1):
            clause = f"{listing(subjects, 'or')} {self._agree(verb, subjects[-1:])} {what}"
        elif frames[0].is_one_card and len(piles) > 1:
            what = kinds if len(cards) == 1 and verb != "chose" and number > 1 else what
            if sign > 0 and number == len(piles):
                clause = f"{listing(subjects)} {for_several(verb)} {'both' if number == 2 else 'all'} {what}"
            else:
                clause = f"{bound} of {listing(subjects)} {for_several(verb) if number > 1 else verb} {what}"
        else:
            together = " between them" if len(piles) > 1 else ""
            clause = f"{listing(subjects)} {self._agree(verb, subjects)} {bound} {kinds}{together}"
        return f"{when} {clause}".strip()

    def _complement(self, pile: Pile, cards: Sequence[str]) -> str:
        """ "a Lady or the Alien", or the game's own word for a set of roles, such as "evil"."""
        return self.words.kind(pile.now, cards) or listing([self.one(card) for card in cards], "or")

    def _weighed(self, inequality: Inequality) -> str:
        """Any other inequality, as a comparison of two sums."""
        sides: dict[bool, list[str]] = {True: [], False: []}
        for count, weight in inequality.terms:
            pile, card = self.piles.cells[count]
            times = "" if abs(weight) == 1 else f"{abs(weight)} for each of "
            sides[weight > 0].append(f"{times}the {plural(self.name(card))} in {self.noun(pile)}")
        more, fewer = (" plus ".join(sides[is_more]) for is_more in (True, False))
        if not fewer or not more:
            return f"{more or fewer or 'no cards'} come to at {'least' if more else 'most'} {abs(inequality.least)}"
        margin = f" {'plus' if inequality.least > 0 else 'less'} {abs(inequality.least)}" if inequality.least else ""
        return f"{more} are at least as many as {fewer}{margin}"
