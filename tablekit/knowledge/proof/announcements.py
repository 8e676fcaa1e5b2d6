"""The argument of a puzzle: each announcement about knowledge rules out some worlds, until the fact is left."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from tablekit.core.cardgame import CardGame
from tablekit.core.epistemic.kripke import Announced
from tablekit.core.facts import All, Fact
from tablekit.core.narration import names, sentence
from tablekit.core.observer.constraints import Constraints
from tablekit.core.seating import listing
from tablekit.core.table.view import TableView
from tablekit.language.wording import Reason, cells_of, in_words, place_title

MOST_NAMED = 6


def announced(fact: Fact) -> list[Announced]:
    """What a test says outright about knowledge."""
    if isinstance(fact, All):
        return [one for part in fact.inner() for one in announced(part)]
    return [fact] if isinstance(fact, Announced) else []


def by_elimination(view: TableView, observed: Constraints, fact: Fact, clues: Collection[int]) -> tuple[Reason, ...]:
    """What a seat knew depends on all that was said in public before, so that is told too, needed or not."""
    last = max(observed.clues[clue].step for clue in clues)
    said = {
        test.clue: announced(test.fact)
        for test in observed.tests
        if test.clue is not None
        and observed.clues[test.clue].step <= last
        and None in observed.audiences.get(test.clue, ())
        if announced(test.fact) or not any(isinstance(part, Announced) for part in test.fact.walk())
    }
    # Answers given at the same moment share a model, and are told together. Those in turn are told in turn.
    steps: dict[tuple[int, bool, object], list[int]] = {}
    for clue in sorted({*said, *clues}):
        model = next((one.model for one in said.get(clue, ())), None)
        steps.setdefault((observed.clues[clue].step, clue in said, model), []).append(clue)
    reasons: list[Reason] = []
    before: list[int] = []
    for (step, public, _), numbers in steps.items():
        words = " ".join([f"Step {step}:", *(observed.clues[number].sentence for number in numbers)])
        heard = [one for number in numbers for one in said.get(number, ())]
        gone = _ruled_out(view.game, heard) if heard else ""
        if heard and not gone and set(numbers).isdisjoint(clues):
            continue
        reasons.append(Reason(f"{words} {gone}".strip(), step, tuple(before if heard else ()), clues=tuple(numbers)))
        if public:
            before.append(len(reasons))
    so = sentence(f"so {in_words(fact, view.game)}, since no other way is left")
    return (*reasons, Reason(so, len(view.steps), tuple(range(1, len(reasons) + 1)), cells_of(fact)))


def _ruled_out(game: CardGame, heard: Sequence[Announced]) -> str:
    model = heard[0].model
    places, contents = model.contents
    left = model.everywhere.intersection(*(model.true(one.asked) for one in heard))
    gone = sorted({contents[world] for world in model.everywhere - left})
    if not gone:
        return ""
    ways = [" / ".join(names(game, cards) for cards in way) for way in gone]
    key = " / ".join(place_title(game, place) for place in places)
    which = f"{listing(ways)} (as {key})" if len(ways) <= MOST_NAMED else f"{len(ways):,} ways for the cards to lie"
    return (
        f"That rules out {which}: there, after what all had heard, it would have gone otherwise. "
        f"Ways left for an onlooker: {len({contents[world] for world in left}):,}."
    )
