"""Thin shells for a plain browser."""
