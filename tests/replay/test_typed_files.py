"""Files as people type them, and what they are told when one is wrong."""

from pathlib import Path

import pytest

import tablekit as tk
from tablekit.replay.parser.fields import read_option

HEAD = "game: embalming\nplayers: [Aki, Mary Ann, No]\n---\n"
DEAL = (
    "deal president talent class library health newspaper / criminal homecoming homecoming lady health class"
    " / alien infected disciplinary lady library newspaper\n"
)
CLEAN = HEAD + DEAL + "Aki: play class [!]\n  > Our #1 plan: trade\nAki: pick No\nAki: give talent\nNo: give lady\n"
WIDE = {code: code + 0xFEE0 for code in range(0x21, 0x7F)} | {0x20: 0x3000}
read = tk.Replay.from_text


def error_in(text, **options):
    with pytest.raises(tk.ReplayError) as caught:
        read(text, **options)
    return caught.value


def outside_comments(change):
    return "".join(line if ">" in line else change(line) for line in CLEAN.splitlines(keepends=True))


def test_the_clean_file():
    replay = read(CLEAN)
    assert replay.moves[1:] == ["play class", "pick p2", "give talent", "give lady"]
    assert replay.names == ("Aki", "Mary Ann", "No")
    assert (replay.main_line[2].mark, replay.main_line[2].comments) == ("!", {None: "Our #1 plan: trade"})


@pytest.mark.parametrize(
    "text",
    [
        outside_comments(lambda line: line.upper().replace("[AKI, MARY ANN, NO]", "[Aki, Mary Ann, No]")),
        outside_comments(lambda line: "  " + line.replace(" ", " \t ") + " \n"),
        outside_comments(lambda line: line.translate(WIDE)),
        "---\n" + CLEAN.replace("---", "—").rstrip(),
        CLEAN.replace("[Aki, Mary Ann, No]", "Aki、 “Mary Ann”、 ‘No’").replace("pick No", "pick “No”"),
        CLEAN.replace("[Aki, Mary Ann, No]", "\n- Aki\n- Mary Ann\n- No").replace(": embalming", ":Embalming Girl"),
        CLEAN.replace("class", "Class Committee").replace("homecoming", "Homecoming Dept.,"),
        CLEAN.replace("talent", "Superior").replace("deal", "Deal:"),
        CLEAN.replace("Aki: ", "").replace("No: ", "p2: "),
        CLEAN.replace(" [!]\n ", "!"),
    ],
)
def test_a_file_as_typed_equals_the_clean_one(text):
    assert read(text) == read(CLEAN)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(encoding, newline, tmp_path):
    text = CLEAN.replace("Aki", "千恵")
    (tmp_path / "a.replay").write_bytes(text.replace("\n", newline).encode(encoding))
    assert tk.read(tmp_path / "a.replay") == read(text)


@pytest.mark.parametrize(
    ("name", "encoding", "given"), [("千恵", "cp932", None), ("Zoë", "cp1252", None), ("Юля", "cp1251", "cp1251")]
)
def test_older_encodings_are_found_or_given(name, encoding, given, tmp_path):
    (tmp_path / "a.replay").write_bytes(CLEAN.replace("Aki", name).encode(encoding))
    assert tk.read(tmp_path / "a.replay", encoding=given).names[0] == name


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("山田", "cp932"), ("健", "cp932"), ("Иван", "cp1251"), ("Łukasz", "cp1250"), ("민수", "euc_kr")],
)
def test_a_guessed_encoding_is_named_and_a_save_keeps_the_original_bytes(name, encoding, tmp_path):
    data = f"game: kuhn\nplayers: [{name}, Ben]\n---\ndeal K / J\n{name}: bet\n".encode(encoding)
    (tmp_path / "a.replay").write_bytes(data)
    replay = tk.read(tmp_path / "a.replay")
    assert "taken for" in replay.warnings[0]
    with pytest.warns(UserWarning, match="backup-1"):
        replay.save()
    assert (tmp_path / "a.backup-1.replay").read_bytes() == data
    assert not tk.read(tmp_path / "a.replay").warnings


def test_an_error_in_a_guessed_file_speaks_of_the_encoding(tmp_path):
    (tmp_path / "a.replay").write_bytes(CLEAN.replace("pick No", "pick Zoë").encode("cp1252"))
    with pytest.raises(tk.ReplayError, match="encoding"):
        tk.read(tmp_path / "a.replay")


@pytest.mark.parametrize(("typed", "value"), [("010", 10), ("No", False), ("[a, 2]", ["a", 2]), ("{a:1}", {"a": 1})])
def test_the_command_line_reads_an_option_as_a_header_does(typed, value):
    assert read_option(f"Min-Hand={typed}") == ("min_hand", value)
    assert read("game: embalming\noptions:\n  target: 010\n---").game.options["target"] == 10


