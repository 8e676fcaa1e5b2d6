"""What a list of cards in a query means, with its "and", "or" and "no". A list with two meanings is refused."""

from itertools import pairwise
from typing import NamedTuple

from tablekit.language.vocabulary import Words

JOINS = (",", "and", "or", "nor", ", and", ", or", ", nor")
OPENERS = {"and": (None, "both"), "or": (None, "either"), "nor": ("neither",)}
"""The words that may open a list, by the word that joins it."""


class Listed(NamedTuple):
    """One entry in a list of cards: a card, or all that share an attribute, with the words that count it."""

    cards: Words
    determiner: str = ""
    """An article, "no", or a bound such as "at least"."""
    number: int | None = None


def one_meaning(lacks: bool, opener: str, items: list[Listed], joins: set[str]) -> tuple[str, bool, list[Listed]]:
    """The one meaning of a list of cards: "and" or "or", whether the whole is denied, and its items."""
    first, *rest = items
    if lacks and (opener == "neither" or any(item.determiner == "no" for item in items)):
        raise ValueError("two negatives could cancel or not: use one")
    if not rest and not opener:
        return "and", lacks, items
    if len({item.cards for item in items if item.number is None}) < sum(item.number is None for item in items):
        raise ValueError("a card that is named twice could be one or two: give its number, as in 'two'")
    if len(joins) != 1:
        raise ValueError("join a list of cards with either 'and' or 'or', or say whose each is")
    (join,) = joins
    shares_no = first.determiner == "no" and not any(item.determiner for item in rest)
    if shares_no and join != "and" and not opener:
        return "or", True, [Listed(item.cards) for item in items]
    if (opener or None) not in OPENERS[join] and not (lacks and join == "nor" and not opener):
        raise ValueError("join cards as in 'both A and B', 'either A or B' or 'neither A nor B'")
    if lacks and join == "and" and not opener:
        raise ValueError("'not A and B' could mean neither, or not both: write 'neither A nor B' or 'both A and B'")
    for before, item in pairwise(items):
        if before.determiner == "no" and item.number is None and (join == "or" or not item.determiner):
            raise ValueError("'no' could cover the next card or not: write 'no A or B', or 'no A and a B'")
        if before.number is not None and not item.determiner and join != "and":
            raise ValueError("the number could count both cards or only the first: give each its own, or 'a'")
    return "and" if join == "and" else "or", lacks or opener == "neither", items
