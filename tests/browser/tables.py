"""Games to show in a plain page, and a page that plays one with no kernel between them."""

from functools import cache
from random import Random

import tablekit as tk
from tablekit.display import painter
from tablekit.display.events import parse_event

NAMES = ["Aki", "Ben", "Mary Ann", "Dan", "Eri", "Fumiko", "Greedy G", "Hal", "Ivo", "Trained J", "Kai", "Lee"]


class Dice(tk.CardGame):
    """Bid no more dice of a face than there are."""

    players = 3

    def zones(self):
        return [tk.Zone("cup:*", seen_by="owner", dice=range(1, 7))]

    def rules(self, t):
        yield t.roll({f"cup:p{seat}": 3 for seat in self.seats})
        for seat in self.seats:
            yield t.choose(seat, "doubt", *(f"bid {n} {face}" for n in range(1 + seat, 7) for face in range(1, 7)))
        return t.win([0])


def largest(name):
    for players in range(10, 1, -1):
        try:
            return tk.game(name, players=players)
        except ValueError:
            continue
    return tk.game(name)


@cache
def played(game, seed=2):
    """Of a few random games the longest, as who made which move. Each verb is as likely as any other."""
    games = []
    for rng in map(Random, range(seed, seed + 3)):
        state = game.start()
        made = []
        while state.turn is not None:
            if state.turn == tk.CHANCE:
                move = state.roll(rng)
            else:
                verb = rng.choice(sorted({move.split()[0] for move in state.moves()}))
                move = rng.choice([move for move in state.moves() if move.split()[0] == verb])
            made.append((state.turn, move))
            state = state.after(move)
        games.append(made)
    return max(games, key=len)


def show(page, html):
    page.evaluate("(html) => show(html)", html)


def relay(page, hot_seat):
    """Hand the page's events to the game, let the bots answer, and show the result. Gives the events."""
    events = page.evaluate("sent.splice(0)")
    for event in events:
        hot_seat.act(parse_event(event))
        hot_seat.wait()
    if events or not page.locator(".tk-screen").count():
        show(page, painter.screen(hot_seat.frame()))
    return events
