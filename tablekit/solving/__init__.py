"""State graphs, exact outcomes, CFR and best responses."""
