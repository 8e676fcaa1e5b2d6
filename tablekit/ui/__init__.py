"""The screens, and what they share. Each screen has a folder of its own: `viewer`, `play`, `explorer` and `classroom`.

`surface.py` is the base of every widget. `jobs.py` runs slow work off the click, and `background.py` lets a frame ask
for such work by key. `interpreter.py` keeps that work from holding up a click. `keeper.py` keeps unsaved work on disk.
`live.py` is a game in progress, and `screens.py` is one seat's screen at it.

The belief panel is shared too. Start with `belief_panel.py`, which takes its clicks and builds its frames. It gets its
figures from `belief_results.py`, its treemap from `possible_worlds.py` and its reasons from `answers.py`.
"""
