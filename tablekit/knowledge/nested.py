"""Who knows that who knows: the truth of any fact in one history. None is undecided, and nothing is guessed."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import cache, cached_property

from tablekit.core.cardgame import TableState, TableView
from tablekit.core.facts import (
    All,
    AnyOf,
    Common,
    Fact,
    Knows,
    Not,
    Predicate,
    conjunction,
    disjunction,
    negation,
)
from tablekit.core.protocol import State, View
from tablekit.core.table.events import Opened
from tablekit.core.table.layout import HIDDEN
from tablekit.core.table.menus import Menu
from tablekit.knowledge.information_set import InformationSet, shared
from tablekit.language.checks import checked

QUICK_SAMPLES = 640
"""Samples serve here only to refute, and a proof follows where they don't."""
VIEWS = 600
"""The most views that one question may work out."""
KEPT = 16
DEEPEST_SAMPLED = 3
"""Each level of knowledge multiplies the histories to try, so deeper facts are only proved or refuted by the cards."""
TRUE = All(())
FALSE = AnyOf(())
WITNESSES = 6
"""Histories to try as counter-examples, where they can't all be listed."""


class Reasoner:
    """Decides facts about knowledge in the histories that share their public steps with `state`.

    It remembers each view's answers, and works out at most `views` of them. If the state is only a guess at a `record`
    that leaves out something public, nothing is taken from its public steps.
    """

    def __init__(self, state: State, views: int = VIEWS, *, record: View | None = None) -> None:
        self._state = state
        self._is_guess = isinstance(record, TableView) and _has_gaps(record)
        self._views = views
        self._sets: dict[View, InformationSet] = {}
        self._known: dict[tuple[View, Fact], bool | None] = {}
        self._common: dict[tuple[State, Fact], bool | None] = {}
        self._partitions: dict[int | None, dict[View, list[State]]] = {}
        self._simple: dict[Fact, Fact] = {}
        self._truths: dict[tuple[int, Fact], tuple[State, bool | None]] = {}
        self._own: dict[tuple[int, int | None], tuple[State, View]] = {}

    @cached_property
    def public(self) -> InformationSet | None:
        """What a spectator knows, every seat knows, and knows that they all know."""
        if self._is_guess or not isinstance(self._state, TableState):
            return None
        asked = [state.before.question for state in self._state.line() if state.before]
        if any(isinstance(menu, Menu) and menu.audience_unclear for menu in asked):
            return None  # a seat may not know what the spectator saw
        return shared(id(self._state.game), self._state.view(None), None, "auto", 0, QUICK_SAMPLES)

    def simplified(self, fact: Fact) -> Fact:
        """The same fact, without the "knows" that make no difference because the seat saw those cards."""
        if fact.about_cards or isinstance(fact, Predicate):
            return fact
        if fact not in self._simple:
            self._simple[fact] = self._simplify(fact)
        return self._simple[fact]

    def _simplify(self, fact: Fact) -> Fact:
        if isinstance(fact, All | AnyOf):
            return _folded(type(fact), map(self.simplified, fact.facts)).named(fact.text)
        assert isinstance(fact, Not | Knows | Common)
        inner = self.simplified(fact.fact)
        if isinstance(fact, Not):
            return _opposite(inner).named(fact.text)
        if inner in (TRUE, FALSE):
            return inner
        if inner.about_cards and self.public and self.public.posterior:
            seats = self._seats(fact) if isinstance(fact, Knows) else (None,)
            if all(self.public.sees(seat, inner.zones) for seat in seats) or self.public.knows(inner):
                return inner
        return replace(fact, fact=inner)

    def truth(self, fact: Fact, state: State) -> bool | None:
        if fact.about_cards:
            return fact.test(state.cards)
        if isinstance(fact, Predicate):
            return bool(fact.function(state))
        if isinstance(fact, Not):
            return negation(self.truth(fact.fact, state))
        if isinstance(fact, All | AnyOf):
            join = conjunction if isinstance(fact, All) else disjunction
            return join(self.truth(part, state) for part in fact.facts)
        assert isinstance(fact, Knows | Common)
        if fact.depth == 1:
            return self._known_in(fact, state)
        # "Knows whether" and "someone" ask for one part several times, which would double the work at each level.
        if (id(state), fact) not in self._truths:
            self._truths[id(state), fact] = state, self._known_in(fact, state)
        return self._truths[id(state), fact][1]

    def _known_in(self, fact: Knows | Common, state: State) -> bool | None:
        if self.truth(fact.fact, state) is False:
            return False
        if isinstance(fact, Common):
            return self._commonly(fact, state)
        return conjunction(self.knows(self._view(state, seat), fact.fact) for seat in self._seats(fact))

    def knows(self, view: View, fact: Fact) -> bool | None:
        if (view, fact) not in self._known:
            self._known[view, fact] = self._knows(view, fact)
        return self._known[view, fact]

    def _knows(self, view: View, fact: Fact) -> bool | None:
        if isinstance(fact, Knows) and fact.seats == (view.seat,):
            return self.knows(view, fact.fact)
        if isinstance(fact, All):
            return conjunction(self.knows(view, part) for part in fact.facts)
        if fact.about_cards and not self.listable:
            return worlds.knows(fact) if (worlds := self._set_of(view)) else None
        if (alike := self._alike(view)) is not None:
            return conjunction(self.truth(fact, state) for state in alike)
        if (worlds := self._set_of(view)) is None or not worlds.posterior:
            return None
        return self.beyond_listing(worlds, fact, WITNESSES)

    def beyond_listing(self, worlds: InformationSet, fact: Fact, witnesses: int) -> bool | None:
        """Known if the cards that the seat knows force it, and not known if a sampled history refutes it."""
        if worlds.knows(enough(fact)):
            return True
        if worlds.knows(needed(fact)) is False:
            return False
        if seen_together(worlds, fact):
            return True
        if fact.depth > DEEPEST_SAMPLED:
            return None
        states = worlds.sampled(witnesses, by_island=False).states
        if one_decides(fact, worlds.view, states[0]):
            return self.truth(fact, states[0])
        return False if any(self.truth(fact, state) is False for state in states) else None

    def _commonly(self, fact: Common, state: State) -> bool | None:
        """True in every history that a chain of "can't tell apart" links leads to."""
        if (state, fact) in self._common:
            return self._common[state, fact]
        witness = None if self.listable else self._set_of(self._view(state, next(iter(self._seats(fact)), None)))
        if witness and seen_together(witness, fact):
            return True
        reached = [state]
        views = set()
        answer = self.truth(fact.fact, state)
        met = {state}
        for world in reached:
            for view in (self._view(world, seat) for seat in self._seats(fact)):
                if view in views or answer is False:
                    continue
                views.add(view)
                answer = conjunction([answer, self.knows(view, fact.fact)])
                if (alike := [] if answer is False else self._alike(view)) is None:
                    answer = conjunction([answer, None])
                reached += [other for other in alike or () if other not in met]
                met.update(alike or ())
            if answer is None and not self.listable:
                break
        self._common.update(dict.fromkeys([(world, fact) for world in reached], answer))
        return answer

    @cached_property
    def listable(self) -> bool:
        """Can every history of these public steps be listed? Then any depth is exact and quick."""
        return bool(self.public and self.public.all)

    def _alike(self, view: View) -> list[State] | None:
        if self.public and (everything := self.listable and self.public.all):
            if view.seat not in self._partitions:
                self._partitions[view.seat] = defaultdict(list)
                for state in everything.states:
                    self._partitions[view.seat][self._view(state, view.seat)].append(state)
            return self._partitions[view.seat][view]
        worlds = self._set_of(view)
        if worlds and (listed := worlds.all):
            self._views -= len(listed.states) // 100
            return listed.states
        return None

    def _set_of(self, view: View) -> InformationSet | None:
        if view not in self._sets and self._views > 0:
            self._views -= 1
            if len(self._sets) >= KEPT:
                del self._sets[next(iter(self._sets))]
            self._sets[view] = InformationSet(view, None, "auto", 0, QUICK_SAMPLES)
        return self._sets.get(view)

    def _view(self, state: State, seat: int | None) -> View:
        if (id(state), seat) not in self._own:
            self._own[id(state), seat] = state, state.view(seat)
        return self._own[id(state), seat][1]

    def _seats(self, fact: Knows | Common) -> Iterable[int | None]:
        return self._state.game.seats if fact.seats is None else fact.seats


