"""A replay's unsaved edits, kept as an ordinary replay file until they are saved or discarded."""

from __future__ import annotations

from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from uuid import uuid4

from tablekit import files
from tablekit.replay.files import read_leniently
from tablekit.replay.tree import Replay

FOLDER = Path("autosave", "drafts")


def installed(path: Path) -> bool:
    return path.resolve().is_relative_to(Path(files.__file__).resolve().parent)


class Drafts:
    """Each viewer writes a draft of its own, so that none takes the place of another's."""

    def __init__(self, replay: Replay) -> None:
        self.replay, self._folder = replay, FOLDER.resolve()
        self._source = repr((replay.game.name, replay.names, replay.chair, replay.moves))
        self.path: Path | None = None
        """This viewer's draft. There is one from the start if the notebook's replay still holds unsaved edits."""
        self.earlier: list[Path] = []
        """Other drafts of the same replay, the latest last."""
        with suppress(OSError, ValueError):
            drafts = sorted(self._folder.glob("*.replay"), key=lambda draft: draft.stat().st_mtime_ns)
            text = replay.to_text().encode() if drafts else b""
            self.path = next((draft for draft in drafts if draft.read_bytes() == text), None)
            self.earlier = [draft for draft in drafts if draft.name.startswith(self._stem) and draft != self.path]

    @property
    def _stem(self) -> str:
        path = self.replay.path
        name = files.safe_stem(path.stem if path else self.replay.game.name)
        return f"{name}-{sha256(str(path or self._source).encode()).hexdigest()[:8]}"

    def keep(self, unsaved: bool) -> None:
        if unsaved and not installed(self._folder):
            self.path = self.path or self._folder / f"{self._stem}-{uuid4().hex[:6]}.replay"
            try:
                self._folder.mkdir(parents=True, exist_ok=True)
                files.write(self.path, self.replay.to_text())
            except (OSError, ValueError) as error:
                raise OSError(f"the edit is made, but no draft of it could be kept, so save soon: {error}") from error
        elif self.path:
            self.path.unlink(missing_ok=True)
            self.path = None

    def restore(self) -> Replay:
        draft = read_leniently(self.earlier[-1], game=self.replay.game)
        self.path, self.earlier = self.earlier[-1], []
        return draft

    def discard(self) -> None:
        self.earlier.pop().unlink(missing_ok=True)
