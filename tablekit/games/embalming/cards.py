"""The thirteen cards of Embalming Girl."""

from typing import NamedTuple

from tablekit.toolkit import Card


class StudentCard(NamedTuple):
    name: str
    mp: int
    priority: int
    copies: tuple[int, int, int]
    """At 3 players, at 4 or 6, and at 5."""
    ability: str
    aliases: tuple[str, ...] = ()


STUDENTS = {
    "alien": StudentCard("Alien", -1, 1, (1, 1, 1), "No ability. With it in hand, you may pose as the Criminal."),
    "infected": StudentCard("Infected Person", 0, 2, (1, 1, 1), "Next turn, take a blind card from the embalming row."),
    "criminal": StudentCard("Criminal", 0, 3, (1, 1, 1), "Can't be used on a turn; only an ability moves it."),
    "accomplice": StudentCard("Accomplice", 0, 3, (0, 1, 1), "Move a suspicion to another player.", ("Co-workers",)),
    "president": StudentCard("Student President", 3, 4, (1, 1, 1), "No ability. Whoever is dealt it starts."),
    "class": StudentCard("Class Committee", 2, 4, (2, 2, 2), "Trade one card with another player."),
    "talent": StudentCard("Talent", 2, 4, (1, 2, 2), "The Criminal's holder must signal to you.", ("Superior",)),
    "disciplinary": StudentCard("Disciplinary Committee", 1, 4, (1, 2, 2), "See one hand.", ("Public Committee",)),
    "health": StudentCard("Health Committee", 1, 4, (2, 2, 2), "Take a card that another player has played."),
    "lady": StudentCard("Lady", 1, 4, (2, 3, 3), "Draw blind from another hand, then give that player a card."),
    "library": StudentCard("Library Committee", 1, 4, (2, 2, 3), "See the embalming row.", ("Book Committee",)),
    "newspaper": StudentCard("Newspaper Club", 1, 4, (2, 3, 3), "Everyone passes one card to the left."),
    "homecoming": StudentCard("Homecoming Dept.", 0, 5, (2, 3, 3), "Swap a card with one in the embalming row."),
}
MP = {card: student.mp for card, student in STUDENTS.items()}
BOX = {card: student.copies[2] for card, student in STUDENTS.items()}
PICTURES = {
    "alien": ("meteor", "purple"),
    "infected": ("biohazard", "green"),
    "criminal": ("user-secret", "red"),
    "accomplice": ("handshake", "red"),
    "president": ("crown", "blue"),
    "class": ("people-arrows", "blue"),
    "talent": ("star", "blue"),
    "disciplinary": ("eye", "blue"),
    "health": ("kit-medical", "blue"),
    "lady": ("gem", "blue"),
    "library": ("book", "blue"),
    "newspaper": ("newspaper", "blue"),
    "homecoming": ("house", "brown"),
}
"""Each card's icon and colour. Cards of one priority share a colour."""
FACES = {
    card: Card(student.name, f"{student.mp} MP", student.ability, student.aliases, colour, icon=icon)
    for card, student in STUDENTS.items()
    for icon, colour in [PICTURES[card]]
}


def full_deck(players: int) -> list[str]:
    column = {3: 0, 5: 2}.get(players, 1)
    return [card for card, student in STUDENTS.items() for _ in range(student.copies[column])]
