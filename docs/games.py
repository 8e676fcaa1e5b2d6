"""Rewrites the rules cards in games.md from the games themselves: `python docs/games.py`."""

from pathlib import Path

import tablekit as tk

PAGE = Path(__file__).with_suffix(".md")
MARKER = "<!-- What follows is written by `python docs/games.py`. -->\n"


def page() -> str:
    head = PAGE.read_text(encoding="utf-8").partition(MARKER)[0]
    cards = [tk.rules_card(tk.game(name)) for name in ("embalming", "jinrou", "baba")]
    return head + MARKER + "".join(f"\n{card}\n" for card in cards)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
