"""Jinrou in words: what the screens say, and its rules card."""

from __future__ import annotations

from collections import Counter

from tablekit.games.jinrou.cards import HANDS, ROLES
from tablekit.games.jinrou.settings import JinrouSettings
from tablekit.games.published import ALL_SHOWN, Manual, Point
from tablekit.toolkit import TableView, seat_list

PHRASES = {
    "deal": "The roles are dealt: {cards}",
    "project": "The project is laid out: {cards}",
    "first": "{0} is the first leader",
    "team": "{mover} picks the team: {cards}",
    "submit": "{mover} submits {cards}",
    "cancel": "{mover} cancels a {0} card for a vacation",
    "lead": "{mover} makes {0} the next leader",
}
ENDING_RULES = {
    "finished": "the diligent team wins by finishing the project with no Romance and at most one Vacation in hand",
    "unfinished": "the Lazy bone wins if the project is not finished",
    "unrested": "the Lazy bone wins if the diligent team ends with a Romance, or two Vacations, in hand",
    "temp": "the Temp wins at once on being picked a fourth time",
    "karoshi": "the Lazy bone wins at once if the CEO is picked a fourth time",
    "temp and karoshi": "a fourth pick of the Temp wins for the Temp, and one of the CEO for the Lazy bone",
    "romance": "a Secretary with no Vacation left wins, and so does such a partner, when just two Romances meet",
    "lazy romance": "the Lazy bone wins alone as the Secretary's partner in a romance",
}
EFFECTS = {
    "team": "Each of them submits two cards in secret.",
    "submit": "They are shuffled with the team's cards and shown, and never come back.",
    "cancel": "One card of this colour does no work.",
    "lead": "That player picks the next team.",
}
REFUSALS = {
    "team": "a team is three different seats that were picked fewer than four times, or all that are left",
    "cancel": "name just the colour, even of an x2, and one that was opened and is not yet cancelled",
    "lead": "the next leader must be a seat that has not led",
}
DILIGENT = (
    "The CEO and Employees win by finishing the project with no Romance and at most one Vacation left in their hands. "
    "You lose if the CEO or the Temp is picked for a fourth team."
)
AIMS = {
    "ceo": f"You are the CEO. {DILIGENT}",
    "employee": f"You are an Employee. {DILIGENT}",
    "lazy": "You are the Lazy bone. Win if the project isn't finished, if the diligent team keeps a Romance or two "
    "Vacations, if the CEO is picked a fourth time, or as the Secretary's partner in a romance.",
    "secretary": "You are the Secretary. Use up your Vacation, then win by submitting one Romance in a round when "
    "exactly one other is submitted, and not by the Lazy bone.",
    "temp": "You are the Temp. Win by being picked for a team a fourth time.",
}
CREDIT = (
    "人労, the employee-caring werewolf, is by おにやんま. This version, for 5 to 7 players, is unofficial. "
    "**[ours]** **The default role mix, skill hands and project length are tablekit's, not the publisher's.** "
    "If you own the box, enter the real ones as options."
)
OPTIONS = {
    "roles": "One role for each seat. Given with `project_length`, it also allows 3 or 4 players. If the role that "
    "would win is absent, nobody wins.",
    "hands": "From a role to its eight skill cards. Roles left out keep our default.",
    "project_length": "The number of project cards, from 3 to 18.",
}
POINTS = (
    Point("ours", "Roles", "CEO, Employee, Lazy bone, Secretary and Temp; each seat past five adds an Employee."),
    Point("ours", "Hands", "The eight skill cards of each role."),
    Point("ours", "Project", "It has 9, 11 or 13 cards at 5, 6 or 7 players."),
    Point("found", "Players", "The game is for 5 to 7."),
    Point("ruling", "Project", "It is drawn again while more than three cards of one colour lie in a row."),
    Point("found", "Submitting", "Submitted cards never come back, so a seat can be picked four times."),
    Point("ruling", "Team", "If fewer than three seats can still be picked, the team is all of them."),
    Point("ruling", "Fourth pick", "The Temp's or the CEO's ends the game before any card is submitted."),
    Point("ruling", "Fourth pick", "If both come in one team, the Temp and the Lazy bone both win."),
    Point("ruling", "Submitting", "A romance may go with a vacation when the hand has no other pair."),
    Point("ruling", "Romance", "It takes exactly two romance cards: three do nothing."),
    Point("ruling", "Romance", "It ends the game at once."),
    Point("ruling", "Romance", "A Lazy bone who is the partner wins alone, whatever that hand holds."),
    Point("ruling", "Vacation", "The leader chooses which colour it cancels."),
    Point("ruling", "Vacation", "It may cancel half of an x2 card."),
    Point("ruling", "Work", "A card moves the marker when it matches the next project card, not the present one."),
    Point("ruling", "Work", "Colour cards that are left over are lost."),
    Point("ruling", "Setback", "It comes after the marker has advanced."),
    Point("ruling", "Setback", "It can take the marker off the finish, and never below card 1."),
    Point("found", "Leader", "The leader names the next, from those who have not led."),
    Point("ruling", "End", "The one vacation that may be kept is for the whole diligent team, not for each member."),
    ALL_SHOWN,
)