def test_suits_and_other_spellings_of_cards():
    head = "game: baba\nplayers: [007, Q, Joe]\noptions:\n  ranks: [Ace, Queen]\n  items each: 1\n  min_hand: 1\n---\n"
    typed = read(
        head + "deal A♠, A♥, Q♥️ / Ah, Queen of Clubs, Joker / ♦A, Q♦, q\n"
        "items Rinne Tenshou / Suke Suke / Makan-kou-sappou\nfirst Joe\nJoe: use Makan Kou Sappou\npick Q\n"
    )
    assert typed.names[0] == "007"
    assert typed.moves == [
        "deal a a q / a baba q / a q q",
        "items rinne-tensei / suke-suke / makan-kou-sappou",
        *("first p2", "use makan-kou-sappou", "pick p1"),
    ]


def test_a_player_may_share_a_name_with_a_card():
    assert read(HEAD.replace("No", "Talent") + DEAL + "suspect Talent Talent").moves[-1] == "suspect p2 talent"


def test_names_that_can_be_read_two_ways_are_refused():
    text = (
        "game: jinrou\nplayers: [Mary, Mary Ann, Ann Lee, Lee, Bo]\n---\n"
        "deal ceo / employee / lazy / secretary / temp\n"
        "project blue green yellow blue green yellow blue green yellow\nfirst Bo\nteam Mary Ann Lee Bo"
    )
    error = error_in(text)
    assert error.line == 7
    assert "'team p0 p2 p4'" in error.cause
    assert "'team p1 p3 p4'" in error.cause
    assert read(text.replace("Mary Ann Lee Bo", "Mary, Ann Lee, Bo")).moves[-1] == "team p0 p2 p4"


def test_a_title_keeps_its_colon_and_hash():
    replay = read("title: Game #3: the “rematch”\ndate: 2026-01-02  # a Friday\n" + CLEAN)
    assert (replay.title, replay.date) == ("Game #3: the “rematch”", "2026-01-02")
    assert "# a Friday" in replay.to_text()


def test_a_claim_and_a_guess_come_after_the_steps_left_out():
    replay = read(HEAD + DEAL + "play talent\nclaim: Aki holds class\nguess: Bluff?\nNo: signal")
    assert replay.moves[1:] == ["play talent", "signal", "signal"]
    assert replay.main_line[3].claims
    assert replay.main_line[3].question == ("Bluff?", ("signal",))


def test_variations_nest_and_may_share_a_line():
    replay = read(HEAD + DEAL + "play class\n[No] (embalm class ?!\nembalm lady\n(play lady))\n> main\npick No")
    main, other = replay.main_line[1].children
    assert (main.comments, other.mark, other.audience) == ({None: "main"}, "?!", 2)
    assert [node.move for node in other.children] == ["embalm lady", "play lady"]


@pytest.mark.parametrize(
    ("body", "line", "words"),
    [
        ("Aki: play tallent", 5, "did you mean 'Talent'"),
        ("embalm class\n\nsuspect Aki criminal", 7, "the Criminal can't be laid as a suspicion"),
        ("Akii: play talent", 5, "did you mean 'Aki'"),
        ("No: play lady", 5, "Aki moves here"),
        ("cliam: Aki holds class", 5, "did you mean 'claim'"),
        ("[Akki] > hello", 5, "did you mean 'Aki'"),
        ("play talent!!!", 5, "no mark '!!!'"),
        ("embalm ?", 5, "'chair: NAME'"),
        ("play library\nsaw embalming lady", 6, "'chair: NAME'"),
        ("play talent\n(\nplay class", 6, "never closed"),
        ("play talent\n)", 6, "closes no variation"),
        ("play talent\n(\n)", 7, "holds no move"),
        ("answer: play talent", 5, "'guess: ...'"),
        ("guess: a\nguess: b", 6, "line 5 already"),
        ("guess: a\nanswer: play lady", 6, "holds no Lady"),
        ("play talent\n(\n" * 101, 206, "only 100 deep"),
        ("play " + "x" * 6000, 5, "only 5,000 characters"),
    ],
)
def test_an_error_in_the_moves_gives_its_line_and_cause(body, line, words):
    error = error_in(HEAD + DEAL + body)
    assert error.line == line
    assert words in error.cause


