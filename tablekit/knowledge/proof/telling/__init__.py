"""Puts reasons into words. Start with `teller`, which makes numbered steps and a key idea of an inference.

It says what each step concludes with `clauses`, what it stands on with `evidence`, and a row's total with `sums`.
`announcements` tells a puzzle by ruling out worlds, and `chances` tells how a probability came about.
"""
