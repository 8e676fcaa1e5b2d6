"""What a game tells the table to draw besides its cards.

A game's `scene` method turns its board into a `Scene`. All of it is optional: a game that gives none still gets a
table with its seats and zones. Texts may name seats as ``p0``, ``p1`` and so on, and screens put the players' names in.
Icons are named as in Font Awesome Free, and colours as in CSS.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple


class Badge(NamedTuple):
    """A short note beside a seat's name.

    Parameters
    ----------
    text : str
        What it says. On a crowded table a badge with an icon or dots shows its text only on hover or tap.
    icon : str, optional
        The name of an icon.
    dots : tuple of int, optional
        How many dots are filled, and how many there are.

    Examples
    --------
    >>> from tablekit.toolkit import Badge
    >>> Badge("2 lives of 3", dots=(2, 3)).dots
    (2, 3)
    """

    text: str
    icon: str = ""
    dots: tuple[int, int] | None = None


class Token(NamedTuple):
    """A round counter on a track, such as a chip or a quest.

    Parameters
    ----------
    text : str
        What it stands for, in full. It shows on hover or tap, and a screen reader says it.
    figure, icon : str, optional
        A letter or two, or an icon, for its face.
    colour : str, optional
        Its colour. A token without one is an empty place.
    seats : tuple of int, optional
        The seats that took part in it, whose discs are drawn under it.

    Examples
    --------
    >>> from tablekit.toolkit import Token, Track
    >>> len(Track("Pot", [Token("a chip", colour="red")] * 3).cards)
    3
    """

    text: str
    figure: str = ""
    icon: str = ""
    colour: str = ""
    seats: tuple[int, ...] = ()


class Track(NamedTuple):
    """A row of face-up cards or of tokens, outside the zones.

    Parameters
    ----------
    label : str
        Its heading.
    cards : sequence of str or Token
        What lies in it.
    marker : int, optional
        The place that has been reached, counting from 1. The cards up to it are dimmed, and the next is lit.
    name : str, optional
        A word by which `Scene.endings` can point at it.

    Examples
    --------
    >>> from tablekit.toolkit import Track
    >>> Track("Project", ["blue", "green", "blue"], marker=2).marker
    2
    """

    label: str
    cards: Sequence[str | Token]
    marker: int | None = None
    name: str = ""


class ZoneSum(NamedTuple):
    """A sum to show with a zone. It counts only the cards that whoever is looking knows.

    Parameters
    ----------
    values : mapping
        What each card is worth.
    unit : str
        The word after the sum.
    target : int, optional
        The sum to reach, which is drawn as a gauge.

    Examples
    --------
    >>> from tablekit.toolkit import Scene, ZoneSum
    >>> Scene(sums={"trick": ZoneSum({"ace": 11, "king": 4}, "points", target=61)}).sums["trick"].target
    61
    """

    values: Mapping[str, int]
    unit: str
    target: int | None = None


class Scene(NamedTuple):
    """What a drawing of the table shows besides the zones.

    Parameters
    ----------
    status : str
        One line at the top of the table.
    badges : mapping
        For a seat, its badges, each a `Badge` or a text.
    tracks : sequence of Track
        Rows of cards or tokens in the middle.
    sums : mapping
        For a zone, its `ZoneSum`.
    team : collection of int
        The seats to frame, as those who act together now.
    finished : collection of int
        The seats to dim, as those who take no more turns.
    endings : mapping
        For the name of an ending, the zones and tracks that decide it, which are lit at the end. In a zone's name,
        ``*`` stands for each winner.
    legend : str
        A sentence or two on how to read this game's table. It stands at the table's foot, where there is room.

    Examples
    --------
    >>> from tablekit.toolkit import Badge, Scene
    >>> Scene("Round 2", badges={0: [Badge("dealer", "crown")]}, finished=[1]).status
    'Round 2'
    """

    status: str = ""
    badges: Mapping[int, Sequence[str | Badge]] = {}
    tracks: Sequence[Track] = ()
    sums: Mapping[str, ZoneSum] = {}
    team: Collection[int] = ()
    finished: Collection[int] = ()
    endings: Mapping[str, Sequence[str]] = {}
    legend: str = ""


def pot(chips: int) -> Track:
    """A track with a token for each chip in a pot.

    Parameters
    ----------
    chips : int
        How many chips it holds.

    Returns
    -------
    Track

    Examples
    --------
    >>> from tablekit.toolkit import pot
    >>> pot(3).label
    'Pot: 3 chips'
    """
    label = f"Pot: {chips} {'chip' if chips == 1 else 'chips'}"
    return Track(label, [Token(label, colour="red")] * chips, name="pot")
