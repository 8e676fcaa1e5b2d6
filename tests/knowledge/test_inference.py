"""Beliefs under a model of play, against each history weighed by asking the policy about its real views."""

import os
import pickle
from collections import Counter
from functools import cache
from math import exp, log2, prod
from random import Random
from zlib import crc32

import pytest
from playouts import playout
from random_games import RandomGame

import tablekit as tk
from tablekit.core import policies
from tablekit.knowledge.policy.posterior import policy_posterior


def whim(*things):
    return crc32(repr(things).encode()) / 2**32 * 4 - 2


def softmax(scores):
    return {move: exp(score) / sum(map(exp, scores.values())) for move, score in scores.items()}


def own_zones(view):
    viewers = view.game.layout.viewers
    return [zone for zone in viewers if view.seat in viewers[zone] and None not in viewers[zone]]


def by_hand(view):
    return softmax({move: whim(move, [view.cards(zone) for zone in own_zones(view)]) for move in view.moves()})


def by_memory(view):
    return softmax({move: whim(move, view.steps) for move in view.moves()})


class Linear:
    name = "a model of whims"

    def terms(self, view, moves):
        facts = [tk.holds(zone, card) for zone in own_zones(view) for card in view.game.layout.kinds(zone)]
        return {fact: [whim(move, str(fact)) for move in moves] for fact in [None, *facts]}

    def __call__(self, view):
        true = [row for fact, row in self.terms(view, view.moves()).items() if fact is None or fact.test(view.cards)]
        return softmax(dict(zip(view.moves(), map(sum, zip(*true, strict=True)), strict=True)))


POLICIES = [Linear(), by_hand, by_memory]


def weighed(view, policy, even_at=None):
    """Each history's probability, by the definition."""
    each = policies.profile(policy, view.game)

    @cache
    def ratio(before, move):
        if before.turn in (tk.CHANCE, view.seat) or len(before.history) + 1 == even_at:
            return 1
        return policies.odds(each[before.turn], before.view(before.turn))[move] * len(before.moves())

    found = {s: p * prod(ratio(t.before, t.move) for t in s.line()) for s, p in tk.belief(view).histories()}
    total = sum(found.values())
    return {state: p / total for state, p in found.items()}


def chance(worlds, zone, card):
    return sum(p for state, p in worlds.items() if card in state.cards(zone))


def inferred(view, policy, **options):
    each = policies.profile(policy, view.game)
    others = {seat: its for seat, its in enumerate(each) if its and seat != view.seat}
    return policy_posterior(view, tk.belief(view, **options).information_set.posterior, others)


def small_view(name, seed, last=11):
    states = playout(tk.small_game(name), seed)
    return states[min(last, len(states) - 2)].view(seed % 3)


def talent():
    """p1 and p2 answer in secret, and move afterwards."""
    deck = ["president", "talent", "criminal", "alien", "lady", "class", "library", "health", "homecoming"]
    hands = {0: ["president", "talent", "health"], 1: ["alien", "lady", "class"]}
    state = tk.game("embalming", players=3, deck=deck).deal(hands)
    for move in "play talent", "signal", "signal", "embalm lady":
        state = state.after(move)
    return state


@pytest.mark.parametrize("policy", POLICIES)
@pytest.mark.parametrize(
    ("name", "seed"), [(name, seed) for name in ("embalming", "jinrou", "baba") for seed in (0, 1)]
)
def test_a_listing_under_a_model_is_exact(name, seed, policy):
    view = small_view(name, seed)
    worlds, inference, belief = weighed(view, policy), inferred(view, policy), tk.belief(view, policy=policy)
    assert belief.exact
    assert inference.exact or policy is by_memory
    assert bool(inference.play.memories) == (policy is by_memory)
    for (zone, card, probability, status), even in zip(belief.cells(), tk.belief(view).cells(), strict=True):
        assert probability.exact
        assert probability == pytest.approx(chance(worlds, zone, card), abs=1e-9)
        assert status == even.status
    positions = Counter()
    for state, p in worlds.items():
        positions[tuple(state.zones.values())] += p
    assert belief.entropy() == pytest.approx(-sum(p * log2(p) for p in positions.values()), abs=1e-9)


@pytest.mark.parametrize("seed", range(*map(int, os.environ.get("TABLEKIT_SEEDS", "0 16").split())))
def test_random_games_under_a_model_equal_the_definition(seed):
    game = RandomGame(seed)
    for policy, state in zip([*POLICIES, by_memory], reversed(playout(game, seed) * 4), strict=False):
        view = state.view(Random(len(state.history) + seed).choice([*game.seats, None]))
        try:
            tk.belief(view).histories(500)
        except tk.OutOfReach:
            continue
        worlds, belief = weighed(view, policy), tk.belief(view, policy=policy)
        for zone, card, probability, _ in belief.cells():
            assert probability.exact
            assert probability == pytest.approx(chance(worlds, zone, card), abs=1e-9)


