"""Embalming Girl in words."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tablekit.games.embalming.cards import STUDENTS
from tablekit.games.reference import ALL_SHOWN, Manual, Point

if TYPE_CHECKING:
    from tablekit.games.embalming.rules import Embalming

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
    "alien": "you are imprisoned",
    "infected": "the embalming fails",
    "criminal": "you are not imprisoned",
    "accomplice": "the Criminal wins",
    "homecoming": "no lower priority does",
}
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


def manual(game: Embalming) -> Manual:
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
    conditions = CONDITIONS | ({"lady": CONDITIONS["criminal"]} if game.lady == "free" else {})
    cards = {
        card: f"**{student.mp} MP.** {ABILITIES[card]} **Priority {student.priority}:** wins if "
        f"{conditions.get(card, 'the embalming succeeds')}."
        for card, student in STUDENTS.items()
    }
    credit = (
        "冷たい彼女が目覚める前に was designed by ゆお (こっち屋). This version, for 3 to 6 players, is unofficial."
    )
    return Manual(credit, rules, cards, OPTIONS, POINTS)
