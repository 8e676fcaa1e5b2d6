"""What a model of play can tell apart in Avalon: who is on a team, as the mover knows it and as the table sees it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, cached_property, lru_cache
from itertools import combinations
from math import comb

from tablekit.games.avalon.roles import EVIL, EVIL_SEATS
from tablekit.toolkit import TableView

Seats = tuple[int, ...]
Proposals = tuple[tuple[int, Seats, Seats], ...]
"""Each with its leader, its team and those who voted yes."""
Quests = tuple[tuple[Seats, int], ...]
"""Each with its team and its number of fails."""
Found = dict[str, float]

SPOILS = 0.7
"""How often a player is taken to expect an evil member to fail a quest."""


def features(view: TableView, moves: Sequence[str]) -> list[Found]:
    assert view.seat is not None
    board = view.board
    (role,) = view.cards(f"role:p{view.seat}")
    verb = moves[0].split()[0]
    shown = tuple([int(event.subject.rpartition("p")[2]) for event in view.steps[0].events if event.cards == ("yes",)])
    record = _record(view.game.players, board["proposals"], board["quests"])
    mover = SecretRole(record, view.seat, role, shown)
    if verb == "vote":
        return [mover.approval(board["leader"], board["team"]) if move == "vote yes" else {} for move in moves]
    if verb == "quest":
        return [mover.sabotage(board["leader"], board["team"]) if move == "quest fail" else {} for move in moves]
    named = [tuple([int(word[1:]) for word in move.split()[1:]]) for move in moves]
    if verb == "team":
        return [mover.proposal(team) for team in named]
    evil = {view.seat, *shown}
    return [record.insight(suspect, evil) for (suspect,) in named]


class PublicRecord:
    """What the whole table has seen."""

    def __init__(self, players: int, proposals: Proposals, quests: Quests) -> None:
        self.players = players
        self.proposals = proposals
        self.quests = quests
        sent = [at for at, (_, _, ayes) in enumerate(proposals) if 2 * len(ayes) > players]
        self.results = [(proposals[at], fails) for at, (_, fails) in zip(sent, quests, strict=False)]
        self.refused = proposals[sent[len(quests) - 1] + 1 :] if quests else proposals
        """The proposals for this quest so far."""
        self.lost = sum(fails > 0 for _, fails in quests)
        self.won = len(quests) - self.lost
        self.last_clean = next((set(team) for team, fails in reversed(quests) if not fails), set())
        self.stage = ("on quest 1", "on quest 2", "later")[min(len(quests), 2)]
        self.attempt = ("at the first try", "at the second try", *["at a late try"] * 2, "at the last try")[
            min(len(self.refused), 4)
        ]
        self.seen_by = cache(self._seen_by)
        self.liking = cache(self._liking)

    @cached_property
    def marks(self) -> dict[str, list[float]]:
        """What speaks for and against each seat."""
        seats = range(self.players)
        failed = [proposal for proposal, fails in self.results if fails]
        clean = [proposal for proposal, fails in self.results if not fails]
        return {
            "failed quest": [sum(s in team for _, team, _ in failed) for s in seats],
            "clean quest": [sum(s in team for _, team, _ in clean) for s in seats],
            "failed quest led": [sum(s == leader for leader, _, _ in failed) for s in seats],
            "yes to others' failed quest": [
                sum(s in ayes and s not in team for _, team, ayes in failed) for s in seats
            ],
            "no to a failed quest": [sum(s not in ayes for _, _, ayes in failed) for s in seats],
            "no to a clean quest": [sum(s not in ayes for _, _, ayes in clean) for s in seats],
        }

    def looks(self, seat: int, team: Seats) -> float:
        """To a good seat with no secrets, the team's chance of being clean, as a share of the best team's."""
        clean = _clean(self.players, self.quests, len(team), (seat,), (), ())
        return clean[team] and clean[team] / max(clean.values())

    def _seen_by(self, seat: int, team: Seats) -> Found:
        """How a team looks to a seat that knows only that it is good. Everyone else must seem to think so too."""
        members = set(team)
        others = [member for member in team if member != seat]
        found = _prospects("the quests", _clean(self.players, self.quests, len(team), (seat,), (), ()), team)
        for mark, counts in self.marks.items():
            found[f"a team, for each member's {mark}"] = sum([counts[member] for member in others])
        agreed, backed = self.liking(seat)
        found["a team of those who vote as they do"] = sum([agreed[member] for member in others])
        found["a team of those whom they backed before"] = sum([backed[member] for member in others])
        if self.last_clean:
            found["a team with all of the last clean one"] = self.last_clean <= members
            found["the last clean team"] = self.last_clean == members or members < self.last_clean
        found["a team with all of a failed one"] = any(fails and members >= set(old) for old, fails in self.quests)
        for leader, old, ayes in self.proposals:
            if old == team:
                found[f"a team that they {'backed' if seat in ayes else 'opposed'} before"] = 1
                found["a team that they proposed before"] = leader == seat
        found["a team that was just refused"] = any(old == team for _, old, _ in self.refused)
        return {name: value for name, value in found.items() if value}

    def _liking(self, seat: int) -> tuple[list[float], list[float]]:
        """For each seat, lately: how its votes agreed with this seat's, and how this seat voted on teams with it."""
        agreed = [0.0] * self.players
        backed = [0.0] * self.players
        weight = 0.5
        for _, team, ayes in self.proposals[:-7:-1]:
            if len(ayes) < self.players:
                for other in range(self.players):
                    agreed[other] += weight if (other in ayes) == (seat in ayes) else -weight
            for member in team:
                backed[member] += weight if seat in ayes else -weight
            weight *= 0.75
        return agreed, backed

    def habit(self, seat: int, aboard: bool) -> float:
        """How much more often a seat has said yes than no, to teams that it was on or to those that it wasn't."""
        votes = [seat in ayes for leader, team, ayes in self.proposals if (seat in team) == aboard and leader != seat]
        return (2 * sum(votes) - len(votes)) / (len(votes) + 2)

    def insight(self, suspect: int, evil: set[int]) -> Found:
        """How much a good seat has played as if it knew who is evil."""
        found: Found = {}
        for leader, team, ayes in self.proposals:
            kind = f"{'an evil' if evil.intersection(team) else 'a good'} team"
            deed = "proposed" if leader == suspect else "backed" if suspect in ayes else "opposed"
            name = f"name a seat, for each time it {deed} {kind}{' that it was on' if suspect in team else ''}"
            found[name] = found.get(name, 0) + 1
        return found


