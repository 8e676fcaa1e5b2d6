"""A game reviewed, decision by decision. Start with `reviews`."""
