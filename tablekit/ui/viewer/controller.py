"""The viewer without its screen. It hands each event to one of its parts, and gathers their frames into one."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from threading import RLock
from typing import Any

from markupsafe import Markup

from tablekit.core.cardgame import CardGame, TableView
from tablekit.core.errors import describe
from tablekit.core.policies import Policies
from tablekit.core.protocol import CHANCE, State, View
from tablekit.core.seating import named
from tablekit.display.events import Click, KeyPress, MoveMade, ScreenEvent
from tablekit.display.frames import Button, Message, button, message
from tablekit.knowledge.beliefs import belief
from tablekit.replay.contradictions import clashes, likely_cause
from tablekit.replay.nodes import OPEN, Node
from tablekit.replay.tree import Replay
from tablekit.ui import belief_panel
from tablekit.ui.answers import spots
from tablekit.ui.background import Background
from tablekit.ui.belief_panel import BeliefPanel
from tablekit.ui.explorer.drawing import path_drawing
from tablekit.ui.jobs import Job, Jobs
from tablekit.ui.models import models_of
from tablekit.ui.perspectives import NoView, Perspective
from tablekit.ui.possible_worlds import WORLD_SAMPLES, shares_of
from tablekit.ui.viewer import drawing, strip
from tablekit.ui.viewer.editor import Editor
from tablekit.ui.viewer.frames import Tab, Trouble, ViewerFrame
from tablekit.ui.viewer.move_editor import MoveEditor
from tablekit.ui.viewer.navigator import Navigator
from tablekit.ui.viewer.review_panel import ReviewPanel

AHEAD = 6
"""So many later steps are worked out before they are asked for."""


class ViewerController:
    """`changed` is called, under `lock`, whenever there may be a new screen."""

    def __init__(
        self, replay: Replay, seat: Perspective, changed: Callable[[], object], model: Policies | str = None
    ) -> None:
        self.replay = replay
        self.lock = RLock()
        self.background = Background(self.lock, changed)
        self.tasks = Jobs(self.lock, self._report)
        """For long work that the reader asks for, which goes on while they step."""
        self.navigator = Navigator(replay, seat)
        self.editor = Editor(self.navigator)
        self.move_editor = MoveEditor(self.editor)
        self.review = ReviewPanel(self.editor, self._start, self._visit_line)
        models = models_of(replay.game, model)
        self.beliefs = BeliefPanel(self._believed(replay.root), replay.names, models, self.background)
        self.editing = not replay.root.children
        self.tab = Tab.MOVES if self.editing else Tab.WORLDS
        self.hindsight = False
        self.world = ""
        """What kind of possible world is being stepped through, if one is."""
        self._changed = changed
        self._home = self.navigator.node, seat
        """Where to go back to from a possible world."""
        self._pinned: Node | None = None
        """The step whose answer stays on show while the reader follows its reason to earlier moves."""
        self._notices = {"top": message(" ".join(replay.warnings), error=True)} if replay.warnings else {}
        """By the part of the screen that was clicked: "top", "task" or "pane"."""
        self._last_pane: dict[object, Markup] = {}
        self._progress = ""
        self._worlds_drawn = 0
        self._is_used = False

    def act(self, event: ScreenEvent) -> None:
        """Take an event. An error shows beside the control, and an event that was meant for another step is dropped."""
        with self.lock:
            if not isinstance(event, KeyPress) and event.step not in (None, self.navigator.node.depth):
                return
            self._is_used = True
            self._notices = {}
            self.navigator.refresh()
            self.background.resume()
            where, handler = self._handler(event)
            try:
                if notice := handler(event):
                    self._notices[where] = notice
                if self.tab == Tab.REVIEW and not self.world:
                    self.review.follow(self.beliefs.models[self.beliefs.scope.model])
            except Exception as error:
                self._notices[where] = self._error(error)
            self._changed()

    def sit(self, seat: Perspective, *, wait: bool = False) -> None:
        """Change perspective. In a one-chair record another needs a possible world, which is a job unless we `wait`."""
        navigator = self.navigator
        self._unpin()
        if self.replay.chair is not None and not self.world and seat != navigator.seat:
            self._imagine(seat, wait)
        elif self.replay.chair is not None and self.world and seat == self.replay.chair_seat:
            step = navigator.node.depth
            self._leave()
            navigator.go_to(step)
        else:
            navigator.sit(seat)

    def screen(self) -> Markup:
        """The HTML of the screen. Whatever it lacks is set going, and `changed` is called when that is done."""
        with self.lock:
            return self.background.framing(lambda: drawing.screen(self.frame()))

    def frame(self) -> ViewerFrame:
        """All that the screen shows now."""
        navigator = self.navigator
        panel = self.beliefs
        navigator.refresh()
        node = self._pinned or navigator.node
        panel.look(self._believed(node), node.state if navigator.seat == OPEN else None)
        has_view = not isinstance(panel.scope.view, NoView)
        editing = self.editing and not self.world
        pane = self._pane(has_view)
        is_own = has_view and navigator.seat != OPEN and not self._pinned
        frame = ViewerFrame(navigator.frame(panel.proved("certain") if is_own else ()), self._tabs(), pane or Markup())
        frame.impossible = self._impossible(node)
        if editing:
            ruled_out = panel.proved("impossible") if self.replay.chair is not None else ()
            frame.moves = self.move_editor.frame(set(ruled_out))
            if self.tab == Tab.MOVES:
                frame.pane = drawing.editor(self.editor.frame(), frame.moves.buttons, navigator.node.depth)
        if self.tab == Tab.MOVES:
            frame.pane += drawing.log(navigator.log(), navigator.node.depth, self._clashing(frame))
        self._keep_pane(frame, pane is not None)
        if has_view and not frame.impossible:
            frame.imagined = panel.imagined()
            cited = panel.cited()
            frame.lit = spots(navigator.now, cited.cards) if cited else ()
            frame.strip = self._strip()
        frame.hindsight = self.hindsight
        frame.status = None if frame.impossible else self._named(self.background.status())
        frame.alerts = self.alerts()
        frame.errors = self._notices
        frame.tools = [] if self.world else [button("editing", "Edit", "on" if editing else "")]
        file = self.editor.file_frame()
        frame.file = file if (editing or file.unsaved) and not self.world else None
        return frame

    def wait(self) -> None:
        """Until all that the screen needs is worked out."""
        while self.tasks.busy or self.background.jobs.busy:
            self.tasks.wait()
            self.background.jobs.wait()
        with self.lock:  # The last job's repaint may still be under way, and may ask for more.
            is_busy = self.tasks.busy or self.background.jobs.busy
        if is_busy:
            self.wait()

    def close(self) -> None:
        """Stop all work."""
        with self.lock:
            self.tasks.close()
            self.background.jobs.close()

    # Events

    def _handler(self, event: ScreenEvent) -> tuple[str, Callable[[Any], Message | None]]:
        match event:
            case Click("enter" | "type" | "roll" | "mend"):
                return "task", self.move_editor.act
            case MoveMade() if self.editing and not self.world:
                return "task", self.move_editor.act
            case Click("save" | "overwrite" | "undo" | "restore" | "discard"):
                return "top", self.editor.act_on_file
            case Click("edit"):
                return "pane", self.editor.annotate
            case Click("review"):
                return "pane", self.review.act
            case Click(name) if name in belief_panel.CLICKS:
                return "pane", self._use_beliefs
        return "top", self._use

    def _use(self, event: ScreenEvent) -> None:
        navigator = self.navigator
        match event:
            case Click("sit", subject, value=value):
                self.sit(navigator.perspectives[int(subject or value)])
            case Click("tab", subject):
                self._open(Tab(subject))
            case Click("editing"):
                self.editing = not self.editing
                self._unpin()
                self._open(Tab.MOVES if self.editing else Tab.WORLDS)
                self.beliefs.act(Click("crumb", "0"))
            case Click("hindsight"):
                self.hindsight = not self.hindsight
            case Click("unread"):
                if not self.move_editor.sees_all:
                    self.sit(OPEN)
                navigator.jump(self.move_editor.first_unread() or navigator.node)
                self.editing = True
                self._open(Tab.MOVES)
            case Click("visit") if self.beliefs.laid:
                self._visit(self.beliefs.laid.world, "these cards only fit what was seen", OPEN)
            case Click("leave"):
                self._leave()
            case Click("another"):
                self._imagine(navigator.seat)
            case Click("dismiss"):
                self.tasks.want()
            case Click("stop"):
                self.background.stop()
            case Click("resume"):
                self.background.resume(retry=True)
            case _:
                self._pinned = self.beliefs.reason = None
                navigator.act(event)

    def _open(self, tab: Tab) -> None:
        self.tab = tab
        if tab != Tab.ASK:
            self._unpin()

    def _use_beliefs(self, click: Click) -> None:
        navigator = self.navigator
        panel = self.beliefs
        if click.name in ("ask", "cell"):
            self.tab = Tab.ASK
        elif click.name == "mind":
            self.tab = Tab.WORLDS
        if click.name != "reason" or not click.subject:
            self._unpin()
        panel.act(click)
        if click.name == "reason" and (cited := panel.cited()):
            self._pinned = self._pinned or navigator.node
            navigator.go_to(cited.step or self._pinned.depth)

    def _unpin(self) -> None:
        """Go back to the step that the answer on show is about."""
        if self._pinned:
            self.navigator.go(self._pinned)
        self._pinned = self.beliefs.reason = None

    # Possible worlds that are stepped through

    def _imagine(self, seat: Perspective, wait: bool = False) -> None:
        """Look at a one-chair record from elsewhere, in one of the deals that would explain all of its line."""
        end = (self._home[0] if self.world else self.navigator.node).onward()[-1]
        view = end.view(self.replay.chair)
        find = partial(_possible_world, view, self._worlds_drawn)
        self._worlds_drawn += 1
        words = f"the cards that {self.navigator.name(view.seat)} never saw are made up, to fit the whole record"
        if wait:
            self._visit(find(), words, seat)
        else:
            self._start("Finding a world", find, lambda world: self._visit(world, words, seat))

    def _visit(self, world: State, words: str, seat: Perspective) -> None:
        line = Replay.from_moves(world.game, world.history).main_line
        self._visit_line(line[min(self.navigator.node.depth, len(line) - 1)], words, seat)

    def _visit_line(self, node: Node, words: str, seat: Perspective) -> None:
        navigator = self.navigator
        if not self.world:
            self._home = navigator.node, navigator.seat
        self.world = words
        self._pinned = self.beliefs.laid = None
        navigator.jump(node)
        navigator.sit(seat)

    def _leave(self) -> None:
        if self.world:
            node, seat = self._home
            self.world = ""
            self._pinned = None
            self.navigator.jump(node)
            self.navigator.sit(seat)

    def _start(self, label: str, work: Callable[[], Any], done: Callable[[Any], object]) -> None:
        def failed(error: Exception) -> None:
            self._notices["top"] = self._error(error)

        self.tasks.want([Job(object(), label, work, done, failed)])

    def _report(self, progress: str) -> None:
        self._progress = progress
        self._changed()

    # Parts of the frame

    def _believed(self, node: Node) -> View:
        """The view whose beliefs are drawn. With all cards open, a game may define only the mover's."""
        view = self.navigator.believers_view(node)
        if isinstance(view, NoView) and self.navigator.seat == OPEN and node.turn not in (CHANCE, None):
            return node.view(node.turn)
        return view

    def _tabs(self) -> list[Button]:
        tabs = [tab for tab in Tab if tab != Tab.ASK or isinstance(self.replay.game, CardGame)]
        return drawing.tabs(tabs, self.tab, editing=self.editing and not self.world)

    def _pane(self, has_view: bool) -> Markup | None:
        """The open tab's HTML, or None while it is being worked out."""
        if self.tab == Tab.MOVES:
            return Markup()
        if self.tab == Tab.REVIEW:
            if self.world:
                return drawing.log(self.navigator.log(), self.navigator.node.depth)
            return drawing.review(self.review.frame(self.tasks.busy), self.navigator.node.depth)
        if not has_view:
            return drawing.remark(NoView.label)
        if self.tab == Tab.GRAPH:
            return self._graph()
        return self.beliefs.html(self.tab)

    def _keep_pane(self, frame: ViewerFrame, is_ready: bool) -> None:
        """Until a step's pane comes, the last one stays and fades; but never another perspective's."""
        whose = self.tab, self.navigator.seat, self.navigator.believer, self.world
        if is_ready:
            self._last_pane = {whose: frame.pane}
        elif frame.impossible:
            frame.pane = drawing.remark("No deal explains the record, so there are no beliefs.")
        elif not self.background.failed:
            frame.pane = self._last_pane.get(whose, Markup())
            frame.stale = True

    def _graph(self) -> Markup | None:
        """The path so far through the believer's graph of information sets, with the roads not taken."""
        views = [self._believed(node) for node in self.navigator.node.line()]
        if any(isinstance(view, NoView) for view in views):
            return drawing.remark("This game doesn't say what a seat sees while it waits. tk.explore draws its tree.")
        question = self.beliefs.scopes[0].question
        model = self.beliefs.scope.model
        belief_of = partial(belief, policy=self.beliefs.models[model], samples=strip.SAMPLES)
        work = partial(path_drawing, views, self.replay.names, belief_of=belief_of, question=question)
        return self.background.need(("graph", views[-1], question, model), "Drawing the graph", work)

    def _strip(self) -> Markup:
        """The strip so far. The next steps are asked for round it, so that the nearest work comes first."""
        navigator = self.navigator
        panel = self.beliefs
        at = navigator.node.depth
        # A viewer that nobody has used yet leaves the processor to the rest of its notebook.
        nearby = navigator.line[at + 1 : at + 1 + AHEAD] + navigator.line[max(0, at - 1) : at] if self._is_used else []
        coming = [view for view in map(self._believed, nearby) if not isinstance(view, NoView)]
        for view in coming:
            if isinstance(view, TableView):  # Its table needs the seat's memory, which takes a run through the game.
                self.background.need(("memory", view), "", partial(getattr, view, "remembered"))
        for view in coming[:1]:
            panel.prepare(view, self.tab)
        nodes = navigator.line if self.hindsight else navigator.line[: at + 1]
        bars = [self._bar(self._believed(node)) for node in reversed(nodes)][::-1]
        for view in coming:
            panel.prepare(view, self.tab)
            self._bar(view)
        if not any(bars):
            return Markup()
        who = navigator.name(navigator.believer)
        return drawing.strip(strip.strip_of(bars, len(navigator.line) - 1, who, navigator.sentence))

    def _bar(self, view: View) -> strip.Bar | None:
        question = self.beliefs.scopes[0].question
        model = self.beliefs.scope.model
        if question is None:
            return None
        policy = self.beliefs.models[model]
        names = self.replay.names

        def work() -> strip.Bar:
            split = belief(view, policy=policy, samples=strip.SAMPLES).split(question, names=names)
            return strip.bar_of(split.questions[0], shares_of(split, view.game), names)

        return self.background.need(("bar", view, question, model), "", work)

    def _impossible(self, node: Node) -> Trouble | None:
        """In a one-chair record whose beliefs failed, the observations that can't all be true."""
        if self.replay.chair is None or self.world or not self.background.failed:
            return None

        def find() -> Trouble:
            found = clashes(node)
            return self.move_editor.trouble(f"No deal explains the record. {likely_cause(node, found)}".strip(), found)

        trouble = self.background.need(("clashes", node.at), "Looking for the slip", find)
        return trouble if trouble and trouble.clashes else None

    def _clashing(self, frame: ViewerFrame) -> set[int]:
        troubles = [frame.impossible] if frame.impossible else []
        troubles += [trouble for _, trouble in frame.moves.unread] if frame.moves else []
        return {step for trouble in troubles for step, _ in trouble.clashes}

    def alerts(self) -> list[Message]:
        """What must be said above the table."""
        alerts = []
        if self.world:
            another = [button("another", "Another world")] if self.replay.chair is not None else []
            words = f"A possible world, not what happened: {self.world}."
            alerts.append(message(words, button("leave", "Back to the game"), *another, error=True))
        elif self.editor.drafts.earlier:
            choices = button("restore", "Restore them", "main"), button("discard", "Discard them")
            alerts.append(message("Edits to this replay were left unsaved, and are kept as a draft.", *choices))
        unread = None if self.world else self.move_editor.first_unread()
        if unread and not (self.editing and unread is self.navigator.node):
            go = button("unread", "Mend them" if self.move_editor.sees_all else "Mend them, with all cards open")
            alerts.append(message(f"Lines after step {unread.depth} don't fit, and are kept as text.", go, error=True))
        if self._pinned and self._pinned is not self.navigator.node:
            back = button("reason", f"Back to step {self._pinned.depth}")
            alerts.append(message("The table shows the move that this step of the reason rests on.", back))
        if self._progress:
            alerts.append(message(self._progress, button("dismiss", "Stop")))
        return alerts

    def _error(self, error: Exception) -> Message:
        return message(named(describe(error), self.replay.names), error=True)

    def _named(self, notice: Message | None) -> Message | None:
        return notice._replace(text=named(notice.text, self.replay.names)) if notice and notice.error else notice


def _possible_world(view: View, seed: int) -> State:
    return belief(view, seed=seed, samples=WORLD_SAMPLES).worlds(1)[0]
