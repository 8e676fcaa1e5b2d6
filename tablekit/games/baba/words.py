"""Baba in words: what the screens say, and its rules card."""

from __future__ import annotations

from tablekit.games.baba.cards import FACES, KING, RANKS, REBIRTH
from tablekit.games.baba.settings import BabaSettings
from tablekit.games.published import ALL_SHOWN, Manual, Point
from tablekit.toolkit import TableView, latest, others

PHRASES = {
    "items": "The items are dealt: {cards}",
    "draw": "{mover} draws from the right",
    "use": "{mover} uses {0}",
    "pass": "{mover} passes",
    "discard": "{mover} discards Kingu Binbo and Shugo Tenshi",
    "pick": "{mover} picks {0}",
    "take": "{mover} takes {card} from the hand on the right",
    "give": "{mover} gives {card}",
    "name": "{mover} names {card}",
    "left": "{mover} says left",
    "right": "{mover} says right",
    "swap": "{mover} makes {0} and {1} swap hands",
    "allow": "{mover} allows the attack",
    "block": "{mover} blocks with Shugo Tenshi",
}
ENDING_RULES = {
    "last in": "the last player with cards wins, and the Baba never pairs, so its holder can't go out",
}
EFFECTS = {
    "draw": "Take a blind card from the hand on your right. If it makes a pair, both leave.",
    "use": "Spend one item for its effect.",
    "pass": "Do nothing this turn.",
    "discard": "Both items leave, and you can use items again.",
    "allow": "Let the attack happen.",
    "block": "Spend Shugo Tenshi to stop the attack.",
}
REFUSALS = {
    "pick": "this item can't be aimed at that seat",
    "swap": "name a seat with the most cards, then one with the fewest",
}
PROMPTS = {
    "pass": "Only items may be played now (the rush), and you can use none: pass.",
    "use": "Only items may be played now (the rush), so use one of yours.",
    "discard": "You hold both Kingu Binbo and Shugo Tenshi, so this turn you must discard them.",
    "take": "{used} Choose one card to take from {right}'s hand; a card that makes a pair leaves with it.",
    "pick takusan-choudai": "{used} Pick a player with six or more cards: you will draw two of them blind.",
    "pick makan-kou-sappou": "{used} Pick a player, who will lose one item at random.",
    "name": "{used} Name one card of yours: everyone, you too, discards all cards of its rank.",
    "swap": "{used} Name a player with the most cards, then one with the fewest: they swap hands.",
    "left each": "{used} Swap your whole hand with {left} (left) or {right} (right).",
    "left rotate": "{used} Every hand moves one seat: yours to {left} (left) or to {right} (right).",
    "allow": "{used} It attacks you: “{text}” You have no working item that blocks it.",
    "block": "{used} It attacks you: “{text}” You may block it with Shugo Tenshi.",
}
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


def aim(game: BabaSettings, view: TableView) -> str:
    if view.seat is not None and view.seat not in view.board["playing"]:
        return "You are out. The last player with cards, who holds the Baba, wins."
    has = view.seat is not None and "baba" in view.cards(f"hand:p{view.seat}")
    baba = "You hold the Baba, which never pairs: keep it." if has else "Get the Baba, which never pairs."
    return f"Old Maid in reverse: be the last with cards. Pairs leave your hand, and with none you are out. {baba}"


def prompt(game: BabaSettings, view: TableView) -> str:
    assert view.seat is not None
    verbs = [move.split()[0] for move in view.moves()]
    rivals = others(view.seat, view.board["playing"])
    verb = verbs[0]
    left = f"p{rivals[0]}"
    right = f"p{rivals[-1]}"
    if verb == "draw":
        return f"Your turn: draw one card blind from {right}{', or use one item' if 'use' in verbs else ''}."
    if verb == "give":
        shed = [event for step in view.steps for event in step.events if event.kind == "shed"]
        reborn = next(game.layout.zones[event.subject].owner for event in shed if REBIRTH in event.cards)
        return f"p{reborn} ran out of cards, but had Rinne Tensei. Choose one card to give p{reborn}."
    if verb in ("pass", "use", "discard"):
        return PROMPTS[verb]
    user, item = latest(view, "use")
    used = f"{'You' if user == f'p{view.seat}' else user} used {FACES[item].name}."
    verb = "block" if "block" in verbs else verb
    asked = PROMPTS[{"pick": f"pick {item}", "left": f"left {game.uou_saou}"}.get(verb, verb)]
    return asked.format(used=used, left=left, right=right, text=FACES[item].text)


def warning(game: BabaSettings, view: TableView, move: str) -> str:
    """For a move that discards the mover's whole hand, or may do so when another move was open."""
    hand = set(view.cards(f"hand:p{view.seat}"))
    items = view.cards(f"items:p{view.seat}")
    if "baba" in hand or (REBIRTH in items and KING not in items):
        return ""
    purged = {"use shiku-hakku": {"4", "8"}, "use ouke-kanraku": {"j", "q", "k"}}.get(move, set())
    if hand <= purged or (move == "use kyousei-renkou" and len(hand) == 1):
        return "This discards all the cards that you have left, and you will be out."
    if {f"take {card}" for card in hand} == {move}:
        return "This pairs your last card, and you will be out."
    drawn = {"draw": 1, "use takusan-choudai": 2}.get(move, 0)
    if len(hand) <= drawn and len(view.moves()) > 1:
        return "If what you draw pairs all that you have left, you will be out."
    return ""


def manual(game: BabaSettings) -> Manual:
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
