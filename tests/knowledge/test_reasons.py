import pytest
from playouts import playout

import tablekit as tk
from tablekit.knowledge.proofs import first_impossible


@pytest.mark.parametrize(("name", "players", "step"), [("embalming", 4, 14), ("jinrou", 5, 14), ("baba", 4, 16)])
def test_reasons_force_the_fact_and_none_is_needless(name, players, step):
    view = playout(tk.game(name, players=players), 1)[step].view(0)
    belief = tk.belief(view, samples=800)
    cells = [cell for cell in belief.cells() if cell.status == "impossible"]
    deduction = belief.information_set.deduction
    for zone, card, _, _ in cells[0], cells[-1]:
        why = belief.why(~tk.holds(zone, card))
        clues = [deduction.flow.clues.index(clue) for clue in why.clues]
        assert why.known and deduction.program.solve(tk.holds(zone, card), clues) == "impossible"
        for spared in clues:
            assert isinstance(deduction.program.solve(tk.holds(zone, card), set(clues) - {spared}), list)


@pytest.mark.parametrize("name", ["embalming", "jinrou", "baba"])
def test_what_is_not_known_has_a_world_in_which_it_is_false(name):
    view = playout(tk.game(name, players=6), 2)[10].view(3)
    belief = tk.belief(view, samples=800)
    zone, card, _, _ = next(cell for cell in belief.cells() if cell.status == "possible")
    why = belief.why(tk.holds(zone, card))
    assert why.known is False and why.world.view(3) == view and card not in why.world.cards(zone)


def test_a_reason_reads_as_sentences_with_steps():
    dealt = tk.game("embalming").deal({0: ["president", "disciplinary"], 2: ["criminal"]})
    view = dealt.after("play disciplinary").after("pick p2").view(0)
    first, clue = str(tk.belief(view).why("p2 holds criminal")).splitlines()
    assert first == "p0 knows that p2's hand holds Criminal. Because:"
    assert clue.startswith("  Step 3: p0 sees p2's hand:")


def test_notes_that_no_deal_explains_name_their_first_impossible_step():
    view = tk.game("embalming", players=3).start().view(0)
    view = view.after("deal president alien lady lady class class / ? / ?").after("embalm lady")
    assert first_impossible(view) is None
    view = view.after("play alien").after("embalm ?")
    assert first_impossible(view) == 3
    with pytest.raises(ValueError, match="impossible, from step 3 on: p1 plays Alien"):
        tk.belief(view).cells()
