"""Records as players keep them, which leave out whatever goes without saying. The players are made up."""

from random import Random

import pytest

import tablekit as tk
from tablekit.core.observer.observer import Observer

CLUEDO = "game: cluedo\nplayers: Ann, Bo, Cy\nchair: Ann\n---\nAnn gets white, plum, rope, pipe, study, lounge\n"
FOUR = "game: cluedo\nplayers: Ann, Bo, Cy, Di\nchair: Ann\n---\n"
AVALON = "game: avalon\nplayers: Ann, Bo, Cy, Di, Ed\n"
SERVANT = AVALON + "chair: Ann\n---\nAnn gets servant\nfirst Ann\n"
OPEN = AVALON + "---\ndeal merlin / minion / minion / servant / servant\nfirst Ann\n"

read = tk.Replay.from_text


def knows(text, fact):
    replay = read(text)
    assert read(replay.to_text()) == replay
    return tk.belief(replay.views(0)[-1], samples=100).knows(fact)


def error_in(text):
    with pytest.raises(tk.ReplayError) as caught:
        read(text)
    return caught.value


def test_an_answer_that_is_not_written_is_unknown():
    text = CLUEDO + "Ann suggests green rope study"
    assert not knows(text, "green is in the envelope")
    assert not knows(text, "not p1 holds green")
    assert "unknown" in read(text).warnings[0]
    assert knows(text + "\ntold refutes Bo no", "not p1 holds green")
    assert knows(text + "\ntold refutes Bo no\ntold refutes Cy no", "green is in the envelope")


@pytest.mark.parametrize(
    ("body", "fact"),
    [
        ("Ann suggests green rope study", "it is common knowledge that p1 does not hold rope"),
        ("Ann suggests green rope study", "p2 knows that p1 does not hold rope"),
        ("Ann suggests green dagger study\nBo shows ?", "p0 knows whether p1 holds green"),
    ],
)
def test_what_a_record_leaves_out_proves_nothing_about_knowledge(body, fact):
    view = read(CLUEDO + body).views(0)[-1]
    for seed in range(5):
        assert not tk.belief(view, seed=seed, samples=100).knows(fact)


def test_a_saved_record_goes_on_from_an_unknown_answer():
    saved = read(CLUEDO + "Ann suggests green rope study").to_text()
    assert knows(saved + "Cy shows green", "p2 holds green")


def test_in_format_1_an_answer_that_is_not_written_is_no():
    assert knows("format: 1\n" + CLUEDO + "Ann suggests green rope study", "green is in the envelope")
    merlin = read("format: 1\n" + SERVANT.replace("servant", "merlin\ntold shown Bo\ntold shown Di"))
    state = merlin.game.reach(["deal merlin / minion / servant / minion / servant", "first p0"])
    assert merlin.views(0)[-1] == state.view(0)


def test_a_private_answer_that_is_not_written_is_unknown():
    merlin = SERVANT.replace("servant", "merlin\ntold shown Bo")
    assert knows(merlin, "p1 is evil")
    assert not knows(merlin, "p2 is good")


@pytest.mark.parametrize("name", ["cluedo", "avalon", "jinrou", "baba", "muddy-children"])
def test_a_record_without_its_answers_never_rules_out_the_true_game(name):
    game, rng, opened = tk.game(name), Random(1), 0
    states = [game.start()]
    while states[-1].turn is not None and len(states) < 40:
        at = states[-1]
        states.append(at.after(at.roll(rng) if at.turn == tk.CHANCE else rng.choice(at.moves())))
    asked = [state for state in states[1:] if any(event.kind == "told" for event in state.step.events)]
    for state in asked[:3] or states[-1:]:
        lines = tk.Replay.from_moves(game, state.history).seen_by(1)[0].to_text().splitlines()
        view = read("\n".join(line for line in lines if not line.startswith("  told"))).views(1)[-1]
        for step, true in zip(view.steps, state.view(1).steps, strict=True):
            assert set(step.events) <= set(true.events)
        opened += 1
    assert opened


