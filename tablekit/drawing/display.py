"""How games, states, views and beliefs draw themselves in a notebook."""

from __future__ import annotations

from tablekit.core.cardgame import CardGame
from tablekit.core.protocol import Game, State, View
from tablekit.drawing import cards, theme
from tablekit.drawing.table import table_html
from tablekit.drawing.theme import escape

LONGEST_OPTION = 40


def html(thing: object) -> str | None:
    """None for a thing that has no picture, so that Jupyter shows its repr."""
    if isinstance(thing, State | View):
        return table_html(thing)
    if isinstance(thing, Game):
        return theme.styled(_box(thing))
    from tablekit.figures import heatmap
    from tablekit.knowledge.beliefs import Belief

    return theme.styled(heatmap.grid_html(heatmap.grid_of(thing))) if isinstance(thing, Belief) else None


def _box(game: Game) -> str:
    """The title, the options that fit on a line, and every card with its number of copies."""
    options = [f"{name}={value!r}" for name, value in game.options.items()]
    facts = [f"{game.players} player{'s' * (game.players != 1)}", *(o for o in options if len(o) <= LONGEST_OPTION)]
    heading = f'<div class="tk-caption"><b>{escape(game.title)}</b> {escape(", ".join(facts))}</div>'
    if not isinstance(game, CardGame):
        return heading
    faces = cards.COMMA.join(cards.face(game, card, n=n) for card, n in game.layout.copies.items())
    return f'{heading}<div class="tk-box"><span class="tk-cards">{faces}</span></div>'
