"""What holds for any game: seeded, so that a failure can be run again."""

import re
from contextlib import suppress
from pathlib import Path
from random import Random

import pytest
from playouts import FULL_SIZE, playout

import tablekit as tk
from tablekit.replay.nodes import MARKS, PUBLIC, Claim, Question

NAMES = [
    *("Aki", "Mary Ann", "Mary", "Ann", "No", "007", "7", "千恵", "O'Brien", "Lady", "Draw", "Chance", "Public"),
    *(
        "Spectator",
        "claim",
        "a: b",
        "#1",
        "<b>x</b>",
        "[x]",
        "(",
        '"q"',
        "Ｂｅｎ",
        "?",
        "a, b",
        "null",
        "é😀",
        "\\",
        "saw",
    ),
    *("Round 1", "Ann and Bo", "Deal", "And", "I", "Self", "Gets", "1. FC"),
]
TEXTS = [
    *("plain", "our #1 plan: win!", "> quoted", "**bold** and `code`", "two\n\nparagraphs", "- a\n  - b", "---", ")"),
    *(
        "claim: not one",
        "[Aki] > no tag",
        "“curly” （ｗｉｄｅ）",
        "<script>x</script>",
        '"',
        "a\u2028b\x0cc",
        "# h",
        "😀\\",
    ),
]
EVERY_GAME = [*FULL_SIZE, *((name, tk.game(name).players) for name in tk.list_games()[3:])]
SAMPLES = sorted((Path(__file__).parent / "format1").glob("*.replay"))


def annotated(game, seed):
    rng = Random(seed)
    replay = tk.Replay.from_moves(game, playout(game, seed)[-1].history, names=rng.sample(NAMES, game.players))
    replay.title, replay.date, replay.event = (rng.choice(["", *TEXTS]) for _ in range(3))
    replay.remarks = {key: [rng.choice(TEXTS)] for key in ("format", "title", "chair", "options", "---", "end")}
    audiences, nodes = [None, PUBLIC, *game.seats], replay.main_line
    for _ in range(8):
        node = rng.choice(nodes)
        for _ in range(rng.randint(1, 6)):
            if node.turn is not None:
                node = node.add(node.state.roll(rng) if node.turn == tk.CHANCE else rng.choice(node.choices()))
                node.audience = rng.choice(audiences)
                nodes.append(node)
    for node in rng.choices(nodes, k=15):
        node.comments[rng.choice(audiences)] = rng.choice(TEXTS)
        node.claims.append(Claim(rng.choice(TEXTS), rng.choice(audiences)))
        if node.choices():
            node.question = Question(rng.choice(TEXTS), tuple(rng.choices(node.choices(), k=2)))
        if node.mover not in (None, tk.CHANCE):
            node.by = rng.choice(["", "bot", "timer", "simulated"])
        if node.parent:
            node.mark, node.aside, node.remarks = rng.choice(MARKS), rng.choice(TEXTS), rng.sample(TEXTS, 2)
    return replay


@pytest.mark.parametrize("seeds", [[0], pytest.param([1, 2], marks=pytest.mark.slow)], ids=str)
@pytest.mark.parametrize(("name", "players"), EVERY_GAME)
def test_any_annotated_game_saves_and_reads_back_equal(name, players, seeds, tmp_path):
    game, path = tk.game(name, players=players), tmp_path / "game.replay"
    for seed in seeds:
        whole = annotated(game, 100 * players + seed)
        for replay in (whole, whole.seen_by([None, *game.seats][seed])[0]):
            path.unlink(missing_ok=True)
            replay.save(path)
            again = tk.read(path)
            assert again == replay
            assert again.to_text() == path.read_text(encoding="utf-8")


