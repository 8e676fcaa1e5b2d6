"""The explorer: a state graph to step through, as a widget and as a still drawing for the viewer's Graph tab.

Start with `graph.py`, which holds the graph and grows it as it is explored. `summaries.py` says what a seat believes
at a node, `frames.py` picks what is drawn around the chosen node, and `explorer.html` draws that. `widget.py` is the
notebook's widget, and `drawing.py` gives the same picture with no kernel.
"""

STYLE_SHEET = "ui/explorer/explorer.css"
"""It is named here so that the viewer can have it without loading networkx and plotly."""
