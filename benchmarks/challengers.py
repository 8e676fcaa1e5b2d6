"""Simple rule-based bots, such as a student might write in an evening. The default bot must not lose to any of them.

Each is a function from a view and a move to a score. `bots.py` plays them.
"""

import random

from tablekit.games.avalon.roles import EVIL
from tablekit.games.embalming.cards import MP


def by_score(score):
    """The bot that makes a move with the highest score. `tk.simulate` seeds the generator that breaks its ties."""

    def bot(view):
        return max(view.moves(), key=lambda move: (score(view, *move.split()), random.random()))

    bot.__name__ = score.__name__
    return bot


def own(view, zone):
    return view.cards(f"{zone}:p{view.seat}")


def seats(words):
    return [int(word[1:]) for word in words]


def saboteur(view, verb, *words):
    """Keeps the best card for a failed embalming, and helps it to fail."""
    worth = {"infected": 50, "criminal": 40, "lady": 20, "alien": 15, "homecoming": 8}
    loss = worth.get(words[-1], 0) if words and own(view, "hand").count(words[-1]) == 1 else 0
    if verb == "suspect":
        return 2 * MP[words[1]] + view.size(f"suspicion:{words[0]}") - loss
    if verb == "take":
        return worth.get(words[1], 0)
    if verb == "shift":
        return (words[0] == f"p{view.seat}") - (words[2] == f"p{view.seat}")
    if verb == "play" and words[0] in ("newspaper", "lady", "class"):
        return (7 if max(worth.get(card, 0) for card in own(view, "hand")) < 40 else -5) - loss / 4
    return -loss - (MP[words[0]] if verb == "embalm" else 0)


def two_faced(view, verb, *words):
    """Fills the embalming row, unless it holds the Infected Person."""
    hand = own(view, "hand")
    if "infected" in hand or verb not in ("embalm", "suspect", "play"):
        return saboteur(view, verb, *words)
    if verb == "embalm":
        return 3 * MP[words[0]] - 1
    return MP[words[-1]] - 2 * (verb == "play")


def suitor(view, verb, *words):
    """Gets rid of its Vacation, and then offers one Romance to any team in which a Secretary may be ready."""
    (role,) = own(view, "role")
    picks = view.board["picks"]
    if verb == "team":
        fourth = sum(picks[seat] == 3 for seat in seats(words) if seat != view.seat)
        joins = view.seat in seats(words) and (role != "ceo" or picks[view.seat] < 3)
        return 10 * joins + sum(picks[seat] > 0 for seat in seats(words)) + (5 if role == "lazy" else -20) * fourth
    if verb == "submit":
        ready = any(picks[seat] > 1 for seat in view.board["team"] if seat != view.seat)
        if role == "lazy":
            return 5 * (words.count("romance") == ready) + words.count("vacation")
        return 10 * words.count("vacation") + (words.count("romance") == (ready or role == "secretary"))
    return 0


def careerist(view, verb, *words):
    """Works on the project, joins every team, and as the Temp saves the lead for last."""
    (role,) = own(view, "role")
    board = view.board
    ahead = board["project"][board["marker"] :][:3]
    if verb == "submit" and role in ("ceo", "employee"):
        return sum(ahead.count(card[:5].rstrip("-x")) for card in words) + 2 * suitor(view, verb, *words)
    if verb == "team":
        wear = sum(board["picks"][seat] ** 2 for seat in seats(words) if seat != view.seat)
        return 30 * (view.seat in seats(words)) * (role != "ceo" or board["picks"][view.seat] < 3) - wear
    if verb == "cancel":
        return ahead.count(words[0]) * (1 if role == "lazy" else -1)
    return suitor(view, verb, *words)


def matchmaker(view, verb, *words):
    """Reads the opened cards for who may be a Secretary ready to wed, and goes into a team with one such seat."""
    (role,) = own(view, "role")
    board = view.board
    picks = board["picks"]

    def courts(seat):
        rounds = [shown for team, shown in board["opened"] if seat in team]
        rested = bool(rounds) and "vacation" in rounds[0]
        return seat != view.seat and rested and all("romance" in shown for shown in rounds[1:])

    if verb == "team":
        team = seats(words)
        suitors = sum(map(courts, team))
        return suitor(view, verb, *words) + 3 * (suitors == 1) + suitors
    if verb == "lead":
        return courts(*seats(words))
    if verb == "submit" and role == "temp" and picks[view.seat] == 3:
        return -words.count("romance")  # one more pick wins, so it wants no wedding now
    if verb == "submit" and (role == "lazy" or "vacation" not in own(view, "hand")):
        return words.count("romance") == (role == "secretary" or any(map(courts, board["team"])))
    if verb == "submit":
        return 2 * words.count("vacation") - words.count("romance")
    return 0