@pytest.mark.slow
@pytest.mark.parametrize(("name", "players"), [("embalming", 4), ("jinrou", 5), ("baba", 3)])
def test_masked_down_to_one_seat_it_gives_the_same_beliefs(name, players):
    game = tk.game(name, players=players)
    for seat in (1, None):
        replay = annotated(game, 7)
        masked = tk.Replay.from_text(replay.seen_by(seat)[0].to_text())
        assert masked.views(seat) == replay.views(seat)
        # Another number of samples keeps one belief from being the other's, out of a cache.
        one = tk.belief(replay.views(seat)[8], samples=640).cells()
        other = tk.belief(masked.views(seat)[8], samples=641).cells()
        assert [(c.zone, c.card, c.status) for c in one] == [(c.zone, c.card, c.status) for c in other]
        assert sum(abs(a.probability - b.probability) for a, b in zip(one, other, strict=True)) < 0.03 * len(one)


@pytest.mark.parametrize(("name", "players"), FULL_SIZE)
def test_forced_steps_may_be_left_out_of_a_full_record(name, players):
    game = tk.game(name, players=players)
    for seed in range(3):
        replay = tk.Replay.from_moves(game, playout(game, seed)[-1].history)
        head, body = replay.to_text().split("---\n")
        nodes = replay.main_line[1:]
        # Where a seat's next move is written just like its forced one, leaving that out would be ambiguous.
        kept = [
            line
            for n, (line, node) in enumerate(zip(body.splitlines(), nodes, strict=True))
            if len(node.parent.choices()) != 1 or node is nodes[-1] or line in body.splitlines()[n + 1 :]
        ]
        assert tk.Replay.from_text(head + "---\n" + "\n".join(kept)) == replay


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "players"), [("embalming", 5), ("jinrou", 5), ("jinrou", 6), ("baba", 4), ("baba", 5)]
)
def test_a_missing_note_is_inferred_rightly_or_asked_for(name, players):
    game, inferred = tk.game(name, players=players), 0
    for seed in range(2):
        replay = tk.Replay.from_moves(game, playout(game, seed)[-1].history).seen_by(seed % players)[0]
        lines = replay.to_text().splitlines()
        kept = [line for line in lines if not line.startswith(("  found ", "  told "))]
        try:
            assert tk.Replay.from_text("\n".join(kept)) == replay
            inferred += kept != lines
        except tk.ReplayError as error:
            assert "add a line" in error.cause
    assert inferred


def mutated(data, rng):
    lines = data.split(b"\n")
    at, other = rng.randrange(len(lines)), rng.choice(lines)
    cut = rng.randint(0, len(lines[at]))
    junk = rng.choice(
        [*b"( ) [ ] { } ? ! : # > \" ' , / - & * \0 \xff \\ 0 -1 1e9 p9 --- ?? null [] \t".split(b" "), b" "]
    )
    lines[at : at + 1] = rng.choice(
        [
            [],
            [other],
            [other, lines[at]],
            [lines[at][:cut]],
            [lines[at][cut:]],
            [lines[at][:cut] + junk + lines[at][cut:]],
            [lines[at][:cut] + junk],
            [b" ".join(rng.choice([word, word, word, junk, *other.split()[-1:]]) for word in lines[at].split(b" "))],
        ]
    )
    return b"\n".join(lines)


@pytest.mark.slow
@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.stem)
def test_mutated_files_only_ever_raise_replay_error(sample, tmp_path):
    rng, path, opened = Random(sample.stem), tmp_path / "mutated.replay", 0
    for _ in range(30):
        path.write_bytes(mutated(sample.read_bytes(), rng))
        replay = None
        with suppress(tk.ReplayError):
            replay = tk.read(path)
        if replay is not None:
            opened += 1
            assert tk.Replay.from_text(replay.to_text()) == replay
    assert 0 < opened < 30


@pytest.mark.slow
@pytest.mark.parametrize(("name", "players"), FULL_SIZE)
def test_a_chair_may_leave_out_the_steps_that_showed_it_nothing(name, players):
    game = tk.game(name, players=players)
    for seed in range(2):
        replay = tk.Replay.from_moves(game, playout(game, seed)[-1].history).seen_by(seed)[0]
        *lines, last = re.split(r"\n(?=\w)", replay.to_text())
        kept = [re.sub(r"^\w+: (give |card |take |submit \? )?\?", "", line) for line in lines]
        assert tk.Replay.from_text("\n".join([*kept, last])) == replay
