"""The one matcher: a line is a sentence about the moves on offer.

Each move has a form, made of its notation and of what the screens print for it. A line fits a form if it names the
verb and every part, and holds no other word but little ones and those of the form.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import cached_property
from itertools import islice, pairwise
from typing import NamedTuple

from tablekit.core.cardgame import CardGame
from tablekit.core.narration import move_sentence
from tablekit.core.protocol import CHANCE, State, View, seat_name
from tablekit.core.table.chance import Chance, Draw, Lot
from tablekit.core.table.events import NOTES
from tablekit.core.table.layout import HIDDEN
from tablekit.core.table.menus import Menu
from tablekit.core.table.state import TableState
from tablekit.core.table.together import Ballot
from tablekit.core.table.verbs import Question
from tablekit.core.table.view import TableView
from tablekit.language.vocabulary import NUMBERS, Name, Vocabulary, Words, fold, words_of
from tablekit.replay.spelling import ARTICLES, KEYWORDS, LITTLE, SEAT, bare, readings, stem

MOST_OUTCOMES = 1000
FEW = 40
NEAR = 0.75
"""How alike two spellings must be for one to be taken for a slip of the other."""
UNSEEN = frozenset(map(stem, ["something", "unknown", "unseen", "hidden", "one", "two"]))
MANNER = frozenset(map(stem, ["face", "down", "facedown", "secretly", "player"]))
HELPING = frozenset(map(stem, ["say", "choose", "decide", "make", "give", "do", "does", "lead", "go"]))
"""Verbs that may stand beside a move's own: "decides to pass"."""
DIRECTIONS = frozenset({"from", "to"})
NEGATIONS = frozenset({"no", "not", "never"})
SELF = frozenset({"himself", "herself", "themself", "themselves"})


class Turn(NamedTuple):
    """The step that is due."""

    seat: int | None
    moves: Sequence[str]
    """As far as they can be listed, and as they would be written."""
    question: Question | None
    before: int | None = None
    """The last player to move."""
    aimed: Collection[str] = ()
    """The seats that this player has just named, if the step follows up that move."""

    @classmethod
    def of(cls, at: State | View, before: int | None = None, last: str = "") -> Turn:
        question = at.question if isinstance(at, TableState | TableView) else None
        moves: Sequence[str] = ()
        if isinstance(at, TableView):
            moves = at.expected()
        elif isinstance(question, Chance) and not isinstance(question, Lot | Draw):
            moves = (f"{question.verb} {HIDDEN}",)
        elif isinstance(at, State) and at.turn == CHANCE:
            moves = [move for move, _ in islice(at.chances(), MOST_OUTCOMES)]
        elif at.turn is not None:
            moves = at.moves()
        aimed = [word for word in last.split() if SEAT.fullmatch(word)] if before == at.turn else []
        offers = question.offers if isinstance(question, Menu) else ()
        return cls(
            at.turn, moves, question, before, {*aimed, *(f"p{seat}" for offer in offers for seat in offer.seen_by)}
        )

    @property
    def is_listed(self) -> bool:
        """Are `moves` all that there are? Of a deal, one with blanks stands for all."""
        return self.question is None or isinstance(self.question, Menu | Lot | Draw)

    @property
    def sealed(self) -> list[str]:
        """From one chair, what another seat may turn out to have chosen once the choices are opened."""
        if not isinstance(self.question, Ballot) or tuple(self.moves) != (HIDDEN,):
            return []
        phrases = [offer.phrase for offer in self.question.offers if not offer.count]
        return [*phrases, *{f"{phrase.split()[0]} {HIDDEN}" for phrase in phrases if " " in phrase}]

    @property
    def words(self) -> set[str]:
        """Those of the moves, and of the offers that the cards bar."""
        offers = self.question.offers if isinstance(self.question, Menu) else ()
        return {word for move in (*self.moves, *(offer.phrase for offer in offers)) for word in fold(move).split()}


