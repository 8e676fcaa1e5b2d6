"""Embalming Girl in words: what the screens say, and its rules card."""

from __future__ import annotations

from tablekit.games.embalming.cards import STUDENTS
from tablekit.games.embalming.settings import EmbalmingSettings
from tablekit.games.published import ALL_SHOWN, Manual, Point
from tablekit.toolkit import Badge, TableView, latest, listing, others

PHRASES = {
    "play": "{mover} plays {card}",
    "embalm": "{mover} lays {card} in the embalming row",
    "suspect": "{mover} lays {card} on {0} as a suspicion",
    "shift": "{mover} moves suspicion {1} from {0} to {2}",
    "pick": "{mover} picks {0}",
    "give": "{mover} chooses {card} to give",
    "signal": "{mover} signals",
    "stay": "{mover} gives no signal",
    "take": "{mover} takes the {1} that {0} played",
    "swap": "{mover} swaps {card} for card {0} of the embalming row",
    "retrieve": "{mover} takes card {0} out of the embalming row",
    "?": "{mover} answers the Talent in secret",
}
ENDING_RULES = {
    "annihilation": "nobody wins if no last card meets its condition",
    "alien": "the Alien wins, ahead of every other card, if its holder is imprisoned",
    "infected": "the Infected Person wins if the embalming fails, unless the Alien is imprisoned",
    "criminal": "the Criminal and the Accomplice win, ahead of the students, if the Criminal is not imprisoned",
    "students": "a student's card wins if its condition holds and no stronger card wins, such as a free Criminal",
    "homecoming": "the Homecoming Dept. wins if nobody else does",
}
EFFECTS = {
    "play": "Face up, and its ability acts.",
    "embalm": "Face down: its points (MP) count towards the embalming.",
    "suspect": "Face down on a rival. Whoever gets most MP is imprisoned.",
    "signal": "Tell the Talent's player that you hold the Criminal.",
    "stay": "Give no signal, as those without the Criminal do.",
}
REFUSALS = {
    "suspect": "a suspicion is one card, laid on another seat",
    "pick": "pick one seat, not your own, that this ability can reach",
}
PROMPTS = {
    "pick class": "Pick a player: you will each choose one card, and trade them.",
    "pick disciplinary": "Pick a player: you will see their whole hand.",
    "pick lady": "Pick a player: you will draw one of their cards blind, then give them any card.",
    "give class": "Choose one card to give {to}, who gives you one at the same moment.",
    "give lady": "Now choose one card to give {to}; it may be the one that you drew.",
    "give newspaper": "Choose one card to pass to {to}; you get one from your right.",
    "shift accomplice": "Choose the player who is to get a suspicion, and the face-down suspicion to move there.",
    "take health": "Choose one card that another player has played: it goes to your hand.",
    "swap homecoming": "Choose one card of yours and one face-down card of the embalming row: they change places.",
    "signal criminal": "You hold the Criminal, so you must signal; only {player} sees it.",
    "signal alien": "You hold the Alien, so you may signal as the Criminal does; only {player} sees it.",
    "stay talent": "Only the Criminal or the Alien can signal, so you stay; only {player} sees it.",
}
"""By the verb, and the card that calls for it."""
ABILITIES = {
    "alien": "No ability. While you hold it you may answer a Talent with a false signal.",
    "infected": "Your next turn opens with `retrieve K`: you take a blind card out of the embalming row.",
    "criminal": "Can't be played, embalmed or laid as a suspicion. Only abilities move it.",
    "accomplice": "`shift pA K pB`: move one suspicion, unseen, to the end of another row.",
    "president": "No ability. Whoever is dealt it starts.",
    "class": "`pick` a seat in reach. Each of you chooses a card to `give`, and then they cross.",
    "talent": "Each other seat tells you in secret: `signal` with the Criminal in hand, else `stay`.",
    "disciplinary": "`pick` any other seat and look at its hand.",
    "health": "`take pN CARD`: a card that another seat has played goes to your hand.",
    "lady": "`pick` a seat in reach, draw blind from its hand, then `give` it any card, even that one.",
    "library": "Look at the embalming row, in order.",
    "newspaper": "You and every seat in reach each `give` a card to the next of them on the left.",
    "homecoming": "`swap K CARD`: exchange a card of your hand for the one at place K of the embalming row.",
}
CONDITIONS = {
    "alien": "imprisoned",
    "infected": "the embalming fails",
    "criminal": "not imprisoned",
    "accomplice": "the Criminal wins",
    "homecoming": "nobody else wins",
}
TRADING = ("class", "lady", "newspaper", "homecoming")
"""The cards whose ability can change a card of their player's hand."""
OPTIONS = {
    "chaos": "Finished seats stay in reach of abilities.",
    "lady": 'With `"free"` the Lady wins if not imprisoned, as the English rulebook has it. With `"embalming"` she '
    "wins if the embalming succeeds, as six of seven fan implementations do; the English may be a mistranslation.",
    "target": "The MP that the embalming needs; by default 12 less the number of players.",
    "deck": "A list of cards that holds the President and deals evenly into hands of two or more. The default has "
    "18 cards for 3 players, 24 for 4 or 6, and 25 for 5.",
}
POINTS = (
    Point("found", "Deck", "The number of copies of each card, on which six of seven fan implementations agree."),
    Point("found", "Deck", "Seven cards leave at three players. The rulebook names five; we add a Library and a Lady."),
    Point(
        "found",
        "Names",
        "The rulebook's Co-workers, Superior, Public Committee and Book Committee are the Accomplice, the Talent, "
        "the Disciplinary Committee and the Library Committee.",
    ),
    Point("found", "Finishing", "An ability played from a two-card hand still acts, and may move your last card."),
    Point("ruling", "Accomplice", "The suspicion is chosen without looking at it."),
    Point("ruling", "Accomplice", "It may move from or to your own row."),
    Point("found", "Talent", "The Alien's holder may signal or not."),
    Point("found", "Disciplinary Committee", "It may look at a finished seat's card."),
    Point("found", "Health Committee", "It may take from a finished seat."),
    Point("ruling", "Health Committee", "It never takes a Health Committee."),
    Point("found", "Homecoming Dept.", "Your card takes the other's place in the row, and it may be the Criminal."),
    Point("ruling", "Homecoming Dept.", "You choose both cards before you see the one from the row."),
    Point(
        "found",
        "Infected Person",
        "The card is taken blind, once, and you must take it. That lapses if the row is empty by then, or if a "
        "Health Committee took the Infected Person.",
    ),
    Point("found", "Chaos mode", "Abilities reach the last cards of finished seats, which still take no turns."),
    ALL_SHOWN,
)


