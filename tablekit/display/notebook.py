"""How games, states, views, beliefs and reasons draw themselves as the output of a notebook's cell."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from markdown_it import MarkdownIt
from markupsafe import Markup

from tablekit.core.cardgame import CardGame
from tablekit.core.protocol import CHANCE, Game, State, View
from tablekit.core.seating import named
from tablekit.core.seats import player_names
from tablekit.display import painter, templating
from tablekit.display.faces import face_of
from tablekit.display.tabletop import sentences, table_of
from tablekit.games.reference import MARKS, RulesCard

LONGEST_OPTION = 40


def html(thing: object) -> str | None:
    """The thing's picture with its styles, or None if it has none, so that Jupyter shows its repr."""
    if isinstance(thing, State | View):
        return table_html(thing)
    if isinstance(thing, Game):
        return templating.styled(_box(thing))
    if isinstance(thing, RulesCard):
        return _rules_card(thing)
    # These load NumPy, which a table doesn't need.
    from tablekit.analysis.review.reviews import Review
    from tablekit.display.grids import beliefs_of, grid_of
    from tablekit.knowledge.beliefs import Belief
    from tablekit.knowledge.proof.reasons import Why
    from tablekit.solving.equilibrium.strategies import StrategyTable

    if isinstance(thing, Why):
        return templating.render("display/templates/reason.html", why=thing)
    if isinstance(thing, Review):
        players = [thing.report(seat) for seat in thing.seats]
        return templating.render(
            "display/templates/review.html", players=players, basis=thing.basis, folds=thing.details
        )
    if isinstance(thing, StrategyTable):
        return templating.render("display/templates/strategy.html", table=thing)
    return templating.styled(painter.beliefs(beliefs_of(grid_of(thing)))) if isinstance(thing, Belief) else None


def table_html(
    shown: State | View,
    names: Sequence[str] | None = None,
    *,
    before: State | View | None = None,
    near: int | None = None,
    caption: bool = True,
    styled: bool = True,
) -> Markup:
    """A state with all cards open, or a view with nothing that its seat didn't see.

    The caption says whose view it is and what just happened. Inside a screen, the table needs no styles of its own.
    """
    names = player_names(shown.game, names)
    body = painter.table(table_of(shown, names, before=before, near=near))
    if caption:
        whose = "All cards open."
        if isinstance(shown, View):
            whose = f"As {'a spectator' if shown.seat is None else names[shown.seat]} sees it."
        told = " ".join(sentences(shown, names)) or ("Chance moves next." if shown.turn == CHANCE else "")
        result = getattr(shown, "result", None)
        ending = named(result.reason, names) if result else ""
        body = templating.macro(painter.TABLE, "captioned")(body, whose, told, ending)
    return templating.styled(body) if styled else body


def _box(game: Game) -> Markup:
    """The title, the options that fit on a line, and every card with its number of copies."""
    options = [f"{name}={value!r}" for name, value in game.options.items()]
    players = "1 player" if game.players == 1 else f"{game.players} players"
    facts = [players, *(option for option in options if len(option) <= LONGEST_OPTION)]
    if not isinstance(game, CardGame):
        return painter.box(game.title, facts, ())
    layout = game.layout
    copies = {card: 1 if layout.sort_of[card] in layout.dice else n for card, n in layout.copies.items()}
    return painter.box(game.title, facts, [face_of(game, card, copies=n) for card, n in copies.items()])


def _rules_card(card: RulesCard) -> Markup:
    """Its Markdown, in which only these few constructs count, so that any tag in a user's game stays text."""
    markdown = MarkdownIt("zero").enable(["backticks", "emphasis", "escape", "heading", "table"])
    tokens = markdown.parse(str(card))
    classes = {f"[{mark}]": f"tk-mark-{mark}" for mark in MARKS}
    for token in tokens:
        if token.type.startswith("heading"):  # a real heading would show in JupyterLab's table of contents
            token.attrs = {"class": f"tk-{token.tag}"} if token.nesting > 0 else {}
            token.tag = "p"
        for opening, text in pairwise(token.children or ()):
            if opening.type == "strong_open" and text.content in classes:
                opening.attrSet("class", classes[text.content])
    page = Markup(markdown.renderer.render(tokens, markdown.options, {}))
    return templating.render("display/templates/rules_card.html", page=page)
