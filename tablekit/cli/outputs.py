"""The plots and tables that commands write. Each is checked before the long work, and replaces only its own kind."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tablekit._util import files
from tablekit._util.text import as_csv

PLOT_MARK = "<!-- tablekit plot -->\n"
"""How a page that we may replace begins. Plotly's own opening differs by version, and is on users' own figures too."""


def check_plot(path: Path | None, inputs: Sequence[files.File], other_output: Path | None) -> None:
    if path and other_output and path.resolve() == other_output.resolve():
        raise ValueError(f"{path} is named for two outputs: give the plot a name of its own")
    if path:
        files.output(path, "plot", [PLOT_MARK.encode()], inputs)


def write_plot(figure: Any, path: Path) -> None:
    from tablekit.display.theme import CONFIG

    files.write(path, PLOT_MARK + figure.to_html(config=CONFIG, include_plotlyjs=True))
    print(f"Wrote {path}")


def check_table(path: Path | None, inputs: Sequence[files.File]) -> None:
    if path:
        files.output(path, "table", [b"game,seat,bot,", b"rules,game,seat,bot,"], inputs)


def write_table(rows: Sequence[dict[str, Any]], path: Path) -> None:
    columns = list(dict.fromkeys(key for row in rows for key in row))
    files.write(path, as_csv(columns, rows))
    print(f"Wrote {path}")
