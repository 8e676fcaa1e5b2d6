"""Plumbing that knows nothing of games.

`files` reads and writes without losing work, `text` keeps users' text as text in terminals and CSV files, `records`
turns rows into a DataFrame, `progress` reports on long work, and `arguments` checks what users pass.
"""
