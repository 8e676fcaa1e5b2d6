"""Going through a game in search of faults in its rules."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Hashable
from dataclasses import dataclass
from itertools import count, islice
from random import Random

from tablekit._util.arguments import whole
from tablekit._util.progress import tracked
from tablekit.core.cardgame import TableState
from tablekit.core.errors import OutOfReach, describe
from tablekit.core.protocol import CHANCE, Game, State, View, seat_name
from tablekit.solving.positions import Positions, restarting
from tablekit.verification import beliefs
from tablekit.verification.inspection import Fault, Inspector

LONGEST = 500
"""Steps after which a random game is cut off."""
TWINS = 4
VIEWS_PER_POSITION = 20
BRUTE_FORCED = 5
SPOT_CHECKED = 10
"""Beliefs checked for each random game if the game is small; if not, those of ten games and then of one in ten."""


@dataclass(frozen=True, repr=False)
class Verification:
    """What `verify` found. It is true if there are no faults.

    Attributes
    ----------
    game : Game
    faults : tuple of Fault
        The shortest example of each kind.
    whole : bool
        Whether every position was checked, or only a sample.
    coverage : str
        What was checked, in sentences.

    Examples
    --------
    >>> tk.verify(tk.game("kuhn"), games=5).faults
    ()
    """

    game: Game
    faults: tuple[Fault, ...]
    whole: bool
    coverage: str

    def __bool__(self) -> bool:
        return not self.faults

    def __repr__(self) -> str:
        found = {0: "no fault", 1: "1 fault"}.get(len(self.faults), f"{len(self.faults)} faults")
        return "\n".join([f"{self.game.name}: {found} found. {self.coverage}", *map(str, self.faults)])


def verify(game: Game, *, games: int = 100, limit: int = 50_000, seed: int = 0) -> Verification:
    """Look for faults in a game's rules, and give a short list of moves that shows each.

    It plays random games, each beside variants that differ in one step. A small game is then gone through
    wholly. In a game that is not on the card table, cards are counted if the game lists its `zones()`.

    Parameters
    ----------
    game : Game
    games : int, optional
        How many random games to play. More games also mean that more beliefs are checked.
    limit : int, optional
        The most positions that a game may have and be gone through wholly.
    seed : int, optional

    Returns
    -------
    Verification
        It is true if no fault was found.

    Examples
    --------
    >>> tk.verify(tk.game("kuhn"), games=5).whole
    True
    """
    if not isinstance(game, Game):
        raise ValueError(f"verify takes a game, such as MyGame() or tk.game('kuhn'), not {game!r}")
    games = whole("games", games, 1)
    limit = whole("limit", limit, 0)
    inspector = Inspector(game)
    rng = Random(seed)
    with inspector.listening():
        moments, cut = _sample(inspector, games, limit, rng)
        positions = None if inspector.unsummed else _positions(inspector, [game.start()], limit)
        complete = positions is not None and _information_sets(inspector, VIEWS_PER_POSITION * limit)
        # Beliefs assume sound rules.
        compared = "" if inspector.faults else _beliefs(inspector, moments, complete, rng)
    remarks = [
        (complete, f"Checked wholly: all {positions or 0:,} positions."),
        (not complete, f"Checked by sampling: {games:,} random games and their variants, so a rare fault may remain."),
        (not complete and cut, f"{cut} were cut off at {LONGEST} steps."),
        (inspector.unsummed, "Some chance steps have too many outcomes to add up."),
        (compared, compared),
        (not inspector.zones, "No cards were counted, as the game lists no zones."),
        (not inspector.onlookers, "Leaks can't be told, as only the mover has a view."),
    ]
    faults = sorted(inspector.faults.values(), key=lambda fault: (fault.kind == "unseen cards", len(fault.moves)))
    return Verification(game, tuple(faults), complete, " ".join(remark for applies, remark in remarks if applies))


def _sample(inspector: Inspector, games: int, limit: int, rng: Random) -> tuple[list[State], int]:
    """Inspect random games. Gives one moment of each, and how many were cut off."""
    moments = []
    cut = 0
    for number in tracked(range(games), "Verifying random games", games):
        line = _play(inspector, rng)
        moments.append(line[len(line) * (7 * number % 10) // 10 - 1])
        if len(line) > LONGEST:
            cut += 1
        for _ in range(TWINS if len(line) > 1 else 0):
            _vary(inspector, line, rng)
        if on_table := [state for state in line if isinstance(state, TableState)]:
            inspector.follow(on_table, inspector.audience[number % len(inspector.audience)])
        if cut == 1 and len(line) > LONGEST:
            _positions(inspector, line, min(limit, 10 * LONGEST))
    return moments, cut


def _beliefs(inspector: Inspector, moments: list[State], small: bool, rng: Random) -> str:
    """Check beliefs, and say how many and how."""
    sets = beliefs.information_sets(inspector) if small else {}
    cases = rng.sample(list(sets.items()), min(len(sets), BRUTE_FORCED * len(moments)))
    for state in () if sets else moments[:SPOT_CHECKED] + moments[SPOT_CHECKED::SPOT_CHECKED]:
        seats = rng.sample(inspector.audience, len(inspector.audience)) if inspector.onlookers else [state.turn]
        views = filter(None, (inspector.view(state, seat) for seat in seats if seat != CHANCE))
        cases += [(view, {state: 1.0}) for view in islice(views, 1)]
    cases.sort(key=lambda case: len(next(iter(case[1])).history))
    done = 0
    for view, real in tracked(cases, "Verifying beliefs", len(cases)):
        try:
            found = list(beliefs.mistakes(view, real, bool(sets)))
        except OutOfReach:  # Those that follow are longer still.
            break
        except Exception as error:
            found = [(f"fails: {describe(error)}", next(iter(real)))]
        for mistake, state in found:
            inspector.report("beliefs", f"{seat_name(view.seat)}'s belief {mistake}", state.history)
        done += 1
    how = f"brute force: {done:,} of {len(sets):,}" if sets else f"the truth: {done:,}"
    return f"Beliefs compared with {how}."


def _play(inspector: Inspector, rng: Random) -> list[State]:
    line: list[State] = []
    state: State | None = inspector.game.start()
    while state is not None and len(line) <= LONGEST:
        for seat in inspector.audience:
            inspector.compare(state, len(line), seat)
        line.append(state)
        moves = inspector.inspect(state)
        state = _random_step(inspector, state, rng) if moves is None or moves else None
    return line


def _random_step(inspector: Inspector, state: State, rng: Random) -> State | None:
    with inspector.guard(state):
        return inspector.after(state, state.roll(rng) if state.turn == CHANCE else rng.choice(state.moves()))
    return None


def _vary(inspector: Inspector, line: list[State], rng: Random) -> None:
    """Change one step and go on with the same moves, while some seat can't tell. Random games seldom look alike."""
    dealt = [at for at, state in enumerate(line[:-1]) if state.turn == CHANCE]
    at = rng.choice(dealt[:3]) if dealt and rng.random() < 0.5 else rng.randrange(len(line) - 1)
    moves = line[-1].history
    unaware = inspector.audience
    twin = _near_deal(line[at], moves[at], rng) or _random_step(inspector, line[at], rng)
    for depth in range(at + 1, len(line)):
        if twin is None or twin == line[depth]:
            return
        legal = inspector.inspect(twin)
        unaware = [s for s in unaware if inspector.compare(twin, depth, s) == inspector.view(line[depth], s)]
        if not unaware or depth == len(moves) or not (legal is None or legal):
            return
        same = legal is not None and moves[depth] in legal
        twin = inspector.after(twin, moves[depth]) if same else _random_step(inspector, twin, rng)


