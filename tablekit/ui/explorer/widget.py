"""`explore`: the widget that steps through a state graph."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from functools import partial
from threading import RLock
from typing import Any, NamedTuple

import networkx as nx
import traitlets
from markupsafe import Markup

from tablekit._util.arguments import whole
from tablekit.core.cardgame import CardGame
from tablekit.core.errors import describe
from tablekit.core.policies import Policies, profile
from tablekit.core.protocol import Game, State, View
from tablekit.core.seating import named
from tablekit.core.seats import player_names
from tablekit.display import templating
from tablekit.display.events import Click, KeyPress, ScreenEvent, parse_event
from tablekit.display.notebook import table_html
from tablekit.knowledge.estimates import rough_percent
from tablekit.language.checks import read_seat
from tablekit.solving.graph_words import goes_by_winners, node_title, result_of
from tablekit.solving.graphs import SPECTATOR, state_graph, whole_graph
from tablekit.solving.profiles import first_state
from tablekit.ui.explorer import STYLE_SHEET
from tablekit.ui.explorer.drawing import TEMPLATE, finished_frame
from tablekit.ui.explorer.frames import MOST_WHOLE_NODES, Branch, FrameBuilder, Limits
from tablekit.ui.explorer.graph import ExploredGraph, GrowingGraph, Moment, SeenBy, line_to
from tablekit.ui.explorer.summaries import Question, SetSummary, default_belief, open_question, summarise, true_answer
from tablekit.ui.jobs import Job, Jobs
from tablekit.ui.surface import WIDGET_SCRIPT, Panel, Surface

KEYS = ("ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight", "Enter", "Home")
STILL_LIMITS = Limits(moves=6)
MOST_ANSWERS = 7
LOOKED_AHEAD = 12
"""The next steps of so many of the chosen node's children are worked out before they are asked for."""


def explore(
    start: Game | State | View | nx.DiGraph[Any],
    *,
    seat: int | str | None = None,
    by: Question = None,
    policy: Policies = None,
    names: Sequence[str] | None = None,
    seed: int = 0,
) -> Explorer:
    """Step through a state graph in a widget.

    A small graph is drawn whole. A large one is drawn around the chosen node, and one that starts from a game, a state
    or a view grows as you go, so the game may be of any size.

    Parameters
    ----------
    start : Game, State, View or networkx.DiGraph
        A graph is one from `state_graph`, or any subgraph of one. A view gives the game as its seat sees it.
    seat : int or str, optional
        Start with the game as this seat, or "spectator", sees it. By default all cards are open.
    by : str or Fact, optional
        The question that each box's bar answers, as for `Belief.split`. By default it is the game's natural one.
    policy : function, bot's name, list or dict, optional
        The model of play behind the bars and the moves' probabilities. By default every seat plays evenly.
    names : list of str, optional
        The players' names.
    seed : int
        It fixes every sample.

    Returns
    -------
    Explorer

    Examples
    --------
    >>> explorer = tk.explore(tk.state_graph(tk.game("kuhn")))
    >>> explorer.node = 1
    >>> explorer.state.history
    ('deal j / k',)
    """
    seed = whole("seed", seed)
    if isinstance(start, nx.Graph):
        _check_graph(start, seat, policy)
        game = start.graph["game"]
        names = player_names(game, names or start.graph.get("names")) if isinstance(game, Game) else ()
        return Explorer(ExploredGraph(start), None, names, by, seed)
    moment = start if isinstance(start, View) else first_state(start)
    names = player_names(moment.game, names)
    seen_by = seat if seat == SPECTATOR else read_seat(seat, moment.game, names)
    if isinstance(moment, View):
        own = SPECTATOR if moment.seat is None else moment.seat
        if seen_by not in (None, own):
            raise ValueError("a view holds what one seat has seen, so it can't be explored from another")
        seen_by = own
    policies = profile(policy, moment.game, names)
    graph = _graph_from(moment, seen_by, policies if any(policies) else None, seed)
    return Explorer(graph, moment, names, by, seed)


