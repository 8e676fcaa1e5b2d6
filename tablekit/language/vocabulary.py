"""What people call a game's cards, zones and players. Replays and queries are both read with it."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Generic, TypeVar

from tablekit.core.cardgame import CardGame
from tablekit.core.protocol import Game
from tablekit.core.table.layout import Card

T = TypeVar("T")
Words = tuple[str, ...]
_COUNTING = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
NUMBERS = {word: str(number) for number, word in enumerate(_COUNTING, 1)}
SUITS = {"♠": "spades", "♥": "hearts", "♦": "diamonds", "♣": "clubs"}

_PLAIN = str.maketrans(
    {
        **dict.fromkeys("“”„«»「」『』", '"'),
        **dict.fromkeys("‘’‚", "'"),
        **dict.fromkeys("‐‑‒–—―−", "-"),
        **dict(zip("、。【】♡♢♤♧×", ",.[]♥♦♠♣x", strict=True)),
        **dict.fromkeys("\ufe0e\ufe0f\u200b\u2060\ufeff\u200e\u200f"),
    }
)
_WORD = re.compile(r"""'s\b|[?/,()&|~#]|(?:(?!'s\b)[^\s?/,()&|~#:"])+""")


class Name(str):
    """A card or a seat in notation, as against a word that is only spelt the same."""


def plain(text: str) -> str:
    """The text with full-width characters, curly quotes and dashes in their plain forms, and no invisible ones."""
    return text if text.isascii() else unicodedata.normalize("NFKC", text).translate(_PLAIN)


def fold(text: str) -> str:
    """What two spellings of one word have in common."""
    return " ".join(plain(text).lower().split())


def words_of(text: str) -> Words:
    """The words of a line or a name. A comma counts as one, since no name of several words runs across it."""
    words = _WORD.findall(fold(text).replace(";", ",").replace("**", " "))
    return tuple(filter(None, [word if word == "'s" else word.strip("'").rstrip(".") for word in words]))


def card_names(card: str, face: Card) -> set[Words]:
    spellings = card, face.name, *face.aliases
    return {words_of(form) for name in spellings for form in (name, name.replace("-", " "))}


class Phrases(Generic[T]):
    """Things by the words for them. A hyphen may stand for a space, and a space for a hyphen."""

    def __init__(self, table: Mapping[Words, T]) -> None:
        self._exact = table
        self._loose = {_loose([word for word in words if word != ","]): thing for words, thing in table.items()}
        self._starts = {words[0] for words in table if words} | {text.partition(" ")[0] for text in self._loose}
        self._longest = max((max(len(words), len(_loose(words).split())) for words in table), default=0)

    def get(self, words: Words) -> T | None:
        return self._exact.get(words, self._loose.get(_loose(words)))

    def at(self, words: Words, at: int) -> Iterator[tuple[T, int]]:
        """Each thing that is named from this place on, longest first, with how many words it takes."""
        if at >= len(words) or (words[at] not in self._starts and "-" not in words[at]):
            return
        for size in range(min(self._longest, len(words) - at), 0, -1):
            if (thing := self.get(words[at : at + size])) is not None:
                yield thing, size


class Vocabulary:
    """The names of one game's cards, zones and players. `me` is the seat that says "I"."""

    def __init__(self, game: Game, names: Sequence[str] = (), me: int | None = None) -> None:
        self.game = game
        self.names = names or [f"p{seat}" for seat in game.seats]
        keys = [words_of(name) for name in names]
        seats: dict[Words, int] = {} if me is None else dict.fromkeys([("i",), ("me",), ("myself",), ("my",)], me)
        # A name that is only signs of the notation, or differs from another only in punctuation, names no seat.
        seats |= {key: seat for seat, key in enumerate(keys) if keys.count(key) == 1 and set(key) - set("?/,")}
        self._seats = seats | {(f"p{seat}",): seat for seat in game.seats}
        self.seats = Phrases(self._seats)
        faces = {c: game.card(c) for c in (*game.faces, *game.layout.copies)} if isinstance(game, CardGame) else {}
        self.printed = {card: face.name for card, face in faces.items()}
        cards = {key: card for card, face in faces.items() for key in card_names(card, face) if key}
        plurals = {(*key[:-1], plural(key[-1])): card for key, card in cards.items()}
        plurals |= {(plural(word),): digits for word, digits in NUMBERS.items() if digits in faces}
        plurals = {key: card for key, card in plurals.items() if key not in self._seats}
        self._cards = Phrases(plurals | cards | {(card,): card for card in faces})

    def seat(self, text: str) -> int | None:
        return self.seats.get(words_of(text))

    def card(self, text: str) -> str | None:
        """The card that this text names, with or without "the"."""
        words = words_of(text)
        starts = (0, 1) if words[:1] in (("the",), ("a",), ("an",)) else (0,)
        return next((card for at in starts for card, n in self.cards_at(words, at) if at + n == len(words)), None)

    def cards_at(self, words: Words, at: int) -> Iterator[tuple[str, int]]:
        """As `Phrases.at`. In a game where suits don't count, `Q♥`, `Qh` and `Queen of Hearts` are the queen."""
        if at >= len(words):
            return
        word = words[at]
        after = words[at + 1 : at + 3]
        found = list(self._cards.at(words, at))
        ranks = word.strip("".join(SUITS)), word[:-1] if len(word) <= 3 and word[-1] in "shdc" else ""
        if all(size == 1 for _, size in found) and (card := next(filter(None, map(self._rank, ranks)), None)):
            if after[:1] == ("of",) and after[-1] in SUITS.values():
                found = [(card, 3)]
            elif not found and self.seats.get((word,)) is None:
                found = [(card, 1)]
        yield from found

    def copies_at(self, words: Words, at: int) -> Iterator[tuple[list[str], int]]:
        """As `cards_at`, for "two Blues" and "a pair of 7s". A number that is a card counts nothing."""
        pair = words[at : at + 2] == ("pair", "of")
        number = "2" if pair else NUMBERS.get(words[at], words[at])
        if number in NUMBERS.values() and not self._rank(words[at]):
            start = at + 2 if pair else at + 1
            yield from (([card] * int(number), start - at + size) for card, size in self.cards_at(words, start))

    def _rank(self, word: str) -> str | None:
        return self._cards.get((word,))

    def names_at(self, words: Words, at: int) -> list[tuple[Name, int]]:
        """The cards and the seats that are named from this place on: the longest first, and then cards first."""
        found = [*self.cards_at(words, at), *((f"p{seat}", size) for seat, size in self.seats.at(words, at))]
        return [(Name(name), size) for name, size in sorted(found, key=lambda one: -one[1])]

    @cached_property
    def zones(self) -> Phrases[str]:
        """`hand:Aki`, `Aki's hand` and `the embalming row`."""
        zones: dict[str, str] = {}
        for name, zone in self.game.layout.zones.items() if isinstance(self.game, CardGame) else ():
            zones |= dict.fromkeys((zone.title, zone.title.removeprefix("the "), name), name)
            for kind in (zone.kind, zone.label or zone.kind) if zone.owner is not None else ():
                zones |= dict.fromkeys((f"{kind} p{zone.owner}", f"p{zone.owner}'s {kind}"), name)
        return self.with_names(zones)

    @cached_property
    def kinds(self) -> Phrases[Words]:
        """The cards that share the value of an attribute, by that word: "heart" or "hearts"."""
        kinds: dict[Words, Words] = {}
        for card, face in self.game.faces.items() if isinstance(self.game, CardGame) else ():
            for *first, last in (
                words_of(value) for value in face.attributes.values() if isinstance(value, str) and value
            ):
                for word in {last, last.removesuffix("s"), plural(last)}:
                    kinds[*first, word] = (*kinds.get((*first, word), ()), card)
        return Phrases(kinds)

    def with_names(self, table: Mapping[str, T]) -> Phrases[T]:
        """A table by phrase, where a seat may also go by its player's name."""
        named = {}
        for text, thing in table.items():
            named[words := words_of(text)] = thing
            for name, seat in self._seats.items():
                if f"p{seat}" in words:
                    before, after = words[: (at := words.index(f"p{seat}"))], words[at + 1 :]
                    named[before + name + (after[1:] if name == ("my",) and after[:1] == ("'s",) else after)] = thing
        return Phrases(named)


def _loose(words: Sequence[str]) -> str:
    text = " ".join(words)
    return re.sub(r"(?<=\w)-(?=\w)", " ", text) if "-" in text else text


def plural(word: str) -> str:
    word = word.rstrip(".")
    if re.search("[^aeiou]y$", word):
        return f"{word[:-1]}ies"
    return f"{word}es" if word.endswith(("s", "x", "ch", "sh")) else f"{word}s"
