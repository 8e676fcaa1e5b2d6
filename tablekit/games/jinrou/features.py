"""What a model of play can tell apart in Jinrou, beyond the words of a move."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache

from tablekit.core.cardgame import TableView
from tablekit.core.facts import Fact, holds
from tablekit.games.jinrou.cards import COLOURS, DILIGENT

Found = Mapping[str, float | Fact]
Opened = tuple[tuple[tuple[int, ...], tuple[str, ...]], ...]
"""Each round's team, and the cards that it submitted."""
TIMES = ("first", "second", "third", "fourth")


def features(view: TableView, moves: Sequence[str]) -> Iterator[Found]:
    assert view.seat is not None
    board = view.board
    ahead = tuple(board["project"][board["marker"] :])
    rounds_left = view.game.players - len(board["led"])
    # Only someone who has used a vacation can be a Secretary who is ready to wed.
    rested = {seat for team, shown in board["opened"] if "vacation" in shown for seat in team}
    situation = board["picks"][view.seat], len(rested.intersection(board["team"]) - {view.seat})
    outlook = _outlook(view.seat, board["team"], board["picks"], board["opened"], len(ahead), rounds_left)
    for move in moves:
        verb, *words = move.split()
        if verb == "submit":
            yield _submission(view.seat, tuple(words), ahead[:4], min(rounds_left, 2), situation, outlook)
        elif verb == "cancel":
            yield {f"cancel the colour of the {nth} card ahead": 1 for nth, c in zip(TIMES, ahead) if c == words[0]}  # noqa: B905
        else:
            yield _naming(view.seat, verb, tuple(words), board["picks"], board["opened"], min(rounds_left, 4))


@lru_cache(4096)
def _outlook(
    mover: int, team: tuple[int, ...], picks: tuple[int, ...], opened: Opened, ahead: int, rounds_left: int
) -> tuple[str, ...]:
    """What bears on a Vacation or a Romance: how far the game and the project are, and who else is in the team."""
    mates = [seat for seat in team if seat != mover]
    return (
        f"in round {min(len(opened) + 1, 5)}",
        f"beside {sum(picks[seat] > 1 for seat in mates)} who were picked before",
        f"beside {sum(_may_be_courting(seat, opened) for seat in mates)} who may be courting",
        f"with the project {'on time' if ahead <= 1.5 * (rounds_left + 1) else 'late'}",
    )


def _may_be_courting(seat: int, opened: Opened) -> bool:
    """Do its teams' cards fit a Secretary who hands in the Vacation first, and then a Romance each time?"""
    rounds = [shown for team, shown in opened if seat in team]
    return bool(rounds) and "vacation" in rounds[0] and all("romance" in shown for shown in rounds[1:])


@lru_cache(20_000)
def _submission(
    seat: int,
    cards: tuple[str, ...],
    ahead: tuple[str, ...],
    rounds_left: int,
    situation: tuple[int, int],
    outlook: tuple[str, ...],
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
            found.update({f"submit [{card}] {prospect}": 1 for prospect in outlook})
    if cards.count("romance") == 1:
        found[f"submit one [romance] beside {rested} who may have used a [vacation]"] = 1
        for role in "secretary", "temp", "ceo", "employee":
            found[f"submit one [romance] as a [{role}] with no [vacation] left"] = _ready_to_wed(seat, role)
    return found


@cache
def _ready_to_wed(seat: int, role: str) -> Fact:
    return holds(f"role:p{seat}", role) & ~holds(f"hand:p{seat}", "vacation")


def _naming(
    mover: int, verb: str, seats: tuple[str, ...], picks: tuple[int, ...], opened: Opened, rounds_left: int
) -> Found:
    found: dict[str, float] = {}
    deed = "pick" if verb == "team" else "hand the lead to"
    named = [int(word[1:]) for word in seats]
    company = "with themselves" if mover in named else "without themselves"
    for seat in named:
        for name, value in _choice_of(seat, seat == mover, deed, company, picks[seat], opened, rounds_left).items():
            found[name] = found.get(name, 0) + value
    return found


@lru_cache(4096)
def _choice_of(
    seat: int, own: bool, deed: str, company: str, picks: int, opened: Opened, rounds_left: int
) -> dict[str, float]:
    """What speaks for and against one of the seats that a move names."""
    name = f"{deed} {'themselves' if own else 'another seat'} after {picks} picks"
    found: dict[str, float] = {name: 1, f"{name} with {rounds_left} rounds to come": 1}
    if not own:
        for card, times in _seen_with(seat, opened):
            found[f"{deed} a seat, for each {card} in its teams"] = times
        if _may_be_courting(seat, opened):
            found[f"{deed} a seat that may be courting, {company}"] = 1
        doubled = [team for team, shown in opened if any(card.endswith("-x2") for card in shown)]
        if doubled and picks >= 2:
            found[f"{name} that {'may' if all(seat in team for team in doubled) else 'cannot'} be the [ceo]"] = 1
    return found


@lru_cache(4096)
def _seen_with(seat: int, opened: Opened) -> list[tuple[str, int]]:
    cards = [card for team, shown in opened if seat in team for card in shown]
    doubles = sum(card.endswith("-x2") for card in cards)
    return [("[romance]", cards.count("romance")), ("[vacation]", cards.count("vacation")), ("double card", doubles)]


def may_lose_at_once(view: TableView, move: str) -> bool:
    """Which moves a bot has the rules check: a fourth pick, a round in which there was one, and the last round's."""
    board = view.board
    verb, *words = move.split()
    if verb == "team":
        return any(board["picks"][int(word[1:])] == len(TIMES) - 1 for word in words)
    last_round = len(board["led"]) == view.game.players
    if verb == "lead" or not (last_round or len(TIMES) in [board["picks"][seat] for seat in board["team"]]):
        return False
    if verb == "cancel":
        return last_round
    (role,) = view.cards(f"role:p{view.seat}")
    return "romance" in view.cards(f"hand:p{view.seat}") or (last_round and role in DILIGENT)
