"""One way of saying one move, and the check that a typed clause says just that.

A pattern has a slot for each word of the move's notation and of its sentence, such as "lays the Lady on p1 as a
suspicion". Every word of a clause must fill a slot, join others as grammar allows, or say something true of the move,
as "face down" does of a secret one. A word that does none of these is the cause for refusing the line.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from enum import IntEnum
from typing import NamedTuple

from tablekit.core.table.layout import HIDDEN
from tablekit.language.vocabulary import Name, Words
from tablekit.replay.parser.grammar import (
    BE,
    DETERMINERS,
    HAVE,
    LINKS,
    PARTICIPLES,
    PREPOSITIONS,
    bare,
    is_negation,
    is_seat,
    stem,
    stems,
)

LIGHT_VERBS = stems("say choose decide opt make give do lead go")
"""These may stand before a move's own verb: "decides to pass", "makes a bet"."""
GETTING = stems("take draw get steal buy borrow receive retrieve request collect")
"""With these verbs the other player is the source. With all others, that player is the goal."""
UNSEEN = stems("something unknown unseen hidden")
MANNERS = {"facedown": True, "secretly": True, "faceup": False, "openly": False}
"""Whether each of these words says that the move is secret."""
DIRECTIONS = ("from", "to")


class Fit(IntEnum):
    """How closely a clause follows a pattern. Of the moves that a line fits, it means the closest."""

    EXACT = 0
    ORDERED = 1
    REORDERED = 2
    UNSETTLED = 3
    """It has "from" or "to" before one of two players, and the game has no sentence that says which is which."""


class Misfit(Exception):
    """Why a clause does not say this move. `read` is how many of its terms were accounted for."""

    def __init__(self, cause: str, read: int) -> None:
        super().__init__(cause)
        self.cause = cause
        self.read = read


class Slot(NamedTuple):
    """A word that a clause may hold once. `part` is its place in the notation, if it stands there after the verb."""

    word: str
    relation: str = ""
    """What the preposition before it must mean, if it has one."""
    part: int | None = None

    def takes(self, term: str) -> bool:
        if self.word in (HIDDEN, term) and isinstance(self.word, Name) == isinstance(term, Name):
            return self.word == term
        if isinstance(self.word, Name) and not self.word.isdecimal():
            return False
        if self.part is not None and not self.word.isdecimal():
            return self.word == term
        return stem(self.word) == stem(term) and is_negation(self.word) == is_negation(term)


class OfferedMove(NamedTuple):
    """A move on offer, with what the rules say of it that its notation doesn't."""

    text: str
    terms: Words
    by_chance: bool = False
    secret: bool | None = None
    picked: int = 0
    """How many of its last terms are cards picked from a zone, which come in any order."""
    any_order: bool = False
    others: tuple[Slot, ...] = ()
    """Where its cards come from, and the players whom they go to."""


