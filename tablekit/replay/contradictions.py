"""Where a one-chair record can't be true. SciPy loads on first use, so that other records are read without it."""

import re
from collections import Counter
from collections.abc import Collection
from copy import copy
from dataclasses import replace

from tablekit.core.cardgame import CardGame, TableView
from tablekit.core.observer.constraints import Clue, Constraints
from tablekit.core.table.chance import Deal
from tablekit.language.wording import in_letters, wording
from tablekit.replay.nodes import Node

MOST_SPARE = 3
"""A record may name so many more copies of a card than there are, and still be told so."""


def first_impossible(node: Node) -> int | None:
    """The first step of the line up to this node that no deal explains."""
    if not isinstance(node.at, TableView):
        return None
    from tablekit.knowledge.proof import program as proofs

    return proofs.first_impossible(node.at)


def is_possible(node: Node) -> bool:
    from tablekit.knowledge.proof.program import Program

    return not isinstance(node.at, TableView) or Program(node.at.constraints()).solve(whole=True) != "impossible"


def clashes(node: Node) -> tuple[Clue, ...]:
    """Observations up to this node that can't all be true, none of them needless. None if some deal explains all."""
    from tablekit.knowledge.proof.program import Program

    if not isinstance(node.at, TableView):
        return ()
    observed = node.at.constraints()
    program = Program(observed)
    if program.solve(whole=True) != "impossible":
        return ()
    return tuple(observed.clues[clue] for clue in program.least_clues())


def likely_cause(node: Node, clash: Collection[Clue]) -> str:
    """What most likely went wrong in a record with this clash, in a sentence or two; or nothing.

    It says if the record would stand with more copies of one card, and if it would stand with another deal.
    """
    from tablekit.knowledge.proof.program import Program

    if not isinstance(node.at, TableView) or not clash:
        return ""
    game = node.at.game
    observed = node.at.constraints()
    numbers = [number for number, clue in enumerate(observed.clues) if clue in clash]
    sentences = []
    # The latest observation names the card that is one too many, so its cards are tried first.
    named = [card for clue in sorted(clash, reverse=True) for card in game.layout.copies if _names(clue, game, card)]
    for card, spare in ((card, spare) for spare in range(1, MOST_SPARE + 1) for card in dict.fromkeys(named)):
        if Program(_with_more(observed, card, spare)).solve(None, numbers, whole=True) != "impossible":
            sentences.append(f"The record has {too_many(game, card, game.layout.copies[card] + spare)}.")
            break
    views = [its.at for its in node.line()[:-2] if isinstance(its.at, TableView)]
    deals = [step for step, view in enumerate(views, 1) if isinstance(view.question, Deal)]
    for step in sorted({clue.step for clue in clash}.intersection(deals)):
        others = [number for number, clue in enumerate(observed.clues) if clue.step != step]
        if Program(observed).solve(None, others, whole=True) != "impossible":
            sentences.append(f"The slip may be in the deal, at step {step}.")
    return " ".join(sentences)


def too_many(game: CardGame, card: str, number: int) -> str:
    """As in "three Ladies, but the deck has two"."""
    return f"{wording(game).copies(card, number)}, but the deck has {in_letters(game.layout.copies[card])}"


def _names(clue: Clue, game: CardGame, card: str) -> bool:
    return bool(re.search(rf"\b{re.escape(game.card(card).name)}(?!\w)", clue.sentence))


def _with_more(observed: Constraints, card: str, spare: int) -> Constraints:
    """The same observations, in a game that starts with more copies of a card."""
    relaxed = observed.copy()
    relaxed.layout = copy(observed.layout)
    relaxed.layout.copies = observed.layout.copies + Counter({card: spare})
    for number, bundle in enumerate(observed.bundles):
        if bundle.source is None and bundle.cards and card in bundle.cards:
            relaxed.bundles[number] = replace(bundle, size=bundle.size + spare, cards=(*bundle.cards, *[card] * spare))
            break
    return relaxed
