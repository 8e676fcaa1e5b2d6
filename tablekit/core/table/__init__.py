"""The card table, on which a game's rules run with the true cards.

Start with `verbs`, which has everything that a rule may do, and is where a new verb goes. A `layout` says where cards
lie and who sees them. A rule stops at each step, which is a choice (`offers`, `menus`, `together`) or a `chance` step.
An `execution` runs the rules from one step to the next, and a `history` keeps the steps and the `events` seen in each.
"""
