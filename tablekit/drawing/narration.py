"""A replay in words, from one perspective: its moves as sentences, and what is written about them."""

from __future__ import annotations

import re
from functools import cache
from itertools import islice

from markdown_it import MarkdownIt

from tablekit.controllers.study import OPEN, Perspective, branches, question_for, shown, visible
from tablekit.core.cardgame import CardGame
from tablekit.core.events import move_sentence
from tablekit.core.protocol import CHANCE, seat_name
from tablekit.drawing.table import sentences
from tablekit.drawing.theme import escape, named
from tablekit.replay.tree import Audience, Node, Replay

SIGNPOSTS = 6
MARK_WORDS = {
    "!": "a good move",
    "?": "a mistake",
    "!!": "a brilliant move",
    "??": "a blunder",
    "!?": "an interesting move",
    "?!": "a dubious move",
}


class _Markdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return bool(re.match(r"(https?://|mailto:)", url, re.IGNORECASE))


@cache
def _renderer() -> MarkdownIt:
    # An image would be fetched as soon as the comment shows, which tells its host who is reading.
    return _Markdown("js-default").disable("image")


def markdown(text: str) -> str:
    """HTML with no raw HTML, no images, and links only to web and mail addresses."""
    return str(_renderer().render(text)).replace('<a href="', '<a target="_blank" rel="noopener noreferrer" href="')


def link(click: str, label: str, look: str = "") -> str:
    """A button on a surface. `label` is HTML."""
    return f'<span class="tk-link {look}" role="button" tabindex="0" data-click="{escape(click)}">{label}</span>'


