"""The one Jinja2 environment, from which every screen makes its HTML.

A screen keeps its templates, style sheet and script beside its code, and names each by its path from the top of the
package, as in ``render("ui/viewer/viewer.html", frame=frame)``. Escaping is always on, so a user's text stays text,
and a name that a template misspells is an error. Every template can call ``icon`` and ``seat_colour``.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from jinja2 import Environment, FunctionLoader, StrictUndefined
from markupsafe import Markup

from tablekit.core.errors import unknown
from tablekit.display.theme import seat_colour

SCRIPTS = [f"display/static/{name}.js" for name in ("patch", "picker", "fit", "motion", "pacing", "surface")]
STYLE_SHEETS = [f"display/static/{name}.css" for name in ("base", "cards", "table", "beliefs", "screen")]


class IconShape(NamedTuple):
    """The outline of an icon, as an SVG path in a box that is 512 high."""

    width: int
    path: str


@cache
def asset(path: str) -> str:
    """The text of a template, style sheet or script, by its path from the top of the package."""
    return files("tablekit").joinpath(path).read_text(encoding="utf-8")


def script(*more: str) -> str:
    """The script that every screen runs, which defines ``mount``, followed by the screen's own."""
    return "\n".join(asset(path) for path in (*SCRIPTS, *more))


def stylesheet(*more: str) -> str:
    """The styles that every screen shares, followed by the screen's own."""
    return "\n".join(asset(path) for path in (*STYLE_SHEETS, *more))


def styled(body: Markup, *sheets: str) -> Markup:
    """HTML that brings its own styles, for a cell's output: the shared ones, and any further sheets."""
    css = re.sub(r"/\*.*?\*/", "", stylesheet(*sheets), flags=re.DOTALL)
    return macro("display/templates/table.html", "styled")(Markup(" ".join(css.split())), body)


def render(template: str, /, **values: object) -> Markup:
    """Fill in a template. The result is `Markup`, which another template takes in without escaping it again."""
    return Markup(_environment.get_template(template).render(values))


@cache
def macro(template: str, name: str) -> Callable[..., Markup]:
    """One macro of a template as a function, so that a file can hold many small pieces of HTML."""
    found: Callable[..., Markup] = getattr(_environment.get_template(template).module, name)
    return found


@cache
def icon_shape(name: str) -> IconShape:
    """The solid icon of this name in Font Awesome Free, such as "crown"."""
    import faicons  # It reads every icon as it loads, which a screen without any needn't wait for.

    icons = faicons.metadata()  # type: ignore[no-untyped-call]
    if name not in icons:
        raise ValueError(unknown("icon", name, icons))
    styles = icons[name]["svg"]
    drawn = styles.get("solid") or styles["brands"]
    return IconShape(drawn["width"], drawn["path"])


def icon(name: str) -> Markup:
    """An icon as inline SVG, in the size and colour of the text around it. A screen reader skips it."""
    return macro("display/templates/icon.html", "icon")(icon_shape(name))


_environment = Environment(
    loader=FunctionLoader(asset),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_environment.globals.update(icon=icon, seat_colour=seat_colour)
