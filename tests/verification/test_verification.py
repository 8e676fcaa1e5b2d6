from fractions import Fraction

import pytest

import tablekit as tk
from tablekit.core.protocol import Result
from tablekit.core.table.chance import Lot
from tablekit.verification import beliefs


class Burn(Lot):
    def play(self, answer, zones, layout):
        zones["hand:p0"] = () if answer == "lose" else zones["hand:p0"] * 2


class BentCoin(Lot):
    def outcomes(self, zones):
        return iter([("coin heads", Fraction(1, 2)), ("coin tails", Fraction(1, 3))])


class OnTable(tk.CardGame):
    """Three seats get a card; p0 lays one down in secret, and p1 answers. `fault` plants a fault."""

    players = 3

    def zones(self):
        return [tk.Zone("deck", self.options.get("deck", "abcd")), tk.Zone("hand:*", seen_by="owner"), tk.Zone("pile")]

    def rules(self, t):
        fault = self.options["fault"]
        yield t.deal("deck", {f"hand:p{seat}": 1 for seat in self.seats})
        yield BentCoin("coin", ["heads", "tails"]) if fault == "odds" else t.lot("coin", ["heads", "tails"])
        if fault in ("lose", "copy"):
            yield Burn("burn", [fault])
            return t.win([0])
        _, card = yield t.choose(0, tk.Offer("lay", "hand:p0", but=("a",) * (fault == "stuck"), secret=True))
        t.move(card, "hand:p0", "pile")
        if fault == "board":
            t.board["laid"] = card
        guard = tk.holds("pile", "a") if fault == "moves" else None
        yield t.choose(2 if fault == "turn" and card == "a" else 1, "pass", tk.Offer("call", when=guard))
        if fault == "raise":
            raise ZeroDivisionError("oops")
        return (self.spin,) if fault == "loop" else t.win([0])

    def spin(self, t):
        yield t.choose(0, "again")
        return (self.spin,)


class Bare(tk.Game):
    """The like, with no card table: p0 gets one of two cards, and p1 answers."""

    def zones(self):
        return ["deck", "hand"]

    def start(self):
        return BareState(self, ())


class BareState(tk.State):
    history = ()

    def __init__(self, game, history):
        self.game, self.history, self.fault = game, history, game.options["fault"]
        self.has_a = history[:1] == ("a",)
        self.turn = [tk.CHANCE, 0 if self.fault == "turn" and self.has_a else 1, None][len(history)]
        self.result = Result((1, 0)) if self.turn is None else None

    def cards(self, zone):
        hand = self.history[:1]
        if zone == "deck":
            return tuple(card for card in "ab" if card not in hand or self.fault == "copy")
        return () if self.fault == "lose" else hand

    def chances(self):
        return iter([("a", Fraction(1, 2)), ("b", Fraction(1, 3 if self.fault == "odds" else 2))])

    def moves(self):
        return () if self.fault == "stuck" else ("pass",) if self.fault == "moves" and self.has_a else ("pass", "call")

    def after(self, move):
        return BareState(self.game, (*self.history, move))

    def view(self, seat):
        seen = self.history if seat == 0 else ("?",) * len(self.history[:1]) + self.history[1:]
        return tk.View(self.game, seat, self.turn, seen, self.moves() if seat == self.turn else ())


KINDS = {
    "lose": "cards",
    "copy": "cards",
    "stuck": "dead end",
    "odds": "probabilities",
    "moves": "legal moves",
    "turn": "turn leak",
}


def faults(report):
    return {fault.kind: fault for fault in report.faults}


@pytest.mark.parametrize("rules", [OnTable, Bare])
def test_a_sound_game_passes_and_the_report_says_how_it_was_checked(rules):
    whole, sampled = tk.verify(rules(fault=None), games=5), tk.verify(rules(fault=None), games=5, limit=0)
    assert whole
    assert whole.whole
    assert "wholly" in repr(whole)
    assert sampled
    assert not sampled.whole
    assert "by sampling" in repr(sampled)


@pytest.mark.parametrize("way", [{"games": 1}, {"games": 30, "limit": 0}], ids=["wholly", "sampled"])
@pytest.mark.parametrize("rules", [OnTable, Bare])
@pytest.mark.parametrize("planted", KINDS)
def test_each_planted_fault_is_caught_with_moves_that_show_it(planted, rules, way):
    game = rules(fault=planted)
    report = tk.verify(game, **way)
    assert not report
    assert faults(report).keys() - {"unseen cards"} == {KINDS[planted]}
    fault = faults(report)[KINDS[planted]]
    assert len(fault.moves) <= 3
    assert str(fault) in repr(report)
    state = game.reach(fault.moves)
    match planted:
        case "lose" | "copy":
            assert fault.message.startswith("lost" if planted == "lose" else "duplicated")
        case "stuck":
            assert not state.moves()
        case "odds":
            assert sum(p for _, p in state.chances()) == Fraction(5, 6)
            assert "5/6" in fault.message
        case "moves":
            other = game.reach(fault.other)
            assert state.view(1) == other.view(1)
            assert state.moves() != other.moves()
        case "turn":
            other = game.reach(fault.other)
            assert state.turn != other.turn
            assert any(state.view(s) == other.view(s) for s in (*game.seats, None))