def condition(game: EmbalmingSettings, card: str) -> str:
    """It wins as a last card if…"""
    return CONDITIONS.get("criminal" if (card, game.lady) == ("lady", "free") else card, "the embalming succeeds")


def _spelt_out(game: EmbalmingSettings, card: str) -> str:
    """A card's condition, for a player who has not read the rules."""
    way = condition(game, card)
    return {
        "imprisoned": "you are imprisoned (most suspected)",
        "not imprisoned": "you are not imprisoned (most suspected)",
        "the embalming succeeds": f"the embalming row reaches {game.target} MP",
        "the embalming fails": f"the embalming row stays under {game.target} MP",
    }.get(way, way)


def aim(game: EmbalmingSettings, view: TableView) -> str:
    hand = () if view.seat is None else view.cards(f"hand:p{view.seat}")
    ways: dict[str, list[str]] = {}
    for card in sorted(set(hand), key=lambda card: (STUDENTS[card].priority, card)):
        ways.setdefault(_spelt_out(game, card), []).append(card.title())
    wins = "; ".join(f"{listing(cards, 'or')} if {way}" for way, cards in ways.items())
    goal = f"You win with {wins}" if wins else "Each card has its way to win"
    return f"Use up all your cards but one. {goal}."


def prompt(game: EmbalmingSettings, view: TableView) -> str:
    assert view.seat is not None
    verb = view.moves()[0].split()[0]
    hand = view.cards(f"hand:p{view.seat}")
    if verb == "play":
        then = " The other will be your last card." if len(hand) == 2 else ""
        but = ", not the Criminal" if "criminal" in hand else ""
        return f"Your turn: choose one card{but}, and play it, embalm it, or suspect someone with it.{then}"
    if verb == "retrieve":
        return "You played the Infected Person, so first take one face-down card out of the embalming row."
    player, card = latest(view, "play")
    mine = player == f"p{view.seat}"
    to = player
    if card == "newspaper":
        passing = (*game.reachable(view.board, view.seat), int(player[1:]))
        to = f"p{others(view.seat, passing)[0]}"
    elif mine and verb == "give":
        to = latest(view, "pick")[1]
    cause = card if verb != "signal" else "criminal" if "criminal" in hand else "alien"
    asked = PROMPTS[f"{verb} {cause}"].format(player=player, to=to)
    return f"{'You' if mine else player} played the {STUDENTS[card].name.rstrip('.')}. {asked}"


