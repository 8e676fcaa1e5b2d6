"""Statements about a state. Rules test hidden cards with them, and beliefs weigh and prove them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property, lru_cache, wraps
from typing import Any, ClassVar, Self, TypeVar, cast

from tablekit.core.protocol import State

Cards = Callable[[str], Iterable[str]]
"""From a zone's name to its cards."""
Terms = tuple[tuple[str, str, int], ...]
"""Zone, card and weight: each copy of the card in the zone adds the weight."""
REMEMBERED = 20_000
Operator = TypeVar("Operator", bound=Callable[..., Any])


def _kept(operator: Operator) -> Operator:
    """A rule builds its facts again on every turn, so each result is kept, by the identity of its operands."""
    made: dict[tuple[int, int], tuple[Any, ...]] = {}

    @wraps(operator)
    def kept(left: object, right: object) -> Any:
        try:
            return made[id(left), id(right)][0]
        except KeyError:
            if len(made) > REMEMBERED:
                made.clear()
            return made.setdefault((id(left), id(right)), (operator(left, right), left, right))[0]

    return cast(Operator, kept)


@dataclass(frozen=True, repr=False, eq=False)
class Fact:
    """A statement about a game, such as that a hand holds a card, or that a seat knows so.

    Make one with `holds`, `count`, `knows` or `query`, and combine facts with `~`, `&` and `|`. A fact has no
    truth of its own: ask a belief about it, or ask `truth` in a state.

    Examples
    --------
    >>> belief = tk.belief(tk.game("kuhn").reach(["deal k / j"]).view(0))
    >>> belief.knows(tk.holds("hand:p0", "k") & ~tk.holds("hand:p1", "k"))
    True
    """

    text: str = field(default="", compare=False, kw_only=True)
    _hash: ClassVar[int | None] = None

    def __hash__(self) -> int:
        if self._hash is None:
            object.__setattr__(self, "_hash", hash(self._key()))
        return self._hash  # type: ignore[return-value]

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Fact) and hash(self) == hash(other) and _alike(self, other))

    def _key(self) -> tuple[Any, ...]:
        return type(self), *[getattr(self, name) for name in cast("tuple[str, ...]", self.__match_args__)]

    def __getstate__(self) -> dict[str, Any]:
        return {part.name: getattr(self, part.name) for part in fields(self)}  # a hash holds only in one process

    def named(self, text: str) -> Self:
        """The same fact in other words.

        Parameters
        ----------
        text : str
            What it prints as.

        Returns
        -------
        Fact

        Examples
        --------
        >>> tk.holds("hand:p0", "k").named("p0 has the best card")
        p0 has the best card
        """
        return replace(self, text=text)

    def test(self, cards: Cards) -> bool:
        """The truth of a fact that depends on the cards alone."""
        raise TypeError(f"'{self}' depends on more than the cards on the table")

    def settled(self, cards: Cards, hidden: str) -> bool | None:
        """The same where some cards are hidden: None unless those in sight are plainly enough."""
        return self.test(cards)

    def inner(self) -> tuple[Fact, ...]:
        return ()

    def walk(self) -> Iterator[Fact]:
        """The fact and all its parts. A part that occurs many times, as under "knows whether", comes once."""
        met: set[int] = set()
        waiting = [self]
        while waiting:
            if id(part := waiting.pop()) not in met:
                met.add(id(part))
                yield part
                waiting += reversed(part.inner())

    @cached_property
    def depth(self) -> int:
        """How deeply "knows" is nested."""
        return isinstance(self, Knows | Common) + max((part.depth for part in self.inner()), default=0)

    @cached_property
    def about_cards(self) -> bool:
        return isinstance(self, AtLeast | Not | All | AnyOf) and all(part.about_cards for part in self.inner())

    @cached_property
    def zones(self) -> tuple[str, ...]:
        return tuple(sorted({term[0] for part in self.walk() if isinstance(part, AtLeast) for term in part.terms}))

    def words(self) -> str:
        raise NotImplementedError

    def __invert__(self) -> Fact:
        return _opposite(self, None)

    @_kept
    def __and__(self, other: Fact) -> Fact:
        return All((*self._joined(All), as_fact(other)))

    @_kept
    def __or__(self, other: Fact) -> Fact:
        return AnyOf((*self._joined(AnyOf), as_fact(other)))

    def _joined(self, join: type) -> tuple[Fact, ...]:
        """A long chain of & or | stays flat, as it would be too deep to walk."""
        return self.inner() if type(self) is join and not self.text else (self,)

    def __bool__(self) -> bool:
        raise TypeError("a fact is not true or false by itself: combine facts with ~ & |, and ask a belief about them")

    def __repr__(self) -> str:
        return self.text or self.words()