@pytest.mark.parametrize("policy", [by_hand, [None, None, by_memory], [by_hand, by_memory, Linear()]])
def test_secret_answers_are_weighed_and_remembered(policy):
    view = talent().after("suspect p0 library").view(2)
    worlds = weighed(view, policy)
    belief = tk.belief(view, "sample", policy, samples=1600)
    for zone, card, probability, _ in belief.cells():
        assert probability == pytest.approx(chance(worlds, zone, card), abs=0.03)
    signalled = sum(p for state, p in worlds.items() if state.history[2] == "signal")
    assert Counter(s.history[2] for s in belief.worlds(800))["signal"] / 800 == pytest.approx(signalled, abs=0.06)


@pytest.mark.parametrize("policy", POLICIES[:2])
def test_intervals_under_a_model_cover_the_exact_value(policy):
    covered = []
    for seed in range(4):
        view = playout(tk.game("jinrou"), seed)[14].view(seed)
        exact = [cell for cell in tk.belief(view, policy=policy).cells() if 0.01 < cell.probability < 0.99]
        for again in range(2):
            rough = tk.belief(view, "sample", policy, seed=again, samples=320)
            pairs = [(true, rough.probability(tk.holds(zone, card))) for zone, card, true, _ in exact]
            covered += [true.exact and p.low <= true <= p.high for true, p in pairs]
    assert len(covered) > 200
    assert sum(covered) / len(covered) >= 0.9


def test_greedy_is_read_at_full_size():
    game, greedy = tk.game("embalming"), tk.bot("greedy").policy
    line = list(policies.playout(game.start(), [lambda state, rng: policies.ask(greedy, state, rng)] * 4, Random(1)))
    state = line[len(line) * 3 // 4]
    even, read = (tk.belief(state.view(1), policy=policy, samples=3200) for policy in (None, greedy))

    def brier(belief):
        return sum((p - (card in state.cards(zone))) ** 2 for zone, card, p, _ in belief.cells())

    assert brier(read) < 0.9 * brier(even)
    assert max(p.high - p.low for _, _, p, _ in read.cells()) < 0.3
    assert all(world.view(1) == state.view(1) for world in read.worlds(5))


@pytest.mark.parametrize("policy", POLICIES)
def test_a_shift_is_what_the_move_adds_over_even_play(policy):
    view = small_view("jinrou", 1)
    belief = tk.belief(view, policy=policy)
    zone, card, now, _ = max(belief.cells(), key=lambda cell: cell.probability * (1 - cell.probability))
    changes = {step: now - chance(weighed(view, policy, step), zone, card) for step in range(1, len(view.steps) + 1)}
    largest = {step: change for step, change in changes.items() if abs(change) > 0.005}
    for fact in tk.holds(zone, card), tk.fact(lambda state: card in state.cards(zone)):
        found = belief.shifts(fact, most=20)
        assert {shift.step: shift.change for shift in found} == pytest.approx(largest)
        assert found[0].change.exact
        assert abs(found[0].change) == pytest.approx(max(map(abs, changes.values())))
    assert tk.belief(view).shifts(tk.holds(zone, card)) == []


def test_a_policy_that_swallows_errors_is_still_shown_real_views():
    def careless(view):
        try:
            return by_memory(view)
        except Exception:
            return view.moves()[0]

    view = small_view("jinrou", 0)
    assert tk.belief(view, policy=careless).cells() == tk.belief(view, policy=by_memory).cells()


def test_a_view_that_a_policy_keeps_is_one_that_can_be():
    kept, view = [], small_view("embalming", 0, last=5)
    tk.belief(view, policy=lambda seen: kept.append(seen) or by_hand(seen))
    assert kept
    for seen in kept[:: len(kept) // 4 + 1]:
        real = tk.belief(pickle.loads(pickle.dumps(seen))).worlds(1)[0].view(seen.seat)
        assert real == seen
        assert by_hand(real) == by_hand(seen)


def test_a_belief_names_its_model():
    view = small_view("embalming", 0, last=2)
    names = [tk.belief(view, policy=p).model for p in (None, Linear(), tk.bot("greedy").policy, {1: by_hand})]
    for name, words in zip(
        names, ["evenly", "a model of whims", "the greedy bot", "p1 follows the policy by_hand"], strict=True
    ):
        assert words in name


def test_avalon_is_exact_and_asks_once_for_each_view():
    asked = []

    def policy(view):
        asked.append(view)
        return by_memory(view)

    game = tk.game("avalon", players=5)
    view = next(s for s in playout(game, 1) if s.board["quests"] and len(s.waiting) == 2).view(None)
    belief = tk.belief(view, policy=policy)
    assert belief.exact
    assert len(asked) <= len(set(asked)) + 1
    worlds = weighed(view, by_memory)
    for zone, card, probability, _ in belief.cells():
        assert probability == pytest.approx(chance(worlds, zone, card), abs=1e-9)
    assert all(world in worlds for world in belief.worlds(5))