def _has_gaps(view: TableView) -> bool:
    """Does a record stop short of what the seats were shown, or leave out some of the choices that were opened?"""
    opened = [event for step in view.steps for event in step.events if isinstance(event, Opened)]
    return bool(view.missing) or any(HIDDEN in event.choices for event in opened)


def seen_together(worlds: InformationSet, fact: Fact) -> bool:
    """What some seats saw together, each knows that the others know, to any depth."""

    @cache
    def together(fact: Fact, seats: frozenset[int | None]) -> bool:
        if fact.about_cards:
            others = seats - {worlds.view.seat}
            # What the seat only supposes, it doesn't know.
            return bool(worlds.knows(fact)) and (worlds.shares(others, fact) if others else worlds.given is None)
        if isinstance(fact, Knows | Common):
            more = worlds.view.game.seats if fact.seats is None else fact.seats
            return together(fact.fact, seats.union(more))
        if isinstance(fact, All | AnyOf):
            return (all if isinstance(fact, All) else any)(together(part, seats) for part in fact.facts)
        return False

    return together(fact, frozenset())


def needed(fact: Fact) -> Fact:
    """A fact about the cards that must hold if this one does: what is known is true."""
    return _bound(fact, True)


def enough(fact: Fact) -> Fact:
    """A fact about the cards that makes this one hold: what is false is not known."""
    return _bound(fact, False)


