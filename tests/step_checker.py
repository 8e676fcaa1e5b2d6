"""Checks a reason by machine: each step follows from what it cites and from nothing unsaid.

Every count of cards is a free whole number here, bounded only by its pile's size and the deck. So a step gets no help
from any move, clue or rule that is not among its grounds. The grounds themselves are checked against the view.
"""

from dataclasses import replace

import knowledge_checker
import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp

from tablekit.core.facts import All, AnyOf, AtLeast
from tablekit.core.observer.constraints import ObservedFact
from tablekit.knowledge.proof.grounds import Basis, Inequality, Junction, is_announcement, statement
from tablekit.knowledge.proof.inferences import Inference
from tablekit.knowledge.proof.others import knowers
from tablekit.knowledge.proof.piles import Piles
from tablekit.knowledge.proof.program import Program
from tablekit.knowledge.proof.steps import Conclusion

BIG = 1000


def check(why):
    """Raises AssertionError at the first step that doesn't follow."""
    start = 0
    for number, step in enumerate(why.steps, 1):
        assert all(0 < premise < number for premise in step.premises), step
        cited = [part for premise in step.premises for part in why.steps[premise - 1].logic]
        for at, part in enumerate(step.logic):
            if isinstance(part, Conclusion):
                if part.by in ("cards", "shared"):
                    check_cards(why.steps, range(start, number), part)
                knowledge_checker.check(part, [*cited, *step.logic[:at]], why.view)
                start = number
    assert start == len(why.steps), "the last step concludes nothing"
    shown = why.steps[-1].logic[-1].claim
    asked = why.fact if why.known else ~why.fact
    if shown != asked:  # it was put in other words, which must come to the same by the rules alone
        differs = (shown & ~asked) | (asked & ~shown)
        assert Program(why.view.constraints()).solve(differs, (), whole=True) == "impossible"


def check_cards(steps, numbers, conclusion):
    """The steps with these numbers, counted from 0, are one argument about where cards lie."""
    observed = conclusion.view.constraints()
    piles = Piles(observed)
    grounds = set()
    for step in (steps[number] for number in numbers):
        assert all(premise - 1 in numbers for premise in step.premises), step
        cited = [part for premise in step.premises for part in steps[premise - 1].logic]
        own = [part for part in step.logic if not isinstance(part, Conclusion)]
        for part in own:
            if isinstance(part, Inference):
                assert all(premise in (*cited, *own) for premise in part.premises), f"uncited premise: {step}"
                assert follows(piles, part), f"does not follow: {step}"
                assert_all_is_said(step, part)
                grounds.update(part.grounds)
            else:
                assert is_entailed(observed, part, cited), f"does not follow: {step}"
                cited.append(part)
    assert_true_of_the_view(observed, piles, grounds)
    last = own[-1]
    proved = knowers(conclusion.claim, conclusion.view.game)[1]
    if isinstance(last, Inference):
        assert not last.suppositions
        assert last.claim == statement(piles, proved, observed.snapshot(proved.zones), len(conclusion.view.steps))
    else:
        assert last.claim == proved


def follows(piles, inference):
    given = [ground.statement for ground in inference.grounds] + [premise.claim for premise in inference.premises]
    denial = inference.refuted.statement if inference.refuted else inference.claim.negated()
    if inference.refuted:
        assert inference.claim.negated() == denial or inference.fact is not None
    if any(abs(weight) > 1 for part in denial.inequalities() for _, weight in part.terms):
        # A sum is told place by place, which says how many cards there are.
        for pile in {piles.cells[count][0] for part in denial.inequalities() for count, _ in part.terms}:
            full = Inequality(tuple((count, 1) for count in pile.counts.values()), pile.size)
            given += [full, full.reversed()]
    return not has_solution(piles, Junction(True, (*given, denial)))


def has_solution(piles, whole):
    columns = {count: None for part in whole.inequalities() for count, _ in part.terms}
    columns = {count: column for column, count in enumerate(columns)}
    most = [piles.most[count] for count in columns] + [1]
    rows = [({len(columns): 1}, 1)]

    def require(part, switch):
        if isinstance(part, Inequality):
            rows.append(({columns[count]: weight for count, weight in part.terms} | {switch: -BIG}, part.least - BIG))
            return
        switches = [switch] * len(part.parts)
        if not part.is_all:
            switches = range(len(most), len(most) + len(part.parts))
            most.extend([1] * len(switches))
            rows.append((dict.fromkeys(switches, 1) | {switch: -1}, 0))
        for inner, its in zip(part.parts, switches, strict=True):
            require(inner, its)

    require(whole, len(columns))
    matrix = np.zeros((len(rows), len(most)))
    for line, (weights, _) in zip(matrix, rows, strict=True):
        line[list(weights)] = list(weights.values())
    constraint = LinearConstraint(matrix, [least for _, least in rows], np.inf)
    return milp(np.zeros(len(most)), integrality=1, bounds=Bounds(0, most), constraints=constraint).status != 2


def assert_all_is_said(step, inference):
    """Every clue and every move that a step uses is in its sentence or its details, with its step."""
    linked = {detail.step for detail in step.details}
    for ground in inference.grounds:
        if ground.clue is not None or (ground.basis in (Basis.MOVED, Basis.TAKEN) and ground.step):
            assert ground.step in linked, f"step {ground.step} is not mentioned: {step}"
        if ground.basis is Basis.COPIES:
            assert any(word in step.sentence.lower() for word in ("only", "all ", "both", "every", "there", "must")), (
                step
            )
        if ground.basis is Basis.KIT:
            assert "start" in step.sentence, step


def assert_true_of_the_view(observed, piles, grounds):
    """A rule holds with no clue, and an observation with its own clue alone."""
    by_clues = {}
    announcements = {test.clue for test in observed.tests if is_announcement(test.fact)}
    for ground in grounds:
        if ground.basis is not Basis.SUPPOSED:
            clues = None if ground.basis in (Basis.SIGHT, Basis.SHARED) else (ground.clue,) * (ground.clue is not None)
            if ground.clue in announcements:  # it is kept as ruling out only the worlds that were still possible
                clues = tuple(range(ground.clue + 1))
            by_clues.setdefault(clues, []).append(ground.statement)
    for clues, statements in by_clues.items():
        zones = {}
        denial = ObservedFact(~as_fact(piles, Junction(True, tuple(statements)), zones), zones, None)
        program = Program(replace(observed, tests=[*observed.tests, denial]))
        assert program.solve(None, clues, whole=True) == "impossible", clues and observed.clues[clues[0]]


def as_fact(piles, part, zones):
    if isinstance(part, Junction):
        return (All if part.is_all else AnyOf)(tuple(as_fact(piles, inner, zones) for inner in part.parts))
    terms = []
    for count, weight in part.terms:
        pile, card = piles.cells[count]
        zones[str(id(pile))] = pile.cards
        terms.append((str(id(pile)), card, weight))
    return AtLeast(tuple(terms), part.least)


def is_entailed(observed, entailment, cited):
    """A step of a puzzle, by the integer program with only the step's own clues and its premises' claims."""
    claims = [ObservedFact(one.claim, observed.snapshot(one.claim.zones), None) for one in cited]
    clues = entailment.clues
    if entailment.in_sight:
        said = {test.clue for test in observed.tests}
        clues = [clue for clue in range(len(observed.clues)) if clue not in said]
    program = Program(replace(observed, tests=[*observed.tests, *claims]))
    return program.solve(~entailment.claim, clues, whole=True) == "impossible"
