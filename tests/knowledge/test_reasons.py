from dataclasses import replace
from pathlib import Path
from random import Random

import pytest
from playouts import playout

import tablekit as tk
from tablekit.core.observer.constraints import ObservedFact as Seen
from tablekit.knowledge.proof.program import Program, first_impossible


@pytest.mark.parametrize(("name", "players", "step"), [("embalming", 4, 14), ("jinrou", 5, 14), ("baba", 4, 16)])
def test_reasons_force_the_fact_and_none_is_needless(name, players, step):
    view = playout(tk.game(name, players=players), 1)[step].view(0)
    belief = tk.belief(view, samples=800)
    cells = [cell for cell in belief.cells() if cell.status == "impossible"]
    posterior = belief.information_set.posterior
    for zone, card, _, _ in cells[0], cells[-1]:
        why = belief.why(~tk.holds(zone, card))
        clues = [posterior.observed.clues.index(clue) for clue in why.clues]
        assert why.known and posterior.program.solve(tk.holds(zone, card), clues) == "impossible"
        for spared in clues:
            assert isinstance(posterior.program.solve(tk.holds(zone, card), set(clues) - {spared}), list)


@pytest.mark.parametrize("name", ["embalming", "jinrou", "baba"])
def test_what_is_not_known_has_a_world_in_which_it_is_false(name):
    view = playout(tk.game(name, players=6), 2)[10].view(3)
    belief = tk.belief(view, samples=800)
    zone, card, _, _ = next(cell for cell in belief.cells() if cell.status == "possible")
    why = belief.why(tk.holds(zone, card))
    assert why.known is False and why.world.view(3) == view and card not in why.world.cards(zone)


def test_a_reason_reads_as_sentences_with_steps_and_names():
    dealt = tk.game("embalming").deal({0: ["president", "disciplinary"], 2: ["criminal"]})
    view = dealt.after("play disciplinary").after("pick p2").view(0)
    why = tk.belief(view).why("Chie holds criminal", names=["Aki", "Ben", "Chie", "Dan"])
    verdict, seen = str(why).splitlines()
    assert verdict == "Aki knows that Chie holds the Criminal."
    assert "Step 3: Aki sees Chie's hand:" in seen
    assert why.steps[0].step == 3 and ("hand:p2", "criminal") in why.steps[0].cards


def test_a_seat_knows_its_own_role_from_the_deal():
    view = playout(tk.game("jinrou"), 1)[20].view(0)
    why = tk.belief(view).why(tk.holds("role:p0", *view.cards("role:p0")))
    assert [step.step for step in why.steps] == [clue.step for clue in why.clues] == [1]


def test_the_ceo_is_found_by_ruling_out_each_of_the_others():
    replay = tk.read(Path(__file__).parents[2] / "replays" / "jinrou-first-look.replay")
    *steps, last = tk.belief(replay.views(1)[12]).why("Mio is ceo", replay.names).steps
    ruled_out = {zone for n in last.premises for zone, card in steps[n - 1].cards if card == "ceo"}
    assert ruled_out == {f"role:p{seat}" for seat in range(1, 5)} and len(steps) <= 7
    assert "only one CEO" in last.sentence and any("only the CEO starts with" in step.sentence for step in steps)


@pytest.mark.parametrize("muddy", [1, 2, 3])
def test_a_muddy_childs_argument_starts_from_the_father_and_has_each_round(muddy):
    state = tk.game("muddy-children").reach(["card muddy"] * muddy + ["card clean"] * (3 - muddy) + ["father speaks"])
    state = state.game.reach([*state.history, *["wait"] * 3 * (muddy - 1)])
    *seen, _ = tk.belief(state.view(0)).why("p0 is muddy").steps
    assert [step.step for step in seen] == [2, 3, *range(4, len(state.history) + 1, 3)]
    assert all(3 in step.premises for step in seen[3:])


def denied(limit):
    ((card, copies),) = (limit.least or limit.most).items()
    held = tk.count("lot", card)
    return Seen(held < copies if limit.least else held > copies, {"lot": limit.cards}, None)


@pytest.mark.parametrize(
    ("name", "players"), [("embalming", 4), ("jinrou", 5), ("baba", 4), ("avalon", 5), ("cluedo", 3)]
)
def test_each_step_of_an_argument_follows_from_its_premises_alone(name, players):
    rng = Random(0)
    for seed in range(4):
        view = rng.choice(playout(tk.game(name, players=players), seed)[7:-1]).view(seed % players)
        belief = tk.belief(view, samples=400)
        observed = belief.information_set.posterior.observed
        cells = [cell for cell in belief.cells() if cell.status in ("certain", "impossible")]
        for zone, card, _, status in rng.sample(cells, min(3, len(cells))):
            fact = tk.holds(zone, card) if status == "certain" else ~tk.holds(zone, card)
            steps = belief.why(fact).steps
            for number, step in enumerate(steps, 1):
                assert all(premise < number for premise in step.premises)
                premises = [steps[premise - 1] for premise in step.premises]
                clues = [clue for one in (step, *premises) for clue in one.clues]
                in_sight = step.limits and not step.premises
                limits = [*observed.limits, *(limit for one in premises for limit in one.limits)]
                denials = [denied(limit) for limit in step.limits]
                if number == len(steps):
                    denials.append(Seen(~fact, observed.snapshot(fact.zones), None))
                for denial in denials:
                    program = Program(replace(observed, limits=limits, tests=[*observed.tests, denial]))
                    assert program.solve(None, None if in_sight else clues) == "impossible", step


def test_notes_that_no_deal_explains_name_their_first_impossible_step():
    view = tk.game("embalming", players=3).start().view(0)
    view = view.after("deal president alien lady lady class class / ? / ?").after("embalm lady")
    assert first_impossible(view) is None
    view = view.after("play alien").after("embalm ?")
    assert first_impossible(view) == 3
    with pytest.raises(ValueError, match="impossible, from step 3 on: p1 plays the Alien"):
        tk.belief(view).cells()


@pytest.mark.parametrize("text", ["p1 holds alien or p3 holds alien", "p0 knows whether p1 holds at least 2 lady"])
def test_a_compound_fact_is_told_in_the_words_of_the_table(text):
    verdict = tk.belief(tk.game("embalming").deal().view(0), samples=400).why(text, list("ABCD")).verdict
    assert " holds " in verdict and "hand:" not in verdict


def test_announcements_in_one_step_are_argued_in_turn():
    class Rounds(tk.CardGame):
        def zones(self):
            return [tk.Zone("deck", ["1", "2", "3", "4", "5"]), tk.Zone("head:*", seen_by="others")]

        def rules(self, t):
            yield t.deal("deck", {"head:p0": 1, "head:p1": 1})
            higher = tk.count("head:p0", {str(n): n for n in range(1, 6)}) > tk.count(
                "head:p1", {str(n): n for n in range(1, 6)}
            )
            for seat in 0, 1:
                t.ask(f"sure p{seat}", tk.knows_whether(seat, higher))
            return t.win([])

    why = tk.belief(Rounds().reach(["deal 3 / 2"]).view(None)).why(~tk.holds("head:p0", "2"))
    first, second, _ = why.steps
    assert second.premises == (1,) and first.sentence.endswith("12.") and second.sentence.endswith("2.")