_record = lru_cache(256)(PublicRecord)


class SecretRole:
    """How the moves look to one seat, given its role and whom it was shown."""

    def __init__(self, record: PublicRecord, seat: int, role: str, shown: Seats) -> None:
        self.record = record
        self.seat = seat
        self.role = role
        self.shown = shown
        self.doubts = role == "percival" and len(shown) == 2
        """Was it shown Merlin and Morgana, and not which is which?"""
        self.side = "as evil" if role in EVIL else f"as [{role}]"

    def known(self, team: Seats) -> Found:
        """How a team looks to the mover, given whom it was shown."""
        record = self.record
        aboard = self.seat in team
        count = len([member for member in team if member in self.shown])
        found: Found = {}
        if self.role in EVIL:
            kind = f"a team with {min(count, 2)} partners, {'with' if aboard else 'without'} themselves"
            found[f"{kind} when {record.won} quests are won"] = 1
            found[f"{kind} when {record.lost} quests are lost"] = 1
        elif self.role == "servant":
            return found
        else:
            kind = f"a team with {min(count, 2)} of those shown, {'with' if aboard else 'without'} themselves"
            good = (self.seat,) if self.doubts or self.role == "merlin" else (self.seat, *self.shown)
            evil = self.shown if self.role == "merlin" else ()
            one_of = self.shown if self.doubts else ()
            found |= _prospects(
                "their secrets", _clean(record.players, record.quests, len(team), good, evil, one_of), team
            )
            found[f"{kind} when {record.lost} quests are lost"] = 1
        found[kind] = found[f"{kind} {record.stage}"] = found[f"{kind} {record.attempt}"] = 1
        return found

    def approval(self, leader: int, team: Seats) -> Found:
        record = self.record
        aboard = self.seat in team
        place = "that they lead" if leader == self.seat else "that they are on" if aboard else "that they are not on"
        seen = record.seen_by(self.seat, team)
        found = {f"back {name}": value for name, value in seen.items()}
        found |= {f"back {name} {self.side}": value for name, value in self.known(team).items()}
        for when in "", f" {record.stage}", f" {record.attempt}", f" when {record.lost} quests are lost":
            found[f"back a team {place}{when}"] = 1
        found[f"back a team {place} {record.attempt} {record.stage}"] = 1
        found[f"back a team {place} when {record.won} quests are won"] = 1
        found[f"back a team {place}, the cleaner it looks"] = record.looks(self.seat, team)
        found[f"back a team {place}, as they did before"] = record.habit(self.seat, aboard)
        others = [s for s in range(record.players) if s != self.seat]
        found[f"back a team {place}, as the table did before"] = sum([record.habit(s, aboard) for s in others]) / len(
            others
        )
        found["back a team when they would lead next"] = (leader + 1) % record.players == self.seat
        found["back a team without its leader"] = leader not in team
        if leader != self.seat:
            found["back a leader who votes as they do"] = record.liking(self.seat)[0][leader]
            found["back a leader, for each failed quest of theirs"] = record.marks["failed quest"][leader]
        if leader in self.shown:
            found[f"back a leader whom they were shown {self.side}"] = 1
            found[f"back a leader whom they were shown, {'on' if aboard else 'off'} the team {self.side}"] = 1
        if len(record.refused) == 4:  # nearly all say yes, whatever else is so
            return {name: value for name, value in found.items() if "at the last try" in name}
        return found

    def proposal(self, team: Seats) -> Found:
        record = self.record
        found = {f"propose {name}": value for name, value in record.seen_by(self.seat, team).items()}
        found |= {f"propose {name} {self.side}": value for name, value in self.known(team).items()}
        if self.seat in team:
            found[f"propose themselves {record.stage}"] = 1
        if not record.quests:
            for member in team:
                found[f"open with the seat {(member - self.seat) % record.players} after theirs"] = member != self.seat
        if record.refused:
            found["propose members of the team just refused"] = len(set(team).intersection(record.refused[-1][1]))
        return found

    def sabotage(self, leader: int, team: Seats) -> Found:
        record = self.record
        partners = [member for member in team if member in self.shown]
        company = "beside a partner" if partners else "alone"
        found: Found = {
            f"fail quest {len(record.quests) + 1} {company}": 1,
            f"fail a quest of {len(team)} {company}": 1,
            f"fail when {record.won} quests are won": 1,
            f"fail when {record.lost} quests are lost {company}": 1,
            f"fail a quest that they lead {company}": leader == self.seat,
            "fail a quest that a partner leads": leader in partners,
            f"fail after being on a failed quest {company}": record.marks["failed quest"][self.seat] > 0,
            f"fail a quest that takes two fails {company}": len(record.quests) == 3 and record.players >= 7,
        }
        return found


