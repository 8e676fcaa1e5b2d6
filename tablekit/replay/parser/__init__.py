"""From the text of a file to a replay. Start with `reader`."""
