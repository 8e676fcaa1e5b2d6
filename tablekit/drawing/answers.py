"""What a seat can say of one fact: how likely it is, whether it is known, and why."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from tablekit.core.errors import OutOfReach
from tablekit.core.facts import Fact
from tablekit.core.protocol import State, View
from tablekit.drawing.narration import link
from tablekit.drawing.theme import escape, named
from tablekit.figures.heatmap import percent
from tablekit.knowledge import nested
from tablekit.knowledge.beliefs import belief


class Answer(NamedTuple):
    """A click in `html` reports `step N`, or `world true` or `world false` for one of the `worlds`."""

    html: str
    worlds: dict[str, State]


def answer(view: View, fact: Fact, words: str, names: Sequence[str], real: State | None = None) -> Answer:
    """`words` state the fact. All comes from the view, except that the fact's truth in a `real` state is added."""
    held, who = belief(view), "A spectator" if view.seat is None else escape(names[view.seat])
    whys = {"false": held.why(fact)}
    if not whys["false"].known:
        whys["true"] = held.why(~fact)
    parts = [f"<b>{escape(words[:1].upper() + words[1:])}?</b>"]
    proof = next((why for why in whys.values() if why.known), None)
    if proof:
        parts.append(f"{who} knows that this is <b>{'true' if proof is whys['false'] else 'false'}</b>.")
        clues = [
            link(f"step {step}", f"<b>{step}</b><span>{escape(named(sentence, names))}</span>", "tk-step")
            for step, sentence in proof.clues
        ]
        bare = "Because of these steps:" if clues else "The rules and the numbers of cards moved leave no other way."
        parts += [escape(named(proof.remark or bare, names)), *clues]
    else:
        undecided = None in (why.known for why in whys.values())
        parts.append(
            f"{who} may or may not know: that is <b>undecided</b>." if undecided else f"{who} <b>doesn't know</b>."
        )
        try:
            parts.append(f"The chance is <b>{percent(held.probability(fact))}</b>, if {escape(held.model)}.")
        except OutOfReach as error:
            parts.append(f"The chance is out of reach: {escape(named(str(error), names))}.")
    if real is not None:
        truth = {True: "true", False: "false", None: "undecided"}[nested.truth(fact, real)]
        parts.append(f"On this table it is <b>{truth}</b>.")
    worlds = {} if proof else {truth: why.world for truth, why in whys.items() if why.world}
    if worlds:
        links = (link(f"world {truth}", f"where it is {truth}", "tk-chip") for truth in sorted(worlds, reverse=True))
        parts.append(f"<div>Open a possible world {' '.join(links)}</div>")
    return Answer(f'<div class="tk-answer">{" ".join(parts)}</div>', worlds)
