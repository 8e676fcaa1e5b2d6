"""One small scene from each of the three published games: an ending that is small enough to draw whole."""

from tablekit.core.errors import unknown
from tablekit.core.protocol import State
from tablekit.games import game, small_game


def small_scene(name: str) -> State:
    """Give a moment near the end of a small game, from which all that can follow fits in one picture.

    - "embalming": the Lady may draw the Criminal. It is worth keeping, as the suspicion lies on someone else.
    - "jinrou": in the last round the Employee must hand in a Romance, and the Secretary can't see if that is done.
    - "baba": two players draw from each other. The Baba can go back and forth for ever, so the graph has a loop.

    Parameters
    ----------
    name : str
        "embalming", "jinrou" or "baba".

    Returns
    -------
    State
        Give it to `plot_tree` or `explore`.

    Examples
    --------
    >>> tk.win_probabilities(tk.small_scene("baba"))
    (Fraction(1, 3), Fraction(2, 3), Fraction(0, 1))
    """
    scenes = {"embalming": _the_lady_draws, "jinrou": _the_last_round, "baba": _the_last_three_cards}
    if not isinstance(name, str) or name not in scenes:
        raise ValueError(unknown("scene", name, scenes))
    return scenes[name]()


def _the_lady_draws() -> State:
    deck = ["president", "homecoming", "lady", "library", "library", "criminal"]
    small = game("embalming", players=3, deck=deck, target=1)
    deal = "deal homecoming president / lady library / criminal library"
    return small.reach([deal, "suspect p2 president", "play lady", "pick p2"])


def _the_last_round() -> State:
    opening = ["deal employee / lazy / secretary", "project blue blue blue", "first p0"]
    work = ["team p0 p1 p2", "submit blue blue", "submit green green", "submit yellow yellow"]
    return small_game("jinrou").reach([*opening, *work, "lead p1", *work, "lead p2", "team p0 p1 p2"])


def _the_last_three_cards() -> State:
    small = game("baba", players=3, ranks=["a", "2"], items_each=0, min_hand=1, rush_below=0)
    return small.reach(["deal 2 a a / 2 a baba / 2 2 a", "first p2", "draw", "card a"])
