"""Beliefs stay sharp late in a long game."""

from itertools import permutations
from math import prod

import pytest
from playouts import playout

import tablekit as tk

RANKS = [*"23456789", "t", "j", "q", "k", "a"]
DECK = [suit + rank for suit in "cdhs" for rank in RANKS]


class Hearts(tk.CardGame):
    players = 4

    def zones(self):
        return [tk.Zone("deck", DECK), tk.Zone("hand:*", seen_by="owner"), tk.Zone("played", seen_by="all")]

    def rules(self, t):
        hands = [f"hand:p{seat}" for seat in self.seats]
        yield t.deal("deck", dict.fromkeys(hands, 13))
        return self.trick, t.find("c2", hands), (0, 0, 0, 0)

    def trick(self, t, leader, points):
        played = {}
        for seat in [(leader + n) % 4 for n in range(4)]:
            hand = f"hand:p{seat}"
            suit = [card for card in DECK if not played or card[0] == played[leader][0]]
            follow = tk.Offer("play", hand, but=[card for card in DECK if card not in suit])
            _, played[seat] = yield t.choose(seat, follow, tk.Offer("play", hand, when=tk.count(hand, suit) == 0))
            t.move(played[seat], hand, "played")
        winner = max(played, key=lambda seat: (played[seat][0] == played[leader][0], DECK.index(played[seat])))
        penalty = sum(13 if card == "sq" else card[0] == "h" for card in played.values())
        points = tuple(mine - penalty * (seat == winner) for seat, mine in enumerate(points))
        return (self.trick, winner, points) if t.size("hand:p0") else t.pay(points)


def last_cards(state):
    """Every way that the last four cards can lie, with its probability under even play."""
    hands, ways = [hand.split() for hand in state.history[0].removeprefix("deal").split("/")], {}
    left = [state.cards(f"hand:p{seat}")[0] for seat in range(4)]
    for cards in permutations(left):
        dealt = [
            [new if card == old else card for card in hand] for hand, old, new in zip(hands, left, cards, strict=True)
        ]
        try:
            other = state.game.reach(["deal " + " / ".join(map(" ".join, dealt)), *state.history[1:]])
        except tk.IllegalMove:
            continue
        if other.view(None) == state.view(None):
            ways[cards] = prod(1 / len(after.before.moves()) for after in other.line()[1:])
    return {cards: p / sum(ways.values()) for cards, p in ways.items()}


@pytest.mark.parametrize("seed", range(2))
def test_hearts_is_exact_at_the_last_trick(seed):
    state = playout(Hearts(), seed)[-5]
    belief, ways = tk.belief(state.view(None)), last_cards(state)
    assert belief.exact
    assert tk.belief(state.view(0)).exact
    for zone, card, probability, _ in belief.cells():
        assert probability == pytest.approx(sum(p for cards, p in ways.items() if cards[int(zone[-1])] == card))


def test_seven_player_jinrou_is_exact_just_before_its_end():
    belief = tk.belief(playout(tk.game("jinrou", players=7), 8)[-2].view(None))
    assert belief.exact
    assert belief.probability("p6 is lazy") == pytest.approx(0.124884, abs=1e-6)
