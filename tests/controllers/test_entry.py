import re
from html import unescape

import pytest
from playouts import playout

import tablekit as tk
from tablekit.controllers.entry import Entry


def clicks_for(entry, move, notes):
    """What a player who saw this step would click next."""
    if blanks := entry.blanks:
        head = blanks.words[:2]
        line = next(note for note in notes if note.split()[:2] == head) if entry.move else move
        words = line.split()
        if blanks.endless:
            return [*(f"entry:fill {word}" for word in words[2:]), "entry:done"]
        unwritten = words
        if "/" not in words and entry.move and head[1] not in entry.view.game.layout.rows:
            unwritten = words[2:]
            for known in (word for word in blanks.words[2:] if word != "?"):
                unwritten.remove(known)
            return [f"entry:fill {word}" for word in unwritten]
        return [f"entry:fill {words[at]}" for at in blanks.places] or ["entry:done"]
    if entry.move:
        heads = [note.split()[:2] for note in notes if note not in entry.notes]
        return [next((f"entry:note {line}" for line in entry.extras if line.split()[:2] in heads), "entry:finish")]
    picker = entry.picker
    lacking = [part.spot for part in picker._remaining()[move]]
    return [
        next((spot for spot in lacking if spot in picker.offered and not spot.startswith("verb")), None)
        or next(spot for spot in (*lacking, f"move:{move}") if spot in picker.offered)
    ]


def enter(replay, original):
    """Enter a game with nothing but the clicks that are on offer."""
    node = replay.root
    for wanted in original.main_line[1:]:
        entry, step = Entry(node, replay.chair is not None, replay.chair_seat, replay.names), None
        for _ in range(60):
            for spot in clicks_for(entry, wanted.move, wanted.notes):
                assert spot in entry.offered + [unescape(s) for s in re.findall('data-click="(.*?)"', entry.html())]
                step = entry.click(spot)
            if step:
                break
        node = node.add(*step)
    return replay


@pytest.mark.parametrize("chair", [None, 1, "spectator"])
@pytest.mark.parametrize(("name", "players"), [("embalming", 4), ("jinrou", 5), ("baba", 3), ("leduc", 2)])
def test_a_whole_game_can_be_entered_by_clicking(name, players, chair):
    game = tk.game(name, players=players)
    for seed in range(2):
        original = tk.Replay.from_moves(game, playout(game, seed)[-1].history)
        original = original if chair is None else original.seen_by(chair)[0]
        entered = enter(tk.Replay(game, chair=chair), original)
        assert entered.moves == original.moves
        assert entered.views(chair)[-1] == original.views(chair)[-1]


def test_the_rest_of_a_deal_can_be_left_to_chance():
    replay = tk.Replay(tk.game("embalming"))
    entry = Entry(replay.root, False, None, replay.names)
    for card in "criminal", "alien":
        entry.click(f"entry:fill {card}")
    assert {"criminal", "alien"} <= set(replay.root.add(*entry.click("entry:roll")).state.cards("hand:p0"))


def test_an_impossible_deal_is_refused_and_can_be_mended():
    replay = tk.Replay(tk.game("kuhn"))
    entry = Entry(replay.root, False, None, replay.names)
    first, second, *_ = entry.blanks.choices
    entry.click(f"entry:fill {first}")
    assert f"entry:fill {first}" not in entry.html()
    with pytest.raises(tk.IllegalMove, match="there are 1 to deal"):
        entry.click(f"entry:fill {first}")
    entry.click("entry:back")
    assert entry.click(f"entry:fill {second}") == (f"deal {first} / {second}", ())
