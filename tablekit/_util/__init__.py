"""Plumbing that knows nothing of games: files, users' text, progress bars and checks of arguments."""
