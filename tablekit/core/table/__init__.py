"""The card table, on which a game's rules run with the true cards. Start with `verbs`."""
