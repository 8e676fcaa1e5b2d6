import pytest
from playouts import playout

import tablekit as tk
from tablekit.ui.viewer.entry import Entry


def in_full(note):
    return f"{note} yes" if note.startswith("told") and not note.endswith(" no") else note


def clicks_for(entry, move, notes):
    """What a player who saw this step would click next."""
    if not (blanks := entry.blanks):
        notes = [note for note in map(in_full, notes) if note not in entry.notes]
        heads = [note if note.startswith("told") else note.split()[:2] for note in notes]
        return [next((f"note {line}" for line in entry.extras if line in heads or line.split()[:2] in heads), "finish")]
    head = blanks.words[: -1 if blanks.words[0] == "told" else 2]
    noted = (note for note in map(in_full, notes) if note.split()[: len(head)] == head)
    words = (next(noted) if entry.move else move).split()
    if blanks.endless:
        return [*(f"fill {word}" for word in words[2:]), "done"]
    if entry.move and head[0] in ("saw", "shed", "counted"):
        return [f"fill {word}" for word in words[2:]]  # all that lies on the table, the chair's own cards too
    return [f"fill {words[at]}" for at in blanks.places] or ["done"]


def offered(entry, ruled_out=()):
    frame = entry.frame(ruled_out)
    return [click for click, _ in frame["palette"]] + [button["click"] for button in frame["buttons"]]


def enter(replay, original, narrowed=False):
    """Enter a game with nothing but the clicks that are on offer."""
    node = replay.root
    for wanted in original.main_line[1:]:
        entry, step = Entry(replay, node), None
        cells = tk.belief(entry.view, "sample", samples=100).cells() if narrowed else ()
        ruled_out = {tk.holds(cell.zone, cell.card) for cell in cells if cell.status == "impossible"}
        if moves := [move["move"] for move in entry.frame(ruled_out)["prompt"]["moves"]]:
            assert wanted.move in moves
            step = entry.act({"move": wanted.move})
        for _ in range(60):
            for click in () if step else clicks_for(entry, wanted.move, wanted.notes):
                assert f"enter {click}" in offered(entry, ruled_out)
                step = entry.act({"click": f"enter {click}"})
        node = node.add(step.move, step.notes)
    return replay


@pytest.mark.parametrize("chair", [None, 1, "spectator"])
@pytest.mark.parametrize(
    ("name", "players"), [("embalming", 4), ("jinrou", 5), ("baba", 3), ("leduc", 2), ("avalon", 5)]
)
def test_a_whole_game_can_be_entered_by_clicking(name, players, chair):
    game = tk.game(name, players=players)
    for seed in range(2):
        original = tk.Replay.from_moves(game, playout(game, seed)[-1].history)
        original = original if chair is None else original.seen_by(chair)[0]
        entered = enter(tk.Replay(game, chair=chair), original)
        assert entered.moves == original.moves
        assert entered.views(chair)[-1] == original.views(chair)[-1]


@pytest.mark.parametrize(("name", "players"), [("embalming", 3), ("baba", 3)])
def test_the_true_cards_stay_on_offer_when_the_impossible_ones_go(name, players):
    game = tk.game(name, players=players)
    original = tk.Replay.from_moves(game, playout(game, 3)[-1].history).seen_by(1)[0]
    assert enter(tk.Replay(game, chair=1), original, narrowed=True).moves == original.moves


def test_the_rest_of_a_deal_can_be_left_to_chance():
    replay = tk.Replay(tk.game("embalming"))
    entry = Entry(replay, replay.root)
    for card in "criminal", "alien":
        entry.act({"click": f"enter fill {card}"})
    assert {"criminal", "alien"} <= set(entry.act({"click": "enter roll"}).state.cards("hand:p0"))


def test_an_impossible_deal_is_refused_and_can_be_mended():
    replay = tk.Replay(tk.game("kuhn"))
    entry = Entry(replay, replay.root)
    first, second, *_ = entry.blanks.choices
    entry.act({"click": f"enter fill {first}"})
    assert f"enter fill {first}" not in offered(entry)
    with pytest.raises(tk.IllegalMove, match="there are 1 to deal"):
        entry.act({"click": f"enter fill {first}"})
    entry.act({"click": "enter back"})
    assert entry.act({"click": f"enter fill {second}"}).move == f"deal {first} / {second}"
