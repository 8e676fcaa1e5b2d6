"""A replay's unsaved edits, kept as an ordinary replay file until they are saved or discarded."""

from __future__ import annotations

import re
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from tablekit._util import files
from tablekit.replay.files import read_leniently
from tablekit.replay.tree import Replay
from tablekit.ui.keeper import Keeper

FOLDER = Path("autosave", "drafts")


def installed(path: Path) -> bool:
    """Is this path inside the installed package, where nothing may be saved?"""
    return path.resolve().is_relative_to(Path(files.__file__).resolve().parents[1])


def fingerprint(replay: Replay) -> str:
    """A few letters that change whenever the replay's content does."""
    return sha256(repr([node.content() for node in replay.root.walk()] + _about(replay)).encode()).hexdigest()[:8]


def _about(replay: Replay) -> list[object]:
    return [replay.title, replay.date, replay.event, replay.remarks]


def merged(newer: Replay, draft: Replay) -> Replay:
    """All of `newer`, with whatever the draft adds. Where their moves part, the draft's become a variation."""
    both = newer.copy()
    both.title = newer.title or draft.title
    both.date = newer.date or draft.date
    both.event = newer.event or draft.event
    waiting = [(both.root, draft.root)]
    while waiting:
        node, old = waiting.pop()
        for audience, text in old.comments.items():
            kept = node.comments.get(audience, "")
            if text not in kept:
                node.comments[audience] = text if kept in text else f"{kept}\n\n{text}"
        node.claims += [claim for claim in old.claims if claim not in node.claims]
        node.unread += [lines for lines in old.unread if lines.text not in (its.text for its in node.unread)]
        node.mark = node.mark or old.mark
        node.question = node.question or old.question
        for child in old.children:
            known = list(node.children)
            twin = node.add(child.move, child.notes)
            if twin not in known and twin.starts_variation:
                twin.audience = child.audience
            waiting.append((twin, child))
    return both


class Drafts:
    """Each viewer keeps a draft of its own. Its name says which replay it is of, and what the edits were made to."""

    def __init__(self, replay: Replay) -> None:
        self.replay = replay
        self._folder = FOLDER.resolve()
        self._source = repr((replay.game.name, replay.names, replay.chair, replay.moves))
        self.keeper = self._new_keeper()
        """It has a file from the start if the notebook's replay still holds unsaved edits."""
        self.earlier: list[Path] = []
        """Other drafts of the same replay, the latest last."""
        with suppress(OSError, ValueError):
            drafts = sorted(self._folder.glob("*.replay"), key=lambda draft: draft.stat().st_mtime_ns)
            text = replay.to_text().encode() if drafts else b""
            for draft in drafts:
                if draft.read_bytes() == text and not self.keeper.path:
                    self.keeper.take_over(draft, text)
                elif draft.name.startswith(self._stem):
                    self.earlier.append(draft)

    @property
    def _stem(self) -> str:
        path = self.replay.path
        name = files.safe_stem(path.stem if path else self.replay.game.name)
        return f"{name}-{sha256(str(path or self._source).encode()).hexdigest()[:8]}"

    def _new_keeper(self) -> Keeper:
        return Keeper(self._folder / f"{self._stem}-from-{fingerprint(self.replay)}.replay")

    def keep(self) -> None:
        """Write the replay's unsaved edits."""
        if installed(self._folder):
            return
        try:
            self.keeper.write(self.replay.to_text())
        except (OSError, ValueError) as error:
            raise OSError(f"the edit is made, but no draft of it could be kept, so save soon: {error}") from error

    def clear(self) -> None:
        """Delete this viewer's draft, as the replay now has no unsaved edits."""
        self.keeper.discard()
        self.keeper = self._new_keeper()

    def restore(self) -> tuple[Replay, bool]:
        """The latest earlier draft, and whether it had to be merged with work that was done since."""
        file = self.earlier[-1]
        draft = read_leniently(file, game=self.replay.game)
        outdated = self._is_outdated(file)
        restored = merged(self.replay, draft) if outdated else draft
        self.keeper.write(restored.to_text())
        self.discard()
        return restored, outdated

    def discard(self) -> None:
        """Delete the latest earlier draft."""
        self.earlier.pop().unlink(missing_ok=True)

    def _is_outdated(self, draft: Path) -> bool:
        if named := re.search(r"-from-([0-9a-f]{8})(-\d+)?$", draft.stem):
            return named[1] != fingerprint(self.replay)
        # A draft whose name doesn't say what it started from can only be compared by age.
        file = self.replay.path
        saved_since = file is not None and file.exists() and file.stat().st_mtime_ns > draft.stat().st_mtime_ns
        return saved_since or self.keeper.path is not None
