"""The table and the prompt of a frame, from what the game declares and one view, or from a state's open cards."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence

from tablekit.core.cardgame import CardGame
from tablekit.core.protocol import State, View
from tablekit.core.scene import Scene, Track
from tablekit.core.seating import named
from tablekit.core.table.events import Step
from tablekit.core.table.layout import HIDDEN, Zone
from tablekit.core.table.state import TableState
from tablekit.core.table.view import TableView
from tablekit.display.click_targets import FEW, Piece, split_moves
from tablekit.display.frames import Face, Key, Move, Pile, Place, Prompt, Tabletop, marks
from tablekit.display.words import number

Carded = TableState | TableView
RECENT_MOVES, FULL_HAND = 12, 6


def face_of(game: CardGame, card: str, spot: str = "", copies: int = 1, **flags: object) -> Face:
    shown = game.card(card)
    name, note, text, colour = ("",) * 4 if card == HIDDEN else (shown.name, shown.note, shown.text, shown.colour)
    return Face(spot=spot, name=name, note=note, text=text, colour=colour, copies=copies, marks=marks(**flags))


def sentences(shown: State | View, names: Sequence[str] | None = None) -> list[str]:
    """The last step in sentences: the move, then what was seen to follow."""
    if isinstance(shown, Carded):
        last = shown.steps[-1:] if isinstance(shown, TableView) else [shown.step] if shown.before else []
        return [named(sentence, names) for step in briefly(shown, last) for sentence in shown.game.tell(step)]
    return list(shown.history[-1:]) if isinstance(shown, State) else []


def briefly(shown: Carded, steps: Sequence[Step]) -> list[Step]:
    """The latest steps. The cards that the end turns up are on the table, and need no listing."""
    if not (shown.result and steps):
        return list(steps)
    zones, last = shown.game.layout.zones, steps[-1]
    events = (event for event in last.events if event.kind != "saw" or event.detail or event.subject not in zones)
    return [*steps[:-1], last._replace(events=tuple(events))]


def table_of(
    shown: State | View,
    names: Sequence[str],
    *,
    before: State | View | None = None,
    near: int | None = None,
    to_move: Collection[int] = (),
) -> Tabletop:
    """What came since `before` is new; a state knows its own. The `near` seat is by default the view's, or p0."""
    game, result = shown.game, getattr(shown, "result", None)
    viewer = shown.seat if isinstance(shown, View) else None
    near = (viewer or 0) if near is None else near
    before = shown.before if before is None and isinstance(shown, TableState) else before
    mover = shown.steps[-1].turn if isinstance(shown, TableView) and shown.steps else before and before.turn
    piles: dict[int | None, list[Pile]] = {owner: [] for owner in (*game.seats, None)}
    scene = Scene(game.title)
    if isinstance(shown, Carded):
        scene = shown.game.scene(shown.board)
        earlier, own = before if isinstance(before, Carded) else shown, _in_hand(shown, near)
        for zone in shown.game.layout.zones.values():
            if shown.cards(zone.name) or (zone.owner is None and not zone.cards):
                piles[zone.owner].append(_pile(shown, earlier, zone, zone.name in own))
        piles[None] += [_track(shown.game, track) for track in scene.tracks]
    for pile in (pile for owned in piles.values() for pile in owned):
        pile["label"] = named(pile["label"], names)

    def place(seat: int) -> Place:
        badges = [named(badge if isinstance(badge, str) else badge.text, names) for badge in scene.badges.get(seat, ())]
        if result and not set(result.payoffs) <= {0, 1}:
            badges.insert(0, ("+" if result.payoffs[seat] > 0 else "") + number(result.payoffs[seat]))
        won = result and seat in result.winners
        flags = marks(
            you=seat == viewer, turn=seat in to_move if to_move else seat == shown.turn, mover=seat == mover, won=won
        )
        return Place(seat=seat, name=names[seat], badges=badges, piles=piles[seat], marks=flags)

    seats = [place((near + step) % game.players) for step in game.seats]
    return Tabletop(seats=seats, status=named(scene.status, names), piles=piles[None], slips=_slips(shown))


def _in_hand(shown: Carded, seat: int) -> list[str]:
    """The seat's first private zone for each sort of card, but not a lone card, such as a role, beside a full hand."""
    layout = shown.game.layout
    first = {layout.zones[name].sort: name for name in reversed(layout.private(seat))}
    held = {name: shown.cards(name) for name in first.values() if shown.turn is not None}
    crowded = sum(map(len, held.values())) > FULL_HAND
    return [name for name, cards in held.items() if HIDDEN not in cards and not (crowded and len(cards) == 1)]


def _lying(shown: Carded, zone: str) -> tuple[str, ...]:
    """All know what a new deck holds, yet it lies face down."""
    cards, layout = shown.cards(zone), shown.game.layout
    unseen = isinstance(shown, View) and shown.seat not in layout.viewers[zone]
    return (HIDDEN,) * len(cards) if unseen and cards == layout.start[zone] and len(cards) > 1 else cards


