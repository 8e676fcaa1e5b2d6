"""The one table that every screen shows, from a view to HTML.

Start with ``frames``, the typed data of what a seat sees. ``tabletop`` fills it in from a view or a state, with the
help of ``faces`` for how cards look and ``motion`` for what travelled. ``prompts`` and ``click_targets`` say what to
click for each move, and ``grids`` lays out a belief. ``painter`` turns frames into HTML through ``templates/``, and
``notebook`` does so for a cell's output. ``templating`` holds the Jinja2 environment that all screens use.

In the browser, ``static/surface.js`` shows the HTML and sends back the ``events``. Beside it, ``picker.js`` puts a move
together from clicks, ``fit.js`` scales the table to its box, ``motion.js`` moves the cards and ``pacing.js`` shows
bots' moves one at a time. ``diagram`` and ``tree_layout`` serve the pictures of graphs.
"""