@dataclass(frozen=True, repr=False, eq=False)
class AtLeast(Fact):
    terms: Terms
    least: int

    @cached_property
    def by_zone(self) -> tuple[tuple[str, Counter[str]], ...]:
        weights: dict[str, Counter[str]] = {}
        for zone, card, weight in self.terms:
            weights.setdefault(zone, Counter())[card] += weight
        return tuple(weights.items())

    def test(self, cards: Cards) -> bool:
        total = 0
        for zone, weights in self.by_zone:
            for card in cards(zone):
                if card in weights:
                    total += weights[card]
        return total >= self.least

    def settled(self, cards: Cards, hidden: str) -> bool | None:
        low = high = 0
        for zone, weights in self.by_zone:
            for card in cards(zone):
                values = (0, *weights.values()) if card == hidden else (weights[card],)
                low = low + min(values)
                high = high + max(values)
        return True if low >= self.least else False if high < self.least else None

    def words(self) -> str:
        return f"{Count(self.terms)} is at least {self.least}"


@dataclass(frozen=True, repr=False, eq=False)
class Not(Fact):
    fact: Fact

    def inner(self) -> tuple[Fact, ...]:
        return (self.fact,)

    def test(self, cards: Cards) -> bool:
        return not self.fact.test(cards)

    def settled(self, cards: Cards, hidden: str) -> bool | None:
        return negation(self.fact.settled(cards, hidden))

    def words(self) -> str:
        return f"not {_grouped(self.fact)}"


@dataclass(frozen=True, repr=False, eq=False)
class All(Fact):
    """The fact that all of some facts are true, as `&` makes it.

    Parameters
    ----------
    facts : tuple of Fact

    Examples
    --------
    >>> All(tuple(tk.holds("hand:p0", card) for card in "jq"))
    hand:p0 holds j and hand:p0 holds q
    """

    facts: tuple[Fact, ...]

    def inner(self) -> tuple[Fact, ...]:
        return self.facts

    def test(self, cards: Cards) -> bool:
        for fact in self.facts:  # noqa: SIM110 (rules ask at every step, and a loop is twice as quick)
            if not fact.test(cards):
                return False
        return True

    def settled(self, cards: Cards, hidden: str) -> bool | None:
        return conjunction(fact.settled(cards, hidden) for fact in self.facts)

    def words(self) -> str:
        return " and ".join(map(_grouped, self.facts)) or "true"


@dataclass(frozen=True, repr=False, eq=False)
class AnyOf(Fact):
    """The fact that at least one of some facts is true, as `|` makes it.

    Parameters
    ----------
    facts : tuple of Fact

    Examples
    --------
    >>> AnyOf(tuple(tk.holds("hand:p0", card) for card in "jq"))
    hand:p0 holds j or hand:p0 holds q
    """

    facts: tuple[Fact, ...]

    def inner(self) -> tuple[Fact, ...]:
        return self.facts

    def test(self, cards: Cards) -> bool:
        for fact in self.facts:  # noqa: SIM110
            if fact.test(cards):
                return True
        return False

    def settled(self, cards: Cards, hidden: str) -> bool | None:
        return disjunction(fact.settled(cards, hidden) for fact in self.facts)

    def words(self) -> str:
        return " or ".join(map(_grouped, self.facts)) or "false"


@dataclass(frozen=True, repr=False, eq=False)
class Predicate(Fact):
    function: Callable[[State], object]

    def words(self) -> str:
        return getattr(self.function, "__name__", "a predicate")


@dataclass(frozen=True, repr=False, eq=False)
class Knows(Fact):
    seats: tuple[int | None, ...] | None
    """Each of these knows; None is every seat."""
    fact: Fact

    def inner(self) -> tuple[Fact, ...]:
        return (self.fact,)

    def words(self) -> str:
        who = "everyone" if self.seats is None else " and ".join(map(_knower, self.seats))
        return f"{who} knows {_grouped(self.fact)}"


@dataclass(frozen=True, repr=False, eq=False)
class Common(Fact):
    seats: tuple[int, ...] | None
    fact: Fact

    def inner(self) -> tuple[Fact, ...]:
        return (self.fact,)

    def words(self) -> str:
        among = "" if self.seats is None else f" among {' '.join(map(_knower, self.seats))}"
        return f"it is common knowledge{among} that {_grouped(self.fact)}"


