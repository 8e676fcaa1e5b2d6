"""A deal as people type it: with slashes, by name, or only the chair's own hand."""

from itertools import islice

from tablekit.core.cardgame import CardGame, TableView
from tablekit.core.protocol import CHANCE, State
from tablekit.core.table.chance import Deal
from tablekit.core.table.layout import HIDDEN
from tablekit.language.vocabulary import NUMBERS, Vocabulary, Words, words_of
from tablekit.replay.parser.grammar import LITTLE, stem
from tablekit.replay.parser.lines import MoveLine

BREAK = "¶"
"""Stands between the lines of one deal."""
SPARE = "chance deal get receive hand each start starting starts initial hold draw nothing"


class TypedDeal:
    """The hands that a text names. It is `understood` if all of its words are about this deal."""

    def __init__(self, vocabulary: Vocabulary, deal: Deal, text: str, seen: list[str]) -> None:
        """`seen` are the zones whose cards the record can name."""
        assert isinstance(vocabulary.game, CardGame)
        self.vocabulary = vocabulary
        self.deal = deal
        self.seen = seen
        self.layout = vocabulary.game.layout
        self.hands: dict[str, list[str]] = {}
        self.spare = {stem(word) for word in words_of(f"{SPARE} {deal.verb} {vocabulary.game.phrases.get(deal.verb)}")}
        lines = [self._names_first(self._without_dealer(words_of(line))) for line in text.split(BREAK)]
        words = tuple(word for line in lines for word in (*line, BREAK))[:-1]
        # Hands without names go to the zones in turn, or to those in sight if that is all of them.
        whole = words.count("/") + 1 == len(deal.sizes) or HIDDEN in words
        self._waiting = list(deal.sizes if whole else seen)
        self._open = list[str]()
        self.understood = self._read(words) and bool(self.hands or stem(deal.verb) in map(stem, words))

    @property
    def move(self) -> str:
        hands = (self.hands.get(zone, [] if zone in self.seen else [HIDDEN]) for zone in self.deal.sizes)
        return self.deal.write(hands)

    @property
    def rooms(self) -> list[int]:
        """How many cards each hand still lacks."""
        return [self._room(zone) for zone in self.deal.sizes]

    @property
    def is_whole(self) -> bool:
        named = [zone for zone in self.deal.sizes if zone in self.seen or zone in self.hands]
        return self.understood and not any(map(self._room, named))

    def _room(self, zone: str) -> int:
        hand = self.hands.get(zone, [])
        return 0 if hand == [HIDDEN] else self.deal.sizes[zone] - len(hand)

    def _read(self, words: Words) -> bool:
        at = int(words[:1] == (self.deal.verb,) and words[1:2] != ("gets",))
        literal = {*words[1:]} <= {*self.layout.copies, "/", HIDDEN}
        while at < len(words):
            word = words[at]
            after = words[at + 1 : at + 2]
            if literal and at and word != "/":
                if not self._give([word], 1):
                    return False
                at += 1
                continue
            card, length = next(self.vocabulary.cards_at(words, at), ("", 0))
            zone, size = self._zone(words, at)
            number = "1" if word == "a" else NUMBERS.get(word, word)
            before = words[at - 1] if at else ""
            ends_line = words[at + size : at + size + 1] in ((), (BREAK,))
            if zone and (before in ("from", "by") or (before in ("to", "for") and ends_line)):
                return False
            if zone and (size > length or after in (("gets",), ("get",))):
                # Names in a row share what follows: "Ben and Chie get 6 cards each".
                self._open = [*(its for its in self._open if its not in self.hands), zone]
            elif word == "/" or (word == BREAK and not any(map(self._room, self._open))):
                self._open = []
                size = 1
            elif number.isdecimal() and len(number) < 4 and after in (("card",), ("cards",)):
                size = self._give([HIDDEN] * int(number), 2)
            elif copies := next(self.vocabulary.copies_at(words, at), None):
                size = self._give(*copies)
            elif card or word == HIDDEN:
                size = self._give([card or HIDDEN], length or 1)
            else:
                size = int(word in LITTLE or word == BREAK or stem(word) in self.spare)
            if not size:
                return False
            at += size
        return True

    def _without_dealer(self, words: Words) -> Words:
        """In "Ben deals King / Jack", no card is said to be Ben's. In "Ben dealt King" it is."""
        for _, size in self.vocabulary.seats.at(words, 0):
            verb, *rest = words[size:] or ("",)
            names_others = any(self._zone(words, at)[0] and words[at - 1] != "to" for at in range(size, len(words)))
            if verb == "deals" or (verb == "dealt" and not names_others and {"/", "to"}.intersection(rest)):
                return ("deal", *rest)
        return words

    def _names_first(self, words: Words) -> Words:
        """Turn "King to Aki, Jack to Ben" into "Aki gets King, Ben gets Jack"."""
        turned: list[str] = []
        start = 0
        for at in range(len(words)):
            size = self._zone(words, at)[1] if at >= start else 0
            if not size:
                continue
            before = words[start:at]
            has_cards = any(any(self.vocabulary.cards_at(before, n)) for n in range(len(before)))
            if has_cards and before[-1] in ("to", "for"):
                turned += [*words[at : at + size], "gets", *before[:-1]]
                start = at + size
            elif not any(self.vocabulary.cards_at(words, at)):
                break
        return (*turned, *words[start:])

    def _zone(self, words: Words, at: int) -> tuple[str, int]:
        named = [(zone, size) for zone, size in self.vocabulary.zones.at(words, at) if zone in self.deal.sizes]
        for seat, size in self.vocabulary.seats.at(words, at):
            own = [zone for zone in self.deal.sizes if self.layout.zones[zone].owner == seat]
            named += [(own[0], size)] if len(own) == 1 else []
        return named[0] if named else ("", 0)

    def _give(self, cards: list[str], size: int) -> int:
        self._open = self._open or [zone for zone in self._waiting if zone not in self.hands][:1]
        for zone in self._open:
            self.hands.setdefault(zone, []).extend(cards)
        return size if self._open else 0


