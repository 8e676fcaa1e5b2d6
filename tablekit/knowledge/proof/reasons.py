"""`Why`: the answer to a question with its reason. It chooses the kind of reason, and puts in the players' names."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property, partial
from typing import Literal

from tablekit.core.cardgame import CardGame, TableView
from tablekit.core.errors import OutOfReach
from tablekit.core.facts import AtLeast, Fact, Not, holds
from tablekit.core.narration import sentence
from tablekit.core.observer.constraints import Clue
from tablekit.core.protocol import Drawn, State, seat_name
from tablekit.core.seating import named
from tablekit.knowledge import nested
from tablekit.knowledge.proof.believer import FEW_SAMPLES, Believer, world_in_sentences
from tablekit.knowledge.proof.steps import Argument, Reason, cells_of
from tablekit.knowledge.proof.telling import chances
from tablekit.knowledge.proof.telling.chances import Odds
from tablekit.language.wording import in_words, wording


class Why(Drawn):
    """What a seat can say of a fact, and why. `Belief.why` makes it; print it, or show it in a notebook.

    Attributes
    ----------
    view : View
        What the seat has seen.
    fact : Fact
        The fact that was asked about.
    names : sequence of str
        The players' names, which all the sentences use.
    known : bool or None
        Does the seat know that the fact is true? None if that could not be decided.

    Examples
    --------
    >>> view = tk.game("kuhn").reach(["deal k / j"]).view(0)
    >>> why = tk.belief(view).why("Ben holds the King", ["Aki", "Ben"])
    >>> why.status, why.verdict
    ('false', 'Aki knows that Ben does not hold the King.')
    """

    def __init__(self, belief: Believer, fact: Fact, names: Sequence[str] = ()) -> None:
        self.view = belief.view
        self.fact = fact
        self.names = names
        self.known = belief.knows(fact)
        self._belief = belief

    @cached_property
    def status(self) -> Literal["true", "false", "unknown", "undecided"]:
        """ "true" or "false" if the seat knows which, "unknown" if it doesn't, and otherwise "undecided"."""
        if self.known:
            return "true"
        opposite = self._belief.knows(~self.fact)
        if opposite:
            return "false"
        return "undecided" if None in (self.known, opposite) else "unknown"

    @property
    def reading(self) -> str:
        """How the question was read, in words that can be typed back in."""
        return in_words(self.fact, self.view.game, self.names)

    @property
    def verdict(self) -> str:
        """The answer in one sentence."""
        who = seat_name(self.view.seat)
        if self._proved is not None:
            words = f"{who} knows that {in_words(self._proved, self.view.game)}"
        elif self.status == "unknown":
            asked = self.fact.fact if isinstance(self.fact, Not) else self.fact
            words = f"{who} does not know whether {in_words(asked, self.view.game)}"
        elif self.known is False:
            doubt = f"whether {who} can rule it out could not be decided"
            words = f"{who} does not know that {in_words(self.fact, self.view.game)}; {doubt}"
        else:
            words = f"it is undecided whether {who} knows that {in_words(self.fact, self.view.game)}"
        return named(sentence(words), self.names)

    @property
    def idea(self) -> str:
        """The key idea of the reason, in one sentence."""
        return named(self._told.idea, self.names)

    @cached_property
    def steps(self) -> tuple[Reason, ...]:
        """The argument for what the seat knows, or else how the probability came about, a step at a time."""
        return tuple(step.reworded(partial(named, names=self.names)) for step in self._told.steps)

    @property
    def is_argued(self) -> bool:
        """False where the fact is proved but no argument was found, so that the steps can only list the clues."""
        return self._told.is_argued

    @cached_property
    def chance(self) -> Odds | None:
        """The probability and its history. None if the seat knows the answer, or the figure is out of reach."""
        belief = self._belief
        if self._proved is not None:
            return None
        try:
            now = belief.probability(self.fact)
            shifts = tuple(belief.shifts(self.fact))
            if belief.given is not None or not self.fact.about_cards:
                return Odds(now, now, len(getattr(self.view, "steps", ())), (), belief.model, shifts)
            step, start, changes = chances.history(
                self.view, self.fact, now, lambda view: belief.of_view(view, FEW_SAMPLES).probability(self.fact)
            )
        except OutOfReach:
            return None
        return Odds(now, start, step, tuple(changes), belief.model, shifts)

    @cached_property
    def clues(self) -> tuple[Clue, ...]:
        """Observations that force what the seat knows of the cards, none of them needless."""
        posterior = self._belief.information_set.posterior
        if self._proved is None or not posterior or not posterior.knows(about_cards := nested.needed(self._proved)):
            return ()
        return tuple(posterior.observed.clues[clue] for clue in posterior.program.least_clues(~about_cards))

    @cached_property
    def world(self) -> State | None:
        """A game that the seat can't tell from the real one, in which the fact is false."""
        return self._belief.counter_example(self.fact) if self.known is False else None

    @cached_property
    def example(self) -> State | None:
        """A game that the seat can't tell from the real one, in which the fact is true."""
        return None if self.status == "false" else self._belief.counter_example(~self.fact)

    @property
    def otherwise(self) -> list[str]:
        """`world` in sentences: the zones that the fact speaks of, or else its moves."""
        return [named(line, self.names) for line in world_in_sentences(self.world, self.view.seat, self.fact)]

    @cached_property
    def _proved(self) -> Fact | None:
        fact = {"true": self.fact, "false": ~self.fact}.get(self.status)
        game = self.view.game
        return _of_the_drawn_card(fact, game) if fact is not None and isinstance(game, CardGame) else fact

    @cached_property
    def _told(self) -> Argument:
        if self._proved is None:
            if self.chance is None:
                return Argument("Its probability is out of reach.", ())
            return chances.tell(self.view, self.fact, self.chance)
        posterior = self._belief.information_set.posterior
        if posterior and isinstance(self.view, TableView):
            # SciPy's solver is slow to load, and few beliefs are asked for a reason.
            from tablekit.knowledge.proof.arguments import Arguer

            if found := Arguer(self._belief).argument(self._proved):
                return found
        return self._admission(self._proved)

    def _admission(self, fact: Fact) -> Argument:
        """The fact is proved, but by trying every case. What the proof rests on is all that can be told."""
        claim = in_words(fact, self.view.game)
        last = len(self.view.steps) if isinstance(self.view, TableView) else 0
        clues = self.clues if fact.about_cards else ()
        steps = [Reason(str(clue), clue.step) for clue in clues]
        idea = f"No other placing of the unseen cards fits what was seen, so {claim}."
        if not clues:
            idea = f"It is so in every game that {seat_name(self.view.seat)} can't tell from this one."
        steps.append(Reason(idea, last, cells_of(fact), tuple(range(1, len(steps) + 1))))
        return Argument(idea, tuple(steps), is_argued=False)

    def __repr__(self) -> str:
        lines = [self.verdict, self.idea]
        if [step.sentence for step in self.steps] != [self.idea]:
            lines += [f"{'  ' * (1 + step.depth)}({n}) {step.sentence}" for n, step in enumerate(self.steps, 1)]
        if self._proved is None and self.world is not None:
            lines += ["All that was seen also fits this, where it is false:", *(f"  {line}" for line in self.otherwise)]
        return "\n".join(lines)


def _of_the_drawn_card(fact: Fact, game: CardGame) -> Fact:
    """Where one card is drawn and the rest stay put, people say what that card is not, and not what the rest hold."""
    match fact.fact if isinstance(fact, Not) else fact:
        case AtLeast(((zone, card, 1),), 1) if game.layout.copies.get(card) == 1 and zone in game.layout.zones:
            others = [other for other in game.layout.zones if other != zone and card in game.layout.kinds(other)]
            is_stock = (
                card in (game.layout.zones[zone].cards or ()) and game.layout.sort_of[card] not in game.layout.dice
            )
            if is_stock and len(others) == 1 and wording(game).is_one_card(others[0]):
                return holds(others[0], card) if isinstance(fact, Not) else ~holds(others[0], card)
    return fact
