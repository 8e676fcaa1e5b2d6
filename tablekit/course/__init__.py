"""Where the course lies: `NOTEBOOKS` is the teacher's edition, with the students' in `students`; and the `REPLAYS`."""

from pathlib import Path

_HERE = Path(__file__).resolve().parent
# A wheel carries both folders in this package. In a checkout they lie at the top.
_HOME = _HERE if (_HERE / "notebooks").is_dir() else _HERE.parents[1]

NOTEBOOKS = _HOME / "notebooks"
REPLAYS = _HOME / "replays"
