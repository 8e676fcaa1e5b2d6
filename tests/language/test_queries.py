from random import Random

import pytest

import tablekit as tk

RUSSIAN, AVALON = tk.game("russian-cards"), tk.game("avalon")
EMBALMING, BABA, JINROU = tk.game("embalming"), tk.game("baba"), tk.game("jinrou")
CLUEDO = tk.game("cluedo")
NAMES = ["Mary Ann", "No", "さくら", "007"]
GUILTY = tk.holds("hand:p2", "criminal")


@pytest.mark.parametrize(
    ("game", "text", "fact"),
    [
        (EMBALMING, "p1 knows p2 holds criminal", tk.knows(1, GUILTY)),
        (EMBALMING, "No knows that さくら has the Criminal?", tk.knows(1, GUILTY)),
        (EMBALMING, "ｐ１ doesn’t know whether hand:p2 holds criminal", ~tk.knows_whether(1, GUILTY)),
        (EMBALMING, "Mary Ann's hand holds Class Committee", tk.holds("hand:p0", "class")),
        (EMBALMING, "007 holds at least 2 lady", tk.count("hand:p3", "lady") >= 2),
        (EMBALMING, "suspicion:No holds no alien", tk.count("suspicion:p1", "alien") == 0),
        (EMBALMING, "embalming card 2 is alien", tk.holds("embalming", "alien", place=2)),
        (EMBALMING, "embalming#2 is not alien", ~tk.holds("embalming", "alien", place=2)),
        (EMBALMING, "it is common knowledge that p2 holds criminal", tk.common(GUILTY)),
        (EMBALMING, "everyone knows not p2 holds criminal", tk.everyone_knows(~GUILTY)),
        (EMBALMING, "p1 knows p2 holds criminal and p2 holds criminal", tk.knows(1, GUILTY) & GUILTY),
        (EMBALMING, "p1 knows (p2 holds criminal or p2 holds criminal)", tk.knows(1, GUILTY | GUILTY)),
        (EMBALMING, "The embalming would succeed now", EMBALMING.facts()["the embalming would succeed now"]),
        (BABA, "p1 holds 7", tk.holds("hand:p1", "7")),
        (BABA, "p1 holds a", tk.holds("hand:p1", "a")),
        (BABA, "p1 holds a 7", tk.holds("hand:p1", "7")),
        (BABA, "discards holds exactly 2 7", tk.count("discards", "7") == 2),
        (BABA, "p1 holds Rinne Tenshou", tk.holds("items:p1", "rinne-tensei")),
        (JINROU, "p3 is the Lazy bone", tk.holds("role:p3", "lazy")),
        (JINROU, "p3 holds blue-x2", tk.holds("hand:p3", "blue-x2")),
        (JINROU, "No is on the diligent team", JINROU.facts()["p1 is on the diligent team"]),
    ],
)
def test_text_reads_as_the_fact(game, text, fact):
    assert tk.query(text, game, NAMES) == fact


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("p2 holds crimnal", "did you mean 'Criminal'"),
        ("p2 hlds criminal", "did you mean 'holds'"),
        ("p9 holds criminal", "expected a player"),
        ("p1 knows", "ends too soon"),
        ("(p2 holds criminal", "expected '\\)'"),
        ("__import__('os')", "expected a player"),
        ("not " * 100 + "p2 holds criminal", "may nest"),
    ],
)
def test_a_bad_query_says_what_was_expected(text, message):
    with pytest.raises(ValueError, match=message):
        tk.query(text, EMBALMING)


def test_any_jumble_of_words_gives_a_fact_or_a_value_error():
    words = "p1 p2 No knows whether where is holds not and or ( ) a 2 0 # criminal embalming common no at least"
    sentence = "p1 holds criminal and embalming card 1 is alien"
    rng, facts = Random(0), 0
    for _ in range(300):
        text = sentence.split()
        text[rng.randrange(len(text))] = rng.choice(words.split())
        try:
            facts += isinstance(tk.query(" ".join(text[: rng.randrange(12)]), EMBALMING, NAMES), tk.Fact)
        except ValueError:
            continue
    assert facts > 10


