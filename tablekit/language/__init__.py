"""Words to and from cards, zones and facts.

`vocabulary` knows what people call a game's cards, zones and players; replays and queries are both read with it.
Start with `queries`, which reads a typed question as a fact, and `wording`, which says a fact in words that type back
in. `checks` turns a function's argument into a fact or a seat, `topics` reads what an information set is split on, and
`tenses` puts a game's sentences into the past or the conditional for a reason.
"""