def _prospects(evidence: str, clean: dict[Seats, float], team: Seats) -> Found:
    if not clean[team]:
        return {f"a team that {evidence} prove unclean": 1}
    best = max(clean.values())
    return {
        f"a team, the nearer {evidence} put it to the cleanest": clean[team] / best,
        f"a team that {evidence} make the cleanest": clean[team] > 0.999 * best,
        f"a team, the likelier {evidence} make it clean": clean[team],
    }


@lru_cache(4096)
def _clean(players: int, quests: Quests, size: int, good: Seats, evil: Seats, one_of: Seats) -> dict[Seats, float]:
    """Each team's chance of having no evil member, from the quests alone and what is known of some seats."""
    chances = dict.fromkeys(combinations(range(players), size), 0.0)
    total = 0.0
    for side in map(set, combinations([s for s in range(players) if s not in good], EVIL_SEATS[players])):
        if side.issuperset(evil) and (not one_of or len(side.intersection(one_of)) == 1):
            weight = 1.0
            for team, fails in quests:
                aboard = len(side.intersection(team))
                weight *= comb(aboard, fails) * SPOILS**fails * (1 - SPOILS) ** (aboard - fails)
            total += weight
            for team in combinations([s for s in range(players) if s not in side], size) if weight else ():
                chances[team] += weight
    return {team: chance / total for team, chance in chances.items()} if total else chances


def may_lose_at_once(view: TableView, move: str) -> bool:
    """Which moves a bot has the rules check: a good seat's fifth refusal, and an evil seat's help with no Merlin."""
    (role,) = view.cards(f"role:p{view.seat}")
    if role in EVIL:
        return move == "quest success" and "merlin" not in view.game.options["roles"]
    return move == "vote no" and view.board["refusals"] == 4
