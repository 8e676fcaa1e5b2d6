"""Games typed as people would say them."""

import re
from pathlib import Path
from random import Random

import pytest
from playouts import playout

import tablekit as tk
from tablekit.core.seating import named
from tablekit.replay.typed_moves import completions, read_move, read_step, written

NAMES = ["Aki", "Mary Ann", "千恵", "Zoë", "O'Brien", "Jean-Luc", "Gus", "Hal", "Ivy", "Jo"]
DEAL = (
    "deal President, Talent, Class, Library, Health, Newspaper / Criminal, Homecoming, Homecoming, Lady, Health, Class"
    " / Alien, Infected, Disciplinary, Lady, Library, Newspaper\n"
)
HEAD = "game: embalming\nplayers: [Aki, Ben, Chie]\n---\n"
CHAIR = HEAD.replace("---", "chair: Aki\n---") + "deal President, Talent, Class, Library, Health, Newspaper\n"
CLEAN = ["embalm talent", "suspect p0 lady", "play disciplinary", "pick p1", "suspect p1 health"]
BODY = "Aki: embalm Talent\nBen: suspect Aki Lady\nChie: play Disciplinary\nChie: pick Ben\nAki: suspect Ben Health\n"
TYPED = Path(__file__).parents[3] / "shared" / "typed"
read = tk.Replay.from_text


def error_in(text, **options):
    with pytest.raises(tk.ReplayError) as caught:
        read(text, **options)
    return caught.value


def retyped(replay, node, rng):
    """A step in one of the styles that people use, or as a screen prints it."""
    game, names = replay.game, replay.names
    step = node.at.steps[-1]
    verb, *words = [named(word, names) for word in node.move.split()]
    words = [game.card(word).name if word in game.layout.copies else word for word in words]
    mover = "" if node.mover == tk.CHANCE else names[node.mover]
    told = game.tell(step) if replay.chair is None else game.tell(step)[:1]
    styles = [named(told[0], names), named(" ".join(told), names), written(replay, node).partition("\n")[0]]
    if "/" not in words and "?" not in node.move:
        styles.append(f"{mover}{mover and ': '}{named(game.label(node.move), names)}")
    if mover and verb != "?":
        third = verb + ("es" if verb.endswith(("s", "ch", "sh")) else "s")
        listed = " and ".join(f"the {word}" if word[0].isupper() and word not in names else word for word in words)
        styles += [f"{mover} {third} {listed}", f"{mover} - {verb.upper()} {', '.join(words)}"]
        if len(words) == 2 and words[0] in names and words[1] not in names and not words[1].isdecimal():
            styles += [f"{mover} {third} {words[0]} with {words[1]}", f"{mover}: {verb} {words[1]} {words[0]}"]
    front = rng.choice(
        ["", "", f"{node.depth}. ", f"{node.depth}) ", "- ", "• ", f"Turn {node.depth}: ", f"({node.depth}) "]
    )
    heading = rng.choice(["", "", "", "", "Round 2\n", "== Day three ==\n", "\n3rd round:\n"])
    return heading + front + rng.choice(styles) + "".join(f"\n  {named(note, names)}" for note in node.notes)


@pytest.mark.parametrize("name", tk.list_games())
def test_random_games_retyped_in_mixed_styles_give_the_same_moves(name):
    game = tk.game(name)
    for seed in range(3):
        rng = Random(f"{name} {seed}")
        replay = tk.Replay.from_moves(game, playout(game, seed)[-1].history[:80], names=rng.sample(NAMES, game.players))
        replay = replay.seen_by(rng.choice(game.seats))[0] if seed == 2 else replay
        head = replay.to_text().partition("---\n")[0]
        text = head + "---\n" + "\n".join(retyped(replay, node, rng) for node in replay.main_line[1:])
        assert read(text).moves == replay.moves, text


