"""Facts, cards and zones in the words of the table. Whatever `in_words` says of a fact, `query` reads back."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from tablekit.core.cardgame import CardGame, TableState
from tablekit.core.epistemic.kripke import Announced
from tablekit.core.facts import All, AnyOf, AtLeast, Common, Fact, Knows, Not, Terms, holds, knows, knows_whether
from tablekit.core.narration import names, sentence
from tablekit.core.protocol import Game, seat_name
from tablekit.core.seating import listing, named, seat_list
from tablekit.language.tenses import for_several
from tablekit.language.vocabulary import NUMBERS, Vocabulary, plural

QUANTIFIERS = ("someone", "everyone", "nobody")
_NUMBER_WORDS = {int(digits): word for word, digits in NUMBERS.items()}


def in_words(fact: Fact, game: Game, names: Sequence[str] = ()) -> str:
    """Say a fact as it is said at the table, in words that `query` reads back as the same fact.

    The words come from the fact itself, never from the text that was typed, so they show how a question was read.

    Parameters
    ----------
    fact : Fact
        Any fact. One made from a Python function keeps the words that it was given.
    game : Game
        The game whose cards and zones it speaks of.
    names : sequence of str, optional
        The players' names, by seat.

    Returns
    -------
    str
        A clause, with no capital letter and no full stop.

    Examples
    --------
    >>> game = tk.game("embalming", players=3)
    >>> tk.in_words(~tk.knows(0, tk.holds("hand:p1", "criminal")), game, ["Aki", "Ben", "Chie"])
    'Aki does not know that Ben holds the Criminal'
    """
    return named(wording(game).fact(fact) if isinstance(game, CardGame) else str(fact), names)


def wording(game: CardGame) -> Wording:
    """The one `Wording` of this game object."""
    return _wording(id(game), game)


@lru_cache(16)
def _wording(game_id: int, game: CardGame) -> Wording:
    # In a notebook, a game made again may have other cards and yet compare equal.
    return Wording(game)


class Saying(NamedTuple):
    """A fact in words. Facts with one predicate can share it, as in "p0 or p1 holds the Alien"."""

    subject: str
    predicate: str
    simple: bool = True
    """It needs no brackets in a list of facts."""

    @classmethod
    def of(cls, phrase: str) -> Saying:
        first, _, rest = phrase.partition(" ")
        return cls(first, rest) if re.fullmatch(r"p\d+", first) or first in QUANTIFIERS else cls("", phrase)

    @property
    def negative(self) -> bool:
        return bool(re.match(r"cannot |\w+ (not|no|neither) ", self.predicate))

    def __str__(self) -> str:
        return f"{self.subject} {self.predicate}".strip()


class Amount(NamedTuple):
    """A count lies between `low` and `high`. None is no bound."""

    terms: Terms
    low: int | None
    high: int | None

    @classmethod
    def of(cls, fact: Fact) -> Amount | None:
        match fact:
            case AtLeast(terms, least):
                return cls(terms, least, None)
            case Not(AtLeast(terms, least)):
                return cls(terms, None, least - 1)
            case All((AtLeast(terms, least), Not(AtLeast(same, beyond)))) if same == terms and beyond == least + 1:
                return cls(terms, least, least)
        return None

    @property
    def bound(self) -> tuple[str, int]:
        if self.low is None:
            return "at most", self.high or 0
        return "at least" if self.high is None else "exactly", self.low


class Wording:
    """How one game's cards, zones and facts are said. Seats stay `p0`, `p1` and so on, for names to replace."""

    def __init__(self, game: CardGame) -> None:
        self.game = game
        self.layout = game.layout
        self._vocabulary = Vocabulary(game)

    def fact(self, fact: Fact) -> str:
        return str(_FactWording(self).clause(fact))

    def name(self, card: str) -> str:
        """The printed name. A single letter is spelt out where the game has a word for it, as "Ace" for "A"."""
        face = self.game.card(card)
        spelt = [alias.capitalize() for alias in face.aliases if alias.isalpha() and len(alias) > 1]
        name = spelt[0] if spelt and len(face.name) == 1 and face.name.isalpha() else face.name
        return name if card not in self.layout.copies or self._vocabulary.card(name) == card else card

    def card(self, card: str) -> str:
        """ "the Alien" where there is only one, and otherwise "a Lady"."""
        name = self.name(card)
        if self.game.card(card).proper or name.lower().startswith("the "):
            return name
        if self.layout.copies[card] > 1:
            return f"{'an' if re.match('[AEIO]|U[^s]|8|1[18]$', name) else 'a'} {name}"
        return f"the {name}"

    def copies(self, card: str, number: int) -> str:
        """ "no Lady", "one Lady" or "two Ladies"."""
        name = self.name(card)
        return f"{in_letters(number)} {plural(name) if number > 1 else name}"

    def place(self, place: str) -> str:
        """A zone, or a place in a row."""
        zone = self.layout.zone(place)
        title = (
            zone.title.removeprefix("the ") if zone.owner is None and zone.title.split()[-1].isdigit() else zone.title
        )
        number = place.partition("#")[2]
        return f"card {number} of {title}" if number else title

    def holder(self, place: str) -> str:
        """A seat stands for its own zone of a sort, as in "p1 holds". Any other place goes by its name."""
        zone = self.layout.zone(place)
        is_own = "#" not in place and zone.owner is not None and self.own_zone(zone.owner, zone.sort) == place
        return seat_name(zone.owner) if is_own else self.place(place)

    def own_zone(self, seat: int, sort: str) -> str | None:
        """The zone that is meant when a seat is said to hold a card of this sort."""
        own = [zone for zone in self.layout.zones.values() if zone.owner == seat]
        return min(own, key=lambda zone: (zone.sort != sort, zone.seen_by != "owner")).name if own else None

    def is_one_card(self, place: str) -> bool:
        """Is the place its one card, as a role is and a hand is not?"""
        return "#" in place or place in self._one_card_zones

    def is_plural(self, subject: str) -> bool:
        """Does the subject take a plural verb, as "the discards" do?"""
        return not subject.startswith("card ") and bool(re.search("[^s]s$", subject))

    def knows_where(self, seat: int | None, card: str) -> Fact:
        """The seat knows which zones hold a card."""
        places = [holds(zone, card) for zone in self.layout.zones if card in self.layout.kinds(zone)]
        if self.layout.copies[card] == 1:
            return AnyOf(tuple(knows(seat, place) for place in places))
        return All(tuple(knows_whether(seat, place) for place in places))

    @cached_property
    def phrases(self) -> dict[Fact, str]:
        """The game's own facts, with cards by their printed names."""
        return {fact: self.printed(phrase) for phrase, fact in reversed(list(self.game.facts().items()))}

    def kind(self, place: str, cards: Iterable[str]) -> str | None:
        """The game's own word for a place's being one of these cards, as "evil" is for some roles."""
        terms = {(place, card, 1) for card in cards}
        for fact, phrase in self.phrases.items():
            if isinstance(fact, AtLeast) and fact.least == 1 and set(fact.terms) == terms:
                return found[1] if (found := re.fullmatch(r"p\d+ is (.+)", phrase)) else None
        return None

    def printed(self, phrase: str) -> str:
        """One of the game's phrases, with the printed name for any card that is written in notation."""
        words = phrase.split()
        for at, word in enumerate(words):
            if word not in self.layout.copies or len(word) < 3:
                continue
            if at == 0:
                words[at] = self.card(word)
            elif self.name(word).lower() != word:
                words[at] = self.name(word)
        return " ".join(words)

    @cached_property
    def _one_card_zones(self) -> frozenset[str]:
        dealt = self.game.deal()
        zones = [zone for zone in self.layout.zones.values() if zone.kind != "hand" and not zone.row]
        return frozenset(zone.name for zone in zones if len(dealt.cards(zone.name)) == 1 and not zone.cards)