def learned(game: EmbalmingSettings, view: TableView) -> dict[int | None, list[Badge]]:
    """Who signalled to this seat's Talent, and when."""
    badges: dict[int | None, list[Badge]] = {}
    for number, step in enumerate(view.steps, 1):
        if step.move == "signal" and step.turn != view.seat:
            badges[step.turn] = [Badge(f"step {number}: had Criminal or Alien", "hand")]
    return badges


def warning(game: EmbalmingSettings, view: TableView, move: str) -> str:
    """For the move that leaves a seat with its last card."""
    hand = list(view.cards(f"hand:p{view.seat}"))
    words = move.split()
    verb = words[0]
    if verb not in ("play", "embalm", "suspect") or len(hand) != 2:
        return ""
    played = {card for seat in others(view.seat or 0, game.seats) for card in view.cards(f"played:p{seat}")}
    if move == "play health" and played - {"health"}:
        return ""
    card = words[-1]
    hand.remove(card)
    (last,) = hand
    unless = ", unless you trade it now" if verb == "play" and card in TRADING else ""
    keeps = f"You keep the {STUDENTS[last].name.rstrip('.')}{unless}"
    return f"This is your last turn. {keeps}. It wins only if {_spelt_out(game, last)}."


def legend(game: EmbalmingSettings) -> str:
    return (
        f"MP are card points. The embalming succeeds if its row ends with {game.target} or more. The most in "
        "suspicions means prison: the Alien wins by it, the Criminal loses."
    )


def ending(game: EmbalmingSettings, last: list[str], winners: list[int], satisfied: list[int]) -> str:
    """Who won with which card, and whose cards would have won but for that."""
    cards = {seat: f"p{seat}'s {STUDENTS[last[seat]].name}" for seat in satisfied}
    wins = ", and ".join([f"{cards[seat]} wins ({condition(game, last[seat])})" for seat in winners])
    beaten = listing([cards[seat] for seat in satisfied if seat not in winners])
    return f"{wins}, ahead of {beaten.rstrip('.')}." if beaten else f"{wins or 'No last card wins'}."


def manual(game: EmbalmingSettings) -> Manual:
    reach = "any other seat, as this is chaos mode" if game.chaos else "another seat that is not finished"
    rules = {
        "Aim": "Be left with one card whose condition holds, and whose priority is the lowest of those that do.",
        "Set-up": "The whole deck is dealt evenly. The Student President's holder says so and starts.",
        "A turn": "Use one card, never the Criminal. `play CARD` lays it face up, and its ability acts. `embalm CARD` "
        "lays it face down in the embalming row. `suspect pN CARD` lays it face down before another seat.",
        "Finishing": "A seat that ends its own turn with one card is finished, and turns go left past it. *In reach* "
        f"means {reach}. An ability with nothing to act on is skipped.",
        "End": f"When all are finished, the embalming succeeds if its row adds up to {game.target} MP or more. A "
        "seat's suspicions add up too, to no less than 0. All seats with the highest total are imprisoned, unless "
        "every seat is level. Equal priorities win together; if no condition holds, nobody wins. With the Criminal "
        "in the embalming row, neither Criminal nor Accomplice wins.",
    }
    cards = {
        card: f"**{student.mp} MP.** {ABILITIES[card]} **Priority {student.priority}:** wins if "
        f"{condition(game, card)}."
        for card, student in STUDENTS.items()
    }
    credit = (
        "冷たい彼女が目覚める前に was designed by ゆお (こっち屋). This version, for 3 to 6 players, is unofficial."
    )
    return Manual(credit, rules, cards, OPTIONS, POINTS)
