"""What each card of Embalming Girl does when it is played. An ability with no legal follow-up is skipped."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from typing import TYPE_CHECKING

from tablekit.core.facts import holds
from tablekit.core.menus import Menu, Offer
from tablekit.core.table import Part, Table
from tablekit.games.seating import HAND, give_menu, others, pick_menu, zones

if TYPE_CHECKING:
    from tablekit.games.embalming.rules import Embalming

PLAYED, SUSPICION, ROW = zones("played"), zones("suspicion"), "embalming"


def accomplice(game: Embalming, t: Table, seat: int) -> Part:
    sizes = [t.size(SUSPICION[a]) for a in game.seats]
    if any(sizes):
        _, a, k, b = yield Menu(seat, *[offer for a, n in enumerate(sizes) for offer in shifts(a, n, game.players)])
        t.move(k, SUSPICION[a], SUSPICION[b])


def class_committee(game: Embalming, t: Table, seat: int) -> Part:
    if reachable := game.reachable(t, seat):
        _, other = yield pick_menu(seat, *reachable)
        yield from pass_round(t, [seat, other])


def talent(game: Embalming, t: Table, seat: int) -> Part:
    for other in others(seat, game.players):
        yield signal_menu(other, seat)


def disciplinary(game: Embalming, t: Table, seat: int) -> Part:
    _, other = yield pick_menu(seat, *others(seat, game.players))
    t.show(HAND[other], seat)


def health(game: Embalming, t: Table, seat: int) -> Part:
    if any(card != "health" for other in others(seat, game.players) for card in t.face_up(PLAYED[other])):
        _, other, card = yield take_menu(seat, game.players)
        t.move(card, PLAYED[other], HAND[seat])
        if card == "infected":
            t.board["infected"] = None


def lady(game: Embalming, t: Table, seat: int) -> Part:
    if reachable := game.reachable(t, seat):
        _, other = yield pick_menu(seat, *reachable)
        yield t.draw(HAND[other], HAND[seat])
        _, card = yield give_menu(seat, other)
        t.move(card, HAND[seat], HAND[other])


def library(game: Embalming, t: Table, seat: int) -> None:
    t.show(ROW, seat)


def newspaper(game: Embalming, t: Table, seat: int) -> Part:
    if reachable := game.reachable(t, seat):
        yield from pass_round(t, [seat, *reachable])


def homecoming(game: Embalming, t: Table, seat: int) -> Part:
    if t.size(ROW):
        _, place, card = yield swap_menu(seat, t.size(ROW))
        t.move(place, ROW, HAND[seat])
        t.move(card, HAND[seat], ROW, place)


def infected(game: Embalming, t: Table, seat: int) -> None:
    t.board["infected"] = seat


def retrieve(t: Table, seat: int) -> Part:
    t.board["infected"] = None
    if t.size(ROW):
        _, place = yield t.choose(seat, *[f"retrieve {k}" for k in range(1, t.size(ROW) + 1)])
        t.move(place, ROW, HAND[seat])


def pass_round(t: Table, seats: Sequence[int]) -> Part:
    """Each seat chooses a card; then all the cards go on to the next of these seats."""
    chosen = []
    for giver in seats:
        _, card = yield give_menu(giver)
        chosen.append(card)
    for card, giver, receiver in zip(chosen, seats, [*seats[1:], seats[0]], strict=True):
        t.move(card, HAND[giver], HAND[receiver])


@cache
def shifts(a: int, places: int, players: int) -> list[Offer]:
    return [Offer(f"shift p{a} {k} p{b}") for k in range(1, places + 1) for b in range(players) if b != a]


@cache
def signal_menu(seat: int, asker: int) -> Menu:
    guilty, alien = holds(HAND[seat], "criminal"), holds(HAND[seat], "alien")
    return Menu(
        seat,
        Offer("signal", when=guilty | alien, why="only the Criminal or the Alien can", secret=True, seen_by=(asker,)),
        Offer("stay", when=~guilty, why="the Criminal's holder must signal", secret=True, seen_by=(asker,)),
    )


@cache
def take_menu(seat: int, players: int) -> Menu:
    why = "a Health Committee can't be taken"
    return Menu(seat, *(Offer(f"take p{o}", PLAYED[o], but=("health",), why=why) for o in others(seat, players)))


@cache
def swap_menu(seat: int, places: int) -> Menu:
    return Menu(seat, *(Offer(f"swap {k}", HAND[seat], secret=True) for k in range(1, places + 1)))


ABILITIES: dict[str, Callable[[Embalming, Table, int], Part | None]] = {
    "accomplice": accomplice,
    "class": class_committee,
    "talent": talent,
    "disciplinary": disciplinary,
    "health": health,
    "lady": lady,
    "library": library,
    "newspaper": newspaper,
    "homecoming": homecoming,
    "infected": infected,
}
