"""From one seat's constraints to weighted worlds, and so to probabilities.

The work goes through four stages. `factor_graph` makes each constraint a function of the unseen cards, and splits those
into independent components. `lattice` follows each kind of card on its own, which gives bounds and a look-ahead.
`particles` is the particle filter, and `sampler` decides whether it lists every world or samples, and how many.
`posterior` then answers questions from the particles, and `worlds` plays them back into whole histories.

Start with `posterior`. To change how worlds are drawn, read `sampler` and then `particles`.
"""
