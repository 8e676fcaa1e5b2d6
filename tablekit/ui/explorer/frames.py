"""What the explorer draws around the chosen node, as plain data.

A small graph is drawn whole, from left to right. In a large one, the path to the chosen node runs down the left, with
the roads not taken beside it, and the chosen node's own moves fan out to the right.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from tablekit.core.cardgame import TableState, TableView
from tablekit.core.protocol import CHANCE, State, View
from tablekit.core.seating import listing, named
from tablekit.core.table.layout import HIDDEN
from tablekit.core.table.menus import Menu
from tablekit.display import theme
from tablekit.display.words import number
from tablekit.figures.plotting import answer_colours, paled
from tablekit.knowledge.estimates import Estimate, rough_percent
from tablekit.language.topics import Outcome
from tablekit.solving.graph_words import edge_sentences, goes_by_winners, node_title, result_of
from tablekit.ui.explorer.graph import Edge, ExploredGraph
from tablekit.ui.explorer.summaries import Question, SetSummary, true_answer

MOST_WHOLE_NODES = 64
MOST_SIGHTS = 2
MOST_OUTCOMES_JUDGED = 4
BAR_LETTERS = 16
PATH_BAR_LETTERS = 23
"""About how many letters fit across a bar, and across the wider one of a box on the path."""


class Segment(NamedTuple):
    """One answer's part of a bar. `text` is as much of its name as fits."""

    text: str
    title: str
    colour: str
    share: float


@dataclass
class Box:
    """A node, or with `look` "stack" all the nodes that one move may lead to."""

    title: str
    look: Literal["node", "end", "stack", "link"] = "node"
    detail: str = ""
    bar: Sequence[Segment] = ()
    hover: str = ""
    colour: str = ""
    click: str = ""
    anchor: int | None = None
    """The node's number in this drawing. A link has that of the node that it leads back to."""
    badge: str = ""
    current: bool = False
    alike: bool = False
    """Whether the mover can't tell it from the chosen node."""
    branches: list[Branch] = field(default_factory=list)
    footer: str = ""
    footer_click: str = ""


@dataclass
class Branch:
    """An edge, or a forced stretch of them, with the box that it leads to."""

    sentence: str
    box: Box
    odds: str = ""
    reveals: Sequence[str] = ()
    folded: Sequence[str] = ()
    """The forced steps that follow the first."""
    secret: bool = False
    """Whether some players don't see all of the move."""
    taken: bool = False
    pointed: bool = False


class Stop(NamedTuple):
    """A box on the path, and the branch that led to it."""

    way: Branch | None
    box: Box


class GraphFrame(NamedTuple):
    stops: list[Stop]
    is_whole: bool
    key: str
    """How to read the picture."""
    earlier: str = ""
    earlier_click: str = ""


class Limits(NamedTuple):
    stops: int = 3
    roads: int = 2
    """How many roads not taken are drawn at each stop on the path."""
    moves: int = 40


