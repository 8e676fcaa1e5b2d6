"""The mistakes that are easy to make in a game's rules, each with what to write instead."""

from __future__ import annotations

import gc
from collections.abc import Iterable
from traceback import walk_tb
from typing import Any
from warnings import warn, warn_explicit

from tablekit.core.errors import RulesError, RulesWarning, unknown
from tablekit.core.facts import AtLeast, Common, Fact, Knows, Predicate
from tablekit.core.table.layout import Layout
from tablekit.core.table.rulebook import Rulebook

PYTHON_ERRORS = KeyError, TypeError, AttributeError, IndexError
USAGE = {
    "choose": 't.choose(0, "pass", Offer("play", "hand:p0")), with each offer by itself',
    "deal": 't.deal("deck", {"hand:p0": 2, "hand:p1": 2})',
    "draw": 't.draw("deck", "hand:p0")',
    "lot": 't.lot("coin", ["heads", "tails"])',
    "roll": 't.roll({"cup:p0": 2, "cup:p1": 2}), for a Zone("cup:*", dice=range(1, 7))',
    "together": 'yield from t.together({0: ["rock", "paper"], 1: ["rock", "paper"]}, show="seats")',
    "tell": 't.tell("spy", holds("role:p1", "spy"), 0, 2), with each seat by itself',
    "ask_together": 't.ask_together(("ace", holds("hand:p0", "ace")), ("king", holds("hand:p1", "king")))',
    "size": 't.size("deck")',
    "sizes": 't.sizes(["hand:p0", "hand:p1"])',
    "face_up": 't.face_up("table")',
    "move": 't.move(card, "hand:p0", "table"), one card at a time',
    "shift": 't.shift({"table": "discards"})',
    "equip": 't.equip("hand:p0", "role:p0", {"thief": ["key"]}, "box")',
    "show": 't.show("hand:p0", 1, 2), with each seat by itself',
    "reveal": 't.reveal("hand:p0", "hand:p1"), with each zone by itself',
    "reveal_mixed": 't.reveal_mixed("votes", "vote:p0", "vote:p1"), with each zone by itself',
    "shed": 't.shed("hand:p0", "discards", ["j", "q"])',
    "shed_pairs": 't.shed_pairs("hand:p0", "discards")',
    "find": 't.find("ace", ["hand:p0", "hand:p1"])',
    "ask": 't.ask("ace", holds("hand:p0", "ace"))',
    "say": 't.say("The round is over")',
    "win": "t.win([0]), with a list of the winning seats",
    "pay": "t.pay([1, -1]), with a list with a payoff for each seat",
}
_shown: dict[Any, Any] = {}


def misuse(verb: str, cause: str = "") -> RulesError:
    return RulesError(f"{cause or f'{verb} is called wrongly'}: write it as in {USAGE[verb]}")


def explained(error: Exception, table: object, layout: Layout) -> Exception:
    """A Python error inside a verb, or in the call to one, as advice. The rules' own errors stay as they are."""
    frames = [frame for frame, _ in walk_tb(error.__traceback__)]
    if isinstance(error, AttributeError) and error.obj is table:
        return RulesError(unknown("verb", error.name, USAGE))
    for caller, frame in zip(frames, frames[1:], strict=False):
        verb = frame.f_code.co_name
        in_rules = frames[-1].f_globals is caller.f_globals
        if verb in USAGE and frame.f_locals.get("self") is table and not in_rules:
            return misuse(verb, unknown("zone", error.args[0], layout.zones) if isinstance(error, KeyError) else "")
    # With the wrong number of arguments the verb never starts, so only Python's message names it.
    called = [verb for verb in USAGE if str(error).startswith(f"{getattr(table, verb).__qualname__}()")]
    return misuse(called[0], str(error)) if called else error


def warn_of_unyielded(made: list[Any], rule: Any) -> None:
    """Warn of the steps that were made and not yielded, but for those that a running rule keeps for later."""
    kept = []
    code = rule.gi_code
    while frame := getattr(rule, "gi_frame", None):
        values = list(frame.f_locals.values())
        kept += values + gc.get_referents(*values)
        rule = rule.gi_yieldfrom
    for step in [step for step in made if not any(step is value for value in kept)]:
        made.remove(step)
        keyword = "yield" if hasattr(step, "turn") else "yield from"
        message = f"the step {step!r} is made but never yielded, so it doesn't happen: write '{keyword}' before it"
        warning = RulesWarning(message, "missing yield")
        warn_explicit(warning, RulesWarning, code.co_filename, code.co_firstlineno, registry=_shown)


def check_facts(game: Rulebook, verb: str, facts: Iterable[Fact]) -> None:
    for fact in facts:
        if not isinstance(fact, Fact) or any(isinstance(part, Predicate) for part in fact.walk()):
            raise misuse(verb, "a rule's fact is made of holds, count and knows")
        for part in fact.walk():
            if isinstance(part, Knows | Common) and not game.layout.everyone.issuperset(part.seats or ()):
                raise misuse(verb, f"knows takes seats as numbers from 0 to {game.players - 1}, not {part.seats}")


def names_exist(
    game: Rulebook, where: str, facts: Iterable[Fact], cards: Iterable[tuple[str, str]] = (), depth: int = 3
) -> bool:
    """Warn of a zone or card that isn't in the game. A card with a face may just be left out of this deck."""
    layout = game.layout
    atoms = [part for fact in facts for part in fact.walk() if isinstance(part, AtLeast)]
    for zone, card in [*cards, *(term[:2] for atom in atoms for term in atom.terms)]:
        try:
            sort = layout.zone(zone).sort
            if layout.sort_of.get(card) == sort or (card not in layout.copies and card in game.faces):
                continue
            mistake = (
                f"{card} never lies in {zone}" if card in layout.copies else unknown("card", card, layout.kinds(zone))
            )
        except ValueError as error:
            mistake = str(error)
        warn(RulesWarning(f"in {where}, {mistake}", "unknown name"), stacklevel=depth)
        return False
    return True