@dataclass(frozen=True, eq=False)
class Count:
    """A number that is read off the cards, as `count` gives it. Add and subtract counts, and compare one to get a
    fact.

    Examples
    --------
    >>> tk.count("hand:p0", "k") >= 1
    the count of k in hand:p0 is at least 1
    """

    terms: Terms

    @_kept
    def __add__(self, other: Count) -> Count:
        return Count(self.terms + other.terms)

    def __neg__(self) -> Count:
        return Count(tuple((zone, card, -weight) for zone, card, weight in self.terms))

    @_kept
    def __sub__(self, other: Count) -> Count:
        return self + -other

    def _beyond(self, other: Count | int, margin: int, words: str) -> Fact:
        text = f"{self} is {words} {other}"
        if isinstance(other, Count):
            return AtLeast((self - other).terms, margin, text=text)
        if not isinstance(other, int):
            raise TypeError(f"a count compares with a whole number or another count, not {other!r}")
        return AtLeast(self.terms, other + margin, text=text)

    @_kept
    def __ge__(self, other: Count | int) -> Fact:
        return self._beyond(other, 0, "at least")

    @_kept
    def __gt__(self, other: Count | int) -> Fact:
        return self._beyond(other, 1, "more than")

    @_kept
    def __le__(self, other: Count | int) -> Fact:
        return Not(self > other, text=f"{self} is at most {other}")

    @_kept
    def __lt__(self, other: Count | int) -> Fact:
        return Not(self >= other, text=f"{self} is less than {other}")

    @_kept
    def __eq__(self, other: Count | int) -> Fact:  # type: ignore[override]
        return All((self >= other, self <= other), text=f"{self} is {other}")

    @_kept
    def __ne__(self, other: Count | int) -> Fact:  # type: ignore[override]
        return Not(self == other, text=f"{self} is not {other}")

    def __str__(self) -> str:
        parts = (f"{'' if weight == 1 else f'{weight} x '}{card} in {zone}" for zone, card, weight in self.terms)
        return f"the count of {' + '.join(parts) or 'nothing'}"


ALWAYS = All(())
NEVER = AnyOf(())


def count(zones: str | Iterable[str], cards: str | Iterable[str] | Mapping[str, int]) -> Count:
    """How many of some cards lie in some zones.

    Parameters
    ----------
    zones : str or iterable of str
    cards : str, iterable of str, or mapping
        A mapping gives each card a whole number to count as, such as its points.

    Returns
    -------
    Count
        Compare it with a number or another count to get a fact.

    Examples
    --------
    >>> belief = tk.belief(tk.game("kuhn").reach(["deal k / j"]).view(0))
    >>> belief.knows(tk.count("hand:p1", ["j", "q"]) == 1)
    True
    """
    if type(cards) in (str, tuple) or not isinstance(cards, Mapping):
        return _count(_several(zones), _several(cards), ())
    if not all(isinstance(weight, int) for weight in cards.values()):
        raise TypeError(f"the weights of a count are whole numbers, not {dict(cards)}")
    return _count(_several(zones), tuple(cards), tuple(cards.values()))


@lru_cache(REMEMBERED)
def _count(zones: tuple[str, ...], cards: tuple[str, ...], weights: tuple[int, ...]) -> Count:
    weighed = dict(zip(cards, weights or [1] * len(cards), strict=True))
    return Count(tuple((zone, card, weight) for zone in zones for card, weight in weighed.items()))


def holds(zone: str, card: str, *, place: int | None = None) -> Fact:
    """The fact that a zone holds at least one copy of a card.

    Parameters
    ----------
    zone : str
    card : str
    place : int, optional
        For a row: the place that the card is in, counting from 1.

    Returns
    -------
    Fact

    Examples
    --------
    >>> belief = tk.belief(tk.game("kuhn").reach(["deal k / j"]).view(0))
    >>> float(belief.probability(tk.holds("hand:p1", "j")))
    0.5
    """
    try:
        return _holds(zone if place is None else f"{zone}#{place}", card)
    except TypeError:
        raise ValueError(
            f"holds takes a zone, and a card is one word, not {card!r}; for several, use tk.count"
        ) from None


@lru_cache(REMEMBERED)
def _holds(zone: str, card: str) -> Fact:
    return AtLeast(((zone, card, 1),), 1, text=f"{zone} holds {card}")


def fact(function: Callable[[State], object], text: str = "") -> Fact:
    """Any test of a state, as a fact. A belief weighs it over whole histories, so it is slower than `holds` and
    `count`.

    Parameters
    ----------
    function : callable
        From a state to true or false.
    text : str, optional
        What the fact prints as.

    Returns
    -------
    Fact

    Examples
    --------
    >>> belief = tk.belief(tk.game("kuhn").reach(["deal k / j"]).view(0))
    >>> belief.knows(tk.fact(lambda state: state.cards("hand:p1") < state.cards("hand:p0")))
    False
    """
    return Predicate(function, text=text)


