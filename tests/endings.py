"""Small games and states for the tests of graphs, outcomes and the solver."""

from fractions import Fraction

from playouts import playout

import tablekit as tk


def baba_ending():
    """Two seats without items are left, and the one with a single card is about to draw from the other's two."""
    game = tk.game("baba", players=3, ranks=["a", "2", "3"], items_each=0, min_hand=1, rush_below=0)
    for seed in range(100):
        for state in playout(game, seed):
            sizes = {seat: len(state.cards(f"hand:p{seat}")) for seat in game.seats}
            if sizes.get(state.turn) == 1 and sorted(sizes.values()) == [0, 1, 2]:
                return state
    raise AssertionError("no game came to the ending")


class Ruin(tk.CardGame):
    """p0 stakes one chip at a time, winning two tosses in five, until it has none or `goal`. It may also wait."""

    def __init__(self, goal=4):
        super().__init__(2, goal=goal)

    def zones(self):
        return []

    def rules(self, t):
        return self.turn, 2

    def turn(self, t, chips):
        if chips in (0, self.options["goal"]):
            return t.win([0 if chips else 1])
        if (yield t.choose(0, "stake", "wait")) == ("stake",):
            toss = yield t.lot("toss", {"won": Fraction(2, 5), "lost": Fraction(3, 5)})
            chips += 1 if toss == "won" else -1
        return self.turn, chips


class Endless(Ruin):
    """No position recurs, and play never ends."""

    def turn(self, t, chips):
        yield t.choose(0, "wait")
        return self.turn, chips + 1