class Form(NamedTuple):
    move: str
    verb: str
    parts: Words
    told: Words
    """The move's sentence without its mover, and with notation for its names."""
    label: Words

    def fit(self, terms: Words, little: Collection[str], verbless: bool) -> int | None:
        """0 if the terms are the sentence itself, 1 if they have the parts in its order or the notation's, else 2."""
        if bare(terms) in (bare(self.told), bare(self.label)) and terms:
            return 0
        order, rest = self._sorted(terms)
        told, own = self._sorted(self.told)
        said, content = ({stem(term) for term in bare(words, little)} for words in (rest, own))
        shown = [part for part in self.parts if part != HIDDEN]
        allowed = {stem(self.verb), *content, *MANNER, *(UNSEEN if HIDDEN in self.parts else ())}
        has_verb = stem(self.verb) in map(stem, rest)
        if not said <= (allowed | HELPING if has_verb else allowed):
            return None
        # Part of the sentence will do for the verb where the move's own parts are there too: "lays Lady on Ben".
        hinted = verbless or any(stem(word) in said for word in own if not isinstance(word, Name))
        if content and content <= said:
            needed = [part for part in told if part != HIDDEN]
        elif has_verb or (shown and hinted and content & NEGATIONS <= said):
            needed = shown
        else:
            return None
        if Counter(needed) - Counter(order) or self._crossed(terms):
            return None
        if order in ([part for part in parts if part in order] for parts in (self.parts, told)):
            return 1
        # Seats and cards tell their own places, but numbers don't.
        numbers = [[part for part in parts if not isinstance(part, Name)] for parts in (order, self.parts, told)]
        digits = [[part for part in parts if not part.isalpha() and part != HIDDEN] for parts in numbers]
        return 2 if digits[0] in digits[1:] else None

    def _sorted(self, terms: Words) -> tuple[list[str], Words]:
        """The move's parts as they come among the terms, and the other terms."""
        waiting, order, rest = list(self.parts), [], []
        for term in terms:
            part = term if term in waiting else NUMBERS.get(term, term)
            if part in waiting:
                order.append(waiting.pop(waiting.index(part)))
            else:
                rest.append(term)
        return order, tuple(rest)

    def _crossed(self, terms: Words) -> bool:
        """Does "from" or "to" stand before another seat than in the sentence?"""
        bound = {word: seat for word, seat in pairwise(self.told) if word in DIRECTIONS and seat in self.parts}
        return any(SEAT.fullmatch(seat) and bound.get(word, seat) != seat for word, seat in pairwise(terms))


