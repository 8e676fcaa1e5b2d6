from pathlib import Path

import pytest
from playouts import playout

import tablekit as tk


class Guess(tk.CardGame):
    """p0 names the hidden card. Then p1, whose choice changes nothing, ends the game."""

    def __init__(self, deck="aaaaaaaabc"):
        super().__init__(2, deck=deck)

    def zones(self):
        return [tk.Zone("deck", list(self.options["deck"])), tk.Zone("box")]

    def rules(self, t):
        yield t.deal("deck", {"box": 1})
        _, guess = yield t.choose(0, *(f"guess {card}" for card in sorted(set(self.options["deck"]))))
        yield t.choose(1, "nod", "shrug")
        return t.win([0 if t.reveal("box")["box"] == (guess,) else 1])


def guessed(card, guess, game=None):
    return tk.Replay.from_moves(game or Guess(), [f"deal {card}", f"guess {guess}", "nod"])


def test_a_lucky_bad_move_is_a_mistake():
    found = tk.review(guessed("b", "b"))
    guess, nod = found.decisions
    assert (guess.mistake, guess.better, guess.unlucky, nod.mistake) == (True, "guess a", False, False)
    assert guess.chances["guess a"].low < 0.8 < guess.chances["guess a"].high
    assert (guess.hindsight["guess a"], guess.hindsight["guess b"]) == (0, 1)
    assert not guess.chances["guess a"].exact
    assert nod.hindsight["nod"].exact
    (point,) = found.turning_points
    assert (point.step, point.seat, point.played, point.better) == (2, 0, "guess b", "guess a")
    assert point.before - point.after > 0.5
    assert found.chances[0][2] == 1


class Errands(tk.CardGame):
    """Five times over, p0 keeps the key or drops it. It wins if it still has it, and p1 if not."""

    def zones(self):
        return [tk.Zone("deck", ["key"]), tk.Zone("hand:*", seen_by="owner"), tk.Zone("floor", seen_by="all")]

    def rules(self, t):
        yield t.deal("deck", {"hand:p0": 1})
        for _ in range(10):
            source, to = ("floor", "hand:p0") if t.size("floor") else ("hand:p0", "floor")
            if (yield t.choose(0, "wait", "move")) == ("move",):
                t.move("key", source, to)
        return t.win([t.size("floor")])


def test_a_player_gets_three_turning_points_at_most_and_each_says_why():
    def waits(view):
        return "wait"

    replay = tk.Replay.from_moves(Errands(2), ["deal key", *["move"] * 10], names=["Ann", "Ben"])
    found = tk.review(replay, model=waits)
    points = found.turning_points_of(0)
    assert len(found.mistakes) == 5
    assert len(points) == 3
    assert found.turning_points_of(1) == []
    for point in points:
        assert "Ann" in point.why
        assert "Key" in point.why
        assert point.why in found.replay.main_line[point.step].comments[0]
        assert point.why in repr(found)
    assert all(0 < mistake.loss.low < mistake.loss.high <= 1 for mistake in found.mistakes)
    assert found.report("Ben").points == ()


def test_the_table_and_hindsight_come_only_when_asked_for():
    replay = guessed("b", "a")
    plain, full = tk.review(replay), tk.review(replay, table=True, hindsight=True)
    assert plain.replay.to_text() == replay.to_text()
    assert "luck" not in repr(plain) + plain._repr_html_()
    comments = full.replay.main_line[2].comments
    assert comments[0].count("\n- ") == 3
    assert "luck" not in comments[0]
    assert "luck" in comments[None]
    assert "luck" in repr(full)


def test_a_seat_is_told_the_same_whatever_the_hidden_cards():
    def told(card):
        replay = tk.Replay.from_moves(Guess(), [f"deal {card}", "guess c"])
        found = tk.review(replay, table=True, hindsight=True)
        return found.report(0), found.replay.seen_by(0)[0].to_text(), tk.plot_review(found, 0).to_json()

    assert told("a") == told("b") == told("c")


def test_a_fitted_model_reads_the_earlier_moves():
    kuhn = tk.game("kuhn")
    honest = [["deal k / j", "bet", "fold"], ["deal j / k", "check", "check"], ["deal q / k", "check", "check"]]
    model, call = tk.fit([kuhn.reach(moves) for moves in honest * 30]), kuhn.reach(["deal k / q", "bet", "call"])
    assert [d.better for d in tk.review(call, seats=1, model=model).decisions] == ["fold"]
    assert not tk.review(call, seats=1, model="random").mistakes


