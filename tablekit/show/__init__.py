"""Tables as HTML, plotly figures, widgets and the offline page."""
