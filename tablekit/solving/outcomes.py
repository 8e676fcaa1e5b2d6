"""How a game comes out under given policies, worked out over every line of play."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction

from tablekit._util.arguments import whole
from tablekit.core import walks
from tablekit.core.errors import OutOfReach
from tablekit.core.policies import Policies, Profile, profile
from tablekit.core.protocol import CHANCE, Game, State
from tablekit.core.seats import player_names
from tablekit.solving.chains import Chain, Vector, absorb
from tablekit.solving.positions import Positions, restarting
from tablekit.solving.profiles import Number, exact, first_state, move_odds

MOST_POSITIONS = 60_000
MOST_HISTORIES = 1_000_000
ADVICE = "Start from a later state, take a game from tk.small_game, raise max_nodes, or estimate with tk.simulate"
MEMORY_ADVICE = f"If the policy looks only at the present position, say memoryless=True. {ADVICE}"
Score = Callable[[State], Vector]


def win_probabilities(
    start: Game | State, policy: Policies = None, *, memoryless: bool = False, max_nodes: int | None = None
) -> tuple[Number, ...]:
    """Work out each seat's probability of winning, over every line of play.

    They need not sum to 1: several seats may win, or none, and play that goes round for ever has no winner.

    Parameters
    ----------
    start : Game or State
        From a state, the cards count as they lie, whoever can see them.
    policy : function, bot's name, list or dict, optional
        One policy for all, or one for each seat. By default every seat plays evenly.
    memoryless : bool
        Vouch that the policy plays alike in equal positions. These are then merged and cycles are solved, as they are
        under even play. Otherwise every history is walked, so the tree must be finite.
    max_nodes : int, optional
        More positions or histories than this raise OutOfReach.

    Returns
    -------
    tuple
        One for each seat: Fractions, if the policy's probabilities are.

    Examples
    --------
    >>> tk.win_probabilities(tk.game("kuhn"))
    (Fraction(9, 16), Fraction(7, 16))
    """
    return _expect(start, policy, memoryless, max_nodes, lambda end: [Fraction(x > 0) for x in end.payoffs])


def expected_payoffs(
    start: Game | State, policy: Policies = None, *, memoryless: bool = False, max_nodes: int | None = None
) -> tuple[Number, ...]:
    """Work out each seat's expected payoff, over every line of play. Endless play pays nothing.

    Parameters
    ----------
    start, policy, memoryless, max_nodes
        As for `win_probabilities`.

    Returns
    -------
    tuple
        One for each seat: Fractions, if the payoffs and the policy's probabilities are.

    Examples
    --------
    >>> tk.expected_payoffs(tk.game("kuhn"))
    (Fraction(1, 8), Fraction(-1, 8))
    """
    return _expect(start, policy, memoryless, max_nodes, lambda end: [exact(x) for x in end.payoffs])


def _expect(
    start: Game | State, policy: Policies, memoryless: bool, max_nodes: int | None, score: Score
) -> tuple[Number, ...]:
    root = first_state(start)
    policies = profile(policy, root.game, player_names(root.game))
    max_nodes = None if max_nodes is None else whole("max_nodes", max_nodes, 1)
    merged = _positions(root, policies, memoryless, max_nodes or MOST_POSITIONS, score)
    if merged:
        return tuple(absorb(*merged, root.game.players))
    limit = max_nodes or MOST_HISTORIES

    def branches(state: State, reach: Number) -> Iterator[tuple[str, Number]]:
        return ((move, reach * p) for move, p in _played(state, policies, limit))

    def moves(state: State) -> Iterator[str]:
        return (move for move, _ in _played(state, policies, limit))

    totals: Vector = [Fraction(0)] * root.game.players
    advice = MEMORY_ADVICE if any(policies) and not memoryless else ADVICE
    for state, reach in walks.walk(root, exact(1), branches, limit, advice, moves):
        if state.turn is None:
            totals = [total + reach * x for total, x in zip(totals, score(state), strict=True)]
    return tuple(totals)


def _played(state: State, policies: Profile, limit: int) -> Iterator[tuple[str, Number]]:
    odds = walks.outcomes(state, limit, ADVICE) if state.turn == CHANCE else move_odds(policies, state).items()
    return ((move, p) for move, p in odds if p)


@restarting
def _positions(
    root: State, policies: Profile, memoryless: bool, limit: int, score: Score
) -> tuple[Chain, dict[int, Vector]] | None:
    """The Markov chain of positions and the scores at its ends. None if histories must be walked instead."""
    found = Positions(root, limit)
    chain: Chain = []
    ends: dict[int, Vector] = {}
    for node, state in found.walk("Walking the positions"):
        chain.append({})
        if state.turn is None:
            ends[node] = score(state)
            continue
        if _chooses(state, policies) and not memoryless:
            return None
        for move, p in _played(state, policies, limit):
            after = state.after(move)
            child = found.add(after)
            if child is None:
                # Where nothing merges, a walk of the histories goes further in less memory.
                if limit == MOST_POSITIONS and node and sum(map(len, chain)) < limit:
                    return None
                raise OutOfReach(f"{root.game.name} has more than {limit:,} positions from here. {ADVICE}")
            if memoryless and found.states[child] is not after and _chooses(after, policies):
                _check_alike(found.states[child], after, policies)
            chain[node][child] = chain[node].get(child, 0) + p
    return chain, ends


def _chooses(state: State, policies: Profile) -> bool:
    """Whether a given policy has a real choice here."""
    seat = state.turn
    return seat is not None and seat != CHANCE and policies[seat] is not None and len(state.moves()) > 1


def _check_alike(first: State, again: State, policies: Profile) -> None:
    if move_odds(policies, first) != move_odds(policies, again):
        raise ValueError(
            f"the policy is not memoryless: p{first.turn} plays one position differently after "
            f"{', '.join(first.history[-4:])!r} and after {', '.join(again.history[-4:])!r}. "
            "Leave out memoryless=True, or estimate with tk.simulate"
        )
