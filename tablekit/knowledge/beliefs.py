"""What a seat knows and believes, from its view alone.

`Belief` answers each question in the quickest way that is right. A question about where the cards lie goes to a
posterior over the cards (`sampling`, or `policy` under a model of play). Any other question, such as one about
knowledge, is put to whole histories: all of them where they are few, and otherwise a sample.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, partial

import numpy as np

from tablekit._util.arguments import whole
from tablekit._util.progress import tracked
from tablekit.core.cardgame import TableView
from tablekit.core.errors import OutOfReach, unknown
from tablekit.core.facts import Common, Fact, conjunction, holds
from tablekit.core.policies import Policies
from tablekit.core.protocol import Drawn, State, View, seat_name
from tablekit.knowledge import nested
from tablekit.knowledge.cells import Cell, cells_from, hidden_places, status_of
from tablekit.knowledge.entropy import entropy, table_count, table_entropy
from tablekit.knowledge.estimates import ISLANDS, Estimate
from tablekit.knowledge.information_set import InformationSet, shared
from tablekit.knowledge.policy.model_of_play import ModelOfPlay, Unexplained
from tablekit.knowledge.policy.posterior import PolicyPosterior, policy_posterior
from tablekit.knowledge.policy.shifts import Shift, shifts
from tablekit.knowledge.proof.reasons import Why
from tablekit.knowledge.sampling.particles import TooMany
from tablekit.knowledge.sampling.posterior import UniformPosterior, program
from tablekit.knowledge.sampling.sampler import MOST_SAMPLES, SAMPLES, Impossible
from tablekit.knowledge.sampling.worlds import Worlds, sampled
from tablekit.knowledge.splits import Split, split
from tablekit.language.checks import checked

METHODS = ("auto", "exact", "sample")
BATCHES = 6
ENOUGH = 1 / 3
"""Under an assumption, batches of histories are drawn until they are worth this share of one batch."""
LARGEST_BATCH = 3200
WITNESSES = 24
EXAMPLES = 640
"""The samples that a few example tables are drawn from."""


def belief(
    view: View,
    method: str = "auto",
    policy: Policies = None,
    given: Fact | str | None = None,
    seed: int = 0,
    *,
    samples: int | None = None,
    names: Sequence[str] = (),
) -> Belief:
    """Work out what the seat of a view knows and believes.

    The result depends on nothing but the arguments, so it can't give away a card that the seat hasn't seen.

    Parameters
    ----------
    view : View
        All that one seat has seen, such as `state.view(0)` or `replay.views(0)[12]`.
    method : {"auto", "exact", "sample"}
        "auto" is exact where the worlds can be listed, and samples where they can't. The other two insist.
    policy : policy, optional
        The model of the other seats' play: a bot's name such as "trained", a fitted model, a function from a view to a
        move or to `{move: probability}`, or a list or `{seat: policy}` of these. By default every seat picks evenly
        among its legal moves. It changes probabilities, and never what is known.
    given : Fact or str, optional
        An assumption about now.
    seed : int
        For the samples.
    samples : int, optional
        How many worlds a sample holds: 12,800 by default. More take longer, and give narrower intervals.
    names : sequence of str, optional
        The players' names by seat, such as `replay.names`. A view doesn't carry them. With them, questions may use
        the names, and the answers do.

    Returns
    -------
    Belief
        Ask it `knows`, `probability`, `why` or `split`.

    Examples
    --------
    >>> state = tk.game("kuhn").reach(["deal k / j", "bet"])
    >>> belief = tk.belief(state.view(1))
    >>> belief.knows("p0 holds the Jack"), belief.probability("p0 holds the King")
    (False, 0.5)
    """
    if not isinstance(view, View):
        raise TypeError(f"a belief is worked out from a view, such as state.view(0), not from {view!r}")
    if method not in METHODS:
        raise ValueError(unknown("method", method, METHODS))
    samples = SAMPLES if samples is None else whole("samples", samples, 1, MOST_SAMPLES)
    assumed = None if given is None else checked(given, view.game, names, view.seat)
    return Belief(view, method, policy, assumed, whole("seed", seed), samples, names)


class Belief(Drawn):
    """What one seat knows and believes. It is made by `belief`, and draws itself in a notebook.

    Wherever it takes a fact, it takes the text of a query too.

    Attributes
    ----------
    view : View
        All that the seat has seen.

    Examples
    --------
    >>> tk.belief(tk.game("kuhn").deal().view(0))
    <exact belief of p0 in kuhn; model: every seat picks evenly among its legal moves>
    """

    def __init__(
        self,
        view: View,
        method: str,
        policy: Policies,
        given: Fact | None,
        seed: int,
        samples: int,
        names: Sequence[str],
    ) -> None:
        self.view = view
        self.names = names
        self._method = method
        self.given = given
        self._seed = seed
        self._samples = samples
        self._policy = policy
        self._model = ModelOfPlay(policy, view, names)
        on_cards = given is None or given.about_cards
        self._history_assumption = None if on_cards else given
        """An assumption that only a whole history can be checked against."""
        with self._explained():
            make = InformationSet if method == "exact" else partial(shared, id(view.game))
            self.information_set = make(
                view, given if given is None or on_cards else nested.needed(given), method, seed, samples
            )
            if method == "exact" or self._model.policies or given is not None:
                _ = self.exact

    @property
    def model(self) -> str:
        """What the probabilities assume, in words."""
        return str(self._model) + ("" if self.given is None else f", supposing that {self.given}")

    @property
    def exact(self) -> bool:
        """Are the probabilities of the cards exact? Each figure also says so itself."""
        with self._explained():
            return self._card_posterior.exact if self._card_posterior else self._worlds.islands is None

    def probability(self, fact: Fact | str) -> Estimate:
        """How likely a fact is now, under the model of play.

        Parameters
        ----------
        fact : Fact or str
            A fact, or the text of a query.

        Returns
        -------
        Estimate
            A float that says whether it is exact. It is 0 or 1 only with a proof. Its `reading` says how a text was
            read.

        Examples
        --------
        >>> belief = tk.belief(tk.game("kuhn").reach(["deal k / j"]).view(0))
        >>> belief.probability("p1 holds the Queen")
        0.5
        >>> belief.probability("p1 has no Queen or King").reading
        'p1 does not hold the Queen or the King'
        """
        if not isinstance(fact, str):
            return self._probability(fact)
        asked = self._checked(fact)
        return self._probability(asked).read_as(str(asked))

    def _probability(self, fact: Fact) -> Estimate:
        with self._explained():
            fact = self._read(fact)
            if self._card_posterior and fact.about_cards:
                return self._card_posterior.probability(fact)
            order = nested.depth(fact)
            if self._listed is None:
                for sure, value in (nested.enough(fact), 1), (~nested.needed(fact), 0):
                    if self.information_set.knows(sure):
                        return Estimate(value)
                if nested.seen_together(self.information_set, fact):
                    return Estimate(1)
                is_own = order and nested.one_decides(fact, self.view, self._any_world)
                if is_own and (own := self._truths(fact, [self._any_world])[0]) is not None:
                    return Estimate(own)
                is_among = isinstance(fact, Common) and (fact.seats is None or self.view.seat in fact.seats)
                if is_among and self.view.seat is not None and self.information_set.knows(nested.needed(fact)) is False:
                    return Estimate(0)
                if order > 1:
                    raise OutOfReach(
                        f"'{fact}' nests knowledge {order + 1} deep, counting this seat. Where the histories are too "
                        "many to list, only two deep can be estimated: ask knows(), or try a small game"
                    )
            worlds = self._few if order and self._listed is None else self._worlds
            return worlds.share(self._truths(fact, worlds.states))

    def knows(self, fact: Fact | str) -> bool | None:
        """Is a fact true in every history that the view allows, whatever anyone's strategy?

        Parameters
        ----------
        fact : Fact or str
            A fact, or the text of a query.

        Returns
        -------
        bool or None
            True with a proof, False with a possible world that refutes it, and None if neither was found. `why`
            gives the same answer, and shows how a text was read.

        Examples
        --------
        >>> belief = tk.belief(tk.game("kuhn").reach(["deal k / j"]).view(0))
        >>> belief.knows("p1 does not hold the King"), belief.knows("p1 holds the Jack")
        (True, False)
        """
        with self._explained():
            fact = self._read(fact)
            if self._history_assumption is not None:
                fact = ~self._history_assumption | fact
            if fact.about_cards:
                return self.information_set.knows(fact)
            if everything := self.information_set.all:
                return conjunction(self._each_truth(fact, everything.states))
            return self._reasoner().beyond_listing(self.information_set, fact, self._witnesses(fact))

    def why(self, fact: Fact | str, names: Sequence[str] = ()) -> Why:
        """Answer a question, show how it was read, and give the reason.

        Parameters
        ----------
        fact : Fact or str
            A fact, or a query's text. "I" is the seat of this belief.
        names : sequence of str, optional
            The players' names by seat, for reading the text and for telling the reason.

        Returns
        -------
        Why
            If the seat knows that the fact is true, or that it is false, the argument from what it saw. Otherwise
            how its probability came about.

        Examples
        --------
        >>> view = tk.game("kuhn").reach(["deal k / j"]).view(0)
        >>> tk.belief(view).why("Ben holds the King", ["Aki", "Ben"]).idea
        "The only King is in Aki's hand, so Ben does not hold the King."
        """
        names = names or self.names
        return Why(self, checked(fact, self.view.game, names, self.view.seat), names)

    def counter_example(self, fact: Fact | str) -> State | None:
        """Find a game that the seat can't tell from the real one, in which a fact is false.

        Parameters
        ----------
        fact : Fact or str
            A fact, or a query's text.

        Returns
        -------
        State or None
            None if there is no such game, or if the fact is about knowledge and no sampled game refutes it.

        Examples
        --------
        >>> view = tk.game("kuhn").reach(["deal k / j"]).view(0)
        >>> tk.belief(view).counter_example("p1 holds the Jack").cards("hand:p1")
        ('q',)
        """
        with self._explained():
            return self._counter_example(self._read(fact))

    def of_view(self, view: View, samples: int | None = None) -> Belief:
        """The belief that another view gives, under the same model of play and with no assumption.

        Parameters
        ----------
        view : View
            Another seat's view, or an earlier one.
        samples : int, optional
            By default as many as this belief has.

        Returns
        -------
        Belief

        Examples
        --------
        >>> state = tk.game("kuhn").reach(["deal k / j"])
        >>> tk.belief(state.view(0)).of_view(state.view(1)).knows("p1 holds the Jack")
        True
        """
        return belief(view, policy=self._policy, seed=self._seed, samples=samples or self._samples, names=self.names)

    def worlds(self, n: int) -> list[State]:
        """Draw states from the belief.

        Parameters
        ----------
        n : int
            How many. The same one may come up twice.

        Returns
        -------
        list of State
            Each has a whole history that the seat can't tell from the real one.

        Examples
        --------
        >>> belief = tk.belief(tk.game("kuhn").reach(["deal k / j"]).view(0))
        >>> [state.cards("hand:p0") for state in belief.worlds(2)]
        [('k',), ('k',)]
        """
        n = whole("the number of worlds", n, 0, MOST_SAMPLES)
        with self._explained():
            if self._card_posterior and n:
                return self._sampled(n, by_island=False).states
            return self._worlds.draw(n, np.random.default_rng(self._seed % 2**64)) if n else []

    def histories(self, limit: int = 20_000) -> list[tuple[State, float]]:
        """List every history that the belief gives a chance.

        Parameters
        ----------
        limit : int
            With more histories than this, it raises `OutOfReach`.

        Returns
        -------
        list of (State, float)
            Each history's last state, with its probability.

        Examples
        --------
        >>> belief = tk.belief(tk.game("kuhn").reach(["deal k / j"]).view(0))
        >>> sorted((state.history, p) for state, p in belief.histories())
        [(('deal k / j',), 0.5), (('deal k / q',), 0.5)]
        """
        with self._explained():
            worlds = self._weighed(self.information_set.listed(limit))
        return list(zip(worlds.states, (worlds.weights / worlds.weights.sum()).tolist(), strict=True))

    def shifts(self, fact: Fact | str, most: int = 3) -> list[Shift]:
        """Find the earlier moves that the model of play reads most into. Even play reads nothing into any.

        Parameters
        ----------
        fact : Fact or str
            A fact, or the text of a query.
        most : int
            How many moves to give.

        Returns
        -------
        list of Shift
            The largest first, each with its `step`, its `sentence` and the `change` that it makes to the probability.

        Examples
        --------
        >>> view = tk.game("monty-hall").reach(["deal car / goat / goat", "pick 1", "open 3"]).view(0)
        >>> belief = tk.belief(view, policy=lambda view: view.moves()[-1])  # the host prefers door 3
        >>> [(shift.step, round(shift.change, 2)) for shift in belief.shifts("the car is behind door 2")]
        [(3, -0.17)]
        """
        most = whole("most", most, 1)
        policies = self._model.policies
        with self._explained():
            fact = self._read(fact)
            if isinstance(self._card_posterior, PolicyPosterior) and fact.about_cards:
                return shifts(self.view, *self._card_posterior.histories(fact))[:most]
            if not policies:
                return []
            worlds = self._few if nested.depth(fact) and self._listed is None else self._worlds
            if None in (truths := self._truths(fact, worlds.states)):
                raise OutOfReach(f"'{fact}' can't be decided in every history")
            ratios = self._model.even_over_model(worlds)
            return shifts(self.view, np.array(truths), worlds.weights, worlds.islands, ratios)[:most]

    def cells(self) -> list[Cell]:
        """Give the belief about every card in every zone that the seat can't see into.

        Returns
        -------
        list of Cell
            Each has a `zone`, a `card`, a `probability` and a proved `status`: "certain", "impossible", "possible" or
            "undecided". A row goes place by place, as in "embalming#2".

        Examples
        --------
        >>> belief = tk.belief(tk.game("kuhn").reach(["deal k / j"]).view(0))
        >>> [(cell.card, cell.status) for cell in belief.cells() if cell.zone == "hand:p1"]
        [('j', 'possible'), ('q', 'possible'), ('k', 'impossible')]
        """
        with self._explained():
            return list(self._cells)

    def split(self, *questions: Fact | str | Iterable[Fact | str], names: Sequence[str] = ()) -> Split:
        """Split the information set on a question, into parts that have names and probabilities.

        A part is left out only if it is proved impossible. A question with hundreds of answers, such as the whole
        of a large hand, is split on whether each of the three most doubtful cards is there.

        Parameters
        ----------
        *questions : str or Fact
            A card ("criminal"), a kind of card ("evil"), a zone ("hand:p1"), a fact, or the text of a query. Each
            further question splits every part again. With none, the game's natural question is asked.
        names : sequence of str, optional
            The players' names by seat, for reading the questions and for the labels.

        Returns
        -------
        Split
            A list of parts, likeliest first. No two share a world, and together they hold all of them.

        Examples
        --------
        >>> state = tk.game("monty-hall").deal()
        >>> tk.belief(state.view(0)).split("car")
        Where is the Car?
          The car is behind door 1: 0.333333
          The car is behind door 2: 0.333333
          The car is behind door 3: 0.333333
        """
        with self._explained():
            return split(self, questions, names or self.names)

    def positions(self) -> Estimate:
        """Count the ways that the cards may lie now. No model of play changes this.

        Returns
        -------
        Estimate
            Where it is not exact, its interval is rough.

        Examples
        --------
        >>> belief = tk.belief(tk.game("kuhn").reach(["deal k / j"]).view(0))
        >>> belief.positions()
        2
        """
        if self.information_set.posterior and self._history_assumption is None:
            return self._positions
        return Estimate(len(self._by_position(self._filtered(self._to_count()))))

    def entropy(self) -> Estimate:
        """Measure how unsure the seat is of where the cards lie.

        Returns
        -------
        Estimate
            The entropy in bits. With n bits, the seat is as unsure as among 2 ** n equally likely tables.

        Examples
        --------
        >>> belief = tk.belief(tk.game("kuhn").reach(["deal k / j"]).view(0))
        >>> belief.entropy()
        1
        """
        if self._card_posterior and (not self._model.policies or self._card_posterior.exact):
            with self._explained():
                return table_entropy(self._card_posterior)
        odds = np.array(list(self._by_position(self._weighed(self._to_count())).values()))
        return Estimate(entropy(odds / odds.sum()))

    def __repr__(self) -> str:
        kind = "exact" if self.exact else "sampled"
        return f"<{kind} belief of {seat_name(self.view.seat)} in {self.view.game.name}; model: {self.model}>"

    @property
    def _card_posterior(self) -> UniformPosterior | None:
        """The posterior over the cards, if it alone gives the probabilities."""
        return self._modelled_posterior if self._history_assumption is None else None

    @cached_property
    def _modelled_posterior(self) -> UniformPosterior | None:
        """The posterior under the model, unless only a listing of whole histories is exact."""
        alike = self.information_set
        policies = self._model.policies
        if not (alike.posterior and policies and isinstance(self.view, TableView)):
            return alike.posterior
        try:
            modelled = policy_posterior(self.view, alike.posterior, policies)
        except OutOfReach:
            if self._method == "sample" or not alike.all:
                raise
            return None
        return modelled if modelled.exact or self._method == "sample" or not alike.all else None

    def _possible(self, facts: Sequence[Fact]) -> list[bool]:
        posterior = self.information_set.posterior
        if posterior and self._history_assumption is None and all(fact.about_cards for fact in facts):
            return posterior.possible(facts)
        return [not self.knows(~fact) for fact in facts]

    def _probabilities(self, facts: Sequence[Fact]) -> list[Estimate]:
        if self._card_posterior and all(fact.about_cards for fact in facts):
            return self._card_posterior.probabilities(facts)
        return [self.probability(fact) for fact in facts]

    def _examples(self, fact: Fact, n: int) -> list[State]:
        """Up to so many different tables on which the fact is true."""
        given = fact if self.given is None else self.given & fact
        try:
            supposing = belief(self.view, "auto", self._policy, given, self._seed, samples=EXAMPLES, names=self.names)
            states = supposing.worlds(3 * n)
        except (OutOfReach, Unexplained):  # too unlikely for a sample to meet, or the model never plays so
            found = self._counter_example(~self._read(fact))
            states = [found] if found else []
        return list({self._table(state): state for state in states}.values())[:n]

    def _tables(self, fact: Fact, n: int) -> list[dict[str, tuple[str, ...]]]:
        """The hidden cards of such tables, straight from the particles if they meet the fact."""
        if not isinstance(self.view, TableView):
            return []
        places = list(hidden_places(self.view))
        found: dict[Sequence[tuple[str, ...]], None] = {}
        for table in self._card_posterior.tables(fact, places) if self._card_posterior and fact.about_cards else ():
            found[table] = None
            if len(found) == n:
                break
        tables = found or [tuple(map(state.cards, places)) for state in self._examples(fact, n)]
        return [dict(zip(places, table, strict=True)) for table in tables]

    def _table(self, state: State) -> Hashable:
        """Where the cards lie that this seat can't see."""
        return tuple(map(state.cards, hidden_places(self.view))) if isinstance(self.view, TableView) else state.position

    def _sampled(self, n: int, batch: int = 0, by_island: bool = True) -> Worlds:
        assert self._modelled_posterior
        assert isinstance(self.view, TableView)
        return sampled(self.view, self._modelled_posterior, n, batch, by_island)

    def _to_count(self) -> Worlds:
        """Every history, for the positions and entropy that the constraints can't give."""
        try:
            return self.information_set.listed()
        except OutOfReach as error:
            if not self.information_set.posterior:
                raise
            raise OutOfReach(f"{error}: ask without the policy or the assumption, or in a small game") from None

    @cached_property
    def _positions(self) -> Estimate:
        assert self.information_set.posterior
        with self._explained():
            return table_count(self.information_set.posterior)

    @cached_property
    def _cells(self) -> tuple[Cell, ...]:
        if not isinstance(self.view, TableView):
            return ()
        places = list(hidden_places(self.view))
        if self._card_posterior and self.information_set.posterior:
            return tuple(cells_from(places, self.information_set.posterior, self._card_posterior))
        return tuple(self._cell(place, card) for place in places for card in self.view.game.layout.kinds(place))

    def _cell(self, place: str, card: str) -> Cell:
        fact = holds(place, card)
        status = status_of(self.knows(fact), self.knows(~fact))
        is_sure = status in ("certain", "impossible")
        return Cell(place, card, Estimate(status == "certain") if is_sure else self.probability(fact), status)

    @cached_property
    def _listed(self) -> Worlds | None:
        if self._method == "exact" or not self.information_set.posterior:
            return self._weighed(self.information_set.listed())
        everything = None if self._method == "sample" else self.information_set.all
        return everything and self._weighed(everything)

    @cached_property
    def _worlds(self) -> Worlds:
        if self._listed:
            return self._listed
        size = self._batch(
            120 if self._history_assumption is not None and nested.depth(self._history_assumption) else 12
        )
        worlds = self._filtered(self._sampled(size))
        for batch in range(1, BATCHES):
            if worlds.effective_size < size * ENOUGH:
                worlds = worlds.plus(self._filtered(self._sampled(size, batch)))
        if not worlds.states:
            raise OutOfReach(
                f"none of {size * BATCHES:,} sampled histories fits the assumption. That is no proof that none does: "
                "ask for more samples"
            )
        return worlds

    @cached_property
    def _few(self) -> Worlds:
        """Few enough histories that each can have a belief of its own worked out."""
        size = self._batch(120)
        if self._card_posterior:
            return self._sampled(size)
        return self._worlds.thinned(size, np.random.default_rng(self._seed % 2**64))

    def _batch(self, cost: int) -> int:
        return max(2, min(self._samples // cost, LARGEST_BATCH) // ISLANDS) * ISLANDS

    def _witnesses(self, fact: Fact) -> int:
        return max(2, WITNESSES // nested.depth(fact) ** 2) if nested.depth(fact) else self._batch(12)

    def _weighed(self, worlds: Worlds) -> Worlds:
        if not (worlds := self._filtered(worlds)).states:
            raise Impossible
        return self._model.weigh(worlds)

    def _filtered(self, worlds: Worlds) -> Worlds:
        if self._history_assumption is None:
            return worlds
        truths = self._truths(self._history_assumption, worlds.states)
        if None in truths:
            raise OutOfReach(f"the assumption '{self._history_assumption}' can't be decided in every history")
        return worlds.times([bool(truth) for truth in truths])

    def _read(self, fact: Fact | str) -> Fact:
        fact = self._checked(fact)
        return self._reasoner().simplified(fact) if nested.depth(fact) else fact

    def _checked(self, fact: Fact | str) -> Fact:
        try:
            return checked(fact, self.view.game, self.names, self.view.seat)
        except ValueError as error:
            if isinstance(fact, str) and not self.names:
                error.add_note("To ask with players' names, give them to the belief: tk.belief(view, names=names).")
            raise

    def _reasoner(self) -> nested.Reasoner:
        # A new one for each question, so that no answer depends on what was asked before.
        return nested.Reasoner(self._any_world, record=self.view)

    @cached_property
    def _any_world(self) -> State:
        return self.information_set.sampled(1, by_island=False).states[0]

    def _each_truth(self, fact: Fact, states: list[State]) -> Iterator[bool | None]:
        reasoner = self._reasoner()
        return (reasoner.truth(fact, state) for state in tracked(states, "nested knowledge", len(states)))

    def _truths(self, fact: Fact, states: list[State]) -> list[bool | None]:
        return list(self._each_truth(fact, states))

    def _counter_example(self, fact: Fact) -> State | None:
        alike = self.information_set
        wrong = ~fact if self._history_assumption is None else self._history_assumption & ~fact
        if alike.posterior:
            bundles = alike.posterior.program.solve(nested.enough(wrong), whole=True)
            if not isinstance(bundles, str):
                return alike.replay(bundles)
        states = (alike.all or alike.sampled(self._witnesses(wrong), by_island=False)).states
        return next((state for state, true in zip(states, self._each_truth(wrong, states), strict=True) if true), None)

    def _by_position(self, worlds: Worlds) -> Counter[object]:
        odds = Counter[object]()
        for state, weight in zip(worlds.states, worlds.weights, strict=True):
            odds[self._table(state)] += weight
        return odds

    @contextmanager
    def _explained(self) -> Iterator[None]:
        """Where no world fits, say from which step."""
        try:
            yield
        except Impossible:
            raise ValueError(_no_world(self.view, self.given)) from None
        except TooMany as error:
            if self._method == "exact":
                raise OutOfReach(f"{error}; use method='sample' or 'auto'") from None
            raise


def _no_world(view: View, given: Fact | None) -> str:
    subject = "what was seen is impossible" + ("" if given is None else f" if {given}")
    if not isinstance(view, TableView):
        return subject
    step = program(view.constraints()).first_impossible(None if given is None else nested.needed(given))
    if step == 0:
        return f"{subject}: the rules never let that be, from step 0 on"
    step = step or len(view.steps)
    return f"{subject}, from step {step} on: {' '.join(view.game.tell(view.steps[step - 1]))}"
