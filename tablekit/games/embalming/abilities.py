"""What each card of Embalming Girl does when it is played. An ability with no legal follow-up is skipped."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache

from tablekit.games.embalming.settings import EmbalmingSettings
from tablekit.toolkit import Offer, Part, Table, holds, others, per_seat

HAND = per_seat("hand")
PLAYED = per_seat("played")
SUSPICION = per_seat("suspicion")
ROW = "embalming"
SKIPPED = "There is nothing for it to act on"
GIVE = [Offer("give", hand, secret=True) for hand in HAND]


@cache
def picks(*seats: int) -> list[str]:
    return [f"pick p{seat}" for seat in sorted(seats)]


def accomplice(game: EmbalmingSettings, t: Table, seat: int) -> Part:
    sizes = tuple(t.sizes(SUSPICION[: game.players]))

    def shifts() -> list[str]:
        return [f"shift p{a} {k + 1} p{b}" for a in game.seats for k in range(sizes[a]) for b in game.seats if b != a]

    if any(sizes):
        _, a, k, b = yield t.choose(seat, shifts)
        t.move(k, SUSPICION[a], SUSPICION[b])
    else:
        t.say(SKIPPED)


def class_committee(game: EmbalmingSettings, t: Table, seat: int) -> Part:
    if reachable := game.reachable(t.board, seat):
        _, other = yield t.choose(seat, *picks(*reachable))
        yield from pass_round(t, [seat, other])
    else:
        t.say(SKIPPED)


def talent(game: EmbalmingSettings, t: Table, seat: int) -> Part:
    asked = others(seat, game.seats)
    for place, other in enumerate(asked, 1):
        yield t.choose(other, *signals(other, seat), meanwhile=asked[place:])


@cache
def signals(seat: int, asker: int) -> tuple[Offer, Offer]:
    guilty = holds(HAND[seat], "criminal")
    alien = holds(HAND[seat], "alien")
    return (
        Offer("signal", when=guilty | alien, why="only the Criminal or Alien can", secret=True, seen_by=asker),
        Offer("stay", when=~guilty, why="the Criminal's holder must signal", secret=True, seen_by=asker),
    )


def disciplinary(game: EmbalmingSettings, t: Table, seat: int) -> Part:
    _, other = yield t.choose(seat, *picks(*others(seat, game.seats)))
    t.say(f"p{other} shows p{seat} the whole hand")
    t.show(HAND[other], seat)


def health(game: EmbalmingSettings, t: Table, seat: int) -> Part:
    def takes() -> Iterator[Offer]:
        for other in others(seat, game.seats):
            yield Offer(f"take p{other}", PLAYED[other], but=("health",), why="a Health Committee can't be taken")

    if any(card != "health" for other in others(seat, game.seats) for card in t.face_up(PLAYED[other])):
        _, other, card = yield t.choose(seat, takes)
        t.move(card, PLAYED[other], HAND[seat])
        if card == "infected":
            t.board["infected"] = None
    else:
        t.say(SKIPPED)


def lady(game: EmbalmingSettings, t: Table, seat: int) -> Part:
    if reachable := game.reachable(t.board, seat):
        _, other = yield t.choose(seat, *picks(*reachable))
        yield t.draw(HAND[other], HAND[seat])
        _, card = yield t.choose(seat, Offer("give", HAND[seat], secret=True, seen_by=(other,)))
        t.move(card, HAND[seat], HAND[other])
        t.say(f"It goes to p{other}")
    else:
        t.say(SKIPPED)


def library(game: EmbalmingSettings, t: Table, seat: int) -> None:
    t.show(ROW, seat)


def newspaper(game: EmbalmingSettings, t: Table, seat: int) -> Part:
    if reachable := game.reachable(t.board, seat):
        yield from pass_round(t, [seat, *reachable])
    else:
        t.say(SKIPPED)


def homecoming(game: EmbalmingSettings, t: Table, seat: int) -> Part:
    if size := t.size(ROW):
        _, place, card = yield t.choose(
            seat, lambda: [Offer(f"swap {k + 1}", HAND[seat], secret=True) for k in range(size)]
        )
        t.move(place, ROW, HAND[seat])
        t.move(card, HAND[seat], ROW, place)
    else:
        t.say(SKIPPED)


def infected(game: EmbalmingSettings, t: Table, seat: int) -> None:
    t.board["infected"] = seat


def retrieve(t: Table, seat: int) -> Part:
    t.board["infected"] = None
    if t.size(ROW):
        _, place = yield t.choose(seat, *[f"retrieve {k}" for k in range(1, t.size(ROW) + 1)])
        t.move(place, ROW, HAND[seat])


def pass_round(t: Table, seats: Sequence[int]) -> Part:
    """Each seat chooses a card; then all the cards go on to the next of these seats."""
    chosen = []
    for place, giver in enumerate(seats, 1):
        _, card = yield t.choose(giver, GIVE[giver], meanwhile=seats[place:])
        chosen.append(card)
    routes, sentence = ring(*seats)
    t.say(sentence)
    for card, (source, to) in zip(chosen, routes, strict=True):
        t.move(card, source, to)


@cache
def ring(*seats: int) -> tuple[list[tuple[str, str]], str]:
    """The hands between which cards pass round these seats, and the sentence that says so."""
    pairs = list(zip(seats, [*seats[1:], seats[0]], strict=True))
    sentence = f"The cards pass: {', '.join(f'p{giver} to p{receiver}' for giver, receiver in pairs)}"
    return [(HAND[giver], HAND[receiver]) for giver, receiver in pairs], sentence


ABILITIES: dict[str, Callable[[EmbalmingSettings, Table, int], Part | None]] = {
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
