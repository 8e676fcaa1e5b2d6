"""Proofs of what a seat knows, and the arguments told from them. Start with `reasons`."""
