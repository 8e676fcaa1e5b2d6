"""A state or a view as a card table, in HTML. It is drawn from the game's layout and scene alone."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from tablekit.core.cardgame import CardGame, Scene, Track
from tablekit.core.layout import HIDDEN, Zone
from tablekit.core.protocol import CHANCE, State, View
from tablekit.core.state import TableState
from tablekit.core.view import TableView
from tablekit.drawing import cards, theme
from tablekit.drawing.cards import COMMA, Marks, card_spot, place_spot, seat_spot
from tablekit.drawing.theme import escape, named

__all__ = ["card_spot", "place_spot", "seat_spot", "sentences", "table_html"]

Carded = TableState | TableView
RECENT_MOVES = 12


def table_html(
    shown: State | View,
    names: Sequence[str] | None = None,
    *,
    before: State | View | None = None,
    offered: Collection[str] = (),
    chosen: Collection[str] = (),
    near: int | None = None,
    caption: bool = True,
    styled: bool = True,
) -> str:
    """A state with all cards open, or a view with nothing that its seat didn't see.

    The cards that came since `before` are lit; a state knows its own. Each seat, zone, card and place in a row is a
    spot: `p1`, `hand:p0`, `hand:p0/lady`, `embalming#2`. `offered` spots glow and report clicks to a `Surface`, and
    `chosen` ones are raised. The `near` seat sits at the front; by default it is the view's own, or p0. A `Surface`
    has the styles already, so it needs no `styled` copy.
    """
    painter = _Painter(shown, theme.seat_names(shown.game.players, names), before, Marks(offered, chosen))
    body = painter.table((painter.seat or 0) if near is None else near) + (painter.caption() if caption else "")
    return theme.styled(body) if styled else body


def sentences(shown: State | View, names: Sequence[str] | None = None) -> list[str]:
    """The last step in plain sentences, not yet escaped: the move, then what was seen to follow."""
    if isinstance(shown, TableState | TableView):
        # A state's `steps` would open every earlier step too.
        last = shown.steps[-1:] if isinstance(shown, TableView) else [shown._open_step()] if shown.before else []
        told = shown.game.tell(last[0]) if last else []
        return [named(sentence, names) for sentence in told]
    return list(shown.history[-1:]) if isinstance(shown, State) else []


class _Painter:
    def __init__(self, shown: State | View, names: Sequence[str], before: State | View | None, marks: Marks) -> None:
        self.shown, self.names, self.marks = shown, names, marks
        self.seat = shown.seat if isinstance(shown, View) else None
        self.before = shown.before if before is None and isinstance(shown, TableState) else before
        self.result = getattr(shown, "result", None)
        self.carded = shown if isinstance(shown, TableState | TableView) else None
        self.scene = self.carded.game.scene(self.carded.board) if self.carded else Scene()
        self.zones = list(self.carded.game.layout.zones.values()) if self.carded else []
        self.mover = self.before.turn if self.before else None
        if isinstance(shown, TableView) and shown.steps:
            self.mover = shown.steps[-1].turn

    def text(self, text: object) -> str:
        return escape(named(str(text), self.names))

    def table(self, nearest: int) -> str:
        """The others go round from the nearest seat's left."""
        players = self.shown.game.players
        near, *rest = (self.chair((nearest + step) % players) for step in range(players))
        side = len(rest) // 2
        left, far, right = rest[:side][::-1], rest[side : len(rest) - side], rest[len(rest) - side :]
        parts = {"left": left, "far": far, "right": right, "middle": [self.middle()], "near": [near]}
        body = "".join(f'<div class="tk-{where}">{"".join(part)}</div>' for where, part in parts.items() if part)
        crowd = " tk-crowded" * (players > 4) + " tk-roomy" * (players < 4) + " tk-open" * isinstance(self.shown, State)
        return f'<div class="tk-table{crowd}"><div class="tk-felt"></div>{body}</div>'

    def chair(self, seat: int) -> str:
        badges = [f'<span class="tk-badge">{self.text(badge)}</span>' for badge in self.scene.badges.get(seat, ())]
        if seat == self.shown.turn:
            badges.insert(0, '<span class="tk-badge tk-turn">to move</span>')
        if self.result:
            payoff, won = self.result.payoffs[seat], seat in self.result.winners
            scored = not set(self.result.payoffs) <= {0, 1}
            words = " ".join(["wins"] * won + [f"{float(payoff):+.3g}" if payoff else "0"] * scored)
            badges[:0] = [f'<span class="tk-badge{" tk-won" * won}">{words}</span>'] if words else []
        name = escape(self.names[seat])
        plate = f'<b class="tk-name" title="{name} (p{seat})">{name}</b> {" ".join(badges)}'
        zones = "".join(self.zone(zone) for zone in self.zones if zone.owner == seat)
        classes = "tk-seat" + " tk-mover" * (seat == self.mover)
        return (
            f'<div {self.marks.attributes(seat_spot(seat), classes)} style="--seat:{theme.seat_colour(seat)}">'
            f'<div class="tk-plate">{plate}</div><div class="tk-zones">{zones}</div></div>'
        )

    def middle(self) -> str:
        status = f'<div class="tk-status">{self.text(self.scene.status)}</div>' if self.scene.status else ""
        if not self.carded:
            return self.story()
        zones = [self.zone(zone) for zone in self.zones if zone.owner is None]
        tracks = [self.track(self.carded.game, track) for track in self.scene.tracks]
        return f'{status}<div class="tk-zones">{"".join(zones + tracks)}</div>'

    def zone(self, zone: Zone) -> str:
        assert self.carded
        game, held = self.carded.game, self.carded.cards(zone.name)
        waiting = zone.owner is None and not zone.cards
        if not (held or waiting or zone.name in self.marks.offered):
            return ""
        earlier = self.before.cards(zone.name) if isinstance(self.before, TableState | TableView) else held
        recalled = isinstance(self.shown, View) and self.seat not in game.layout.viewers[zone.name]
        if recalled and held == game.layout.start[zone.name] and len(held) > 1:
            held = earlier = (HIDDEN,) * len(held)  # all know what a new deck holds, and it lies face down
        look = "tk-recalled" * (recalled and self.shown.turn is not None)
        drawn = (cards.row if zone.row else cards.hand)(game, zone.name, held, earlier, self.marks, look)
        label = zone.label or (zone.kind if zone.owner is not None else zone.name.replace(":", " "))
        classes = "tk-zone" + " tk-changed" * (len(held) != len(earlier))
        return _group(self.marks.attributes(zone.name, classes), self.text(label), drawn)

    def track(self, game: CardGame, track: Track) -> str:
        drawn = [
            cards.face(game, card, look="tk-marker" * (place == track.marker) + " tk-passed" * passed)
            for place, card in enumerate(track.cards, 1)
            for passed in [track.marker is not None and place < track.marker]
        ]
        at = "" if track.marker is None else f": marker at {track.marker} of {len(track.cards)}"
        return _group('class="tk-zone tk-track"', self.text(track.label) + at, COMMA.join(drawn))

    def story(self) -> str:
        """A game without cards shows its own text if it has one; or else its moves, or the information set."""
        title = f'<div class="tk-status">{escape(self.shown.game.title)}</div>'
        if (text := str(self.shown)) != repr(self.shown):
            return f'{title}<div class="tk-slip tk-typed">{escape(text)}</div>'
        if isinstance(self.shown, View):
            return f'{title}<div class="tk-slip">{escape(self.shown.label or "Nothing seen yet")}</div>'
        moves = self.shown.history
        slips = ["…"] * (len(moves) > RECENT_MOVES) + list(moves[-RECENT_MOVES:])
        lit = ["tk-slip"] * (len(slips) - 1) + ["tk-slip tk-new"]
        drawn = COMMA.join(
            f'<span class="{look}">{escape(move)}</span>' for move, look in zip(slips, lit, strict=False)
        )
        return title + _group('class="tk-zone"', "moves", drawn)

    def caption(self) -> str:
        if isinstance(self.shown, State):
            whose = "All cards open."
        else:
            whose = f"As {'a spectator' if self.seat is None else self.names[self.seat]} sees it."
        told = sentences(self.shown, self.names) or ["Chance moves next."] * (self.shown.turn == CHANCE)
        ending = f" <b>{self.text(self.result.reason)}</b>" if self.result and self.result.reason else ""
        return f'<div class="tk-caption"><i>{escape(whose)}</i> {escape(" ".join(told))}{ending}</div>'


def _group(attributes: str, label: str, drawn: str) -> str:
    drawn = drawn or '<span class="tk-card tk-empty"></span>'
    return f'<div {attributes}><span class="tk-label">{label} </span><span class="tk-cards">{drawn}</span></div>'
