"""The game protocol, and the card table that games are written on. Standard library only."""
