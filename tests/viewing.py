"""Using a viewer as its page does, with no browser."""

import re
from html import unescape

import tablekit as tk

NAMES = ["Aki", "Ben", "Chiyo"]
DECK = ["president", "criminal", "alien", "lady", "lady", "library", "talent", "health", "class"]
GAME = tk.game("embalming", players=3, deck=DECK)
DEAL = "deal lady library president / alien criminal talent / class health lady"
OTHER_DEAL = "deal lady library president / class health lady / alien criminal talent"


def short_game(*moves):
    return tk.Replay.from_moves(GAME, moves or [DEAL, "embalm lady", "embalm alien", "suspect p0 class"], names=NAMES)


def settle(viewer):
    viewer._controller.wait()


def html(viewer):
    settle(viewer)
    return str(viewer._surface.value)


def sent(viewer):
    """All that the browser holds."""
    held = [html(viewer), viewer._repr_mimebundle_()["text/html"], repr(viewer), str(viewer.get_state())]
    return re.sub(r"[0-9a-f-]{32,36}", "", "\n".join(held))


def words(markup):
    return " ".join(unescape(re.sub("<.*?>", " ", markup, flags=re.DOTALL)).split())


def text(viewer):
    return words(html(viewer))


def send(viewer, click=None, **event):
    settle(viewer)
    viewer._surface.receive(event if click is None else {"click": click, **event})


def click(viewer, start):
    """Click the button or link that sends this, or whose words start with it."""
    for spot, label in re.findall('data-click="([^"]*)"[^>]*>(?:<span>)?([^<]*)', html(viewer)):
        if unescape(spot) == start or unescape(label).startswith(start):
            return send(viewer, unescape(spot))
    raise AssertionError(f"nothing to click for {start!r} in {text(viewer)}")


def fill(viewer, label, value):
    """Change the last field with this label."""
    send(viewer, re.findall(f'data-change="([^"]*)"[^>]* aria-label="{label}"', html(viewer))[-1], value=value)


def choose(viewer, label, option):
    """Choose an option in the last list with this label."""
    options = re.findall(f'aria-label="{label}">(<option.*?)</select>', html(viewer))[-1]
    fill(viewer, label, re.search(f'<option value="(\\d+)"[^>]*>{option}<', unescape(options))[1])


def ask(viewer, question):
    send(viewer, "ask", fields={"query": question})