class FrameBuilder:
    """Builds one frame. It works nothing out: what it lacks is listed in `wanted_steps` and `wanted_sets`."""

    def __init__(
        self,
        graph: ExploredGraph,
        chosen: Hashable,
        names: Sequence[str],
        summaries: dict[View, SetSummary],
        *,
        click: Callable[[Hashable], str],
        question: Question = None,
        limits: Limits | None = None,
        unfolded: Collection[str] | None = None,
        pointed: int | None = None,
    ) -> None:
        self._graph = graph
        self._chosen = chosen
        self._names = names
        self._summaries = summaries
        self._click = click
        self._question = question
        self._limits = limits or Limits()
        self._unfolded = unfolded
        """The clicks that have opened stacks and long lists. None in a drawing that can't open them."""
        self._pointed = pointed
        self._path = graph.path(chosen)
        self._on_path = {chosen, *(edge.parent for edge in self._path)}
        self._by_winners = goes_by_winners(graph.graph)
        self._boxes: dict[Hashable, Box] = {}
        self._answers: dict[str, Outcome] = {}
        self._has_stretch = False
        self._has_secret = False
        self._has_stack = False
        self.wanted_steps: list[Hashable] = []
        self.wanted_sets: list[View] = []
        self.ways_on: list[Branch] = []
        """The chosen node's branches, for the keyboard."""

    def build(self) -> GraphFrame:
        graph = self._graph
        is_whole = len(graph.nodes) <= MOST_WHOLE_NODES and all(map(graph.is_open, graph.nodes))
        self._summary(self._chosen)
        earlier = None
        if is_whole:
            stops = [Stop(None, self._subtree(root)) for root in graph.roots]
            self._mark_sets()
        else:
            stops, earlier = self._stops()
        self.ways_on = self._boxes[self._chosen].branches
        if self._pointed is not None and self.ways_on:
            self.ways_on[self._pointed % len(self.ways_on)].pointed = True
        if earlier is None:
            return GraphFrame(stops, is_whole, self._key())
        steps = len(graph.path(earlier)) + 1
        return GraphFrame(stops, is_whole, self._key(), _counted(steps, "earlier step"), self._click(earlier))

    def _subtree(self, node: Hashable) -> Box:
        box = self._box(node)
        for edge in self._graph.edges_from(node):
            stretch = self._stretch(edge)
            end = stretch[-1]
            first = self._graph.edge_to.get(end.child)
            is_first_way = first is not None and first.attributes is end.attributes
            box.branches.append(self._branch(stretch, self._subtree(end.child) if is_first_way else self._link(end)))
        box.footer = self._left_out(node)
        return box

    def _stops(self) -> tuple[list[Stop], Hashable | None]:
        """The last few stops of the path, and the node before them."""
        graph = self._graph
        path = self._path.copy()
        node = self._chosen
        self._want_steps(node)
        stretches: list[list[Edge]] = []
        while path and len(stretches) < self._limits.stops - 1:
            stretch = [path.pop()]
            while self._want_steps(stretch[0].parent) and path and graph.is_forced(stretch[0].parent):
                stretch.insert(0, path.pop())
            stretches.insert(0, stretch)
            node = stretch[0].parent
        stops = [Stop(None, self._box(node, PATH_BAR_LETTERS))]
        for stretch in stretches:
            box = self._box(stretch[-1].child, PATH_BAR_LETTERS)
            stops.append(Stop(self._branch(stretch, box), box))
        # The chosen node's moves come first, so that their beliefs are worked out first.
        self._add_moves(self._chosen, stops[-1].box)
        for stop, stretch in zip(stops, stretches, strict=False):
            self._add_roads_not_taken(stretch[0], stop.box)
        return stops, path[-1].parent if path else None

    def _add_moves(self, node: Hashable, box: Box) -> None:
        graph = self._graph
        if not graph.is_open(node):
            box.footer = "Working out what can happen next…"
            return
        edges = graph.edges_from(node)
        moves = self._by_move(edges)
        unfold = f"all {graph.places[node]}"
        shown = moves if unfold in (self._unfolded or ()) else moves[: self._limits.moves]
        for outcomes in shown:
            if len(edges) == 1 and not graph.is_cut(node):
                stretch = self._stretch(edges[0], look_ahead=True)
                box.branches.append(self._branch(stretch, self._target(stretch[-1])))
            elif (
                len(moves) == 1
                and len(edges) <= self._limits.moves
                or self._stack_click(outcomes) in (self._unfolded or ())
            ):
                box.branches += self._outcomes(outcomes)
            else:
                box.branches.append(self._move(outcomes))
        box.footer = self._left_out(node)
        if len(shown) < len(moves):
            box.footer = _counted(len(moves) - len(shown), "more move")
            box.footer_click = "" if self._unfolded is None else unfold

    def _add_roads_not_taken(self, taken: Edge, box: Box) -> None:
        graph = self._graph
        others = self._by_move([edge for edge in graph.edges_from(taken.parent) if edge.child != taken.child])
        for outcomes in others[: self._limits.roads]:
            box.branches.append(self._move(outcomes, may_unfold=False))
            if outcomes[0].attributes["move"] == taken.attributes["move"]:
                box.branches[-1].sentence += ", with another outcome"
        rest = len(others) - len(box.branches)
        if rest:
            box.footer = (
                ("at least " if graph.is_cut(taken.parent) else "") + _counted(rest, "more road") + " not taken"
            )
            box.footer_click = "" if self._unfolded is None else box.click

    def _by_move(self, edges: Sequence[Edge]) -> list[list[Edge]]:
        """In one seat's graph, a move has an edge for each thing that the seat may see with it."""
        moves: dict[str, list[Edge]] = {}
        for edge in edges:
            moves.setdefault(edge.attributes["move"], []).append(edge)
        return list(moves.values())

    def _move(self, outcomes: Sequence[Edge], may_unfold: bool = True) -> Branch:
        if len(outcomes) == 1:
            return self._branch(outcomes, self._target(outcomes[0]))
        box = self._stack(outcomes)
        self._has_stack = True
        if self._unfolded is not None:
            box.click = self._stack_click(outcomes) if may_unfold else self._click(outcomes[0].parent)
        return Branch(self._sentences(outcomes[0])[0], box)

    def _outcomes(self, outcomes: Sequence[Edge]) -> list[Branch]:
        """A branch for each thing that may be seen with one move."""
        branches = [self._branch([edge], self._target(edge)) for edge in outcomes]
        for branch in branches[1:]:
            branch.sentence = "The same"
        return branches

    def _stack_click(self, outcomes: Sequence[Edge]) -> str:
        return f"outcomes {self._graph.places[outcomes[0].child]}"

    def _stack(self, outcomes: Sequence[Edge]) -> Box:
        """What the seat would learn from a move, judged by its outcomes, or by a few of them."""
        graph = self._graph
        is_sample = any(edge.attributes["sampled"] for edge in outcomes)
        count = "many outcomes" if is_sample else f"{len(outcomes)} outcomes"
        if all(graph.is_over(edge.child) for edge in outcomes):
            return Box("The game ends", "stack", count)
        judged = outcomes[:MOST_OUTCOMES_JUDGED]
        before = self._summary(outcomes[0].parent)
        afters = [self._summary(edge.child) for edge in judged]
        if before is None or None in afters or len(before.answers) < 2:
            return Box(count.capitalize(), "stack", "by what is seen")
        settled = [after is not None and len(after.answers) == 1 for after in afters]
        who = self._onlooker().capitalize() if graph.seen_by == "spectator" else self._onlooker()
        is_sure = not is_sample and len(judged) == len(outcomes)
        title = "will know" if all(settled) else "still won't know"
        title = "may find out" if len(set(settled)) > 1 else title if is_sure else f"probably {title}"
        tried = count if is_sure else f"{len(judged)} samples"
        return Box(f"{who} {title}", "stack", f"sure of the answer in {sum(settled)} of {tried}")

    def _stretch(self, edge: Edge, look_ahead: bool = False) -> list[Edge]:
        """An edge with the forced ones that follow it. The chosen node is never folded away."""
        edges = [edge]
        while (node := edges[-1].child) != self._chosen and node not in self._boxes:
            if look_ahead:
                self._want_steps(node)
            if not self._graph.is_forced(node):
                break
            edges += self._graph.edges_from(node)
        return edges

    def _branch(self, stretch: Sequence[Edge], box: Box) -> Branch:
        """A stretch is named by its first step, and shows what is seen along all of it."""
        told = [self._sentences(edge) for edge in stretch]
        ends_game = self._graph.is_over(stretch[-1].child)
        sights = [sight for sentences in (told[:-1] if ends_game else told) for sight in sentences[1:]]
        if len(sights) > MOST_SIGHTS:
            sights[MOST_SIGHTS - 1 :] = [f"and {len(sights) - MOST_SIGHTS + 1} more things are seen"]
        secret = self._is_secret(stretch[0])
        self._has_stretch |= len(stretch) > 1
        self._has_secret |= secret
        return Branch(
            sentence=told[0][0],
            box=box,
            odds=self._odds(stretch[0]),
            reveals=[*sights, *self._news(stretch[0].parent, stretch[-1].child)],
            folded=[sentences[0] for sentences in told[1:]],
            secret=secret,
            taken=box.look != "link" and stretch[-1].child in self._on_path,
        )

    def _sentences(self, edge: Edge) -> list[str]:
        graph = self._graph
        if graph.game is None:
            return [edge.attributes["label"]]
        return edge_sentences(graph.game, graph[edge.parent], edge.attributes, graph[edge.child], self._names)

    def _odds(self, edge: Edge) -> str:
        """Chance's probabilities, and the seats' if a model of play was given."""
        p = edge.attributes.get("probability")
        if self._graph[edge.parent]["turn"] not in (CHANCE, "chance") and not self._graph.policy:
            return ""
        if p is None or p == 1:
            return ""
        return rough_percent(p if isinstance(p, Estimate) else Estimate(p)) if isinstance(p, float) else number(p)

    def _is_secret(self, edge: Edge) -> bool:
        """Does the drawing name a move that not every player would see?"""
        move = edge.attributes["move"]
        before = self._graph.moment(edge.parent)
        if HIDDEN in move.split() or not isinstance(before, TableState | TableView):
            return False
        question = before.question
        return isinstance(question, Menu) and question.public(move, before.game.layout) != move

    def _news(self, before: Hashable, after: Hashable) -> list[str]:
        """What one seat learns about the question on the way."""
        if self._graph.seen_by is None or self._graph.is_over(after):
            return []
        earlier = self._summary(before)
        later = self._summary(after)
        if not (earlier and later and later.answers) or not later.possible < earlier.possible:
            return []
        if len(later.answers) == 1:
            return [f"now certain: {later.answers[0][0].label}"]
        gone = [answer.short for answer, _ in earlier.answers if answer.short not in later.possible]
        return [f"rules out {listing(gone)}"] if len(gone) <= 3 else []

    def _target(self, edge: Edge) -> Box:
        return self._link(edge) if edge.child in self._boxes else self._box(edge.child)

    def _link(self, edge: Edge) -> Box:
        """In place of a node that is drawn elsewhere."""
        graph = self._graph
        is_loop = edge.child in {edge.parent, *(step.parent for step in graph.path(edge.parent))}
        title = "Back to an earlier position" if is_loop else "A position drawn already"
        return Box(
            title, "link", self._title(edge.child), click=self._click(edge.child), anchor=graph.places[edge.child]
        )

    def _title(self, node: Hashable) -> str:
        attributes = self._graph[node]
        return attributes.get("label") or node_title(attributes, self._names, self._by_winners)

    def _box(self, node: Hashable, bar_letters: int = BAR_LETTERS) -> Box:
        graph = self._graph
        box = Box(self._title(node), click=self._click(node), anchor=graph.places[node], current=node == self._chosen)
        self._boxes[node] = box
        moment = graph.moment(node)
        view = self._view(node)
        if graph.is_over(node):
            self._describe_end(node, box)
        elif view is not None:
            box.detail = "…"
            box.alike = node != self._chosen and view == self._view(self._chosen)
            summary = self._summary(node)
            if summary:
                box.detail = summary.size
                box.bar = self._bar(summary, bar_letters)
        elif isinstance(moment, State):
            box.detail = true_answer(moment, self._question, self._names)
        if isinstance(graph[node]["turn"], int):
            box.colour = theme.seat_colour(graph[node]["turn"])
        return box

    def _describe_end(self, node: Hashable, box: Box) -> None:
        box.look = "end"
        result = result_of(self._graph[node]) if self._graph.game else None
        if result:
            box.hover = named(result.reason, self._names)
            payoffs = [f"{name}: {number(payoff)}" for name, payoff in zip(self._names, result.payoffs, strict=True)]
            box.title = box.title if self._by_winners else ", ".join(payoffs).replace(" -", " −")

    def _bar(self, summary: SetSummary, letters: int) -> list[Segment]:
        for answer, _ in summary.answers:
            self._answers.setdefault(answer.short, answer)
        colours = answer_colours(self._answers.values())
        order = list(self._answers)
        segments = []
        for answer, p in sorted(
            summary.answers, key=lambda pair: (pair[0].seat is None, pair[0].seat or 0, order.index(pair[0].short))
        ):
            room = p * letters
            fitting = [f"{answer.short} {p:.0%}" if p.exact and p < 1 else answer.short, answer.short, answer.short[:1]]
            text = next((text for text in fitting if len(text) + 0.5 < room), "")
            segments.append(Segment(text, f"{answer.label}: {rough_percent(p)}", paled(colours[answer.short], 0.6), p))
        return segments

    def _left_out(self, node: Hashable) -> str:
        graph = self._graph
        if not graph.is_cut(node) or graph.is_over(node):
            return ""
        edges = graph.edges_from(node)
        if any(edge.attributes["sampled"] for edge in edges):
            return "The outcomes are samples; there may be others."
        return "Other moves are left out of this graph." if edges else "The graph is cut here."

    def _mark_sets(self) -> None:
        """Nodes that the mover can't tell apart share a set's number."""
        views = {node: self._view(node) for node in self._boxes}
        shared = [view for view, count in Counter(views.values()).items() if view and count > 1]
        for node, view in views.items():
            if view in shared:
                self._boxes[node].badge = f"set {shared.index(view) + 1}"

    def _view(self, node: Hashable) -> View | None:
        view = self._graph[node].get("information_set")
        return view if isinstance(view, View) else None

    def _summary(self, node: Hashable) -> SetSummary | None:
        view = self._view(node)
        if view is None or self._graph.is_over(node):
            return None
        if view not in self._summaries and view not in self.wanted_sets:
            self.wanted_sets.append(view)
        return self._summaries.get(view)

    def _want_steps(self, node: Hashable) -> bool:
        """Are the node's edges at hand? If not, they are asked for."""
        is_open = self._graph.is_open(node)
        if not is_open and node not in self.wanted_steps:
            self.wanted_steps.append(node)
        return is_open

    def _onlooker(self) -> str:
        seen_by = self._graph.seen_by
        return self._names[seen_by] if isinstance(seen_by, int) else "a spectator" if seen_by else "the mover"

    def _key(self) -> str:
        graph = self._graph
        summaries = [summary for summary in map(self._summary, self._boxes) if summary and summary.question]
        questions = {summary.question for summary in summaries}
        who = self._onlooker()
        is_on_cards = any(isinstance(self._view(node), TableView) for node in self._boxes)
        unit = "tables" if is_on_cards else "histories"
        if graph.seen_by is not None:
            notes = [f"Each box is one information set: the {unit} that {who} can't tell apart."]
        else:
            notes = [
                f"Each box is one {'position' if graph.graph.graph.get('merged') else 'state'}, with all cards open."
            ]
            notes += [f"It counts the {unit} that the mover thinks possible."] * bool(summaries)
        if len(questions) == 1:
            notes.append(f"Its bar shows {who}'s answer to “{questions.pop()}”")
        elif questions:
            notes.append(f"Its bar shows what {who} believes.")
        notes += ["Boxes of one numbered set look the same to the mover."] * any(b.badge for b in self._boxes.values())
        forced = "leave no choice" if graph.seen_by is None else f"can look only one way to {who}"
        notes += [f"A dashed line folds steps that {forced}."] * self._has_stretch
        notes += [f"A stack holds all that {who} may see with one move."] * self._has_stack
        notes += ["A crossed eye marks a move that some other players don't see."] * self._has_secret
        return " ".join(notes)


def _counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'' if count == 1 else 's'}"
