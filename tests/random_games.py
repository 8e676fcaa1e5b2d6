"""Small card games made at random from all the verbs and all of Offer's keywords."""

from random import Random

import tablekit as tk
from tablekit import Card, Offer, Zone, count, holds, knows

ROLES = ["king", "fool"]
KITS = {"king": ["x"], "fool": ["y"]}


class RandomGame(tk.CardGame):
    """A deal, then a few acts. Each act makes its random choices from its own seed and from what all can see."""

    faces = {card: Card(card, attributes={"suit": "red" if card in "ac" else "black"}) for card in "abcd"}

    def __init__(self, seed):
        rng = Random(seed)
        super().__init__(rng.choice([2, 2, 3]), seed=seed)
        self.seed, self.deck = seed, rng.choice(["aabc", "abcd", "aabbc", "aaabc", "abbcd"])
        self.kinds = sorted(set(self.deck))
        self.hands = [f"hand:p{seat}" for seat in self.seats]
        self.sights = [rng.choice(["owner", "owner", "others"]), rng.choice(["nobody", "owner", "owner", "all"])]
        self.acts = rng.choices(ACTS, k=rng.randint(3, 5))

    def zones(self):
        return [
            Zone("deck", list(self.deck)),
            Zone("hand:*", seen_by=self.sights[0]),
            Zone("row:p0", seen_by=self.sights[1], row=True),
            Zone("pile"),
            Zone("table", seen_by="all"),
            Zone("roles", ROLES, sort="roles"),
            Zone("role:p1", seen_by="owner", sort="roles"),
            Zone("box", ["x", "y"], seen_by=self.sights[1], sort="kit"),
            Zone("kit:p0", seen_by=self.sights[1], sort="kit"),
            Zone("cup:*", seen_by=self.sights[0], dice=[1, 2, 2]),
        ]

    def rules(self, t):
        rng = Random(self.seed)
        yield t.deal("deck", {"hand:p0": rng.randint(1, 2), "hand:p1": 2 if len(self.deck) > 4 else 1})
        return self.act, 0

    def act(self, t, number):
        if number == len(self.acts):
            yield t.choose(0, "end")
            return t.win([0])
        yield from self.acts[number](self, t, Random(f"{self.seed} {number}")) or ()
        return self.act, number + 1

    def places(self, rows=True):
        return ["deck", *self.hands, "pile", "table", *(["row:p0"] if rows else [])]

    def filled(self, t, rng, rows=True):
        zones = [zone for zone in self.places(rows) if t.size(zone)]
        return rng.choice(zones + [zone for zone in zones if ":" in zone] or ["deck"])

    def fact(self, rng, depth=1):
        zone, card = rng.choice([*self.hands, *self.places()]), rng.choice(self.kinds)
        match rng.randrange(7 if depth else 4):
            case 0 | 1:
                return holds(zone, card)
            case 2:
                return count(rng.sample(self.places(), 2), rng.sample(self.kinds, 2)) >= rng.randint(1, 2)
            case 3:
                return rng.choice(
                    [holds("row:p0", card, place=rng.randint(1, 2)), holds("role:p1", "king"), holds("cup:p0", "1")]
                )
            case 4:
                return ~self.fact(rng, 0)
            case 5:
                return self.fact(rng, 0) | self.fact(rng, 0)
        return self.fact(rng, 0) & ~self.fact(rng, 0)

    def knowing(self, rng, depth=2):
        """A fact that may speak of knowledge."""
        fact = self.knowing(rng, depth - 1) if depth > 1 and rng.random() < 0.4 else self.fact(rng)
        seat = rng.choice(self.seats)
        known = [knows(seat, fact), tk.knows_whether(seat, fact), tk.everyone_knows(~fact), tk.common(fact, [0, 1])]
        fact = rng.choices(known, [3, 3, 1, 1])[0]
        return rng.choice([fact, ~fact, fact | self.fact(rng, 0), ~fact & self.fact(rng, 0)])

    def guard(self, rng):
        return rng.choices([None, self.fact(rng), self.knowing(rng)], [8, 10, 2])[0]

    def offer(self, rng, phrase, zone="", secret=True):
        size = rng.choice([1, 1, 1, 2])
        return Offer(
            phrase,
            zone,
            count=size,
            but=[tuple(rng.choices(self.kinds, k=size)) for _ in range(rng.choice([0, 0, 1, 2]))],
            when=self.guard(rng),
            why=rng.choice(["", "the rules say so"]),
            secret=secret and rng.random() < 0.5,
            seen_by=rng.sample(self.seats, rng.choice([0, 0, 1])),
        )


