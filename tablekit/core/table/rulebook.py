"""What the table needs to know of a game: its zones, its cards and its words. `CardGame` adds the means to play it."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, Protocol

from tablekit.core.errors import RulesError, unknown
from tablekit.core.facts import Fact
from tablekit.core.protocol import Game
from tablekit.core.scene import Scene
from tablekit.core.table.layout import Card, Layout, Zone


class KnowledgeOracle(Protocol):
    """Answers the rules when they ask what the seats know. `epistemic.reasoning` has the one that does."""

    used: bool

    def simplified(self, fact: Fact, at_start: bool = False) -> Fact: ...

    def truths(self, facts: tuple[Fact, ...], work: Any) -> list[bool]: ...


class Rulebook(Game):
    """The parts of a card game that its author writes."""

    faces: Mapping[str, Card] = {}
    """How each card is shown."""
    phrases: Mapping[str, str] = {}
    """A sentence for each verb. `{mover}` is the seat, `{0}`, `{1}`… the move's words and `{cards}` all of them."""
    prompts: Mapping[str, str] = {}
    """For a verb, what a seat is asked when that verb comes first among its moves."""
    effects: Mapping[str, str] = {}
    """For a verb or a whole move, what it will do."""
    warnings: Mapping[str, str] = {}
    """For a verb or a whole move that can end the mover's game, what to say before asking whether they mean it."""
    refusals: Mapping[str, str] = {}
    """For a verb, why a move with it may not be on offer."""
    natural_questions: Sequence[str] = ()
    """The cards or zones that players most want to know about, as `Belief.split` takes them. Pictures use the first."""
    synonyms: Mapping[str, Sequence[str]] = {}
    """For a verb or a whole move, other sentences that people type for it, written as `phrases` are."""
    ending_rules: Mapping[str, str] = {}
    """For the name of an ending, the rule that brings it about, as a clause. A review quotes it in its reasons."""
    unspoken: Collection[str] = ()
    """Moves that people don't write down, such as a pass. A record may leave one out, but not a seat's two in a row."""

    @abstractmethod
    def zones(self) -> Iterable[Zone]:
        """The places for cards, with the cards that start there.

        Returns
        -------
        iterable of Zone

        Examples
        --------
        >>> [zone.name for zone in tk.game("avalon").zones()]
        ['deck', 'role:*']
        """

    @abstractmethod
    def rules(self, t: Any) -> Any:
        """The game from its start. `CardGame.rules` says how it is written."""

    @property
    @abstractmethod
    def reasoning(self) -> KnowledgeOracle:
        """What answers the rules' questions about knowledge."""

    def facts(self) -> Mapping[str, Fact]:
        """The game's own facts, which a query may name.

        Returns
        -------
        mapping of str to Fact
            Each fact, by the words that a query uses for it.

        Examples
        --------
        >>> "p1 is evil" in tk.game("avalon").facts()
        True
        """
        return {}

    def scene(self, board: Mapping[str, Any]) -> Scene:
        """What a picture of the table shows besides the cards.

        Parameters
        ----------
        board : mapping
            The `board` of a state or a view.

        Returns
        -------
        Scene
            By default, a line that lists the board's values.

        Examples
        --------
        >>> game = tk.game("embalming", chaos=True)
        >>> game.scene(game.deal().board).status
        'Chaos mode'
        """
        return Scene(", ".join(f"{name}: {value}" for name, value in board.items()))

    def read_count(self, board: Mapping[str, Any], text: str) -> tuple[str, range] | None:
        """Read a line of a record that gives only the result of sealed choices which are counted.

        Parameters
        ----------
        board : mapping
            The board before the choices.
        text : str
            The line.

        Returns
        -------
        (str, range) or None
            A move and how many seats may have made it, or None if the line gives no such result.

        Examples
        --------
        >>> tk.game("avalon").read_count({"quests": (), "team": (0, 1)}, "Quest fails")
        ('quest fail', range(1, 3))
        """
        return None

    def is_count_enough(self, board: Mapping[str, Any], counts: Mapping[str, int]) -> bool:
        """Can the rules go on from a record that gives only some of the sealed choices which were counted?

        Parameters
        ----------
        board : mapping
            The board before the choices.
        counts : mapping
            How many seats made each move, with the unknown ones under "?". If this is enough, the rules get it too.

        Returns
        -------
        bool
            By default False, so that a record must give the whole count.

        Examples
        --------
        >>> tk.game("avalon").is_count_enough({"quests": ()}, {"quest fail": 1, "?": 1})
        True
        """
        return False

    def card(self, card: str) -> Card:
        """A card's face.

        Parameters
        ----------
        card : str
            The card as a move writes it.

        Returns
        -------
        Card
            Its entry in `faces`, or else a plain face with its name.

        Examples
        --------
        >>> tk.game("cluedo").card("plum").name
        'Professor Plum'
        """
        return self.faces.get(card) or Card(card.replace("-", " ").capitalize())

    def having(self, **attributes: str | int) -> tuple[str, ...]:
        """The cards with some attributes, for use with `count`.

        Parameters
        ----------
        **attributes : str or int
            The value that each attribute must have.

        Returns
        -------
        tuple of str

        Examples
        --------
        >>> tk.game("avalon").having(side="good")
        ('merlin', 'servant')
        """
        columns = [(self.values_of(name), value) for name, value in attributes.items()]
        return tuple(card for card in self.layout.copies if all(of.get(card) == value for of, value in columns))

    def values_of(self, attribute: str) -> dict[str, Any]:
        """Each card's value of an attribute. Where the values are numbers, `count` adds them up.

        Parameters
        ----------
        attribute : str
            The attribute's name.

        Returns
        -------
        dict
            The value of each card that has the attribute.

        Examples
        --------
        >>> tk.game("avalon").values_of("side")["minion"]
        'evil'
        """
        faces = {card: self.faces[card].attributes for card in self.layout.copies if card in self.faces}
        values = {card: its[attribute] for card, its in faces.items() if attribute in its}
        if not values:
            raise RulesError(unknown("attribute", attribute, {name: None for its in faces.values() for name in its}))
        return values

    @cached_property
    def layout(self) -> Layout:
        """The zones, with one for each seat where a name has a `*`."""
        return Layout(self.zones(), self.players)

    @property
    def history_matters(self) -> bool:
        return self.reasoning.used

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "layout"}
