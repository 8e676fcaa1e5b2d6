"""From words as people type them to the notation, and from the notation to words with the players' names in."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from itertools import islice

from tablekit.core.cardgame import CardGame
from tablekit.core.events import NOTES
from tablekit.core.layout import HIDDEN, Card
from tablekit.core.protocol import Game

KEYWORDS = ("claim", "guess", "answer", "chance", "public", "spectator")
MOST_READINGS = 64
Words = tuple[str, ...]

_PLAIN = str.maketrans(
    {
        **dict.fromkeys("“”„«»「」『』", '"'),
        **dict.fromkeys("‘’‚", "'"),
        **dict.fromkeys("‐‑‒–—―−", "-"),
        **dict(zip("、。【】♡♢♤♧×", ",.[]♥♦♠♣x", strict=True)),
        **dict.fromkeys("\ufe0e\ufe0f\u200b\u2060\ufeff\u200e\u200f"),
    }
)
_WORD = re.compile(r'[?/,;]|[^\s?/,;:"]+')
_SUITS = ("spades", "hearts", "diamonds", "clubs")
SEAT = re.compile(r"\bp(\d{1,4})\b")


def plain(text: str) -> str:
    """The text with full-width characters, curly quotes and dashes in their plain forms, and no invisible ones."""
    return text if text.isascii() else unicodedata.normalize("NFKC", text).translate(_PLAIN)


def fold(text: str) -> str:
    """What two spellings of one word have in common."""
    return " ".join(plain(text).lower().split())


def words_of(text: str) -> Words:
    """The words of a move or a name. A comma counts as one, since no name of several words runs across it."""
    return tuple(filter(None, [word.strip("'").rstrip(".") for word in _WORD.findall(fold(text).replace(";", ","))]))


def card_names(card: str, face: Card) -> set[Words]:
    spellings = card, face.name, *face.aliases
    return {words_of(form) for name in spellings for form in (name, name.replace("-", " "), name.replace(" ", "-"))}


class Vocabulary:
    """The names of one game's cards, zones and players."""

    def __init__(self, game: Game, names: Sequence[str]) -> None:
        self.game, self.names = game, names
        keys = [words_of(name) for name in names]
        # A name that is only signs of the notation, or differs from another only in punctuation, names no seat.
        self.seats = {key: seat for seat, key in enumerate(keys) if keys.count(key) == 1 and set(key) - set("?/,")}
        self.seats |= {(f"p{seat}",): seat for seat in game.seats}
        cards = [*game.faces, *game.layout.copies] if isinstance(game, CardGame) else []
        self.cards = frozenset(cards)
        self._meanings: dict[Words, list[str]] = {}
        if isinstance(game, CardGame):
            self._meanings = {key: [card] for card in cards for key in card_names(card, game.card(card))}
            self._meanings |= {(card,): [card] for card in cards}
        for key, seat in self.seats.items():
            self._meanings.setdefault(key, []).append(f"p{seat}")
        self._longest = max(map(len, self._meanings), default=1)

    def seat(self, name: str) -> int | None:
        return self.seats.get(words_of(name))

    def readings(self, text: str, usual: Collection[str] = ()) -> list[str]:
        """What a typed move may mean, likeliest first. A name may also be one of the `usual` words of such a move."""
        return [" ".join(reading) for reading in self._readings(words_of(text), usual)]

    def note(self, text: str) -> str:
        """A typed note in notation. Where a name is also a card's, its place in the line tells which is meant."""
        kind, *rest = words_of(text)
        if kind == "told":
            return f"told {' '.join(self._readings(tuple(rest), ('yes', 'no'), rather=True)[0])}"
        zone = next(
            ((n, self._zones[key]) for n in range(min(len(rest), 8), 0, -1) if (key := tuple(rest[:n])) in self._zones),
            None,
        )
        head, rest = ((zone[1],), rest[zone[0] :]) if zone and kind != "found" else ((), rest)
        readings = [head + reading for reading in self._readings(tuple(rest), ())]

        def fits(reading: Words) -> bool:
            cards = [word in self.cards or word == HIDDEN for word in reading]
            if kind == "found":
                return cards == [True, False]
            return all(cards[1:]) and (cards == [True] if kind == "got" and len(cards) == 1 else cards[:1] == [False])

        return " ".join((kind, *next(filter(fits, readings), readings[0])))

    @cached_property
    def _zones(self) -> dict[Words, str]:
        """`hand:Aki`, `Aki's hand` and `the embalming row`."""
        zones: dict[Words, str] = {}
        for name, zone in self.game.layout.zones.items() if isinstance(self.game, CardGame) else ():
            for form in (zone.title, zone.title.removeprefix("the "), name):
                zones[words_of(form)] = name
            if zone.owner is not None:
                for owner in (self.names[zone.owner], f"p{zone.owner}"):
                    for kind in (zone.kind, zone.label or zone.kind):
                        zones[words_of(f"{kind} {owner}")] = zones[words_of(f"{owner}'s {kind}")] = name
        return zones

    def _readings(self, words: Words, usual: Collection[str], rather: bool = False) -> list[Words]:
        # Back to front: the readings of the words from each place on.
        tails: dict[int, list[Words]] = {len(words): [()]}
        for at in reversed(range(len(words))):
            heads = list(self._heads(words, at, usual))
            options = (
                head + tail
                for head, size in (heads[::-1] if rather and words[at] in usual else heads)
                for tail in tails[at + size]
            )
            tails[at] = list(dict.fromkeys(islice(options, MOST_READINGS)))
        return tails[0]

    def _heads(self, words: Words, at: int, usual: Collection[str]) -> Iterator[tuple[Words, int]]:
        """Each thing that the words from this place may name, longest first, with how many words it takes."""
        word, known = words[at], False
        if (card := self._suited(word)) and words[at + 1 : at + 3] in [("of", suit) for suit in _SUITS]:
            yield (card,), 3
            return
        for size in range(min(self._longest, len(words) - at), 0, -1):
            for meaning in self._meanings.get(words[at : at + size], ()):
                known = True
                yield (meaning,), size
        if word in (",", "♠", "♥", "♦", "♣") and not known:
            yield (), 1
        elif word in usual or not known:
            yield (word if word in usual else card or word,), 1

    def _suited(self, word: str) -> str:
        """The card in `Q♥` or `Qh`, in a game where suits don't count."""
        for rank in (word.strip("♠♥♦♣"), word[:-1] if len(word) <= 3 and word[-1] in "shdc" else ""):
            for card in self._meanings.get((rank,), ()):
                if card in self.cards:
                    return card
        return ""

    def labels(self, usual: Collection[str] = ()) -> list[str]:
        """What to write for each seat: its name, or `p0` where the name could be read as something else."""
        taken = {*KEYWORDS, *NOTES, *usual, "yes", "no", "of", *(word for key in self._zone_words for word in key)}

        def clear(seat: int, name: str) -> bool:
            key = words_of(name)
            others = {word for its, meanings in self._meanings.items() if meanings != [f"p{seat}"] for word in its}
            simple = re.fullmatch(r"\w[\w .'-]*", plain(name)) and self.seats.get(key) == seat
            return bool(simple) and not any(word in taken or word in others or self._suited(word) for word in key)

        return [name if clear(seat, name) else f"p{seat}" for seat, name in enumerate(self.names)]

    @property
    def _zone_words(self) -> list[Words]:
        zones = self.game.layout.zones.values() if isinstance(self.game, CardGame) else ()
        return [words_of(f"the {zone.kind} {zone.label}") for zone in zones]


def named(text: str, labels: Sequence[str]) -> str:
    """The text with the players' names for `p0`, `p1`…"""
    return SEAT.sub(lambda seat: labels[int(seat[1])] if int(seat[1]) < len(labels) else seat[0], text)


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"
