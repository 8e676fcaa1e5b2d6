import re
from pathlib import Path
from random import Random

import knowledge_checker
import pytest
import step_checker
from playouts import playout
from random_games import RandomGame

import tablekit as tk
from tablekit.knowledge.proof.program import first_impossible
from tablekit.knowledge.proof.steps import Conclusion
from tablekit.language.vocabulary import NUMBERS

REPLAYS = Path(__file__).parents[2] / "replays"
NAMES = ["Aki", "Ben", "Chie", "Dan", "Emi"]
# A replay, a seat, a step, a fact, and the most steps that its reason may take.
EXAMPLES = [
    ("baba-first-look", None, 38, "Cole holds the Baba", 2),
    ("baba-first-look", "Cole", 37, "Akira holds the Baba", 1),
    ("baba-first-look", "Akira", 14, "Bea holds the Baba", 2),
    ("baba-first-look", "Akira", 31, "Dara holds the Baba", 2),
    ("baba-first-look", "Cole", 32, "Dara holds the Baba", 3),
    ("baba-first-look", "Cole", 14, "Cole holds the Baba", 1),
    ("jinrou-first-look", None, 12, "Olga or Pia is the Lazy bone", 6),
    ("jinrou-one-chair", "Ada", 13, "Cy is not the Secretary", 3),
    ("embalming-first-look", "Aki", 14, "Ben or Chie holds the Criminal", 3),
    ("embalming-first-look", "Dan", 10, "Aki knows that Dan holds the Alien", 1),
    ("embalming-first-look", "Dan", 10, "Aki knows who has the Alien", 1),
    ("embalming-first-look", "Dan", 10, "Ben knows that Aki knows whether Dan holds the Alien", 2),
    ("embalming-first-look", "Aki", 21, "the embalming would succeed", 1),
    ("avalon-two-fails", "Kofi", 33, "Lena is evil", 2),
    ("cluedo-nobody-showed-me", "Ada", 12, "the Rope is in the envelope", 1),
]


def why_in(name, seat, step, text):
    replay = tk.read(REPLAYS / f"{name}.replay")
    view = replay.views(None if seat is None else replay.names.index(seat))[step]
    return tk.belief(view, samples=400).why(text, replay.names)


def muddy_view(muddy, rounds):
    opening = ["card muddy"] * muddy + ["card clean"] * (3 - muddy) + ["father speaks"]
    return tk.game("muddy-children").reach([*opening, *["wait"] * 3 * rounds]).view(0)


def puzzles():
    cheryl = tk.game("cheryl").reach(["card july-16", "neither", "know", "know"]).view(None)
    russian = tk.game("russian-cards").reach(["deal 0 1 2 / 3 4 5 / 6", "total 3"]).view(1)
    yield from (tk.belief(muddy_view(muddy, muddy - 1)).why("Aki is muddy", NAMES) for muddy in (1, 2, 3))
    yield tk.belief(cheryl).why("the birthday is July 16", ["Albert", "Bernard"])
    unsure = tk.game("cheryl").reach(["card june-17", "unsure"]).view(None)
    yield tk.belief(unsure).why("the birthday is August 14", ["Albert", "Bernard"])
    august = tk.game("cheryl").reach(["card august-14", "neither", "unsure"]).view(0)
    yield tk.belief(august).why(tk.holds("dates", "august-17"), ["Albert", "Bernard"])
    yield tk.belief(russian).why("Chie holds the 6", NAMES)


def test_the_wording_of_the_examples(file_regression):
    monty = tk.game("monty-hall").reach(["deal car / goat / goat", "pick 1", "open 3"]).view(0)
    whys = [why_in(*example[:4]) for example in EXAMPLES]
    whys += [*puzzles(), tk.belief(monty).why("the car is behind door 2", NAMES)]
    file_regression.check("\n\n".join(map(str, whys)) + "\n", encoding="utf-8")


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example[3])
def test_the_examples_have_short_arguments_that_follow(example):
    why = why_in(*example[:4])
    assert why.is_argued
    assert len(why.steps) <= example[4]
    step_checker.check(why)


def test_each_step_of_a_puzzle_follows():
    for why in puzzles():
        assert why.is_argued
        step_checker.check(why)


