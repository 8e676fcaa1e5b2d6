"""A typed line has one meaning, or is refused with the cause. No word is skipped to make it fit."""

from contextlib import suppress
from random import Random

import pytest
from playouts import playout

import tablekit as tk
from tablekit.core.seating import named
from tablekit.replay.typed_moves import read_move, read_step

NAMES = ["Aki", "Ben", "Chie", "Dan", "Eri", "Fay", "Gus", "Hal", "Ivy", "Jo"]
AVALON = (
    "game: avalon\nplayers: Aki, Ben, Chie, Dan, Eri\n---\ndeal merlin / servant / servant / minion / minion\n"
    "first Aki\nAki: team Aki Dan\n"
)
GIRL = (
    "game: embalming\nplayers: Aki, Ben, Chie\n---\ndeal class disciplinary health lady president homecoming"
    " / alien class criminal health library newspaper / talent homecoming infected lady library newspaper\n"
)
LADY = GIRL + "Aki plays the Lady\nAki picks Ben\ncard alien\n"
ROW = GIRL + "embalm class\nembalm class\nembalm lady\nplay homecoming\n"
CHAIR = GIRL.partition(" / ")[0].replace("---", "chair: Aki\n---") + "\n"
ROBBED = CHAIR + "embalm class\nembalm ?\nChie plays the Lady\nChie picks me\n"
UNDEALT = "game: kuhn\nplayers: Aki, Ben\n---\n"
KUHN = UNDEALT + "deal K / J\n"
OVER = KUHN + "Aki bets\nBen folds\n"
read = tk.Replay.from_text


def added(above, line, game=None):
    return read(above + line, game=game).moves[len(read(above, game=game).moves) :]


@pytest.mark.parametrize(
    ("above", "line", "moves"),
    [
        (GIRL, "Ben is suspected by Aki with the Lady", ["suspect p1 lady"]),
        (GIRL, "The Lady is played", ["play lady"]),
        (GIRL, "Aki has played her Lady card face up", ["play lady"]),
        (GIRL, "Then Aki embalms the Lady face-down", ["embalm lady"]),
        (GIRL, "Aki lays the Lady in the row", ["embalm lady"]),
        (GIRL, "Aki plays the Lady against Chie", ["play lady", "pick p2"]),
        (LADY, "Ben is given the Class by Aki", ["give class"]),
        (LADY, "Aki secretly gives the Class to Ben", ["give class"]),
        (ROW, "Aki swaps the Lady with card two", ["swap 2 lady"]),
        (CHAIR, "I suspect Ben with my Lady", ["suspect p1 lady"]),
        (CHAIR, "My Lady is embalmed", ["embalm lady"]),
        (GIRL, "Aki embalms the Lady from her hand", ["embalm lady"]),
        (ROBBED, "Chie draws my Homecoming", ["card homecoming"]),
        (ROBBED, "Chie takes the Homecoming from me", ["card homecoming"]),
        (LADY, "Ben gets the Class from Aki", ["give class"]),
        (UNDEALT, "Ben deals K / J", ["deal k / j"]),
        (UNDEALT, "Ben dealt K / J", ["deal k / j"]),
        (UNDEALT, "Ben dealt K / Aki dealt J", ["deal j / k"]),
        (UNDEALT, "Aki deals K to Ben, J to Aki", ["deal j / k"]),
        (KUHN, "Aki decides to check", ["check"]),
        (KUHN, "Aki makes a bet", ["bet"]),
        (KUHN, "Turn 1 (after lunch)", []),
        (OVER, "Aki has won the game.\nWinner: Aki", []),
    ],
    ids=lambda value: str(value)[-45:],
)
def test_a_plain_line_is_read(above, line, moves):
    assert added(above, line) == moves
    assert not read(above + line).warnings