TABLE = ["Aki", "Ben", "Chie", "Dan", "Emi"]


def read(text, game=EMBALMING, **options):
    return tk.query(text, game, TABLE[: game.players], **options)


@pytest.mark.parametrize(
    ("game", "typed", "plain"),
    [
        (EMBALMING, "Ben holds no Criminal or Alien", "not (p1 holds criminal or p1 holds alien)"),
        (EMBALMING, "Ben has no Lady, Alien or Criminal", "not (p1 holds lady or p1 holds alien or p1 holds criminal)"),
        (EMBALMING, "Ben holds no Lady but the Alien", "p1 holds exactly 0 lady and p1 holds alien"),
        (EMBALMING, "Ben does not hold both the Alien and a Lady", "not (p1 holds alien and p1 holds lady)"),
        (EMBALMING, "neither Aki nor Ben has the Alien", "not (p0 holds alien or p1 holds alien)"),
        (EMBALMING, "Aki and Ben each hold one Lady", "p0 holds exactly 1 lady and p1 holds exactly 1 lady"),
        (EMBALMING, "Aki or Ben knows Dan has the Alien", "p0 knows p3 holds alien or p1 knows p3 holds alien"),
        (EMBALMING, "the embalming succeeds", "the embalming would succeed now"),
        (EMBALMING, "Does the embalming succeed?", "the embalming would succeed now"),
        (EMBALMING, "the embalming won't succeed", "not the embalming would succeed now"),
        (EMBALMING, "Would Ben be imprisoned?", "p1 would be imprisoned now"),
        (RUSSIAN, "Aki holds 0, 1 and 2", "p0 holds 0 and p0 holds 1 and p0 holds 2"),
        (RUSSIAN, "Aki holds 0, 1, or 2", "p0 holds 0 or p0 holds 1 or p0 holds 2"),
        (BABA, "Ben has one six", "p1 holds exactly 1 6"),
        (BABA, "Ben has 2 7s", "p1 holds exactly 2 7"),
        (BABA, "Ben can't block", "not p1 can block"),
        (AVALON, "Aki and Ben are evil", "p0 is evil and p1 is evil"),
        (AVALON, "Is Ben not evil?", "p1 is good"),
        (AVALON, "Ben is good but not Merlin", "p1 is good and not p1 is merlin"),
        (AVALON, "Merlin is Ben or Chie", "p1 is merlin or p2 is merlin"),
        (AVALON, "Aki knows who Merlin is", "p0 knows who is merlin"),
        (AVALON, "One of Ben and Dan is evil", "p1 is evil or p3 is evil"),
        (AVALON, "None of Aki, Ben and Dan is evil", "not (p0 is evil or p1 is evil or p3 is evil)"),
        (EMBALMING, "Ben has the Alien, not a Lady", "p1 holds alien and not p1 holds lady"),
        (EMBALMING, "Ben has a Lady and knows Dan has the Alien", "p1 holds lady and p1 knows p3 holds alien"),
        (EMBALMING, "The Alien is held by Ben or Dan", "p1 holds alien or p3 holds alien"),
        (EMBALMING, "The Alien is not with Ben or Dan", "not (p1 holds alien or p3 holds alien)"),
        (EMBALMING, "The Alien is with Ben or Dan has a Lady", "p1 holds alien or p3 holds lady"),
        (EMBALMING, "The Alien and a Lady are in Ben's hand", "p1 holds alien and p1 holds lady"),
        (EMBALMING, "No Lady is with Ben or Dan", "p1 holds no lady and p3 holds no lady"),
        (EMBALMING, "Are there two or more Ladies in the embalming row?", "embalming holds at least 2 lady"),
        (EMBALMING, "Ben's got no more than one Lady in his hand now", "p1 holds at most 1 lady"),
        (EMBALMING, "Aki knows whether Ben has the Alien or not", "p0 knows whether p1 holds alien"),
        (CLUEDO, "Plum and the Hall are in the envelope", "plum is in the envelope and hall is in the envelope"),
        (CLUEDO, "Ben doesn't have any of Plum, Rope, Hall", "not (p1 holds plum or p1 holds rope or p1 holds hall)"),
    ],
)
def test_english_is_read_as_it_is_meant(game, typed, plain):
    assert read(typed, game) == tk.query(plain, game)


