"""Checks that a game's rules keep the promises of the protocol, for someone who has just written them.

Start with `verifier`, which decides which games and positions to look at. `inspection` has the faults that are looked
for in them, and `beliefs` compares a seat's belief with the truth and with brute force.
"""
