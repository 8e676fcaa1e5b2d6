"""One decision weighed: what each move was worth from the mover's view, and what it was worth in hindsight."""

from __future__ import annotations

from functools import cache, cached_property
from random import Random

from tablekit.analysis.review.playouts import Judge
from tablekit.analysis.review.races import Race
from tablekit.bots.choices import fingerprint
from tablekit.core.policies import odds
from tablekit.core.protocol import State
from tablekit.knowledge.estimates import Estimate
from tablekit.replay.nodes import Node


class Decision:
    """A choice among two moves or more, as `tk.review` weighed it.

    `chances` and all that is in hindsight may take a while, and are worked out when first asked for.

    Attributes
    ----------
    step : int
        The number of its step, counting from 1.
    seat : int
        Who chose.
    played : str
        The move that was made.
    better : str or None
        A move that was better beyond the noise, from what the seat knew.
    loss : Estimate or None
        By how much. Both moves met the same worlds, so this is surer than their own intervals suggest.
    weighed : dict
        The part of `chances` that the verdict rests on.

    Examples
    --------
    >>> folded = tk.game("kuhn").reach(["deal j / k", "bet", "fold"])
    >>> tk.review(folded, seats=1).decisions
    [Decision(step=3, seat=1, played='fold', better='call')]
    """

    better: str | None
    loss: Estimate | None
    weighed: dict[str, Estimate]

    def __init__(self, judge: Judge, node: Node, previous: Decision | None = None) -> None:
        assert node.parent is not None
        assert node.mover is not None
        self.step = node.depth
        self.seat = node.mover
        self.played = node.move
        self.view = node.parent.view(self.seat)
        self.judge = judge
        self._true = node.parent.at if isinstance(node.parent.at, State) else None
        self._seed = Random(f"{judge.seed} {fingerprint(self.view)}").getrandbits(32)
        self._previous = previous if previous and previous.step == self.step - 1 else None
        self._drawn = cache(lambda evenly: judge.worlds(self.view, self._seed, evenly=evenly))
        self.race = self.new_race()
        self.race.odds = odds(judge.policy, self.view) if judge.is_weighted else {}

    def new_race(self, *, evenly: bool = False) -> Race:
        """A race in worlds that fit the seat's view. With `evenly`, the earlier moves are read as random ones."""
        worlds = self._drawn(True) if evenly else self._world
        return Race(self.judge, self.seat, self.played, worlds, str(self._seed))

    def _world(self, trial: int) -> State:
        """A world of the seat's move just before still serves, if that move would have shown the same in it."""
        if self._previous:
            world = self._previous._world(trial).after(self._previous.played)
            if world.turn == self.seat and world.view(self.seat) == self.view:
                return world
        return self._drawn(False)(trial)

    @property
    def has_own_belief(self) -> bool:
        """Has this decision needed a belief of its own so far? That is much of a review's work."""
        return bool(self._drawn.cache_info().currsize)

    def settle(self) -> None:
        """Give the verdict, from the race so far."""
        self.better = self.race.better()
        self.weighed = self.race.figures()
        self.loss = None if self.better is None else self.race.loss(self.better)
        self.race.playouts.forget()

    @property
    def mistake(self) -> bool:
        """Was another move clearly better, from what the seat knew?"""
        return self.better is not None

    @cached_property
    def chances(self) -> dict[str, Estimate]:
        """Each move's chance of winning, or its mean payoff, from what the seat knew. The best comes first."""
        race = self.new_race()
        for move in sorted(self.view.moves()):
            if self.race.trials(move) < self.judge.trials // 5:
                race.extend(move, self.judge.trials // 5)
        surer = {move: figure for move, figure in self.weighed.items() if self.race.trials(move) >= race.trials(move)}
        return dict(sorted((race.figures() | surer).items(), key=lambda pair: -pair[1]))

    @cached_property
    def _open_race(self) -> Race | None:
        true = self._true
        if true is None:
            return None
        race = Race(self.judge, self.seat, self.played, lambda _: true, f"{self._seed} open")
        race.run(sorted(self.view.moves()), self.judge.trials // 2)
        race.playouts.forget()
        return race

    @cached_property
    def hindsight(self) -> dict[str, Estimate] | None:
        """Each move's worth with the true cards, where those are known."""
        if self._open_race is None or self._true is None:
            return None
        return {
            move: Estimate(figure) if self._true.after(move).turn is None else figure
            for move, figure in self._open_race.figures().items()
        }

    @cached_property
    def better_in_hindsight(self) -> str | None:
        """A move that was clearly better with the true cards."""
        return self._open_race.better() if self._open_race else None

    @property
    def unlucky(self) -> bool:
        """Do only the hidden cards show that another move was better?"""
        return not self.mistake and self.better_in_hindsight is not None

    def __repr__(self) -> str:
        return f"Decision(step={self.step}, seat={self.seat}, played={self.played!r}, better={self.better!r})"
