"""The table of a frame, made from what the game declares and from one view, or from a state with all cards open."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from itertools import groupby

from tablekit.core.cardgame import TableState, TableView
from tablekit.core.narration import move_sentence
from tablekit.core.protocol import CHANCE, Result, State, View
from tablekit.core.scene import Badge, Scene, Token, Track, ZoneSum
from tablekit.core.seating import listing, named
from tablekit.core.table.events import Saw, Step
from tablekit.core.table.layout import HIDDEN, Zone
from tablekit.display import motion
from tablekit.display.faces import face_of, ink
from tablekit.display.frames import DrawnPile, Face, Flight, Gauge, Place, SpokenMove, Tabletop, marks
from tablekit.display.words import number

Carded = TableState | TableView
"""A state or a view of a game that is played on the card table."""

RECENT_MOVES = 12
"""A game without cards lists so many."""
FULL_HAND = 6
"""Beside more cards than this, a lone card such as a role is drawn small."""
MOST_SPREAD = 4
"""Up to so many like cards of one seat are drawn one by one, and more as a stack."""
MOST_IN_THE_MIDDLE = 6
"""A zone or track that can show more cards than this gets the table's whole width."""
MOST_DEDUCED = 8
"""More deduced cards than this would bury the table, so then it shows only those of which the game has one copy."""
MOST_PICTURED = 8
"""A legend of more cards than this leaves out those that lie in an open heap in the middle."""
WAYS = ("remembered", "deduced")
"""How a card that lies face down can be known."""


def table_of(
    shown: State | View,
    names: Sequence[str],
    *,
    before: State | View | None = None,
    near: int | None = None,
    to_move: Collection[int] = (),
    bots: Collection[int] = (),
    deduced: Iterable[tuple[str, str]] = (),
) -> Tabletop:
    """The table as a view shows it, or with all of a state's cards open.

    Parameters
    ----------
    shown : State or View
        What to draw.
    names : sequence of str
        A name for each seat.
    before : State or View, optional
        The step before, as the same viewer saw it, from which the cards travel. A state knows its own. Given any other
        table, the cards that differ from it are marked.
    near : int, optional
        The seat at the bottom. By default it is the view's, or the first.
    to_move : collection of int, optional
        The seats that are to move, if that is not only the one whose turn it is.
    bots : collection of int, optional
        The seats that bots play.
    deduced : iterable of (str, str), optional
        Cards that are proved to lie in a zone or at a place in a row, each as a pair of the zone and the card.
    """
    game = shown.game
    result: Result | None = getattr(shown, "result", None)
    viewer = shown.seat if isinstance(shown, View) else None
    if near is None:
        near = viewer or 0
    if before is None and isinstance(shown, TableState):
        before = shown.before
    felt = _CardFelt(shown, before, names, near, deduced) if isinstance(shown, Carded) else _Felt(shown, before, names)

    def place(seat: int) -> Place:
        badges = [_badge(badge, names) for badge in felt.scene.badges.get(seat, ())]
        if result and not set(result.payoffs) <= {0, 1}:
            badges.insert(0, Badge(("+" if result.payoffs[seat] > 0 else "") + number(result.payoffs[seat])))
        looks = marks(
            you=seat == viewer,
            turn=seat in to_move if to_move else seat == shown.turn,
            mover=seat == felt.mover,
            bot=seat in bots,
            team=seat in felt.scene.team,
            finished=seat in felt.scene.finished and not result,
            won=result and seat in result.winners,
        )
        name = names[seat]
        return Place(seat, name, initial_of(name), tuple(badges), felt.learned(seat), felt.piles(seat), looks)

    seats = tuple(place((near + step) % game.players) for step in game.seats)
    middle = felt.piles(None)
    piles = [*(pile for seat in seats for pile in seat.piles), *middle]
    return Tabletop(
        seats=seats,
        status=named(felt.scene.status, names),
        piles=middle,
        slips=felt.slips(),
        learned=felt.learned(None),
        remarks=felt.remarks(),
        verdict=verdict_of(result, names) if result else "",
        steps=felt.steps,
        seen_by=f"{viewer if isinstance(shown, View) else 'all'} {near}",
        flights=felt.flights,
        pointed=felt.pointed(),
        legend=named(felt.scene.legend, names),
        pictured=_pictured(piles),
        ways=tuple(way for way in WAYS if any(way in face.marks for pile in piles for face in pile.cards)),
    )


