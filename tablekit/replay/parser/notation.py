"""Between the notation and the words of a file: notes as people type them, and what to write for each seat."""

import re
from collections.abc import Collection, Iterator
from itertools import islice, pairwise

from tablekit.core.cardgame import CardGame
from tablekit.core.table.events import NOTES
from tablekit.core.table.layout import HIDDEN
from tablekit.language.vocabulary import Name, Vocabulary, Words, plain, words_of
from tablekit.replay.parser.grammar import LITTLE, SIGNS, bare, stem

KEYWORDS = ("claim", "guess", "answer", "chance", "public", "spectator")
MOST_READINGS = 64


def readings(vocabulary: Vocabulary, words: Words, usual: Collection[str] = (), *, copies: bool = True) -> list[Words]:
    """The ways to put notation for the names among some words, likeliest first.

    A name may also be a `usual` stem. With `copies`, "two Blues" may be the card twice.
    """

    def heads(at: int) -> Iterator[tuple[Words, int]]:
        word = words[at]
        following = words[at + 1 : at + 2]
        # The ace is spelt as an article, but no sentence ends in an article, and "a card" is no ace.
        article = word == "a" and not {"card", "cards"}.isdisjoint(words[at + 1 : at + 3])
        names = [] if article and not vocabulary.names_at(words, at + 1) else vocabulary.names_at(words, at)
        is_mine = word == "my" and vocabulary.seat(word) == vocabulary.seat("I")
        yield from (((name, "'s") if is_mine and size == 1 else (name,), size) for name, size in names)
        little = word in LITTLE and following not in ((), (",",))
        if not names or little or (stem(word) in usual and (word, 1) not in names):
            yield (word,), 1
        if copies:
            yield from ((tuple(map(Name, cards)), size) for cards, size in vocabulary.copies_at(words, at))

    tails: dict[int, list[Words]] = {len(words): [()]}
    for at in reversed(range(len(words))):
        tails[at] = list(islice((head + tail for head, size in heads(at) for tail in tails[at + size]), MOST_READINGS))
    return tails[0]


def read_note(vocabulary: Vocabulary, text: str) -> str:
    """A typed note in notation, or nothing if the line is no note. It may start with who saw or discarded."""
    game = vocabulary.game
    words = words_of(text)
    owner: Words = ()
    if not words or not isinstance(game, CardGame):
        return ""
    kind = words[0]
    if kind not in NOTES:
        seat, size = next(vocabulary.seats.at(words, 0), (None, int(kind in ("all", "we", "everyone"))))
        words = words[size:]
        if ("pair", "of") in pairwise(words[:4]):
            words = ("pairs", *words[words.index("pair") :])
        kind = next(
            (its for its in ("saw", "got", "pairs", "shed", "found") if words and stem(its) == stem(words[0])), ""
        )
        # "Aki gets ..." is as often a deal, and a game may have a move that is called as a note is.
        if not kind or words[0] in ("get", "gets") or stem(kind) in map(stem, game.phrases):
            return ""
        # What another player saw or got is not something that the chair can note.
        if kind in ("saw", "got") and seat is not None and seat != vocabulary.seat("I"):
            return ""
        owner = (f"p{seat}",) if kind in ("pairs", "shed") and seat is not None else ()
    if kind in ("chose", "counted"):
        return " ".join((kind, *bare(readings(vocabulary, words[1:])[0])))
    if kind == "told":
        answer = words[-1:] if words[-1] in ("yes", "no") else ()
        return " ".join((kind, *bare(readings(vocabulary, words[1 : len(words) - len(answer)])[0]), *answer))
    zone, rest = _zone_among(vocabulary, words[1:]) if kind != "found" else ((), words[1:])
    if kind == "read":
        return " ".join((kind, *zone, *bare(rest)))
    head = zone or owner
    options = [head + bare(reading, LITTLE | {"order", "leave"}) for reading in readings(vocabulary, rest)]
    options = [option for option in options if all(isinstance(word, Name) for word in option[len(head) :])] or options

    def fits(reading: Words) -> bool:
        """Where a name is also a card's, its place in the line tells which is meant."""
        cards = [word in vocabulary.printed or word == HIDDEN for word in reading]
        if kind == "found":
            return cards == [True, False]
        if kind == "pairs" and any(reading.count(card) % 2 for card in reading if card in vocabulary.printed):
            return False
        return all(cards[1:]) and (cards == [True] if kind == "got" and len(cards) == 1 else cards[:1] == [False])

    # The zone or the holder may come last.
    turned = [(*option[-1:], *option[:-1]) for option in options]
    return " ".join((kind, *next(filter(fits, options + turned), options[0])))


def _zone_among(vocabulary: Vocabulary, words: Words) -> tuple[Words, Words]:
    """The zone that is named first or after a little word, and the other words."""
    for at in range(len(words)):
        for zone, size in (
            vocabulary.zones.at(words, at) if not at or words[at - 1] in {*LITTLE, "leave"} - SIGNS else ()
        ):
            return (zone,), words[:at] + words[at + size :]
    return (), words


def labels(vocabulary: Vocabulary, usual: Collection[str] = ()) -> list[str]:
    """What to write for each seat: its name, or `p0` where the name could be read as something else."""
    game = vocabulary.game
    names = vocabulary.names
    zones = game.layout.zones.values() if isinstance(game, CardGame) else ()
    taken = {*KEYWORDS, *NOTES, *usual, "yes", "no", "of"}
    taken.update(word for zone in zones for word in words_of(f"the {zone.kind} {zone.label}"))
    taken.update(word for card in vocabulary.printed.items() for word in words_of(" ".join(card).replace("-", " ")))

    def clear(seat: int, name: str) -> bool:
        key = words_of(name.replace("-", " "))
        others = {word for other in names if other != name for word in words_of(other.replace("-", " "))}
        simple = re.fullmatch(r"\w[\w .'-]*", plain(name)) and vocabulary.seat(name) == seat
        return bool(simple) and not any(word in taken or word in others or vocabulary.card(word) for word in key)

    return [name if clear(seat, name) else f"p{seat}" for seat, name in enumerate(names)]
