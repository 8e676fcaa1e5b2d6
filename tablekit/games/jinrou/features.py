"""What a model of play can tell apart in Jinrou, beyond the words of a move."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache

from tablekit.core.facts import Fact, holds
from tablekit.core.table.view import TableView
from tablekit.games.jinrou.cards import COLOURS

Found = Mapping[str, float | Fact]
Opened = tuple[tuple[tuple[int, ...], tuple[str, ...]], ...]
"""Each round's team, and the cards that it submitted."""
TIMES = ("first", "second", "third", "fourth")


def features(view: TableView, moves: Sequence[str]) -> Iterator[Found]:
    assert view.seat is not None
    board = view.board
    ahead, rounds_left = tuple(board["project"][board["marker"] :]), view.game.players - len(board["led"])
    # Only someone who has used a vacation can be a Secretary who is ready to wed.
    rested = {seat for team, shown in board["opened"] if "vacation" in shown for seat in team}
    situation = board["picks"][view.seat], len(rested.intersection(board["team"]) - {view.seat})
    for move in moves:
        verb, *words = move.split()
        if verb == "submit":
            yield _submission(view.seat, tuple(words), ahead[:4], min(rounds_left, 2), situation)
        elif verb == "cancel":
            yield {f"cancel the colour of the {nth} card ahead": 1 for nth, c in zip(TIMES, ahead) if c == words[0]}  # noqa: B905
        else:
            yield _naming(view.seat, verb, tuple(words), board["picks"], board["opened"])


@lru_cache(20_000)
def _submission(
    seat: int, cards: tuple[str, ...], ahead: tuple[str, ...], rounds_left: int, situation: tuple[int, int]
) -> Found:
    picks, rested = situation
    work = {colour: cards.count(colour) + 2 * cards.count(f"{colour}-x2") for colour in COLOURS}
    found: dict[str, float | Fact] = {}
    for nth, colour in zip(TIMES, ahead, strict=False):
        if work[colour]:
            work[colour] -= 1
            found[f"submit work for the {nth} card ahead"] = 1
    when = ("in the last round", "with one round to come", "early")[rounds_left]
    for card in "vacation", "romance":
        if copies := cards.count(card):
            found[f"submit [{card}] {when}"] = copies
            found[f"submit [{card}] with the finish near"] = copies * (len(ahead) <= 2)
            found[f"submit [{card}] on their {TIMES[picks - 1]} pick"] = copies
            found[f"submit two of [{card}]"] = copies == 2
    if cards.count("romance") == 1:
        found[f"submit one [romance] beside {rested} who may have used a [vacation]"] = 1
        found["submit one [romance] as a [secretary] with no [vacation] left"] = _ready_to_wed(seat)
    return found


@cache
def _ready_to_wed(seat: int) -> Fact:
    return holds(f"role:p{seat}", "secretary") & ~holds(f"hand:p{seat}", "vacation")


def _naming(mover: int, verb: str, seats: tuple[str, ...], picks: tuple[int, ...], opened: Opened) -> Found:
    found: dict[str, float] = {}
    deed = "pick" if verb == "team" else "hand the lead to"
    for seat in [int(word[1:]) for word in seats]:
        name = f"{deed} {'themselves' if seat == mover else 'another seat'} after {picks[seat]} picks"
        found[name] = found.get(name, 0) + 1
        for card, times in _seen_with(seat, opened) if seat != mover else ():
            name = f"{deed} a seat, for each {card} in its teams"
            found[name] = found.get(name, 0) + times
    return found


@lru_cache(4096)
def _seen_with(seat: int, opened: Opened) -> list[tuple[str, int]]:
    cards = [card for team, shown in opened if seat in team for card in shown]
    doubles = sum(card.endswith("-x2") for card in cards)
    return [("[romance]", cards.count("romance")), ("[vacation]", cards.count("vacation")), ("double card", doubles)]
