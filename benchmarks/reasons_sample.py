"""Writes reasons taken at random, each with its rules card and its table in text, for a reader to retell.

Run it as `python benchmarks/reasons_sample.py FOLDER`. The reasons are of things that a seat has to work out.
"""

from argparse import ArgumentParser
from pathlib import Path
from random import Random

from reasons import NAMES, random_views

import tablekit as tk
from tablekit.core.narration import names
from tablekit.core.seating import named
from tablekit.language.wording import wording

# A game, its players, and how many of the forty it gives.
SHARES = [("embalming", 4, 8), ("jinrou", 5, 8), ("baba", 4, 8), ("avalon", 5, 5), ("cluedo", 3, 5)]
SHARES += [("muddy-children", 3, 2), ("cheryl", 2, 2), ("russian-cards", 3, 2)]
LONGEST_GAME = 60
QUESTIONS = """\
Each numbered file holds a game as one player has seen it, and the reason that the program gave for what that player
knows. The rules are in the file named at its top. For each of the reasons:

1. Retell it in your own words, in a sentence or two, as you would across the table.
2. Say whether you could follow it: yes, partly or no. If not, quote the words that lost you.
3. Say whether any sentence in it is false, or any step doesn't follow from what it says and cites.
"""


def random_whys(game, rng):
    """Half of them say that a card is somewhere, where the view has such a card, and half that it isn't."""
    for view in random_views(game, rng, LONGEST_GAME):
        belief = tk.belief(view, samples=400)
        cells = [cell for cell in belief.cells() if "?" in view.cards(cell.zone)]
        status = rng.choice(["certain", "impossible"])
        if chosen := [cell for cell in cells if cell.status == status]:
            cell = rng.choice(chosen)
            yield belief.why(tk.holds(cell.zone, cell.card), NAMES[: game.players])


def table_in_text(view):
    game = view.game
    log = [f"{number}. {' '.join(game.tell(step))}" for number, step in enumerate(view.steps, 1)]
    zones = [zone for zone in game.layout.zones if view.size(zone)]
    table = [f"- {wording(game).place(zone)}: {names(game, view.cards(zone))}" for zone in zones]
    return "\n".join(["The steps so far:", *log, "", "The table now (unnamed cards are face down):", *table])


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    rng = Random(args.seed)
    files = {"QUESTIONS.txt": QUESTIONS}
    number = 0
    for name, players, share in SHARES:
        game = tk.game(name, players=players)
        files[f"rules-{name}.txt"] = named(str(tk.rules_card(game)), NAMES)
        for _, why in zip(range(share), random_whys(game, rng), strict=False):
            number += 1
            who = "a spectator" if why.view.seat is None else NAMES[why.view.seat]
            heading = f"{game.title} (rules-{name}.txt), with {', '.join(why.names)}, as {who} sees it"
            table = named(table_in_text(why.view), NAMES)
            files[f"{number:02}.txt"] = f"{heading}\n\n{table}\n\nThe reason:\n{why}\n"
    for name, text in files.items():
        (args.folder / name).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