def read_deal(vocabulary: Vocabulary, at: State | TableView, deal: Deal, item: MoveLine) -> tuple[TypedDeal, MoveLine]:
    """A deal takes as many lines as it needs to name its hands."""
    seen = _seen_zones(at, deal)
    hands = TypedDeal(vocabulary, deal, text := _spelt(item), seen)
    while hands.understood and item.next and min(hands.rooms) >= 0 and max(hands.rooms) > 0:
        longer = TypedDeal(vocabulary, deal, text := f"{text} {BREAK} {_spelt(item.next)}", seen)
        if not longer.understood or longer.hands == hands.hands or min(longer.rooms) < 0:
            break
        hands = longer
        item = item.joined(item.next)
    return hands, item


def hand_sizes(vocabulary: Vocabulary, at: State | TableView, deal: Deal, item: MoveLine) -> dict[str, int]:
    """How many cards the lines of a deal give to each zone that they speak of, whatever the rules would deal."""
    sizes: dict[str, int] = {}
    for line in islice(item.onward(), len(deal.sizes)):
        read = TypedDeal(vocabulary, deal, _spelt(line), _seen_zones(at, deal))
        if not read.understood or not sizes.keys().isdisjoint(read.hands):
            break
        sizes |= {zone: len(hand) for zone, hand in read.hands.items() if hand != [HIDDEN]}
    return sizes


def _seen_zones(at: State | TableView, deal: Deal) -> list[str]:
    return [zone for zone in deal.sizes if not isinstance(at, TableView) or at.seat in at.game.layout.viewers[zone]]


def _spelt(item: MoveLine) -> str:
    # "Aki: deal ... / ..." names the dealer, and "Aki: Lady ..." a hand.
    whose = item.movers and item.movers[-1] != CHANCE and "/" not in item.text
    return f"p{item.movers[-1]} gets {item.text}" if whose else item.text