def knows(seat: int | None, fact: Fact) -> Fact:
    """The fact that a seat knows something: it is true in every history that the seat's view allows.

    Parameters
    ----------
    seat : int or None
        None is a spectator.
    fact : Fact

    Returns
    -------
    Fact

    Examples
    --------
    >>> state = tk.game("kuhn").reach(["deal k / j"])
    >>> tk.truth(tk.knows(1, tk.holds("hand:p0", "k")), state)
    False
    """
    return _knows(seat, fact)


@_kept
def _knows(seat: int | None, fact: Fact) -> Fact:
    return Knows((seat,), as_fact(fact))


def knows_which(seat: int | None, zone: str, cards: Iterable[str]) -> Fact:
    """The fact that a seat knows which card a zone holds.

    Parameters
    ----------
    seat : int or None
    zone : str
    cards : iterable of str
        The cards that it might be.

    Returns
    -------
    Fact

    Examples
    --------
    >>> state = tk.game("kuhn").reach(["deal k / j"])
    >>> tk.truth(knows_which(0, "hand:p0", ["j", "q", "k"]), state)
    True
    """
    return _knows_which(seat, zone, _several(cards))


@lru_cache(256)
def _knows_which(seat: int | None, zone: str, cards: tuple[str, ...]) -> Fact:
    text = f"{_knower(seat)} knows which card {zone} holds"
    return AnyOf(tuple(Knows((seat,), holds(zone, card)) for card in cards), text=text)


def knows_whether(seat: int | None, fact: Fact) -> Fact:
    """The fact that a seat knows something, or knows its opposite.

    Parameters
    ----------
    seat : int or None
    fact : Fact

    Returns
    -------
    Fact

    Examples
    --------
    >>> state = tk.game("kuhn").reach(["deal k / j"])
    >>> tk.truth(tk.knows_whether(0, tk.holds("hand:p1", "k")), state)
    True
    """
    fact = as_fact(fact)
    return (knows(seat, fact) | knows(seat, ~fact)).named(f"{_knower(seat)} knows whether {_grouped(fact)}")


def everyone_knows(fact: Fact) -> Fact:
    """The fact that every seat knows something.

    Parameters
    ----------
    fact : Fact

    Returns
    -------
    Fact

    Examples
    --------
    >>> state = tk.game("kuhn").reach(["deal k / j"])
    >>> tk.truth(tk.everyone_knows(tk.holds("hand:p0", "k")), state)
    False
    """
    return Knows(None, as_fact(fact))


def common(fact: Fact, among: Iterable[int] | None = None) -> Fact:
    """The fact that something is common knowledge: everyone knows it, everyone knows that, and so on without end.

    Parameters
    ----------
    fact : Fact
    among : iterable of int, optional
        The seats. By default, all of them.

    Returns
    -------
    Fact

    Examples
    --------
    >>> state = tk.game("kuhn").reach(["deal k / j"])
    >>> tk.truth(tk.common(~(tk.holds("hand:p0", "k") & tk.holds("hand:p1", "k"))), state)
    True
    """
    return Common(None if among is None else tuple(among), as_fact(fact))


@_kept
def _alike(one: Fact, other: Fact) -> bool:
    """Kept, so that parts which a fact shares are compared once."""
    return one._key() == other._key()


@_kept
def _opposite(fact: Fact, _: None) -> Fact:
    return fact.fact if isinstance(fact, Not) else Not(fact)


def as_fact(thing: object) -> Fact:
    if isinstance(thing, Fact):
        return thing
    if callable(thing):
        return Predicate(thing)
    raise TypeError(f"{thing!r} is not a fact; make one with tk.holds, tk.count, tk.fact or tk.query")


def negation(truth: bool | None) -> bool | None:
    """`not`, where None is undecided."""
    return None if truth is None else not truth


def conjunction(truths: Iterable[bool | None]) -> bool | None:
    """`all`, where None is undecided."""
    result: bool | None = True
    for truth in truths:
        if truth is False:
            return False
        if truth is None:
            result = None
    return result


def disjunction(truths: Iterable[bool | None]) -> bool | None:
    """`any`, where None is undecided."""
    return negation(conjunction(map(negation, truths)))


def _several(names: str | Iterable[str]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)


def _grouped(fact: Fact) -> str:
    return f"({fact})" if isinstance(fact, All | AnyOf) and not fact.text else str(fact)


def _knower(seat: int | None) -> str:
    return "a spectator" if seat is None else f"p{seat}"
