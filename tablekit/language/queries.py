"""Reads a fact that is typed as text, such as `Aki knows that Ben holds the Criminal`.

The text is parsed, never run. Every word has a part in the grammar, and a text that English leaves with two meanings
is refused with the cause. To teach it a phrase, add that to the method of `QueryParser` for that part of the sentence.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple, NoReturn, TypeVar

from tablekit.core.cardgame import CardGame
from tablekit.core.errors import nearest, unknown
from tablekit.core.facts import (
    All,
    AnyOf,
    Count,
    Fact,
    common,
    count,
    everyone_knows,
    holds,
    knows,
    knows_whether,
    knows_which,
)
from tablekit.core.protocol import Game
from tablekit.language.card_lists import JOINS, OPENERS, Listed, one_meaning
from tablekit.language.lexicon import PAST, Lexicon, in_the_present, singular, spelt_out
from tablekit.language.vocabulary import NUMBERS, Words, words_of
from tablekit.language.wording import in_words

T = TypeVar("T")
LONGEST = 2000
DEEPEST = 40
MOST_LISTED = 10
HOLDS = ("holds", "has got", "has", "contains", "is holding", "is")
LACKS = ("does not hold", "does not have", "does not contain", "has not got", "is not holding", "is not", "lacks")
VERBS = (*HOLDS, *LACKS, *PAST, "does", "knows", "lies")
BOUNDS = {
    **{bound: bound for bound in ("at least", "at most", "exactly", "more than", "fewer than")},
    "less than": "fewer than",
    "no more than": "at most",
    "no fewer than": "at least",
    "no less than": "at least",
    "only": "exactly",
    "just": "exactly",
}
BOUNDS_BEHIND = {"or more": "at least", "or fewer": "at most", "or less": "at most"}
BUT_NOT = ("but not", "and not", ", not", ", but not", ", and not")
LYING = ("in", "with", "held by", "on", "among", "at", "behind")
ARTICLES = ("the", "an", "a")
ASKING = ("is", "are", "am", "has", "have", "can", "would", "will")
"""The verbs that a question puts in front."""


def query(text: str, game: Game, names: Sequence[str] = (), *, seat: int | None = None) -> Fact:
    """Read a statement, or a question with a yes-or-no answer, as a fact.

    Parameters
    ----------
    text : str
        Such as "Ben holds the Criminal" or "Does Aki know who has the Alien?".
    game : Game
        A game on the card table.
    names : sequence of str, optional
        The players' names, by seat. `p0`, `p1` and so on are always understood.
    seat : int, optional
        The seat that asks, which "I" and "my" stand for.

    Returns
    -------
    Fact
        Printed, it shows how the text was read.

    Raises
    ------
    ValueError
        If a word has no place in the sentence, or the sentence has two meanings.

    Examples
    --------
    >>> game = tk.game("embalming", players=3)
    >>> tk.query("Ben has no criminal or alien", game, ["Aki", "Ben", "Chie"])
    Ben does not hold the Criminal or the Alien
    """
    if not isinstance(game, CardGame):
        raise ValueError(f"{game.name} is not played on the card table, so it has no cards to ask about")
    if len(text) > LONGEST:
        raise ValueError(f"a query may have {LONGEST:,} characters, and this has {len(text):,}")
    lexicon = Lexicon(game, names, seat)
    words = in_the_present(spelt_out(text))
    try:
        fact = QueryParser(words, lexicon).whole()
    except ValueError:
        if words[:1] in (("who",), ("where",), ("what",), ("which",), ("how",), ("why",)):
            one = names[-1] if names else f"p{game.players - 1}"
            raise ValueError(f"ask what is true or false, such as whether {one} holds a certain card") from None
        if not words or words[0] not in ("does", "do", *ASKING):
            raise
        fact = _question(words, lexicon)
    return fact.named(in_words(fact, game, names))


def _question(words: Words, lexicon: Lexicon) -> Fact:
    """A question is a statement with its verb in front."""
    verb, *rest = words
    if rest[:1] == ["not"]:
        raise ValueError("'yes' to a question that opens with 'not' could mean either: ask it without the 'not'")
    if verb in ("does", "do"):
        return QueryParser(tuple(rest), lexicon).whole()
    failures: list[tuple[int, ValueError]] = []
    for at in range(1, min(len(words), 12)):
        parser = QueryParser((*rest[:at], verb, *rest[at:]), lexicon)
        try:
            return parser.whole()
        except ValueError as error:
            failures.append((parser.at, error))
    if not failures:
        raise ValueError("the query ends too soon: expected a player, a place or a card")
    raise max(failures, key=lambda failure: failure[0])[1]


def check_card(game: Game, zone: str, card: str) -> None:
    """Refuse a zone or a card that the game lacks, and a card that never lies in that zone."""
    if not isinstance(game, CardGame):
        raise ValueError(f"{game.name} is not played on the card table, so it has no zones: use tk.fact(predicate)")
    layout = game.layout
    sort = layout.zone(zone).sort
    if not isinstance(card, str):
        raise ValueError(f"a card is one word in quotes, not {card!r}; for several, use tk.count or join facts with |")
    if card not in layout.copies and card not in game.faces:
        raise ValueError(unknown("card", card, layout.kinds(zone)))
    if layout.sort_of.get(card, sort) != sort:
        owner = layout.zone(zone).owner
        homes = [z for z in layout.zones.values() if z.sort == layout.sort_of[card]]
        home = min(homes, key=lambda z: z.owner != owner)
        raise ValueError(f"{card} never lies in {zone}; did you mean {home.name!r}?")


@lru_cache(1024)
def _phrase(text: str) -> Words:
    return singular(tuple(text.split()))


class Subject(NamedTuple):
    """Who a sentence is about. `join` is "and", "or" or "nor"; `each` is set where "each" or "both" was said."""

    seats: Sequence[int | None]
    join: str = "and"
    each: bool = False
    everyone: bool = False
    share: tuple[str, int] | None = None
    """How many of the seats, as in "at least two of"."""


class VerbPhrase(NamedTuple):
    """What is said of a seat or a zone. It is read once, however many subjects share it."""

    of: Callable[..., Fact]
    negative: bool = False
    adds_up: bool = False
    """Said of several seats, it could be meant of each or of all together."""
    known: Fact | None = None
    """The fact, where the predicate is "knows that"."""
    is_closed: bool = True
    """Nothing that follows can be a part of it, as it can of what someone knows."""


class QueryParser:
    """One method for each part of a sentence. `not` and `knows` bind tightest, then `and`, then `or`."""

    def __init__(self, words: Words, lexicon: Lexicon) -> None:
        self.words = words
        self.at = 0
        self.lexicon = lexicon
        self.game = lexicon.game
        self.vocabulary = lexicon.vocabulary
        self._stems = singular(words)
        self._it: Fact | None = None
        """What someone was last said to know, which a later "it" stands for."""
        self._its = 0

    # Statements

    def whole(self) -> Fact:
        fact = self.statement(0)
        self.accept("now")
        if self.at < len(self.words):
            self.fail("'and', 'or' or the end", ["and", "or"])
        return fact

    def statement(self, depth: int) -> Fact:
        """Clauses joined by "and" and "or"."""
        alternatives = [[self.clause(depth)]]
        joins: list[str] = []
        while join := self.accept(*(comma + word for comma in ("", ", ") for word in ("and", "but", "&", "or", "|"))):
            joins.append(join)
            if join.endswith(("or", "|")):
                alternatives.append([])
            alternatives[-1].append(self.clause(depth))
        if len(alternatives) > 1 and {", and", ", but", "but"}.intersection(joins):
            raise ValueError("'and' and 'or' could be grouped in two ways here: add brackets")
        return _joined(AnyOf, [_joined(All, parts) for parts in alternatives])

    def clause(self, depth: int) -> Fact:
        if depth > DEEPEST:
            raise ValueError(f"a query may nest {DEEPEST} deep")
        fact = self._clause(depth)
        # Without words of its own, a fact that shares its parts would be printed at exponential length.
        return fact if fact.about_cards else fact.named(in_words(fact, self.game))

    def _clause(self, depth: int) -> Fact:
        start = self.at
        if (fact := self.take(self.lexicon.facts.at(self._stems, self.at))) is not None:
            if not (self.sees(*BUT_NOT) and self._is_about_a_seat(start)):
                return fact
            self.at = start
        if (fact := self.attribute()) is not None:
            return fact
        if zone := self.place():
            return self.contents().of(zone)
        if (subject := self.subject()) and not self.sees("is in", "is not in"):
            return self._about(subject, self.predicates(depth))
        self.at = start
        if self.accept("it is not so that", "it is not true that", "it is not the case that", "it is false that"):
            return ~self.statement(depth + 1)
        if self.accept("it is so that", "it is true that", "it is the case that"):
            return self.statement(depth + 1)
        if self.accept("not", "~"):
            return ~self.clause(depth + 1)
        if self.accept("("):
            fact = self.statement(depth + 1)
            if not self.accept(")"):
                self.fail("')'")
            return fact
        if said := self.accept("it is common knowledge", "it is not common knowledge", "common knowledge", "common"):
            among = self.among() if self.accept("among") else None
            self.accept("that")
            fact = common(self.clause(depth + 1), among)
            return ~fact if " not " in said else fact
        if self.accept("the count of"):
            return self.total()
        if (fact := self.whereabouts()) is not None:
            return fact
        if self.sees("i", "my", "you", "your"):
            self.fail("a player's name")
        starts = [*self.vocabulary.names, *self.game.layout.zones, *self.game.facts()]
        return self.fail("a player, a place, a card or one of the game's facts, as in 'p1 knows p2 holds CARD'", starts)

    def _is_about_a_seat(self, at: int) -> bool:
        """Does a player stand here, with one of the game's own predicates?"""
        names = self.vocabulary.seats.at(self.words, at)
        return any(any(self.lexicon.predicates.at(self._stems, at + size)) for _, size in names)

    def whereabouts(self) -> Fact | None:
        """A fact that starts with its cards: the Criminal is in Ben's hand; there are two Ladies in the row."""
        start = self.at
        is_there = bool(self.accept("there is"))
        first = self.at
        if not self.share():
            self.accept("either", "neither", "both")
        if not self.item():
            self.at = start
            return None
        self.at = first
        cards = self.cards(is_subject=True)
        is_one = not {"and", "or", ","}.intersection(self.words[first : self.at]) and not cards.adds_up
        self._refuse_the_past()
        is_cut_off = start and self._next() == "are" and not self.words[self.at - 1].endswith("s")
        if is_one and is_cut_off and self.words[start - 1] in ("and", "or"):
            raise ValueError("the list of cards before 'are' could start in two places: add brackets")
        if not is_there and not self.accept("is", "lies"):
            self.at = start
            return None
        is_denied = not is_there and bool(self.accept("not"))
        if is_denied and (cards.negative or not is_one):
            raise ValueError("that 'not' could be said of each card or of all together: use 'neither' or 'no'")
        owners = self._owners()
        if owners[1:] and cards.adds_up:
            raise ValueError("these cards could be in one place or spread over them: name the place of each")
        fact = _joined(All if cards.negative else AnyOf, [cards.of(owner) for owner in owners])
        return ~fact if is_denied else fact

    def _owners(self) -> list[str | int]:
        """Where cards lie: "in the envelope", or "with Ben or Chie"."""
        owner = self._owner()
        if owner is None:
            self.fail("a zone or a player", [*self.vocabulary.names, *self.game.layout.zones])
        first = end = self.at
        owners = [owner]
        joins = []
        while (join := self.accept("or", ",", ", or")) and (owner := self._owner()) is not None:
            owners.append(owner)
            joins.append(join)
            end = self.at
        self.at = end
        if owners[1:] and self.sees("and"):
            raise ValueError("'and' and 'or' could be grouped in two ways here: add brackets")
        if joins[-1:] != [","] and (end == len(self.words) or self.sees(")", "now", "but", ", and", ", but")):
            return owners
        self.at = first  # The others begin a clause of their own.
        return owners[:1]

    def _owner(self) -> str | int | None:
        self.accept(*LYING)
        return self.place() or self.seat()

    def attribute(self) -> Fact | None:
        """The month of the date is May; the sum of the pair is at least 17."""
        start = self.at
        self.accept("the")
        name = self.accept(*(name for face in self.game.faces.values() for name in face.attributes))
        if not (name and self.accept("of", "in") and (zone := self.place()) and self.accept("is")):
            self.at = start
            return None
        is_denied = self.accept("not")
        values = self.game.values_of(name)
        if all(isinstance(value, int) for value in values.values()):
            fact = self.comparison(count(zone, values))
        else:
            spelt = {" ".join(words_of(str(value))): value for value in values.values()}
            value = spelt[self.accept(*spelt) or self.fail(f"a {name}", list(spelt))]
            fact = count(zone, [card for card, its in values.items() if its == value]) >= 1
        return ~fact if is_denied else fact

    def total(self) -> Fact:
        """Any sum of cards: the count of 2 x Lady in the embalming row + Alien in Ben's hand is at least 3."""
        terms: list[tuple[str, str, int]] = []
        while not terms or self.accept("+"):
            weight = 1
            if self.words[self.at + 1 : self.at + 2] == ("x",):
                weight = self.integer()
                self.accept("x")
            card = self.card()
            zone = (self.accept("in") and self.place()) or self.fail("'in' and a zone")
            terms.append((self._zone(zone, card), card, weight))
        if not self.accept("is"):
            self.fail("'+' or 'is'")
        return self.comparison(Count(tuple(terms)))

    def comparison(self, total: Count) -> Fact:
        bound = self.bound()
        return _compared(total, bound, self.integer())

    # Subjects

    def subject(self) -> Subject | None:
        start = self.at
        name = next(self.vocabulary.seats.at(self.words, start), None)
        who = self.sees(
            "everyone", "someone", "nobody", "no one", "no-one", "a spectator", "the spectator", "spectator"
        )
        if who and (name is None or name[1] < len(who.split())):
            self.accept(who)
            if who.endswith("spectator"):
                return Subject([None])
            join = {"everyone": "and", "someone": "or"}.get(who, "nor")
            return Subject(self.game.seats, join, each=True, everyone=who == "everyone")
        if not name and (share := self.share()):
            seats, joins = self._seats()
            if len(seats) > 1 and len(joins) <= 1:
                return Subject(seats, each=True, share=self._settled(share))
            self.at = start
        opener = "" if name else self.accept("both", "either", "neither")
        seats, joins = self._seats()
        if not seats:
            self.at = start
            return None
        if len(seats) == 1 and not opener:
            return Subject(seats)
        if len(joins) != 1 or (opener or None) not in OPENERS[next(iter(joins))]:
            raise ValueError("join players as in 'p0 and p1', 'p0 or p1' or 'neither p0 nor p1'")
        (join,) = joins
        each = join == "and" and bool(self.accept("both", "each", "all") or opener)
        return Subject(seats, join, each)

    def _seats(self) -> tuple[list[int], set[str]]:
        """A list of players, and the words that join them."""
        seats: list[int] = []
        joins: set[str] = set()
        join = ""
        end = self.at
        while (seat := self.seat()) is not None:
            seats.append(seat)
            joins.update(join.split())
            end = self.at
            if not (join := self.accept(*JOINS)):
                break
        self.at = end
        return seats, joins - {","}

    def among(self) -> list[int]:
        seats = []
        while (seat := self.seat()) is not None:
            seats.append(seat)
            self.accept("and", ", and", ",")
        return seats or self.fail("a player", self.vocabulary.names)

    def _about(self, subject: Subject, predicate: VerbPhrase) -> Fact:
        if subject.everyone and predicate.known is not None:
            return everyone_knows(predicate.known)
        if predicate.negative and (subject.everyone or subject.join == "nor" or subject.share == ("at most", 0)):
            raise ValueError("with that 'not', this could mean nobody or not everyone: say which")
        if predicate.adds_up and len(subject.seats) > 1 and subject.join == "and" and not subject.each:
            raise ValueError("this could be meant of each player or of them together: say 'each', or name whose it is")
        if subject.share:
            return _so_many([predicate.of(seat) for seat in subject.seats], *subject.share)
        fact = _joined(All if subject.join == "and" else AnyOf, [predicate.of(seat) for seat in subject.seats])
        return ~fact if subject.join == "nor" else fact

    # Predicates

    def predicates(self, depth: int) -> VerbPhrase:
        """All that is said of a subject: "holds the Lady but not the Alien, and knows that"."""
        phrases = [self.predicate(depth)]
        while len(phrases) < DEEPEST and phrases[-1].is_closed and (more := self._another_predicate(depth)):
            phrases.append(more)
        if len(phrases) == 1:
            return phrases[0]
        if phrases[0].negative and not phrases[1].negative:
            raise ValueError("'not' could cover what follows the 'and', or not: name the player again")
        return VerbPhrase(lambda seat: All(tuple(phrase.of(seat) for phrase in phrases)), adds_up=True)

    def _another_predicate(self, depth: int) -> VerbPhrase | None:
        start = self.at
        if self.accept(*BUT_NOT) and self._another_item():
            self.at = start
            self.accept(*BUT_NOT)
            return self.cards(lacks=True)
        self.at = start
        # After "knows that", a second verb could be either player's.
        if not depth and self.accept("and", "but", ", and", ", but") and self.sees(*HOLDS, *LACKS, "knows", "does"):
            return self.predicate(depth)
        self.at = start
        return None

    def predicate(self, depth: int) -> VerbPhrase:
        """What is said of a player: one of the game's own phrases, what they know, or what they hold."""
        self.accept("still", "now")
        start = self.at
        if by_seat := self.take(self.lexicon.predicates.at(self._stems, start)):
            said = self.words[start : self.at]

            def own(seat: int | None) -> Fact:
                if seat not in by_seat:
                    raise ValueError(f"this game has '{' '.join(said)}' only for some players")
                return by_seat[seat]

            return VerbPhrase(own, negative="not" in said)
        if self.accept("knows"):
            return self.knowledge(depth)._replace(is_closed=False)
        if self.accept("does not know", "not know"):
            knowledge = self.knowledge(depth)
            return VerbPhrase(lambda seat: ~knowledge.of(seat), negative=True, is_closed=False)
        self._refuse_the_past()
        if not self.sees(*HOLDS, *LACKS, "not hold", "not have"):
            self.fail("holds, is or knows", ["holds", "is", "knows"])
        return self.contents()

    def knowledge(self, depth: int) -> VerbPhrase:
        """What follows "knows"."""
        if depth >= DEEPEST:
            raise ValueError(f"a query may nest {DEEPEST} deep")
        if self.accept("where"):
            card = self.card()
            self.accept("is")
            return VerbPhrase(lambda seat: self.lexicon.wording.knows_where(seat, card))
        if self.accept("which card is in"):
            zone = self.place() or self.fail("a zone", list(self.game.layout.zones))
            return VerbPhrase(lambda seat: knows_which(seat, zone, self.game.layout.kinds(zone)))
        if self.accept("who"):
            predicate = self._role() or self.predicate(depth + 1)
            each = [predicate.of(seat) for seat in self.game.seats]
            each = [fact if fact.about_cards else fact.named(in_words(fact, self.game)) for fact in each]
            return VerbPhrase(lambda seat: All(tuple(knows_whether(seat, fact) for fact in each)))
        if self.accept("whether", "whether or not", "if"):
            asked = self.clause(depth + 1)
            if self.words[self.at : self.at + 3] in (("or", "not"), ("or", "not", ")")):
                self.accept("or not")
            elif self.sees("or"):
                raise ValueError("'whether A or B' could ask one thing or two: add brackets")
            return VerbPhrase(lambda seat: knows_whether(seat, asked))
        self.accept("that")
        known = self._known(depth)
        return VerbPhrase(lambda seat: knows(seat, known), known=known)

    def _role(self) -> VerbPhrase | None:
        """The end of "who Merlin is"."""
        start = self.at
        if (card := self.optional_card()) and self.accept("is"):
            return VerbPhrase(lambda seat: holds(self._zone(seat, card), card))
        self.at = start
        return None

    def _known(self, depth: int) -> Fact:
        if self.sees("it") and not self.sees("it is"):
            if self._it is None:
                raise ValueError("'it' stands for no one plain fact here: write the fact out")
            self.accept("it")
            self._its += 1
            return self._it
        its = self._its
        fact = self.clause(depth + 1)
        self._it = fact if self._its == its else None
        return fact

    def contents(self) -> VerbPhrase:
        """What a zone holds, or what a seat holds in its own zone for that sort of card."""
        self._refuse_the_past()
        lacks = bool(self.accept(*LACKS, "not hold", "not have"))
        if not (lacks or self.accept(*HOLDS)):
            self.fail("holds or is", ["holds", "is"])
        phrase = self.cards(lacks)
        if not self.accept("in hand", "in his hand", "in her hand", "in their hand"):
            return phrase

        def in_hand(owner: str | int | None) -> Fact:
            fact = phrase.of(owner)
            if any(self.game.layout.zone(zone).kind != "hand" for zone in fact.zones):
                raise ValueError("that card is not one that this player would have in hand: name the zone")
            return fact

        return phrase._replace(of=in_hand)

    def cards(self, lacks: bool = False, *, is_subject: bool = False) -> VerbPhrase:
        """A list of cards, as what is held."""
        share = self.share()
        opener = "" if share else self.accept("either", "neither", "both")
        items = [self.item() or self._no_card()]
        joins: set[str] = set()
        while more := self._another_item(*JOINS, "but", ", but", is_subject=is_subject):
            joins.update(more[0].split())
            items.append(more[1])
        if share:
            return self._some_of(self._settled(share), items, lacks)
        if opener == "both" and len(items) == 1:
            if self.game.layout.copies[items[0].cards[0]] != 2:
                raise ValueError("'both' needs two cards, or one of which the game has just two: give a number")
            opener = ""
            items = [Listed(items[0].cards, "exactly", 2)] if items[0].number is None else self._no_card()
        join, is_denied, items = one_meaning(lacks, opener, items, joins - {","})

        def held(owner: str | int | None) -> Fact:
            fact = _joined(All if join == "and" else AnyOf, [self._amount(owner, item) for item in items])
            return ~fact if is_denied else fact

        negative = is_denied or any(item.determiner == "no" for item in items)
        adds_up = any(item.number for item in items) or (join == "and" and len(items) > 1)
        return VerbPhrase(held, negative, adds_up)

    def _some_of(self, share: tuple[str, int], items: list[Listed], lacks: bool) -> VerbPhrase:
        """As in "none of the Rope, the Hall and Plum"."""
        if any(item.number is not None for item in items) or len(items) > MOST_LISTED:
            raise ValueError(f"after 'of', list up to {MOST_LISTED} cards, with no numbers")
        if lacks and share != ("at least", 1):
            raise ValueError("with that 'not', the number could be of the cards held or of those lacking: say which")

        def held(owner: str | int | None) -> Fact:
            fact = _so_many([self._amount(owner, item) for item in items], *share)
            return ~fact if lacks else fact

        return VerbPhrase(held, lacks or not share[1], adds_up=share[1] > 1)

    def _another_item(self, *joins: str, is_subject: bool = False) -> tuple[str, Listed] | None:
        """One more card of a list and the words before it, unless the card starts a clause of its own."""
        start = self.at
        join = self.accept(*joins)
        starts_clause = [*self.lexicon.facts.at(self._stems, self.at), *self.vocabulary.zones.at(self.words, self.at)]
        name_ends = [self.at + size for _, size in self.vocabulary.seats.at(self.words, self.at)]
        item = self.item() if (join or not joins) and (is_subject or not starts_clause) else None
        if item and self.at >= max(name_ends, default=0) and (is_subject or not self.sees(*VERBS)):
            return join.replace("but", "and"), item
        self.at = start
        return None

    def _amount(self, owner: str | int | None, item: Listed) -> Fact:
        zone = self._zone(owner, item.cards[0])
        if item.number is not None:
            return _compared(count(zone, item.cards), item.determiner, item.number)
        return holds(zone, item.cards[0]) if len(item.cards) == 1 else count(zone, item.cards) >= 1

    def _zone(self, owner: str | int | None, card: str) -> str:
        if owner is None:
            raise ValueError("a spectator holds no cards")
        sort = self.game.layout.sort_of.get(card, "cards")
        zone = owner if isinstance(owner, str) else self.lexicon.wording.own_zone(owner, sort)
        if zone is None:
            raise ValueError(f"p{owner} has no zone of its own in this game: name the zone")
        check_card(self.game, zone, card)
        return zone

    def _refuse_the_past(self) -> None:
        if verb := self.sees(*PAST):
            raise ValueError(f"a query is about the table as it is now, and '{verb}' is about the past")

    # Cards, places and numbers

    def item(self) -> Listed | None:
        start = self.at
        if self.accept("no") and (cards := self._cards()):
            return Listed(cards, "no", 0)
        self.at = start
        bound = self.bound()
        written = self._next()
        number = 2 if self.accept("a pair of") else self.number()
        bound = bound or BOUNDS_BEHIND.get(self.accept(*BOUNDS_BEHIND), "")
        after = self.at
        if number is not None and (cards := self._cards()):
            # In a game of numbered cards, "0 1" may be two cards.
            is_card = written.isdecimal() and self.vocabulary.card(written)
            if is_card and not bound and not self.words[self.at - 1].endswith("s"):
                rest = " ".join(self.words[after : self.at])
                raise ValueError(
                    f"'{written} {rest}' could be a count or two cards: "
                    f"write 'exactly {written} {rest}' or '{written} and {rest}'"
                )
            return Listed(cards, bound or "exactly", number)
        self.at = start
        article = self.accept(*ARTICLES, "any", "some")
        if article and (cards := self._cards()):
            return Listed(cards, article)
        self.at = start
        cards = self._cards()
        return Listed(cards) if cards else None

    def _cards(self) -> Words:
        """One card, or all that share an attribute, as "hearts" do."""
        if card := self._card():
            cards: Words = (card,)
        else:
            kind = self.take(self.vocabulary.kinds.at(self.words, self.at)) or ()
            cards = tuple(card for card in kind if card in self.game.layout.copies) or kind
        if cards:
            self.accept("card", "cards")
        return cards

    def card(self) -> str:
        return self.optional_card() or self._no_card()

    def optional_card(self) -> str | None:
        start = self.at
        if self.accept(*ARTICLES) and (card := self._card()):
            return card
        self.at = start
        return self._card()

    def _card(self) -> str | None:
        if card := self.take(self.vocabulary.cards_at(self.words, self.at)):
            return card
        if (digits := NUMBERS.get(self._next(), "")) in self.game.layout.copies:
            self.at += 1
            return digits
        return None

    def _no_card(self) -> NoReturn:
        if not self.accept(*ARTICLES, "no"):
            self.accept(*BOUNDS)
            self.number()
        self.fail("a card", [*self.game.layout.copies, *self.vocabulary.printed.values()])

    def place(self) -> str | None:
        """A zone, or a place in a row: `embalming#2`, or card 2 of the embalming row."""
        start = self.at
        place = self.number() if self.accept("card", "place") else None
        if place is None or not self.accept("of", "in"):
            self.at = start
            place = None
        zone = self.take(self.vocabulary.zones.at(self.words, self.at))
        if zone is None:
            self.at = start
            return None
        if place is None and (self.accept("#", "card", "place") or self._next().isdecimal()):
            place = self.number() or self.fail("a place, counting from 1")
        return zone if place is None else f"{zone}#{place}"

    def seat(self) -> int | None:
        return self.take(self.vocabulary.seats.at(self.words, self.at))

    def number(self) -> int | None:
        word = "0" if self._next() == "zero" else NUMBERS.get(self._next(), self._next())
        if not word.isdecimal() or len(word) > 6:
            return None
        self.at += 1
        return int(word)

    def bound(self) -> str:
        return BOUNDS.get(self.accept(*BOUNDS), "")

    def share(self) -> tuple[str, int] | None:
        """How many of a list: "none of", "any of" or "at least two of". A bare number has no bound."""
        start = self.at
        if said := self.accept("none of", "any of", "one of", "either of", "neither of"):
            return ("at most", 0) if said.startswith("n") else ("at least", 1)
        bound = self.bound()
        number = self.number()
        bound = bound or BOUNDS_BEHIND.get(self.accept(*BOUNDS_BEHIND), "")
        if number is not None and self.accept("of"):
            return bound, number
        self.at = start
        return None

    def _settled(self, share: tuple[str, int]) -> tuple[str, int]:
        bound, number = share
        if not bound:
            raise ValueError(f"'{number} of' could mean exactly or at least so many: say which")
        return share

    def integer(self) -> int:
        if re.fullmatch(r"-\d{1,6}", self._next()):
            self.at += 1
            return int(self.words[self.at - 1])
        number = self.number()
        return self.fail("a number") if number is None else number

    # Words

    def accept(self, *phrases: str) -> str:
        """Pass the longest of these phrases that comes next, if any does."""
        phrase = self.sees(*phrases)
        self.at += len(phrase.split())
        return phrase

    def sees(self, *phrases: str) -> str:
        """The longest of these phrases that comes next, as typed or with its verb in another form."""
        coming = []
        for phrase in phrases:
            words = _phrase(phrase)
            if words and self._stems[self.at : self.at + len(words)] == words:
                coming.append(phrase)
        return max(coming, key=len, default="")

    def take(self, found: Iterator[tuple[T, int]]) -> T | None:
        thing, size = next(found, (None, 0))
        self.at += size
        return thing

    def _next(self) -> str:
        return "".join(self.words[self.at : self.at + 1])

    def fail(self, expected: str, valid: Sequence[str] = ()) -> NoReturn:
        rest = " ".join(self.words[self.at : self.at + 6])
        if not rest:
            raise ValueError(f"the query ends too soon: expected {expected}")
        hint = nearest(rest if any(" " in text for text in valid) and len(rest) > 25 else self._next(), valid)
        raise ValueError(f"expected {expected} at {rest!r}" + (f"; did you mean {hint!r}?" if hint else ""))