@pytest.mark.parametrize(
    "body",
    [
        "Aki embalmed Talent.\nBen laid Lady on Aki\nChie plays Disciplinary and picks Ben\nAki suspects Ben: Health",
        "embalm talent; Ben suspects Aki with a Lady\nChie: play Disciplinary Ben\n* Aki -> suspect Health, Ben",
        "Round 1 - " + BODY.replace("Chie: pick", "ROUND TWO\nChie:") + "The end",
        "1 " + BODY.replace("\nB", "\n2 B").replace("\nC", "\n2.1 C"),
        BODY.replace("\n", "\u2028"),
    ],
)
def test_other_spellings_of_the_same_game(body):
    assert read(HEAD + DEAL + body).moves[1:] == CLEAN


@pytest.mark.parametrize(
    "deal",
    [
        DEAL.replace(" / ", "\n"),
        DEAL.replace(" / ", "\n/ ").replace("Class, Library,", "Class,\nLibrary,"),
        "Deal:\nChie gets {2}\nAki has {0}\nBen's hand: {1}\n".format(*DEAL[5:-1].split("/")),
        "deal Aki: {} / Ben: {} / Chie: {}\n".format(*DEAL[5:-1].split("/")),
    ],
)
def test_a_deal_may_go_by_name_or_over_several_lines(deal):
    assert read(HEAD + deal + BODY).moves == read(HEAD + DEAL + BODY).moves


@pytest.mark.parametrize(
    ("head", "names"),
    [
        ("Club night\n==========\n\ngame: embalming\nplayers: Aki, Ben & Chie\n---\n", ("Aki", "Ben", "Chie")),
        ("Friday: the rematch\n\ngame: embalming\nplayers: Aki Ben Chie\n***\n", ("Aki", "Ben", "Chie")),
        ("game: embalming\nplayers: Round 1, No, Ann and Bo\n---\n", ("Round 1", "No", "Ann and Bo")),
    ],
)
def test_titles_and_lists_of_players(head, names):
    body = re.sub("Aki|Ben|Chie", lambda name: names[["Aki", "Ben", "Chie"].index(name[0])], BODY)
    replay = read(head + DEAL + body)
    assert (replay.names, replay.moves[1:]) == (names, CLEAN)
    assert read(replay.to_text()) == replay


@pytest.mark.parametrize(
    "note", ["saw Talent", "Aki sees the embalming row, in order: Talent.", "- I saw the Talent in the embalming row"]
)
def test_a_note_is_a_sentence_too(note):
    replay = read(
        f"{CHAIR}I embalm Talent\nBen embalms a card\nChie suspects Ben\nAki: play Library\n{note}".replace(
            "Ben embalms a card", "Ben suspects me"
        )
    )
    assert replay.moves[1:] == ["embalm talent", "suspect p0 ?", "suspect p1 ?", "play library"]


def test_secret_choices_come_in_any_order_and_open_ones_do_not():
    passing = "Aki: play Newspaper\nChie: give Alien\nAki: give Talent\nBen: give Lady\n"
    assert read(HEAD + DEAL + passing).moves[2:] == ["give talent", "give lady", "give alien"]
    assert error_in(HEAD + DEAL + "Ben: embalm Lady\nAki: embalm Talent").line == 5


class Council(tk.CardGame):
    def zones(self):
        return [tk.Zone("cup:*", seen_by="owner", dice=range(1, 4))]

    def rules(self, t):
        yield t.roll({f"cup:p{seat}": 2 for seat in self.seats})
        for show in "seats", "seats", "count":
            yield from t.together({seat: ["vote yes", "vote no"] for seat in self.seats}, show=show)
        return t.win([0])


