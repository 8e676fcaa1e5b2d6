"""The playing cards and the sixteen items of Baba."""

from tablekit.toolkit import Card

RANKS = ("a", "2", "3", "4", "5", "6", "7", "8", "9", "10", "j", "q", "k")
COPIES = 4
KING = "kingu-binbo"
ANGEL = "shugo-tenshi"
REBIRTH = "rinne-tensei"
ICONS = {
    "Zettai Ansei": "shield-halved",
    "Suke Suke": "binoculars",
    "Renzoku Hassha": "forward",
    "Takusan Choudai": "hands-holding",
    "Zeitaku Zanmai": "gift",
    "Rupan Sansei": "mask",
    "Makan Kou Sappou": "bolt",
    "Kingu Binbo": "ghost",
    "Uou Saou": "arrows-left-right",
    "Shiku Hakku": "fire",
    "Kyousei Renkou": "link",
    "Ouke Kanraku": "chess-king",
    "Tenpen Chii": "tornado",
    "Tenchi Souzou": "earth-asia",
    "Rinne Tensei": "recycle",
    "Shugo Tenshi": "dove",
}


def _item(name: str, kanji: str, text: str, *aliases: str, attack: bool = False) -> tuple[str, Card]:
    note, colour = ("attack", "red") if attack else ("", "purple")
    return name.lower().replace(" ", "-"), Card(name, note, text, (kanji, *aliases), colour, icon=ICONS[name])


ITEMS = dict(
    [
        _item("Zettai Ansei", "絶対安性", "Attacks on you fail until your second turn from now."),
        _item(
            "Suke Suke", "透透丸見", "See the hand on your right, and take any card.", "Suke Suke Maru Mie", attack=True
        ),
        _item("Renzoku Hassha", "連続発射", "Take two more actions, which may be draws even in the rush."),
        _item("Takusan Choudai", "沢山頂戴", "Draw two cards blind from a hand of six or more.", attack=True),
        _item("Zeitaku Zanmai", "贅沢三昧", "Draw two items from the pile."),
        _item("Rupan Sansei", "琉犯三世", "The Baba's holder is made known and must hand it to you.", attack=True),
        _item("Makan Kou Sappou", "魔姦光殺砲", "Another player loses one item at random.", attack=True),
        _item("Kingu Binbo", "禁愚凡貧", "While you hold it, none of your items work.", "Kingu Binbou"),
        _item("Uou Saou", "右往左往", "Each player in turn swaps hands with a neighbour."),
        _item("Shiku Hakku", "四苦八苦", "Every 4 and 8 is discarded."),
        _item("Kyousei Renkou", "強性連行", "Name a rank that you hold; every card of it is discarded."),
        _item("Ouke Kanraku", "王家陥落", "Every J, Q and K is discarded."),
        _item("Tenpen Chii", "天変地異", "The largest hand and the smallest change places.", "Tenpen Chi-i"),
        _item("Tenchi Souzou", "天地創造", "All hands are shuffled together and dealt again."),
        _item("Rinne Tensei", "輪廻天性", "If your hand empties, each player gives you a card.", "Rinne Tenshou"),
        _item("Shugo Tenshi", "守護天使", "Discard it to block an attack, if you wish."),
    ]
)
_COURT = {"a": "Ace", "j": "Jack", "q": "Queen", "k": "King"}
FACES = {
    **{rank: Card(rank.upper(), aliases=(_COURT[rank],) if rank in _COURT else (), colour="black") for rank in RANKS},
    "baba": Card("Baba", "", "Whoever is left with it wins.", ("Joker",), "orange", icon="face-grin-tongue-wink"),
    **ITEMS,
}