def verdict_of(result: Result, names: Sequence[str]) -> str:
    """Who won, in a few words."""
    winners = [names[seat] for seat in result.winners]
    return f"{listing(winners)} win" if len(winners) > 1 else f"{''.join(winners) or 'Nobody'} wins"


def initial_of(name: str) -> str:
    """The letter in a seat's disc: the first of its name, but the last of "Bot B" or of "p1"."""
    last = name.split()[-1] if name.strip() else "?"
    if last[0] == "p" and last[1:].isdecimal():
        return last[1:]
    return last if len(last) == 1 else name.strip()[0].upper()


def sentences(shown: State | View, names: Sequence[str] | None = None) -> list[str]:
    """The last step in sentences: the move, then what was seen to follow."""
    if isinstance(shown, Carded):
        steps = briefly(shown, _last_steps(shown, 1))
        return [named(sentence, names) for step in steps for sentence in shown.game.tell(step)]
    return list(shown.history[-1:]) if isinstance(shown, State) else []


def briefly(shown: Carded, steps: Sequence[Step]) -> list[Step]:
    """The latest steps. The cards that the end turns up are on the table, and need no listing."""
    if not (shown.result and steps):
        return list(steps)
    zones = shown.game.layout.zones
    events = [event for event in steps[-1].events if event.kind != "saw" or event.detail or event.subject not in zones]
    return [*steps[:-1], steps[-1]._replace(events=tuple(events))]


def lying(shown: Carded, zone: str) -> tuple[str, ...]:
    """A zone's cards as they are drawn. All know what a new deck holds, yet it lies face down."""
    cards = shown.cards(zone)
    layout = shown.game.layout
    unseen = isinstance(shown, View) and shown.seat not in layout.viewers[zone]
    return (HIDDEN,) * len(cards) if unseen and cards == layout.start[zone] and len(cards) > 1 else cards


class _Felt:
    """What lies on the table of a game without cards: its own text, or else its moves or the information set."""

    flights: tuple[Flight, ...] = ()

    def __init__(self, shown: State | View, before: State | View | None, names: Sequence[str]) -> None:
        self._anything = shown
        self.names = names
        self.scene = Scene(shown.game.title)
        self.mover = before.turn if before else None
        self.steps = len(shown.history) if isinstance(shown, State) else 0

    def piles(self, owner: int | None) -> tuple[DrawnPile, ...]:
        return ()

    def learned(self, about: int | None) -> tuple[Badge, ...]:
        return ()

    def remarks(self) -> tuple[SpokenMove, ...]:
        return ()

    def pointed(self) -> tuple[int, ...]:
        return ()

    def slips(self) -> tuple[str, ...]:
        shown = self._anything
        if str(shown) != repr(shown):
            return (str(shown),)
        if isinstance(shown, View):
            return (shown.label or "Nothing seen yet",)
        return ("…", *shown.history[-RECENT_MOVES:]) if len(shown.history) > RECENT_MOVES else shown.history


