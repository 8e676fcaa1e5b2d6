"""The parts of the playing table, as HTML. Only a finished game is drawn from its state."""

from __future__ import annotations

from collections.abc import Sequence

from tablekit.controllers.sitting import Sitting
from tablekit.core.events import move_sentence
from tablekit.core.layout import HIDDEN
from tablekit.core.protocol import State, View
from tablekit.core.state import TableState
from tablekit.core.view import TableView
from tablekit.drawing import theme
from tablekit.drawing.diagram import number, view_of
from tablekit.drawing.picker import Picker
from tablekit.drawing.table import table_html
from tablekit.drawing.theme import escape, named
from tablekit.figures.heatmap import Square, grid_of, percent
from tablekit.knowledge.beliefs import belief

SAMPLES = 3200


def table(sitting: Sitting, names: Sequence[str], picker: Picker | None, prompt: str, controls: str, tools: str) -> str:
    """`prompt` is text; `controls` and `tools` are HTML."""
    over = sitting.state.turn is None
    shown = sitting.state if over else sitting.view
    drawn = ""
    if shown is not None:
        unread = min(sitting.unread(), len(sitting.line) - 1)
        earlier = None if over or not sitting.decisions else view_of(sitting.line[-1 - unread], sitting.holder)
        offered, chosen = (picker.offered, picker.chosen) if picker else ((), ())
        drawn = table_html(shown, names, before=earlier, offered=offered, chosen=chosen, caption=False, styled=False)
    tray = picker.html(names) if picker else f'<div class="tk-tray">{controls}</div>'
    result = sitting.state.result
    reason = f'<div class="tk-caption">{escape(named(result.reason, names))}</div>' if result else ""
    covered = " tk-cover" * (sitting.holder is None and sitting.state.turn in sitting.people)
    side = _log(shown, names, sitting.unread()) + (_card_texts(shown) if isinstance(shown, TableView) else "")
    return (
        f"<style>{theme.asset('picker.css')}{theme.asset('playing.css')}</style>"
        f'<div class="tk-play{covered}"><div class="tk-board">{drawn}'
        f'<div class="tk-ask"><div class="tk-prompt" role="status">{escape(prompt)}</div>{reason}{tray}</div></div>'
        f'<div class="tk-side"><div class="tk-tray tk-tools">{tools}</div>{side}</div></div>'
    )


def _log(shown: State | View | None, names: Sequence[str], unread: int) -> str:
    """Every step as it was seen, with those since the holder's last move marked."""
    if not isinstance(shown, TableState | TableView):
        return ""
    steps = shown.steps
    lines = [
        f'<li class="{"tk-unread" * (len(steps) - at < unread)}"{" aria-current" * (at == len(steps))}>'
        f"{escape(named(' '.join(shown.game.tell(step)), names))}</li>"
        for at, step in enumerate(steps, 1)
    ]
    return f'<ol class="tk-scroll tk-log">{"".join(lines)}</ol>'


def _card_texts(view: TableView) -> str:
    game = view.game
    own = [zone.name for zone in game.layout.zones.values() if view.seat is not None and zone.owner == view.seat]
    private = [zone for zone in own if None not in game.layout.viewers[zone] and view.seat in game.layout.viewers[zone]]
    faces = [game.card(card) for card in dict.fromkeys(c for zone in private for c in view.cards(zone) if c != HIDDEN)]
    lines = [f"<div><b>{escape(face.name)}</b> {escape(face.text)}</div>" for face in faces if face.text]
    return f'<div class="tk-texts">{"".join(lines)}</div>'


def verdict(state: State, names: Sequence[str]) -> str:
    """Who won; and where there is more to it than winning, the payoffs."""
    winners = [names[seat] for seat in state.winners]
    who = " and ".join(filter(None, [", ".join(winners[:-1]), *winners[-1:]])) or "Nobody"
    paid = ", ".join(f"{name} {number(payoff)}" for name, payoff in zip(names, state.payoffs, strict=True))
    return f"{who} win{'s' * (len(winners) < 2)}." + ("" if set(state.payoffs) <= {0, 1} else f" Payoffs: {paid}.")


def note(text: str) -> str:
    return f'<div class="tk-notice">{escape(text)}</div>'


def hint(view: View, move: str, names: Sequence[str]) -> str:
    if isinstance(view, TableView) and view.seat is not None:
        move = named(move_sentence(view.game, view.seat, move), names)
    return note(f"Hint: {move} (That is what the search bot would do, seeing only what you see. It can be wrong.)")


def beliefs(view: View, names: Sequence[str]) -> str:
    grid = grid_of(belief(view, samples=SAMPLES), names)
    tables = []
    for block in grid.blocks:
        head = "".join(f"<th>{escape(column)}</th>" for column in block.columns)
        rows = "".join(
            f"<tr><th>{escape(name)}</th>{''.join(map(_square, squares))}</tr>"
            for name, squares in zip(block.rows, block.squares, strict=True)
        )
        tables += [f"<table><tr><th></th>{head}</tr>{rows}</table>"] * bool(rows)
    key = "“yes” and “no” are proved. ~ is sampled: point at it for its interval. ? is not yet proved possible."
    model = "A chance is for at least one copy, if every seat picks evenly among its legal moves."
    return f'<div class="tk-beliefs"><b>{escape(grid.title)}</b>{"".join(tables)}<i>{key} {model}</i></div>'


def _square(square: Square) -> str:
    _, p, status = square
    if status in ("certain", "impossible"):
        return f'<td class="tk-{status}">{"yes" if status == "certain" else "no"}</td>'
    text = "&lt;1%" if p < 0.005 else "&gt;99%" if p >= 0.995 else f"{p:.0%}"
    text = "~" * (not p.exact) + text + "?" * (status == "undecided")
    return f'<td style="background:rgba(86, 180, 233, {0.1 + 0.6 * p:.2f})" title="{escape(percent(p))}">{text}</td>'


def still(state: State, names: Sequence[str]) -> str:
    view = view_of(state, None)
    drawn = table_html(view, names, caption=False, styled=False) if view else ""
    return f'{drawn}<div class="tk-caption"><b>{escape(state.game.title)}</b> <i>Run this cell to play.</i></div>'
