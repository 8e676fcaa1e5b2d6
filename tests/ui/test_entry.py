from pathlib import Path

import pytest
from playouts import playout

import tablekit as tk
from tablekit.display.events import Click, MoveMade
from tablekit.ui.viewer.step_entry import StepEntry

JINROU = Path(__file__).parents[2] / "replays" / "jinrou-one-chair.replay"


def answered(note):
    return note if note.endswith((" yes", " no")) else f"{note} yes"


def clicks_for(entry, move, notes):
    """What a player who saw this step would click next."""
    blanks = entry.blanks
    if not blanks:
        unwritten = [note for note in notes if note not in entry.notes]
        heads = [answered(note) if note.startswith("told") else note.split()[:2] for note in unwritten]
        return [next((f"note {line}" for line in entry.extras if line in heads or line.split()[:2] in heads), "finish")]
    head = blanks.words[:2]
    if head[0] == "told":
        return ["fill yes" if blanks.line(["yes"]) in map(answered, notes) else "fill no"]
    words = (next((note for note in notes if note.split()[:2] == head), "") if entry.move else move).split()
    if "enter finish" in offered(entry):
        return [f"fill {words[2]}" if words else "finish"]
    if blanks.endless:
        return [*(f"fill {word}" for word in words[2 :: 2 if head[0] == "pairs" else 1]), "done"]
    if entry.move and head[0] in ("saw", "shed", "counted"):
        return [f"fill {word}" for word in words[2:]]  # all that lies on the table, the chair's own cards too
    return [f"fill {words[at]}" for at in blanks.questions] or ["done"]


def offered(entry, ruled_out=()):
    frame = entry.frame(ruled_out)
    return [key.click for key in (*frame.palette, *frame.buttons)]


def enter(replay, original, narrowed=False):
    """Enter a game with nothing but the clicks that are on offer."""
    node = replay.root
    for wanted in original.main_line[1:]:
        entry, step = StepEntry(replay, node), None
        entry.skip_unseen_move()
        cells = tk.belief(entry.view, "sample", samples=100).cells() if narrowed else ()
        ruled_out = {(cell.zone, cell.card) for cell in cells if cell.status == "impossible"}
        if moves := [move.move for move in entry.frame(ruled_out).prompt.moves]:
            assert wanted.move in moves
            step = entry.act(MoveMade(wanted.move))
        for _ in range(60):
            for click in () if step else clicks_for(entry, wanted.move, wanted.notes):
                assert f"enter {click}" in offered(entry, ruled_out)
                step = entry.act(Click("enter", click))
        node = node.add(step.move, step.notes)
    return replay


def played(name, players, seed):
    game = tk.game(name, players=players)
    return tk.Replay.from_moves(game, playout(game, seed)[-1].history)


@pytest.mark.parametrize("chair", [None, 1, "spectator"])
@pytest.mark.parametrize(
    ("name", "players"), [("embalming", 4), ("jinrou", 5), ("baba", 3), ("leduc", 2), ("avalon", 5)]
)
@pytest.mark.parametrize("seed", [0, pytest.param(1, marks=pytest.mark.slow)])
def test_a_whole_game_can_be_entered_by_clicking(name, players, chair, seed):
    original = played(name, players, seed)
    original = original if chair is None else original.seen_by(chair)[0]
    entered = enter(tk.Replay(original.game, chair=chair), original)
    assert entered.moves == original.moves
    assert entered.views(chair)[-1] == original.views(chair)[-1]


@pytest.mark.parametrize("name", ["embalming", pytest.param("baba", marks=pytest.mark.slow)])
def test_the_true_cards_stay_on_offer_when_the_impossible_ones_go(name):
    original = played(name, 3, 3).seen_by(1)[0]
    assert enter(tk.Replay(original.game, chair=1), original, narrowed=True).moves == original.moves


@pytest.mark.parametrize(
    ("verb", "words"), [("first", ["Who", "first leader"]), ("cancel", ["cancels which"]), ("lead", ["whom", "leader"])]
)
def test_a_prompt_asks_what_happened_in_the_games_own_words(verb, words):
    record = tk.read(JINROU)
    node = next(node for node in record.main_line if node.move.startswith(verb))
    asked = StepEntry(record, node.parent).frame().prompt.text
    assert asked.endswith("?")
    assert [word for word in words if word not in asked] == []


def test_a_jinrou_round_asks_for_all_six_cards_and_offers_no_role():
    record = tk.read(JINROU)
    for node in (node for node in record.main_line if any(note.startswith("saw opened") for note in node.notes)):
        entry = StepEntry(record, node.parent)
        entry.act(MoveMade(node.move))
        frame = entry.frame()
        assert "6 to go" in frame.prompt.text
        assert {key.click.split()[-1] for key in frame.palette} - {"?"} <= set(record.game.layout.kinds("hand:p0"))


def test_a_pair_in_baba_is_one_click():
    record = played("baba", 3, 0).seen_by("spectator")[0]
    node = next(node for node in record.main_line if node.move == "card ?" and node.notes)
    entry = StepEntry(record, node.parent)
    entry.skip_unseen_move()
    assert "enter fill baba" not in offered(entry)
    assert entry.act(Click("enter", f"fill {node.notes[0].split()[-1]}")).notes == node.notes


def test_the_rest_of_a_deal_can_be_left_to_chance():
    replay = tk.Replay(tk.game("embalming"))
    entry = StepEntry(replay, replay.root)
    for card in "criminal", "alien":
        entry.act(Click("enter", f"fill {card}"))
    assert {"criminal", "alien"} <= set(entry.act(Click("enter", "roll")).state.cards("hand:p0"))


def test_an_impossible_deal_is_refused_and_can_be_mended():
    replay = tk.Replay(tk.game("kuhn"))
    entry = StepEntry(replay, replay.root)
    first, second, *_ = entry.blanks.choices
    entry.act(Click("enter", f"fill {first}"))
    assert f"enter fill {first}" not in offered(entry)
    with pytest.raises(tk.IllegalMove, match="there are 1 to deal"):
        entry.act(Click("enter", f"fill {first}"))
    entry.act(Click("enter", "back"))
    assert entry.act(Click("enter", f"fill {second}")).move == f"deal {first} / {second}"
