"""From constraints on the cards to weighted worlds. Start with `posterior`."""
