"""Avalon: the briefing, a proposal, a quest, and the hunt for Merlin."""

from collections.abc import Mapping, Sequence
from itertools import combinations, permutations
from typing import Any

from tablekit.games.avalon import records, words
from tablekit.games.avalon.features import features, may_lose_at_once
from tablekit.games.avalon.roles import EVIL, EVIL_SEATS, FACES, SIGHTS
from tablekit.games.avalon.settings import AvalonSettings
from tablekit.toolkit import (
    AnyOf,
    Badge,
    Fact,
    Offer,
    Result,
    Rule,
    Scene,
    Table,
    Token,
    Track,
    Zone,
    count,
    per_seat,
    seat_list,
)

ROLE = per_seat("role")
MOST_REFUSALS = 5
TO_WIN = 3


class Avalon(AvalonSettings):
    """Each player has a secret role, good or evil. Three failed quests win for evil. Three successful ones win for
    good, unless evil then finds Merlin. Some roles are shown other players at the start, as their cards say.

    The leader proposes a team, and all vote at once. More than half must say yes, and five refusals in a row win for
    evil. After each vote the lead passes left.

    The team's members choose in secret: a good one success, an evil one success or fail. All learn how many chose
    fail. One fails the quest, but the fourth quest takes two with seven or more players.

    After three successes, if Merlin is in the game, all learn who is evil, and who is the Assassin, who names one
    good player as Merlin. In a game with no Assassin card, the evil player in the lowest seat does so.

    The option `roles` lists one for each seat; by default Merlin, Servants and Minions. A replay writes `team p0 p2`,
    `vote yes`, `quest fail` and `kill p3`. The Resistance: Avalon is by Don Eskridge; this version is unofficial.
    """

    name = "avalon"
    title = "Avalon"
    faces = FACES
    phrases = words.PHRASES
    effects = words.EFFECTS
    refusals = words.REFUSALS
    ending_rules = words.ENDING_RULES
    aim = words.aim
    prompt = words.prompt
    tell = words.tell
    effect = words.effect
    warning = words.warning
    learned = words.learned
    synonyms = records.SYNONYMS
    natural_questions = ("evil", "merlin")
    features = staticmethod(features)
    may_lose_at_once = staticmethod(may_lose_at_once)

    def zones(self) -> list[Zone]:
        return [Zone("deck", self.roles, label="role deck"), Zone("role:*", seen_by="owner")]

    def rules(self, t: Table) -> Rule:
        # A proposal is its leader, its team and those who voted yes. A quest is its team and its number of fails.
        t.board.update(leader=None, team=(), refusals=0, proposals=(), quests=())
        yield t.deal("deck", dict.fromkeys(ROLE[: self.players], 1))
        for seat, other in permutations(self.seats, 2):
            shown = AnyOf(tuple([self.is_one_of(seat, seers) & self.is_one_of(other, seen) for seers, seen in SIGHTS]))
            t.tell(
                f"shown p{other}", shown, seat, yes=f"p{seat} is shown p{other}", no=f"p{seat} is not shown p{other}"
            )
        return self.proposal, (yield t.lot("first", [f"p{seat}" for seat in self.seats]))

    def proposal(self, t: Table, leader: int) -> Rule:
        board = t.board
        following = (leader + 1) % self.players
        board.update(leader=leader, team=())
        teams = combinations([f"p{seat}" for seat in self.seats], self.teams[len(board["quests"])])
        _, *team = yield t.choose(leader, *[" ".join(("team", *team)) for team in teams], any_order=True)
        board["team"] = tuple(team)
        votes = yield from t.together(dict.fromkeys(self.seats, ("vote yes", "vote no")))
        ayes = tuple([seat for seat in self.seats if votes[seat] == ("vote", "yes")])
        board["proposals"] += ((leader, board["team"], ayes),)
        if 2 * len(ayes) > self.players:
            board["refusals"] = 0
            t.say("The team goes on the quest")
            return self.quest, following
        board["refusals"] += 1
        t.say(f"The team is refused: {board['refusals']} of {MOST_REFUSALS} in a row")
        if board["refusals"] == MOST_REFUSALS:
            return self.end(t, "evil", "refusals", "Five teams in a row are refused")
        return self.proposal, following

    def quest(self, t: Table, leader: int) -> Rule:
        board = t.board
        why = "only an evil seat may fail a quest"
        fail = {seat: Offer("quest fail", when=self.is_one_of(seat, EVIL), why=why) for seat in board["team"]}
        played = yield from t.together({seat: ("quest success", fail[seat]) for seat in fail}, show="count")
        board["quests"] += ((board["team"], played["quest fail"]),)
        if played["?"]:  # A record gives only the result, so that number of fails is the least.
            board["uncounted"] = (*board.get("uncounted", ()), len(board["quests"]))
        failed = self.failed(board)
        t.say(f"Quest {len(failed)} {'fails' if failed[-1] else 'succeeds'}")
        if failed.count(True) == TO_WIN:
            return self.end(t, "evil", "quests failed", "Three quests fail")
        if failed.count(False) < TO_WIN:
            return self.proposal, leader
        return (self.hunt,) if "merlin" in self.roles else self.end(t, "good", "quests won", "Three quests succeed")

    def hunt(self, t: Table) -> Rule:
        t.board.update(leader=None, team=())
        evil: list[int] = []
        for seat in self.seats:
            if t.ask(f"evil p{seat}", self.is_one_of(seat, EVIL), f"p{seat} is evil", f"p{seat} is good"):
                evil.append(seat)
            if len(evil) == EVIL_SEATS[self.players]:
                break
        hunter = min(evil, default=0)  # notes with a slip may name no evil seat
        if "assassin" in self.roles:
            hunter = t.find("assassin", [ROLE[seat] for seat in evil])
        _, victim = yield t.choose(hunter, *[f"kill p{seat}" for seat in self.seats if seat not in evil])
        if t.reveal(ROLE[victim])[ROLE[victim]] == ("merlin",):
            return self.end(t, "evil", "merlin found", f"Three quests succeed, but p{victim} is found to be Merlin")
        return self.end(t, "good", "quests won", f"Three quests succeed, and p{victim} is not Merlin")

    def end(self, t: Table, side: str, ending: str, why: str) -> Result:
        roles = t.reveal(*ROLE[: self.players]).values()
        winners = [seat for seat, (role,) in enumerate(roles) if (role in EVIL) == (side == "evil")]
        return t.win(winners, ending, f"{why}, so {side} wins: {seat_list(winners)}.")

    def is_one_of(self, seat: int, roles: Sequence[str]) -> Fact:
        return count(ROLE[seat], [role for role in roles if role in self.roles]) >= 1

    def read_count(self, board: Mapping[str, Any], text: str) -> tuple[str, range] | None:
        quest = len(board["quests"]) + 1
        fails = records.fails_in(text, quest, len(board["team"]), self.fails_needed(quest))
        return None if fails is None else ("quest fail", fails)

    def is_count_enough(self, board: Mapping[str, Any], counts: Mapping[str, int]) -> bool:
        fails = counts.get("quest fail", 0)
        return not fails < self.fails_needed(len(board["quests"]) + 1) <= fails + counts.get("?", 0)

    def failed(self, board: Mapping[str, Any]) -> list[bool]:
        return [fails >= self.fails_needed(quest) for quest, (_, fails) in enumerate(board["quests"], 1)]

    def facts(self) -> dict[str, Fact]:
        facts = {f"p{seat} is evil": self.is_one_of(seat, EVIL) for seat in self.seats}
        facts |= {f"p{seat} is good": ~self.is_one_of(seat, EVIL) for seat in self.seats}
        return {text: fact.named(text) for text, fact in facts.items()}

    def scene(self, board: Mapping[str, Any]) -> Scene:
        badges: dict[int, list[Badge]] = {seat: [] for seat in self.seats}
        if board["leader"] is not None:
            badges[board["leader"]].append(Badge("leader", "crown"))
        for leader, team, ayes in board["proposals"][-1:]:
            # Once a new team is proposed, the last votes would seem to be on that.
            current = not board["team"] or (leader, team) == (board["leader"], board["team"])
            for seat in self.seats if current else ():
                vote = Badge("voted yes", "thumbs-up") if seat in ayes else Badge("voted no", "thumbs-down")
                badges[seat].append(vote)
        refused = [
            Token(f"refusal {n} of {MOST_REFUSALS}", str(n), colour="red" if n <= board["refusals"] else "")
            for n in range(1, MOST_REFUSALS + 1)
        ]
        failed = self.failed(board)
        tracks = [
            Track("Refusals (5: evil wins)", refused, name="refusals"),
            Track(f"Quests: {failed.count(False)} won, {failed.count(True)} failed", self.quests(board), name="quests"),
        ]
        endings = {
            "refusals": ["refusals"],
            "quests failed": ["quests"],
            "quests won": ["quests"],
            "merlin found": ["role:*"],
        }
        legend = "Under a quest: who went. ×2: two fails. A quest to come: its team's size."
        return Scene("", badges, tracks, team=board["team"], endings=endings, legend=legend)

    def quests(self, board: Mapping[str, Any]) -> list[Token]:
        """A token for each of the five quests: its result, or else the size of its team."""
        tokens: list[Token] = []
        for (team, fails), failed in zip(board["quests"], self.failed(board), strict=True):
            outcome = "failed" if failed else "succeeded"
            text = f"Quest {len(tokens) + 1}, by {seat_list(team)}, {outcome}"
            is_counted = len(tokens) + 1 not in board.get("uncounted", ())
            text += f" with {fails} against" if is_counted else ""
            number = str(fails) if fails and is_counted else ""
            colour = "red" if failed else "blue"
            tokens.append(Token(text, number, "xmark" if failed else "check", colour, team))
        for size in self.teams[len(tokens) :]:
            tokens.append(Token(f"Quest {len(tokens) + 1} takes {size} players", str(size)))
        return tokens