@pytest.mark.parametrize("planted", ["moves", "turn"])
def test_secrets_are_caught_in_a_game_too_large_to_list(planted):
    deck = ["a"] * 10 + [f"c{n}" for n in range(40)]
    report = tk.verify(OnTable(fault=planted, deck=deck), games=40)
    assert not report.whole
    assert KINDS[planted] in faults(report)


def test_rules_that_look_at_a_hidden_card_are_reported():
    assert faults(tk.verify(OnTable(fault="board"), games=4)).keys() == {"unseen cards"}


def test_an_error_in_the_rules_is_a_fault_with_its_moves():
    game = OnTable(fault="raise")
    (fault,) = tk.verify(game, games=2).faults
    assert "ZeroDivisionError: oops" in fault.message
    with pytest.raises(ZeroDivisionError):
        game.reach(fault.moves)


@pytest.mark.parametrize("limit", [10, 1000])
def test_a_game_that_can_never_end_is_a_dead_end(limit):
    fault = faults(tk.verify(OnTable(fault="loop"), games=1, limit=limit))["dead end"]
    assert "never end" in fault.message
    assert len(fault.moves) <= 4


def test_a_game_whose_positions_recur_is_checked_wholly():
    report = tk.verify(tk.game("baba", players=3, ranks=["a", "2"], items_each=0, min_hand=1), games=1)
    assert report
    assert report.whole


def test_a_game_may_define_only_the_movers_view():
    class Private(BareState):
        def view(self, seat):
            if seat != self.turn or seat is None:
                raise ValueError("only the mover has a view")
            return super().view(seat)

    game = Bare(fault=None)
    game.start = lambda: Private(game, ())
    report = tk.verify(game, games=1)
    assert report
    assert "Leaks can't be told" in report.coverage


def test_verify_wants_a_game_not_its_class():
    with pytest.raises(ValueError, match="takes a game"):
        tk.verify(OnTable)


class Vote(tk.CardGame):
    """Either side may vote to succeed, so that vote proves nothing."""

    def zones(self):
        return [tk.Zone("deck", ["spy", "loyal"]), tk.Zone("role:*", seen_by="owner")]

    def rules(self, t):
        yield t.deal("deck", {"role:p1": 1})
        spy = tk.holds("role:p1", "spy")
        yield t.choose(1, "succeed", tk.Offer("fail", when=spy))
        yield t.choose(0, "end")
        return t.win([0])


WRONG_BELIEFS = {
    "a false proof": lambda view: tk.belief(view, given=tk.holds("role:p1", "spy")),
    "false odds": lambda view: tk.belief(
        view, policy=lambda v: {"succeed": 0.9, "fail": 0.1} if "fail" in v.moves() else v.moves()[0]
    ),
    "a refusal": lambda view: tk.belief(view, given=tk.count("deck", "spy") == 2),
}


@pytest.mark.parametrize(("wrong", "limit"), [*((wrong, 100) for wrong in WRONG_BELIEFS), ("a false proof", 0)])
def test_a_wrong_belief_is_caught(wrong, limit, monkeypatch):
    def belief(view, samples):
        return WRONG_BELIEFS[wrong](view) if view.seat != 1 and len(view.steps) > 1 else tk.belief(view)

    monkeypatch.setattr(beliefs, "belief", belief)
    (fault,) = tk.verify(Vote(), limit=limit).faults
    assert fault.kind == "beliefs"
    assert Vote().reach(fault.moves)
    assert ("brute force" in fault.message) == (wrong == "false odds")


def test_right_beliefs_pass_and_are_counted():
    assert "brute force: 99 of 99" in repr(report := tk.verify(tk.game("kuhn"), games=20))
    assert report
    assert "the truth: 2" in repr(report := tk.verify(tk.game("embalming"), games=2))
    assert report


class Slip(Vote):
    def rules(self, t):
        slip = self.options["slip"]
        if slip == "yield":
            t.draw("deck", "role:p0")
        yield t.deal("deck", {"role:p1": 1})
        guard = tk.holds("role:p1", "spie" if slip == "when" else "spy")
        yield t.choose(
            1, tk.Offer("succeed", when=guard), tk.Offer("succeed", when=~tk.holds("role:p1", "spy")), "quit"
        )
        yield t.choose(1, tk.Offer("show", "role:p1", but=["king"] if slip == "but" else []))
        return t.win([0])


@pytest.mark.parametrize(
    ("slip", "kind", "word"),
    [("yield", "missing yield", "draw"), ("when", "unknown name", "spie"), ("but", "unknown name", "king")],
)
def test_a_slip_that_does_not_stop_play_is_a_fault_each_time(slip, kind, word, recwarn):
    game = Slip(slip=slip)
    for _ in range(2):
        (fault,) = tk.verify(game, games=2).faults
        assert fault.kind == kind
        assert word in fault.message
    assert not recwarn


def test_offers_that_share_a_phrase_agree_with_brute_force():
    assert (report := tk.verify(Slip(slip=None), games=20))
    assert "brute force" in report.coverage
