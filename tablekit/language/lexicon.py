"""The words of a query in the one form that its grammar knows, and the phrases that a game adds to it."""

import re
from collections.abc import Iterator, Sequence

from tablekit.core.cardgame import CardGame
from tablekit.core.facts import Fact
from tablekit.language.tenses import PLURAL_VERBS
from tablekit.language.vocabulary import Phrases, Vocabulary, Words, words_of
from tablekit.language.wording import denied, wording

SPELT_OUT = {
    **{f"{verb}n't": f"{verb} not" for verb in ("does", "do", "did", "is", "are", "has", "have", "would", "was")},
    "can't": "can not",
    "cannot": "can not",
    "won't": "will not",
    "i'm": "i am",
    "i've": "i have",
    "everybody": "everyone",
    "somebody": "someone",
    "anyone": "someone",
    "anybody": "someone",
}
SINGULAR_VERBS = {several: one for one, several in PLURAL_VERBS.items()} | {"am": "is", "contain": "contains"}
PAST = {"had": "has", "held": "holds", "got": "has", "was": "is", "were": "is", "knew": "knows", "did": "does"}


def spelt_out(text: str) -> Words:
    """The words of a query, with no contractions."""
    spelt = " ".join(SPELT_OUT.get(word, word) for word in words_of(text.rstrip(" ?？!")))
    return tuple(re.sub(r"\b(it|there) 's ", r"\1 is ", spelt.replace(" 's got ", " has got ")).split())


def in_the_present(words: Words) -> Words:
    """A story told wholly in the past, "Ann knew that Ben had it", is about one moment. "Ben had it" may not be."""
    is_story = "knew" in words or ("did" in words and "know" in words)
    if not is_story or {"knows", "holds", "has", "is", "are", "does"}.intersection(words):
        return words
    return tuple(PAST.get(word, word) for word in words)


def singular(words: Words) -> Words:
    """The words with each verb as it is after "she", so that the grammar needs only that form."""
    return tuple(SINGULAR_VERBS.get(word, word) for word in words)


class Lexicon:
    """The names and phrases of one game at one table."""

    def __init__(self, game: CardGame, names: Sequence[str], me: int | None) -> None:
        self.game = game
        self.wording = wording(game)
        self.vocabulary = Vocabulary(game, names, me)
        stated = {" ".join(singular(spelt_out(text))): fact for text, fact in self._phrasings()}
        by_seat: dict[Words, dict[int | None, Fact]] = {}
        for text, fact in stated.items():
            if found := re.fullmatch(r"p(\d+) (.+)", text):
                by_seat.setdefault(tuple(found[2].split()), {})[int(found[1])] = fact
        self.facts = self.vocabulary.with_names(stated)
        """The game's own facts, whole."""
        self.predicates = Phrases(by_seat)
        """What those facts say of a seat, such as "is evil"."""

    def _phrasings(self) -> Iterator[tuple[str, Fact]]:
        """Each of the game's facts as it may be said or denied. The game's own words come last, so they prevail."""
        facts = self.game.facts()
        for text, fact in facts.items():
            bare = text.removesuffix(" now")
            present = re.sub(r"would (\w+)", lambda verb: "is" if verb[1] == "be" else f"{verb[1]}s", bare)
            for form in text, self.wording.printed(text), bare, bare.replace("would", "will"), present:
                yield form, fact
                if denial := denied(form):
                    yield denial, ~fact
            if re.search(r"would (?!be\b)", bare):
                yield bare.replace("would ", ""), fact  # after "does"
                yield bare.replace("would", "does not"), ~fact
        yield from facts.items()
