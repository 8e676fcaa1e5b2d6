"""One step typed into a box: reading it, completing it, and writing it so that it reads back."""

from collections.abc import Sequence

from tablekit.core.cardgame import TableState, TableView
from tablekit.core.errors import IllegalMove
from tablekit.core.protocol import CHANCE, State, View
from tablekit.core.seating import named
from tablekit.language.vocabulary import Vocabulary, fold, words_of
from tablekit.replay.errors import ReplayError
from tablekit.replay.nodes import Node
from tablekit.replay.parser.grammar import LITTLE, stem
from tablekit.replay.parser.inference import SequenceReader
from tablekit.replay.parser.lines import Outline
from tablekit.replay.parser.matching import DueStep, Matcher
from tablekit.replay.parser.notation import labels
from tablekit.replay.parser.placing import LinePlacer
from tablekit.replay.parser.reader import text_lines
from tablekit.replay.record import Record
from tablekit.replay.writer import Writer


def read_move(text: str, at: State | View, names: Sequence[str] = ()) -> str:
    """The move that a person's words stand for. IllegalMove says why there is none, or more than one."""
    matcher = Matcher(Vocabulary(at.game, names))
    turn = _turn(at)
    moves = matcher.match(turn, text, verbless=True)
    if len(moves) == 1:
        return moves[0]
    if moves:
        raise IllegalMove(named(f"this could mean {' or '.join(map(repr, moves))}", names), moves)
    # Where the moves can't be listed, as with a deal, only the rules can judge the line.
    cause = (matcher.objection(turn, text) if turn.is_listed else "") or matcher.misspelt(turn, text)[0]
    if cause:
        raise IllegalMove(named(cause, names))
    if not isinstance(at, State | TableView):
        raise IllegalMove(f"{text!r} is not among the moves", turn.moves)
    try:
        return Node(at).following(matcher.meant(turn, text)).move
    except IllegalMove as error:
        raise IllegalMove(named(error.reason, names), (), error.kind, error.subject, error.nearest) from None


def read_step(replay: Record, node: Node, text: str) -> list[Node]:
    """The steps that some lines make after a node, forced ones included. None is yet among its parent's children."""
    vocabulary = Vocabulary(replay.game, replay.names, replay.chair_seat)
    outline = Outline(enumerate(text_lines(text), 1), vocabulary)
    if outline.slips or not outline.main.items:
        raise outline.slips[0] if outline.slips else ReplayError("type a move, such as one that a button shows")
    outline.main.items[0].follows = 1
    attempt = SequenceReader(
        LinePlacer(vocabulary, replay.chair is not None), node, outline.main.items[0], False
    ).follow()
    if attempt.error:
        raise ReplayError(attempt.error.cause, attempt.error.line)
    return [step.node for placed in attempt.placed for step in placed.steps]


def completions(replay: Record, node: Node, text: str) -> list[str]:
    """The next moves, as whole lines, in which each word typed so far starts a word."""
    vocabulary = Vocabulary(replay.game, replay.names)
    turn = DueStep.of(node.at)
    seats = labels(vocabulary, turn.words)
    typed = [word for word in words_of(text) if word not in LITTLE]
    mover = "chance" if turn.seat is None or turn.seat == CHANCE else seats[turn.seat]
    lines = []
    for move in turn.moves if turn.is_listed else ():
        verb, *words = move.split() or [""]
        line = f"{mover}: {named(' '.join([verb, *(vocabulary.printed.get(word, word) for word in words)]), seats)}"
        own = words_of(f"{line} {move}")
        if all(any(its.startswith(word) or stem(its) == stem(word) for its in own) for word in typed):
            lines.append(line)
    return sorted(lines, key=lambda line: not fold(line.partition(": ")[2]).startswith(fold(text)))


def written(replay: Record, node: Node) -> str:
    """A step as `save` writes it, with its mark and its notes."""
    return "\n".join(Writer(replay).step(node))


def _turn(at: State | View) -> DueStep:
    steps = [step for step in at.steps if step.turn != CHANCE] if isinstance(at, TableState | TableView) else []
    return DueStep.of(at, steps[-1].turn, steps[-1].move) if steps else DueStep.of(at)
