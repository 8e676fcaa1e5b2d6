"""A replay being read: where the reader is and from which seat. The viewer and the exported page both show it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import lru_cache
from itertools import dropwhile
from typing import Any, NamedTuple

from tablekit.core.cardgame import CardGame
from tablekit.core.narration import move_sentence
from tablekit.core.protocol import CHANCE, State, View
from tablekit.core.seating import named
from tablekit.display.events import Stale
from tablekit.display.frames import Message, button, message
from tablekit.display.prompts import prompt_of
from tablekit.display.tabletop import table_of
from tablekit.replay.tree import Audience, Node, Question, Replay
from tablekit.ui.perspectives import OPEN, Perspective, seen, shown, spoils, told, written

Event = Mapping[str, Any]
Data = dict[str, Any]
KEYS = {"Home": "first", "ArrowLeft": "back", "ArrowRight": "next", "End": "last", "ArrowUp": "up", "ArrowDown": "down"}
LABELS = {None: "Spectator", OPEN: "All cards open"}
REVEAL = "reveal"


class Line(NamedTuple):
    """A step in the move list, with the moves that were tried in its place."""

    step: int
    move: str
    events: str
    mark: str
    flags: tuple[str, ...]
    others: tuple[tuple[str, str], ...]


class Study:
    """`line` runs from the start through `node` to an end. It lies in the replay, or in a possible world of it."""

    def __init__(self, replay: Replay, seat: Perspective) -> None:
        self.replay, self.seat, self.node, self.line = replay, seat, replay.root, replay.main_line
        self.perspectives: list[Perspective] = [*replay.game.seats, None, OPEN]
        self.believer = 0 if seat == OPEN else seat
        """Whose beliefs are drawn. With all cards open, it is the seat that was last watched from."""
        self.guess = ""
        """The move that was last tried at this step's question, or REVEAL."""
        self.spoiler: Node | None = None
        """A step of a variation that waits for the reader's consent."""
        # A view works out its remembered cards once, so the same one must serve as the next step's "before".
        self.shown: Callable[[Node, Perspective], State | View] = lru_cache(64)(shown)
        self.told = lru_cache(4096)(told)
        self._lines: dict[tuple[Node, Perspective], Line] = {}

    @property
    def now(self) -> State | View:
        return self.shown(self.node, self.seat)

    @property
    def question(self) -> Question | None:
        return written(self.node, self.seat).question if self.node.turn not in (None, CHANCE) else None

    @property
    def fork(self) -> Node | None:
        """Where the step that is showing left the main line."""
        return next((node for node in self.node.line() if node.starts_variation), None)

    def name(self, seat: Perspective) -> str:
        if seat is None or seat == OPEN:
            return "all cards open" if seat else "a spectator"
        return "chance" if seat == CHANCE else self.replay.names[seat]

    def refresh(self) -> None:
        """Take in changes to the replay."""
        self._lines.clear()
        if self.line[-1].children or any(node.parent and node not in node.parent.children for node in self.line):
            self.jump(self.node)

    def jump(self, node: Node) -> None:
        self.node, self.line, self.guess, self.spoiler = node, node.line()[:-1] + node.onward(), "", None

    def go(self, node: Node) -> None:
        """As `jump`, but stop before any step of a variation that might give cards away."""
        passed, imaginary = set(self.node.line()), dropwhile(lambda step: not step.starts_variation, node.line())
        spoiler = next((step for step in imaginary if step not in passed and spoils(step, self.seat)), None)
        self.jump(spoiler.parent if spoiler and spoiler.parent else node)
        self.spoiler = spoiler

    def sit(self, seat: Perspective) -> None:
        """Change perspective, and leave any variation that doesn't show from there."""
        self.seat, self.believer, node = seat, self.believer if seat == OPEN else seat, self.node
        for step in reversed(node.line()):
            if step.parent and step.starts_variation and step not in written(step.parent, seat).children:
                node = step.parent
        self.node = self.line[0]
        self.go(node)

    def check(self, event: Event) -> None:
        if event.get("step") not in (None, self.node.depth):
            raise Stale(f"that was meant for step {event['step']}, and this is step {self.node.depth}")

    def act(self, event: Event) -> None:
        self.check(event)
        if "move" in event:
            self.guess = event["move"] if self.question and event["move"] in self._mover().moves() else ""
            return
        at, parent, last = self.node.depth, self.node.parent, len(self.line) - 1
        match f"{KEYS.get(event.get('key', '')) or event['click']} {event.get('value', '')}".split():
            case ["first" | "back" | "next" | "last" as way]:
                self.go(self.line[{"first": 0, "back": max(at - 1, 0), "next": min(at + 1, last), "last": last}[way]])
            case ["step", step]:
                self.go(self.line[min(int(step), last)])
            case ["main", step] if self.line[0] is self.replay.root:
                self.go(self.replay.main_line[int(step)])
            case ["up" | "down" as way] if parent:
                others = written(parent, self.seat).children
                self.go(others[(others.index(self.node) + (1 if way == "down" else -1)) % len(others)])
            case ["branch", step, index]:
                self.go(written(self.line[int(step)], self.seat).children[int(index)])
            case ["note"]:
                self.go(self._next_note() or self.node)
            case ["sit", index]:
                self.sit(self.perspectives[int(index)])
            case ["consent" | "decline" as answer] if self.spoiler:
                self.jump(self.spoiler if answer == "consent" else self.node)
            case ["reveal"]:
                self.guess = REVEAL

    def frame(self) -> Data:
        """All that shows of this step. A seat has no hindsight, so its move list stops here."""
        node, seat, replay, names = self.node, self.seat, self.replay, self.replay.names
        now, notes, question = self.now, written(node, seat), self.question
        result = getattr(now, "result", None)
        chair = f"recorded from {self.name(replay.chair_seat)}'s chair" if replay.chair is not None else ""
        listed = self.line if seat == OPEN and not question else self.line[: node.depth + 1]
        before = self.shown(node.parent, seat) if node.parent else None
        return {
            "title": replay.title or replay.game.title,
            "about": " · ".join(filter(None, [replay.title and replay.game.title, replay.event, replay.date, chair])),
            "step": node.depth,
            "last": len(self.line) - 1,
            "seats": [names[its] if isinstance(its, int) else LABELS[its] for its in self.perspectives],
            "seat": self.perspectives.index(seat),
            "banner": self._banner(),
            "table": table_of(now, names, before=before, near=self.believer),
            "now": self._line(node),
            "result": named(result and result.reason or "The game is over.", names) if node.turn is None else "",
            "comments": [(self._whose(audience), text) for audience, text in notes.comments.items()],
            "claims": [(self._whose(to), text, named(text, names)) for text, to in notes.claims],
            "forks": [] if question else [self._branch(child, "What if") for child in notes.children[1:]],
            "prompt": question and prompt_of(self._mover(), names, text=self._asked(question)),
            "verdict": question and self._verdict(question),
            "moves": [self._line(step) for step in listed],
            "more_notes": self._next_note() is not None,
        }

    def _mover(self) -> View:
        return seen(self.node, self.node.turn)

    def _whose(self, audience: Audience) -> str:
        return "" if audience is None or audience == "public" else f"{self.name(audience)} only"

    def _next_note(self) -> Node | None:
        return next((step for step in self.line[self.node.depth + 1 :] if self._line(step).flags), None)

    def _line(self, node: Node) -> Line:
        if (node, self.seat) not in self._lines:
            (move, *events), notes = self.told(node, self.seat, self.replay.names), written(node, self.seat)
            flags = {"note": notes.comments or notes.claims, "quiz": notes.question}
            tried = written(node.parent, self.seat).children if node.parent else []
            others = tuple(self._branch(other, "or") for other in tried if other is not node)
            line = Line(node.depth, move, " ".join(events), notes.mark, tuple(filter(flags.get, flags)), others)
            self._lines[node, self.seat] = line
        return self._lines[node, self.seat]

    def _branch(self, node: Node, lead: str) -> tuple[str, str]:
        assert node.parent
        # A move that was open to another seat, or to chance, tells of cards that this seat hasn't seen.
        secret = isinstance(node.at, State) and self.seat not in (OPEN, node.mover)
        move = (
            f"another move by {self.name(node.mover)}" if secret else self.told(node, self.seat, self.replay.names)[0]
        )
        words = f"{lead if node.starts_variation else 'main line'}: {move} {written(node, self.seat).mark}"
        return f"branch {node.parent.depth} {written(node.parent, self.seat).children.index(node)}", words.strip()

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
        reveal, others = button(REVEAL, "Show the answer"), [move for move in question.answers if move != self.guess]
        answers = " ".join(map(self._phrase, others))
        if self.guess == REVEAL:
            return message(f"Right {'answers' if len(others) > 1 else 'answer'}: {answers}")
        if self.guess in question.answers:
            return message(f"✓ Right. {self._phrase(self.guess)}{answers and f' Also right: {answers}'}")
        wrong = self.guess and f"× Not this one. You guessed: {self._phrase(self.guess)}"
        return message(wrong, reveal, error=bool(wrong))

    def _phrase(self, move: str) -> str:
        game, turn = self.replay.game, self.node.turn
        if isinstance(game, CardGame) and turn is not None:
            return named(move_sentence(game, turn, move), self.replay.names)
        return move
