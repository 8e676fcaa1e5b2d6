"""Why a seat knows something, or a world that shows why it doesn't."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tablekit.core.cardgame import CardGame
from tablekit.core.facts import Fact
from tablekit.core.flow import Clue
from tablekit.core.protocol import Game, State, View, seat_name
from tablekit.knowledge.deduction import Deduction
from tablekit.progress import tracked


@dataclass(frozen=True, repr=False)
class Why:
    """If `known`, the `clues` force the fact, and none can be spared. If not, it is false in `world`."""

    view: View
    fact: Fact
    known: bool | None
    clues: tuple[Clue, ...] = ()
    world: State | None = None
    remark: str = ""

    def __repr__(self) -> str:
        who, fact = seat_name(self.view.seat), in_words(self.fact, self.view.game)
        if self.known is None:
            return f"Undecided: no proof that {who} knows that {fact}, and no counter-example, was found."
        if not self.known:
            moves = "".join(f"\n  {move}" for move in (self.world.history if self.world else ()))
            return f"{who} does not know that {fact}. It is false in this history, which looks the same:{moves}"
        clues = "".join(f"\n  {clue}" for clue in self.clues)
        remark = self.remark or (
            "Because:" if clues else "The rules and the numbers of cards moved leave no other way."
        )
        return f"{who} knows that {fact}. {remark}{clues}"


def in_words(fact: Fact, game: Game) -> str:
    """A fact with its zones and cards as they are called at the table."""
    if not isinstance(game, CardGame):
        return str(fact)

    def worded(found: re.Match[str]) -> str:
        denied, zone, place, card = found.groups()
        if zone not in game.layout.zones:
            return found[0]
        title, name = game.layout.zones[zone].title, game.card(card).name
        if place:
            return f"card {place} of {title} is {'not ' * bool(denied)}{name}"
        return f"{title} {'does not hold' if denied else 'holds'} {name}"

    return re.sub(r"(not )?([\w:-]+)(?:#(\d+))? holds ([\w-]+)", worded, str(fact))


def clues_for(deduction: Deduction, fact: Fact) -> tuple[Clue, ...]:
    """Few observations that force a known fact about the cards."""
    flow = deduction.flow
    used = {limit.clue for limit in flow.limits} | {test.clue for test in flow.tests}
    used |= {pack.clue for pack in flow.packs if pack.cards is not None}
    candidates = sorted(clue for clue in used if clue is not None)

    def forces(clues: Sequence[int]) -> bool:
        return deduction.program.solve(~fact, clues) == "impossible"

    # The latest evidence is often the most direct, but not always.
    orders = tracked([candidates[::-1], candidates], "reasons", 2)
    found = [] if forces([]) else min((_least(forces, [], order) for order in orders), key=len)
    return tuple(flow.clues[clue] for clue in sorted(found))


def _least(forces: Callable[[Sequence[int]], bool], kept: list[int], candidates: list[int]) -> list[int]:
    """Junker's QuickXplain: a part of `candidates` that forces along with `kept`, none of it needless."""
    if len(candidates) <= 1:
        return candidates
    early, late = candidates[: len(candidates) // 2], candidates[len(candidates) // 2 :]
    if forces(kept + early):
        return _least(forces, kept, early)
    late = _least(forces, kept + early, late)
    return late if forces(kept + late) else _least(forces, kept + late, early) + late
