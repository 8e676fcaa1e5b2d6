"""A greedy bot for Jinrou. It plays for its own role's ending, and never asks who the others are."""

from tablekit.games.jinrou.cards import DILIGENT
from tablekit.toolkit import TableView


def score(view: TableView, move: str) -> float:
    me = f"p{view.seat}"
    (verb, *words) = move.split()
    (role,) = view.cards(f"role:{me}")
    board = view.board
    ahead = tuple(board["project"][board["marker"] :][:3])
    if verb == "team":
        # A fourth pick can end the game: good for the Temp if it is its own, and for the Lazy bone if the CEO's.
        wear = sum(board["picks"][int(seat[1:])] for seat in words if seat != me)
        return 10 * (me in words) * (role != "ceo") - wear
    if verb == "submit":
        vacations = words.count("vacation")
        romances = words.count("romance")
        work = sum(ahead.count(card.removesuffix("-x2")) for card in words)
        if role == "secretary":
            return 2 * vacations + (romances == 1)
        return 4 * (vacations + romances) + work if role in DILIGENT else 4 * (romances == 1) - work
    if verb == "cancel":
        return -ahead.count(words[0]) if role in DILIGENT else ahead.count(words[0])
    return 0