@pytest.mark.parametrize(
    ("body", "fact", "known"),
    [
        ("Ann makes no suggestion\nBo suggests green rope study\nCy shows a card", "p2 holds green", True),
        ("Ann passes\nBo suggests green rope study\nCy shows a card\nCy passes", "p2 holds green", True),
        ("Ann suggests green rope study\nBo suggests green dagger hall\nCy shows ?", "green is in the envelope", True),
        ("Ann: skip\nBo suggests green dagger hall\nCy makes no suggestion", "not p2 holds hall", True),
        ("Ann suggests Mr Green with the Wrench in the Dining Room\nCy shows Dining Room", "p2 holds dining", True),
        ("Ann suggests green dagger study\nCy shows a card", "p2 holds green or p2 holds dagger", True),
        ("Ann suggests green dagger study\nCy shows ?", "p2 holds green", False),
        ("Ann: skip\nBo suggests plum rope hall\nAnn shows a card", "not p2 holds hall", True),
    ],
)
def test_cluedo_as_it_is_written(body, fact, known):
    assert knows(CLUEDO + body, fact) is known


@pytest.mark.parametrize(
    ("said", "noes"),
    [
        *((line, "Bo") for line in ("Bo can't", "Bo: no", "Bo has none", "Bo doesn't show a card", "Bo shows nothing")),
        *((line, "Bo Cy") for line in ("Nobody shows", "No one can answer", "Bo cannot refute\nCy can't either")),
    ],
)
def test_a_denial_answers_the_question_that_was_asked(said, noes):
    text = CLUEDO + "Ann suggests green rope study\n"
    assert read(text + said) == read(text + "\n".join(f"told refutes {name} no" for name in noes.split()))


@pytest.mark.parametrize(
    "said",
    ["Bo doesn't accuse", "Bo doesn't show the Rope", "Bo can't\nBo shows green", "Nobody shows\nCy shows green"],
)
def test_a_denial_of_something_else_or_a_false_one_is_refused(said):
    assert error_in(CLUEDO + "Ann suggests green rope study\n" + said).line > 6


@pytest.mark.parametrize("above", [SERVANT, OPEN, SERVANT.replace("chair: Ann", "chair: Di").replace("Ann g", "Di g")])
@pytest.mark.parametrize(
    "votes",
    [
        "Ann, Cy and Di approve, Bo and Ed reject",
        "Approve: Ann, Cy, Di\nReject: Bo, Ed",
        "No: Ed and Bo\nYes: Di, Cy, Ann",
        "Ed and Bo reject\nEveryone else approves",
        "Everyone but Bo and Ed approves",
        "All approve except Bo and Ed\nEd rejects",
        "Nobody rejects but Bo and Ed",
    ],
)
def test_votes_as_they_are_written(above, votes):
    replay = read(f"{above}Bo and Cy are proposed by Ann\n{votes}")
    assert replay.views(replay.chair_seat)[-1].board["proposals"] == ((0, (1, 2), (0, 2, 3)),)


def test_an_error_about_a_vote_does_not_tell_who_was_shown_whom():
    assert "shown" not in error_in(OPEN + "Ann proposes Bo Cy\nDi votes no").cause


def test_a_right_accusation_needs_no_look_in_the_envelope():
    replay = read(CLUEDO + "Ann: skip\nBo accuses green dagger hall\nBo wins")
    assert replay.views(0)[-1].result.winners == (1,)


@pytest.mark.parametrize(
    "deal",
    [
        "deal white plum rope pipe / ? ? ? ? / ? ? ? ? ? / ? ? ? ? ?",
        "Ann gets white plum rope pipe\nBo gets 4 cards\nCy gets 5 cards\nDi gets 5 cards",
    ],
)
def test_uneven_hands_are_taken_from_the_deal(deal):
    replay = read(FOUR + deal)
    assert replay.game == tk.game("cluedo", players=4, hands=[4, 4, 5, 5])
    assert read(replay.to_text()) == replay


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        (FOUR + "Ann gets white plum rope pipe", 5, "hands: ["),
        (CLUEDO + "Ann: skip\nCy suggests green dagger hall", 7, "Bo moves here, with 'suggest'"),
        (CLUEDO + "Ann: skip\nBo suggests green dagger hall\nAnn shows rope", 8, "Ann doesn't have"),
        (
            CLUEDO
            + "Ann suggests green rope study\nBo shows green\nBo: skip\nCy: skip\nAnn suggests green rope study"
            + "\nCy shows green",
            10,
            "Bo doesn't have",
        ),
        (SERVANT + "Ann proposes Ann Bo\nall vote yes\nQuest fails with 2 fails", 9, "can't be"),
        (SERVANT + "Ann proposes Ann Bo\nall vote yes\nQuest succeeds with 1 fail", 9, "takes 1 to fail"),
        (OPEN + "Ann proposes Bo Cy\nall vote yes\nQuest fails with 1 fail", 8, "what Bo and Cy chose"),
    ],
)
def test_an_error_names_the_real_cause(text, line, words):
    error = error_in(text)
    assert error.line == line
    assert words in error.cause