@pytest.mark.parametrize(
    ("above", "line", "cause"),
    [
        (AVALON, "Dan votes no", "gives the move to Dan"),
        (AVALON, "Aki: Dan votes no", "gives the move to Dan"),
        (AVALON, "Aki votes yes for Dan", "Dan"),
        (AVALON, "Aki: no vote", "'no'"),
        (AVALON, "Both vote yes", "both"),
        (GIRL, "Aki is suspected by Ben with the Lady", "gives the move to Ben"),
        (GIRL, "Aki suspected by Ben with the Lady", "gives the move to Ben"),
        (GIRL, "Aki plays the Lady face down", "face up"),
        (GIRL, "Aki embalms the Lady face up", "face down"),
        (GIRL, "Aki lays the Lady", "more than one"),
        (GIRL, "Aki plays the Lady from Ben", "Ben"),
        (GIRL, "Aki suspects Ben's Lady", "Ben"),
        (GIRL, "Aki lays the Lady from the embalming row", "from"),
        (GIRL, "Aki doesn't play the Lady", "doesn't"),
        (GIRL, "Aki plays two cards, Lady", "two"),
        (LADY, "Aki is given the Class by Ben", "gives the move to Ben"),
        (LADY, "Aki given the Class", "given"),
        (LADY, "Aki gives the Class from Ben", "from Ben"),
        (LADY, "Aki has the Class", ""),
        (LADY, "Chie gets the Class from Aki", ""),
        (LADY, "Aki gets the Class from Ben", ""),
        (CHAIR, "I embalm Ben's Lady", "Ben"),
        (CHAIR, "I suspect Ben with Chie's Lady", "Chie"),
        (ROBBED, "Chie draws Ben's Homecoming", "Ben"),
        (UNDEALT, "Aki gets K to Ben, J to Aki", ""),
        (KUHN, "Aki was to bet", "was"),
        (KUHN, "Aki bets a card", "card"),
        (KUHN + "Aki checks\n", "Turn 2 (Ben bets)", "heading"),
        (OVER, "Correction: Aki checked, and won at the showdown", "over"),
        (OVER, "Aki never wins", "over"),
    ],
    ids=lambda value: str(value)[-45:],
)
def test_a_line_that_says_something_else_is_refused_with_the_cause(above, line, cause):
    with pytest.raises(tk.ReplayError) as caught:
        read(above + line)
    assert caught.value.line == above.count("\n") + 1
    assert cause.lower() in caught.value.cause.lower()


@pytest.mark.parametrize("below", ["", "\nAki bets"])
def test_a_heading_that_speaks_of_play_is_warned_of(below):
    assert "not played" in read(KUHN + "Turn 1 (Ben folds)" + below).warnings[0]


def test_only_the_chair_sees_and_gets_in_a_note():
    above = CHAIR + "play disciplinary\npick Ben\n"
    hand = "Ben's hand: alien class criminal health library newspaper"
    assert read(f"{above}Aki sees {hand}") == read(f"{above}saw {hand}")
    with pytest.raises(tk.ReplayError):
        read(f"{above}Chie sees {hand}")


class Dice(tk.CardGame):
    synonyms = {"liar": ["{mover} calls the bluff"]}

    def zones(self):
        return [tk.Zone("cup:*", seen_by="owner", dice=range(1, 7))]

    def rules(self, t):
        yield t.roll({"cup:p0": 2, "cup:p1": 2})
        yield t.choose(0, "liar", *[f"bid {count} {face}" for count in range(2, 5) for face in range(2, 7)])
        return t.win([0])


@pytest.mark.parametrize(
    ("line", "move"),
    [
        ("Aki bids two fours", "bid 2 4"),
        ("Aki bids two 3s", "bid 2 3"),
        ("Aki bids four twos", "bid 4 2"),
        ("Aki bids 3 sixes", "bid 3 6"),
        ("Aki calls the bluff", "liar"),
        ("Aki calls", "liar"),
        ("Aki bids five fours", None),
        ("Aki bids one four", None),
    ],
)
def test_dice_are_counted_in_words(line, move):
    above = "game: dice\nplayers: Aki, Ben\n---\nroll 2 6 / 3 6\n"
    if move:
        assert added(above, line, Dice()) == [move]
    else:
        with pytest.raises(tk.ReplayError):
            added(above, line, Dice())