class Story:
    """A click on a step reports `go N`, and `nodes[N]` is that step."""

    def __init__(self, replay: Replay) -> None:
        self.game, self.names = replay.game, replay.names
        self._cards_known = replay.chair is None
        self.nodes: list[Node] = []
        self._numbers: dict[Node, int] = {}
        self._told: dict[tuple[Node, Perspective], list[str]] = {}

    def number(self, node: Node) -> int:
        if node not in self._numbers:
            self._numbers[node] = len(self.nodes)
            self.nodes.append(node)
        return self._numbers[node]

    def told(self, node: Node, seat: Perspective) -> list[str]:
        """A step's sentences, not yet escaped."""
        if (node, seat) not in self._told:
            if node.parent is None:
                told = ["The game is about to start."]
            elif isinstance(self.game, CardGame):
                told = sentences(shown(node, seat), self.names)
            else:
                # Without the card table, a seat is sure to have seen only its own moves.
                who = "Chance" if node.mover == CHANCE else named(seat_name(node.mover), self.names)
                told = [f"{who}: {node.move}" if seat in (OPEN, node.mover) else f"{who} moves."]
            self._told[node, seat] = told
        return self._told[node, seat]

    def phrase(self, node: Node, move: str) -> str:
        """A move that could follow a step, as a sentence."""
        if isinstance(self.game, CardGame) and node.turn is not None:
            return named(move_sentence(self.game, node.turn, move), self.names)
        return move

    def entry(self, node: Node, seat: Perspective) -> str:
        """The inside of a step's line in the move list, with the moves that could have been made in its place."""
        move, *events = map(escape, self.told(node, seat))
        text = f"<b>{node.depth}</b><span>{move}{_mark(node)}{self._flags(node, seat)} <i>{' '.join(events)}</i></span>"
        others = [other for other in branches(node.parent, seat) if other is not node] if node.parent else []
        return link(f"go {self.number(node)}", text, "tk-step") + "".join(self._branch(other, seat) for other in others)

    def _branch(self, node: Node, seat: Perspective, lead: str = "or") -> str:
        # A move that was open to another seat, or to chance, tells of cards that this seat hasn't seen.
        told = self.told(node, seat)[0]
        if self._cards_known and seat not in (OPEN, node.mover):
            told = f"another move by {named(seat_name(node.mover), self.names)}"
        words = f"{lead if node.starts_variation else 'main line'}: {escape(told)}{_mark(node)}"
        return link(f"go {self.number(node)}", words, "tk-branch")

    def _flags(self, node: Node, seat: Perspective) -> str:
        written = [*node.comments, *(claim.audience for claim in node.claims)]
        flags = ["note"] * any(visible(audience, seat) for audience in written)
        flags += ["quiz"] * bool(question_for(node, seat)) + ["fork"] * (len(branches(node, seat)) > 1)
        return "".join(f' <small class="tk-flag">{flag}</small>' for flag in flags)

    def signpost(self, node: Node, seat: Perspective) -> str:
        """A link to a later step that is annotated, which doesn't say what happens there."""
        flags = _mark(node) + self._flags(node, seat)
        return flags and link(f"go {self.number(node)}", f"{node.depth}{flags}", "tk-chip")

    def moves(self, line: list[Node], current: Node, seat: Perspective) -> str:
        """The move list. A seat has no hindsight, so its list stops at the current step."""
        end = len(line) if seat == OPEN else current.depth + 1
        items = (f"<li{' aria-current=step' * (n is current)}>{self.entry(n, seat)}</li>" for n in line[:end])
        ahead = " ".join(islice(filter(None, (self.signpost(node, seat) for node in line[end:])), SIGNPOSTS))
        return f'<ol class="tk-moves tk-scroll">{"".join(items)}</ol>' + (ahead and f"<div>Ahead: {ahead}</div>")

    def annotation(self, node: Node, seat: Perspective) -> str:
        """The step, its mark, the result, and the comments, claims and variations that show from the perspective."""
        move, *events = map(escape, self.told(node, seat))
        parts = [f'<div class="tk-now"><b>{move}</b>{_mark(node)} {" ".join(events)}</div>']
        if node.turn is None:
            result = getattr(shown(node, seat), "result", None)
            reason = result.reason if result and result.reason else "The game is over."
            parts.append(f'<div class="tk-result">{escape(named(reason, self.names))}</div>')
        for audience, text in node.comments.items():
            if visible(audience, seat):
                parts.append(f'<div class="tk-comment">{self._whose(audience)}{markdown(text)}</div>')
        for text, audience in node.claims:
            if visible(audience, seat):
                claim = link(f"ask {text}", escape(named(text, self.names)), "tk-claim")
                parts.append(f"<div>{self._whose(audience)}Claim: {claim}</div>")
        if not question_for(node, seat):
            parts += [self._branch(child, seat, "What if") for child in branches(node, seat)[1:]]
        return "".join(parts)

    def prompt(self, node: Node) -> str:
        assert node.question and node.turn is not None
        return f"<b>Guess {escape(self.names[node.turn])}'s move.</b> {escape(node.question.prompt)}"

    def verdict(self, node: Node, guess: str) -> str:
        """What to say of a guess at the step's question. With no guess, the answers."""
        assert node.question
        answers = node.question.answers
        others = escape(" ".join(self.phrase(node, answer) for answer in answers if answer != guess))
        if not guess:
            return f"<b>Right answer{'s' * (len(answers) > 1)}:</b> {others}"
        if guess in answers:
            return f"<b>✓ Right.</b> {escape(self.phrase(node, guess))}" + (others and f" Also right: {others}")
        return (
            f"<b>× Not this one.</b> {escape(self.phrase(node, guess))} {link('reveal', 'Show the answer', 'tk-chip')}"
        )

    def _whose(self, audience: Audience) -> str:
        return f'<small class="tk-flag">{escape(self.names[audience])}</small> ' if isinstance(audience, int) else ""


def heading(replay: Replay) -> str:
    chair = "a spectator" if replay.chair_seat is None else replay.names[replay.chair_seat]
    about = [replay.title and replay.game.title, replay.event, replay.date]
    about += [f"recorded from {chair}'s chair"] * (replay.chair is not None)
    title = escape(replay.title or replay.game.title)
    return f'<div class="tk-title"><b>{title}</b> <i>{escape(" · ".join(filter(None, about)))}</i></div>'


def _mark(node: Node) -> str:
    words = MARK_WORDS.get(node.mark, "")
    return node.mark and f' <span class="tk-mark" title="{words}">{escape(node.mark)}</span>'
