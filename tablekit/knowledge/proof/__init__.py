"""Why a seat knows what it knows: the integer program that proves a fact, and the argument that people can follow.

Start with `reasons`, whose `Why` is what users get. `program` decides whether a fact is forced. `arguments` then looks
for a short argument: `piles` and `grounds` turn what was seen into inequalities on counts of cards, `bounds` and
`counting` draw conclusions from them, `search` tries those in turn and takes cases, and `inferences` cuts the proof
into steps. The `telling` folder puts them into words.
"""
