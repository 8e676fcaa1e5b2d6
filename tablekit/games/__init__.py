"""The games that come with tablekit, by name. No other room asks which game it has.

Each is written with `tablekit.toolkit`, as a user's own game is. Start with `classics/kuhn.py`, and then
`embalming/rules.py`. A larger game has a folder, with its options in `settings`, its play in `rules`, and what the
screens say of it in `words`. To add a game, write its class and list it here.
"""

from importlib import import_module
from inspect import signature
from typing import Any

from tablekit.core.cardgame import CardGame
from tablekit.core.errors import unknown

_GAMES = {
    "embalming": "embalming.rules:Embalming",
    "jinrou": "jinrou.rules:Jinrou",
    "baba": "baba.rules:Baba",
    "kuhn": "classics.kuhn:Kuhn",
    "leduc": "classics.leduc:Leduc",
    "monty-hall": "classics.monty_hall:MontyHall",
    "muddy-children": "classics.muddy_children:MuddyChildren",
    "entry": "classics.entry:EntryGame",
    "beer-quiche": "classics.beer_quiche:BeerQuiche",
    "job-market": "classics.job_market:JobMarket",
    "cluedo": "classics.cluedo:Cluedo",
    "cheryl": "classics.cheryl:Cheryl",
    "russian-cards": "classics.russian_cards:RussianCards",
    "avalon": "avalon.rules:Avalon",
}
_SMALL: dict[str, dict[str, Any]] = {
    "embalming": {"deck": ["alien", "criminal", "president", "talent", "lady", "homecoming"], "target": 2},
    "jinrou": {
        "roles": ["employee", "lazy", "secretary"],
        "hands": {
            "employee": ["blue"] * 7 + ["romance"],
            "lazy": ["green"] * 8,
            "secretary": ["yellow"] * 7 + ["romance"],
        },
        "project_length": 3,
    },
    "baba": {
        "ranks": ["a", "2", "3"],
        "items": ["suke-suke", "uou-saou", "shugo-tenshi"],
        "items_each": 1,
        "min_hand": 2,
        "rush_below": 2,
    },
    "cluedo": {"suspects": 2, "weapons": 2, "rooms": 2, "turns": 2},
}


def list_games() -> list[str]:
    """The names of the games that come with tablekit.

    Returns
    -------
    list of str
        Each is a name that `game` takes.

    Examples
    --------
    >>> tk.list_games()[:3]
    ['embalming', 'jinrou', 'baba']
    """
    return list(_GAMES)


def game(name: str, /, **options: Any) -> CardGame:
    """One of the games that come with tablekit.

    Parameters
    ----------
    name : str
        One of `list_games()`.
    **options
        `players`, and the game's own options. Its `rules_card` describes them.

    Returns
    -------
    CardGame

    Examples
    --------
    >>> tk.game("embalming", players=5, chaos=True).players
    5
    """
    if not isinstance(name, str) or name not in _GAMES:
        raise ValueError(unknown("game", name, _GAMES))
    module, _, rules = _GAMES[name].partition(":")
    make = getattr(import_module(f"{__name__}.{module}"), rules)
    known = signature(make).parameters
    for option in options:
        if option not in known:
            raise ValueError(f"{name}: {unknown('option', option, known)}")
    made: CardGame = make(**options)
    return made


def small_game(name: str) -> CardGame:
    """A version of a game that is small enough to draw and solve whole, with under 50,000 positions.

    Parameters
    ----------
    name : str
        One of `list_games()`.

    Returns
    -------
    CardGame
        A published game cut down for three seats by its options, or a classic as it is.

    Examples
    --------
    >>> len(tk.small_game("embalming").options["deck"])
    6
    """
    return game(name, players=3, **_SMALL[name]) if isinstance(name, str) and name in _SMALL else game(name)
