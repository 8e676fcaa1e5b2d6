"""The lines in which a seat wrote down what it saw in one step."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from copy import copy

from tablekit.core.errors import IllegalMove, Unanswered, Unwritten, unknown
from tablekit.core.table.layout import HIDDEN, Layout
from tablekit.core.table.offers import tidy

_ANSWERS = {True: (), False: ("no",), None: (HIDDEN,)}


class Notes:
    """A line may be left out where the seat's memory supplies it. `needed` collects those that may not."""

    def __init__(self, layout: Layout, lines: Iterable[str]) -> None:
        self.layout = layout
        self.lines = [tidy(line).split() for line in lines]
        self.needed: list[str] = []
        self._spared: list[tuple[Sequence[str], Sequence[str]]] = []
        self.assumed: list[str] = []
        """Lines that could have come. Without its line, a discard didn't happen, and an answer is unknown."""

    def cards(
        self,
        kind: str,
        subject: str,
        remembered: tuple[str, ...],
        *,
        whole: bool = False,
        optional: bool = False,
        like: str = "",
    ) -> tuple[str, ...]:
        """The cards seen in a zone. Unless `whole`, the note may leave some as `?`."""
        zone = like or subject
        blank = " ".join((kind, subject, *remembered))
        written = self._cards(kind, subject, zone)
        if written is None:
            if HIDDEN in remembered and not optional:
                raise Unwritten(blank)
            self._keep(False, (kind, subject), remembered)
            return remembered
        written = written * len(remembered) if written == (HIDDEN,) else written
        if len(written) != len(remembered):
            raise IllegalMove(f"'{kind} {subject}' needs {len(remembered)} cards, not {len(written)}")
        in_order = kind == "saw" and subject in self.layout.rows
        cards = _merge_row(written, remembered) if in_order else _merge(written, remembered)
        if cards is None:
            known = f"it was known as '{blank}'{', in that order' if in_order else ''}"
            raise IllegalMove(f"'{kind} {subject} {' '.join(written)}' can't be, since {known}")
        if whole and HIDDEN in cards:
            raise Unwritten(" ".join((kind, subject, *cards)))
        self._keep(HIDDEN in remembered and (cards != remembered or not optional), (kind, subject), cards)
        return cards

    def words(
        self,
        head: Sequence[str],
        known: Sequence[str],
        valid: Collection[str],
        *,
        in_order: bool,
        is_enough: Callable[[Sequence[str]], bool] = lambda words: False,
    ) -> tuple[str, ...]:
        """The words of the line that starts so, of which the seat knows some already.

        A written line may leave some as `?`, if the others are enough for the rules to go on.
        """
        written = self._take(list(head))
        blank = " ".join((*head, *known))
        for word in written or ():
            if word != HIDDEN and word not in valid:
                raise IllegalMove(f"in '{' '.join(head)}', {unknown('word', word, valid)}", subject=word)
        if written is not None and len(written) != len(known):
            raise IllegalMove(f"'{' '.join(head)}' needs {len(known)} words, not {len(written)}")
        words = (_merge_row if in_order else _merge)(known if written is None else written, known)
        if words is None:
            raise IllegalMove(f"'{' '.join([*head, *(written or ())])}' can't be, since it was known as '{blank}'")
        if HIDDEN in words and not (written and is_enough(words)):
            error = Unwritten(" ".join((*head, *words)))
            error.words = tuple(valid)
            raise error
        self._keep(HIDDEN in known, head, words)
        return words

    def discards(self, kind: str, zone: str, held: tuple[str, ...], sure: tuple[str, ...]) -> tuple[str, ...]:
        """The cards that a zone dropped: those that it is `sure` to drop, unless the notes say more."""
        written = self._cards(kind, zone, zone)
        if written is None:
            if HIDDEN in held:
                self.assumed.append(f"{kind} {zone} {HIDDEN}")
            self._keep(False, (kind, zone), sure)
            return sure
        cards = tuple(sorted(written))
        if HIDDEN in cards:
            raise IllegalMove(f"discards are face up, so '{kind} {zone}' must name its cards")
        if missed := Counter(sure) - Counter(cards):
            raise IllegalMove(f"'{kind} {zone}' leaves out {' '.join(missed.elements())}")
        self._keep(cards != sure, (kind, zone), cards)
        return cards

    def holder(self, card: str, possible: Sequence[str]) -> str:
        """The one of the possible seats that was found to hold a card."""
        written = self._take(["found", card])
        choices = [f"found {card} {seat}" for seat in possible]
        if written is None and len(possible) > 1:
            raise Unwritten(f"found {card} {HIDDEN}", choices)
        seat = " ".join(possible if written is None else written)
        if seat not in possible:
            raise IllegalMove(f"{seat or 'nobody'} can't hold {card} here", choices)
        self._keep(len(possible) > 1, ("found", card), (seat,))
        return seat

    def answer(self, name: str, evident: bool | None) -> bool | None:
        """Yes or no, or None if neither the notes nor the seat's memory say."""
        head = ("told", tidy(name))
        written = self._take(" ".join(head).split())
        if written is None or written == [HIDDEN]:
            if evident is None:
                self.assumed += [" ".join((*head, "yes")), " ".join((*head, "no"))]
            self._keep(False, head, _ANSWERS[evident])
            return evident
        if written not in ([], ["yes"], ["no"]):
            raise IllegalMove(f"'told {name}' takes yes, no or nothing, not {' '.join(written)!r}")
        answer = written != ["no"]
        if evident is not None and answer != evident:
            raise IllegalMove(f"the answer to '{name}' must be {'yes' if evident else 'no'}, from the cards known")
        self._keep(evident is None, head, _ANSWERS[answer])
        return answer

    def unanswered(self, name: str) -> Unanswered:
        """The notes stop at this question."""
        head = ("told", tidy(name))
        del self.assumed[-2:], self._spared[-1]
        self._keep(True, head, (HIDDEN,))
        return Unanswered(" ".join((*head, HIDDEN)))

    def copy(self) -> "Notes":
        twin = copy(self)
        twin.lines = self.lines.copy()
        twin.needed = self.needed.copy()
        twin.assumed = self.assumed.copy()
        twin._spared = self._spared.copy()
        return twin

    def finish(self) -> None:
        """Refuse any line that nothing in the step has asked for."""
        if self.lines:
            note = " ".join(self.lines[0])
            raise IllegalMove(f"nothing in this step fits the note {note!r}", self.assumed, "stray note", note)

    def _keep(self, needed: bool, head: Sequence[str], words: Sequence[str]) -> None:
        """A line is needed too if a needed one starts the same way later, which would be read in its place."""
        self._spared.append((head, words))
        if needed:
            self.needed += [" ".join((*head, *its)) for start, its in self._spared if start == head]
            self._spared = [line for line in self._spared if line[0] != head]

    def _take(self, head: list[str]) -> list[str] | None:
        for line in self.lines:
            if line[: len(head)] == head:
                self.lines.remove(line)
                return line[len(head) :]
        return None

    def _cards(self, kind: str, subject: str, zone: str) -> tuple[str, ...] | None:
        """A zone may go by its seat alone, and `got` by no zone at all, where the cards' sort leaves no doubt."""
        if not self.lines:
            return None
        kinds = self.layout.kinds(zone)
        owner = self.layout.zones[zone].owner
        written = self._take([kind, subject])
        heads = [[kind, f"p{owner}"]] * (subject == zone) + [[kind]] * (kind == "got")
        for head in heads if written is None else ():
            for line in self.lines:
                cards = line[len(head) :]
                if written is None and line[: len(head)] == head and self._may_be(cards, kinds):
                    self.lines.remove(line)
                    written = cards
        for card in written or ():
            if card != HIDDEN and card not in kinds:
                raise IllegalMove(unknown("card", card, kinds), (), "card", card)
        return None if written is None else tuple(written)

    def _may_be(self, words: Sequence[str], kinds: Sequence[str]) -> bool:
        other = self.layout.copies.keys() - kinds | self.layout.zones.keys()
        return not other.intersection(words)


def _merge_row(written: Sequence[str], remembered: Sequence[str]) -> tuple[str, ...] | None:
    places = [{a, b} - {HIDDEN} for a, b in zip(written, remembered, strict=True)]
    return None if any(len(place) > 1 for place in places) else tuple(min(p, default=HIDDEN) for p in places)


def _merge(written: Sequence[str], remembered: Sequence[str]) -> tuple[str, ...] | None:
    known = [card for card in (Counter(written) | Counter(remembered)).elements() if card != HIDDEN]
    blanks = len(written) - len(known)
    return None if blanks < 0 else tuple(sorted(known + [HIDDEN] * blanks))
