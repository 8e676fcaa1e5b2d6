"""Moving through a replay: which step is on show, and from which seat. The viewer and the exported page share it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import dropwhile

from tablekit.core.cardgame import CardGame
from tablekit.core.narration import move_sentence
from tablekit.core.protocol import CHANCE, State, View
from tablekit.core.seating import named
from tablekit.display.events import Click, KeyPress, MoveMade, ScreenEvent
from tablekit.display.frames import Message, button, message
from tablekit.display.prompts import prompt_of
from tablekit.display.tabletop import table_of
from tablekit.replay.nodes import OPEN, PUBLIC, Audience, Node, Question
from tablekit.replay.tree import Replay
from tablekit.ui.belief_frames import DropDown
from tablekit.ui.perspectives import Perspective, seen, shown, spoils, told, written
from tablekit.ui.viewer.frames import ClaimFrame, CommentFrame, Link, LogLine, StepFrame

KEYS = {"Home": "first", "ArrowLeft": "back", "ArrowRight": "next", "End": "last", "ArrowUp": "up", "ArrowDown": "down"}
LABELS = {None: "Spectator", OPEN: "All cards open"}
REVEAL = "reveal"


class Navigator:
    """`line` runs from the start through `node` to an end. It lies in the replay, or in a possible world of it."""

    def __init__(self, replay: Replay, seat: Perspective) -> None:
        self.replay = replay
        self.seat = seat
        self.node = replay.root
        self.line = replay.main_line
        self.fork: Node | None = None
        """Where the step on show left the main line."""
        self.perspectives: list[Perspective] = [*replay.game.seats, None, OPEN]
        self.believer = 0 if seat == OPEN else seat
        """Whose beliefs are drawn. With all cards open, it is the seat that was last watched from."""
        self.guess = ""
        """The move that was last tried at this step's question, or REVEAL."""
        self.spoiler: Node | None = None
        """A step of a variation that waits for the reader's consent."""
        # A view works out its remembered cards once, so the same one must serve as the next step's "before".
        self.shown: Callable[[Node, Perspective], State | View] = lru_cache(1024)(shown)
        self.told = lru_cache(4096)(told)
        self._log: dict[tuple[Node, Perspective], LogLine] = {}

    @property
    def now(self) -> State | View:
        """All that may be drawn of the step on show."""
        return self.shown(self.node, self.seat)

    @property
    def question(self) -> Question | None:
        """The "guess the move" question at this step, if it is put to this seat."""
        return written(self.node, self.seat).question if self.node.turn not in (None, CHANCE) else None

    def believers_view(self, node: Node) -> View:
        """The view that the beliefs at a step are worked out from."""
        view = self.shown(node, self.believer)
        assert isinstance(view, View)
        return view

    def name(self, seat: Perspective) -> str:
        """A perspective or a mover, as it is called in a sentence."""
        if seat is None or seat == OPEN:
            return "all cards open" if seat else "a spectator"
        return "chance" if seat == CHANCE else self.replay.names[seat]

    def refresh(self) -> None:
        """Take in changes to the replay."""
        self._log.clear()
        guess = self.guess
        spoiler = self.spoiler
        if any(node.parent and node not in node.parent.children for node in self.node.line()):
            self.node = self.replay.root
        self.jump(self.node)
        self.guess = guess
        self.spoiler = spoiler

    def jump(self, node: Node) -> None:
        """Show this step, and follow its line."""
        self.node = node
        self.line = node.line()[:-1] + node.onward()
        self.fork = next((step for step in self.line if step.starts_variation), None)
        self.guess = ""
        self.spoiler = None

    def go(self, node: Node) -> None:
        """As `jump`, but stop before any step of a variation that might give cards away."""
        if self.fork is None and self.line[node.depth : node.depth + 1] == [node]:  # along the main line
            self.node = node
            self.guess = ""
            self.spoiler = None
            return
        passed = set(self.node.line())
        imaginary = dropwhile(lambda step: not step.starts_variation, node.line())
        spoiler = next((step for step in imaginary if step not in passed and spoils(step, self.seat)), None)
        self.jump(spoiler.parent if spoiler and spoiler.parent else node)
        self.spoiler = spoiler

    def go_to(self, step: int) -> None:
        """Go to a step of the line on show, or to the nearer end of it."""
        self.go(self.line[max(0, min(step, len(self.line) - 1))])

    def sit(self, seat: Perspective) -> None:
        """Change perspective, and leave any variation that doesn't show from there."""
        self.seat = seat
        if seat != OPEN:
            self.believer = seat
        node = self.node
        for step in reversed(node.line()) if self.fork else ():
            if step.parent and step.starts_variation and step not in written(step.parent, seat).children:
                node = step.parent
        self.node = self.line[0]
        self.go(node)

    def act(self, event: ScreenEvent) -> None:
        """Step, change seat, or answer the question. An event that means none of these does nothing."""
        parent = self.node.parent
        match event:
            case KeyPress(key) if key in KEYS:
                self.act(Click(KEYS[key]))
            case MoveMade(move):
                self.guess = move if self.question and move in self._movers_view().moves() else ""
            case Click("first" | "last" as end):
                self.go(self.line[0 if end == "first" else -1])
            case Click("back" | "next" as way):
                self.go_to(self.node.depth + (1 if way == "next" else -1))
            case Click("step", subject, value=value):
                self.go_to(int(subject or value))
            case Click("main", subject) if self.line[0] is self.replay.root:
                self.go(self.replay.main_line[int(subject)])
            case Click("up" | "down" as way) if parent:
                others = written(parent, self.seat).children
                self.go(others[(others.index(self.node) + (1 if way == "down" else -1)) % len(others)])
            case Click("branch", subject):
                step, index = map(int, subject.split())
                self.go(written(self.line[step], self.seat).children[index])
            case Click("note"):
                self.go(self._next_note() or self.node)
            case Click("sit", subject, value=value):
                self.sit(self.perspectives[int(subject or value)])
            case Click("consent" | "decline" as answer) if self.spoiler:
                self.jump(self.spoiler if answer == "consent" else self.node)
            case Click("reveal"):
                self.guess = REVEAL

    def frame(self, deduced: Iterable[tuple[str, str]] = ()) -> StepFrame:
        """All that shows of this step. `deduced` holds each zone and card that the seat can prove."""
        node = self.node
        seat = self.seat
        replay = self.replay
        names = self.replay.names
        notes = written(node, seat)
        question = self.question
        chair = f"recorded from {self.name(replay.chair_seat)}'s chair" if replay.chair is not None else ""
        before = self.shown(node.parent, seat) if node.parent else None
        labels = [names[its] if isinstance(its, int) else LABELS[its] for its in self.perspectives]
        return StepFrame(
            title=replay.title or replay.game.title,
            about=" · ".join(filter(None, [replay.title and replay.game.title, replay.event, replay.date, chair])),
            step=node.depth,
            last=len(self.line) - 1,
            seats=DropDown(dict(enumerate(labels)), self.perspectives.index(seat)),
            banner=self._banner(),
            table=table_of(self.now, names, before=before, near=self.believer, deduced=list(deduced)),
            now=self.log_line(node),
            result=self._result(),
            comments=[CommentFrame(self._readers(audience), text) for audience, text in notes.comments.items()],
            claims=[ClaimFrame(self._readers(audience), text, named(text, names)) for text, audience in notes.claims],
            forks=[] if question else [self._branch(child, "What if") for child in notes.children[1:]],
            quiz=question and prompt_of(self._movers_view(), names, text=self._asked(question)),
            verdict=question and self._verdict(question),
            more_notes=self._next_note() is not None,
            annotated=any(
                self._has_notes(step) or step.children[1:] and written(step, seat).children[1:] for step in self.line
            ),
        )

    def log(self) -> list[LogLine]:
        """The list of moves. A seat has no hindsight, so its list stops at the step on show."""
        listed = self.line if self.seat == OPEN and not self.question else self.line[: self.node.depth + 1]
        return [self.log_line(node) for node in listed]

    def sentence(self, step: int) -> str:
        """What happened at a step of the line on show, without the text of a card that was played."""
        sentences = self.told(self.line[step], self.seat, self.replay.names)
        return " ".join(sentence for sentence in sentences if not sentence.startswith("Its text"))

    def log_line(self, node: Node) -> LogLine:
        """A step in words, as this perspective saw it."""
        key = node, self.seat
        if key not in self._log:
            move, *events = self.told(node, self.seat, self.replay.names)
            notes = written(node, self.seat)
            flags = {node.by: node.by, "note": notes.comments or notes.claims, "quiz": notes.question}
            tried = written(node.parent, self.seat).children if node.parent else []
            others = tuple(self._branch(other, "or") for other in tried if other is not node)
            raised = tuple(flag for flag, reason in flags.items() if reason)
            self._log[key] = LogLine(node.depth, move, " ".join(events), notes.mark, raised, others)
        return self._log[key]

    def _movers_view(self) -> View:
        return seen(self.node, self.node.turn)

    def _result(self) -> str:
        if self.node.turn is not None:
            return ""
        result = getattr(self.now, "result", None)
        return named(result and result.reason or "The game is over.", self.replay.names)

    def _readers(self, audience: Audience) -> str:
        return "" if audience is None or audience == PUBLIC else f"{self.name(audience)} only"

    def _has_notes(self, node: Node) -> bool:
        if not (node.comments or node.claims or node.question):
            return False
        notes = written(node, self.seat)
        return bool(notes.comments or notes.claims or notes.question)

    def _next_note(self) -> Node | None:
        return next(filter(self._has_notes, self.line[self.node.depth + 1 :]), None)

    def _branch(self, node: Node, lead: str) -> Link:
        assert node.parent
        # A move that was open to another seat, or to chance, tells of cards that this seat hasn't seen.
        if isinstance(node.at, State) and self.seat not in (OPEN, node.mover):
            move = f"another move by {self.name(node.mover)}"
        else:
            move = self.told(node, self.seat, self.replay.names)[0]
        words = f"{lead if node.starts_variation else 'main line'}: {move} {written(node, self.seat).mark}"
        index = written(node.parent, self.seat).children.index(node)
        return Link(f"branch {node.parent.depth} {index}", words.strip())

    def _banner(self) -> Message | None:
        if self.spoiler:
            words = f"This what-if goes on with the true cards, so it may show what {self.name(self.seat)} never saw."
            return message(words, button("consent", "Show it"), button("decline", "Stay here"))
        if fork := self.fork:
            back = button(f"branch {fork.depth - 1} 0", "Back to the main line")
            return message(f"A variation from step {fork.depth}.", back)
        return None

    def _asked(self, question: Question) -> str:
        return f"Guess {self.name(self.node.turn)}'s move. {question.prompt}"

    def _verdict(self, question: Question) -> Message:
        others = [move for move in question.answers if move != self.guess]
        answers = " ".join(map(self._phrase, others))
        if self.guess == REVEAL:
            return message(f"Right {'answers' if len(others) > 1 else 'answer'}: {answers}")
        if self.guess in question.answers:
            return message(f"✓ Right. {self._phrase(self.guess)}{answers and f' Also right: {answers}'}")
        wrong = self.guess and f"× Not this one. You guessed: {self._phrase(self.guess)}"
        return message(wrong, button(REVEAL, "Show the answer"), error=bool(wrong))

    def _phrase(self, move: str) -> str:
        game = self.replay.game
        turn = self.node.turn
        if isinstance(game, CardGame) and turn is not None:
            return named(move_sentence(game, turn, move), self.replay.names)
        return move
