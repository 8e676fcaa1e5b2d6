"""The playing cards and the sixteen items of Baba."""

from tablekit.toolkit import Card

RANKS = ("a", "2", "3", "4", "5", "6", "7", "8", "9", "10", "j", "q", "k")
COPIES = 4
KING, ANGEL, REBIRTH = "kingu-binbo", "shugo-tenshi", "rinne-tensei"


def _item(name: str, text: str, *aliases: str, attack: bool = False) -> tuple[str, Card]:
    return name.lower().replace(" ", "-"), Card(name, "attack" if attack else "", text, aliases)


ITEMS = dict(
    [
        _item("Zettai Ansei", "Skip your action; attacks on you fail until your second turn from now."),
        _item("Suke Suke", "See the hand on your right and take the card that you want.", attack=True),
        _item("Renzoku Hassha", "Take two more actions, which may be draws even in the rush."),
        _item("Takusan Choudai", "Draw two cards blind from a hand of six or more.", attack=True),
        _item("Zeitaku Zanmai", "Draw two items from the pile."),
        _item("Rupan Sansei", "The Baba's holder is made known and must hand it to you.", attack=True),
        _item("Makan Kou Sappou", "Another player loses one item at random.", attack=True),
        _item("Kingu Binbo", "While you hold it you can use no item. It leaves with Shugo Tenshi."),
        _item("Uou Saou", "Each player in turn swaps hands with a neighbour."),
        _item("Shiku Hakku", "Every 4 and 8 is discarded."),
        _item("Kyousei Renkou", "Name a rank that you hold; every card of it is discarded."),
        _item("Ouke Kanraku", "Every J, Q and K is discarded."),
        _item("Tenpen Chii", "The largest hand and the smallest change places."),
        _item("Tenchi Souzou", "All hands are shuffled together and dealt again."),
        _item(
            "Rinne Tensei", "When your hand is empty, each player gives you a card and you play on.", "Rinne Tenshou"
        ),
        _item("Shugo Tenshi", "Discard it to block an attack, if you wish."),
    ]
)
_COURT = {"a": "Ace", "j": "Jack", "q": "Queen", "k": "King"}
FACES = {
    **{rank: Card(rank.upper(), aliases=(_COURT[rank],) if rank in _COURT else ()) for rank in RANKS},
    "baba": Card("Baba", "", "Whoever is left with it wins.", ("Joker",)),
    **ITEMS,
}