@pytest.mark.parametrize("chair", [None, 0, 1, 2])
def test_votes_come_in_any_order_and_a_chair_may_type_them_as_they_were_opened(chair):
    votes = [f"vote {word}" for word in ["yes", "no", "no", "no", "yes", "yes", "no", "yes", "yes"]]
    names, rolls = ["Al", "Bo", "Cy"], ["Al rolls 1 and 2", "Bo: 3, 3", "Cy rolled 2 1"]
    whole = tk.Replay.from_moves(Council(3), ["roll 1 2 / 3 3 / 1 2", *votes], names=names)
    head = "game: council\nplayers: [Al, Bo, Cy]\n" + ("" if chair is None else f"chair: {names[chair]}\n")
    body = "Cy votes no\nAl: yes\nBo: vote no\nCy and Bo voted yes\nAl: no\nAl: no\nThe rest vote yes"
    text = "\n".join([f"{head}---", *(rolls if chair is None else [rolls[chair]]), body])
    assert read(text, game=whole.game) == (whole if chair is None else whole.seen_by(chair)[0])


class Trade(tk.CardGame):
    """A game of one's own, with no phrases."""

    def zones(self):
        return [tk.Zone("deck", ["x"])]

    def rules(self, t):
        yield t.lot("day", [1, 2])
        yield t.choose(0, "send p1 p2", "send p2 p1", "bid 2 3")
        return t.win([0])


@pytest.mark.parametrize(
    ("line", "move"),
    [
        ("Al sends Bo to Cy", None),
        ("Al sends to Cy from Bo", None),
        ("Al sends Cy and Bo", "send p2 p1"),
        ("Al bids two, three", "bid 2 3"),
        ("Al bids 3 2", None),
        ("Bo sends Cy", None),
    ],
)
def test_a_line_with_two_meanings_or_none_is_refused(line, move):
    text = f"game: trade\nplayers: [Al, Bo, Cy]\n---\nDay 2\n{line}"
    if move:
        assert read(text, game=Trade(3)).moves == ["day 2", move]
    else:
        error = error_in(text, game=Trade(3))
        assert error.line == 5
        assert " to " not in line or ("send p1 p2" in error.cause and "send p2 p1" in error.cause)


@pytest.mark.parametrize("line", ["Ben suspects Lady", "Aki does not play Talent", "Aki embalms Talent Class", "Aki"])
def test_a_line_that_says_something_else_is_never_taken_for_a_legal_move(line):
    assert error_in(HEAD + DEAL + line).line == 5


def test_a_line_may_say_to_or_from_whom_if_that_is_true():
    lady = (
        HEAD
        + DEAL
        + "embalm talent\nBen plays the Lady on Chie, and draws the Alien from Chie\nBen gives {} the Criminal"
    )
    assert read(lady.format("Chie")).moves[2:] == ["play lady", "pick p2", "card alien", "give criminal"]
    assert error_in(lady.format("Aki")).line == 7


@pytest.mark.parametrize("note", ["Bo discards a pair of twos", "pairs Bo two 2s", "Bo pairs 2, 2"])
def test_cards_may_be_counted(note):
    head = "game: baba\nplayers: [Al, Bo, Cy]\nchair: Al\noptions: {ranks: [a, 2], items_each: 1, min_hand: 1}\n---\n"
    deal = "I get two Aces and the Joker\n"
    typed = read(head + deal + note + "\npairs Cy 2 2")
    assert typed == read(head + "deal a a baba / ? / ?\npairs Bo 2 2\npairs Cy 2 2")


def test_a_closing_line_may_name_the_winner_if_that_is_true():
    text = "game: kuhn\nplayers: Al and Bo\n---\nAl gets the King, Bo the Jack\n| Al | bets |\nBo folds\n"
    assert read(text + "Al wins!").moves == ["deal k / j", "bet", "fold"]
    assert error_in(text + "Bo wins").line == 7


def test_a_signal_is_not_taken_for_its_opposite():
    text = HEAD + DEAL + "play talent\nBen gives a signal\nChie gives no signal"
    assert read(text).moves[2:] == ["signal", "stay"]


