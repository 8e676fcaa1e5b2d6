"""``tk.play``: people and bots at one screen in a notebook.

Start with ``widget``, which reads the arguments and connects the page. ``hot_seat`` decides whose cards may show and
what each button does, and ``autosaves`` keeps the game in a file. The game itself is a ``ui.live.LiveGame``, and the
table is drawn by ``display``.
"""
