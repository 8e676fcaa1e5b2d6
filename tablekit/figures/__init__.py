"""The plotly figures, each made by a public `plot_` function.

Start with `information_set`, which draws a split. `plotting` has the pieces that all of them share, and `main_line`
gives the figures over a whole game their views and beliefs.
"""
