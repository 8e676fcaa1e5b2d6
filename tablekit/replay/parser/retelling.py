"""Lines that make no move, and only say what the step above brought about: its answers, or who won."""

from __future__ import annotations

from collections.abc import Collection
from contextlib import suppress
from itertools import islice

from tablekit.core.cardgame import TableState, TableView
from tablekit.core.protocol import CHANCE, seat_name
from tablekit.core.seating import named
from tablekit.core.table.chance import Draw
from tablekit.core.table.events import Step, Told
from tablekit.language.vocabulary import Vocabulary, words_of
from tablekit.replay.nodes import Node
from tablekit.replay.parser.grammar import ARTICLES, HAVE, LINKS, bare, is_negation, is_seat, stem, stems
from tablekit.replay.parser.lines import MoveLine, NumberedText
from tablekit.replay.parser.matching import Matcher
from tablekit.replay.parser.notation import readings
from tablekit.replay.parser.steps import Supplied

RECENT = 3
DENIAL = stems("can could do answer any anything card either")
"""The words that a denial may have, besides who denies, its "not" and its verb."""


def retells(matcher: Matcher, node: Node, text: str) -> bool:
    """Does this only say what the move above brought about, as a screen's log does?"""
    at = node.at
    words = words_of(text.rstrip("!"))
    if not (isinstance(at, TableState | TableView) and node.parent and words):
        return False
    if at.result and matcher.says_who_won(text.rstrip("!"), at.result.winners):
        return True
    if isinstance(draw := at.question, Draw) and words[0] == "from":
        # "Draws from Ben" says only what the rules have settled.
        owner = at.game.layout.zones[draw.source].owner
        return owner is not None and matcher.vocabulary.seats.get(words[1:]) == owner
    for sentence in at.game.tell(_last_step(at))[1:]:
        told = words_of(named(sentence, matcher.vocabulary.names))
        words = words[len(told) :] if words[: len(told)] == told else words
    return not words


def denies(vocabulary: Vocabulary, node: Node, item: MoveLine) -> bool:
    """Is this a "Ben can't show" or a "nobody answers" that is true of the questions which the step above asked?"""
    noes = {_asked(told) for told in _answers(node) if not told.answer}
    if not noes or item.exact:
        return False
    words = words_of(item.text)
    words = ("nobody", *words[2:]) if words[:2] == ("no", "one") else words
    terms = bare(readings(vocabulary, words)[0], LINKS | ARTICLES | HAVE)
    if item.movers:
        who = seat_name(item.movers[-1])
    elif terms and is_seat(terms[0]):
        who = terms[0]
        terms = terms[1:]
    else:
        who = "nobody"
    if who == "nobody":
        is_cut_short = isinstance(node.at, TableView) and node.at.answers
        is_true = terms[:1] == (who,) and not is_cut_short and not any(told.answer for told in _answers(node))
    else:
        is_true = who in noes
    if not is_true or sum(map(is_negation, terms)) != 1:
        return False
    verbs = {stem(term) for term in terms if not is_negation(term)} - DENIAL
    verbs -= {stem(told.question.split()[0]) for told in _answers(node)}
    return not verbs or verbs == _duty(node)


def _duty(node: Node) -> set[str]:
    """The verb that a seat must move with after it has answered yes, if it is left with just one."""
    assert node.parent is not None
    answers = _answers(node)
    for at, told in reversed(list(enumerate(answers))):
        with suppress(ValueError):
            yes = node.at if told.answer else _after_a_yes(node.parent, node.move, answers[: at + 1])
            assert isinstance(yes, TableState | TableView)
            verbs = {stem(offer.words[0]) for offer in getattr(yes.question, "offers", ())}
            if len(verbs) == 1 and seat_name(yes.turn) == _asked(told):
                return verbs
    return set()


def _after_a_yes(before: Node, move: str, answers: list[Told]) -> TableView:
    """The view that would follow if the last of these answers were yes."""
    view = before.at if isinstance(before.at, TableView) else before.at.view(None)
    assert isinstance(view, TableView)
    return view.after(move, [*map(str, answers[:-1]), f"told {answers[-1].question} yes"])


def answers_below(vocabulary: Vocabulary, node: Node, item: MoveLine) -> list[NumberedText]:
    """What the chair was told in private, where the next lines give it in the screen's words and not as notes."""
    before = node.parent
    notes = []
    for answer in ("yes", "no") if before and item.next else ():
        possible = [note for note in node.assumed if note.startswith("told ") and note.endswith(f" {answer}")]
        if not possible or before is None:
            break
        view = before.following(node.move, [*node.notes, *possible]).at
        assert isinstance(view, TableView)
        told = {words_of(named(event.detail, vocabulary.names)): event for event in view.steps[-1].events}
        for line in islice(item.onward(), 1, 2 * len(possible) + 1):
            said = [told[words] for words in map(words_of, line.text.split(". ")) if words in told]
            notes += [NumberedText(str(event), line.line) for event in said if str(event) in possible]
    return notes


def recent_answers(node: Node, seats: Collection[int], supplied: Supplied) -> list[str]:
    """What a move has just brought out about these seats, which may be why one moves and not another."""
    for at in reversed(node.line()[1:][-RECENT:]):
        if at.mover != CHANCE and (answers := _answers(at)):
            guessed = {note.rpartition(" ")[0] for note in supplied.get(at.depth, ())}
            sure = [told.sentence for told in answers if f"told {told.question}" not in guessed]
            return [text for text in sure if text.partition(" ")[0] in map(seat_name, seats)]
    return []


def _answers(node: Node) -> list[Told]:
    at = node.at
    if not (node.parent and isinstance(at, TableState | TableView)):
        return []
    return [event for event in _last_step(at).events if isinstance(event, Told)]


def _asked(told: Told) -> str:
    """The seat that a question was put to, where its name ends with one."""
    return told.question.rpartition(" ")[2]


def _last_step(at: TableState | TableView) -> Step:
    return at.step if isinstance(at, TableState) else at.steps[-1]