def play(game, t, rng):
    source = game.filled(t, rng)
    to = rng.choice([zone for zone in game.places() if zone != source])
    offers = [game.offer(rng, rng.choice(["play", "play", "lay"]), source) for _ in range(rng.randint(1, 3))]
    _, *cards = yield t.choose(rng.choice(game.seats), *offers, "pass")
    for card in cards:
        t.move(card, source, to, 1 if to == "row:p0" and rng.random() < 0.5 else None)


def name(game, t, rng):
    """Offers that spell the same moves from different zones, or from none."""
    offers = [game.offer(rng, "name", game.filled(t, rng)) for _ in range(2)]
    offers.append(game.offer(rng, f"name {rng.choice(game.kinds)}", rng.choice(["", "", game.filled(t, rng)])))
    yield t.choose(rng.choice(game.seats), *rng.sample(offers, 3), Offer("pass", secret=rng.random() < 0.5))


def talk(game, t, rng):
    offers = [game.offer(rng, rng.choice(["yes", "no"])) for _ in range(rng.randint(2, 3))]
    yield t.choose(rng.choice(game.seats), *offers, Offer(rng.choice(["no", "pass"]), secret=rng.random() < 0.5))


def draw(game, t, rng):
    source = game.filled(t, rng, rows=False)
    if t.size(source):
        to = rng.choice([zone for zone in game.places() if zone != source])
        card = yield t.draw(source, to)
        if rng.random() < 0.3 and to != "pile":
            t.move(card, to, "pile")


def fill_row(game, t, rng):
    for _ in range(rng.randint(2, 3)):
        if t.size(source := game.filled(t, rng, rows=False)) and t.size("row:p0") < 3:
            yield t.draw(source, "row:p0")
    if rng.random() < 0.7:
        _, *cards = yield t.choose(0, game.offer(rng, "take", "row:p0"), "pass")
        for card in cards:
            t.move(card, "row:p0", rng.choice(game.places(rows=False)))


def by_place(game, t, rng):
    if t.size("row:p0"):
        _, place = yield t.choose(1, *[f"take {place + 1}" for place in range(t.size("row:p0"))])
        t.move(place, "row:p0", rng.choice(game.places(rows=False)))


def redeal(game, t, rng):
    sources = rng.sample(game.places(rows=False), 2)
    if sum(map(t.size, sources)) >= 2:
        yield t.deal(sources, dict.fromkeys(rng.sample(game.hands, 2), 1))


def equip(game, t, rng):
    if not t.size("role:p1"):
        yield t.draw("roles", "role:p1")
        t.equip("kit:p0", "role:p1", KITS, "box")


def look(game, t, rng):
    seat = yield t.lot("first", ["p0", "p1"])
    t.show(game.filled(t, rng), seat, attribute=rng.choice(["", "suit"]))


def whisper(game, t, rng):
    fact = rng.choice([game.fact, game.fact, game.knowing])(rng)
    t.tell(f"whispered {rng.random():.4}", fact, *rng.sample(game.seats, rng.randint(1, 2)))


def reason(game, t, rng):
    t.ask(f"known {rng.random():.4}", game.knowing(rng))
    if rng.random() < 0.3:
        t.ask_together(*[(f"known {rng.random():.4}", game.knowing(rng)) for _ in range(2)])


def vote(game, t, rng):
    def offers():
        last = game.offer(rng, "vote", game.filled(t, rng)) if rng.random() < 0.2 else game.offer(rng, "vote yes")
        return [Offer("vote yes", when=game.guard(rng)), last, "vote no"]

    yield from t.together({seat: offers() for seat in rng.sample(game.seats, 2)}, rng.choice(["seats", "count"]))


def roll(game, t, rng):
    yield t.roll({"cup:p0": rng.randint(1, 2), "cup:p1": rng.randint(0, 1)})
    t.ask(f"rolled {rng.random():.4}", count(["cup:p0", "cup:p1"], {"1": 1, "2": 2}) >= 3)


def announce(game, t, rng):
    zone = game.filled(t, rng)
    loose = game.filled(t, rng, rows=False)
    match rng.randrange(7):
        case 0:
            t.reveal(zone)
        case 1:
            t.reveal_mixed("mixed", *rng.sample(game.places(), 2))
        case 2 if loose != "table":
            t.shed(loose, "table", rng.choice([None, rng.sample(game.kinds, 2)]))
        case 3 if loose != "table":
            t.shed_pairs(loose, "table")
        case 4:
            a, b = rng.sample(game.places(rows=False), 2)
            t.shift(rng.choice([{a: b}, {a: b, b: a}]))
        case 5 if t.ask(f"held {rng.random():.4}", count(game.hands, "c") >= 1):
            t.find("c", game.hands)
        case _:
            t.ask(f"asked {rng.random():.4}", game.fact(rng))


ACTS = [play, play, play, name, talk, draw, fill_row, by_place, redeal, equip, look, announce, announce, announce]
ACTS += [whisper, whisper, reason, reason, vote, vote, roll]