def _compared(total: Count, bound: str, number: int) -> Fact:
    match bound:
        case "at least":
            return total >= number
        case "at most":
            return total <= number
        case "more than":
            return total > number
        case "fewer than":
            return total < number
    return total == number


def _so_many(facts: Sequence[Fact], bound: str, number: int) -> Fact:
    """That so many of these facts are true."""
    least = {"more than": number + 1, "at least": number, "exactly": number}.get(bound, 0)
    beyond = {"fewer than": number, "at most": number + 1, "exactly": number + 1}.get(bound, len(facts) + 1)
    groups = [size for size in (least, beyond) if 0 < size <= len(facts)]
    if not groups or least > len(facts) or len(facts) > len(set(facts)):
        raise ValueError(f"'{bound} {number}' says nothing of a list of {len(set(facts))}: check the list")
    if groups != [1] and not all(fact.about_cards for fact in facts):
        raise ValueError("players can be counted by their cards, but not by what they know: use 'and' and 'or'")
    parts = []
    for size in groups:
        some = _joined(AnyOf, [_joined(All, group) for group in combinations(facts, size)])
        parts.append(some if size == least else ~some)
    return _joined(All, parts)


def _joined(join: type[All | AnyOf], parts: Sequence[Fact]) -> Fact:
    return parts[0] if len(parts) == 1 else join(tuple(parts))