def _near_deal(state: State, move: str, rng: Random) -> State | None:
    """The same deal with two cards exchanged."""
    words = move.split()
    places = [place for place, word in enumerate(words) if place and word != "/"]
    if not isinstance(state, TableState) or "/" not in words or len(places) < 3:
        return None
    a, b = rng.sample(places, 2)
    words[a], words[b] = words[b], words[a]
    try:
        return state.after(" ".join(words))
    except Exception:  # It need not be a deal that stands.
        return None


@restarting
def _positions(inspector: Inspector, line: list[State], limit: int) -> int | None:
    """Inspect every position that can follow a line, and count them; None if there are too many."""
    found = Positions(line[-1], limit)
    stops = []
    sources: dict[int, list[int]] = defaultdict(list)
    for here, state in found.walk("Verifying every position"):
        if (moves := inspector.inspect(state)) is None:
            return None
        following = [inspector.after(state, move) for move in moves]
        if not following or any(after is None for after in following):
            stops.append(here)
        for after in filter(None, following):
            with inspector.guard(after):
                if (there := found.add(after)) is None:
                    return None
                sources[there].append(here)
    endless = dict(enumerate(found.states))
    while stops:
        if endless.pop(here := stops.pop(), None) is not None:
            stops += sources[here]
    if trapped := {state.position: state for state in endless.values()}:
        first = next(state for state in [*line, *trapped.values()] if state.position in trapped)
        inspector.report("dead end", "the game can never end from here", first.history)
    return len(found.states)


def _information_sets(inspector: Inspector, budget: int) -> bool:
    """Compare all states that a seat can't tell apart. Sets of the same positions go on alike, so one will do."""
    start = inspector.game.start()
    queue = deque((seat, 0, [start]) for seat in inspector.audience)
    done: set[Hashable] = set()
    for _ in tracked(count(), "Verifying every information set"):
        if not queue or budget < 0:
            break
        seat, depth, states = queue.popleft()
        alike: dict[View | None, dict[Hashable, State]] = defaultdict(dict)
        for state in states:
            for after in filter(None, (inspector.after(state, move) for move in _moves(inspector, state))):
                with inspector.guard(after):
                    alike[inspector.compare(after, depth + 1, seat)].setdefault(after.position, after)
                budget -= 1
        for group in alike.values():
            if (key := (seat, frozenset(group))) not in done:
                done.add(key)
                queue.append((seat, depth + 1, list(group.values())))
    return not queue


def _moves(inspector: Inspector, state: State) -> list[str]:
    with inspector.guard(state):
        if state.turn == CHANCE:
            return [move for move, p in state.chances() if p]
        if state.turn in state.game.seats:
            return list(state.moves())
    return []
