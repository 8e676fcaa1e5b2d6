from random import Random

import pytest

import tablekit as tk

EMBALMING, BABA, JINROU = tk.game("embalming"), tk.game("baba"), tk.game("jinrou")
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
