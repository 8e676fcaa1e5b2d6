"""The painter: tables, cards, sentences, prompts and belief grids as HTML."""
