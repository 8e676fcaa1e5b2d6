"""Baba in words."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tablekit.games.baba.cards import RANKS
from tablekit.games.reference import ALL_SHOWN, Manual, Point

if TYPE_CHECKING:
    from tablekit.games.baba.rules import Baba

CREDIT = (
    "The Camui♂Gakuen card game; its English rules were translated by GACKT ITALIA. This version, for 3 to 7 "
    "players, is unofficial."
)
ITEMS = {
    "zettai-ansei": "You do nothing else. Attacks on you fail until your second turn from now begins.",
    "suke-suke": "**Attack** on the seat that you draw from: see its hand and `take` one card.",
    "renzoku-hassha": "Take two more actions. They are lost if you go out.",
    "takusan-choudai": "**Attack:** `pick` a seat with six or more cards, and draw two of them blind.",
    "zeitaku-zanmai": "Draw two items from the pile, or as many as are left.",
    "rupan-sansei": "All learn who holds the Baba. If that is another seat, **attack**: the Baba comes to you.",
    "makan-kou-sappou": "**Attack:** `pick` a seat with an item; it discards one at random.",
    "kingu-binbo": "Never used. You can use no item while you hold it. With Shugo Tenshi, you must `discard` both.",
    "uou-saou": "From you going left, each seat says `left` or `right` and swaps hands with that neighbour.",
    "shiku-hakku": "Everyone discards every 4 and 8.",
    "kyousei-renkou": "`name` a rank that you hold; everyone discards it.",
    "ouke-kanraku": "Everyone discards every J, Q and K.",
    "tenpen-chii": "`swap pA pB`: a seat with the most cards and one with the fewest exchange hands.",
    "tenchi-souzou": "All hands are shuffled together and dealt round, from your left.",
    "rinne-tensei": "Never used. When your hand is empty, each other seat must `give` you a card, and you play on. "
    "Also spelt Rinne Tenshou.",
    "shugo-tenshi": "Never used. You may discard it to `block` an attack, unless you hold Kingu Binbo.",
}
ROTATE = "You say `left` or `right`, and every hand moves one seat that way."
OPTIONS = {
    "ranks": "A list of ranks, with four cards of each.",
    "items": "A list of items, none twice.",
    "items_each": "The items dealt to each seat; 0 gives the plain game.",
    "min_hand": "A deal stands if every seat keeps this many cards. A value that no deal meets is refused.",
    "rush_below": "The rush starts when a hand has fewer cards than this.",
    "uou_saou": 'With `"each"`, every seat swaps in turn. With `"rotate"`, the user moves all hands one seat round.',
}
POINTS = (
    Point("ruling", "Discards", "Every discard is face up."),
    Point("ruling", "Deal", "When the cards don't divide evenly, the lowest seats get the extra ones."),
    Point("ruling", "Kingu Binbo", "Discarding it with Shugo Tenshi is your only legal action when you hold both."),
    Point("ruling", "Items", "An item with no target, or nothing to act on, is just spent."),
    Point("ruling", "Pairs", "All seats discard their pairs after every action."),
    Point("ruling", "Going out", "A seat whose hand is empty discards all its items."),
    Point("ruling", "Rinne Tensei", "Rebirth is not optional, and no item but Kingu Binbo prevents it."),
    Point("ruling", "Rush", "It comes once a game."),
    Point("ruling", "Rush", "Items frozen by Kingu Binbo don't keep it going."),
    Point("ruling", "Attacks", "Of the rulebook's eight attacks, only the four on another seat can be stopped."),
    Point("ruling", "Zettai Ansei", "Its shield lasts until the start of your second turn from now."),
    Point("ruling", "Suke Suke", "Its target is the seat that you would draw from."),
    Point("ruling", "Renzoku Hassha", "Its two actions may be draws, even in the rush."),
    Point("ruling", "Takusan Choudai", "Pairs are discarded after both draws, not between them."),
    Point("ruling", "Rupan Sansei", "Everyone learns who holds the Baba, even if the attack then fails."),
    Point("ruling", "Uou Saou", "The seats speak one at a time, and each swap is made at once."),
    Point("ruling", "Kyousei Renkou", "You name a rank in your own hand, never the Baba. With none, it is spent."),
    Point("ruling", "Tenpen Chii", "You choose among tied seats. If all are level, the item is spent."),
    Point("ruling", "Tenchi Souzou", "Its deal stands however small the hands become."),
    Point("ruling", "Shugo Tenshi", "Blocking is optional."),
    ALL_SHOWN,
)


def manual(game: Baba) -> Manual:
    rules = {
        "Aim": "Old Maid turned round: be the last seat in, and so the one left with the Baba.",
        "Set-up": f"All {len(game.deck)} cards are dealt and pairs are discarded; of three alike, one stays. The deal "
        f"is repeated until every seat keeps at least {game.min_hand}. Secret items are dealt, {game.items_each} to "
        "each seat; they are not part of a hand. The first seat is drawn.",
        "A turn": "Turns go left. Take one action: `draw` a blind card from the nearest seat on your right that is "
        "still in, or `use ITEM`, or `pass` if you can do nothing else. Then pairs are discarded, and a seat with an "
        "empty hand is out.",
        "The rush": f"It starts when a turn ends with some seat under {game.rush_below} cards. Nobody may draw until "
        "a turn ends with no seat able to use an item or owing a `discard`.",
        "Attacks": "A target that holds any item answers `allow` or `block`, so being asked gives nothing away.",
    }
    cards = dict.fromkeys(RANKS, "Leaves in pairs.") | ITEMS
    if game.uou_saou == "rotate":
        cards["uou-saou"] = ROTATE
    return Manual(CREDIT, rules, cards, OPTIONS, POINTS)
