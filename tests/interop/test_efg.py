import pickle
from fractions import Fraction
from random import Random

import pytest
from endings import Ruin

import tablekit as tk
from tablekit.interop.phrases import distinct
from tablekit.solving.outcomes import expected_payoffs

TEXT = r"""EFG 2 D "The \"toll\" road" { "Zoë" "Sam" }
c "" 1 "" { "dry" .5 "wet" 1/2 "snow" 0 } 0
p "gate" 1 1 "at the gate" { "go" "go" } 1 "toll" { -1, 1 }
t "" 2 "far" { 1e2 1/3 }
t "" 0
p "" 2 1 "" { "" "" } 0
p "" 1 1 0
t "" 2
t "" 1
t "" 0
t "" 0
"""


@pytest.fixture
def read(tmp_path):
    def read(text=TEXT, encoding="utf-8"):
        (tmp_path / "road.efg").write_bytes(text.encode(encoding))
        return tk.read_efg(tmp_path / "road.efg")

    return read


def test_the_formats_short_forms(read):
    game = read()
    assert (game.title, game.names, game.players) == ('The "toll" road', ("Zoë", "Sam"), 2)
    assert dict(game.start().chances()) == {"dry": Fraction(1, 2), "wet": Fraction(1, 2), "snow": 0}
    assert game.reach(["dry", "go (1)"]).payoffs == (99, Fraction(4, 3))
    assert game.reach(["dry", "GO  (2)"]).payoffs == (-1, 1)
    assert game.reach(["wet", "1", "go (1)"]).payoffs == (100, Fraction(1, 3))


def test_an_information_set_may_span_depths(read):
    game = read()
    view = game.reach(["dry"]).view(0)
    assert view == game.reach(["wet", "1"]).view(0)
    assert view.label == "set 1: at the gate"
    states = [state for _, state in tk.state_graph(game).nodes(data="state")]
    assert {state.history for state in states if view.may_follow(state)} == {(), ("dry",), ("wet",), ("wet", "1")}
    assert {state.history: p for state, p in tk.belief(view).histories()} == pytest.approx(
        {("dry",): 2 / 3, ("wet", "1"): 1 / 3}
    )


def test_only_the_mover_has_a_view(read):
    for seat in (1, None):
        with pytest.raises(ValueError, match="only the mover's view"):
            read().reach(["dry"]).view(seat)


def test_states_describe_themselves_and_refuse_other_moves(read):
    state = read().reach(["dry"])
    assert "Zoë is at information set 1: at the gate (2 nodes)" in str(state)
    assert "far: Zoë gets 99, Sam gets 4/3" in str(state.after("go (1)"))
    with pytest.raises(tk.IllegalMove, match=r"Legal: go \(1\), go \(2\)"):
        state.after("go")


