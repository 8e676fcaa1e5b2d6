"""Rows of results, which stay a plain list and become a DataFrame on request."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd


class Records(list[dict[str, Any]]):
    """A list with a dictionary for each row, as `csv.DictWriter` and `json.dump` take it.

    Examples
    --------
    >>> state = tk.game("kuhn").reach(["deal k / j"])
    >>> records = tk.belief_records(state, seat=0)
    >>> records[-1]["zone"], records[-1]["card"], records[-1]["status"]
    ('hand:p1', 'k', 'impossible')
    """

    def to_frame(self) -> pd.DataFrame:
        """The same rows as a table. This needs pandas.

        Returns
        -------
        pandas.DataFrame
            A row for each record, and a column for each key.
        """
        return to_frame(self)


def to_frame(records: Iterable[Mapping[str, Any]]) -> pd.DataFrame:
    """A DataFrame of these rows. pandas is optional, so it is imported only here."""
    try:
        import pandas as pd
    except ModuleNotFoundError:
        raise ModuleNotFoundError("to_frame needs pandas: install it with `pip install pandas`") from None
    return pd.DataFrame(list(records))
