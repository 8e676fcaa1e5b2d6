"""Remake the models that come with tablekit.

    python scripts/train_bots.py embalming jinrou baba avalon
    python scripts/train_bots.py --people games.jsonl.gz

Each bot is one call of `tk.train`, which pays it for winning and for nothing else. The model of people's play in Avalon
is one call of `tk.fit`, on games in the form that `real_avalon.py` reads.
"""

import argparse
from dataclasses import replace

import tablekit as tk
from tablekit.bots.trained import TRAINED, WEIGHTS


def tables(name, *players):
    return [tk.game(name, players=number) for number in players]


def embalming():
    return tk.train(tables("embalming", 4, 5, 4, 3, 4, 6, 4), budget=800_000)


def jinrou():
    return tk.train(tables("jinrou", 5, 6, 5, 7, 5), budget=600_000)


def baba():
    return tk.train(tables("baba", 4, 3, 4, 5, 4, 6), budget=1_500_000)


def avalon():
    games = tables("avalon", 5, 6, 5, 7, 5)
    games.append(tk.game("avalon", roles=["merlin", "percival", "servant", "morgana", "assassin"]))
    return tk.train(games, budget=600_000, company=["random", TRAINED])


RECIPES = {recipe.__name__: recipe for recipe in (embalming, jinrou, baba, avalon)}


def people(path):
    from real_avalon import records

    # Large tables have hundreds of teams to choose from, so a third of their games is plenty.
    kept = [(game, moves) for n, (game, moves, _) in enumerate(records(path)) if game.players < 7 or n % 3 == 0]
    model = tk.fit(tk.Replay.from_moves(game, moves) for game, moves in kept)
    credit = "that people played on avalongame.online, from the public collection WhoaWhoa/avalonlogs"
    return replace(model, source=f"It learned from {len(kept):,} games {credit}.")


def keep(model, stem):
    model = replace(model, name=TRAINED.name)
    print(model, f"Wrote {model.save(WEIGHTS / f'{stem}.json')}", sep="\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("games", nargs="*", help=", ".join(RECIPES))
    parser.add_argument("--people", metavar="FILE")
    args = parser.parse_args()
    for name in args.games:
        keep(RECIPES[name](), name)
    if args.people:
        keep(people(args.people), "avalon-people")


if __name__ == "__main__":
    main()