class _FactWording:
    """Words one fact. A part that occurs many times, as under "knows whether", is worded once."""

    def __init__(self, wording: Wording) -> None:
        self.wording = wording
        self.game = wording.game
        self.seats = [seat_name(seat) for seat in self.game.seats]
        self._said: dict[Fact, Saying] = {}

    def clause(self, fact: Fact) -> Saying:
        if fact not in self._said:
            self._said[fact] = self._clause(fact)
        return self._said[fact]

    def _clause(self, fact: Fact) -> Saying:
        if isinstance(fact, Announced):
            return self.clause(fact.asked)
        if phrase := self.wording.phrases.get(fact):
            return Saying.of(phrase)
        if isinstance(fact, Not) and fact.fact in self.wording.phrases:
            return self._denied(fact.fact)
        if amount := Amount.of(fact):
            return self._amount(amount) or self._count(amount, fact.text)
        match fact:
            case Not(inner):
                return self._denied(inner)
            case Knows(None, inner):
                return Saying("everyone", f"knows that {self._inner(inner)}", False)
            case Knows(seats, inner) if seats:
                return _together([seat_name(seat) for seat in seats], f"knows that {self._inner(inner)}")
            case Common(seats, inner):
                among = "" if seats is None else f" among {seat_list(seats)}"
                return Saying("", f"it is common knowledge{among} that {self._inner(inner)}", False)
            case All((only,)) | AnyOf((only,)):
                return self.clause(only)
            case All(parts) | AnyOf(parts) if parts:
                return self._question(fact) or self._list(parts, "and" if isinstance(fact, All) else "or")
        return Saying("", str(fact), False)

    def _inner(self, fact: Fact) -> str:
        """After "knows that", which takes only the next clause."""
        clause = self.clause(fact)
        return str(clause) if clause.subject or clause.simple or isinstance(fact, Common) else f"({clause})"

    def _denied(self, fact: Fact) -> Saying:
        clause = self.clause(fact)
        subject = clause.subject
        predicate = clause.predicate
        if isinstance(fact, Common):
            return clause._replace(predicate=predicate.replace("it is", "it is not", 1))
        if not clause.negative:
            if subject == "someone":
                return clause._replace(subject="nobody")
            if re.fullmatch(r"p\d+ or p\d+", subject):
                return clause._replace(subject=f"neither {subject.replace(' or ', ' nor ')}")
            is_one = subject not in QUANTIFIERS and not re.search(r"p\d+ (and|or|nor) ", subject)
            is_list = predicate.startswith(("holds", "hold ")) and " and " in predicate
            if is_one and not is_list and (subject or fact in self.wording.phrases) and (denial := denied(predicate)):
                return clause._replace(predicate=denial)
        return Saying("", f"it is not so that {self._inner(fact)}", False)

    def _question(self, fact: Fact) -> Saying | None:
        """Knowing whether, where, which or who."""
        if found := _whether(fact):
            seat, inner = found
            choice = " or not" if isinstance(inner, AnyOf) and inner.about_cards else ""
            return Saying(seat_name(seat), f"knows whether{choice} {self._inner(inner)}", False)
        first = fact.inner()[0]
        match _whether(first) or first:
            case (seat, AtLeast(((zone, card, 1),), 1)) | Knows((seat,), AtLeast(((zone, card, 1),), 1)):
                if fact == self.wording.knows_where(seat, card):
                    where = f"{plural(self.wording.name(card))} are"
                    where = f"the {where}" if self.game.layout.copies[card] > 1 else f"{self.wording.card(card)} is"
                    return Saying(seat_name(seat), f"knows where {where}", False)
                if fact == AnyOf(tuple(knows(seat, holds(zone, kind)) for kind in self.game.layout.kinds(zone))):
                    return Saying(seat_name(seat), f"knows which card is in {self.wording.place(zone)}", False)
        asked = [found for part in fact.inner() if (found := _whether(part))]
        if isinstance(fact, All) and len(asked) == len(fact.facts) and len({seat for seat, _ in asked}) == 1:
            clauses = [self.clause(inner) for _, inner in asked]
            if [c.subject for c in clauses] == self.seats and len({c.predicate for c in clauses}) == 1:
                return Saying(seat_name(asked[0][0]), f"knows who {clauses[0].predicate}", False)
        return None

    def _list(self, parts: Sequence[Fact], join: str) -> Saying:
        clauses = [self.clause(part) for part in parts]
        subjects = [clause.subject for clause in clauses]
        first = clauses[0]
        if len({clause.predicate for clause in clauses}) == 1 and set(subjects) <= set(self.seats):
            if subjects == self.seats and len(subjects) > 2 and not first.negative:
                return Saying("everyone" if join == "and" else "someone", first.predicate, first.simple)
            if join == "and":
                return _together(subjects, first.predicate)
            return Saying(listing(subjects, "or"), first.predicate, False)
        held = [re.fullmatch(r"(holds?|is) (?!no |not )(.+)", clause.predicate) for clause in clauses]
        are_cards = all(Amount.of(part) and part not in self.wording.phrases for part in parts)
        are_plain = all(clause.simple and clause.subject not in ("", *QUANTIFIERS) for clause in clauses)
        if are_cards and are_plain and all(held) and len({*subjects}) == len({m[1] for m in held if m}) == 1:
            verb = first.predicate.split()[0]
            return Saying(first.subject, f"{verb} {listing([m[2] for m in held if m], join)}", False)
        are_absent = all(isinstance(part, Not) and getattr(part.fact, "least", 0) == 1 for part in parts)
        if join == "and" and are_cards and are_plain and are_absent and len(set(subjects)) == 1:
            return self._denied(AnyOf(tuple(~part for part in parts)))
        if are_cards and are_plain and 1 < len(set(subjects)) < len(subjects):
            joining = All if join == "and" else AnyOf
            by_subject = [
                [part for part, its in zip(parts, subjects, strict=True) if its == who]
                for who in dict.fromkeys(subjects)
            ]
            grouped = [own[0] if len(own) == 1 else joining(tuple(own)) for own in by_subject]
            if all(self.clause(group).subject for group in grouped):
                return self._list(grouped, join)
        return Saying("", f" {join} ".join(str(c) if c.simple else f"({c})" for c in clauses), False)

    def _amount(self, amount: Amount) -> Saying | None:
        """A count in everyday words, if there are any for it."""
        wording = self.wording
        zones = list(dict.fromkeys(zone for zone, _, _ in amount.terms))
        weights = {card: weight for _, card, weight in amount.terms}
        bound, number = amount.bound
        if len(amount.terms) != len(zones) * len(weights) or not zones:
            return None
        attributes = dict.fromkeys(name for face in self.game.faces.values() for name in face.attributes)
        for name in attributes if len(zones) == 1 else ():
            if self.game.values_of(name) == weights and len(weights) > 1:
                return Saying(
                    "", f"the {name} of {wording.place(zones[0])} is {bound} {number}".replace("exactly ", "")
                )
        if number < 0 or {weight for _, _, weight in amount.terms} != {1}:
            return None
        if len(amount.terms) == 1:
            return self._copies(zones[0], next(iter(weights)), bound, number)
        for name in attributes if len(zones) == 1 else ():
            values = self.game.values_of(name)
            value = values.get(next(iter(weights)))
            if isinstance(value, str) and {card for card in values if values[card] == value} == set(weights):
                return self._kind(zones[0], name, value, bound, number)
        some = AnyOf(tuple(holds(zone, card) for zone, card, _ in amount.terms))
        if (bound, number) == ("at least", 1):
            return self.clause(some)
        are_single = all(self.game.layout.copies[card] == 1 for card in weights)
        if (bound, number) == ("at least", len(weights)) and are_single and len(zones) == 1:
            return self.clause(All(some.facts))
        return self.clause(~some) if amount.high == 0 else None

    def _copies(self, place: str, card: str, bound: str, number: int) -> Saying:
        wording = self.wording
        some = (bound, number) == ("at least", 1)
        none = number == 0 and bound != "at least"
        if wording.is_one_card(place) and (some or none):
            return self._about(place, f"is {'not ' if none else ''}{wording.card(card)}")
        if some:
            return self._about(place, f"holds {wording.card(card)}")
        if none and self.game.layout.copies[card] == 1:
            return self._about(place, f"does not hold {wording.card(card)}")
        if number == 0 and not none:
            return self._about(place, f"holds at least 0 {plural(wording.name(card))}")
        return self._about(place, f"holds {'' if none else f'{bound} '}{wording.copies(card, number)}")

    def _kind(self, place: str, attribute: str, value: str, bound: str, number: int) -> Saying:
        if self.wording.is_one_card(place) and (bound, number) in (("at least", 1), ("at most", 0)):
            verb = "is" if number else "is not"
            return Saying("", f"the {attribute} of {self.wording.place(place)} {verb} {value.capitalize()}")
        one = value.removesuffix("s")
        if number == 0 and bound != "at least":
            return self._about(place, f"holds no {one}")
        noun = one if number == 1 else value if value.endswith("s") else plural(value)
        return self._about(place, f"holds {bound} {in_letters(number) if number else 0} {noun}")

    def _about(self, place: str, predicate: str) -> Saying:
        subject = self.wording.holder(place)
        return Saying(subject, for_several(predicate) if self.wording.is_plural(subject) else predicate)

    def _count(self, amount: Amount, label: str) -> Saying:
        """Any sum of cards, term by term, unless it was given a name."""
        if label and not label.startswith("the count of"):
            return Saying("", label, False)
        terms = [
            f"{'' if weight == 1 else f'{weight} x '}{self.wording.name(card)} in {self.wording.place(zone)}"
            for zone, card, weight in amount.terms
        ]
        bound, number = amount.bound
        return Saying("", f"the count of {' + '.join(terms) or 'nothing'} is {bound} {number}", False)