@pytest.mark.parametrize(
    ("share", "numbers"),
    [("exactly one", {1}), ("at least two", {2}), ("at most one", {0, 1}), ("fewer than 2", {0, 1}), ("none", {0})],
)
def test_so_many_of_some_players(share, numbers):
    fact = read(f"{share} of Aki, Ben and Dan are evil", AVALON)
    for seed in range(20):
        state = AVALON.deal(seed=seed)
        evil = sum(state.cards(f"role:p{seat}") == ("minion",) for seat in (0, 1, 3))
        assert tk.truth(fact, state) == (evil in numbers)


def test_i_is_the_seat_that_asks():
    assert read("I hold the criminal", seat=2) == GUILTY
    assert read("Is the Criminal in my hand?", seat=2) == GUILTY
    assert read("Ben knows that I have the Criminal", seat=2) == tk.knows(1, GUILTY)
    assert read("I'm evil", AVALON, seat=1) == AVALON.facts()["p1 is evil"]
    with pytest.raises(ValueError, match="a player's name"):
        read("I hold the criminal")


@pytest.mark.parametrize(
    ("game", "text", "cause"),
    [
        (EMBALMING, "Ben holds no Criminal and Alien", "'no' could cover"),
        (EMBALMING, "Ben holds no Criminal or the Alien", "'no' could cover"),
        (EMBALMING, "Ben does not hold Criminal and Alien", "neither, or not both"),
        (EMBALMING, "Ben doesn't hold no Lady", "two negatives"),
        (EMBALMING, "Ben holds neither Lady and Alien", "join cards"),
        (EMBALMING, "Ben holds two Ladies or Libraries", "could count both"),
        (EMBALMING, "Ben holds Lady and Alien or Criminal", "either 'and' or 'or'"),
        (EMBALMING, "everyone does not hold the Alien", "nobody or not everyone"),
        (EMBALMING, "Aki and Ben hold two Ladies", "each player or of them together"),
        (EMBALMING, "Aki and Ben or Dan hold a Lady", "join players"),
        (EMBALMING, "Ben had the Alien", "past"),
        (EMBALMING, "Doesn't Ben hold the Alien?", "could mean either"),
        (EMBALMING, "Aki has a Lady or Ben has a Lady, and Dan has the Alien", "brackets"),
        (EMBALMING, "Ben has a Lady and a Lady", "named twice"),
        (EMBALMING, "Aki knows whether Ben has the Alien or Dan has the Alien", "brackets"),
        (EMBALMING, "Ben has the Alien and the Criminal and a Lady are in Dan's hand", "two places"),
        (EMBALMING, "The Alien and a Lady are not in Ben's hand", "each card or of all"),
        (EMBALMING, "Two Ladies are with Ben or Dan", "spread"),
        (AVALON, "Two of Aki, Ben and Dan are evil", "exactly or at least"),
        (AVALON, "At least two of Aki, Ben and Dan know that Chie is evil", "not by what they know"),
        (RUSSIAN, "Aki holds 0 1 and 2", "a count or two cards"),
    ],
)
def test_a_text_with_two_meanings_is_refused_with_the_cause(game, text, cause):
    with pytest.raises(ValueError, match=cause):
        read(text, game)


