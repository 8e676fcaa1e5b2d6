"""From an outline to nodes with their annotations. What doesn't fit is kept as text, and every slip is noted."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from tablekit.core.protocol import CHANCE
from tablekit.core.table.layout import HIDDEN
from tablekit.language.vocabulary import plain, words_of
from tablekit.replay.contradictions import clashes, likely_cause
from tablekit.replay.errors import ReplayError
from tablekit.replay.nodes import Claim, Node, Question, Unread, paragraphs
from tablekit.replay.parser.inference import SequenceReader
from tablekit.replay.parser.lines import MoveLine, MoveSequence, Outline
from tablekit.replay.parser.placing import LinePlacer, Placement
from tablekit.replay.parser.steps import LineError

MOST_RESPELT = 20
MOST_SCANNED = 500
LONGEST_LOOKALIKE = 10
Claims = list[tuple[int, Node, Claim]]
"""Each claim with its line and its node."""


class TreeBuilder:
    def __init__(self, placer: LinePlacer, outline: Outline, prove: bool, lenient: bool) -> None:
        self.placer = placer
        self.outline = outline
        self.prove = prove
        self.lenient = lenient
        self.claims: Claims = []
        self.slips = list(outline.slips)
        self.warnings: list[str] = []

    def grow(self, start: Node, run: MoveSequence, beside: Node | None = None) -> None:
        """Add a run of moves after this node, then its variations. A variation is in place of the node `beside`."""
        placed, unread = self._follow(start, run)
        nodes = [step.node for its in placed for step in its.steps]
        if beside and not nodes:
            whole = self.outline.pieces[run.opening.piece : None if run.end is None else run.end + 1]
            beside.unread.append((unread or Unread("", run.opening.error))._replace(text="\n".join(whole)))
            return
        for parent, node in zip([start, *nodes], nodes, strict=False):
            parent.children.append(node)
        if beside:
            nodes[0].audience = run.audience
        if placed and not placed[-1].steps:
            closing = placed.pop().item
            self.outline.remarks[:0] = closing.remarks
            self.warnings += closing.warnings
            self._comment(nodes[-1] if nodes else start, closing)
        self._comment(nodes[0] if beside else start, run.opening)
        # A claim or a guess speaks of the moment before the next written move, so after any steps left out.
        end = nodes[-1] if nodes else start
        moments = [*(its.node.parent or start for its in placed), end]
        for item, moment in zip([run.opening, *(its.item for its in placed)], moments, strict=True):
            self._ask(moment, item, cut=bool(unread) and moment is end)
        for _, node, item in placed:
            node.mark = item.mark
            node.remarks = item.remarks
            node.aside = item.aside
            node.by = item.by if node.mover != CHANCE else ""
            self._comment(node, item)
            self._warn(node, item)
            for variation in item.variations:
                self.grow(node.parent or start, variation, node)
        if not beside:
            self._lookalikes(end, self.outline.remarks, "remark")
        end.unread += filter(None, [unread])

    def _follow(self, start: Node, run: MoveSequence) -> tuple[list[Placement], Unread | None]:
        if run.opening.line and (run.opening.guess or run.opening.claims):
            run.opening.error = "a claim or a guess follows a move: put it below one"
            self.slips.append(ReplayError(run.opening.error, run.opening.line))
        if run.opening.error:
            return [], None
        reader = SequenceReader(self.placer, start, run.items[0] if run.items else None, self.prove)
        placed, _, error, at = reader.follow()
        if error is None or (item := reader.item(placed, at)) is None:
            return placed, None
        clash = clashes(error.impossible) if error.impossible else ()
        if error.impossible and (likely := likely_cause(error.impossible, clash)):
            error.cause += f". {likely.rstrip('.')}"
        self.slips += [error, *self._later_slips(reader.end(placed[:at]), item, error)]
        # Lines may have been read out of order or in parts, and only whole ones can be kept as text.
        cut = min(its.piece for its in item.onward())
        while any(its.item.piece >= cut for its in placed[:at]):
            at -= 1
            cut = min(cut, placed[at].item.piece)
        text = "\n".join(self.outline.pieces[cut : run.end])
        said = tuple(clue._replace(sentence=self.placer.say(clue.sentence)) for clue in clash)
        return placed[:at], Unread(text, error.cause, said)

    def _later_slips(self, node: Node, item: MoveLine, error: LineError) -> Iterator[ReplayError]:
        """Past a slip of the pen the game can be followed further. Past any other, only spelling can be checked."""
        for _ in range(MOST_RESPELT):
            if not error.respelt or error.line != item.line:
                break
            reader = SequenceReader(self.placer, node, replace(item, text=error.respelt), prove=False)
            placed, _, later, at = reader.follow()
            if later is None or (stuck := reader.item(placed, at)) is None:
                return
            if later.line <= error.line:
                break
            yield (error := later)
            node = reader.end(placed[:at])
            item = stuck
        turn = self.placer.turn(node)
        names = {*self.placer.vocabulary.names, *self.placer.vocabulary.printed.values()}
        for its in list(item.onward())[1:MOST_SCANNED]:
            if self.placer.matcher.usual and (slip := self.placer.misspelt(turn, its, only=names)):
                yield slip

    def _comment(self, node: Node, item: MoveLine) -> None:
        for audience, lines in item.comments.items():
            if text := "\n\n".join(filter(None, [node.comments.get(audience), paragraphs("\n".join(lines))])):
                node.comments[audience] = text

    def _warn(self, node: Node, item: MoveLine) -> None:
        self.warnings += item.warnings
        if item.doubtful and HIDDEN in node.move.split():
            cause = "'(?)' was taken as a mark on the move; an unseen card is a bare '?'"
            self.warnings.append(f"line {item.line}: {cause}")
        self._lookalikes(node.parent or node, item.remarks, "remark")
        self._lookalikes(node, [item.aside], "remark")
        self._lookalikes(node, item.comments.get(None, []), "comment")

    def _lookalikes(self, node: Node, texts: Sequence[str], kind: str) -> None:
        """A remark such as "#3 Ben: pass", or a comment such as "> Ben", was likely meant as a move."""
        for text in map(str.strip, "\n".join(texts).splitlines()):
            item = MoveLine(0, text=plain(text).lstrip("0123456789.): "), follows=1)
            if item.is_heading:
                continue
            if (0 < len(words_of(item.text)) <= LONGEST_LOOKALIKE or " / " in text) and self.placer.fits(node, item):
                where = f"after step {node.depth}" if node.depth else "at the start"
                self.warnings.append(f"the {kind} {text!r} {where} reads like a move, but is not played")

    def _ask(self, node: Node, item: MoveLine, cut: bool) -> None:
        """If the line is `cut` short here, a guess at its next move is no slip of its own."""
        for claim, line in item.claims:
            node.claims.append(claim)
            self.claims.append((line, node, claim))
        if not item.guess:
            return
        try:
            if node.turn in (CHANCE, None):
                raise ReplayError("a guess goes just before a player's move, and none comes next", item.guess.line)
            answers = [self._answer(node, answer) for answer in item.answers] or [n.move for n in node.children[:1]]
            if not answers:
                raise ReplayError("this guess needs a move after it, or a line 'answer: MOVE'", item.guess.line)
            node.question = Question(item.guess.text, tuple(answers))
        except ReplayError as error:
            self.slips += [] if cut else [error]
            lines = [f"guess: {item.guess.text}", *(f"answer: {answer.text}" for answer in item.answers)]
            node.unread.append(Unread("\n".join(lines), error.cause))

    def _answer(self, node: Node, item: MoveLine) -> str:
        """An answer is a move without what it led to, so no note is needed."""
        if item.movers and node.turn not in item.movers:
            raise ReplayError(self.placer.say(f"the move to guess is p{node.turn}'s"), item.line)
        return self.placer.move(node, item)