def test_an_unlucky_good_move_is_not():
    guess = tk.review(guessed("b", "a")).decisions[0]
    assert (guess.mistake, guess.unlucky, guess.better_in_hindsight) == (False, True, "guess b")


def test_the_best_of_many_equal_moves_is_not_called_better():
    replay = guessed("a", "b", Guess("abcdefghijkl"))
    assert not any(tk.review(replay, seats=0, playouts=48, seed=seed).mistakes for seed in range(40))


def test_hidden_cards_change_only_the_hindsight():
    one, other = (tk.review(guessed(card, "c"), seats=0).decisions[0] for card in "ab")
    assert one.chances == other.chances
    assert one.hindsight != other.hindsight


def test_the_author_is_left_alone_however_often_it_is_reviewed():
    replay = guessed("b", "b")
    node = replay.main_line[2]
    node.comments, node.mark = {0: "My plan.\n\n- `b` it is", None: "Bold."}, "!"
    untouched = replay.copy()
    reviewed = tk.review(replay).replay
    node = reviewed.main_line[2]
    assert replay == untouched
    assert reviewed.moves == replay.moves
    assert node.mark == "!"
    assert node.comments[None] == "Bold."
    assert node.comments[0].startswith("My plan.\n\n- `b` it is\n\n")
    assert "random bot" in node.comments[0]
    assert [(child.move, child.audience) for child in node.parent.children[1:]] == [("guess a", 0)]
    node.comments[0] += "\n\nSo be it."
    again = tk.review(tk.Replay.from_text(reviewed.to_text(), game=Guess())).replay
    assert again.main_line[2].comments[0].startswith("My plan.\n\n- `b` it is\n\nSo be it.\n\n")
    assert again.to_text().count("tablekit review") == reviewed.to_text().count("tablekit review")


def test_a_new_review_takes_back_its_own_mark():
    reviewed = tk.review(guessed("b", "b")).replay
    assert reviewed.main_line[2].mark == "?"
    spoiler = tk.review(reviewed, playouts=20, seed=2)
    spoiler.decisions[0].better = None
    assert spoiler.replay.main_line[2].mark == ""
    assert len(spoiler.replay.main_line[1].children) == 1


@pytest.mark.parametrize(
    "name", ["baba", *(pytest.param(name, marks=pytest.mark.slow) for name in ("embalming", "jinrou"))]
)
def test_one_chair_gives_the_figures_of_the_open_game(name):
    game = tk.game(name)
    replay = tk.Replay.from_moves(game, playout(game, 2)[-1].history[:9])
    seat = next(n.mover for n in replay.main_line[1:] if n.mover != tk.CHANCE and len(n.parent.state.moves()) > 1)
    whole, chair = (
        tk.review(r, seats=seat, playouts=20, model="greedy", table=True) for r in (replay, replay.seen_by(seat)[0])
    )
    assert [d.chances for d in chair.decisions] == [d.chances for d in whole.decisions] != []
    assert all(d.hindsight is None for d in chair.decisions)
    assert list(chair.chances) == [seat]
    for found in whole, chair:
        assert tk.Replay.from_text(found.replay.to_text()) == found.replay
        assert len(found.records) == sum(len(d.chances) for d in found.decisions)


def test_poker_is_judged_by_payoff():
    found = tk.review(tk.game("kuhn").reach(["deal j / k", "bet", "fold"]), model="random")
    assert found.measure == "mean payoff"
    assert "%" not in found.report(1).points[0].better_text
    assert [(d.step, d.better) for d in found.mistakes] == [(3, "call")]
    assert (found.mistakes[0].chances["call"], found.mistakes[0].chances["fold"]) == (2, -1)


def test_the_reason_names_the_rule_that_wins():
    (point,) = tk.review(tk.game("kuhn").reach(["deal j / k", "bet", "fold"]), seats=1).turning_points
    assert "highest card" in point.why


def test_a_game_from_an_efg_file(tmp_path):
    tk.write_efg(tk.game("kuhn"), tmp_path / "kuhn.efg")
    game = tk.read_efg(tmp_path / "kuhn.efg")
    end = playout(game, 1)[-1]
    found = tk.review(end, seats=1, playouts=20)
    assert [d.seat for d in found.decisions] == [1]
    assert found.chances[0][len(end.history)] == end.payoffs[0]
    assert sum(tk.simulate(game, [tk.bot("search", budget=50), "random"], 5).wins) == 5


def test_a_function_can_be_the_model():
    def caller(view):
        return view.moves()[1]

    found = tk.review(tk.game("kuhn").reach(["deal j / k", "bet"]), model=caller)
    assert found.model == "caller"
    assert found.decisions[0].chances["bet"] == -2


