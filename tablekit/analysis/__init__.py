"""Simulations, comparisons and reviews."""
