"""What each item of Baba does. One with no target, or nothing to act on, is just spent."""

from __future__ import annotations

from collections.abc import Callable, Collection, Generator
from typing import Any, NamedTuple

from tablekit.games.baba.cards import ANGEL, KING
from tablekit.games.baba.settings import HAND, BabaSettings
from tablekit.toolkit import Offer, Part, Table, holds, others, per_seat

ITEMS = per_seat("items")
DISCARDS = "discards"
SPENT = "spent"
BIG_HAND = 6
CAN_BLOCK = [holds(items, ANGEL) & ~holds(items, KING) for items in ITEMS]


class Shield(NamedTuple):
    seat: int
    turns: int
    """It goes when this many more of the seat's turns have begun."""


def attack(t: Table, target: int) -> Generator[Any, Any, bool]:
    """Does an attack on the target go through?"""
    if t.board["shield"] and t.board["shield"].seat == target:
        t.say(f"p{target} is shielded, so the attack fails")
        return False
    t.say(f"The attack is on p{target}")
    block = Offer("block", when=CAN_BLOCK[target], why="a block takes Shugo Tenshi, and no Kingu Binbo")
    if t.size(ITEMS[target]) and (yield t.choose(target, "allow", block)) == ("block",):
        t.move(ANGEL, ITEMS[target], SPENT)
        return False
    return True


def zettai_ansei(game: BabaSettings, t: Table, seat: int) -> None:
    t.board["shield"] = Shield(seat, turns=2)


def suke_suke(game: BabaSettings, t: Table, seat: int) -> Part:
    target = rivals(t, seat)[-1]
    if (yield from attack(t, target)):
        t.show(HAND[target], seat)
        _, card = yield t.choose(seat, Offer("take", HAND[target], secret=True))
        t.move(card, HAND[target], HAND[seat])


def renzoku_hassha(game: BabaSettings, t: Table, seat: int) -> None:
    t.board["actions"] = 2


def takusan_choudai(game: BabaSettings, t: Table, seat: int) -> Part:
    if targets := [other for other in rivals(t, seat) if t.size(HAND[other]) >= BIG_HAND]:
        _, target = yield t.choose(seat, *[f"pick p{other}" for other in sorted(targets)])
        if (yield from attack(t, target)):
            for _ in range(2):
                yield t.draw(HAND[target], HAND[seat])
    else:
        t.say("No other hand is that big, so nothing happens")


def zeitaku_zanmai(game: BabaSettings, t: Table, seat: int) -> Part:
    for _ in range(min(2, t.size("pile"))):
        yield t.draw("pile", ITEMS[seat])


def rupan_sansei(game: BabaSettings, t: Table, seat: int) -> Part:
    holder = t.find("baba", [HAND[other] for other in t.board["playing"]])
    if holder != seat and (yield from attack(t, holder)):
        t.say(f"p{holder} must hand the Baba to p{seat}")
        t.move("baba", HAND[holder], HAND[seat])


def makan_kou_sappou(game: BabaSettings, t: Table, seat: int) -> Part:
    if targets := [other for other in rivals(t, seat) if t.size(ITEMS[other])]:
        _, target = yield t.choose(seat, *[f"pick p{other}" for other in sorted(targets)])
        if (yield from attack(t, target)):
            yield t.draw(ITEMS[target], SPENT)
    else:
        t.say("Nobody else has an item, so nothing happens")


def uou_saou(game: BabaSettings, t: Table, seat: int) -> Part:
    def neighbour(seat: int, side: str) -> int:
        return rivals(t, seat)[0 if side == "left" else -1]

    if game.uou_saou == "rotate":
        (side,) = yield t.choose(seat, "left", "right")
        t.say(f"Every hand moves one seat to the {side}")
        t.shift({HAND[other]: HAND[neighbour(other, side)] for other in t.board["playing"]})
        return
    for speaker in (seat, *rivals(t, seat)):
        (side,) = yield t.choose(speaker, "left", "right")
        t.say(f"p{speaker} and p{neighbour(speaker, side)} swap hands")
        swap_hands(t, speaker, neighbour(speaker, side))


def shiku_hakku(game: BabaSettings, t: Table, seat: int) -> None:
    purge(t, ("4", "8"))


def kyousei_renkou(game: BabaSettings, t: Table, seat: int) -> Part:
    if t.size(HAND[seat]) == 1:
        only_baba = holds(HAND[seat], "baba")
        if t.ask("no-rank", only_baba, f"p{seat} has no rank to name", f"p{seat} has a rank to name"):
            return
    _, rank = yield t.choose(seat, Offer("name", HAND[seat], but=("baba",), why="the Baba can't be named"))
    purge(t, (rank,))


def ouke_kanraku(game: BabaSettings, t: Table, seat: int) -> None:
    purge(t, ("j", "q", "k"))


def tenpen_chii(game: BabaSettings, t: Table, seat: int) -> Part:
    sizes = {other: t.size(HAND[other]) for other in t.board["playing"]}
    most = max(sizes.values())
    fewest = min(sizes.values())
    if most > fewest:
        swaps = [f"swap p{a} p{b}" for a in sizes for b in sizes if (sizes[a], sizes[b]) == (most, fewest)]
        _, a, b = yield t.choose(seat, *swaps)
        swap_hands(t, a, b)
    else:
        t.say("All hands are of one size, so nothing happens")


def tenchi_souzou(game: BabaSettings, t: Table, seat: int) -> Part:
    order = [HAND[other] for other in (*rivals(t, seat), seat)]
    dealt = range(sum(map(t.size, order)))
    yield t.deal(order, {hand: len(dealt[order.index(hand) :: len(order)]) for hand in sorted(order)})


def rivals(t: Table, seat: int) -> tuple[int, ...]:
    return others(seat, t.board["playing"])


def swap_hands(t: Table, a: int, b: int) -> None:
    t.shift({HAND[a]: HAND[b], HAND[b]: HAND[a]})


def purge(t: Table, ranks: Collection[str]) -> None:
    discarded = [t.shed(HAND[seat], DISCARDS, ranks) for seat in t.board["playing"]]
    if not any(discarded):
        t.say("Nobody holds any")


EFFECTS: dict[str, Callable[[BabaSettings, Table, int], Part | None]] = {
    effect.__name__.replace("_", "-"): effect
    for effect in (
        zettai_ansei,
        suke_suke,
        renzoku_hassha,
        takusan_choudai,
        zeitaku_zanmai,
        rupan_sansei,
        makan_kou_sappou,
        uou_saou,
        shiku_hakku,
        kyousei_renkou,
        ouke_kanraku,
        tenpen_chii,
        tenchi_souzou,
    )
}