def random_text(rng, game, depth=2):
    """A good query, whose players are all different from Aki."""
    others = TABLE[1 : game.players]
    who, other = rng.choice(others), rng.choice(others)
    one, two = (game.card(card).name for card in rng.sample(game.layout.kinds("hand:p0"), 2))
    forms = [
        f"{who} holds the {one}",
        f"{who} has the {one} or the {two}",
        f"{who} holds no {one} or {two}",
        f"{who} holds at least two {one}",
        f"the {one} is in {who}'s hand",
        f"{who} or {other} holds the {two}",
    ]
    if depth:
        inner, second = random_text(rng, game, depth - 1), random_text(rng, game, depth - 1)
        forms += [f"{who} knows that ({inner})", f"{who} does not know whether ({inner})", f"({inner}) and ({second})"]
        forms += [f"someone knows ({inner})", f"({inner}) or ({second})", f"it is common knowledge that ({inner})"]
        forms += [f"nobody knows whether ({inner})", f"{who} knows who has the {one}", f"not ({inner})"]
        forms += [f"{who} knows where the {one} is"]
    return rng.choice(forms)


def read_or_none(text, game):
    try:
        return read(text, game)
    except ValueError:
        return None


@pytest.mark.parametrize("game", [EMBALMING, BABA, RUSSIAN], ids=lambda game: game.name)
def test_no_change_to_a_good_query_goes_unnoticed(game):
    rng = Random(0)
    strays = ["yesterday", "face down", "with the Lady", ", I think", "or so", "unless Aki lied", "to Aki", "twice"]
    for _ in range(40):
        text = random_text(rng, game)
        fact = read(text, game)
        words = text.replace("(", "( ").replace(")", " )").split()
        at = rng.randrange(len(words) + 1)
        changed = [" ".join([*words[:at], extra, *words[at:]]) for extra in ("not", rng.choice(strays))]
        changed += [f"{text} {rng.choice(strays)}"]
        changed += [text.replace(name, "Aki", 1) for name in TABLE[1:] if name in text]
        for other in changed:
            assert read_or_none(other, game) != fact, (text, other)


@pytest.mark.parametrize("game", [EMBALMING, BABA, tk.small_game("embalming")], ids=["embalming", "baba", "small"])
def test_a_reading_types_back_in_with_the_same_meaning(game):
    rng = Random(1)
    states = [game.deal(seed=seed) for seed in range(6)]
    for _ in range(60):
        fact = read(random_text(rng, game), game)
        again = read(str(fact), game)
        assert str(again) == str(fact)
        assert again.depth == fact.depth
        for state in states:
            # Taking each "knows" as plain truth compares all of the structure that a reading could change.
            assert plainly(again, state) == plainly(fact, state), fact


def plainly(fact, state):
    if fact.about_cards:
        return fact.test(state.cards)
    truths = [plainly(part, state) for part in fact.inner()]
    return {"Not": not truths[0], "AnyOf": any(truths)}.get(type(fact).__name__, all(truths))


def test_any_sum_of_cards_types_back_in():
    fact = tk.count(["hand:p0", "embalming"], {"lady": 2, "alien": -1}) >= -1
    assert read(tk.in_words(fact, EMBALMING, TABLE)) == fact


@pytest.mark.parametrize(
    "level",
    [
        "p{} knows whether ",
        "someone knows ",
        "nobody knows whether ",
        "p0 and p1 both know whether ",
        "p{} knows who knows ",
        "p{} does not know whether ",
    ],
)
def test_work_grows_with_the_length_of_a_query_and_no_faster(level):
    """At twice the work for each level, none of these would end."""
    state = tk.game("kuhn").reach(["deal k / j"])
    text = "".join(level.format(n % 2) for n in range(19 if "who" in level else 36)) + "p0 holds k"
    fact = tk.query(text, state.game)
    assert fact == tk.query(text, state.game)
    assert len(str(fact)) < 3 * len(text)
    assert len(str(~fact)) < 8 * len(text)
    for options in {}, {"method": "sample"}:
        belief = tk.belief(state.view(0), **options)
        assert belief.knows(fact) in (tk.truth(fact, state), None)
    assert str(tk.belief(state.view(0)).why(fact))
