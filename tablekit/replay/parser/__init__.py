"""From the text of a file to a replay. Start with `reader.py`, which runs the stages in this order.

1. `fields.py` and `header.py` read the YAML above the `---`.
2. `lines.py` sorts the lines below it into moves, their annotations and variations, without trying any move.
3. `matching.py` finds which of the moves on offer a line means. It accounts for every word, with the English in
   `grammar.py`, one pattern for each of a move's sentences from `patterns.py`, and the names in `notation.py`.
   `deals.py`, `simultaneous.py` and `counts.py` read the lines that stand for a whole deal, or for several seats'
   choices. `retelling.py` knows those that make no move.
4. `placing.py` puts each line at the step that it fits, past any that the file leaves out, and `steps.py` makes that
   step with its notes.
5. `inference.py` follows a sequence of lines, and supplies the notes that the later lines make plain.
6. `building.py` hangs the steps and their annotations in the tree.

To teach the reader a phrase for one game, add it to that game's `synonyms`. A word of English that every game should
know goes into one of the word classes in `grammar.py` or `patterns.py`.
"""