def test_a_move_that_no_person_made_says_so_and_is_not_learned_from():
    replay = read(KUHN + "Aki (bot): bets\nBen (timer): fold")
    for record in replay, read(replay.to_text()), replay.seen_by(1)[0]:
        assert [node.by for node in record.main_line] == ["", "", "bot", "timer"]
    with pytest.raises(ValueError, match="no decision"):
        tk.fit([replay])


@pytest.mark.parametrize(
    "deal", ["J to Ben, K to Aki", "Deal the Jack to Ben\nAki gets the King", "to Ben J, to Aki K"]
)
def test_a_card_is_dealt_to_the_player_that_the_line_says(deal):
    assert read(KUHN.replace("deal K / J", deal)).moves == ["deal k / j"]


def test_a_box_takes_a_deal():
    assert read_move("deal goat / goat / car", tk.game("monty-hall").start()) == "deal goat / goat / car"


def test_a_name_stands_wherever_a_seat_does():
    replay = read(OVER)
    assert replay.views("Ben") == replay.views(1)
    assert replay.main_line[2].view("Ben") == replay.main_line[2].view("p1")
    assert replay.seen_by("Ben") == replay.seen_by(1)
    assert tk.Replay(replay.game, names=replay.names, chair="Ben").chair == 1
    assert replay.seen_by("spectator")[0].chair == "spectator"
    with pytest.raises(ValueError, match="Ben"):
        replay.views("Benn")


def test_many_headings_and_closing_lines_are_all_read():
    replay = read(KUHN + "Round 1\n" * 3000 + "Aki bets\nBen folds\n" + "Aki wins\n" * 1500)
    assert len(replay.main_line[2].remarks) == 3000


def good_lines(name):
    """Some players' moves of a random game, each with its node and what follows its mover's name when it is said."""
    game, rng = tk.game(name), Random(name)
    replay = tk.Replay.from_moves(game, playout(game, 1)[-1].history[:60], names=NAMES[: game.players])
    for record in replay, replay.seen_by(0)[0]:
        nodes = [node for node in record.main_line[1:] if node.mover != tk.CHANCE and node.move != "?"]
        for node in rng.sample(nodes, min(5, len(nodes))):
            verb, _, rest = named(node.move, replay.names).partition(" ")
            told = named(game.tell(node.at.steps[-1])[0], replay.names).partition(" ")[2].rstrip(".")
            yield record, node, rng.choice([told, f"{verb} {rest}"]), rng


def swapped_subject(mover, other, said):
    return [f"{other} {said}", f"{other}: {said}", f"{mover}: {other} {said}", f"{mover} is {said} by {other}"]


def negated(mover, other, said):
    verb, _, rest = said.partition(" ")
    befores = [f"{mover} {word} {said}" for word in ("does not", "never", "didn't", "can't", "almost", "should have")]
    return [*befores, f"Not {mover} {said}", f"{mover} {verb} not {rest}", f"{mover} {said} not"]


def with_a_stray_clause(mover, other, said):
    tails = "unless it rains", "or so", ", I think", f"(or was it {other})", f"by {other}", f"instead of {other}", "to"
    return [f"If {mover} {said}", f"{other} says {mover} {said}", *(f"{mover} {said} {tail}" for tail in tails)]


@pytest.mark.parametrize("name", tk.list_games())
def test_a_spoilt_line_never_gives_the_same_move(name):
    for record, node, said, rng in good_lines(name):
        mover, parent = record.names[node.mover], node.parent
        other = rng.choice([its for its in record.names if its != mover])
        notes = "".join(f"\n{note}" for note in node.notes)
        assert read_move(f"{mover} {said}", parent.at, record.names) == node.move
        for spoil in swapped_subject, negated, with_a_stray_clause:
            for line in rng.sample(spoil(mover, other, said), 3):
                with suppress(tk.ReplayError):
                    assert [step.move for step in read_step(record, parent, line + notes)] != [node.move], line
                with suppress(tk.IllegalMove):
                    assert read_move(line, parent.at, record.names) != node.move, line
