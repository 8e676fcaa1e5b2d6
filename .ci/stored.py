"""Files as users store them. `stored.py write` fills the current folder, and `stored.py read` prints what they mean.

promises.py writes with the release, and reads with both the release and the present code.
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path
from random import Random

import tablekit as tk

CLASSES = {"kuhn": "p1 holds king", "jinrou": "p1 is on the diligent team"}
"""Each game that is hosted, with the teacher's question."""
RESULT_COLUMNS = ("round", "table", "seat", "payoff")


def playout(game, seed, steps=60):
    rng = Random(seed)
    state = game.start()
    while state.turn is not None and len(state.history) < steps:
        state = state.after(state.roll(rng) if state.turn == tk.CHANCE else rng.choice(state.moves()))
    return state


def write():
    # This runs with the release, which keeps drafts and autosaves here.
    from tablekit.controllers.autosaves import Autosave
    from tablekit.controllers.drafts import Drafts

    for name in tk.list_games():
        game = tk.game(name)
        replay = tk.Replay.from_moves(game, playout(game, 1).history)
        replay.save(f"{name}.replay")
        replay.seen_by(0)[0].save(f"{name}-one-chair.replay")
        Autosave(Path("autosave", f"{name}.replay")).write(tk.Replay.from_moves(game, playout(game, 2, 8).history))
    for path in Path("replays").glob("*.replay"):
        Drafts(tk.read(path)).keep(unsaved=True)
    for name in "kuhn", "embalming", "jinrou", "baba", "avalon":
        tk.fit([playout(tk.game(name), seed) for seed in range(6)]).save(f"{name}.json")
    for name, question in CLASSES.items():
        with tk.host(tk.game(name), ip="127.0.0.1", port=0, rehearse=6, seed=1, folder=f"class-{name}") as room:
            room.room.journal.needed = True  # a rehearsal would keep none
            room.start()
            room.wait()
            room.ask(question, room.replays()[0], step=2, seat=0)
            room.reveal()


def replay_meaning(path):
    """The players and chair, each node's move and notes, and the winners or else what the chair knows."""
    replay = tk.read(path)
    nodes = [
        (node.depth, node.move, node.mark, list(node.comments.values()), len(node.claims))
        for node in replay.root.walk()
    ]
    if replay.chair is None:
        end = replay.main_line[-1].state.winners
    else:
        cells = tk.belief(replay.views(replay.chair_seat)[-1], samples=400).cells()
        end = sorted((cell.zone, cell.card, cell.status) for cell in cells if cell.status in ("certain", "impossible"))
    return replay.game.name, list(replay.names), replay.chair, nodes, end


def model_meaning(path):
    """The model's odds at each decision of the saved game."""
    model = tk.read_model(path)
    states = [node.state for node in tk.read(path.with_suffix(".replay")).main_line]
    views = [state.view(state.turn) for state in states if state.turn not in (None, tk.CHANCE)]
    return [sorted((move, round(p, 9)) for move, p in model(view).items()) for view in views]


def journal_meaning(path):
    """The students, games, results and answers of the resumed class. Resuming writes, so it is done on a copy."""
    game = tk.game(path.parent.name.removeprefix("class-"))
    with (
        tempfile.TemporaryDirectory() as folder,
        tk.host(game, ip="127.0.0.1", port=0, folder=folder, resume=shutil.copy(path, folder)) as room,
    ):
        results = [[row[column] for column in RESULT_COLUMNS] for row in room.results()]
        return room.students, [replay.moves for replay in room.replays()], results, len(room.answers())


def read():
    meanings = {".replay": replay_meaning, ".json": model_meaning, ".journal": journal_meaning}
    files = sorted(path for path in Path().rglob("*") if path.suffix in meanings)
    print(json.dumps({path.as_posix(): meanings[path.suffix](path) for path in files}))


if __name__ == "__main__":
    {"write": write, "read": read}[sys.argv[1]]()