class Matcher:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary, self.game = vocabulary, vocabulary.game
        self._forms: dict[tuple[object, ...], Form] = {}

    @cached_property
    def usual(self) -> dict[str, str]:
        """The game's verbs and the words of its phrases, by their stems."""
        phrases = self.game.phrases if isinstance(self.game, CardGame) else {}
        text = re.sub(r"\{.*?\}", " ", " ".join([*phrases.values(), *phrases]))
        return {stem(word): word for word in words_of(text)}

    @cached_property
    def _nameless(self) -> Vocabulary:
        return Vocabulary(self.game)

    def match(self, turn: Turn, text: str, *, verbless: bool = False) -> list[str]:
        """The moves on offer that a line may mean. With `verbless` it may lack the verb, if all of them share it."""
        if text in turn.moves:
            return [text]
        folded = fold(text)
        if alike := [move for move in turn.moves if fold(move) == folded]:
            return alike
        moves = self._among(turn.moves, turn, text, verbless)
        return moves or (
            self._among(turn.sealed, turn._replace(moves=turn.sealed), text, verbless) if turn.sealed else []
        )

    def meant(self, turn: Turn, text: str) -> str:
        """What a line that fits no listed move says in notation, for the rules to accept or to say what is wrong."""
        question, terms = turn.question, max(self._readings(turn, text), key=lambda terms: len(_names(terms)))
        cards = [term for term in _names(terms) if term in self.vocabulary.printed]
        offers = question.offers if isinstance(question, Menu) else ()
        moves = [" ".join((offer.phrase, *cards[: offer.count])) for offer in offers if len(cards) >= offer.count]
        moves += [f"{question.verb} {card}" for card in cards] if isinstance(question, Draw) else []
        if barred := self._among(moves, turn, text, verbless=False):
            return barred[0]
        verbs = {stem(verb): verb for move in turn.moves for verb in fold(move).split()[:1]}
        rest = bare(terms[terms[:1] == (f"p{turn.seat}",) :], LITTLE - turn.words | ARTICLES)
        verb = next((verbs[stem(term)] for term in rest if stem(term) in verbs), "")
        if not verb:
            return " ".join(rest)
        told = self._form(turn, next(move for move in turn.moves if fold(move).startswith(verb)))
        spare = {stem(verb), *(stem(term) for term in told.told if term not in told.parts)}
        return " ".join((verb, *(term for term in rest if isinstance(term, Name) or stem(term) not in spare)))

    def is_about(self, turn: Turn, text: str) -> bool:
        """Does the line speak of this kind of step, whether or not it fits?"""
        told = {
            word
            for move in (*turn.moves[:FEW], *turn.sealed)
            for word in self._form(turn, move).told
            if not isinstance(word, Name)
        }
        said = [word for word in bare(self._readings(turn, text)[0], LITTLE - turn.words) if not isinstance(word, Name)]
        return not said or not {*map(stem, turn.words | told)}.isdisjoint(map(stem, said))

    def misspelt(
        self, turn: Turn, text: str, spare: Collection[str] = (), only: Collection[str] = ()
    ) -> tuple[str, str]:
        """What to say of the words that mean nothing, or of those that are slips for `only`; and the text put right."""
        causes, strangers = [], self._strangers(turn, text.rstrip("!?"), spare)
        for word, near in [pair for pair in strangers.items() if not only or pair[1] in only][:2]:
            typed = re.search(rf"(?<!\w){re.escape(word)}(?!\w)", text, re.IGNORECASE)
            hint = f" (did you mean {near!r}?)" if near else ""
            causes.append(f"{(typed[0] if typed else word)[:60]!r}{hint}")
            text = text[: typed.start()] + near + text[typed.end() :] if typed and near else ""
        return (f"there is no card, player or move here called {' or '.join(causes)}", text) if causes else ("", "")

    def _strangers(self, turn: Turn, text: str, spare: Collection[str]) -> dict[str, str]:
        """Each word that means nothing here, with the known word that it may be a slip for."""
        forms = [self._form(turn, move) for move in turn.moves[:FEW]]
        known = {word for form in forms for word in (*form.told, form.verb)} | turn.words | {*self.usual.values()}
        stems = {*map(stem, known), *spare, *MANNER, *UNSEEN, *HELPING, *map(stem, (*NOTES, *SELF, "chance"))}
        names = [*self.vocabulary.names, *self.vocabulary.printed.values()]
        likely = {
            fold(word): word for word in (*sorted(known), *self.vocabulary.printed, *NOTES, *KEYWORDS[:4], *names)
        }
        terms = bare(self._readings(turn, text)[0], LITTLE | {HIDDEN, "/"})
        words = [term for term in terms if not isinstance(term, Name) and not term.isdecimal()]
        later = {spelt: word for spelt, word in likely.items() if word not in (*NOTES, *KEYWORDS) or word in known}
        return {word: _near(word, likely if word == terms[0] else later) for word in words if stem(word) not in stems}

    def _readings(self, turn: Turn, text: str) -> list[Words]:
        selves = [word for word in SELF if self.vocabulary.seats.get((word,)) is None and turn.seat != CHANCE]
        words = tuple(f"p{turn.seat}" if word in selves else word for word in words_of(text.lstrip("| ")))
        return readings(self.vocabulary, words, {*self.usual, *map(stem, turn.words)})

    def _among(self, moves: Sequence[str], turn: Turn, text: str, verbless: bool) -> list[str]:
        options = self._readings(turn, text)
        if literal := [move for terms in options if (move := " ".join(bare(terms))) in moves]:
            return list(dict.fromkeys(literal))
        options, little = [_apart(terms) for terms in options], LITTLE - turn.words | ARTICLES
        one_verb = len({move.partition(" ")[0] for move in turn.moves}) == 1
        if one_verb and turn.aimed:
            # "Gives Dan the Criminal", where the move itself needn't say to whom.
            options += [tuple(term for term in terms if term not in turn.aimed) for terms in options]
        # Making sentences is slow, so drop the moves whose cards and seats are not there, or if many any other part.
        typed = {spelt for terms in options for term in terms for spelt in (term, NUMBERS.get(term, term))}
        absent = {part for move in moves for part in move.split()[1:] if part not in typed}
        absent = {
            p
            for p in absent
            if p in self.vocabulary.printed
            or SEAT.fullmatch(p)
            or (len(moves) > FEW and p.isalnum() and p == p.lower())
        }
        moves = [move for move in moves if absent.isdisjoint(move.split()[1:])]
        ranks: dict[str, int] = {}
        for form in (self._form(turn, move) for move in moves):
            for said, by_mover in (way for terms in options for way in _predicates(terms, turn, form)):
                rank = form.fit(said, little, one_verb and (verbless or by_mover))
                if rank is not None:
                    # Without the sentence to say which way "from" and "to" point, the order proves nothing.
                    rank = 2 if rank and DIRECTIONS & {*said} - {*form.told} else rank
                    ranks[form.move] = min(rank, ranks.get(form.move, rank))
        return [move for move, rank in ranks.items() if rank == min(ranks.values())]

    def _form(self, turn: Turn, move: str) -> Form:
        zones = (turn.question.source, turn.question.to) if isinstance(turn.question, Draw) else ()
        key = turn.seat, move, zones
        if key not in self._forms:
            verb, *parts = self._terms(move, move) or ("",)
            told: Words = ()
            label: Words = ()
            if isinstance(self.game, CardGame) and turn.seat is not None:
                told = self._terms(move_sentence(self.game, turn.seat, move, zones), move)
                told = told[1:] if told[:1] in ((f"p{turn.seat}",), ("chance",)) else told
                label = self._terms(self.game.label(move), move)
            self._forms[key] = Form(move, verb, tuple(parts), told, label)
        return self._forms[key]

    def _terms(self, text: str, move: str) -> Words:
        """The reading of our own words that has the most of a move's parts, and the fewest other names."""
        options, parts = readings(self._nameless, words_of(text)), Counter(move.split())
        return _apart(
            min(options, key=lambda terms: ((parts - Counter(terms)).total(), (Counter(_names(terms)) - parts).total()))
        )


