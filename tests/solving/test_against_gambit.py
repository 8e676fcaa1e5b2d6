"""Our equilibria as pygambit judges them. It is optional, and `.ci/run gambit` installs it."""

from fractions import Fraction

import pytest
from random_trees import random_signalling_game, random_tree

import tablekit as tk

gambit = pytest.importorskip("pygambit")