def miser(view, verb, *words):
    """Uses an item only when it must, and never lets go of the Baba or of a card that it could keep."""
    hand = own(view, "hand")
    if verb == "take":
        return 2 if words[0] == "baba" else words[0] not in hand
    if verb in ("left", "right"):
        playing = view.board["playing"]
        neighbour = playing[(playing.index(view.seat) + (1 if verb == "left" else -1)) % len(playing)]
        return view.size(f"hand:p{neighbour}")
    return {"draw": 1, "block": 1, "give": words != ("baba",)}.get(verb, 0)


def opportunist(view, verb, *words):
    """Uses an item when that leaves it with more cards than before, beside the others."""
    hand = own(view, "hand")
    sizes = [view.size(f"hand:p{seat}") for seat in view.board["playing"]]
    short = len(hand) < sum(sizes) / len(sizes) and "baba" not in hand
    if verb != "use":
        return miser(view, verb, *words)
    return {
        "rupan-sansei": 5 * ("baba" not in hand),
        "suke-suke": 4,
        "takusan-choudai": 2,
        "zettai-ansei": 3 * ("baba" in hand),
        "ouke-kanraku": 3 - 3 * len({"j", "q", "k"}.intersection(hand)),
        "shiku-hakku": 3 - 4 * len({"4", "8"}.intersection(hand)),
        "tenchi-souzou": 4 if short else -3,
        "tenpen-chii": 5 if len(hand) == min(sizes) else -4 * (len(hand) == max(sizes)),
        "uou-saou": 2 if short else -3,
    }.get(words[0], 0)


def hoarder(view, verb, *words):
    """Spends at once the items that shuffle or thin all hands, and keeps those that take cards for the rush's end."""
    hand = own(view, "hand")
    if verb == "use" and words[0] == "tenpen-chii":
        return 6 if len(hand) == min(view.size(f"hand:p{seat}") for seat in view.board["playing"]) else -5
    if verb == "use":
        early = ["ouke-kanraku", "tenchi-souzou", "kyousei-renkou", "uou-saou", "zeitaku-zanmai"]
        late = ["shiku-hakku", "zettai-ansei", "takusan-choudai", "makan-kou-sappou", "renzoku-hassha", "suke-suke"]
        return 3 + early.index(words[0]) if words[0] in early else -[*late, "rupan-sansei"].index(words[0])
    if verb == "name":
        return words[0] not in view.cards("discards")
    if verb == "swap":
        return (words[1] == f"p{view.seat}") - (words[0] == f"p{view.seat}")
    return miser(view, verb, *words)


def shown(view):
    """The seats that this one was shown at the start of Avalon."""
    return [int(event.subject.rpartition("p")[2]) for event in view.steps[0].events if event.cards == ("yes",)]


def detective(view, verb, *words):
    """Trusts those who were on no failed quest, and uses all that it was shown. As evil, it always fails a quest."""
    (role,) = own(view, "role")
    board = view.board
    known = shown(view) if role != "percival" else []

    def doubt(team):
        others = [seat for seat in team if seat != view.seat]
        marks = sum(
            fails / len(old) if fails else -0.1 for seat in others for old, fails in board["quests"] if seat in old
        )
        return marks + 5 * (role == "merlin") * len(set(known).intersection(team)) + 0.3 * (view.seat not in team)

    if verb == "team":
        return -doubt(seats(words)) + 9 * (view.seat in seats(words))
    if verb == "vote":
        if role in EVIL:
            likes = board["refusals"] < 4 and not {view.seat, *known}.isdisjoint(board["team"])
        else:
            likes = board["refusals"] == 4 or doubt(board["team"]) <= 0.3
        return likes == (words[0] == "yes")
    if verb == "kill":
        (suspect,) = seats(words)
        evil = {view.seat, *known}
        return sum((suspect in ayes) == evil.isdisjoint(team) for _, team, ayes in board["proposals"])
    return words[0] == "fail"


def sleeper(view, verb, *words):
    """A detective that backs only its own teams until the fifth, and as evil lets the first quest succeed."""
    if verb == "quest" and not view.board["quests"]:
        return words[0] == "success"
    if verb == "vote" and view.board["refusals"] < 4 and view.seat not in view.board["team"]:
        return words[0] == "no"
    return detective(view, verb, *words)


CHALLENGERS = {
    "embalming": [by_score(saboteur), by_score(two_faced)],
    "jinrou": [by_score(suitor), by_score(careerist), by_score(matchmaker)],
    "baba": [by_score(miser), by_score(opportunist), by_score(hoarder)],
    "avalon": [by_score(detective), by_score(sleeper)],
}