class _CardFelt(_Felt):
    """What lies on the table of a card game, and what the last step did to it."""

    def __init__(
        self,
        shown: Carded,
        before: State | View | None,
        names: Sequence[str],
        near: int,
        deduced: Iterable[tuple[str, str]],
    ) -> None:
        self.shown = shown
        self.names = names
        self.game = game = shown.game
        self.scene = game.scene(shown.board)
        self.steps = _length(shown)
        self._last = _last_steps(shown, 2)
        self.mover = self._last[-1].turn if self._last else None
        self._now = {zone: lying(shown, zone) for zone in game.layout.zones}
        self._own = self._in_hand(near)
        self._deduced = self._worth_drawing(deduced)
        self._learned = game.learned(shown) if isinstance(shown, TableView) else {}

        earlier = before if isinstance(before, Carded) else shown
        self._then = {zone: lying(earlier, zone) for zone in game.layout.zones}
        self._earlier_tracks = game.scene(earlier.board).tracks if self.scene.tracks else ()
        self._follows = _length(earlier) == self.steps - 1
        self._arrived: Counter[str] = Counter()
        if self._follows:
            transfers = shown.transfers if isinstance(shown, TableView) else ()
            moved = motion.passages(self._then, self._now, self._last[-1], transfers)
            self.flights = motion.flights(moved, self._then, self._now, game.layout)
            self._arrived = Counter(
                motion.flights([one], self._then, self._now, game.layout)[0].target for one in moved
            )

    def piles(self, owner: int | None) -> tuple[DrawnPile, ...]:
        zones = [zone for zone in self.game.layout.zones.values() if zone.owner == owner]
        # An empty zone in the middle keeps its place, unless it is a deck that has been dealt out.
        piles = [self._pile(zone) for zone in zones if self._now[zone.name] or (owner is None and not zone.cards)]
        if owner is None:
            piles += [self._track(track) for track in self.scene.tracks]
        return tuple(piles)

    def learned(self, about: int | None) -> tuple[Badge, ...]:
        return tuple(_badge(badge, self.names) for badge in (*self._learned.get(about, ()), *self._past_looks(about)))

    def slips(self) -> tuple[str, ...]:
        return ()

    def remarks(self) -> tuple[SpokenMove, ...]:
        """The last move if it moved no card, after the one that it answers if that named cards."""
        moved = self.flights or (isinstance(self.shown, TableView) and self.shown.transfers)
        if moved or self.shown.result:
            return ()
        *earlier, last = [self._remark(step) for step in self._last] or [None]
        if last is None:
            return ()
        answer = {face.name for face in last.cards}
        for question in filter(None, earlier):
            named_cards = {face.name for face in question.cards}
            if answer and question.seat != last.seat and "" not in named_cards and answer <= {*named_cards, ""}:
                return question, last
        return (last,)

    def pointed(self) -> tuple[int, ...]:
        if self.flights or not self._last or self.mover == CHANCE:
            return ()
        words = self._last[-1].move.split()
        seats = [seat for seat in self.game.seats if f"p{seat}" in words]
        # A team has its frames, and an arrow to each member would cross the whole table.
        return () if set(seats) == set(self.scene.team) else tuple(seat for seat in seats if seat != self.mover)

    def _worth_drawing(self, deduced: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
        """The deductions that add to what is seen or remembered, while there is still a game to use them in."""
        if self.shown.result:
            return []
        layout = self.game.layout
        news = [(where, card) for where, card in deduced if card not in layout.read(self._now, where)]
        return [(where, card) for where, card in news if len(news) <= MOST_DEDUCED or layout.copies[card] == 1]

    def _past_looks(self, owner: int | None) -> list[Badge]:
        """What the viewer last saw in each of a seat's zones, if an unseen card has left it since."""
        if owner is None:
            return []
        badges = []
        for name, (step, cards) in self._looks.items():
            zone = self.game.layout.zones[name]
            if zone.owner == owner and set(self._now[name]) == {HIDDEN}:
                seen = ", ".join(face.label or face.name for card in cards for face in [face_of(self.game, card)])
                badges.append(Badge(f"{zone.kind} at step {step}: {seen}", "eye"))
        return badges

    @cached_property
    def _looks(self) -> dict[str, tuple[int, tuple[str, ...]]]:
        """For each zone that was shown to the viewer, the last step at which it was, and its cards then."""
        steps = self.shown.steps if isinstance(self.shown, TableView) else ()
        return {
            event.zone: (number, event.cards)
            for number, step in enumerate(steps, 1)
            for event in step.events
            if isinstance(event, Saw) and event.cards and event.zone in self._now
        }

    def _remark(self, step: Step) -> SpokenMove | None:
        sealed = step.move == HIDDEN or any(event.kind in ("chose", "counted") for event in step.events)
        if step.turn == CHANCE or sealed:
            return None
        words = step.move.split()[1:]
        cards = [word for word in words if word == HIDDEN or (word in self.game.layout.copies and not word.isdecimal())]
        label = move_sentence(self.game, step.turn, step.move).rstrip(".")
        return SpokenMove(step.turn, named(label, self.names), tuple(face_of(self.game, card) for card in cards))

    def _in_hand(self, seat: int) -> list[str]:
        """The seat's first private zone for each sort of card, but not a lone card beside a full hand."""
        layout = self.game.layout
        first = {layout.zones[name].sort: name for name in reversed(layout.private(seat))}
        held = {name: self._now[name] for name in first.values()}
        crowded = sum(map(len, held.values())) > FULL_HAND
        # A role comes first among the seat's zones and has a sort of its own. It stays small as the hand runs down.
        roles = [name for name in layout.private(seat)[:1] if layout.zones[name].sort != "cards" and len(held) > 1]
        lone = [name for name, cards in held.items() if len(cards) == 1 and (crowded or name in roles)]
        return [name for name, cards in held.items() if HIDDEN not in cards and name not in lone]

    def _pile(self, zone: Zone) -> DrawnPile:
        layout = self.game.layout
        name = zone.name
        cards = self._row(zone) if zone.row else self._spread(zone)
        label = zone.label.removesuffix(" cards") or (name.replace(":", " ") if zone.owner is None else zone.kind)
        private = zone.seen_by == "owner" and name not in self._own
        # A role or a last card says more by its own name than by its zone's.
        lone = private and len(self._now[name]) == 1 and bool(cards[0].label)
        alone = sum(bool(self._now[other.name]) for other in layout.zones.values() if other.owner == zone.owner) == 1
        bare = name in self._own or (label == "hand" and alone and not lone)
        if lone:
            label = cards[0].label
        open_pile = None in layout.viewers[name] and zone.owner is None
        wide = open_pile and len(layout.kinds(name)) > MOST_IN_THE_MIDDLE
        looks = marks(
            own=name in self._own, wide=wide, row=zone.row, bare=bare, lone=lone, decisive=self._decides(name)
        )
        zone_sum = self.scene.sums.get(name)
        gauge = _gauge(zone_sum, self._now[name]) if zone_sum else None
        return DrawnPile(name, named(label, self.names), tuple(cards), looks, gauge=gauge)

    def _row(self, zone: Zone) -> list[Face]:
        then = self._then[zone.name]
        remembered = self._is_remembered(zone.name)
        faces = []
        for at, card in enumerate(self._now[zone.name]):
            spot = f"{zone.name}#{at + 1}"
            proved = [its for where, its in self._deduced if where == spot] if card == HIDDEN else []
            changed = card != HIDDEN and then[at : at + 1] != (card,)
            arrived = spot in self._arrived
            looks = marks(
                new=arrived or (changed and not self._follows),
                turned=changed and self._follows and not arrived,
                remembered=remembered and card != HIDDEN,
                deduced=proved,
            )
            faces.append(face_of(self.game, proved[0] if proved else card, spot, marks=looks))
        return faces

    def _spread(self, zone: Zone) -> list[Face]:
        """Known cards in the deck's order, then those that are deduced, then one stack of backs.

        The order depends only on what is known, so it says nothing of where an unseen card went.
        """
        name = zone.name
        held = Counter(self._now[name])
        unseen = held.pop(HIDDEN, 0)
        fresh = held - Counter(self._then[name])
        remembered = bool(held) and self._is_remembered(name)
        faces = []
        for card in sorted(held, key=self._rank):
            spot = f"{name}/{card}"
            one_by_one = name in self._own or (zone.owner is not None and held[card] <= MOST_SPREAD)
            stacks = [1] * held[card] if one_by_one else [held[card]]
            new = self._arrived[spot] if self._follows else fresh[card]
            for at, copies in enumerate(stacks):
                later = len(stacks) - 1 - at
                turned = self._follows and new <= later < fresh[card]
                looks = marks(new=later < new, turned=turned, remembered=remembered, repeat=at)
                faces.append(face_of(self.game, card, spot, copies, looks))
        if unseen:
            sighted = self.shown.sighted.get(name, ()) if isinstance(self.shown, TableView) else ()
            proved = {card for where, card in self._deduced if where == name}
            extra = dict.fromkeys(sorted(set(sighted) - set(held), key=self._rank), "remembered")
            extra |= dict.fromkeys(sorted(proved - set(held) - set(extra), key=self._rank), "deduced")
            faces += [face_of(self.game, card, f"{name}/{card}", marks=(way,)) for card, way in extra.items()][:unseen]
            unseen -= len(extra)
        if unseen > 0:
            spot = f"{name}/{HIDDEN}"
            faces.append(face_of(self.game, HIDDEN, spot, unseen, marks(new=spot in self._arrived)))
        return faces

    def _rank(self, card: str) -> int:
        return list(self.game.layout.copies).index(card)

    def _is_remembered(self, zone: str) -> bool:
        """Do the known cards of a zone lie face down? They don't if all were shown just these."""
        shown = self.shown
        if not isinstance(shown, TableView) or shown.seat in self.game.layout.viewers[zone]:
            return False
        if set(self._now[zone]) <= {HIDDEN}:
            return False
        laid_open = Saw(zone, self._now[zone])
        return not any(laid_open in step.events for step in shown.steps)

    def _decides(self, name: str) -> bool:
        result = self.shown.result
        if not result or not name:
            return False
        patterns = self.scene.endings.get(result.ending, ())
        return name in patterns or any(
            it.replace("*", f"p{seat}") == name for it in patterns for seat in result.winners
        )

    def _track(self, track: Track) -> DrawnPile:
        marker = track.marker
        turned = marker is None and self._follows and track not in self._earlier_tracks
        cards = [card for card in track.cards if isinstance(card, str)]
        faces = [
            face_of(
                self.game, card, marks=marks(marker=at - 1 == marker, passed=marker and at <= marker, turned=turned)
            )
            for at, card in enumerate(cards, 1)
        ]
        tokens = [
            token._replace(text=named(token.text, self.names), colour=ink(token.colour))
            for token in track.cards
            if isinstance(token, Token)
        ]
        varied = len([kind for kind, _ in groupby(tokens)]) > 1
        wide = len(faces) > MOST_IN_THE_MIDDLE or (marker is not None)
        looks = marks(track=True, wide=wide, heap=tokens and not varied, decisive=self._decides(track.name))
        return DrawnPile(track.name, named(track.label, self.names), tuple(faces), looks, tuple(tokens))


def _pictured(piles: Sequence[DrawnPile]) -> tuple[Face, ...]:
    """One of each kind of card whose name is written nowhere on the table, but not old discards if they are many."""
    faces = {face.label: face for pile in piles for face in pile.cards if face.label}
    if len(faces) > MOST_PICTURED:
        current = (face for pile in piles for face in pile.cards if "new" in face.marks or not _is_heap(pile))
        faces = {face.label: face for face in current if face.label}
    written = {face.label for pile in piles if {"own", "lone"} & set(pile.marks) for face in pile.cards}
    return tuple(faces[label]._replace(spot="", copies=1, marks=()) for label in sorted(faces.keys() - written))


def _is_heap(pile: DrawnPile) -> bool:
    return "wide" in pile.marks and "track" not in pile.marks


def _length(shown: Carded) -> int:
    return len(shown.steps) if isinstance(shown, TableView) else len(shown.line())


def _last_steps(shown: Carded, most: int) -> list[Step]:
    if isinstance(shown, TableView):
        return list(shown.steps[-most:])
    return [state.step for state in shown.line()[-most:]]


def _badge(badge: str | Badge, names: Sequence[str]) -> Badge:
    badge = Badge(badge) if isinstance(badge, str) else badge
    return badge._replace(text=named(badge.text, names))


def _gauge(zone_sum: ZoneSum, cards: Sequence[str]) -> Gauge | None:
    """The sum of the known cards. Where some are unseen, it says so."""
    known = [card for card in cards if card != HIDDEN]
    total = sum(zone_sum.values.get(card, 0) for card in known)
    sum_so_far = f"{total} + ?" if len(known) < len(cards) else str(total)
    if zone_sum.target is None:
        return Gauge(f"{sum_so_far} {zone_sum.unit}", None) if known else None
    percent = max(0, min(100, round(100 * total / max(zone_sum.target, 1))))
    needs = f"{zone_sum.target} {zone_sum.unit}"
    return Gauge(f"{sum_so_far} of {needs}" if known else f"needs {needs}", percent)
