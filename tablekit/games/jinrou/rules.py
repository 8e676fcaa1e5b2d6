"""Jinrou: the set-up, a round, and the endings."""

from collections.abc import Mapping
from functools import cache, lru_cache
from itertools import combinations
from typing import Any

from tablekit.games.jinrou import cards, words
from tablekit.games.jinrou.features import features, may_lose_at_once
from tablekit.games.jinrou.greedy import score
from tablekit.games.jinrou.project import Project
from tablekit.games.jinrou.settings import JinrouSettings
from tablekit.toolkit import (
    AnyOf,
    Badge,
    Fact,
    Menu,
    Offer,
    Part,
    Result,
    Rule,
    Scene,
    Table,
    Then,
    Track,
    Zone,
    count,
    holds,
    per_seat,
    seat_list,
)

HAND, ROLE, SUBMITTED, USED = map(per_seat, ("hand", "role", "submitted", "used"))
MOST_PICKS = 4
TEAM_SIZE = 3
CANCEL = {colour: f"cancel {colour}" for colour in cards.COLOURS}
WEDS = [
    holds(role, "secretary") & (count(submitted, "romance") == 1) & ~holds(hand, "vacation")
    for role, submitted, hand in zip(ROLE, SUBMITTED, HAND, strict=True)
]
WHY_NOT = "romance and vacation go together only as the last two cards"
SUBMIT = [Offer("submit", hand, count=2, but=[("romance", "vacation")], why=WHY_NOT, secret=True) for hand in HAND]
SUBMIT_LAST = [Offer("submit", hand, count=2, why=WHY_NOT, secret=True) for hand in HAND]


@lru_cache(4096)
def team_menu(leader: int, picks: tuple[int, ...]) -> Menu:
    """The teams that a leader may name, when each seat has been picked so often."""
    return _team_menu(leader, *[f"p{seat}" for seat, picked in enumerate(picks) if picked < MOST_PICKS])


@cache
def _team_menu(leader: int, *free: str) -> Menu:
    teams = combinations(free, min(TEAM_SIZE, len(free)))
    return Menu(leader, *[" ".join(["team", *team]) for team in teams], any_order=True)


@cache
def work_in(opened: tuple[str, ...]) -> Mapping[str, int]:
    """How much work of each colour some cards do."""
    return {colour: opened.count(colour) + 2 * opened.count(f"{colour}-x2") for colour in cards.COLOURS}


@cache
def lead_menu(leader: int, players: int, led: frozenset[int]) -> Menu:
    return Menu(leader, *[f"lead p{seat}" for seat in range(players) if seat not in led])


