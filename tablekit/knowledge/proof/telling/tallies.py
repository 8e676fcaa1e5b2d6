"""Works a count out aloud: which cards are left for a hand, or how many copies the other places can hold."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from tablekit.core.seating import listing
from tablekit.knowledge.proof.grounds import Basis, Ground
from tablekit.knowledge.proof.inferences import Inference
from tablekit.knowledge.proof.piles import Pile
from tablekit.knowledge.proof.telling.clauses import Speaker
from tablekit.knowledge.proof.telling.remarks import MOST_LISTED, Shown, bounds_of, number_in
from tablekit.language.wording import in_letters

MOST_LEFT = 6
"""More cards than this that are left for a hand are not named."""


def tally(speaker: Speaker, inferences: Sequence[Inference]) -> str:
    """What a step by elimination comes to, just before its claim. Empty for any other step."""
    clauses = list(dict.fromkeys(clause for inference in inferences for clause in _clauses(speaker, inference)))
    return ", and ".join(clauses) if len(clauses) <= 2 else ""


def _clauses(speaker: Speaker, inference: Inference) -> Iterator[str]:
    counting = [one for one in inference.grounds if one.basis in (Basis.SIZE, Basis.COPIES) and number_in(one) > 0]
    if inference.refuted or len(counting) != 1:
        return
    (rule,) = counting
    (bound,) = bounds_of(counting)
    if inference.counts and inference.counts <= dict(bound.terms).keys():
        shown = Shown(speaker.piles, [inference], without=rule)
        yield from _left(speaker, rule.pile, shown) if rule.pile else _elsewhere(speaker, inference, rule, shown)


def _left(speaker: Speaker, pile: Pile, shown: Shown) -> Iterator[str]:
    left = [card for card in pile.counts if shown.most(pile, card)]
    if 0 < len(left) <= MOST_LEFT and len(left) < len(pile.counts) and speaker.frame(pile).verb == "holds":
        yield f"{speaker.frame(pile).subject} can hold only {listing([speaker.every(card) for card in left])}"


def _elsewhere(speaker: Speaker, inference: Inference, rule: Ground, shown: Shown) -> Iterator[str]:
    (bound,) = bounds_of([rule])
    others = [speaker.piles.cells[count][0] for count, _ in bound.terms if count not in inference.counts]
    room = {pile: most for pile in others if (most := shown.most(pile, rule.card))}
    total = sum(room.values())
    if 0 < total < bound.least and not any(speaker.words.is_one_card(pile.zone) for pile in room):
        shares = listing([f"{in_letters(most)} in {speaker.noun(pile)}" for pile, most in room.items()])
        cards = f"{in_letters(total)} of the {speaker.words.copies(rule.card, bound.least)}"
        yield f"at most {cards} can be elsewhere" + (f" ({shares})" if len(room) <= MOST_LISTED else "")