def aim(game: JinrouSettings, view: TableView) -> str:
    role = () if view.seat is None else view.cards(f"role:p{view.seat}")
    return (
        AIMS[role[0]] if role else "The CEO and Employees try to finish the project; each other role has its own aim."
    )


def prompt(game: JinrouSettings, view: TableView) -> str:
    (verb, *words) = view.moves()[0].split()
    board = view.board
    ahead = [colour.title() for colour in board["project"][board["marker"] :]]
    needs = f"The project needs next: {', '.join(ahead[:4])}{', and more' if ahead[4:] else ''}."
    needs = needs if ahead else "The project is on its last card."
    if verb == "team":
        worn = seat_list(seat for seat in game.seats if board["picks"][seat] == 3)
        risk = f" A fourth pick ({worn}) ends the game if it is the Temp's or the CEO's." if 3 in board["picks"] else ""
        team = "the one player who is left" if len(words) == 1 else f"{len(words)} players, yourself too if you like"
        return f"You lead this round. For the team, pick {team}.{risk}"
    if verb == "submit":
        leader = "You are" if board["leader"] == view.seat else f"p{board['leader']} put you"
        return f"{leader} in the team. Choose two cards to submit in secret. {needs}"
    if verb == "cancel":
        return f"The team submitted a Vacation, so as leader you must cancel one colour card (or half an x2). {needs}"
    return "Your round is over. Name the next leader, from those who have not led."


def warning(game: JinrouSettings, view: TableView, move: str) -> str:
    """For a fourth pick, and for a Romance that could only win for others."""
    verb, *words = move.split()
    (role,) = view.cards(f"role:p{view.seat}")
    if verb == "submit":
        kept = view.cards(f"hand:p{view.seat}").count("vacation") - words.count("vacation")
        exposed = words.count("romance") == 1 and kept and role not in ("lazy", "secretary")
        risk = "If the Secretary submits the only other Romance, the game may end. With a Vacation in hand, you lose."
        return risk if exposed and "secretary" in game.roles else ""
    fourth = [seat for seat in game.seats if f"p{seat}" in words and view.board["picks"][seat] == 3]
    if verb != "team":
        return ""
    if view.seat in fourth and role in ("ceo", "temp"):
        outcome = "you win" if role == "temp" else "you lose"
        return f"This is your own fourth pick. You are the {ROLES[role].name}, so the game ends at once, and {outcome}."
    unknown = [seat for seat in fourth if seat != view.seat]
    ends = "If that is the Temp, the Temp wins at once. If it is the CEO, the Lazy bone does."
    return f"This is the fourth pick of {seat_list(unknown)}. {ends}" if unknown else ""


def manual(game: JinrouSettings) -> Manual:
    rules = {
        "Set-up": "Each seat gets a secret role and that role's eight skill cards. The CEO and the Employees are the "
        f"diligent team, and don't know each other. The project is a row of {game.project_length} cards, drawn from "
        "six of each colour; the marker starts on card 2, and the last is the finish. The first leader is drawn.",
        "A round": "The leader picks three seats, `team pA pB pC`, and may be one of them. No seat is picked more "
        "than four times. Each member chooses two cards in secret, `submit CARD CARD`, not a romance with a "
        "vacation. The cards are shuffled together and opened.",
        "Work": "For each vacation the leader removes one colour card, `cancel COLOUR`. While a card matches the next "
        "project card, it is spent and the marker advances. Then, if vacations and romances number three or more, "
        "the marker goes back one. The leader names a seat that has not led, `lead pN`.",
        "Fourth pick": "When the Temp is picked a fourth time, the Temp wins. When the CEO is, that is karoshi, and "
        "the Lazy bone wins.",
        "Romance": "If exactly two romances are opened, from two seats, and one seat is the Secretary with no "
        "vacation in hand, the game ends. The Secretary wins, and so does a partner with no vacation in hand. But a "
        "partner who is the Lazy bone wins alone.",
        "End": "After every seat has led, the diligent team wins if the marker is on the finish and their hands hold "
        "no romance and at most one vacation in all. Otherwise the Lazy bone wins.",
    }
    cards = {}
    for role, hand in game.hands.items():
        source = "**[ours]**" if hand == HANDS[role] else "(from the `hands` option)"
        listed = ", ".join(f"{copies}\N{NO-BREAK SPACE}`{card}`" for card, copies in Counter(hand).items())
        cards[role] = f"{ROLES[role].text} Hand {source}: {listed}."
    return Manual(CREDIT, rules, cards, OPTIONS, POINTS)
