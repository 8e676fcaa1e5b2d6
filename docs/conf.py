"""Sphinx's settings for `make docs`. Its source is the whole repository, so that links read the same there."""

import tablekit

project = "tablekit"
release = tablekit.__version__
html_title = "tablekit"
html_theme = "furo"
html_show_copyright = False
html_copy_source = False
root_doc = "docs/index"
include_patterns = ["README.md", "CHANGELOG.md", "docs/*.md", "notebooks/*.ipynb"]

# The last of these carries MathJax, so that the lessons' equations need no network.
extensions = ["myst_nb", "sphinx.ext.autodoc", "numpydoc", "sphinx-mathjax-offline"]
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3
nb_execution_mode = "off"  # the tests run the lessons and every page's examples
# MyST-NB warns of each plotly figure, and then shows the PNG that is saved with it.
suppress_warnings = ["mystnb.unknown_mime_type"]
highlight_language = "python"

default_role = "code"  # for `names` in docstrings
autodoc_typehints = "none"
autodoc_member_order = "bysource"
numpydoc_show_class_members = False
