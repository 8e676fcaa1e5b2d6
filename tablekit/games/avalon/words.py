"""What the screens say of Avalon."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tablekit.games.avalon.roles import EVIL, FACES
from tablekit.toolkit import CardGame, Step, TableView, listing, seat_list

if TYPE_CHECKING:
    from tablekit.games.avalon.rules import Avalon

PHRASES = {
    "deal": "The roles are dealt: {cards}",
    "first": "{0} is the first leader",
    "team": "{mover} proposes the team {cards}",
    "vote": "{mover} votes {0}",
    "quest": "{mover} chooses {0} for the quest",
    "kill": "{mover} names {0} as Merlin",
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


def aim(game: Avalon, view: TableView) -> str:
    hunted = "merlin" in game.roles
    if view.seat is None or not view.steps:
        return "Good wins with three successful quests, and evil with three failed ones."
    (role,) = view.cards(f"role:p{view.seat}")
    shown = listing([event.subject.split()[1] for event in view.steps[0].events if event.cards == ("yes",)])
    what = "evil"
    if role == "percival":
        what = listing([FACES[card].name for card in ("merlin", "morgana") if card in game.roles], "or")
    known = f" You were shown {shown} as {what}." if shown else ""
    if role in EVIL:
        goal = f"make three quests fail{', or find Merlin at the end' if hunted else ''}"
    else:
        secret = "you" if role == "merlin" else "Merlin"
        goal = f"make three quests succeed{f', and keep evil from finding {secret}' if hunted else ''}"
    return f"Your role is {FACES[role].name}, on the {FACES[role].note} side: {goal}.{known}"


def prompt(game: Avalon, view: TableView) -> str:
    board, (verb, *words) = view.board, view.moves()[0].split()
    quest, team = len(board["quests"]) + 1, seat_list(board["team"])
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


def tell(game: Avalon, step: Step) -> list[str]:
    """Without a sentence for each seat that was not shown, or is not evil."""
    return CardGame.tell(game, step._replace(events=tuple(e for e in step.events if e.cards != ("no",))))
