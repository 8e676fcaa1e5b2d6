"""Equilibria of games whose whole tree can be held in memory: finding one, listing the pure ones, and checking one.

Start with `game_tree.py`, which everything here works on, and then `solver.py`. That follows the `central_path`, or
falls back on `cfr`, and measures the result with `sequences` (Nash) and `assessments` (every information set).
`enumeration` and `verdicts` list and check perfect Bayesian equilibria exactly, by the rule in `bayes`.
`strategies` holds the policies and beliefs that all of them return.
"""
