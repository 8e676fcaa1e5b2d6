"""The same rules run on what one seat saw, which ends in constraints on the cards. Start with `observer`."""