class Jinrou(JinrouSettings):
    name = "jinrou"
    natural_questions = ("lazy", "ceo")
    title = "Jinrou"
    faces = {**cards.ROLES, **cards.SKILLS}
    phrases = words.PHRASES
    effects = words.EFFECTS
    refusals = words.REFUSALS
    ending_rules = words.ENDING_RULES
    aim = words.aim
    prompt = words.prompt
    manual = words.manual
    warning = words.warning
    score = staticmethod(score)
    features = staticmethod(features)
    may_lose_at_once = staticmethod(may_lose_at_once)

    def zones(self) -> list[Zone]:
        return [
            Zone("deck", self.roles, sort="roles", label="role deck"),
            Zone("box", [card for role in self.roles for card in self.hands[role]]),
            Zone("role:*", seen_by="owner", sort="roles"),
            Zone("hand:*", seen_by="owner"),
            Zone("submitted:*", seen_by="owner", label="submitted cards"),
            Zone("used:*", seen_by="owner", label="used cards"),
        ]

    def rules(self, t: Table) -> Rule:
        t.board.update(project=(), marker=2, leader=None, led=frozenset(), team=(), opened=())
        t.board["picks"] = (0,) * self.players
        yield t.deal("deck", dict.fromkeys(ROLE[: self.players], 1))
        kits = {role: self.hands[role] for role in self.roles}
        for seat in self.seats:
            t.equip(HAND[seat], ROLE[seat], kits, "box")
        t.board["project"] = yield Project(self.project_length)
        return self.appoint(t, (yield t.lot("first", [f"p{seat}" for seat in self.seats])))

    def appoint(self, t: Table, leader: int) -> Then:
        t.board.update(leader=leader, led=t.board["led"] | {leader}, team=())
        return self.round, leader

    def round(self, t: Table, leader: int) -> Rule:
        board = t.board
        picks = t.board["picks"]
        _, *team = yield team_menu(leader, picks)
        board["team"] = tuple(team)
        counted = list(picks)
        spent = []
        for seat in team:
            counted[seat] += 1
            if counted[seat] == MOST_PICKS:
                spent.append(seat)
        board["picks"] = tuple(counted)
        if spent:
            overworked = count([ROLE[seat] for seat in spent], ("temp", "ceo")) >= 1
            no = f"The fourth pick of {seat_list(spent)} ends nothing: no Temp and no CEO there"
            if t.ask("overwork", overworked, "A fourth pick ends the game", no):
                return self.overwork(t, spent)
        for place, seat in enumerate(team, 1):
            hand = HAND[seat]
            submit = SUBMIT_LAST[seat] if t.size(hand) == 2 else SUBMIT[seat]
            _, first, second = yield t.choose(seat, submit, meanwhile=team[place:])
            t.move(first, hand, SUBMITTED[seat])
            t.move(second, hand, SUBMITTED[seat])
        opened = t.reveal_mixed("opened", *[SUBMITTED[seat] for seat in team])
        board["opened"] += ((board["team"], opened),)
        if opened.count("romance") == 2:
            wedding = AnyOf(tuple([WEDS[seat] for seat in team]))
            if t.ask("wedding", wedding, "The two romance cards end the game", "Two romance cards, and no wedding"):
                return self.romance(t, team)
        t.shift({SUBMITTED[seat]: USED[seat] for seat in team})
        yield from self.work(t, leader, opened)
        if len(board["led"]) < self.players:
            _, leader = yield lead_menu(leader, self.players, board["led"])
            return self.appoint(t, leader)
        return self.deadline(t)

    def work(self, t: Table, leader: int, opened: tuple[str, ...]) -> Part:
        project = t.board["project"]
        marker = t.board["marker"]
        left = dict(work_in(opened))
        for _ in range(opened.count("vacation")):
            if any(left.values()):
                _, colour = yield t.choose(leader, *[CANCEL[colour] for colour in left if left[colour]])
                left[colour] -= 1
        while marker < len(project) and left[project[marker]]:
            left[project[marker]] -= 1
            marker += 1
        if opened.count("vacation") + opened.count("romance") >= 3 and marker > 1:
            marker -= 1
            t.say("Three or more vacation and romance cards set the project back one card")
        t.say(
            f"The project {'stays on' if marker == t.board['marker'] else 'moves to'} card {marker} of {len(project)}"
        )
        t.board["marker"] = marker

    def lay_open(self, t: Table) -> tuple[list[str], list[tuple[str, ...]]]:
        shown = t.reveal(*ROLE[: self.players], *HAND[: self.players])
        return [shown[ROLE[seat]][0] for seat in self.seats], [shown[HAND[seat]] for seat in self.seats]

    def lazy_bone(self, roles: list[str]) -> tuple[list[int], str]:
        seats = [seat for seat in self.seats if roles[seat] == "lazy"]
        return seats, f"the Lazy bone, {seat_list(seats)}, wins." if seats else "with no Lazy bone, nobody gains by it."

    def overwork(self, t: Table, spent: list[int]) -> Result:
        roles, _ = self.lay_open(t)
        endings = []
        winners = []
        reasons = []
        for seat in sorted(spent, key=lambda seat: roles[seat] != "temp"):
            if roles[seat] == "temp":
                endings = ["temp"]
                winners = [seat]
                reasons.append(f"The Temp, p{seat}, is picked for the fourth time and wins at once.")
            elif roles[seat] == "ceo":
                lazy, wins = self.lazy_bone(roles)
                endings = [*endings, "karoshi"]
                winners = winners + lazy
                reasons.append(f"Karoshi: the CEO, p{seat}, is picked for the fourth time, and {wins}")
        return t.win(winners, " and ".join(endings), " ".join(reasons))

    def romance(self, t: Table, team: list[int]) -> Result:
        roles, hands = self.lay_open(t)
        secretary = roles.index("secretary")
        start = f"The Secretary, p{secretary}, has a romance with"
        for seat in team:
            # Only a partner who wins is made known.
            may_win = seat != secretary and (roles[seat] == "lazy" or "vacation" not in hands[seat])
            yes = f"p{seat} is the partner"
            no = f"p{seat} is not the partner"
            if may_win and t.ask(f"partner p{seat}", holds(SUBMITTED[seat], "romance"), yes, no):
                if roles[seat] == "lazy":
                    return t.win([seat], "lazy romance", f"{start} the Lazy bone, p{seat}, who wins alone.")
                return t.win([secretary, seat], "romance", f"{start} p{seat}, who has no vacation left. Both win.")
        return t.win([secretary], "romance", f"{start} someone who still holds a vacation, and wins alone.")

    def deadline(self, t: Table) -> Result:
        t.board.update(leader=None, team=())
        roles, hands = self.lay_open(t)
        diligent = [seat for seat in self.seats if roles[seat] in cards.DILIGENT]
        kept = [card for seat in diligent for card in hands[seat]]
        lazy, wins = self.lazy_bone(roles)
        if (marker := t.board["marker"]) < self.project_length:
            return t.win(lazy, "unfinished", f"The project stops on card {marker} of {self.project_length}: {wins}")
        if kept.count("vacation") > 1 or "romance" in kept:
            held = f"{kept.count('vacation')} vacation and {kept.count('romance')} romance cards"
            return t.win(lazy, "unrested", f"The project is finished, but the diligent team still holds {held}: {wins}")
        return t.win(
            diligent, "finished", f"The project is finished, and the diligent team wins: {seat_list(diligent)}."
        )

    def facts(self) -> dict[str, Fact]:
        diligent = [role for role in cards.DILIGENT if role in self.roles]
        facts = {f"p{seat} is on the diligent team": count(ROLE[seat], diligent) >= 1 for seat in self.seats}
        return {text: fact.named(text) for text, fact in facts.items()}

    def scene(self, board: Mapping[str, Any]) -> Scene:
        badges = {
            seat: [Badge(f"picked {n} of {MOST_PICKS} times", dots=(n, MOST_PICKS))]
            for seat, n in enumerate(board["picks"])
        }
        for seat in board["led"]:
            badges[seat].append(Badge("leader", "flag") if seat == board["leader"] else Badge("has led", "check"))
        tracks = []
        if board["opened"]:
            team, opened = board["opened"][-1]
            tracks.append(Track(f"Round {len(board['opened'])}, from {seat_list(team)}", opened, name="opened"))
        if project := board["project"]:
            ahead = project[board["marker"] :]
            needs = f"Next it needs {ahead[0].title()}" if ahead else "It is on its last card"
            label = f"Project: {board['marker']} of {len(project)}. {needs}."
            tracks.append(Track(label, project, board["marker"], name="project"))
        stage = f"Round {len(board['led'])} of {self.players}" if board["led"] else "Set-up"
        ours = sum(self.hands[role] == cards.HANDS[role] for role in self.roles)
        if ours and not board["opened"]:
            which = "the" if ours == self.players else "some"
            stage += f" ({which} skill hands are tablekit's own, not the publisher's)"
        elif board["opened"]:
            stage += " · ● picked for a team · ✓ has led"
        endings = {
            **dict.fromkeys(("finished", "unfinished"), ("role:*", "project")),
            **dict.fromkeys(("romance", "lazy romance"), ("role:*", "opened")),
            **dict.fromkeys(("temp", "karoshi", "temp and karoshi", "unrested"), ("role:*",)),
        }
        return Scene(stage, badges, tracks, team=board["team"], endings=endings)