def _bound(whole: Fact, upper: bool) -> Fact:
    @cache
    def bound(fact: Fact, upper: bool) -> Fact:
        if fact.about_cards:
            return fact
        if isinstance(fact, Not):
            return _opposite(bound(fact.fact, not upper))
        if isinstance(fact, All | AnyOf):
            return _folded(type(fact), (bound(part, upper) for part in fact.facts))
        if upper:
            return bound(fact.fact, True) if isinstance(fact, Knows | Common) else TRUE
        return FALSE

    return bound(whole, upper)


def _folded(join: type[All | AnyOf], facts: Iterable[Fact]) -> Fact:
    """The facts joined, with each part once and none that is plainly true or false."""
    idle, decisive = (TRUE, FALSE) if join is All else (FALSE, TRUE)
    parts = dict.fromkeys(fact for fact in facts if fact != idle)
    if decisive in parts or any(isinstance(part, Not) and part.fact in parts for part in parts):
        return decisive
    return next(iter(parts)) if len(parts) == 1 else join(tuple(parts))


def _opposite(fact: Fact) -> Fact:
    return FALSE if fact == TRUE else TRUE if fact == FALSE else ~fact


def is_own(fact: Fact, seat: int | None) -> bool:
    """Is the fact only about what this seat knows?"""
    if isinstance(fact, Not | All | AnyOf):
        return all(is_own(part, seat) for part in fact.inner())
    return isinstance(fact, Knows) and fact.seats == (seat,)


def one_decides(fact: Fact, view: View, world: State) -> bool:
    """What a seat knows is the same in all its histories, unless the view is a record that leaves some sight out."""
    return is_own(fact, view.seat) and world.view(view.seat) == view


def depth(fact: Fact) -> int:
    """How deeply "knows" is nested."""
    return fact.depth


def truth(fact: Fact | str, state: State) -> bool | None:
    """Is a fact true in this history? It may speak of what the seats know.

    Parameters
    ----------
    fact : Fact or str
        A fact, or the text of a query.
    state : State
        The history, with all its cards.

    Returns
    -------
    bool or None
        None for knowledge that can't be decided.

    Examples
    --------
    >>> state = tk.game("kuhn").reach(["deal k / j"])
    >>> tk.truth("p0 holds the King", state), tk.truth("p1 knows that p0 holds the King", state)
    (True, False)
    """
    if not isinstance(state, State):
        raise ValueError(f"truth takes a fact and a state, not {state!r}; for a view, use tk.belief(view).knows(fact)")
    reasoner = Reasoner(state, views=60)
    return reasoner.truth(reasoner.simplified(checked(fact, state.game)), state)
