"""Why one move does better than another: what happens more or less often after it, and goes with winning."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from math import sqrt
from statistics import fmean
from typing import NamedTuple

from tablekit.core.cardgame import CardGame
from tablekit.core.protocol import CHANCE, Game, State
from tablekit.core.table.layout import Zones
from tablekit.core.table.state import TableState

CLEAR = 2.5
"""By how many standard errors an event's two frequencies must differ."""


class Outcome(NamedTuple):
    """What is kept of a playout: the mover's payoff, who won, and the cards at its next decision and at the end."""

    payoff: float
    winners: tuple[int, ...]
    soon: Zones | None
    last: Zones | None


def outcome(line: Sequence[State], seat: int | None) -> Outcome:
    end = line[-1]
    assert seat is not None
    if not isinstance(end, TableState):
        return Outcome(float(end.payoffs[seat]), end.winners, None, None)
    others = next((at for at, state in enumerate(line) if state.turn not in (seat, CHANCE)), len(line))
    soon = next((state for state in line[others:] if state.turn == seat), None)
    return Outcome(float(end.payoffs[seat]), end.winners, getattr(soon, "zones", None), end.zones)


def cause(game: Game, seat: int, better: Sequence[Outcome], played: Sequence[Outcome]) -> str:
    """A sentence on the event that accounts for most of the gap, with seats as p0, p1 and so on."""
    trials = min(len(better), len(played))
    outcomes = [*better[:trials], *played[:trials]]
    events, payoffs = _events(game, seat, outcomes), [outcome.payoff for outcome in outcomes]
    after_better, after_played = (
        Counter(e for row in rows for e in row) for rows in (events[:trials], events[trials:])
    )
    ranked = []
    for event in sorted(after_better + after_played):
        new, old = after_better[event] / trials, after_played[event] / trials
        if abs(new - old) > CLEAR * sqrt((new + old) * (2 - new - old) / 2 / trials):
            inside, outside = (
                [p for p, row in zip(payoffs, events, strict=True) if (event in row) == met] for met in (1, 0)
            )
            share = (new - old) * (fmean(inside) - fmean(outside))
            # An event that comes exactly with winning says the least, so it is the last resort.
            if share > 0:
                ranked.append((len({*inside}) + len({*outside}) > 2, round(share, 9), new > old, event, new, old))
    if not ranked:
        return f"It does better over all the cards that p{seat} could not rule out, for no one reason"
    *_, event, new, old = max(ranked)
    return f"Then {event} in {new:.0%} of playouts, instead of {old:.0%}"


def _events(game: Game, seat: int, outcomes: Sequence[Outcome]) -> list[set[str]]:
    if not isinstance(game, CardGame):
        return [{f"p{seat} loses to p{w}" for w in each.winners if seat not in each.winners} for each in outcomes]
    events = [set[str]() for _ in outcomes]
    layout, facts = game.layout, {text: fact for text, fact in game.facts().items() if fact.about_cards}
    hands = [name for name, zone in layout.zones.items() if zone.owner == seat and zone.kind in ("hand", "items")]
    for found, (_, winners, soon, last) in zip(events, outcomes, strict=True):
        if last and seat not in winners:
            # A winner goes by its role, or else by the one card that it ends with.
            cards = [last.get(f"role:p{winner}") or last.get(f"hand:p{winner}", ()) for winner in winners]
            found.update(f"p{seat} loses to the {game.card(its[0]).name}" for its in cards if len(its) == 1)
        for zones, words in (soon, "p{} holds the {} at their next move"), (last, "p{} ends up holding the {}"):
            found.update(words.format(seat, game.card(card).name) for hand in hands if zones for card in zones[hand])
        for text, fact in facts.items():
            if last and fact.test(lambda zone: layout.read(last, zone)):  # noqa: B023
                found.add(f"{text.removesuffix(' now')} at the end")
    return events
