"""`TableState` is now in `cardgame`. This stays only until every import has been changed."""

from tablekit.core.cardgame import TableState as TableState