def test_the_plot_shows_each_seat_and_each_mistake():
    replay = tk.Replay.from_moves(Guess(), guessed("b", "b").moves, names=["<i>A</i>", "B"])
    found = tk.review(replay)
    traces = {trace.name: trace for trace in tk.plot_review(found, hindsight=True).data}
    assert list(traces["B"].y) == list(found.chances[1].values())
    assert list(traces["Mistake"].x) == [2]
    assert "<i>" not in str(tk.plot_review(found).to_dict()) + found._repr_html_()


def test_an_empty_replay():
    found = tk.review(tk.Replay(Guess()))
    assert "no decision" in repr(found)
    assert found.replay == tk.Replay(Guess())


@pytest.mark.parametrize(
    ("attempt", "words"),
    [
        (lambda replay: tk.review("game.replay"), "takes a replay"),
        (lambda replay: tk.review(replay, model="search"), "too slow"),
        (lambda replay: tk.review(replay, model="greedy"), "has no greedy bot"),
        (lambda replay: tk.review(replay, playouts=3), "20 or more"),
        (lambda replay: tk.review(replay, seats=[5]), "no seat 5"),
        (lambda replay: tk.review(replay, seats=[]), "one seat or more"),
        (lambda replay: tk.review(replay.seen_by(None)[0]), "spectator"),
        (lambda replay: tk.review(replay.seen_by(0)[0], seats=1), "p0's chair"),
    ],
)
def test_bad_input(attempt, words):
    with pytest.raises(ValueError, match=words):
        attempt(guessed("a", "a"))


LAST_MOVES = [
    ("library president / homecoming talent / alien lady", "play president, embalm homecoming, play lady"),
    ("accomplice lady / homecoming library / infected president", "play infected, play accomplice, play homecoming"),
    (
        "class president / health lady / accomplice library",
        "play class, pick p1, give president, give lady, play health, take p0 class, suspect p0 library, play class",
    ),
]


@pytest.mark.parametrize(("deal", "moves"), LAST_MOVES)
def test_a_last_move_that_throws_away_a_sure_win_is_where_the_game_turned(deal, moves):
    game = tk.game("embalming", players=3, deck=deal.replace("/", " ").split(), target=3)
    end = game.reach([f"deal {deal}", *moves.split(", ")])
    report = tk.review(end, seats=end.before.turn, effort=0.2).report(end.before.turn)
    point = report.points[-1]
    assert (point.step, report.moment.step, report.moment.kind) == (len(end.history), point.step, "choice")
    assert end.before.after(point.better).payoffs[point.seat] == 1
    assert any(rule in point.why for rule in game.ending_rules.values())
    *_, fork, last = point.example.main_line
    assert fork.view(point.seat) == end.before.view(point.seat)
    assert [child.move for child in fork.children] == [point.better, point.played]
    assert point.seat in last.state.winners


@pytest.mark.parametrize("moves", [["deal k / q", "bet", "fold"], ["deal q / k", "check", "bet", "fold"]])
def test_an_equilibrium_finds_no_fault_with_its_own_moves(moves):
    kuhn = tk.game("kuhn")
    assert not tk.review(kuhn.reach(moves), model=tk.solve(kuhn, tolerance=1e-6).policy).mistakes


def honest(view):
    """In Kuhn poker, bets and calls only with the King."""
    return view.moves()["k" in view.cards(f"hand:p{view.seat}")]


def test_a_verdict_that_hangs_on_the_model_says_so():
    kuhn = tk.game("kuhn")
    (called,) = tk.review(kuhn.reach(["deal j / q", "bet", "call"]), seats=1, model=honest).turning_points
    assert "model" in called.caveat
    assert "King" in called.caveat or "Jack" in called.caveat
    (folded,) = tk.review(kuhn.reach(["deal j / k", "bet", "fold"]), seats=1, model=honest).turning_points
    assert folded.caveat == ""


def test_a_loss_that_another_reading_would_have_avoided_says_so():
    class Tell(Guess):
        def rules(self, t):
            yield t.deal("deck", {"box": 1})
            t.show("box", 1)
            yield t.choose(1, "hint a", "hint b")
            _, guess = yield t.choose(0, "guess a", "guess b")
            return t.win([0 if t.reveal("box")["box"] == (guess,) else 1])

    def truthful(view):
        return f"hint {view.cards('box')[0]}" if view.seat else "guess a"

    found = tk.review(Tell("aaaab").reach(["deal a", "hint b", "guess b"]), seats=0, model=truthful)
    moment = found.report(0).moment
    assert (found.mistakes, moment.kind) == ([], "hidden")
    assert "guess A" in moment.caveat