@pytest.mark.parametrize(
    ("header", "line", "words"),
    [
        ("game: embalmin", 1, "did you mean 'embalming'"),
        ("players: 3", 1, "must name the game"),
        ("game: baba\nGame: baba", 2, "given twice"),
        ("game: baba\nplayer: 3", 2, "did you mean 'players'"),
        ("game: baba\ntitle: x\n  evnt: y", 3, "did you mean 'event'"),
        ("game: embalming\noptions:\n  target: 3\n  caos: true", 4, "did you mean 'chaos'"),
        ("game: embalming\noptions:\n  chaos: true\n  Chaos: no", 4, "given twice"),
        ("game: embalming\noptions: {target: many}", 2, "whole number"),
        ("game: embalming\nplayers: 9", 2, "from 3 to 6"),
        ("game: embalming\nplayers: [Al, AL, Bo]", 2, "two players"),
        ("game: embalming\nplayers: [p1, p2, p3]", 2, "another seat"),
        ("game: embalming\nplayers: [Al, Bo, Cy", 2, "not valid YAML"),
        ("game: embalming\nplayers: [Al, Bo, Cy]\nchair: Boo", 3, "did you mean 'Bo'"),
        ("anything: [\nformat: 3", 2, "upgrade tablekit"),
        ("game: os.system", 1, "no game"),
        ("game: !!python/object/apply:os.getcwd []", 1, "no YAML aliases, anchors or tags"),
        ("game: baba\noptions:\n  ranks: &a [a, a]\n  items: [*a, *a]", 3, "no YAML aliases"),
        ("game: baba\noptions: " + "[" * 50 + "]" * 50, 2, "only 10 deep"),
        ("game: baba\ntitle: " + "x" * 60_000, 1, "over 50,000"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_an_error_in_the_header_gives_its_line_and_cause(header, line, words):
    error = error_in(header + "\n---\n")
    assert error.line == line
    assert words in error.cause


def test_a_file_past_the_size_limits_is_refused(tmp_path):
    (tmp_path / "big.replay").write_text(CLEAN + ">" * 5_000_000)
    with pytest.raises(tk.ReplayError, match="5 MB"):
        tk.read(tmp_path / "big.replay")
    assert "100,000 lines" in error_in(CLEAN + "\n" * 100_000).cause


CHAIR = "game: embalming\nplayers: [Aki, Ben, Chie]\nchair: Aki\n---\n"
CHAIR += "deal alien talent class library health newspaper / ? / ?\n"


def test_the_president_and_the_chair_are_inferred():
    replay = read(CHAIR.replace("chair: Aki\n", "") + "Chie: embalm")
    assert (replay.chair, replay.main_line[1].notes, replay.moves[1]) == (0, ("found president p2",), "embalm ?")


def test_a_question_mark_is_a_card_where_one_fits_and_else_a_mark():
    nodes = read(CHAIR + "Ben: embalm ?\nChie: embalm ? ?\nAki: embalm class ?").main_line[2:]
    assert [(node.move, node.mark) for node in nodes] == [("embalm ?", ""), ("embalm ?", "?"), ("embalm class", "?")]


def test_a_note_finds_the_step_that_is_left_out():
    replay = read(CHAIR + "Chie: play newspaper\nAki: give alien\ngot Lady")
    assert replay.moves[2:] == ["give ?", "give alien", "give ?"]
    assert "lady" in replay.views(0)[-1].cards("hand:p0")


def test_got_may_stand_for_a_blind_draw():
    assert read(CHAIR + "Ben: play lady\npick Aki\ngot class").moves[-1] == "card class"


@pytest.mark.parametrize(
    ("body", "line", "words"),
    [
        ("embalm ?", 5, "'found president Ben' or 'found president Chie' after line 5"),
        ("Ben: emblam ?", 6, "did you mean 'embalm'"),
        ("Ben: embalm lady", 6, "can't have seen that"),
        ("Chie: embalm ?\nAki: play library", 7, "add a line 'saw embalming ?'"),
        ("Chie: embalm ?\nAki: play library\n\nsaw embalming ladi", 9, "did you mean 'lady'"),
        ("Chie: embalm ?\nsaw embalming lady", 7, "fits the note"),
        ("Chie: play newspaper\nAki: give alien\nAki: embalm class", 8, "add 'Ben: give ?', then a line 'got"),
        ("Ben: play alien\nChie: embalm ?\nAki: nonsense", 6, "no deal explains"),
        ("Chie: embalm ?\nAki: play library\nsaw embalming criminal\nBen: embalm ?", 8, "no deal explains"),
        ("Ben: embalm ?\n(\nBen: play talent\n)", 8, "no deal explains"),
    ],
)
def test_an_error_in_a_one_chair_record_gives_its_line_and_cause(body, line, words):
    error = error_in(CHAIR + body)
    assert error.line == line
    assert words in error.cause


def test_a_record_may_stop_short_of_the_final_reveal():
    head = (
        "game: embalming\nplayers: 3\noptions: {deck: [president, lady, lady, class, class, alien]}\nchair: p0\n---\n"
    )
    view = read(head + "deal president lady / ? / ?\nembalm lady\nembalm ?\nembalm ?").views(0)[-1]
    assert (view.turn, view.result, view.missing) == (None, None, "saw hand:p1 ?")


@pytest.mark.parametrize("seat", [0, 2, None])
def test_a_wedding_and_its_partner_are_inferred_from_the_reveal(seat):
    replay = tk.read(Path(__file__).parents[2] / "replays" / "jinrou-no-wedding.replay").seen_by(seat)[0]
    lines = replay.to_text().splitlines()
    kept = [line for line in lines if not line.startswith("  told ")]
    assert kept != lines
    assert read("\n".join(kept)) == replay


def test_a_card_handed_over_in_sight_is_asked_for_as_a_move():
    start = HEAD.replace("---", "chair: Aki\n---") + "deal alien talent class library health president / ? / ?\n"
    error = error_in(start + "embalm alien\nplay lady\npick Aki\ncard talent\ngot criminal\n")
    assert "write the move 'Mary Ann: give criminal'" in str(error)
