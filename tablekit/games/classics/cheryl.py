"""Cheryl's birthday, a puzzle from a Singapore olympiad of 2015. Each statement is an offer about knowledge."""

import re
from collections.abc import Sequence

from tablekit.toolkit import (
    Card,
    CardGame,
    Fact,
    Offer,
    Rule,
    Table,
    TableView,
    Zone,
    holds,
    knows,
    knows_which,
    seat_list,
    whole,
)

ALBERT = 0
BERNARD = 1
DATES = (
    "may-15",
    "may-16",
    "may-19",
    "june-17",
    "june-18",
    "july-14",
    "july-16",
    "august-14",
    "august-15",
    "august-17",
)


class Cheryl(CardGame):
    """Cheryl's birthday is one of the `dates`, by default the puzzle's ten, such as `may-15`. She tells Albert, p0,
    its month, and Bernard, p1, its day. Albert, Bernard and Albert again each say what is true: `know` if he knows the
    date, else `unsure`. But at first Albert says `neither` if he is unsure and knows that Bernard is too. Whoever ends
    by saying `know` wins. The puzzle asks a spectator for the date after `neither`, `know`, `know`.
    """

    name = "cheryl"
    title = "Cheryl's birthday"
    phrases = {
        "card": "Cheryl's birthday is drawn: {cards}",
        "know": "{mover} says “I know the date”",
        "unsure": "{mover} says “I don't know the date”",
        "neither": "{mover} says “I don't know the date, and I know that you don't”",
    }
    prompts = {
        "know": "Only one date fits what you were told and have heard: say that you know.",
        "unsure": "Several dates fit what you were told and have heard: say that you are unsure.",
        "neither": "Several dates fit your month, and none has a day of its own: say that neither of you knows.",
    }

    def __init__(self, players: int = 2, *, dates: Sequence[str] = DATES) -> None:
        if not isinstance(dates, list | tuple) or not all(re.fullmatch(r"[a-z]+-\d+", str(date)) for date in dates):
            raise ValueError(f"dates must be a list of dates written as 'may-15', not {dates!r}")
        if not dates or len(set(dates)) < len(dates):
            raise ValueError("dates must hold at least one date, and none twice")
        self.faces = {
            f"{month}-{day}": Card(f"{month.title()} {day}", attributes={"month": month, "day": int(day)}, proper=True)
            for month, day in (date.split("-") for date in dates)
        }
        super().__init__(whole("players", players, 2, 2), dates=list(dates))

    def zones(self) -> list[Zone]:
        return [Zone("dates", list(self.faces), label="other dates"), Zone("birthday")]

    def rules(self, t: Table) -> Rule:
        yield t.draw("dates", "birthday")
        t.show("birthday", ALBERT, attribute="month")
        t.show("birthday", BERNARD, attribute="day")
        albert = self.knows_date(ALBERT)
        bernard = self.knows_date(BERNARD)
        neither = ~albert & knows(ALBERT, ~bernard)
        first = Offer("neither", when=neither), Offer("know", when=albert), Offer("unsure", when=~albert & ~neither)
        yield t.choose(ALBERT, *first)
        sure = []
        for seat, he_knows in (BERNARD, bernard), (ALBERT, albert):
            if (yield t.choose(seat, Offer("know", when=he_knows), Offer("unsure", when=~he_knows))) == ("know",):
                sure.append(seat)
        ending = ("neither knows", "one knows", "both know")[len(sure)]
        return t.win(sure, ending, f"Sure of the date: {seat_list(sorted(sure))}.")

    def knows_date(self, seat: int) -> Fact:
        return knows_which(seat, "birthday", self.faces)

    def aim(self, view: TableView) -> str:
        told = [event.cards for step in view.steps[:1] for event in step.events]
        clue = "".join(f" You know its {attribute}: {value.title()}." for attribute, value in told)
        return f"Work out Cheryl's birthday, one of {', '.join(face.name for face in self.faces.values())}.{clue}"

    def facts(self) -> dict[str, Fact]:
        facts = {f"the birthday is {date}": holds("birthday", date) for date in self.faces}
        facts |= {f"p{seat} knows the date": self.knows_date(seat) for seat in self.seats}
        return {text: fact.named(text) for text, fact in facts.items()}