class Pattern:
    """A move with one sentence for it, which is in terms and without its mover. The sentence may be empty."""

    def __init__(self, move: OfferedMove, sentence: Words) -> None:
        self.move = move
        self.sentence = sentence
        self.verb, *self.parts = move.terms
        self.told = _slots(sentence, self.parts)
        self.words = [slot.word for slot in self.told if slot.part is None and not isinstance(slot.word, Name)]
        """The sentence's own words. In a player's move, the first is its verb."""
        placed = {slot.part for slot in self.told}
        self.slots = [*self.told, *(Slot(part, "", n) for n, part in enumerate(self.parts) if n not in placed)]
        self.slots += move.others
        if stem(self.verb) not in map(stem, self.words):
            self.slots.insert(0, Slot(self.verb))
        own = [word for word in self.words if word not in BE] if move.by_chance else self.words[:1]
        self.verbs = {stem(word) for word in (self.verb, *own)}

    def is_among(self, terms: Words) -> bool:
        """Do the terms hold a verb and every part of this move, whatever else they hold?"""
        said = Counter(map(stem, terms))
        needed = Counter(stem(part) for part in self.parts if part != HIDDEN)
        return not self.verbs.isdisjoint(said) and needed <= said

    def fit(self, terms: Words, rivals: Sequence[Collection[str]], *, has_mover: bool, verbless: bool) -> Fit:
        """How closely a predicate says this move. Misfit says why it does not.

        `rivals` are the stems of the sentences for the other verbs on offer. `has_mover` is whether the line has
        named who moves, and `verbless` whether the parts alone will do.
        """
        if terms and bare(terms) == bare(self.sentence):
            return Fit.EXACT
        verb = next((at for at, term in enumerate(terms) if self._is_verb(term)), None)
        if verb is not None and not self.move.by_chance:
            terms = self._from_the_verb(terms, verb, has_mover)
            verb = 0
        filled = self._fill(terms, verb)
        if verb is None and not (verbless and filled and all(slot.part is not None for slot in self._own(filled))):
            raise Misfit(f"the line lacks the verb of {self.move.text!r}", len(terms))
        self._check_whole(terms, [slot for slot, _ in filled], rivals)
        return self._order(terms, filled)

    def _own(self, filled: list[tuple[Slot, str]]) -> list[Slot]:
        """The filled slots, but for players who are no part of the move. Alone, those say nothing."""
        return [slot for slot, _ in filled if slot.part is not None or not is_seat(slot.word)] or [Slot("")]

    def _is_verb(self, term: str) -> bool:
        return stem(term) in self.verbs and (not isinstance(term, Name) or term == self.verb)

    def _from_the_verb(self, terms: Words, at: int, has_mover: bool) -> Words:
        """The terms with the verb first. Before it may stand only what helps it, or after a mover's name, cards."""
        verb = terms[at]
        before = bare(terms[:at], LINKS | DETERMINERS | {*MANNERS})
        after = *(term for term in terms[:at] if term in MANNERS), *terms[at + 1 :]
        if before and has_mover and all(isinstance(term, Name) and not is_seat(term) for term in before):
            return verb, *before, *after
        match before:
            case ():
                helps = verb not in PARTICIPLES
            case ("'s",):
                helps = verb == self.verb
            case (word,) if word in HAVE or word in BE:
                helps = word in HAVE or verb.endswith("ing")
            case (word,) | (word, "to"):
                helps = stem(word) in LIGHT_VERBS
            case _:
                helps = False
        if not helps:
            raise self._stray(" ".join(before) or verb, 0)
        return verb, *after

    def _fill(self, terms: Words, verb: int | None) -> list[tuple[Slot, str]]:
        """The slot that each term fills, with the relation that the clause gives it."""
        free = list(self.slots)
        filled = list[tuple[Slot, str]]()
        preposition = ""
        for at, term in enumerate(terms):
            after_verb = verb is not None and len(filled) == 1
            is_owner = terms[at + 1 : at + 2] == ("'s",)
            # In "with Aki's Lady", the "with" is the card's.
            is_skipped = is_owner and PREPOSITIONS.get(preposition) == "with"
            relation = PREPOSITIONS.get("" if is_skipped else preposition, "from" if is_owner else "")
            slots = [slot for slot in free if slot.takes(term)]
            if slot := next((s for s in slots if self._relates(s, relation, verb is None, after_verb)), None):
                free.remove(slot)
                filled.append((slot, relation))
                preposition = preposition if is_skipped else ""
            elif slots:
                raise self._stray(f"{preposition} {term}".strip(), at)
            elif term in PREPOSITIONS and (not preposition or (preposition, term) == ("out", "of")):
                preposition = preposition or term
            elif not self._goes_without_saying(terms, at):
                raise self._stray(term, at)
            elif stem(term) == "card" and PREPOSITIONS.get(preposition) == "with":
                preposition = ""
        if preposition:
            raise self._stray(preposition, len(terms) - 1)
        return filled

    def _relates(self, slot: Slot, relation: str, verbless: bool, after_verb: bool) -> bool:
        """May this slot follow such a preposition, or none?"""
        seat = is_seat(slot.word)
        if not relation:
            # "Gives Ben the Lady": a player who is no part of the move needs a "to" anywhere else.
            return not seat or slot.part is not None or (after_verb and slot.relation == "to")
        if relation == slot.relation or {relation, slot.relation} == {"in", "to"}:
            return True
        if relation == "against":
            return seat and slot.part is not None and slot.relation != "from" and not after_verb
        if slot.relation in DIRECTIONS:
            return False
        if slot.part is None:
            return relation in ("with", "of", "for", "as", "in") and not seat
        if relation == "for":
            return after_verb or "for" in self.sentence
        if relation in DIRECTIONS and seat:
            return sum(map(is_seat, self.parts)) > 1 or (relation == "from") == (stem(self.verb) in GETTING)
        if relation == "to":
            return not isinstance(slot.word, Name) or slot.word.isdecimal() or self.move.by_chance
        return relation in ("with", "of", "in")

    def _goes_without_saying(self, terms: Words, at: int) -> bool:
        """Is this a word of grammar, or one that is true of the move?"""
        term = terms[at]
        following = terms[at + 1] if at + 1 < len(terms) else ""
        if isinstance(term, Name) and not term.isdecimal():
            return False
        cards = sum(part == HIDDEN or (isinstance(part, Name) and not is_seat(part)) for part in self.parts)
        cards = cards or int(stem(self.verb) in GETTING or "card" in map(stem, self.words))
        if term in MANNERS:
            return MANNERS[term] == self.move.secret
        if stem(term).isdecimal():
            counts = stem(following) in {"card", *UNSEEN} or (term.isalpha() and HIDDEN in self.parts)
            return counts and stem(term) == str(cards)
        if stem(term) == "card":
            return cards > 0
        if stem(term) == "player":
            return is_seat(following)
        if term == "'s":
            return at > 0 and is_seat(terms[at - 1])
        return term in LINKS or term in DETERMINERS or (stem(term) in UNSEEN and HIDDEN in self.parts)

    def _check_whole(self, terms: Words, slots: list[Slot], rivals: Sequence[Collection[str]]) -> None:
        """Refuse a clause that says too little: it lacks a part, or has only words that another move has too."""
        said = {stem(slot.word) for slot in slots if slot.part is None}
        own = {stem(word) for word in self.words}
        whole = bool(own) and own <= said
        by_sentence = whole or (bool(said & own) and stem(self.verb) not in said)
        negations = [word for word in self.words if is_negation(word)]
        denied = [slot.word for slot in slots if slot.part is None and slot.word in negations]
        if denied and not (whole and len(denied) == len(negations)):
            raise self._stray(denied[0], len(terms) - 1)
        needed = self.told if by_sentence else self.slots
        lacking = [slot.word for slot in needed if slot.part is not None and slot.word != HIDDEN and slot not in slots]
        lacking += negations if by_sentence and not denied else []
        # "Aki draws" is a player's move, and not yet what chance brought.
        if self.move.by_chance and by_sentence and not whole and all(slot.part is None for slot in slots):
            lacking += self.parts
        if lacking:
            raise Misfit(f"the line lacks the {lacking[0]!r} of {self.move.text!r}", len(terms))
        telling = {stem(term) for term in terms if stem(term) in own or term in PREPOSITIONS}
        if by_sentence and not whole and any(telling <= {*rival} for rival in rivals):
            raise Misfit(f"this fits more than one kind of move: if it is {self.move.text!r}, write that", len(terms))

    def _order(self, terms: Words, filled: list[tuple[Slot, str]]) -> Fit:
        """Parts of one kind are told apart by their prepositions, or else by their order."""
        kinds: dict[str, list[int]] = {}
        for slot, relation in filled:
            if slot.part is not None and slot.word != HIDDEN and not (relation and relation == slot.relation):
                if relation in DIRECTIONS and is_seat(slot.word) and sum(map(is_seat, self.parts)) > 1:
                    return Fit.UNSETTLED
                kinds.setdefault(_kind(slot.word), []).append(slot.part)
        fit = Fit.ORDERED
        told = [slot.part for slot in self.told]
        for kind, order in kinds.items():
            words = [self.parts[part] for part in order]
            if words in ([self.parts[part] for part in its if part in order] for its in (sorted(order), told)):
                continue
            joined = kind != "number" and ("and" in terms or "and" in self.sentence)
            if not (joined or self.move.any_order or min(order) >= len(self.parts) - self.move.picked):
                raise Misfit(f"the move on offer is {self.move.text!r}, and its order matters", len(terms))
            fit = Fit.REORDERED
        return fit

    def _stray(self, words: str, read: int) -> Misfit:
        if isinstance(words, Name) and not is_seat(words) and self.move.text.endswith(HIDDEN):
            return Misfit(f"the chair can't have seen that card, so the move is {self.move.text!r}", read)
        if words in MANNERS and self.move.secret is not None:
            made = "face down, in secret" if self.move.secret else "face up, for all to see"
            return Misfit(f"the line says the opposite of {self.move.text!r}, which is made {made}", read)
        cause = f"{words!r} has no place in the move {self.move.text!r}: take it out, or make it a comment after a '>'"
        return Misfit(cause, read)


def _slots(sentence: Words, parts: Sequence[str]) -> list[Slot]:
    """A slot for each name and each word of substance in a sentence, with the preposition that governs it."""
    slots = []
    waiting = dict(enumerate(parts))
    relation = ""
    for term in sentence:
        part = next((n for n, its in waiting.items() if Slot(its, part=n).takes(term)), None)
        if part is not None:
            slots.append(Slot(waiting.pop(part), relation, part))
            relation = ""
        elif isinstance(term, Name):
            slots.append(Slot(term, relation))
            relation = ""
        elif term in PREPOSITIONS:
            relation = relation if (relation, term) == ("from", "of") else PREPOSITIONS[term]
        elif term not in LINKS | DETERMINERS | {"'s"}:
            slots.append(Slot(term, relation))
    return slots


def _kind(part: str) -> str:
    if part.isdecimal():
        return "number"
    return "seat" if is_seat(part) else "card" if isinstance(part, Name) else "word"
