"""Small games in extensive form, made at random and written as .efg files."""

from fractions import Fraction
from random import Random

import tablekit as tk


def random_tree(seed, folder, *, hidden=0.5, depth=4, payoffs=range(-9, 10)):
    """Each seat misses each move of the others with probability `hidden`, and forgets nothing."""
    rng = Random(seed)
    players = rng.choice([2, 2, 3])
    sets = {}
    lines = []

    def grow(seen, left):
        if not left or (left < depth - 1 and rng.random() < 0.25):
            lines.append(f't "" {len(lines) + 1} "" {{ {" ".join(str(rng.choice(payoffs)) for _ in seen)} }}')
            return
        mover = rng.choice([None, *range(players), *range(players)])
        if mover is None:
            p = Fraction(rng.randint(1, 4), 5)
            moves = ["a", "b"]
            lines.append(f'c "" {len(lines) + 1} "" {{ "a" {p} "b" {1 - p} }} 0')
        else:
            if (mover, seen[mover]) not in sets:
                sets[mover, seen[mover]] = len(sets) + 1, ["a", "b", "c"][: rng.choice([2, 2, 2, 3])]
            number, moves = sets[mover, seen[mover]]
            lines.append(f'p "" {mover + 1} {number} "" {{ {quoted(moves)} }} 0')
        sees = [seat == mover or rng.random() >= hidden for seat in range(players)]
        for move in moves:
            grow([(*past, (mover, move)) if saw else past for past, saw in zip(seen, sees, strict=True)], left - 1)

    grow([()] * players, depth)
    return written(lines, players, folder / f"{seed}.efg")


def random_signalling_game(seed, folder):
    """Two types, two or three signals and two or three answers."""
    rng = Random(seed)
    signals = ["x", "y", "z"][: rng.choice([2, 2, 3])]
    answers = ["a", "b", "c"][: rng.choice([2, 3])]
    prior = Fraction(rng.randint(1, 9), 10)
    lines = [f'c "" 1 "" {{ "high" {prior} "low" {1 - prior} }} 0']
    for kind in 1, 2:
        lines.append(f'p "" 1 {kind} "" {{ {quoted(signals)} }} 0')
        for signal in range(len(signals)):
            lines.append(f'p "" 2 {signal + 1} "" {{ {quoted(answers)} }} 0')
            for _ in answers:
                lines.append(f't "" {len(lines)} "" {{ {rng.randint(0, 4)} {rng.randint(0, 4)} }}')
    return written(lines, 2, folder / f"{seed}.efg")


def quoted(words):
    return " ".join(f'"{word}"' for word in words)


def written(lines, players, path):
    path.write_text("\n".join([f'EFG 2 R "" {{ {quoted("ABC"[:players])} }}', *lines]), encoding="utf-8")
    return tk.read_efg(path)
