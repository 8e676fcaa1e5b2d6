"""State graphs, the solver, bots, reviews and simulations."""
