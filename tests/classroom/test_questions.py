"""Asking by clicking and by typing, the reveal, and how the class played."""

import pytest
from class_screens import act, answer, ask_typed, begun, finish, movers, page, plain, press, text
from classes import KUHN, Higher

import tablekit as tk
from tablekit.ui.classroom import polls, results
from tablekit.ui.classroom.screens.class_play import class_play


def test_a_question_is_scored_and_its_truth_is_told_once_the_games_are_over(rooms):
    room = rooms()
    panel, phones = begun(room, "Aki", "Ben")
    press(panel, "Ask")
    press(panel, "the opponent holds the King")
    assert not movers(phones)
    for phone, typed in (phones[0], "90"), (phones[0], "20%"), (phones[1], "nan"), (phones[1], "70"):
        answer(phone, typed)
    press(panel, "Reveal")
    answer(phones[0], 0)
    (table,) = room.tables
    for phone, record, said in zip(phones, results.answers(room), (0.2, 0.7), strict=True):
        seat = table.seat_of(phone.student)
        mine, real = (table.state.cards(f"hand:p{one}") == ("k",) for one in (seat, 1 - seat))
        assert (record["answer"], record["belief"], record["truth"]) == (said, 0 if mine else 0.5, real)
        assert record["brier"] == pytest.approx((said - real) ** 2)
        assert f"{record['belief']:.0%}" in phone.frame().question.feedback[-1]
    press(panel, "Close the question")
    finish(phones)
    press(panel, "Reveal")
    assert "45%" in text(panel)
    assert "Aki" not in page(panel)
    press(panel, "Show names")
    assert "Aki" in text(panel)


def test_the_teacher_sees_how_a_typed_question_was_read_before_any_phone_does(rooms):
    room = rooms(tk.game("embalming", players=3))
    panel, phones = begun(room, "Aki", "Ben", "Cho")
    press(panel, "Ask")
    for typed, read in (
        ("I hold the criminal", "the student holds the Criminal"),
        ("the embalming succeeds", "embalming"),
    ):
        act(panel, click="form read", fields={"fact": typed})
        assert read in panel.frame().form.reading
    for unclear in "my opponent holds the Alien", "I hold the banana":
        act(panel, click="form read", fields={"fact": unclear})
        assert panel.frame().notices[0].error
        act(panel, click="form confirm")
    assert not room.polls
    ask_typed(panel, "I hold the criminal")
    assert "Ben holds the Criminal" in text(phones[1])
    beliefs = [right["belief"] for right in room.poll.right_answers.values()]
    assert sorted(beliefs) == [0, 0, 1]


def test_for_a_finished_game_the_teacher_picks_the_seat_by_name_and_the_step(rooms):
    room = rooms()
    panel, phones = begun(room, "Aki", "Ben")
    finish(phones)
    first, second = room.tables[0].names
    press(panel, "Ask")
    press(panel, first)
    act(panel, click="form step", value="1")
    picture = panel.frame().form.moment.table
    press(panel, f"{second} holds the King")
    assert all(phone.frame().question.scene == picture for phone in phones)
    assert f"as {first} sees it after step 1" in text(phones[0])


@pytest.mark.parametrize("game", [*map(tk.game, tk.list_games()), Higher()], ids=lambda game: game.name)
def test_every_suggested_question_can_be_asked(game):
    names = [f"Name{chr(97 + seat)}" for seat in game.seats]
    assert polls.suggestions(game) or game.name == "entry"  # which hides nothing
    for given in (), names:
        for words in polls.suggestions(game, 1, given):
            assert isinstance(polls._read(words, game, 1, given), tk.Fact)


def test_a_games_natural_question_comes_first():
    assert "Criminal" in polls.suggestions(tk.game("embalming"))[0]
    assert "Lazy" in polls.suggestions(tk.game("jinrou"))[0]


def test_a_reveal_says_what_the_class_thought_what_could_be_known_and_what_was_true(host, file_regression):
    room = host(rehearse=6)
    example = tk.Replay.from_moves(KUHN, ["deal k / q", "bet"], names=["Ann", "Ben"])
    room.ask("Ann holds the King", example, step=2, seat="Ben")
    reveal = room.reveal()
    assert reveal.belief_brier == 0.25
    assert reveal.__html__().count('tk-answer"') == 6
    file_regression.check(f"{reveal!r}\n\n{plain(reveal.__html__())}\n", encoding="utf-8")


def test_how_a_class_played_counts_peoples_choices_beside_the_equilibrium():
    games = [("j / q", "bet", "fold"), ("j / q", "check", "check"), ("j / k", "bet", "call"), ("j / k", "bet", "call")]
    replays = [tk.Replay.from_moves(KUHN, [f"deal {deal}", *moves]) for deal, *moves in games]
    replays[-1].main_line[2].by = "timer"
    play = class_play(KUHN, replays)
    rates = {(rate.situation, rate.choice): rate for rate in play.rates}
    bluff = rates["With the Jack, going first", "you bet"]
    assert (bluff.decisions, bluff.rate) == (3, pytest.approx(2 / 3))
    assert bluff.yardstick <= 1 / 3 + 0.01
    assert rates["With the Queen, after “bet”", "you call"].yardstick == pytest.approx(1 / 3, abs=0.01)
    assert rates["With the King, after “bet”", "you call"][2:] == (2, 1, pytest.approx(1, abs=0.01))
    assert not play.simulated


@pytest.mark.parametrize("name", ["embalming", "avalon"])
def test_a_large_game_is_set_beside_the_trained_bot(host, name):
    game = tk.game(name)
    room = host(game, rehearse=game.players, bots="random")
    room.start()
    room.wait()
    play = room.how_we_played()
    assert play.yardstick == "the trained bot"
    assert play.simulated
    assert any(abs(rate.rate - rate.yardstick) > 0.1 for rate in play.rates)