def _check_graph(graph: nx.Graph[Any], seat: object, policy: object) -> None:
    if seat is not None or policy is not None:
        raise ValueError("the graph is already built: give seen_by and policy to tk.state_graph")
    if not len(graph):
        raise ValueError("this graph has no nodes to explore")
    has_attributes = all("depth" in node and "turn" in node for node in graph.nodes.values())
    if not (graph.is_directed() and "game" in graph.graph and has_attributes):
        raise ValueError(
            "this graph lacks the directions or the attributes that tk.state_graph gives: "
            "cut a part of one with graph.subgraph(nodes), which keeps them"
        )


def _graph_from(moment: Moment, seen_by: SeenBy, policy: Policies, seed: int) -> ExploredGraph:
    """All that can follow, if that is small enough to draw whole, and otherwise a graph that grows."""
    if isinstance(moment, State):
        # A seat's graph must not depend on how the cards lie, so only at the start may the tree's size decide.
        small = whole_graph(moment, MOST_WHOLE_NODES, policy) if seen_by is None or not moment.history else None
        if small and seen_by is None:
            return ExploredGraph(small)
        if seen_by is not None and not moment.history and (small or not isinstance(moment.game, CardGame)):
            return ExploredGraph(state_graph(moment, seen_by=seen_by, policy=policy, seed=seed))
    return GrowingGraph(line_to(moment, seen_by), seen_by, policy, seed)


class SeatButton(NamedTuple):
    click: str
    label: str
    pressed: bool


class ExplorerSurface(Surface):
    _esm = templating.script(WIDGET_SCRIPT, "ui/explorer/explorer.js")
    _css = templating.stylesheet(STYLE_SHEET)


