"""Thin ipywidgets shells round the controllers and the painter."""