def known_cells(name, players, seed, most):
    rng = Random(seed)
    states = playout(tk.game(name, players=players), seed)[:70]
    belief = tk.belief(rng.choice(states[len(states) // 3 : -1]).view(seed % players), samples=200)
    for status in "certain", "impossible":
        cells = [cell for cell in belief.cells() if cell.status == status and "?" in belief.view.cards(cell.zone)]
        for cell in rng.sample(cells, min(most, len(cells))):
            yield belief.why(tk.holds(cell.zone, cell.card))


GAMES = [("embalming", 4), ("jinrou", 5), ("baba", 4), ("avalon", 5), ("cluedo", 3)]


@pytest.mark.parametrize(("name", "players"), GAMES)
def test_each_step_follows_from_what_it_cites(name, players):
    for seed in range(2):
        for why in known_cells(name, players, seed, 2):
            step_checker.check(why)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "players"), [*GAMES, ("embalming", 6), ("jinrou", 7), ("baba", 6), ("avalon", 7)])
def test_nearly_every_reason_is_an_argument_and_each_step_follows(name, players):
    whys = [why for seed in range(2, 14) for why in known_cells(name, players, seed, 4)]
    argued = [why for why in whys if why.is_argued]
    assert len(argued) >= 0.98 * len(whys)
    assert sum(len(why.steps) <= 4 for why in whys) > 0.7 * len(whys)
    for why in argued:
        step_checker.check(why)


def whys_of_hands(state, seat):
    """Each card that a seat has worked out to be in another's hand, with its reason."""
    belief = tk.belief(state.view(seat), samples=100)
    for zone, card, _, status in belief.cells():
        if status == "certain" and zone.startswith("hand:") and card not in belief.view.cards(zone):
            yield zone, card, belief.why(tk.holds(zone, card))


def test_a_key_idea_never_understates_the_copies_that_left_a_hand():
    game = tk.game("jinrou", players=5)
    moves = ["deal secretary / ceo / lazy / employee / temp"]
    moves += ["project yellow yellow yellow green blue blue yellow yellow green", "first p2", "team p0 p2 p4"]
    moves += ["submit romance romance", "submit blue yellow", "submit blue green", "lead p1", "team p1 p3 p4"]
    moves += ["submit vacation yellow-x2", "submit yellow yellow", "submit yellow yellow", "cancel yellow"]
    bounds = set()
    for state in game.reach(moves), *(playout(game, seed)[:17][-1] for seed in range(4)):
        for hand, card, why in whys_of_hands(state, 1):
            if found := re.search(r"(?:none|at most (\w+)) of the cards that have left", why.idea):
                most = int(NUMBERS[found[1]]) if found[1] else 0
                gone = [*state.cards(hand.replace("hand", "submitted")), *state.cards(hand.replace("hand", "used"))]
                assert gone.count(card) <= most, why.idea
                bounds.add(most)
    assert 1 in bounds


@pytest.mark.slow
def test_a_search_through_every_place_says_how_many_copies_can_be_elsewhere():
    counted = 0
    for seed in range(5):
        state = playout(tk.game("baba", players=4), seed)[:37][-1]
        for hand, card, why in whys_of_hands(state, 0):
            assert "every other place is ruled out" not in why.idea.lower() or state.game.layout.copies[card] == 1
            if found := re.match(r"At most (\w+) of the four \w+ can be elsewhere", why.idea):
                assert 4 - state.cards(hand).count(card) <= int(NUMBERS[found[1]]) < 4, why.idea
                counted += 1
    assert counted > 10


def test_an_elimination_names_the_cards_that_are_left_and_the_size_of_the_hand():
    why = why_in("baba-first-look", "Cole", 32, "Dara holds the Baba")
    assert re.search(r"only Aces, 10s and the Baba", why.idea)
    why = why_in("baba-first-look", "Akira", 31, "Dara holds the Baba")
    assert "Bea has only one card" in why.steps[-1].sentence


def test_no_other_card_left_is_not_said_of_a_hand_from_which_one_was_played():
    hands = {0: ["president", "newspaper", "criminal"], 1: ["disciplinary"]}
    state = tk.game("embalming", players=4).deal(hands).after("play newspaper").after("give criminal")
    for _ in range(3):
        state = state.after(next(move for move in state.moves() if "disciplinary" not in move))
    view = state.after("play disciplinary").after("pick p2").view(0)
    why = tk.belief(view).why(tk.holds("hand:p1", "criminal") | tk.holds("played:p1", "criminal"))
    (step,) = why.steps
    assert re.search(r"No other card left .*, except .*played cards", step.sentence)


def test_a_card_that_was_not_drawn_is_told_as_what_the_drawn_card_is_not():
    view = tk.game("cheryl").reach(["card august-14", "neither", "unsure"]).view(0)
    other, drawn = tk.holds("dates", "august-17"), tk.holds("birthday", "august-17")
    whys = [tk.belief(view).why(fact) for fact in (other, ~other, drawn)]
    assert [why.status for why in whys] == ["true", "false", "false"]
    assert len({str(why) for why in whys}) == 1


def test_the_checker_refuses_a_step_with_a_ground_left_out():
    for spared in range(2):
        why = why_in("baba-first-look", "Cole", 37, "Akira holds the Baba")
        del why.steps[0].logic[0].grounds[spared]
        with pytest.raises(AssertionError, match="does not follow"):
            step_checker.check(why)


def whys_about_knowledge(name, players, seed):
    rng = Random(seed)
    game = tk.game(name, players=players)
    states = playout(game, seed)[:12]
    belief = tk.belief(rng.choice(states[2:] or states).view(0), samples=200)
    zone = rng.choice([zone for zone in game.layout.zones if belief.view.size(zone)])
    fact = tk.holds(zone, rng.choice(game.layout.kinds(zone)))
    one, other = rng.sample(game.seats, 2)
    facts = [tk.knows(one, fact), tk.knows(one, ~fact), tk.knows_whether(one, fact), tk.everyone_knows(~fact)]
    facts += [tk.common(~fact), tk.knows(other, facts[1]), tk.knows(other, facts[2]), facts[1] & ~facts[0]]
    return [why for why in map(belief.why, facts) if why.status in ("true", "false") and why.is_argued]


@pytest.mark.parametrize(("name", "players"), [("kuhn", 2), ("leduc", 2), ("muddy-children", 3), ("monty-hall", 2)])
def test_each_step_about_knowledge_follows(name, players):
    whys = [why for seed in range(5) for why in whys_about_knowledge(name, players, seed)]
    assert len(whys) > 15
    for why in whys:
        step_checker.check(why)


def test_the_checker_refuses_a_step_about_knowledge_that_does_not_follow():
    view = tk.game("kuhn").reach(["deal k / j"]).view(0)
    king = tk.holds("hand:p0", "k")
    mine = Conclusion(king, "cards", view)
    knowledge_checker.check(Conclusion(tk.knows(0, king), "logic", view), [mine], view)
    knowledge_checker.check(Conclusion(~tk.knows(1, ~king), "logic", view), [mine], view)
    for claim in tk.knows(1, king), tk.common(king), ~tk.knows(1, king):
        with pytest.raises(AssertionError, match="does not follow"):
            knowledge_checker.check(Conclusion(claim, "logic", view), [mine], view)
    with pytest.raises(AssertionError, match="did not see"):
        knowledge_checker.check(Conclusion(tk.knows_whether(1, king), "sight", view), [], view)
    private = tk.belief(view).why(king).steps[0].logic[:-1]
    with pytest.raises(AssertionError, match="did not see"):
        knowledge_checker.check(Conclusion(tk.knows(1, king), "shared", view), private, view)


def test_a_step_lights_its_cards_and_links_to_its_move():
    dealt = tk.game("embalming").deal({0: ["president", "disciplinary"], 2: ["criminal"]})
    view = dealt.after("play disciplinary").after("pick p2").after("embalm " + dealt.cards("hand:p1")[0]).view(0)
    (step,) = tk.belief(view).why("Chie holds criminal", NAMES).steps
    assert step.step == 3
    assert ("hand:p2", "criminal") in step.cards
    assert [detail.step for detail in step.details] == [3]


def test_knowing_that_it_is_false_is_not_ignorance():
    belief = tk.belief(tk.game("kuhn").reach(["deal k / j"]).view(0))
    whys = [belief.why(text) for text in ("I hold the King", "p1 holds the King", "p1 holds the Jack")]
    assert [why.status for why in whys] == ["true", "false", "unknown"]
    assert [why.known for why in whys] == [True, False, False]
    assert ["does not know" in why.verdict for why in whys] == [False, False, True]


@pytest.mark.parametrize(("name", "players", "step"), [("embalming", 4, 14), ("jinrou", 5, 14), ("baba", 4, 16)])
def test_the_clues_force_the_fact_and_none_is_needless(name, players, step):
    belief = tk.belief(playout(tk.game(name, players=players), 1)[step].view(0), samples=200)
    cells = [cell for cell in belief.cells() if cell.status == "impossible"]
    posterior = belief.information_set.posterior
    for zone, card, _, _ in cells[0], cells[-1]:
        clues = [posterior.observed.clues.index(clue) for clue in belief.why(~tk.holds(zone, card)).clues]
        assert posterior.program.solve(tk.holds(zone, card), clues) == "impossible"
        for spared in clues:
            assert isinstance(posterior.program.solve(tk.holds(zone, card), set(clues) - {spared}), list)


@pytest.mark.parametrize("name", ["embalming", "jinrou", "baba"])
def test_what_is_not_known_has_a_world_of_each_kind(name):
    view = playout(tk.game(name, players=6), 2)[10].view(3)
    belief = tk.belief(view, samples=200)
    zone, card, _, _ = next(cell for cell in belief.cells() if cell.status == "possible")
    why = belief.why(tk.holds(zone, card))
    assert why.world.view(3) == why.example.view(3) == view
    assert card not in why.world.cards(zone)
    assert card in why.example.cards(zone)


def test_a_probability_has_its_start_its_changes_and_its_model():
    view = tk.game("monty-hall").reach(["deal car / goat / goat", "pick 1", "open 3"]).view(0)
    why = tk.belief(view, policy=lambda view: view.moves()[-1]).why("the car is behind door 2")
    (change,) = why.chance.changes
    assert (why.chance.start, change.step, change.after) == (pytest.approx(1 / 3), 3, 0.5)
    assert [shift.step for shift in why.chance.shifts] == [3]
    assert why.chance.model in why.steps[-1].sentence


def test_notes_that_no_deal_explains_name_their_first_impossible_step():
    view = tk.game("embalming", players=3).start().view(0)
    view = view.after("deal president alien lady lady class class / ? / ?").after("embalm lady")
    assert first_impossible(view) is None
    view = view.after("play alien").after("embalm ?")
    assert first_impossible(view) == 3
    with pytest.raises(ValueError, match="impossible, from step 3 on"):
        tk.belief(view).cells()


def test_announcements_in_one_step_of_a_users_game_are_argued_in_turn():
    class Rounds(tk.CardGame):
        def zones(self):
            return [tk.Zone("deck", ["1", "2", "3", "4", "5"]), tk.Zone("head:*", seen_by="others")]

        def rules(self, t):
            yield t.deal("deck", {"head:p0": 1, "head:p1": 1})
            mine, yours = (tk.count(f"head:p{seat}", {str(n): n for n in range(1, 6)}) for seat in (0, 1))
            for seat in 0, 1:
                t.ask(f"sure p{seat}", tk.knows_whether(seat, mine > yours))
            return t.win([])

    why = tk.belief(Rounds().reach(["deal 3 / 2"]).view(None)).why(~tk.holds("head:p0", "2"))
    assert why.steps[1].premises == (1,)
    step_checker.check(why)


def whys_of_a_random_game(seed):
    """A few things that seats know in a small game made at random from all the verbs."""
    rng = Random(seed)
    game = RandomGame(seed)
    for state in rng.sample(states := playout(game, seed)[1:], min(2, len(states))):
        belief = tk.belief(state.view(rng.choice([*game.seats, None])), samples=200)
        cells = [cell for cell in belief.cells() if cell.status in ("certain", "impossible")]
        for cell in rng.sample(cells, min(3, len(cells))):
            yield belief.why(tk.holds(cell.zone, cell.card))
        fact = tk.holds(rng.choice(game.hands), rng.choice(game.kinds))
        knower = rng.choice(game.seats)
        yield from map(belief.why, [fact, tk.knows(knower, fact), tk.knows_whether(knower, fact), tk.common(fact)])


@pytest.mark.parametrize("seed", [*range(6), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(6, 150))])
def test_a_users_game_gets_reasons_that_follow(seed):
    for why in whys_of_a_random_game(seed):
        assert why.idea.endswith((".", "”"))
        assert all(0 <= step.step <= len(why.view.steps) for step in why.steps)
        if why.status in ("true", "false") and why.is_argued:
            step_checker.check(why)


def test_a_reason_draws_itself_with_the_idea_first_and_the_steps_folded():
    why = why_in("baba-first-look", None, 38, "Cole holds the Baba")
    shown, _, folded = why._repr_html_().partition("<details>")
    assert why.idea in shown
    assert all(step.sentence in folded for step in why.steps)
    named = tk.belief(tk.game("kuhn").deal().view(0)).why("p1 holds the King", ["<b>Aki", "<i>Ben"])
    assert "<i>" not in named._repr_html_()