def test_every_slip_that_can_be_found_is_named_in_one_run():
    body = "Aki: embalm Tallent\n(play Ladder)\nBen: embalm Criminal\nChie: play Alein\n[Zed] > hm"
    error = error_in(HEAD + DEAL + body)
    assert [slip.line for slip in (error, *error.others)] == [5, 7, 8, 9]
    assert "Legal" not in str(error)


@pytest.mark.parametrize("name", ["cluedo", "avalon"])
def test_a_chair_may_type_what_it_was_told_as_the_screen_says_it(name):
    game = tk.game(name)
    replay = tk.Replay.from_moves(game, playout(game, 3)[-1].history[:24], names=NAMES[: game.players]).seen_by(1)[0]
    lines = [replay.to_text().partition("---")[0], "---"]
    for node in replay.main_line[1:]:
        first, *others = game.tell(node.at.steps[-1])
        only_told = all(note.startswith("told ") for note in node.notes)
        lines += [first, *(others if only_told else node.notes)]
    typed = read(named("\n".join(lines), replay.names))
    assert typed.moves == replay.moves
    # The screen leaves out whom a seat is not shown, which follows from whom it is.
    cells = [tk.belief(its.views(1)[-1], samples=100).cells() for its in (typed, replay)]
    assert [cell.status for cell in cells[0]] == [cell.status for cell in cells[1]]


def test_a_box_reads_and_completes_a_move():
    replay = read(HEAD + DEAL + "embalm talent")
    node = replay.main_line[-1]
    for at in node.state, node.view(1):
        assert read_move("suspect Aki lady", at, replay.names) == "suspect p0 lady"
        with pytest.raises(tk.IllegalMove, match="Criminal can't"):
            read_move("suspects Aki with the Criminal", at, replay.names)
    lines = completions(replay, node, "sus ak la")
    assert [step.move for line in lines for step in read_step(replay, node, line)] == ["suspect p0 lady"]
    assert not node.children


@pytest.mark.skipif(not TYPED.is_dir(), reason="needs ../shared/typed")
class TestSharedFiles:
    def read(self, name):
        return tk.read(TYPED / f"{name}.replay")

    def error(self, name):
        with pytest.raises(tk.ReplayError) as caught:
            self.read(name)
        return caught.value

    def test_those_that_give_the_clean_game(self):
        others = {"windows-1252": ("José", "Ben", "Zoë"), "shift-jis": ("あき", "Ben", "千恵")}
        styles = "numbered round round-colon third-person with swapped players-and players-comma-and deal-by-name"
        for name in [*styles.split(), "soft-break", "title-above", *others]:
            replay = self.read(name)
            assert replay.moves == read(HEAD + DEAL + BODY).moves, name
            assert len(replay.warnings) == (name in others), name
            assert replay.names == others.get(name, ("Aki", "Ben", "Chie"))

    def test_the_other_games_and_chairs(self):
        assert self.read("draw-with-card").moves[3:5] == ["draw", "card 6"]
        assert self.read("submit-order").moves[4:7] == [
            "submit romance yellow-x2",
            "submit blue romance",
            "submit green yellow",
        ]
        assert self.read("only-my-hand") == self.read("bare-saw")
        assert self.read("only-my-hand").moves[0].count("?") == 12

    def test_a_name_as_the_rulebook_prints_it(self):
        assert "use rupan-sansei" in self.read("printed-kanji").moves

    @pytest.mark.parametrize(("name", "steps"), [("hash-numbered", 1), ("arrow", 4), ("bracketed-unknown", 7)])
    def test_those_that_open_with_a_warning(self, name, steps):
        assert len(self.read(name).moves) == steps
        assert self.read(name).warnings

    def test_those_that_are_refused(self):
        assert [self.error("two-slips").line, *(slip.line for slip in self.error("two-slips").others)] == [5, 8]
        assert "did you mean" not in str(self.error("unknown-word"))
        assert re.search(r"'pairs .*Joe.* may be missing after .*23", self.error("missed-pairs").cause)
        assert re.search("rich text.*plain text", self.error("rich-text").cause)
