"""The nodes and edges of a state graph in the table's words, and the graph as plain data for other programs."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import networkx as nx

from tablekit.core.cardgame import CardGame, TableState, TableView
from tablekit.core.narration import event_sentence, printed
from tablekit.core.narration import names as card_names
from tablekit.core.protocol import CHANCE, Game, Result, seat_name
from tablekit.core.seating import listing, named
from tablekit.core.table.events import Step
from tablekit.core.table.layout import HIDDEN

Attributes = Mapping[str, Any]


def move_label(game: Game, move: str, names: Sequence[str]) -> str:
    """A move with players' names and printed card names. Off the card table, `p1` in a move may mean anything."""
    if not isinstance(game, CardGame) or not move:
        return move
    verb, *words = move.split()
    if verb == "card" and len(words) == 1:
        return f"{card_names(game, words)} drawn"
    if len(words) > 1 and set(words) == {HIDDEN}:
        return f"{verb} {card_names(game, words)}"
    return named(f"{verb} {', '.join(printed(game, words))}".replace(", /,", " /").rstrip(), names)


def result_of(node: Attributes) -> Result | None:
    shown = node.get("state") or node.get("information_set")
    result: Result | None = getattr(shown, "result", None)
    return result or (Result(node["payoffs"]) if node["payoffs"] else None)


def node_title(node: Attributes, names: Sequence[str], by_winners: bool) -> str:
    """Who moves, or else who has won, if the game goes `by_winners`."""
    turn = node["turn"]
    if turn is not None:
        return "Chance decides" if turn == CHANCE else f"{names[turn]} to move"
    if not (by_winners and node["payoffs"]):
        return "The game ends"
    winners = [name for name, payoff in zip(names, node["payoffs"], strict=True) if payoff]
    return f"{listing(winners) or 'Nobody'} {'win' if len(winners) > 1 else 'wins'}"


def goes_by_winners(graph: nx.DiGraph[Any]) -> bool:
    """Do the endings in this graph say no more than who won? Any other payoffs have to be read as numbers."""
    return all(set(node.get("payoffs", ())) <= {0, 1} for node in graph.nodes.values())


def last_step(parent: Attributes, edge: Attributes, child: Attributes) -> Step | None:
    """The step that an edge stands for, in a game on the card table."""
    if isinstance(parent.get("state"), TableState):
        # A merged position may have been found by another way.
        state = child["state"] if child["state"].before is parent["state"] else parent["state"].after(edge["move"])
        step: Step = state.step
        return step
    view = child.get("information_set")
    return view.steps[-1] if isinstance(view, TableView) else None


def edge_sentences(
    game: Game, parent: Attributes, edge: Attributes, child: Attributes, names: Sequence[str]
) -> list[str]:
    """The move in a sentence, and then each thing that is seen with it."""
    step = last_step(parent, edge, child)
    if step is None or not isinstance(game, CardGame):
        mover = "Chance" if parent["turn"] == CHANCE else names[parent["turn"]]
        return [f"{mover}: {edge['move']}"]
    # Remarks, and the news that a zone is empty or holds no pair, would only bury what is revealed.
    events = [event for event in step.events if event.cards]
    sentences = [game.tell(step)[0], *(event_sentence(game, event) for event in events)]
    return [named(sentence, names).removesuffix(".") for sentence in sentences]


def as_plain_data(graph: nx.DiGraph[int], names: Sequence[str]) -> nx.DiGraph[int]:
    """A copy whose attributes are text, numbers and booleans. An attribute that would be None is left out."""
    game = graph.graph["game"]
    by_winners = goes_by_winners(graph)
    plain = type(graph)()
    plain.graph.update(_without_none(graph.graph | {"game": repr(game)}))
    for number, node in graph.nodes.items():
        turn = node["turn"]
        view = node.get("information_set")
        attributes = node | {
            "label": node_title(node, names, by_winners),
            "turn": "end" if turn is None else seat_name(turn),
            "state": None,
            "history": ", ".join(node["state"].history) if "state" in node else None,
            "information_set": view and view.label,
            "payoffs": None,
        }
        payoffs = {f"payoff_{seat_name(seat)}": float(payoff) for seat, payoff in enumerate(node["payoffs"])}
        plain.add_node(number, **_without_none(attributes), **payoffs)
    for parent, child, edge in graph.edges(data=True):
        probability = edge["probability"]
        attributes = edge | {
            "label": edge_sentences(game, graph.nodes[parent], edge, graph.nodes[child], names)[0],
            "notes": "; ".join(edge["notes"]) if "notes" in edge else None,
            "probability": None if probability is None else float(probability),
            "estimated": not getattr(probability, "exact", True),
        }
        plain.add_edge(parent, child, **_without_none(attributes))
    return plain


def _without_none(attributes: Attributes) -> dict[str, Any]:
    return {name: value for name, value in attributes.items() if value is not None}
