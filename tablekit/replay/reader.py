"""From a file's text to a replay."""

from __future__ import annotations

import re
from contextlib import suppress

from tablekit.core.errors import Unwritten
from tablekit.core.layout import HIDDEN
from tablekit.core.protocol import CHANCE, Game
from tablekit.replay.errors import ReplayError
from tablekit.replay.header import check_format, read_header
from tablekit.replay.inference import Follower
from tablekit.replay.lines import Item, Outline, Run
from tablekit.replay.nodes import SPECTATOR, Claim, Node, Onlooker, Question, lines_of, paragraphs
from tablekit.replay.record import R, Record
from tablekit.replay.spelling import Vocabulary, plain
from tablekit.replay.steps import Stepper

LARGEST_FILE, MOST_LINES = 5_000_000, 100_000
TOO_LARGE = f"a replay may be only {LARGEST_FILE // 10**6} MB long"
_RULE = re.compile(r"\s*(?:[-－‐‑−ー]{3,}|[-–—―]*[–—―][-–—―]*)\s*")
Claims = list[tuple[int, Node, Claim]]
"""Each claim with its line and its node, in the file's order."""


def parse(text: str, game: Game | None, kind: type[R], *, prove: bool = True) -> tuple[R, Claims]:
    """Without `prove`, a one-chair record is checked only against its chair's memory."""
    if len(text.encode(errors="replace")) > LARGEST_FILE:
        raise ReplayError(TOO_LARGE)
    lines = lines_of(text.lstrip("\ufeff"))
    if len(lines) > MOST_LINES:
        raise ReplayError(f"a replay may be only {MOST_LINES:,} lines long", MOST_LINES + 1)
    header = _header(lines)
    replay = read_header(header, game, kind)
    vocabulary = Vocabulary(replay.game, replay.names)
    outline = Outline(enumerate(lines[len(header) + 1 :], len(header) + 2), vocabulary)
    if replay.chair is None and (chair := _evident_chair(replay, outline)) is not None:
        replay.chair, replay.root = chair, Record(replay.game, chair=chair).root
    if outline.remarks:
        replay.remarks["end"] = outline.remarks
    builder = Builder(Stepper(vocabulary, replay.chair is not None), prove)
    builder.grow(replay.root, outline.main)
    return replay, sorted(builder.claims, key=lambda claim: claim[0])


def _header(lines: list[str]) -> list[str]:
    """The lines above the `---`. One may also open the file, as it does in other YAML headers."""
    header: list[str] = []
    begun = False
    for line in lines:
        rule = _RULE.fullmatch(line) if len(line) < 1000 else None
        if rule and begun:
            check_format(header)
            return header
        begun = begun or (not rule and plain(line[:200]).lstrip()[:1] not in ("", "#"))
        header.append("" if rule else line)
    check_format(header[:100])
    if not begun:
        raise ReplayError("the file is empty: a replay starts with a header, such as 'game: embalming', and '---'", 1)
    raise ReplayError("the header must end with a line '---', before the first move", 1)


def _evident_chair(replay: Record, outline: Outline) -> Onlooker:
    """The chair that a header fails to name, if the opening deal has blanks that only one seat would write."""
    deal = outline.main.entries[0] if outline.main.entries else Item(0)
    if replay.root.turn != CHANCE or not outline.vocabulary.cards or HIDDEN not in deal.text.rstrip("?! "):
        return None
    chairs: list[Onlooker] = []
    candidates: list[Onlooker] = [*replay.game.seats, SPECTATOR]
    for chair in candidates:
        with suppress(ValueError):
            root = Record(replay.game, chair=chair).root
            with suppress(Unwritten):
                root.following(outline.vocabulary.readings(deal.text)[0])
            chairs.append(chair)
    return chairs[0] if len(chairs) == 1 else None


class Builder:
    def __init__(self, stepper: Stepper, prove: bool) -> None:
        self.stepper, self.prove = stepper, prove
        self.claims: Claims = []

    def grow(self, start: Node, run: Run) -> None:
        """Add a run of moves after this node, then its variations."""
        placed = Follower(self.stepper, start, run.entries, self.prove).follow()
        nodes = [step.node for entry in placed for step in entry.steps]
        for parent, node in zip([start, *nodes], nodes, strict=False):
            parent.children.append(node)
        if run.opening.line:
            nodes[0].audience = run.audience
            if run.opening.guess or run.opening.claims:
                raise ReplayError("a claim or a guess follows a move: put it below one", run.opening.line)
        self._comment(nodes[0] if run.opening.line else start, run.opening)
        # A claim or a guess speaks of the moment before the next written move, so after any steps left out.
        moments = [*(entry.node.parent for entry in placed), nodes[-1] if nodes else start]
        for entry, moment in zip([run.opening, *run.entries], moments, strict=True):
            assert moment is not None
            self._ask(moment, entry)
        for entry, (_, node, mark) in zip(run.entries, placed, strict=True):
            node.mark, node.remarks, node.aside = mark, entry.remarks, entry.aside
            self._comment(node, entry)
            for variation in entry.variations:
                assert node.parent is not None
                self.grow(node.parent, variation)

    def _comment(self, node: Node, entry: Item) -> None:
        for audience, lines in entry.comments.items():
            if text := "\n\n".join(filter(None, [node.comments.get(audience), paragraphs("\n".join(lines))])):
                node.comments[audience] = text

    def _ask(self, node: Node, entry: Item) -> None:
        for claim, line in entry.claims:
            node.claims.append(claim)
            self.claims.append((line, node, claim))
        if entry.guess:
            if node.turn in (CHANCE, None):
                raise ReplayError("a guess goes just before a player's move, and none comes next", entry.guess.line)
            answers = [self._answer(node, answer) for answer in entry.answers] or [n.move for n in node.children[:1]]
            if not answers:
                raise ReplayError("this guess needs a move after it, or a line 'answer: MOVE'", entry.guess.line)
            node.question = Question(entry.guess.text, tuple(answers))

    def _answer(self, node: Node, entry: Item) -> str:
        """An answer is a move without what it led to, so no note is needed."""
        legal = node.choices()
        if entry.movers and node.turn not in entry.movers:
            raise ReplayError(self.stepper.say(f"the move to guess is p{node.turn}'s"), entry.line)
        meanings = self.stepper.meanings(node, entry.text, entry.exact, legal)
        moves = [move for move in legal if move in meanings]
        moves = moves or [move for move in legal if any(sorted(move.split()) == sorted(m.split()) for m in meanings)]
        try:
            return moves[0] if len(moves) == 1 and moves[0] in meanings else node.following(meanings[0]).move
        except Unwritten:
            return moves[0]
        except ValueError as error:
            raise ReplayError(self.stepper.say(str(error)), entry.line) from None
