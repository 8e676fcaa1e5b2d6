"""The marking of the course's exercises, with a module for each lesson.

A student's cell holds only the answer and one call, such as `lesson.exercise_2(answer)`. Each module sets up its own
positions and reads nothing from the notebook, so no verdict can depend on which cells have run. Start with `tour`.
"""
