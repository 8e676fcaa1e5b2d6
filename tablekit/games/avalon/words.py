"""What the screens say of Avalon."""

from __future__ import annotations

from tablekit.games.avalon.roles import EVIL, FACES
from tablekit.games.avalon.settings import AvalonSettings
from tablekit.toolkit import Badge, CardGame, Step, TableView, listing, seat_list

PHRASES = {
    "deal": "The roles are dealt: {cards}",
    "first": "{0} is the first leader",
    "team": "{mover} proposes the team {cards}",
    "vote": "{mover} votes {0}",
    "quest": "{mover} chooses {0} for the quest",
    "kill": "{mover} names {0} as Merlin",
}
ENDING_RULES = {
    "refusals": "evil wins if five teams in a row are rejected",
    "quests failed": "evil wins when three quests fail",
    "quests won": "good wins when three quests succeed, if evil does not then find Merlin",
    "merlin found": "evil wins after all if it names Merlin at the end",
}
EFFECTS = {
    "team": "All then vote on it.",
    "vote yes": "Send this team on the quest.",
    "vote no": "Refuse it, and let the next leader propose.",
    "quest success": "Help the quest.",
    "quest fail": "Spoil the quest. All learn how many did, but not who.",
    "kill": "If that is Merlin, evil wins. If not, good does.",
}
REFUSALS = {"team": "name as many different seats as this quest takes", "kill": "Merlin is one of the good seats"}


def _shown(game: AvalonSettings, view: TableView) -> tuple[list[int], str]:
    """The seats that this one was shown at the start, and what that makes them."""
    events = [event for step in view.steps[:1] for event in step.events if event.subject.startswith("shown")]
    seats = [int(event.subject.removeprefix("shown p")) for event in events if event.cards == ("yes",)]
    if seats and view.cards(f"role:p{view.seat}") == ("percival",):
        return seats, listing([FACES[card].name for card in ("merlin", "morgana") if card in game.roles], "or")
    return seats, "evil"


def learned(game: AvalonSettings, view: TableView) -> dict[int | None, list[Badge]]:
    """Whom the seat was shown, and whom all have learned to be evil before the hunt for Merlin."""
    seats, what = _shown(game, view)
    badges: dict[int | None, list[Badge]] = {seat: [Badge(what)] for seat in seats}
    for step in view.steps:
        for event in step.events:
            if event.subject.startswith("evil p") and event.cards == ("yes",):
                badges[int(event.subject.removeprefix("evil p"))] = [Badge("evil")]
    return badges


def effect(game: AvalonSettings, view: TableView, move: str) -> str:
    if move == "vote no" and view.board["refusals"] == 4:
        return "Refuse it. If it is refused, evil wins."
    return CardGame.effect(game, view, move)


def warning(game: AvalonSettings, view: TableView, move: str) -> str:
    if move == "vote no" and view.board["refusals"] == 4:
        return "This is the fifth team. If it is refused, the game ends and evil wins."
    if move.startswith("quest ") and len(view.moves()) > 1:
        results = [fails >= game.fails_needed(quest) for quest, (_, fails) in enumerate(view.board["quests"], 1)]
        if move == "quest success" and results.count(False) == 2:
            then = "evil can win only by finding Merlin" if "merlin" in game.roles else "the game ends and good wins"
            return f"Two quests have succeeded. If this one does, {then}."
    return "This ends the game: evil wins only if that is Merlin." if move.startswith("kill ") else ""


def aim(game: AvalonSettings, view: TableView) -> str:
    hunted = "merlin" in game.roles
    if view.seat is None or not view.steps:
        return "Good wins with three successful quests, and evil with three failed ones."
    (role,) = view.cards(f"role:p{view.seat}")
    seats, what = _shown(game, view)
    known = f" You were shown {seat_list(seats)} as {what}." if seats else ""
    if role in EVIL:
        goal = f"make three quests fail{', or find Merlin at the end' if hunted else ''}"
    else:
        secret = "you" if role == "merlin" else "Merlin"
        goal = f"make three quests succeed{f', and keep evil from finding {secret}' if hunted else ''}"
    return f"Your role is {FACES[role].name}, on the {FACES[role].note} side: {goal}.{known}"


def prompt(game: AvalonSettings, view: TableView) -> str:
    board = view.board
    (verb, *words) = view.moves()[0].split()
    quest = len(board["quests"]) + 1
    team = seat_list(board["team"])
    last = " If it is refused, evil wins." if board["refusals"] == 4 else ""
    if verb == "team":
        return f"You lead. Propose {len(words)} players for quest {quest}, yourself too if you like.{last}"
    if verb == "vote":
        return f"p{board['leader']} proposes {team} for quest {quest}. Vote; all votes are shown together.{last}"
    if verb == "quest":
        choice = "Choose in secret" if len(view.moves()) > 1 else "You are good, so you choose success"
        fails = "two fails spoil" if game.fails_needed(quest) == 2 else "one fail spoils"
        return f"You are on quest {quest}. {choice}; {fails} it."
    return "Three quests have succeeded. Evil has one last chance: name the player who is Merlin."


def tell(game: AvalonSettings, step: Step) -> list[str]:
    """Without a sentence for each seat that was not shown, or is not evil."""
    return CardGame.tell(game, step._replace(events=tuple(e for e in step.events if e.cards != ("no",))))