def _pile(shown: Carded, before: Carded, zone: Zone, own: bool) -> Pile:
    game, name = shown.game, zone.name
    held, earlier = _lying(shown, name), _lying(before, name)
    recalled = isinstance(shown, View) and shown.seat not in game.layout.viewers[name] and shown.turn is not None
    cards = []
    if zone.row:
        for at, card in enumerate(held):
            new = at >= len(earlier) or (len(held) == len(earlier) and card != earlier[at])
            cards.append(face_of(game, card, f"{name}#{at + 1}", new=new, recalled=recalled and card != HIDDEN))
    else:
        copies, fresh = Counter(held), Counter(held) - Counter(earlier)
        for card in (card for card in game.layout.kinds(name) if card in copies):
            for at, n in enumerate([1] * copies[card] if own else [copies[card]]):
                cards.append(face_of(game, card, f"{name}/{card}", n, new=at < fresh[card], recalled=recalled))
        if copies[HIDDEN]:
            # A card that is merely forgotten has not moved.
            new = HIDDEN in fresh and len(held) > len(earlier)
            cards.append(face_of(game, HIDDEN, f"{name}/{HIDDEN}", copies[HIDDEN], new=new))
    label = zone.label.removesuffix(" cards") or (zone.kind if zone.owner is not None else name.replace(":", " "))
    return Pile(spot=name, label=label, cards=cards, marks=marks(own=own, changed=len(held) != len(earlier)))


def _track(game: CardGame, track: Track) -> Pile:
    label, marker = track.label, track.marker
    cards = [card if isinstance(card, str) else card.text for card in track.cards]
    if marker is None:
        faces = [face_of(game, card, copies=n) for card, n in Counter(cards).items()]
    else:
        label += f": marker at {marker} of {len(cards)}"
        faces = [face_of(game, card, marker=at == marker, passed=at < marker) for at, card in enumerate(cards, 1)]
    return Pile(spot="", label=label, cards=faces, marks=["track"])


def _slips(shown: State | View) -> list[str]:
    """A game without cards shows its own text if it has one; or else its moves, or the information set."""
    if isinstance(shown, Carded):
        return []
    if (text := str(shown)) != repr(shown):
        return [text]
    if isinstance(shown, View):
        return [shown.label or "Nothing seen yet"]
    return ["…", *shown.history[-RECENT_MOVES:]] if len(shown.history) > RECENT_MOVES else list(shown.history)


def prompt_of(
    view: View, names: Sequence[str], moves: Sequence[str] | None = None, *, text: str | None = None
) -> Prompt:
    """`moves` are by default the seat's own. For a step that it only watches, give `view.expected()`."""
    game, own = view.game, moves is None
    split = split_moves(view, view.moves() if moves is None else moves)

    def effect(move: str) -> str:
        return named(game.effect(view, move), names) if view.seat == view.turn else ""

    def key(piece: Piece, row: int, spot: str, does: str) -> Key:
        label = "(unseen)" if piece.word == HIDDEN else game.label(piece.word)
        label = named(label, names) if isinstance(game, CardGame) else label
        card = face_of(game, piece.word, spot) if isinstance(game, CardGame) and piece.kind == "card" else None
        return Key(spot=spot, row=row, label=label, effect=does, card=card)

    general = {verb: effect(verb.word) for verb in dict.fromkeys(pieces[0] for pieces in split.values())}
    special = {move: does for move, pieces in split.items() if (does := effect(move)) != general[pieces[0]]}
    uses = Counter(piece for pieces in split.values() for piece in pieces)
    # A part that makes a move by itself gets a button for the whole move, which says beforehand what will happen.
    alone = {split[move][1]: move for move in special if len(split[move]) == 2 and uses[split[move][1]] == 1}
    alone = alone if len(alone) <= FEW else {}
    rest = (pieces for move, pieces in split.items() if move not in alone.values())
    rows = {piece: row for pieces in rest for row, piece in enumerate(pieces)}
    loose = sorted((piece for piece in rows if not _on_table(view, piece)), key=rows.__getitem__)
    return Prompt(
        text=named(game.prompt(view), names) if own and text is None else text or "",
        moves=[Move(move=move, parts=[p.spot for p in split[move]], effect=special.get(move, "")) for move in split],
        keys=[key(piece, rows[piece], piece.spot, general.get(piece, "")) for piece in loose]
        + [key(Piece("move", move), 0, piece.spot, special[move]) for piece, move in alone.items()],
    )


def _on_table(view: View, piece: Piece) -> bool:
    if piece.kind == "card" and piece.zone and isinstance(view, TableView):
        return piece.zone not in view.game.layout.rows and piece.word in _lying(view, piece.zone)
    return piece.kind in ("seat", "place")
