"""The viewer, which steps through a replay in a notebook or an exported page. Start with `widget`."""