def _predicates(terms: Words, turn: Turn, form: Form) -> Iterator[tuple[Words, bool]]:
    """The terms without any mover in front, and whether there was one. A player before a verb is the mover."""
    first = terms[0] if terms else ""
    if first == seat_name(turn.seat) or (turn.seat == CHANCE and first == seat_name(turn.before)):
        yield terms[1:], turn.seat != CHANCE
    by_player = isinstance(first, Name) and SEAT.fullmatch(first) and len(_names(terms)) < len(bare(terms, LITTLE))
    if not by_player or form.told[:1] == (first,) or (turn.seat == CHANCE and first in form.parts):
        yield terms, False


def _names(terms: Iterable[str]) -> list[str]:
    return [term for term in terms if isinstance(term, Name)]


def _apart(terms: Words) -> Words:
    """With a hyphen between plain words taken for a space."""
    pieces = ([term] if isinstance(term, Name) else re.split(r"(?<=[^\W\d])-(?=[^\W\d])", term) for term in terms)
    return tuple(piece for its in pieces for piece in its)


def _near(word: str, likely: dict[str, str]) -> str:
    def likeness(other: str) -> float:
        return max(SequenceMatcher(None, word, other).ratio(), NEAR if sorted(word) == sorted(other) else 0)

    best = max(likely, key=likeness) if len(word) < 50 else ""
    return likely[best] if best and likeness(best) >= NEAR else ""