def test_games_are_equal_by_content_and_pickle(read):
    game = read()
    state = game.reach(["wet"])
    for thing in (game, state, state.view(1)):
        assert pickle.loads(pickle.dumps(thing)) == thing
    assert game == read() != read(TEXT.replace("1e2", "1e3"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_windows_files(read, encoding):
    game = read(TEXT.replace("\n", "\r\n"), encoding)
    assert game == read()
    assert game.names[0] == "Zoë"


def test_rounded_probabilities_are_scaled(read):
    game = read(TEXT.replace('.5 "wet" 1/2 "snow" 0', '.333333 "wet" .333333 "snow" .333333'))
    assert [p for _, p in game.start().chances()] == [Fraction(1, 3)] * 3


def test_numbering_never_collides():
    assert distinct(["a", "a", "a (1)", "", "1"]) == ("a (2)", "a (3)", "a (1)", "2", "1")


def test_a_deep_tree_needs_no_recursion(read):
    rounds = "".join(f'p "" 1 {n} "" {{ "stop" "on" }} 0 t "" 0\n' for n in range(1, 1501))
    game = pickle.loads(pickle.dumps(read(f'EFG 2 R "" {{ "a" }}\n{rounds} t "" 1 "" {{ 1 }}')))
    assert expected_payoffs(game) == (Fraction(1, 2**1500),)


@pytest.mark.parametrize(
    ("old", "new", "line", "why"),
    [
        ("EFG 2", "NFG 1", 1, "strategic form"),
        ('"wet" 1/2', '"wet" 1/3', 2, "sum to 1"),
        ('"wet" 1/2', '"wet" 1/0', 2, "divides by zero"),
        ('"gate" 1', '"gate" 3', 3, "no player 3"),
        ('"toll" {', '"toll {', 3, "quote"),
        ("{ 1e2 1/3 }", "{ 1e2 }", 4, "2 players need"),
        ("{ 1e2 1/3 }", "{ 1e2 1/3", 4, "closing }"),
        ("1e2", "1e999", 4, "too large"),
        ("1e2", "lots", 4, "a payoff"),
        ('p "" 2', 'q "" 2', 6, "a node .* for 'wet' of line 2"),
        ('p "" 1 1 0', 'p "" 1 2 0', 7, "the moves of information set 2"),
        ('p "" 1 1 0', 'p "" 1 1 "" { "a" "b" } 0', 7, "other moves here than on line 3"),
        ('t "" 2\n', 't "" 3\n', 8, "outcome 3 is new"),
        ('t "" 2\n', 't "" 2 "" { 0 0 }\n', 8, "other payoffs here than on line 4"),
        ('0\nt "" 0\n', "0\n", 10, "the file ends"),
        ('0\nt "" 0\n', '0\nt "" 0\nt "" 0\n', 12, "already complete"),
    ],
)
def test_a_malformed_file_gives_its_line(read, old, new, line, why):
    with pytest.raises(ValueError, match=f"road.efg, line {line}: .*{why}"):
        read(TEXT.replace(old, new))


def test_any_damage_is_read_or_refused_with_a_line(read):
    rng, refused = Random(0), 0
    for _ in range(500):
        at = rng.randrange(len(TEXT))
        try:
            read(
                TEXT[:at]
                + rng.choice(['"', "{", "}", "0", "-", "\\", " t ", ""])
                + TEXT[at + rng.choice([0, 1, 9, 999]) :]
            )
        except ValueError as error:
            refused += 1
            assert 1 <= error.line <= 12
    assert refused > 250


FORGOTTEN = {
    "whether it played 'l' or 'r' at its set 1": 'p "" 1 1 "" { "l" "r" } 0\n' + 'p "" 1 2 "" { "x" } 0 t "" 0\n' * 2,
    "whether it has already played 'on'": 'p "" 1 1 "" { "off" "on" } 0 t "" 0\np "" 1 1 0 t "" 0 t "" 0',
    "what it knew: whether it was at its set 1 .* or at its set 2": 'c "" 1 "" { "h" .5 "t" .5 } 0\n'
    + "".join(f'p "" 1 {n} "" {{ "x" }} 0 p "" 1 3 "" {{ "y" }} 0 t "" 0\n' for n in (1, 2)),
}


@pytest.mark.parametrize("what", FORGOTTEN)
def test_imperfect_recall_says_who_forgets_what_and_where(read, what):
    with pytest.raises(ValueError, match=rf"perfect recall.*lines \d and \d.*'Zoë'.* forgets {what}"):
        read('EFG 2 R "" { "Zoë" }\n' + FORGOTTEN[what])


def test_a_written_game_reads_back_alike(read, tmp_path):
    for game in (tk.game("leduc"), read(TEXT.replace("dry", "晴").replace("wet", r"\"é\""))):
        tk.write_efg(game, tmp_path / "out.efg")
        assert (tmp_path / "out.efg").read_bytes().isascii()
        again = tk.read_efg(tmp_path / "out.efg")
        assert expected_payoffs(again) == expected_payoffs(game)
        assert tk.exploitability(again) == tk.exploitability(game)


@pytest.mark.parametrize("game", [Ruin(), tk.game("baba"), tk.game("embalming")])
def test_a_refused_tree_leaves_the_file_alone(game, tmp_path):
    (tmp_path / "kept.efg").write_text("EFG kept")
    with pytest.raises(tk.OutOfReach, match="finite tree"):
        tk.write_efg(game, tmp_path / "kept.efg")
    assert (tmp_path / "kept.efg").read_text() == "EFG kept"


def test_writing_replaces_only_another_efg_file(tmp_path):
    (record := tmp_path / "record.efg").write_text("game: kuhn\n---\n")
    with pytest.raises(FileExistsError):
        tk.write_efg(tk.game("kuhn"), record)
    assert record.read_text() == "game: kuhn\n---\n"
    for name in "monty-hall", "kuhn":
        tk.write_efg(tk.game(name), tmp_path / "game.efg")
    assert tk.read_efg(tmp_path / "game.efg").players == 2


def test_an_encoding_may_be_named(tmp_path):
    (tmp_path / "game.efg").write_text('EFG 2 R "" { "Юра" } t "" 1 "" { 1 }', encoding="koi8-r")
    assert tk.read_efg(tmp_path / "game.efg", encoding="koi8-r").names == ("Юра",)