def _whether(fact: Fact) -> tuple[int | None, Fact] | None:
    """Who knows whether what, if that is what the fact says."""
    match fact:
        case AnyOf((Knows((seat,), yes), Knows((same,), no))) if seat == same and no == ~yes:
            return seat, yes
    return None


def _together(subjects: Sequence[str], predicate: str) -> Saying:
    if len(subjects) == 1:
        return Saying(subjects[0], predicate, False)
    each = "each " if predicate.startswith("holds") else ""
    return Saying(listing(subjects), each + for_several(predicate), False)


def denied(phrase: str) -> str | None:
    """A phrase with "not" at its verb. None where that would not be its plain opposite, as after "someone"."""
    found = re.search(r"\b(is|are|would|will|can|knows|holds|hold)\b", phrase)
    if not found or re.search(r"\b(someone|everyone|nobody|some|all|every|an?|no|and|or)\b", phrase[: found.start()]):
        return None
    verb = found[1]
    denials = {"can": "cannot", "knows": "does not know", "holds": "does not hold", "hold": "do not hold"}
    return phrase[: found.start()] + denials.get(verb, f"{verb} not") + phrase[found.end() :]


def in_letters(number: int) -> str:
    """A small number as a word, with "no" for 0."""
    return "no" if number == 0 else _NUMBER_WORDS.get(number, str(number))


def whereabouts(state: TableState, zones: Iterable[str]) -> list[str]:
    """A sentence on what each of these zones holds."""
    return [sentence(f"{wording(state.game).place(zone)}: {names(state.game, state.cards(zone))}") for zone in zones]