class Explorer(Panel):
    """The widget that `explore` returns.

    Attributes
    ----------
    node : int
        The chosen node of `graph`. It is a trait, so it can be set, observed and linked.
    graph : networkx.DiGraph
        The graph on show, as far as it has been explored.
    state : State
        The state of the chosen node. In one seat's graph, it is one of the states that the seat thinks possible.

    Examples
    --------
    >>> explorer = tk.explore(tk.small_scene("baba"))
    >>> len(explorer.graph), explorer.node
    (6, 0)
    """

    node = traitlets.Any()

    def __init__(
        self, graph: ExploredGraph, start: Moment | None, names: Sequence[str], question: Question, seed: int
    ) -> None:
        self._lock = RLock()
        self._jobs = Jobs(self._lock)
        self._names = names
        self._seed = seed
        self._asked = question
        self._real = start if isinstance(start, State) else None
        """The state that a change of seat starts from."""
        self._shows_table = False
        self._problem = ""
        self._era = 0
        """It counts the graphs shown, so that a click on an earlier one can't land on another node."""
        self._surface = ExplorerSurface(on_event=self._receive, keys=KEYS)
        super().__init__([self._surface])
        self.layout.flex = "1 1 auto"
        self.layout.min_width = "0"
        self.own(self._jobs)
        self._show(graph, start)

    @property
    def graph(self) -> nx.DiGraph[Any]:
        return self._graph.graph

    @property
    def state(self) -> State:
        moment = self._graph.moment(self.node)
        if moment is None:
            raise ValueError("this node has neither a state nor a view")
        if isinstance(moment, State):
            return moment
        if self._real is not None and self._real.view(moment.seat) == moment:
            return self._real
        return default_belief(None, self._seed)(moment).worlds(1)[0]

    @traitlets.validate("node")
    def _check_node(self, proposal: Any) -> Any:
        if proposal.value not in self.graph:
            raise traitlets.TraitError(f"the graph has no node {proposal.value!r}")
        return proposal.value

    @traitlets.observe("node")
    def _node_changed(self, _: object) -> None:
        with self._lock:
            self._pointed: int | None = None
            self._draw()

    def _show(self, graph: ExploredGraph, start: Moment | None) -> None:
        """Put a graph on show, at the node of `start`."""
        home = next((node for node in graph.nodes if start and graph.moment(node) == start), None)
        home = home if home is not None else graph.nodes[-1] if isinstance(graph, GrowingGraph) else graph.roots[0]
        view = graph[home].get("information_set")
        self._belief_of = default_belief(graph.policy, self._seed)
        self._question = self._asked
        if self._asked is None and graph.seen_by is not None and isinstance(view, View):
            self._question = open_question(view, self._belief_of, self._names)
        self._summaries: dict[View, SetSummary] = {}
        if isinstance(view, View):
            self._summaries[view] = self._summarise(view)
        self._graph = graph
        self._home = home
        self._unfolded: set[str] = set()
        self._ways_on: list[Branch] = []
        self._pointed = None
        self._era += 1
        self.node = home
        self._draw()

    def _summarise(self, view: View) -> SetSummary:
        return summarise(view, self._belief_of, self._question, self._names)

    def _receive(self, event: ScreenEvent) -> None:
        with self._lock:
            self._problem = ""
            before = self.node
            try:
                self._act(event)
            except Exception as error:  # Jupyter would hide it.
                self._problem = describe(error)
            if self.node == before or self._problem:
                self._draw()

    def _act(self, event: object) -> None:
        graph = self._graph
        match event:
            case Click(step=era) if era not in (None, self._era):
                pass
            case Click("node", place):
                self.node = graph.nodes[int(place)]
            case Click("all" | "outcomes"):
                self._unfolded.add(event.text)
            case Click("seat", seat):
                self._look_from(None if seat == "all" else seat if seat == SPECTATOR else int(seat))
            case Click("table"):
                self._shows_table = not self._shows_table
            case Click("piece"):
                path = graph.path(self.node)
                root = graph.roots.index(path[0].parent if path else self.node)
                self.node = graph.roots[(root + 1) % len(graph.roots)]
            case Click("back") | KeyPress("ArrowLeft"):
                self._go_back()
            case Click("home") | KeyPress("Home"):
                self.node = self._home
            case KeyPress("ArrowDown"):
                self._pointed = 0 if self._pointed is None else self._pointed + 1
            case KeyPress("ArrowUp"):
                self._pointed = (self._pointed or 0) - 1
            case KeyPress("ArrowRight" | "Enter") if self._ways_on:
                taken = next((place for place, way in enumerate(self._ways_on) if self._leads_home(way)), 0)
                way = self._ways_on[(taken if self._pointed is None else self._pointed) % len(self._ways_on)]
                self._act(parse_event({"click": way.box.click}))

    def _leads_home(self, way: Branch) -> bool:
        return any(way.box.click == self._click(edge.child) for edge in self._graph.path(self._home))

    def _go_back(self) -> None:
        """To the last node at which there was more than one way on."""
        path = self._graph.path(self.node)
        while len(path) > 1 and self._graph.is_forced(path[-1].parent):
            path.pop()
        if path:
            self.node = path[-1].parent

    def _look_from(self, seen_by: SeenBy) -> None:
        """Another seat's graph. It starts at the chosen state, or from one seat's graph at the last real one."""
        here = self._graph.moment(self.node)
        if isinstance(here, State):
            self._real = here
        assert self._real is not None
        self._show(_graph_from(self._real, seen_by, self._graph.policy, self._seed), self._real)

    def _click(self, node: Hashable) -> str:
        return f"node {self._graph.places[node]}"

    def _draw(self) -> None:
        graph = self._graph
        builder = FrameBuilder(
            graph,
            self.node,
            self._names,
            self._summaries,
            click=self._click,
            question=self._question,
            unfolded=self._unfolded,
            pointed=self._pointed,
        )
        frame = builder.build()
        self._ways_on = builder.ways_on
        self._surface.value = templating.macro(TEMPLATE, "explorer")(
            frame,
            heading=self._heading(),
            seats=self._seat_buttons(),
            era=self._era,
            pieces=0 if frame.is_whole else len(graph.roots),
            has_table=graph.moment(self.node) is not None,
            table=self._table() if self._shows_table else "",
            status=self._status(),
            problem=self._problem,
        )
        if not self._problem:
            self._want(builder)

    def _want(self, builder: FrameBuilder) -> None:
        graph = self._graph
        steps = [self._steps_job(node, "Looking ahead") for node in builder.wanted_steps]
        sets = [self._set_job(view) for view in builder.wanted_sets]
        children = [edge.child for edge in graph.edges_from(self.node)[:LOOKED_AHEAD]]
        ahead = [self._steps_job(child, "") for child in children if not graph.is_open(child)]
        self._jobs.want([*steps[:1], *sets[:1], *steps[1:], *sets[1:], *ahead])

    def _steps_job(self, node: Hashable, label: str) -> Job:
        graph = self._graph

        def done(steps: nx.DiGraph[int]) -> None:
            if not graph.is_open(node):
                graph.add_steps(node, steps)
            if label:
                self._draw()

        return Job((self._era, node), label, partial(graph.look_ahead, node), done, self._fail)

    def _set_job(self, view: View) -> Job:
        summaries = self._summaries

        def done(summary: SetSummary) -> None:
            summaries[view] = summary
            self._draw()

        return Job((self._era, view), "Counting", partial(self._summarise, view), done, self._fail)

    def _fail(self, error: Exception) -> None:
        self._problem = describe(error)
        self._draw()

    def _heading(self) -> str:
        seen_by = self._graph.seen_by
        if seen_by is None:
            return "The game with all cards open" if self._graph.game else "The game"
        who = "a spectator" if seen_by == SPECTATOR else self._names[int(seen_by)] if self._names else f"p{seen_by}"
        return f"The game as {who} sees it"

    def _seat_buttons(self) -> list[SeatButton]:
        """Only a real state can be seen from another seat."""
        if self._real is None or not isinstance(self._real.game, CardGame):
            return []
        choices: dict[SeenBy, str] = {**dict(enumerate(self._names)), SPECTATOR: "Spectator", None: "All cards"}
        return [
            SeatButton(f"seat {'all' if seen_by is None else seen_by}", label, seen_by == self._graph.seen_by)
            for seen_by, label in choices.items()
        ]

    def _table(self) -> Markup | str:
        moment = self._graph.moment(self.node)
        return table_html(moment, self._names, styled=False) if moment else ""

    def _status(self) -> str:
        """The chosen node in full: how the game ended, or what the seat believes."""
        attributes = self._graph[self.node]
        if self._graph.is_over(self.node):
            result = result_of(attributes) if self._graph.game else None
            return named(result.reason, self._names) if result else ""
        summary = self._summaries.get(attributes.get("information_set"))  # type: ignore[arg-type]
        if not summary or not summary.answers:
            return ""
        likeliest = [f"{answer.short} {rough_percent(p)}" for answer, p in summary.answers[:MOST_ANSWERS]]
        rest = [f"{len(summary.answers) - MOST_ANSWERS} more"] if len(summary.answers) > MOST_ANSWERS else []
        model = "under the given model of play" if self._graph.policy else "if the others choose at random"
        believed = f"{summary.question} {', '.join(likeliest + rest)} ({model})."
        state = self._graph.moment(self.node)
        if not isinstance(state, State):
            return believed
        truth = true_answer(state, self._question, self._names, state.turn)
        return f"As {self._names[attributes['turn']]} sees it: {believed} {truth and f'In fact: {truth}.'}"

    def _summary(self) -> str:
        attributes = self._graph[self.node]
        title = attributes.get("label") or node_title(attributes, self._names, goes_by_winners(self.graph))
        return f"<explorer: {self._heading()}. Step {attributes['depth']}: {title}>"

    def _still(self) -> str:
        def builder() -> FrameBuilder:
            options = {"click": lambda node: "", "question": self._question, "limits": STILL_LIMITS}
            return FrameBuilder(self._graph, self.node, self._names, self._summaries, **options)  # type: ignore[arg-type]

        with self._lock:
            self._jobs.want()
        self._jobs.wait()
        with self._lock:
            frame = finished_frame(self._graph, builder, self._summaries, self._summarise)
            self._draw()
        return templating.styled(templating.macro(TEMPLATE, "still")(frame, self._heading()), STYLE_SHEET)