def test_the_steps_that_are_run_grow_no_faster_than_the_record(monkeypatch):
    game, rng, steps = tk.game("cluedo", players=4), Random(0), []
    state = game.deal(seed=2)
    while len(state.history) < 120:
        state = state.after("pass" if "pass" in state.moves() else rng.choice(state.moves()))
    whole = tk.Replay.from_moves(game, state.history).seen_by(1)[0]
    step = Observer.step
    monkeypatch.setattr(Observer, "step", lambda *given: steps.append(step(*given)))
    lines = [line for line in whole.to_text().splitlines() if not line.startswith("  told")]
    assert read("\n".join(lines)).moves == whole.moves
    assert len(steps) < 8 * 120


@pytest.mark.parametrize(
    ("result", "fails"),
    [
        ("Quest succeeds", 0),
        ("Quest 1: success", 0),
        ("The mission failed (two fails).", 2),
        ("Quest fails with 1 fail", 1),
    ],
)
def test_a_quest_may_have_only_its_result(result, fails):
    replay = read(SERVANT + f"Ann proposes Bo Cy\nall vote yes\n{result}\nBo proposes Ann Bo Cy")
    assert replay.views(0)[-1].board["quests"] == (((1, 2), fails),)
    assert not replay.warnings


@pytest.mark.parametrize("words", ["picks Bo and Cy", "nominates Cy, Bo", "chooses Bo Cy"])
def test_a_team_is_proposed_in_other_words(words):
    assert read(f"{SERVANT}Ann {words}").moves[-1] == "team p1 p2"


def test_a_number_of_fails_that_is_not_written_is_unknown():
    text = SERVANT + "Ann proposes Bo Cy\nall vote yes\nQuest fails\nBo proposes Ann Bo Cy"
    assert knows(text, "p1 is evil or p2 is evil")
    assert not knows(text, "p0 does not know that p1 is evil")  # She does, if there were two fails.
    # Four pairs of Minions have one on the team, who fails half the time. With both on it, it fails 3 times in 4.
    belief = tk.belief(read(text).views(0)[-1])
    assert belief.probability("p1 is evil and p2 is evil") == pytest.approx(0.75 / (0.75 + 4 * 0.5))
    assert {world.board["quests"][0][1] for world in belief.worlds(200)} == {1, 2}


def test_a_count_that_leaves_the_result_open_is_refused():
    assert (
        "what was seen" in error_in(SERVANT + "Ann proposes Bo Cy\nall vote yes\nCy: ?\ncounted quest ? success").cause
    )


@pytest.mark.parametrize("own", ["", "Ann: quest fail\n"])
def test_an_evil_chair_may_leave_out_its_own_card(own):
    text = SERVANT.replace("servant", "minion") + f"Ann proposes Ann Bo\nall vote yes\n{own}Quest fails with 1 fail"
    assert not knows(text, "p1 is evil")
    assert read(text).moves[-2] == ("quest fail" if own else "?")


def test_with_all_cards_known_a_result_gives_the_cards():
    assert read(OPEN + "Ann proposes Ann Bo\nall vote yes\nQuest fails").moves[-2:] == ["quest success", "quest fail"]


@pytest.mark.parametrize(("last", "hunter"), [("assassin", 2), ("mordred", 1)])
def test_the_assassin_names_merlin_or_else_the_lowest_evil_seat(last, hunter):
    head = f"{AVALON}options: {{roles: [merlin, servant, servant, minion, {last}]}}\n---\n"
    teams = ["Ann proposes Ann Di", "Bo proposes Ann Di Ed", "Cy proposes Ann Ed"]
    body = "".join(f"{team}\nall vote yes\nQuest succeeds\n" for team in teams)
    state = read(f"{head}deal merlin / minion / {last} / servant / servant\nfirst Ann\n{body}").states()[-1]
    assert state.turn == hunter
    assert tk.belief(state.view(3)).knows(f"p2 is {last}") == (last == "assassin")
    assert state.after("kill p0").winners == (1, 2)
