"""Embalming Girl: the deal, a turn, and the end."""

from collections.abc import Hashable, Mapping
from functools import cache, cached_property, partial
from typing import Any

from tablekit.games.embalming import words
from tablekit.games.embalming.abilities import ABILITIES, HAND, PLAYED, ROW, SUSPICION, retrieve
from tablekit.games.embalming.cards import FACES, MP, STUDENTS
from tablekit.games.embalming.features import features, may_lose_at_once
from tablekit.games.embalming.greedy import score
from tablekit.games.embalming.settings import EmbalmingSettings
from tablekit.toolkit import (
    All,
    AnyOf,
    Badge,
    Fact,
    Menu,
    Offer,
    Result,
    Rule,
    Scene,
    Table,
    Zone,
    ZoneSum,
    count,
    others,
    seat_list,
)

ENDINGS = ("annihilation", "alien", "infected", "criminal", "students", "homecoming")
"""By the priority that decided."""
MOST_VERDICTS = 1000


class Embalming(EmbalmingSettings):
    name = "embalming"
    natural_questions = ("criminal", "alien", "infected")
    title = "Embalming Girl"
    faces = FACES
    phrases = words.PHRASES
    effects = words.EFFECTS
    refusals = words.REFUSALS
    ending_rules = words.ENDING_RULES
    aim = words.aim
    prompt = words.prompt
    manual = words.manual
    learned = words.learned
    warning = words.warning
    score = staticmethod(score)
    features = staticmethod(features)
    may_lose_at_once = staticmethod(may_lose_at_once)

    def zones(self) -> list[Zone]:
        return [
            Zone("deck", self.deck),
            Zone("hand:*", seen_by="owner"),
            Zone("played:*", seen_by="all", label="played cards"),
            Zone("suspicion:*", row=True, label="suspicions"),
            Zone(ROW, row=True, label="embalming row"),
        ]

    def rules(self, t: Table) -> Rule:
        hands = HAND[: self.players]
        t.board.update(finished=frozenset(), infected=None)
        yield t.deal("deck", dict.fromkeys(hands, len(self.deck) // self.players))
        return self.turn, t.find("president", hands)

    def turn(self, t: Table, seat: int) -> Rule:
        hand = HAND[seat]
        if t.board["infected"] == seat:
            yield from retrieve(t, seat)
        match (yield turn_menu(seat, self.players)):
            case "suspect", other, card:
                t.move(card, hand, SUSPICION[other])
            case "embalm", card:
                t.move(card, hand, ROW)
            case "play", card:
                t.move(card, hand, PLAYED[seat])
                if card in ABILITIES:
                    yield from ABILITIES[card](self, t, seat) or ()
        if t.size(hand) == 1:
            t.board["finished"] |= {seat}
            t.say(f"p{seat} is down to the last card, and is finished")
        for following in others(seat, self.seats):
            if following not in t.board["finished"]:
                return self.turn, following
        return self.verdict(t) if seat in t.board["finished"] else (self.turn, seat)

    def verdict(self, t: Table) -> Result:
        players = self.players
        shown = list(t.reveal(*HAND[:players], *SUSPICION[:players], ROW).values())
        points = tuple([sum(map(MP.__getitem__, row)) for row in shown[players:]])
        ending = sum(shown[:players], ()), points[:-1], points[-1]
        result = self.verdicts.get(ending)
        if result is None:
            if len(self.verdicts) > MOST_VERDICTS:
                self.verdicts.clear()
            result = self.verdicts[ending] = t.win(*judge(self, *ending))
        return result

    @cached_property
    def verdicts(self) -> dict[Hashable, Result]:
        """Most of a game tree's nodes are endings, and few of them differ in what counts, so the results are kept."""
        return {}

    def facts(self) -> dict[str, Fact]:
        suspicion = [count(SUSPICION[seat], {card: MP[card] for card in self.deck}) for seat in self.seats]
        facts = {"the embalming would succeed now": count(ROW, {card: MP[card] for card in self.deck}) >= self.target}
        for seat, mine in enumerate(suspicion):
            theirs = [suspicion[other] for other in others(seat, self.seats)]
            top = All((mine > 0, *(mine >= other for other in theirs)))
            facts[f"p{seat} would be imprisoned now"] = top & AnyOf(tuple(mine > other for other in theirs))
        return {text: fact.named(text) for text, fact in facts.items()}

    def scene(self, board: Mapping[str, Any]) -> Scene:
        badges = {seat: [Badge("finished")] for seat in board["finished"]}
        if board["infected"] is not None:
            badges.setdefault(board["infected"], [Badge("retrieves next turn", "biohazard")])
        sums = {SUSPICION[seat]: ZoneSum(MP, "MP") for seat in self.seats}
        sums[ROW] = ZoneSum(MP, "MP", self.target)
        by_prison = ("hand:*", *SUSPICION[: self.players])
        by_row = ("hand:*", ROW)
        endings = {"alien": by_prison, "criminal": by_prison, "infected": by_row, "students": by_row}
        status = "Chaos mode" if self.chaos else ""
        return Scene(status, badges, sums=sums, finished=board["finished"], endings=endings, legend=words.legend(self))


@cache
def turn_menu(seat: int, players: int) -> Menu:
    """The ways in which a seat may use a card on its turn."""
    use = partial(Offer, zone=HAND[seat], but=("criminal",))
    why = "the Criminal can't be laid as a suspicion"
    return Menu(
        seat,
        use("play", why="the Criminal can't be played"),
        use("embalm", why="the Criminal can't be laid in the embalming row", secret=True),
        *[use(f"suspect p{other}", why=why, secret=True) for other in range(players) if other != seat],
    )


def judge(
    game: EmbalmingSettings, last: tuple[str, ...], laid: tuple[int, ...], total: int
) -> tuple[list[int], str, str]:
    """The winners, the ending and the reason, from each seat's last card and suspicions and the row's points."""
    suspicion = [max(0, points) for points in laid]
    highest = max(suspicion)
    succeeds = total >= game.target
    imprisoned = [seat for seat in game.seats if suspicion[seat] == highest > min(suspicion)]

    def satisfied(seat: int) -> bool:
        match last[seat]:
            case "alien":
                return seat in imprisoned
            case "infected":
                return not succeeds
            case "accomplice":
                return "criminal" in last and satisfied(last.index("criminal"))
            case "criminal":
                return seat not in imprisoned
            case "lady" if game.lady == "free":
                return seat not in imprisoned
            case "homecoming":
                return True
        return succeeds

    priorities = {seat: STUDENTS[last[seat]].priority for seat in game.seats if satisfied(seat)}
    best = min(priorities.values(), default=0)
    winners = [seat for seat, priority in priorities.items() if priority == best]
    prison = f"{seat_list(imprisoned)}, with {highest} MP of suspicion" if imprisoned else "nobody"
    reason = f"The embalming {'succeeds' if succeeds else 'fails'}, with {total} MP of {game.target}. "
    reason += f"Imprisoned: {prison}. {words.ending(game, list(last), winners, list(priorities))}"
    return winners, ENDINGS[best], reason
