"""No phone, page or projected panel holds a card that the rules didn't show, until the teacher opens it."""

import re
from base64 import b64decode
from random import Random

import pytest
from class_screens import act, answer, ask_typed, begun, downloaded, movers, page, panel_of, plain, press, tap, text
from classes import KUHN

import tablekit as tk
from tablekit.ui.classroom.entries import FirstEntry, JoinEntry, MoveEntry, RoundEntry, SettingsEntry
from tablekit.ui.classroom.journal import EarlierClass
from tablekit.ui.classroom.roster import key_of
from tablekit.ui.classroom.screens.phone import Phone


def class_at(rooms, state):
    """A class of one table that has reached this state, with its panel and its phones by seat."""
    game = state.game
    entries = [FirstEntry.of(game), SettingsEntry(code="BCDFG")]
    entries += [JoinEntry(f"S{seat}", key_of(str(seat)), False, "http://127.0.0.1:1/") for seat in game.seats]
    entries.append(RoundEntry([list(game.seats)], [0], 0))
    replay = tk.Replay.from_moves(game, state.history)
    entries += [MoveEntry([1, 1], node.mover, node.move, False) for node in replay.main_line[1:]]
    room = rooms(game)
    room.resume(EarlierClass(room.folder, entries, ""))
    room.remark = ""
    room.tables[0].limit = None
    return panel_of(room), [Phone(room, str(seat)) for seat in game.seats]


def everything_shown(rooms, state, seat):
    """The seat's phone and take-home page, and the projector, whatever the teacher clicks."""
    panel, phones = class_at(rooms, state)
    shown = [page(phones[seat]), downloaded(phones[seat])]
    for click in "tab tables", "open", "watch 1", "show cards", "compare 1", "tab results", "tab ask":
        act(panel, click=click)
        shown.append(page(panel))
    act(panel, click="form source", value="Round 1, table 1")
    act(panel, click=f"form ask {panel.frame().form.suggestions[0]}")
    for at, phone in enumerate(phones):
        answer(phone, 10 * at)
    for click in "reveal 1", "show names":
        act(panel, click=click)
        shown += [page(panel), page(phones[seat])]
    return [*shown, downloaded(phones[seat])]


@pytest.mark.parametrize("name", ["kuhn", "embalming", "jinrou", "baba", "avalon"])
def test_twin_deals_look_alike_on_a_phone_and_on_the_projector(rooms, name, monkeypatch):
    monkeypatch.setattr("tablekit.ui.classroom.polls.SAMPLES", 160)
    state = tk.game(name).start()
    rng = Random(1)
    while len(state.history) < (2 if name == "kuhn" else 9):
        state = state.after(state.roll(rng) if state.turn == tk.CHANCE else rng.choice(state.moves()))
    worlds = tk.belief(state.view(1), samples=200).worlds(20)
    twin = next(world for world in worlds if world.view(0) != state.view(0))
    assert everything_shown(rooms, state, 1) == everything_shown(rooms, twin, 1)
    assert page(class_at(rooms, state)[1][0]) != page(class_at(rooms, twin)[1][0])


def test_a_folded_hand_stays_hidden_until_the_teacher_opens_the_cards(rooms):
    def after_a_fold(deal):
        panel, phones = class_at(rooms, KUHN.reach([deal, "bet", "fold"]))
        act(panel, click="watch 1")
        hidden = [page(phones[1]), page(panel), downloaded(phones[1])]
        press(panel, "Ask")
        hidden.append(page(panel))
        press(panel, "Tables")
        press(panel, "Open the finished")
        return hidden, page(phones[1])

    bluff, bluff_opened = after_a_fold("deal j / q")
    value, value_opened = after_a_fold("deal k / q")
    assert bluff == value
    assert "Jack" in bluff_opened
    assert "King" in value_opened


def test_a_students_page_has_their_games_their_answers_and_where_each_game_turned(rooms):
    room = rooms()
    panel, phones = begun(room, "Aki", "Ben")
    (first,) = movers(phones)
    ask_typed(panel, "the next player holds the King")
    answer(first, 35)
    press(panel, "Reveal")
    press(panel, "Go on")
    assert not re.search("It was (true|false)|Where it turned", plain(downloaded(first)))
    while waited := movers(phones):
        act(waited[0], **tap(waited[0], -1))
    press(panel, "Reveal")
    act(panel, click="game", fields={"game": "leduc"})
    press(panel, "Start")
    home = downloaded(first)
    for words in "Round 1: Kuhn", "Round 2: Leduc", "Where it turned", "You said 35%", "It was":
        assert words in plain(home)
    assert not re.search(r"(src|href)=.?(http|//)|@import", home)
    records = [tk.Replay.from_text(b64decode(data).decode()) for data in re.findall(r'base64,([^"]*)"', home)]
    assert [record.names[record.chair] for record in records] == [first.student.name] * 2
    assert 'data-click="download"' in page(first)
    assert "Preparing" not in text(first)


def test_a_table_in_play_cannot_be_asked_about_and_its_reveal_waits(host):
    room = host(rehearse=4)
    room.start(until=1)
    room.wait()
    live = room.replays()[0]
    for replay in live, live.seen_by(0)[0], tk.Replay.from_moves(KUHN, live.moves, names=live.names):
        with pytest.raises(ValueError, match="still playing"):
            room.ask("p1 holds K", replay, step=1, seat=0)
    room.ask("my opponent holds K")
    assert room.reveal().withheld
    assert "%" not in repr(room.reveal(names=True))
    room.go_on()
    room.wait()
    assert "%" in repr(room.reveal())
    room.ask("p1 holds K", live, step=1, seat=0)
