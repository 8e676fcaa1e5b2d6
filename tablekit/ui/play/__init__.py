"""A live game at one shared screen. Start with `widget`."""