class Gamble(tk.CardGame):
    """p0 nods, to no effect. It then loses if the box holds the b, if p1 strikes, or on a throw of 1."""

    def zones(self):
        return [tk.Zone("deck", list("aaaaaaaaab")), tk.Zone("box")]

    def rules(self, t):
        yield t.deal("deck", {"box": 1})
        yield t.choose(0, "nod", "shrug")
        (act,) = yield t.choose(1, "wait", "strike")
        throw = yield t.lot("throw", list(range(1, 11)))
        return t.win([int(t.reveal("box")["box"] == ("b",) or act == "strike" or throw == 1)])


@pytest.mark.parametrize(
    ("moves", "step", "kind", "words"),
    [
        (["deal b", "nod", "wait", "throw 5"], 2, "hidden", "box"),
        (["deal a", "nod", "strike", "throw 5"], 3, "choice", "p1"),
        (["deal a", "nod", "wait", "throw 1"], 4, "luck", "throw"),
    ],
)
def test_the_game_turns_by_a_choice_by_luck_or_by_something_hidden(moves, step, kind, words):
    def mild(view):
        return view.moves()[0]

    replay = tk.Replay.from_moves(Gamble(2), moves)
    for record in replay, replay.seen_by(0)[0]:
        moment = tk.review(record, seats=0, model=mild, effort=0.1).report(0).moment
        assert (moment.step, moment.kind) == (step, kind)
        assert words in moment.text
        assert moment.before - moment.after > 0.5


def test_the_chart_shows_one_player_at_a_time():
    figure = tk.plot_review(tk.review(guessed("b", "b")))
    assert [trace.name for trace in figure.data if trace.name in ("p0", "p1") and trace.visible is not False] == ["p0"]
    assert [button.label for button in figure.layout.updatemenus[0].buttons] == ["p0", "p1"]


class Doors(tk.CardGame):
    """p0 opens one of many doors, and then waits a long while. Only the last door wins."""

    def zones(self):
        return [tk.Zone("deck", ["key"])]

    def rules(self, t):
        _, door = yield t.choose(0, *(f"open d{number}" for number in range(10, 70)))
        for _ in range(30):
            yield t.choose(1, "wait")
        return t.win([0 if door == "d69" else 1])


def test_every_legal_move_is_tried_though_that_takes_most_of_the_work():
    (decision,) = tk.review(Doors(2).reach(["open d10", *["wait"] * 30]), seats=0, effort=0.03).decisions
    assert len(decision.weighed) == 60
    assert decision.better == "open d69"


def test_a_reason_does_not_just_say_who_won():
    class Announced(Guess):
        def rules(self, t):
            yield t.deal("deck", {"box": 1})
            _, guess = yield t.choose(0, "guess a", "guess b")
            winner = int(t.reveal("box")["box"] != (guess,))
            t.say(f"Hooray for p{winner}")
            return t.win([winner])

    (point,) = tk.review(Announced().reach(["deal a", "guess b"]), seats=0).turning_points
    assert "Hooray" not in point.why


def test_a_mistake_that_was_made_good_is_not_where_the_game_turned():
    class Reprieve(tk.CardGame):
        """If p0 stumbles, only a throw of 1 saves it. It then nods, and loses only to another throw of 1."""

        def zones(self):
            return [tk.Zone("deck", ["key"])]

        def rules(self, t):
            throws = list(range(1, 11))
            if (yield t.choose(0, "walk", "stumble")) == ("stumble",) and (yield t.lot("throw", throws)) > 1:
                return t.win([1])
            yield t.choose(0, "nod", "shrug")
            return t.win([int((yield t.lot("throw", throws)) == 1)])

    report = tk.review(Reprieve(2).reach(["stumble", "throw 1", "nod", "throw 1"]), seats=0).report(0)
    assert [point.step for point in report.points] == [1]
    assert (report.moment.step, report.moment.kind) == (4, "luck")


@pytest.mark.slow
def test_finns_last_move_is_said_to_hang_on_the_model():
    replay = tk.read(Path(__file__).parents[2] / "replays" / "embalming-buried-criminal.replay")
    moment = tk.review(replay, seats="Finn").report("Finn").moment
    assert (moment.step, moment.kind) == (len(replay.moves), "hidden")
    assert "hangs on the model" in moment.caveat
    assert "Alien" in moment.caveat
