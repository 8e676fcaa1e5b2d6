"""Small games and puzzles with known answers."""
