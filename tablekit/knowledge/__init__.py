"""Who knows what: beliefs, proofs and reasons, all from a view alone."""
