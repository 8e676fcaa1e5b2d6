"""Click through a game's tree: a node shows its table and lights up its information set."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from itertools import count
from threading import RLock
from weakref import WeakKeyDictionary

from tablekit._util.arguments import whole
from tablekit.core.protocol import CHANCE, Game, State, View, status
from tablekit.display import theme
from tablekit.display.diagram import names_for, shortened
from tablekit.display.notebook import table_html
from tablekit.display.painter import button
from tablekit.display.theme import escape
from tablekit.knowledge.beliefs import belief
from tablekit.solving.profiles import first_state
from tablekit.ui.explorer.branches import BELIEF_SAMPLES, Branch, OpenTree
from tablekit.ui.explorer.drawing import tree_svg
from tablekit.ui.surface import Notice, Panel, Surface

MOST_HOPS, LONG_FAN = 16, 8


def explore(
    start: Game | State | View, *, seat: int | None = None, names: Sequence[str] | None = None, seed: int = 0
) -> Explorer:
    """A game's tree, opened as you click, from its start or at any state of a game of any size.

    The information sets are those of the seat to move, or those of `seat`. A view stands for one history drawn from
    its belief. `seed` fixes all samples.
    """
    seed, guessed = whole("seed", seed), isinstance(start, View)
    if isinstance(start, View):
        seat = start.seat if seat is None else seat
        (start,) = belief(start, seed=seed, samples=BELIEF_SAMPLES).worlds(1)
    state = first_state(start)
    state.game.check_seat(seat)
    return Explorer(OpenTree(state, seed, guessed), seat, names_for(state.game, names), guessed)


class Explorer(Panel):
    """Made by `tk.explore`."""

    def __init__(self, tree: OpenTree, seat: int | None, names: Sequence[str], guessed: bool) -> None:
        self._tree, self._seat, self._names, self._guessed = tree, seat, names, guessed
        self._chosen, self._masked, self._fitted = tree.first, False, False
        # A branch keeps its spot, so that a click on an older drawing can't land on another node.
        self._spots: WeakKeyDictionary[Branch, str] = WeakKeyDictionary()
        self._numbers = count()
        self._actions: dict[str, Callable[[], object]] = {}
        self._lock = RLock()
        self._notice = Notice()
        self._surface = Surface(on_click=self._notice.guard(self._click))
        super().__init__([self._surface, self._notice])
        self._draw()

    @property
    def state(self) -> State:
        """The state of the node that is chosen."""
        return self._chosen.state

    def _click(self, spot: str) -> None:
        with self._lock:
            try:
                self._actions.get(spot, lambda: None)()
            finally:
                self._draw()

    def _choose(self, branch: Branch, grow: bool = True) -> None:
        self._chosen = branch
        if grow and not branch.opened:
            self._tree.grow(branch)

    def _find(self, view: View) -> None:
        self._notice.say("Looking for histories that look the same…")
        # A long fan of unopened moves would push the rest of the set out of sight.
        moves = self._chosen.children.values()
        if len(moves) > LONG_FAN and not any(branch.children for branch in moves):
            self._tree.fold(self._chosen)
        self._tree.find_alike(view)
        self._notice.say()

    def _button(self, name: str, label: str, action: Callable[[], object], on: bool = False) -> str:
        self._actions[name] = action
        return str(button(name, label, "tk-on" if on else ""))

    def _draw(self) -> None:
        branches = self._tree.root.walk()
        spots = [self._spots.setdefault(branch, f"node:{next(self._numbers)}") for branch in branches]
        self._actions = {spot: partial(self._choose, branch) for spot, branch in zip(spots, branches, strict=True)}
        drawing = tree_svg(branches, spots, self._chosen, self._seat, self._names)
        self._surface.value = (
            f"<style>{theme.asset('explorer.css')}</style>"
            f'<div class="tk-explorer"><div class="tk-left-pane"><div class="tk-tray">{self._seat_buttons()}</div>'
            f'<div class="tk-tree {"tk-fitted" if self._fitted else "tk-pan"}">{drawing}</div>'
            f'<div class="tk-small">{escape(self._key(branches))}</div>'
            f'</div><div class="tk-right-pane"><div class="tk-tray">{self._node_buttons()}</div>{self._table()}'
            f'<div class="tk-caption tk-set">{escape(self._set_words())}</div>'
            f'<div class="tk-tray">{self._set_buttons()}</div></div></div>'
        )

    def _seat_buttons(self) -> str:
        labels = {None: "the mover"} | {seat: shortened(name, 14) for seat, name in enumerate(self._names)}
        zoom = self._button("fit", "Zoom out", lambda: setattr(self, "_fitted", not self._fitted), self._fitted)
        return f"{zoom} Information sets of " + "".join(
            self._button(f"seat:{seat}", label, partial(setattr, self, "_seat", seat), seat == self._seat)
            for seat, label in labels.items()
        )

    def _node_buttons(self) -> str:
        chosen, buttons = self._chosen, []
        if chosen.parent:
            buttons.append(self._button("back", "Step back", partial(self._choose, chosen.parent, grow=False)))
        if not chosen.whole and self.state.turn is not None:
            more = "More samples" if self.state.turn == CHANCE else "More moves"
            buttons.append(self._button("grow", more if chosen.opened else "Open", lambda: self._tree.grow(chosen)))
        if chosen.children:
            buttons.append(self._button("fold", "Collapse", lambda: self._tree.fold(chosen)))
        if (view := chosen.set_of(self._seat)) and view.seat is not None:
            label, flip = f"As {shortened(self._names[view.seat], 14)} sees it", not self._masked
            buttons.append(self._button("mask", label, lambda: setattr(self, "_masked", flip), self._masked))
        return "".join(buttons)

    def _alike(self) -> list[Branch]:
        view = self._chosen.set_of(self._seat)
        return [branch for branch in self._tree.root.walk() if view and branch.set_of(self._seat) == view]

    def _set_buttons(self) -> str:
        view, alike = self._chosen.set_of(self._seat), self._alike()
        buttons = [
            self._button(f"hop:{n}", str(n), partial(self._choose, branch, grow=False), branch is self._chosen)
            for n, branch in enumerate(alike[:MOST_HOPS] if len(alike) > 1 else [], 1)
        ]
        if buttons:
            buttons.insert(0, "Go to ")
        if view and not (found := self._tree.has_all(view)):
            label = "Find the rest of the set" if found is None else "Draw more samples of the set"
            buttons.append(self._button("find", label, lambda: self._find(view)))
        return "".join(buttons)

    def _set_words(self) -> str:
        view, turn = self._chosen.set_of(self._seat), self.state.turn
        if view is None or view.seat is None:
            if self._seat is not None:
                return f"This game defines {self._names[self._seat]}'s view only on that seat's own turns."
            return f"{'Chance moves' if turn == CHANCE else 'The game is over'}, so there is no mover's set here."
        name, drawn = self._names[view.seat], len(self._alike())
        lit = f"{name} can't tell the {drawn} lit nodes apart." if drawn > 1 else f"One node of {name}'s set is drawn."
        extent = {True: "That is the whole set.", False: "The set is larger: these are samples from it.", None: ""}
        return f"{lit} {extent[self._tree.has_all(view)]}".strip()

    def _key(self, branches: Sequence[Branch]) -> str:
        key = "Click a node to open it. A circle is a seat's turn, a diamond is chance, and + has more moves."
        if any(branch.sample for branch in branches):
            key += " A dashed move is a random sample from too many to draw."
        if self._guessed:
            key += " The real cards are not known: even the first history is a sample."
        return key

    def _table(self) -> str:
        view = self._chosen.set_of(self._seat) if self._masked else None
        return str(table_html(view or self.state, self._names, styled=False))

    def _summary(self) -> str:
        state, nodes = self.state, len(self._tree.root.walk())
        where = f"after {len(state.history)} steps, {status(state.turn)}"
        return f"<explorer of {state.game.name}, {nodes:,} nodes open: {where}. {self._set_words()}>"

    def _still(self) -> str:
        drawing = tree_svg(self._tree.root.walk(), (), self._chosen, self._seat, self._names)
        words = f'<div class="tk-caption">{escape(self._set_words())}</div>'
        return theme.styled(f'<div class="tk-still-tree">{drawing}</div>{self._table()}{words}', "explorer.css")
