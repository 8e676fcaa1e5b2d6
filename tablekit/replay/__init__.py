"""The annotated tree of moves, and its file format."""
