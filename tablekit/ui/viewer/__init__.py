"""The viewer, which steps through a replay from any seat, and the page that it exports.

Start with `controller.py`. It hands each click to one of its parts, and gathers their frames into one: the
`navigator` knows which step is on show, the `editor` and the `move_editor` change the replay, and the `strip` and the
panels say what the seat believes. `frames.py` lists all that a screen holds, and `viewer.html` draws it. So a new
field goes into `frames.py`, into the part that knows its value, and into the template.

`widget.py` shows the screen in a notebook. `page.py` paints every screen in advance, for a page that needs no kernel.
"""
