"""How games, states, views and beliefs draw themselves in a notebook."""

from __future__ import annotations

from tablekit.core.cardgame import CardGame
from tablekit.core.protocol import Game, State, View
from tablekit.display import theme
from tablekit.display.table import COMMA, card, table_html
from tablekit.display.tabletop import face_of
from tablekit.display.templating import render
from tablekit.display.theme import escape

LONGEST_OPTION = 40


def html(thing: object) -> str | None:
    """None for a thing that has no picture, so that Jupyter shows its repr."""
    if isinstance(thing, State | View):
        return table_html(thing)
    if isinstance(thing, Game):
        return theme.styled(_box(thing))
    # These load NumPy, which a table doesn't need.
    from tablekit.display.grids import beliefs_of, grid_of
    from tablekit.display.painter import beliefs
    from tablekit.knowledge.beliefs import Belief
    from tablekit.solving.equilibrium.strategies import StrategyTable

    if isinstance(thing, StrategyTable):
        return render("display/templates/strategy.html", table=thing)
    return theme.styled(beliefs(beliefs_of(grid_of(thing)))) if isinstance(thing, Belief) else None


def _box(game: Game) -> str:
    """The title, the options that fit on a line, and every card with its number of copies."""
    options = [f"{name}={value!r}" for name, value in game.options.items()]
    players = "1 player" if game.players == 1 else f"{game.players} players"
    facts = [players, *(o for o in options if len(o) <= LONGEST_OPTION)]
    heading = f'<div class="tk-caption"><b>{escape(game.title)}</b> {escape(", ".join(facts))}</div>'
    if not isinstance(game, CardGame):
        return heading
    faces = COMMA.join(card(face_of(game, kind, copies=n)) for kind, n in game.layout.copies.items())
    return f'{heading}<div class="tk-box tk-own"><span class="tk-cards">{faces}</span></div>'
