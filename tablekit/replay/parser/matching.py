"""Which of the moves on offer a typed line means, or why it means none.

Each move has a pattern for each of its sentences. A line means a move if its subject is the mover and one of the
move's patterns accounts for every other word in it.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from functools import cached_property, lru_cache
from itertools import islice
from typing import NamedTuple

from tablekit.core.cardgame import CardGame, TableState, TableView
from tablekit.core.narration import move_sentence, printed
from tablekit.core.protocol import CHANCE, State, View, seat_name
from tablekit.core.table.chance import Chance, Draw, Lot
from tablekit.core.table.events import NOTES
from tablekit.core.table.layout import HIDDEN
from tablekit.core.table.menus import Menu
from tablekit.core.table.offers import Offer
from tablekit.core.table.together import Ballot
from tablekit.core.table.verbs import Question
from tablekit.language.vocabulary import Name, Vocabulary, Words, fold, words_of
from tablekit.replay.parser.grammar import (
    ARTICLES,
    BE,
    HAVE,
    LINKS,
    LITTLE,
    NEGATIONS,
    SEAT,
    ActiveClause,
    active,
    bare,
    clauses,
    stem,
    stems,
    tidied,
)
from tablekit.replay.parser.notation import KEYWORDS, readings
from tablekit.replay.parser.patterns import LIGHT_VERBS, MANNERS, UNSEEN, Fit, Misfit, OfferedMove, Pattern, Slot

MOST_OUTCOMES = 1000
FEW = 40
NEAR = 0.75
"""How alike two spellings must be for one to be taken for a slip of the other."""
SELF = frozenset({"himself", "herself", "themself", "themselves"})
VICTORY = stems("win winner")
ENGLISH = LIGHT_VERBS | UNSEEN | stems(" ".join([*MANNERS, *NEGATIONS, *NOTES, *SELF, "chance player"]))
"""The stems that are known in every game, and so are no slips of the pen."""


class DueStep(NamedTuple):
    """The step that is due."""

    seat: int | None
    moves: Sequence[str]
    """As far as they can be listed, and as they would be written."""
    question: Question | None
    before: int | None = None
    """The last player to move."""
    picked: str = ""
    """The one seat that this player has just named, if the step follows up that move."""

    @classmethod
    def of(cls, at: State | View, before: int | None = None, last: str = "") -> DueStep:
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
        seats = [word for word in last.split() if SEAT.fullmatch(word)]
        return cls(at.turn, moves, question, before, seats[0] if len(seats) == 1 and before == at.turn else "")

    @property
    def offers(self) -> Sequence[Offer]:
        return self.question.offers if isinstance(self.question, Menu) else ()

    @property
    def zones(self) -> tuple[str, ...]:
        """Where a card that is drawn blind comes from, and where it goes."""
        return (self.question.source, self.question.to) if isinstance(self.question, Draw) else ()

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
    def words(self) -> frozenset[str]:
        """Those of the moves, and of the offers that the cards bar."""
        return _words_in(tuple(self.moves), tuple(self.offers))


@lru_cache(256)
def _words_in(moves: tuple[str, ...], offers: tuple[Offer, ...]) -> frozenset[str]:
    """A turn may have hundreds of moves, and a line asks for their words many times."""
    return frozenset(fold(" ".join([*moves, *(offer.phrase for offer in offers)])).split())


@lru_cache(256)
def _by_spelling(moves: tuple[str, ...]) -> dict[str, list[str]]:
    alike: dict[str, list[str]] = {}
    for move in moves:
        alike.setdefault(fold(move), []).append(move)
    return alike


class Matcher:
    """Reads lines against the moves of one game. It keeps the patterns that it has made."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.game = vocabulary.game
        self._synonyms: Mapping[str, Sequence[str]] = self.game.synonyms if isinstance(self.game, CardGame) else {}
        self._patterns: dict[tuple[object, ...], list[Pattern]] = {}

    @cached_property
    def _phrase_words(self) -> dict[str, Words]:
        """For each verb, its own word and those of all its sentences."""
        texts: dict[str, str] = {}
        if isinstance(self.game, CardGame):
            synonyms = [(move, phrase) for move, phrases in self._synonyms.items() for phrase in phrases]
            for move, phrase in (*self.game.phrases.items(), *synonyms):
                verb = move.partition(" ")[0]
                texts[verb] = f"{texts.get(verb, verb)} {phrase}"
        return {verb: words_of(re.sub(r"\{.*?\}", " ", text)) for verb, text in texts.items()}

    @cached_property
    def usual(self) -> dict[str, str]:
        """The game's verbs and the words of its phrases, by their stems."""
        return {stem(word): word for words in self._phrase_words.values() for word in words}

    @cached_property
    def _nameless(self) -> Vocabulary:
        return Vocabulary(self.game)

    def match(self, turn: DueStep, text: str, *, verbless: bool = False) -> list[str]:
        """The moves on offer that a line may mean. With `verbless` it may lack the verb, if all of them share it."""
        if text in turn.moves:
            return [text]
        if alike := _by_spelling(tuple(turn.moves)).get(fold(text)):
            return alike.copy()
        moves = self._closest(turn.moves, turn, text, verbless)
        if moves or not turn.sealed:
            return moves
        return self._closest(turn.sealed, turn._replace(moves=turn.sealed), text, verbless)

    def objection(self, turn: DueStep, text: str) -> str:
        """If a line holds all the words of a move on offer and still doesn't mean it, why not."""
        options = self._readings(turn, text)
        outcomes = list(self._outcomes([*turn.moves, *turn.sealed], turn, options, verbless=False))
        for pattern, _, fit in outcomes:
            if fit == Fit.UNSETTLED:
                return f"'from' and 'to' could point either way: if it is {pattern.move.text!r}, write that"
        misfits = [
            misfit for pattern, terms, misfit in outcomes if isinstance(misfit, Misfit) and pattern.is_among(terms)
        ]
        return max(misfits, key=lambda misfit: misfit.read).cause if misfits else ""

    def subjects(self, text: str) -> tuple[int, ...]:
        """The seats that a line may name as acting: the one in front, or in the passive the one after "by"."""
        words = words_of(text)
        if passive := active(readings(self.vocabulary, words)[0]):
            return (int(passive.subject[1:]),) if passive.subject else ()
        return tuple(seat for seat, _ in self.vocabulary.seats.at(words, 0))

    def says_who_won(self, text: str, winners: Collection[int]) -> bool:
        """Does a line say that these players, or some of them, won, and nothing else?"""
        for terms in readings(self.vocabulary, words_of(text), VICTORY):
            words = bare(terms, LINKS | ARTICLES | HAVE | BE | {"game"})
            others = [stem(word) for word in words if word not in map(seat_name, winners)]
            if len(others) == 1 and others[0] in VICTORY and words[1:]:
                return True
        return False

    def speaks_of_play(self, text: str) -> bool:
        """Does this text hold a name of a card or a player, or one of the game's verbs?"""
        verbs = {*map(stem, self._phrase_words)}
        return any(
            isinstance(term, Name) or stem(term) in verbs for term in readings(self.vocabulary, words_of(text))[0]
        )

    def meant(self, turn: DueStep, text: str) -> str:
        """The nearest that a line comes to notation, so that the rules can say why that move is not on offer."""
        question = turn.question
        terms = max(self._readings(turn, text), key=lambda terms: len(_names(terms)))
        cards = [term for term in _names(terms) if term in self.vocabulary.printed]
        moves = [offer.move(tuple(cards[: offer.count])) for offer in turn.offers if len(cards) >= offer.count]
        moves += [f"{question.verb} {card}" for card in cards] if isinstance(question, Draw) else []
        if barred := self._closest(moves, turn, text, verbless=False):
            return barred[0]
        verbs = {stem(verb): verb for move in turn.moves for verb in fold(move).split()[:1]}
        rest = bare(terms[terms[:1] == (f"p{turn.seat}",) :], LITTLE - turn.words | ARTICLES)
        verb = next((verbs[stem(term)] for term in rest if stem(term) in verbs), "")
        if not verb:
            return " ".join(rest)
        spare = {stem(word) for word in (verb, *self._phrase_words.get(verb, ()))}
        return " ".join((verb, *(term for term in rest if isinstance(term, Name) or stem(term) not in spare)))

    def is_about(self, turn: DueStep, text: str) -> bool:
        """Does the line speak of this kind of step, whether or not it fits?"""
        said = [word for word in bare(self._readings(turn, text)[0], LITTLE - turn.words) if not isinstance(word, Name)]
        return not said or not {*map(stem, self._words_of(turn))}.isdisjoint(map(stem, said))

    def _words_of(self, turn: DueStep) -> set[str]:
        """The words of the moves on offer, and of their sentences."""
        patterns = [pattern for move in (*turn.moves[:FEW], *turn.sealed) for pattern in self._of(turn, move)]
        return {word for pattern in patterns for word in pattern.words} | turn.words

    def misspelt(
        self, turn: DueStep, text: str, spare: Collection[str] = (), only: Collection[str] = ()
    ) -> tuple[str, str]:
        """What to say of the words that mean nothing, or of those that are slips for `only`; and the text put right."""
        causes = []
        strangers = self._strangers(turn, text.rstrip("!?"), spare)
        for word, near in [pair for pair in strangers.items() if not only or pair[1] in only][:2]:
            typed = re.search(rf"(?<!\w){re.escape(word)}(?!\w)", text, re.IGNORECASE)
            hint = f" (did you mean {near!r}?)" if near else ""
            causes.append(f"{(typed[0] if typed else word)[:60]!r}{hint}")
            text = text[: typed.start()] + near + text[typed.end() :] if typed and near else ""
        return (f"there is no card, player or move here called {' or '.join(causes)}", text) if causes else ("", "")

    def _strangers(self, turn: DueStep, text: str, spare: Collection[str]) -> dict[str, str]:
        """Each word that means nothing here, with the known word that it may be a slip for."""
        known = self._words_of(turn) | {*self.usual.values()}
        known_stems = {*map(stem, known), *spare, *ENGLISH}
        names = [*self.vocabulary.names, *self.vocabulary.printed.values()]
        likely = {
            fold(word): word for word in (*sorted(known), *self.vocabulary.printed, *NOTES, *KEYWORDS[:4], *names)
        }
        terms = bare(self._readings(turn, text)[0], LITTLE | {HIDDEN, "/"})
        words = [term for term in terms if not isinstance(term, Name) and not stem(term).isdecimal()]
        later = {spelt: word for spelt, word in likely.items() if word not in (*NOTES, *KEYWORDS) or word in known}
        strangers = [word for word in words if stem(word) not in known_stems]
        return {word: _near(word, likely if word == terms[0] else later) for word in strangers}

    def _readings(self, turn: DueStep, text: str) -> list[Words]:
        selves = [word for word in SELF if self.vocabulary.seats.get((word,)) is None and turn.seat != CHANCE]
        words = tuple(f"p{turn.seat}" if word in selves else word for word in words_of(text.lstrip("| ")))
        # Where a move has a number of its own, as a bid does, "two fours" is that number and a card.
        numbered = any(word.isdecimal() for word in _words_in((), tuple(turn.offers)))
        usual = {*self.usual, *map(stem, turn.words)}
        return [tidied(terms) for terms in readings(self.vocabulary, words, usual, copies=not numbered)]

    def _closest(self, moves: Sequence[str], turn: DueStep, text: str, verbless: bool) -> list[str]:
        options = self._readings(turn, text)
        if literal := [move for terms in options if (move := " ".join(bare(terms))) in moves]:
            return list(dict.fromkeys(literal))
        fits: dict[str, Fit] = {}
        for pattern, _, fit in self._outcomes(moves, turn, options, verbless):
            if isinstance(fit, Fit):
                fits[pattern.move.text] = min(fit, fits.get(pattern.move.text, fit))
        closest = [move for move, fit in fits.items() if fit == min(fits.values())]
        return [] if len(closest) == 1 and fits[closest[0]] == Fit.UNSETTLED else closest

    def _outcomes(
        self, moves: Sequence[str], turn: DueStep, options: list[Words], verbless: bool
    ) -> Iterator[tuple[Pattern, Words, Fit | Misfit]]:
        """How each reading of a line fares against each pattern of the moves that it could be."""
        verbs = {move.partition(" ")[0] for move in turn.moves}
        offered = verbs | {str(offer.words[0]) for offer in turn.offers}
        by_verb = {verb: {*map(stem, self._phrase_words.get(verb, ()))} for verb in offered}
        for move in self._named(moves, options):
            rivals = [words for verb, words in by_verb.items() if verb != move.partition(" ")[0]]
            for pattern in self._of(turn, move):
                for terms in options:
                    for clause in clauses(terms):
                        alone = len(verbs) == 1 and (verbless or (bool(clause.subject) and turn.seat != CHANCE))
                        yield pattern, terms, self._outcome(turn, pattern, clause, rivals, verbless, alone)

    def _outcome(
        self,
        turn: DueStep,
        pattern: Pattern,
        clause: ActiveClause,
        rivals: list[set[str]],
        has_mover: bool,
        verbless: bool,
    ) -> Fit | Misfit:
        try:
            fit = pattern.fit(clause.predicate, rivals, has_mover=has_mover or bool(clause.subject), verbless=verbless)
        except Misfit as misfit:
            return Misfit(misfit.cause, misfit.read + bool(clause.subject))
        # "Aki draws a 7" is fair for the chance step that Aki's move brings about.
        movers = ("", seat_name(turn.seat), seat_name(turn.before) if turn.seat == CHANCE else "")
        if clause.subject in movers:
            return fit
        due = "a chance step comes" if turn.seat == CHANCE else f"p{turn.seat} moves"
        return Misfit(f"{due} here, but the line gives the move to {clause.subject}", len(clause.predicate) + 2)

    def _named(self, moves: Sequence[str], options: list[Words]) -> list[str]:
        """Making patterns is slow, so drop the moves whose cards and seats are not there, or if many any other part."""
        typed = {spelt for terms in options for term in terms for spelt in (term, stem(term))}

        def is_needed(part: str) -> bool:
            simple = len(moves) > FEW and part.isalnum() and part == part.lower()
            return simple or part in self.vocabulary.printed or bool(SEAT.fullmatch(part))

        absent = {*filter(is_needed, {part for move in moves for part in move.split()[1:]} - typed)}
        return [move for move in moves if move in self._synonyms or absent.isdisjoint(move.split()[1:])]

    def _of(self, turn: DueStep, text: str) -> list[Pattern]:
        """A move's patterns: one for each sentence that the screens print for it, or that the game lists."""
        key = turn.seat, type(turn.question), turn.offers, turn.zones, turn.picked, text
        if key not in self._patterns:
            move = self._described(turn, text)
            sentences = [self._terms(sentence, text) for sentence in self._sentences(turn, text)]
            movers = (f"p{turn.seat}",), ("chance",)
            predicates = dict.fromkeys(terms[1:] if terms[:1] in movers else terms for terms in sentences)
            self._patterns[key] = [Pattern(move, predicate) for predicate in predicates or [()]]
        return self._patterns[key]

    def _sentences(self, turn: DueStep, move: str) -> list[str]:
        game = self.game
        if not isinstance(game, CardGame) or turn.seat is None:
            return []
        verb, *words = move.split()
        shown = printed(game, words)
        fields = {"mover": seat_name(turn.seat), "cards": ", ".join(shown), "card": "".join(shown[-1:])}
        synonyms = [phrase.format(*shown, **fields) for key in {move, verb} for phrase in self._synonyms.get(key, ())]
        labels = [label] if (label := game.label(move)) != CardGame.label(game, move) else []
        if turn.zones and (taker := game.layout.zones[turn.zones[1]].owner) is not None:
            synonyms.append(f"p{taker} takes {fields['card']} from {game.layout.zones[turn.zones[0]].title}")
        return [move_sentence(game, turn.seat, move, turn.zones), *synonyms, *labels]

    def _described(self, turn: DueStep, text: str) -> OfferedMove:
        question = turn.question
        terms = self._terms(text, text) or ("",)
        if not isinstance(question, Menu):
            return OfferedMove(text, terms, turn.seat == CHANCE, secret=isinstance(question, Draw) or None)
        assert isinstance(self.game, CardGame)
        offer = next((offer for offer in turn.offers if offer.pick_in(text) is not None), None)
        if offer is None:
            return OfferedMove(text, terms, secret=text.endswith(HIDDEN) or None, any_order=question.any_order)
        others = []
        if offer.zone:
            owner = self.game.layout.zones[offer.zone].owner
            goals = {turn.picked, *(f"p{seat}" for seat in offer.seen_by)} if owner == turn.seat else set()
            others += [Slot(Name(seat), "to") for seat in sorted(goals - {""})]
            if owner is not None:
                others += [Slot(Name(f"p{owner}"), "from"), Slot(self.game.layout.zones[offer.zone].kind, "from")]
        secret = offer.secret or isinstance(question, Ballot)
        return OfferedMove(text, terms, False, secret, offer.count, question.any_order, tuple(others))

    def _terms(self, text: str, move: str) -> Words:
        """The reading of our own words that has the most of a move's parts, and the fewest other names."""
        options = readings(self._nameless, words_of(text))
        parts = Counter(move.split())
        return tidied(
            min(options, key=lambda terms: ((parts - Counter(terms)).total(), (Counter(_names(terms)) - parts).total()))
        )


def _names(terms: Iterable[str]) -> list[str]:
    return [term for term in terms if isinstance(term, Name)]


def _near(word: str, likely: dict[str, str]) -> str:
    def likeness(other: str) -> float:
        return max(SequenceMatcher(None, word, other).ratio(), NEAR if sorted(word) == sorted(other) else 0)

    best = max(likely, key=likeness) if len(word) < 50 else ""
    return likely[best] if best and likeness(best) >= NEAR else ""
